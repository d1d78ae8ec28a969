// Pictures, and their files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/support/errors.h"

namespace warpglass::scene {

inline constexpr unsigned kMaxImageSide = 16384;

struct Image {
  unsigned width = 0, height = 0;
  std::vector<std::uint8_t> rgba;  // rows from the top
  bool has_alpha = false;
};

struct UnknownImageFormat : InputError {
  using InputError::InputError;
};

// A PNG, JPEG, TGA or BMP file, whatever its name, with its colours as they are stored. Throws
// UnknownImageFormat or another InputError, naming the file.
Image read_image(const std::filesystem::path& file);

// Both have 8 bits a channel, and no alpha.
std::string encode_png(const Image& image);
std::string encode_ppm(const Image& image);

}  // namespace warpglass::scene
