// The intrinsics that treat a word as two or four numbers, such as __vadd4 and __vcmpgtu2.
#pragma once

#include "math.h"

// `of_parts` is an expression in a and b, and in the least and the most that a part can hold. As
// templates, these cost nothing to compile until they are used.
// clang-format off
#define WARPGLASS_PACKED(name, Part, of_parts)                                                     \
  template <class = void>                                                                          \
  WARPGLASS_ANYWHERE unsigned name(unsigned x, unsigned y) {                                       \
    const int bits = 8 * sizeof(Part), least = (Part)-1 < 0 ? -(1 << (bits - 1)) : 0;              \
    const int most = least + (1 << bits) - 1;                                                      \
    unsigned result = 0;                                                                           \
    for (int at = 0; at < 32; at += bits) {                                                        \
      const int a = (Part)(x >> at), b __attribute__((unused)) = (Part)(y >> at);                  \
      result |= unsigned((of_parts) & (most - least)) << at;                                       \
    }                                                                                              \
    return result;                                                                                 \
  }
#define WARPGLASS_PACKED_UNARY(name, Part, of_part)                                                \
  WARPGLASS_PACKED(name##_of_first, Part, of_part)                                                 \
  template <class = void>                                                                          \
  WARPGLASS_DEVICE unsigned name(unsigned x) { return name##_of_first(x, 0); }
#define WARPGLASS_PACKED_TEST(name, Part, test)                                                    \
  WARPGLASS_PACKED(__vcmp##name, Part, -(test)) WARPGLASS_PACKED(__vset##name, Part, test)
#define WARPGLASS_PACKED_ORDERED(sign, count, Part)                                                \
  WARPGLASS_PACKED(__vabsdiff##sign##count, Part, a > b ? a - b : b - a)                           \
  WARPGLASS_PACKED(__vadd##sign##s##count, Part, min(max(a + b, least), most))                     \
  WARPGLASS_PACKED(__vsub##sign##s##count, Part, min(max(a - b, least), most))                     \
  WARPGLASS_PACKED(__vavg##sign##count, Part, (a + b + (a + b >= 0)) >> 1)                         \
  WARPGLASS_PACKED(__vmin##sign##count, Part, min(a, b))                                           \
  WARPGLASS_PACKED(__vmax##sign##count, Part, max(a, b))                                           \
  WARPGLASS_PACKED_TEST(lt##sign##count, Part, a < b)                                              \
  WARPGLASS_PACKED_TEST(le##sign##count, Part, a <= b)                                             \
  WARPGLASS_PACKED_TEST(gt##sign##count, Part, a > b)                                              \
  WARPGLASS_PACKED_TEST(ge##sign##count, Part, a >= b)                                             \
  template <class = void>                                                                          \
  WARPGLASS_DEVICE unsigned __vsad##sign##count(unsigned x, unsigned y) {                          \
    unsigned sum = 0;                                                                              \
    for (int at = 0; at < 32; at += 32 / count) sum += abs((Part)(x >> at) - (Part)(y >> at));     \
    return sum;                                                                                    \
  }
#define WARPGLASS_PACKED_ALL(count, Signed, Unsigned)                                              \
  WARPGLASS_PACKED(__vadd##count, Unsigned, a + b)                                                 \
  WARPGLASS_PACKED(__vsub##count, Unsigned, a - b)                                                 \
  WARPGLASS_PACKED(__vhaddu##count, Unsigned, (a + b) >> 1)                                        \
  WARPGLASS_PACKED_UNARY(__vabs##count, Signed, abs(a))                                            \
  WARPGLASS_PACKED_UNARY(__vabsss##count, Signed, min(abs(a), most))                               \
  WARPGLASS_PACKED_UNARY(__vneg##count, Signed, -a)                                                \
  WARPGLASS_PACKED_UNARY(__vnegss##count, Signed, min(-a, most))                                   \
  WARPGLASS_PACKED_TEST(eq##count, Unsigned, a == b)                                               \
  WARPGLASS_PACKED_TEST(ne##count, Unsigned, a != b)                                               \
  WARPGLASS_PACKED_ORDERED(u, count, Unsigned)                                                     \
  WARPGLASS_PACKED_ORDERED(s, count, Signed)
// clang-format on
WARPGLASS_PACKED_ALL(2, __INT16_TYPE__, __UINT16_TYPE__)
WARPGLASS_PACKED_ALL(4, __INT8_TYPE__, __UINT8_TYPE__)

// ---- For dynamic programming, on the host too. `relu` makes a negative result 0. ----

// clang-format off
#define WARPGLASS_DPX(Word, name, result, ...)                                                     \
  template <class = void>                                                                          \
  WARPGLASS_ANYWHERE Word name(Word a, Word b, ##__VA_ARGS__) { return result; }
#define WARPGLASS_DPX_ANY(way, type, Word, pick, add)                                              \
  WARPGLASS_DPX(Word, __vi##way##3_##type, pick(pick(a, b), c), Word c)                            \
  WARPGLASS_DPX(Word, __viadd##way##_##type, pick(Word(add), c), Word c)
#define WARPGLASS_DPX_SIGNED(way, type, Word, pick, add, larger)                                   \
  WARPGLASS_DPX_ANY(way, type, Word, pick, add)                                                    \
  WARPGLASS_DPX(Word, __vi##way##_##type##_relu, larger(pick(a, b), 0))                            \
  WARPGLASS_DPX(Word, __vi##way##3_##type##_relu, larger(__vi##way##3_##type(a, b, c), 0), Word c) \
  WARPGLASS_DPX(Word, __viadd##way##_##type##_relu, larger(__viadd##way##_##type(a, b, c), 0),     \
                Word c)
#define WARPGLASS_DPX_WHICH(way, sign, Word, Part, order)                                          \
  WARPGLASS_DPX(Word, __vib##way##_##sign##32, (*is_a = a order b, way(a, b)), bool* is_a)         \
  WARPGLASS_DPX(unsigned, __vib##way##_##sign##16x2,                                               \
                (*high = Part(a >> 16) order Part(b >> 16), *low = Part(a) order Part(b),          \
                 __v##way##sign##2(a, b)), bool* high, bool* low)
#define WARPGLASS_DPX_ALL(way, order)                                                              \
  WARPGLASS_DPX_SIGNED(way, s32, int, way, unsigned(a) + b, max)                                   \
  WARPGLASS_DPX_SIGNED(way, s16x2, unsigned, __v##way##s2, __vadd2(a, b), __vmaxs2)                \
  WARPGLASS_DPX_ANY(way, u32, unsigned, way, a + b)                                                \
  WARPGLASS_DPX_ANY(way, u16x2, unsigned, __v##way##u2, __vadd2(a, b))                             \
  WARPGLASS_DPX_WHICH(way, s, int, short, order)                                                   \
  WARPGLASS_DPX_WHICH(way, u, unsigned, (unsigned short), order)
// clang-format on
WARPGLASS_DPX_ALL(max, >=)
WARPGLASS_DPX_ALL(min, <=)
