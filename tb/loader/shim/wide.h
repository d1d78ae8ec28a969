// Verilator's helpers for wide values go word by word. An SM mostly moves whole rows, which these
// do with vector instructions; any other case is left to Verilator's own.
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "verilated.h"

namespace warpglass::shim {

#define WARPGLASS_INLINE [[gnu::always_inline]] inline

constexpr int kPiece = 8;
using Piece [[gnu::vector_size(4 * kPiece), gnu::aligned(4), gnu::may_alias]] = EData;

// In pieces, since the compiler makes a call, or a slow `rep movs`, of a long copy.
WARPGLASS_INLINE WDataOutP assign(int bits, WDataOutP to, WDataInP from) {
  const int words = VL_WORDS_I(bits), whole = words / kPiece * kPiece;
#pragma GCC unroll 4
  for (int i = 0; i < whole; i += kPiece) *(Piece*)(to + i) = *(const Piece*)(from + i);
  std::memmove(to + whole, from + whole, sizeof(EData) * (words - whole));
  return to;
}

WARPGLASS_INLINE bool in_words(auto... bits) { return (bits | ...) % VL_EDATASIZE == 0; }

// The word that starts at bit `shift`, from 1 to 31, of the lower of two.
WARPGLASS_INLINE EData funnel(EData upper, EData lower, int shift) {
  return lower >> shift | upper << (VL_EDATASIZE - shift);
}

// Each of `count` words of `to` is the funnel of two of `from`, which has one more.
WARPGLASS_INLINE void funnel_words(int count, WDataOutP to, WDataInP from, int shift) {
  const int whole = count / kPiece * kPiece;
  for (int i = 0; i < whole; i += kPiece) {
    *(Piece*)(to + i) = *(const Piece*)(from + i) >> shift | *(const Piece*)(from + i + 1)
                                                                 << (VL_EDATASIZE - shift);
  }
#pragma GCC unroll 8
  for (int i = whole; i < count; ++i) to[i] = funnel(from[i + 1], from[i], shift);
}

// As with Verilator's own, what lies above `width` is left for the caller to clear.
WARPGLASS_INLINE WDataOutP select(int bits, int all_bits, WDataOutP to, WDataInP from, IData lowest,
                                  IData width) {
  if (lowest > all_bits - width) return VL_SEL_WWII(bits, all_bits, to, from, lowest, width);
  const int first = VL_BITWORD_E(lowest), shift = VL_BITBIT_E(lowest), last = VL_WORDS_I(bits) - 1;
  if (shift == 0) return assign(bits, to, from + first);
  funnel_words(last, to, from + first, shift);
  const bool has_more = first + last + 1 < VL_WORDS_I(all_bits);
  to[last] = funnel(has_more ? from[first + last + 1] : 0, from[first + last], shift);
  return to;
}

WARPGLASS_INLINE WDataOutP join(int bits, int high_bits, int low_bits, WDataOutP to, WDataInP high,
                                WDataInP low) {
  const int first = VL_BITWORD_E(low_bits), shift = VL_EDATASIZE - VL_BITBIT_E(low_bits);
  const int words = VL_WORDS_I(high_bits), last = VL_WORDS_I(bits) - 1;
  assign(VL_EDATASIZE * first, to, low);
  if (in_words(low_bits)) {
    assign(high_bits, to + first, high);
  } else {
    to[first] = funnel(high[0], low[first] << shift, shift);
    funnel_words(words - 1, to + first + 1, high, shift);
    if (first + words == last) to[last] = high[words - 1] >> shift;
  }
  to[last] &= VL_MASK_E(bits);
  return to;
}

// A narrow value, as the words of a wide one.
struct Words {
  WARPGLASS_INLINE explicit Words(QData value)
      : words{EData(value), EData(value >> VL_EDATASIZE)} {}
  EData words[2];
};

WARPGLASS_INLINE WDataOutP repeat(int bits, WDataOutP to, IData value, IData times) {
  if (bits != VL_EDATASIZE || times % kPiece != 0) return VL_REPLICATE_WII(bits, to, value, times);
  for (IData i = 0; i < times; i += kPiece) *(Piece*)(to + i) = Piece{} + value;
  return to;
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

// For tb/schedule/lazy.cpp. Returns whether `kept` had to change.
WARPGLASS_INLINE bool take_if_new(auto& kept, const void* value) {
  if (std::memcmp(kept.data(), value, sizeof kept) == 0) return false;
  std::memcpy(kept.data(), value, sizeof kept);
  return true;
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
#define VL_SEL_WWII warpglass::shim::select
#define VL_CONCAT_WWW warpglass::shim::join
#define VL_CONCAT_WIW(bits, high_bits, low_bits, to, high, low) \
  VL_CONCAT_WWW(bits, high_bits, low_bits, to, warpglass::shim::Words(high).words, low)
#define VL_CONCAT_WWI(bits, high_bits, low_bits, to, high, low) \
  VL_CONCAT_WWW(bits, high_bits, low_bits, to, high, warpglass::shim::Words(low).words)
#define VL_CONCAT_WQW VL_CONCAT_WIW
#define VL_CONCAT_WWQ VL_CONCAT_WWI
#define VL_REPLICATE_WII warpglass::shim::repeat
#define VL_ASSIGNSEL_WW warpglass::shim::assign_part
#define VL_ASSIGNSEL_WI warpglass::shim::assign_word
