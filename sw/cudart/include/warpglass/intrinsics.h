// CUDA's intrinsics: functions that stand for one instruction, or a few.
#pragma once

#include <stddef.h>

#include "../vector_types.h"

// WARPGLASS_PTX_n defines `name` as one PTX instruction of n operands. `r` and `o` are the asm
// constraints of its result and its operands.
// clang-format off
#define WARPGLASS_PTX_1(Result, r, name, Operand, o, ptx)                                          \
  WARPGLASS_DEVICE Result name(Operand a) {                                                        \
    Result d;                                                                                      \
    asm(ptx " %0, %1;" : "=" r(d) : o(a));                                                         \
    return d;                                                                                      \
  }
#define WARPGLASS_PTX_2(Type, o, name, ptx)                                                        \
  WARPGLASS_DEVICE Type name(Type a, Type b) {                                                     \
    asm(ptx " %0, %1, %2;" : "=" o(a) : o(a), o(b));                                               \
    return a;                                                                                      \
  }
#define WARPGLASS_PTX_3(Type, o, name, ptx)                                                        \
  WARPGLASS_DEVICE Type name(Type a, Type b, Type c) {                                             \
    asm(ptx " %0, %1, %2, %3;" : "=" o(a) : o(a), o(b), o(c));                                     \
    return a;                                                                                      \
  }

// The compiler makes this mark .ftz under --ftz and --use_fast_math.
#define WARPGLASS_F32 "/*ftz*/.f32"

// ---- Arithmetic and conversions in each rounding mode ----

