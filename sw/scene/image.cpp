#include "sw/scene/image.h"

#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <memory>

#include "base/support/errors.h"
#include "base/support/files.h"

namespace warpglass::scene {
namespace {

std::string without_alpha(const Image& image) {
  std::string rgb;
  rgb.reserve(image.rgba.size() / 4 * 3);
  for (std::size_t i = 0; i < image.rgba.size(); ++i) {
    if (i % 4 != 3) rgb += char(image.rgba[i]);
  }
  return rgb;
}

// stb takes what lies past the end of a file for zeros, so this notes whether it went there.
struct ImageBytes {
  static constexpr std::size_t kReadAhead = 128;  // in which it tries each format's header

  std::string_view rest;
  const char* read_ahead = nullptr;  // its buffer, which need not be filled
  bool ran_out = false;

  static int read(void* self, char* to, int size) {
    ImageBytes& in = *static_cast<ImageBytes*>(self);
    if (in.read_ahead == nullptr) in.read_ahead = to;
    const auto count = int(in.rest.copy(to, size));
    in.rest.remove_prefix(count);
    in.ran_out |= count < (to == in.read_ahead ? 1 : size);
    return count;
  }
  static void skip(void* self, int count) {
    std::string_view& rest = static_cast<ImageBytes*>(self)->rest;
    rest.remove_prefix(std::min<std::size_t>(count, rest.size()));
  }
  static int at_end(void* self) { return int(static_cast<ImageBytes*>(self)->rest.empty()); }
};

}  // namespace

Image read_image(const std::filesystem::path& file) {
  std::string bytes = read_file(file);
  int width = 0, height = 0, channels = 0;
  if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), int(bytes.size()),
                            &width, &height, &channels) == 0) {
    throw UnknownImageFormat("{} cannot be read as a PNG, JPEG, TGA or uncompressed BMP picture",
                             file.string());
  }
  // A BMP whose rows run downwards has a negative height.
  const auto [least, most] =
      std::ranges::minmax({std::int64_t{width}, std::abs(std::int64_t{height})});
  if (least < 1 || most > kMaxImageSide) {
    throw InputError("{}: a texture's side is from 1 to {}", file.string(), kMaxImageSide);
  }
  bytes.resize(std::max(bytes.size(), ImageBytes::kReadAhead));
  ImageBytes in{bytes};
  const stbi_io_callbacks callbacks{ImageBytes::read, ImageBytes::skip, ImageBytes::at_end};
  const std::unique_ptr<stbi_uc, void (*)(void*)> rgba(
      stbi_load_from_callbacks(&callbacks, &in, &width, &height, &channels, 4), stbi_image_free);
  if (in.ran_out || !rgba) {
    const char* const reason = in.ran_out ? "it is cut short" : stbi_failure_reason();
    throw InputError("{}: cannot read this picture: {}", file.string(),
                     reason != nullptr ? reason : "it is damaged");
  }
  return {unsigned(width),
          unsigned(height),
          {rgba.get(), rgba.get() + std::size_t{4} * width * height},
          channels % 2 == 0};
}

std::string encode_png(const Image& image) {
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &bytes, int(image.width), int(image.height), 3,
                             without_alpha(image).data(), 0) == 0) {
    throw InputError("there is no memory for a PNG of {}x{}", image.width, image.height);
  }
  return bytes;
}

std::string encode_ppm(const Image& image) {
  return fmt::format("P6\n{} {}\n255\n", image.width, image.height) + without_alpha(image);
}

}  // namespace warpglass::scene
