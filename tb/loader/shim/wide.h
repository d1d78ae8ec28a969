// Verilator's helpers for wide values go word by word. An SM mostly moves whole rows, which these
// do with vector instructions; any other case is left to Verilator's own.
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "verilated.h"

namespace warpglass::shim {

#define WARPGLASS_INLINE [[gnu::always_inline]] inline

// In pieces, since the compiler makes a call, or a slow `rep movs`, of a long copy.
WARPGLASS_INLINE WDataOutP assign(int bits, WDataOutP to, WDataInP from) {
  constexpr int kPiece = 8;
  using Piece [[gnu::vector_size(4 * kPiece), gnu::aligned(4), gnu::may_alias]] = EData;
  const int words = VL_WORDS_I(bits), whole = words / kPiece * kPiece;
#pragma GCC unroll 4
  for (int i = 0; i < whole; i += kPiece) *(Piece*)(to + i) = *(const Piece*)(from + i);
  std::memmove(to + whole, from + whole, sizeof(EData) * (words - whole));
  return to;
}

WARPGLASS_INLINE bool in_words(auto... bits) { return (bits | ...) % VL_EDATASIZE == 0; }

WARPGLASS_INLINE WDataOutP choose(int bits, WDataOutP to, int first, WDataInP a, WDataInP b) {
  return assign(bits, to, first ? a : b);
}

WARPGLASS_INLINE WDataOutP select(int bits, int all_bits, WDataOutP to, WDataInP from, IData lowest,
                                  IData width) {
  if (in_words(lowest, width) && lowest <= all_bits - width)
    return assign(bits, to, from + VL_BITWORD_E(lowest));
  return VL_SEL_WWII(bits, all_bits, to, from, lowest, width);
}

WARPGLASS_INLINE WDataOutP join(int bits, int high_bits, int low_bits, WDataOutP to, WDataInP high,
                                WDataInP low) {
  if (!in_words(low_bits)) return VL_CONCAT_WWW(bits, high_bits, low_bits, to, high, low);
  assign(high_bits, to + VL_BITWORD_E(low_bits), high);
  return assign(low_bits, to, low);
}

WARPGLASS_INLINE void assign_part(int all_bits, int bits, int lowest, WDataOutP to, WDataInP from) {
  if (!in_words(bits, lowest)) return VL_ASSIGNSEL_WW(all_bits, bits, lowest, to, from);
  assign(bits, to + VL_BITWORD_E(lowest), from);
}

WARPGLASS_INLINE void assign_word(int all_bits, int bits, int lowest, WDataOutP to, IData from) {
  if (bits == 32 && in_words(lowest)) {
    to[VL_BITWORD_E(lowest)] = from;
  } else if (bits == 8 && lowest % 8 == 0) {
    reinterpret_cast<unsigned char*>(to)[lowest / 8] = from;
  } else {
    VL_ASSIGNSEL_WI(all_bits, bits, lowest, to, from);
  }
}

// What tb/schedule/copies.cpp makes of a run of assignments.
template <int kCount, typename To, typename From>
WARPGLASS_INLINE void copy_elements(To* to, const From* from) {
  if constexpr (std::is_same_v<To, EData> && std::is_same_v<From, EData>) {
    assign(VL_EDATASIZE * kCount, to, from);
  } else {
    std::copy_n(from, kCount, to);
  }
}

}  // namespace warpglass::shim

#define COPY_ELEMENTS(count, to, first, from, source) \
  warpglass::shim::copy_elements<count>(&(to)[first], &(from)[source])
#define VL_ASSIGN_W warpglass::shim::assign
#define VL_COND_WIWW warpglass::shim::choose
#define VL_SEL_WWII warpglass::shim::select
#define VL_CONCAT_WWW warpglass::shim::join
#define VL_ASSIGNSEL_WW warpglass::shim::assign_part
#define VL_ASSIGNSEL_WI warpglass::shim::assign_word