#define WARPGLASS_ROUNDED_TYPE(Type, o, name, letter, fma, type, suffix, mode)                     \
  WARPGLASS_PTX_2(Type, o, __##letter##add_##suffix, "add" mode type)                              \
  WARPGLASS_PTX_2(Type, o, __##letter##sub_##suffix, "sub" mode type)                              \
  WARPGLASS_PTX_2(Type, o, __##letter##mul_##suffix, "mul" mode type)                              \
  WARPGLASS_PTX_2(Type, o, __##letter##div_##suffix, "div" mode type)                              \
  WARPGLASS_PTX_3(Type, o, __##fma##_##suffix, "fma" mode type)                                    \
  WARPGLASS_PTX_1(Type, o, __##letter##rcp_##suffix, Type, o, "rcp" mode type)                     \
  WARPGLASS_PTX_1(Type, o, __##letter##sqrt_##suffix, Type, o, "sqrt" mode type)                   \
  WARPGLASS_ROUNDED_INTEGER(Type, o, name, type, int, "r", int, ".s32", suffix, mode)              \
  WARPGLASS_ROUNDED_INTEGER(Type, o, name, type, unsigned, "r", uint, ".u32", suffix, mode)        \
  WARPGLASS_ROUNDED_INTEGER(Type, o, name, type, long long, "l", ll, ".s64", suffix, mode)         \
  WARPGLASS_ROUNDED_INTEGER(Type, o, name, type, unsigned long long, "l", ull, ".u64", suffix, mode)
#define WARPGLASS_ROUNDED_INTEGER(Real, r, real, ptx_real, Whole, w, whole, ptx_whole,             \
                                  suffix, mode)                                                    \
  WARPGLASS_PTX_1(Whole, w, __##real##2##whole##_##suffix, Real, r,                                \
                  "cvt" mode "i" ptx_whole ptx_real)                                               \
  WARPGLASS_PTX_1(Real, r, __##whole##2##real##_##suffix, Whole, w, "cvt" mode ptx_real ptx_whole)
#define WARPGLASS_ROUNDED(suffix, mode)                                                            \
  WARPGLASS_ROUNDED_TYPE(float, "f", float, f, fmaf, WARPGLASS_F32, suffix, mode)                  \
  WARPGLASS_ROUNDED_TYPE(double, "d", double, d, fma, ".f64", suffix, mode)                        \
  WARPGLASS_PTX_3(float, "f", __fmaf_ieee_##suffix, "fma" mode ".f32")                             \
  WARPGLASS_PTX_1(float, "f", __double2float_##suffix, double, "d", "cvt" mode WARPGLASS_F32 ".f64")
// clang-format on

WARPGLASS_ROUNDED(rn, ".rn")
WARPGLASS_ROUNDED(rz, ".rz")
WARPGLASS_ROUNDED(ru, ".rp")
WARPGLASS_ROUNDED(rd, ".rm")
WARPGLASS_PTX_1(float, "f", __saturatef, float, "f", "cvt.sat" WARPGLASS_F32 ".f32")

// ---- The special function unit ----

WARPGLASS_PTX_1(float, "f", __sinf, float, "f", "sin.approx" WARPGLASS_F32)
WARPGLASS_PTX_1(float, "f", __cosf, float, "f", "cos.approx" WARPGLASS_F32)
WARPGLASS_PTX_1(float, "f", __log2f, float, "f", "lg2.approx" WARPGLASS_F32)
WARPGLASS_PTX_1(float, "f", __exp2f, float, "f", "ex2.approx" WARPGLASS_F32)
WARPGLASS_PTX_2(float, "f", __fdividef, "div.approx" WARPGLASS_F32)
WARPGLASS_DEVICE float __expf(float x) { return __exp2f(x * 1.44269504f); }
WARPGLASS_DEVICE float __exp10f(float x) { return __exp2f(x * 3.32192809f); }
WARPGLASS_DEVICE float __logf(float x) { return __log2f(x) * 0.693147181f; }
WARPGLASS_DEVICE float __log10f(float x) { return __log2f(x) * 0.301029996f; }
WARPGLASS_DEVICE float __powf(float x, float y) { return __exp2f(y * __log2f(x)); }
WARPGLASS_DEVICE float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
WARPGLASS_DEVICE void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x), *cosine = __cosf(x);
}
WARPGLASS_DEVICE float __frsqrt_rn(float x) { return float(1 / __builtin_sqrt(double(x))); }

// ---- Integers ----

WARPGLASS_PTX_2(int, "r", __mulhi, "mul.hi.s32")
WARPGLASS_PTX_2(unsigned, "r", __umulhi, "mul.hi.u32")
WARPGLASS_PTX_2(long long, "l", __mul64hi, "mul.hi.s64")
WARPGLASS_PTX_2(unsigned long long, "l", __umul64hi, "mul.hi.u64")
WARPGLASS_PTX_2(int, "r", __mul24, "mul24.lo.s32")
WARPGLASS_PTX_2(unsigned, "r", __umul24, "mul24.lo.u32")
WARPGLASS_PTX_3(unsigned, "r", __warpglass_sad, "sad.s32")
WARPGLASS_DEVICE unsigned __sad(int a, int b, unsigned sum) { return __warpglass_sad(a, b, sum); }
WARPGLASS_PTX_3(unsigned, "r", __usad, "sad.u32")
// clang-format off
#define WARPGLASS_DOT(name, ptx, Word, Left, Right, types)                                         \
  WARPGLASS_PTX_3(Word, "r", name, ptx types)                                                      \
  WARPGLASS_DEVICE Word name(Left a, Right b, Word sum) {                                          \
    return name(__builtin_bit_cast(Word, a), __builtin_bit_cast(Word, b), sum);                    \
  }
#define WARPGLASS_DOTS(name, ptx, Left)                                                            \
  WARPGLASS_DOT(name, ptx, int, Left, char4, ".s32.s32")                                           \
  WARPGLASS_DOT(name, ptx, unsigned, u##Left, uchar4, ".u32.u32")
// clang-format on
WARPGLASS_DOTS(__dp4a, "dp4a", char4)
WARPGLASS_DOTS(__dp2a_lo, "dp2a.lo", short2)
WARPGLASS_DOTS(__dp2a_hi, "dp2a.hi", short2)
WARPGLASS_DEVICE int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
WARPGLASS_DEVICE int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
WARPGLASS_DEVICE unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
WARPGLASS_DEVICE unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

// ---- Bits ----

WARPGLASS_PTX_1(int, "r", __clz, int, "r", "clz.b32")
WARPGLASS_PTX_1(int, "r", __clzll, long long, "l", "clz.b64")
WARPGLASS_PTX_3(unsigned, "r", __funnelshift_l, "shf.l.wrap.b32")
WARPGLASS_PTX_3(unsigned, "r", __funnelshift_lc, "shf.l.clamp.b32")
WARPGLASS_PTX_3(unsigned, "r", __funnelshift_r, "shf.r.wrap.b32")
WARPGLASS_PTX_3(unsigned, "r", __funnelshift_rc, "shf.r.clamp.b32")
WARPGLASS_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
WARPGLASS_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
WARPGLASS_DEVICE int __ffs(int x) { return 32 - __clz(x & (0u - x)); }
WARPGLASS_DEVICE int __ffsll(long long x) { return 64 - __clzll(x & (0ull - x)); }
WARPGLASS_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
WARPGLASS_DEVICE unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}
// The place of the `offset`th set bit from `base`, upwards or downwards; ~0 if there is none.
WARPGLASS_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return (mask >> base & 1) != 0 ? base : ~0u;
  for (const int step = offset > 0 ? 1 : -1; base < 32; base += step) {
    if ((mask >> base & 1) != 0 && (offset -= step) == 0) return base;
  }
  return ~0u;
}
// Unlike PTX's prmt, this ignores the top bit of each selector.
WARPGLASS_DEVICE unsigned __byte_perm(unsigned a, unsigned b, unsigned selectors) {
  return __nvvm_prmt(a, b, selectors & 0x7777);
}

// ---- The same bits as another type ----

#define WARPGLASS_BIT_CAST(To, name, From) \
  WARPGLASS_DEVICE To name(From x) { return __builtin_bit_cast(To, x); }
WARPGLASS_BIT_CAST(int, __float_as_int, float)
WARPGLASS_BIT_CAST(unsigned, __float_as_uint, float)
WARPGLASS_BIT_CAST(float, __int_as_float, int)
WARPGLASS_BIT_CAST(float, __uint_as_float, unsigned)
WARPGLASS_BIT_CAST(long long, __double_as_longlong, double)
WARPGLASS_BIT_CAST(double, __longlong_as_double, long long)
WARPGLASS_DEVICE int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
WARPGLASS_DEVICE int __double2loint(double x) { return int(__double_as_longlong(x)); }
WARPGLASS_DEVICE double __hiloint2double(int high, int low) {
  return __longlong_as_double((unsigned long long)high << 32 | unsigned(low));
}

// ---- Loads that say how to use the caches ----

// A value of any type is loaded in pieces as wide as its alignment.
// clang-format off
#define WARPGLASS_LOAD(name, ptx)                                                                  \
  template <class Type>                                                                            \
  WARPGLASS_DEVICE Type name(const Type* address) {                                                \
    Type value;                                                                                    \
    for (unsigned at = 0; at < sizeof(Type); at += alignof(Type) < 16 ? alignof(Type) : 16) {      \
      const char* from = (const char*)address + at;                                                \
      uint4 w = {};                                                                                \
      if (alignof(Type) == 1)                                                                      \
        asm volatile(ptx ".u8 %0, [%1];" : "=r"(w.x) : "l"(from) : "memory");                      \
      if (alignof(Type) == 2)                                                                      \
        asm volatile(ptx ".u16 %0, [%1];" : "=r"(w.x) : "l"(from) : "memory");                     \
      if (alignof(Type) == 4)                                                                      \
        asm volatile(ptx ".u32 %0, [%1];" : "=r"(w.x) : "l"(from) : "memory");                     \
      if (alignof(Type) == 8)                                                                      \
        asm volatile(ptx ".v2.u32 {%0, %1}, [%2];" : "=r"(w.x), "=r"(w.y) : "l"(from) : "memory"); \
      if (alignof(Type) >= 16)                                                                     \
        asm volatile(ptx ".v4.u32 {%0, %1, %2, %3}, [%4];"                                         \
                     : "=r"(w.x), "=r"(w.y), "=r"(w.z), "=r"(w.w) : "l"(from) : "memory");         \
      __builtin_memcpy((char*)&value + at, &w, alignof(Type) < 16 ? alignof(Type) : 16);           \
    }                                                                                              \
    return value;                                                                                  \
  }
// clang-format on
WARPGLASS_LOAD(__ldg, "ld.global.nc")
WARPGLASS_LOAD(__ldca, "ld.global.ca")
WARPGLASS_LOAD(__ldcg, "ld.global.cg")
WARPGLASS_LOAD(__ldcs, "ld.global.cs")
WARPGLASS_LOAD(__ldcv, "ld.global.cv")
WARPGLASS_LOAD(__ldlu, "ld.global.lu")

// No store stays in an L1 here, so these hints have nothing to change.
#define WARPGLASS_STORE(name)                                             \
  template <class Type>                                                   \
  WARPGLASS_DEVICE void name(Type* address, __typeof__(*address) value) { \
    *address = value;                                                     \
  }
WARPGLASS_STORE(__stwb)
WARPGLASS_STORE(__stcg)
WARPGLASS_STORE(__stcs)
WARPGLASS_STORE(__stwt)

// ---- Address spaces ----

// clang-format off
#define WARPGLASS_SPACE(name, Name, ptx)                                                           \
  WARPGLASS_DEVICE unsigned __is##Name(const void* at) { return __nvvm_isspacep_##ptx(at); }       \
  WARPGLASS_PTX_1(size_t, "l", __cvta_generic_to_##name, const void*, "l", "cvta.to." #ptx ".u64") \
  WARPGLASS_PTX_1(void*, "l", __cvta_##name##_to_generic, size_t, "l", "cvta." #ptx ".u64")
// clang-format on
WARPGLASS_SPACE(global, Global, global)
WARPGLASS_SPACE(shared, Shared, shared)
WARPGLASS_SPACE(local, Local, local)
WARPGLASS_SPACE(constant, Constant, const)
