// The assembler: the text of docs/assembler.md as kernels, each with the directed test around it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/isa/kernel.h"
#include "base/isa/target.h"
#include "base/sass/data.h"

namespace warpglass::sass {

inline constexpr std::size_t kMaxTextBytes = 64 << 20;

struct Listing {
  isa::Kernel kernel;  // its lines are those of the text
  unsigned line = 0;   // where it starts

  bool has_shape = false;  // a .grid or a .block was given
  std::array<std::uint32_t, 3> grid = {1, 1, 1}, block = {32, 1, 1};
  std::uint32_t dynamic_shared_bytes = 0;
  std::vector<Variable> variables;  // one for each of kernel.arguments
};

// Gives at least one. Throws InputError, which starts "FILE:LINE: ".
std::vector<Listing> assemble(std::string_view text, const std::string& file,
                              const isa::Target& target);

}  // namespace warpglass::sass
