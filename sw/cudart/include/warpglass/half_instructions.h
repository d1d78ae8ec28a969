// The half-precision functions that are instructions, or that only the device has. cuda_fp16.h
// includes this.
#pragma once

// clang-format off
// ---- Arithmetic that is one instruction, and is never fused with its neighbours ----

#define WARPGLASS_HALF_2(Half, Bits, o, name, ptx)                                                 \
  WARPGLASS_PTX_2(Bits, o, name##_bits, ptx)                                                       \
  WARPGLASS_DEVICE Half name(Half a, Half b) {                                                     \
    return __builtin_bit_cast(Half, name##_bits(__builtin_bit_cast(Bits, a),                       \
                                                __builtin_bit_cast(Bits, b)));                     \
  }
#define WARPGLASS_HALF_3(Half, Bits, o, name, ptx)                                                 \
  WARPGLASS_PTX_3(Bits, o, name##_bits, ptx)                                                       \
  WARPGLASS_DEVICE Half name(Half a, Half b, Half c) {                                             \
    return __builtin_bit_cast(Half, name##_bits(__builtin_bit_cast(Bits, a),                       \
        __builtin_bit_cast(Bits, b), __builtin_bit_cast(Bits, c)));                                \
  }
#define WARPGLASS_HALF_PTX(define, name, suffix, ptx)                                              \
  define(half, short, "h", __h##name##suffix, ptx ".f16")                                          \
  define(half2, int, "r", __h##name##2##suffix, ptx ".f16x2")
WARPGLASS_HALF_PTX(WARPGLASS_HALF_2, add, _rn, "add.rn")
WARPGLASS_HALF_PTX(WARPGLASS_HALF_2, sub, _rn, "sub.rn")
WARPGLASS_HALF_PTX(WARPGLASS_HALF_2, mul, _rn, "mul.rn")
WARPGLASS_HALF_PTX(WARPGLASS_HALF_3, fma, , "fma.rn")
WARPGLASS_HALF_PTX(WARPGLASS_HALF_2, add, _sat, "add.rn.sat")
WARPGLASS_HALF_PTX(WARPGLASS_HALF_2, sub, _sat, "sub.rn.sat")
WARPGLASS_HALF_PTX(WARPGLASS_HALF_2, mul, _sat, "mul.rn.sat")
WARPGLASS_HALF_PTX(WARPGLASS_HALF_3, fma, _sat, "fma.rn.sat")
WARPGLASS_DEVICE half __hfma_relu(half a, half b, half c) { return __hmax_nan(__hfma(a, b, c), 0); }
WARPGLASS_DEVICE half2 __hfma2_relu(half2 a, half2 b, half2 c) {
  return __hmax2_nan(__hfma2(a, b, c), {0, 0});
}
// a * b + c, where each is a complex number.
WARPGLASS_DEVICE half2 __hcmadd(half2 a, half2 b, half2 c) {
  return __hfma2({-a.y, a.y}, {b.y, b.x}, __hfma2({a.x, a.x}, b, c));
}

// ---- Conversions in each rounding mode ----

#define WARPGLASS_TO_HALF(Type, o, name, ptx)                                                      \
  WARPGLASS_PTX_1(short, "h", name##_bits, Type, o, ptx)                                           \
  WARPGLASS_DEVICE half name(Type x) { return __short_as_half(name##_bits(x)); }
#define WARPGLASS_HALF_INTEGER(Type, o, name, type, suffix, mode)                                  \
  WARPGLASS_TO_HALF(Type, o, __##name##2half_##suffix, "cvt" mode ".f16" type)                     \
  WARPGLASS_PTX_1(Type, o, __half_bits2##name##_##suffix, short, "h", "cvt" mode "i" type ".f16")  \
  WARPGLASS_DEVICE Type __half2##name##_##suffix(half x) {                                         \
    return __half_bits2##name##_##suffix(__half_as_short(x));                                      \
  }
#define WARPGLASS_HALF_ROUNDED(suffix, mode)                                                       \
  WARPGLASS_HALF_INTEGER(short, "h", short, ".s16", suffix, mode)                                  \
  WARPGLASS_HALF_INTEGER(unsigned short, "h", ushort, ".u16", suffix, mode)                        \
  WARPGLASS_HALF_INTEGER(int, "r", int, ".s32", suffix, mode)                                      \
  WARPGLASS_HALF_INTEGER(unsigned, "r", uint, ".u32", suffix, mode)                                \
  WARPGLASS_HALF_INTEGER(long long, "l", ll, ".s64", suffix, mode)                                 \
  WARPGLASS_HALF_INTEGER(unsigned long long, "l", ull, ".u64", suffix, mode)
WARPGLASS_HALF_ROUNDED(rn, ".rn")
WARPGLASS_HALF_ROUNDED(rz, ".rz")
WARPGLASS_HALF_ROUNDED(ru, ".rp")
WARPGLASS_HALF_ROUNDED(rd, ".rm")
WARPGLASS_TO_HALF(float, "f", __float2half_rz, "cvt.rz.f16.f32")
WARPGLASS_TO_HALF(float, "f", __float2half_ru, "cvt.rp.f16.f32")
WARPGLASS_TO_HALF(float, "f", __float2half_rd, "cvt.rm.f16.f32")

// ---- Functions, by way of float ----

#define WARPGLASS_HALF_MATH(name, of_float)                                                        \
  WARPGLASS_DEVICE half h##name(half x) { return of_float(float(x)); }                             \
  WARPGLASS_DEVICE half2 h2##name(half2 v) { return {h##name(v.x), h##name(v.y)}; }
// clang-format on
WARPGLASS_HALF_MATH(ceil, ceilf)
WARPGLASS_HALF_MATH(floor, floorf)
WARPGLASS_HALF_MATH(rint, rintf)
WARPGLASS_HALF_MATH(trunc, truncf)
WARPGLASS_HALF_MATH(rcp, __frcp_rn)
WARPGLASS_HALF_MATH(sqrt, sqrtf)
WARPGLASS_HALF_MATH(rsqrt, rsqrtf)
WARPGLASS_HALF_MATH(sin, sinf)
WARPGLASS_HALF_MATH(cos, cosf)
WARPGLASS_HALF_MATH(tanh, tanhf)
WARPGLASS_HALF_MATH(tanh_approx, tanhf)
WARPGLASS_HALF_MATH(exp, __expf)
WARPGLASS_HALF_MATH(exp2, __exp2f)
WARPGLASS_HALF_MATH(exp10, __exp10f)
WARPGLASS_HALF_MATH(log, __logf)
WARPGLASS_HALF_MATH(log2, __log2f)
WARPGLASS_HALF_MATH(log10, __log10f)

// ---- Atomics ----

// clang-format off
#define WARPGLASS_HALF_ATOMIC(Half, Bits, o, type)                                                 \
  WARPGLASS_DEVICE Half atomicAdd(Half* address, Half value) {                                     \
    Bits old;                                                                                      \
    asm volatile("atom.add.noftz" type " %0, [%1], %2;"                                            \
                 : "=" o(old) : "l"(address), o(__builtin_bit_cast(Bits, value)) : "memory");      \
    return __builtin_bit_cast(Half, old);                                                          \
  }
// clang-format on
WARPGLASS_HALF_ATOMIC(half, short, "h", ".f16")
WARPGLASS_HALF_ATOMIC(half2, int, "r", ".f16x2")
