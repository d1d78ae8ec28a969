// Numbers, coordinates and types in the debugger's commands. Each parser throws InputError.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/simt/launch.h"
#include "base/support/text.h"

namespace warpglass::debug {

// Decimal, or hexadecimal after 0x. `what` names it in the error.
std::uint64_t parse_number(std::string_view word, std::string_view what, std::uint64_t least = 0,
                           std::uint64_t most = UINT64_MAX);

// "3", "3,1" or "(3,1,0)".
simt::Dim3 parse_coordinates(std::string_view word);

inline bool same(simt::Dim3 a, simt::Dim3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

using warpglass::lower_case;

// The 12 of "R12" or "r12", for the prefix "r".
std::optional<unsigned> index_after(std::string_view prefix, std::string_view word);

// How to show bits: x, u, s or f, and a width, as in "f32".
struct Format {
  char kind = 'x';
  unsigned bytes = 4;

  static Format parse(std::string_view word);
  std::string show(std::uint64_t bits) const;
};

}  // namespace warpglass::debug
