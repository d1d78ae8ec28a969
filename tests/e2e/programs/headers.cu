// The less common corners of the headers. nvcc's build of this file passes too.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cublas_v2.h>
#include <cudnn.h>
#include <cufft.h>
#include <curand.h>
#include <curand_kernel.h>
#include <curand_normal.h>
#include <curand_uniform.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include "check.h"

cublasHandle_t unused_handle;
bool succeeded(cublasStatus_t status) { return status == CUBLAS_STATUS_SUCCESS; }

__host__ __device__ unsigned bits(half x) { return __half_as_ushort(x); }
__host__ __device__ unsigned bits(half2 v) {
  const __half2_raw raw = v;
  return unsigned(raw.y) << 16 | raw.x;
}

__host__ __device__ void halves(float one) {
  const half nan = CUDART_NAN_FP16, zero = one - 1;
  const half2 pair(one, one + one), with_nan(nan, one);
  EXPECT(bits(__hmax_nan(one, nan)) == 0x7fff && bits(__hmax(one, nan)) == 0x3c00);
  EXPECT(bits(__hmin2_nan(pair, with_nan)) == 0x3c007fff);
  EXPECT(bits(__hmax(-zero, zero)) == 0 && bits(__hmin(zero, -zero)) == 0x8000);
  EXPECT(bits(__hisnan2(with_nan)) == 0x3c00);
  EXPECT(__hgt2_mask(pair, with_nan) == 0xffff0000 && __hltu2_mask(pair, with_nan) == 0xffff);
  EXPECT(bits(__float2half_ru(one / 3)) == 0x3556 && bits(__float2half_rd(one / 3)) == 0x3555);
  EXPECT(bits(__float2half_rz(-1e9f * one)) == 0xfbff &&
         bits(__float2half_rd(-1e9f * one)) == 0xfc00);
  EXPECT(bits(__float2half_ru(1e-20f * one)) == 1 &&
         bits(__float2half_rd(-1e-20f * one)) == 0x8001);
  EXPECT(bits(__int2half_rz(2051 * one)) == 0x6801 && bits(__ull2half_ru(2049 * one)) == 0x6801);
  EXPECT(__half2char_rz(-300 * one) == -128 && __half2uchar_rz(300 * one) == 255);
  EXPECT(__half2short_rz(4e4f * one) == 32767 && __half2int_rz(1e9f * one) == INT_MAX);
  EXPECT(__half2uint_rz(-one) == 0 && __half2ll_rz(nan) == LLONG_MIN);
  EXPECT(bits(__hadd2_sat(pair, with_nan)) == 0x3c000000 &&
         bits(__hmul_rn(pair.x, pair.y)) == 0x4000);
  half2 counter = __half2_raw{0x3c00, 0x4000};
  EXPECT(bits(counter++) == bits(+pair) && bits(counter) == 0x42004000);
  const int whole = half(2.5f * one);
  const double wide = half(2.5f * one);
  EXPECT(whole == 2 && wide == 2.5 && half(one / 2) && !zero);
}

__host__ __device__ void dynamic_programming(int one) {
  EXPECT(__vimax3_s32(-one, -5, -3) == -1 && __vimin3_s32_relu(-one, 5, 3) == 0);
  EXPECT(__viaddmin_u32(one, 4, 9) == 5 && __viaddmax_s32_relu(one, -4, -9) == 0);
  EXPECT(__viaddmax_s16x2(0xffff0001 * one, 0x00020001, 0x00000005) == 0x00010005);
  EXPECT(__vimin3_u16x2(0xffff0001 * one, 0x00020003, 0x00040000) == 0x00020000);
  bool high, low;
  EXPECT(__vibmax_s16x2(0xffff0001 * one, 0x00020001, &high, &low) == 0x00020001 && !high && low);
  EXPECT(__vibmin_u32(one, ~0u, &low) == 1 && low);
}

__constant__ int constant;

__global__ void intrinsics(int one) {
  halves(one);
  dynamic_programming(one);
  EXPECT(bits(__hfma_relu(half(one), half(-3), half(1))) == 0 &&
         bits(__hfma_relu(CUDART_NAN_FP16, one, 1)) == 0x7fff);
  EXPECT(bits(__hcmadd(half2(one, 2), half2(3, 4), half2(1, 1))) == bits(half2(-4, 11)));
  EXPECT(bits(htanh(half(one))) == 0x3a18);
  EXPECT(__sad(INT_MAX * one, -INT_MAX, 0u) > 0);
  EXPECT(ldexp(4.0 * one, INT_MAX) == INFINITY && scalbnf(0.25f * one, INT_MIN) == 0);
  EXPECT(__vabs4(0x80ff017f * one) == 0x8001017f && __vabsss2(0x8000ffff * one) == 0x7fff0001);
  EXPECT(__vneg2(0x80000001 * one) == 0x8000ffff && __vnegss4(0x80ff017f * one) == 0x7f01ff81);
  EXPECT(__vhaddu4(0xff010203 * one, 0xff020202) == 0xff010202);
  EXPECT(__dp4a(make_char4(one, -2, 3, 4), make_char4(5, 6, 7, -8), 100) == 82);
  EXPECT(__dp2a_lo(make_short2(-one, 1000), make_char4(5, 6, 7, 8), 1) == 5996);
  EXPECT(__dp2a_hi(0xffff0002u * one, 0xff030000u, 1u) == 65535 * 255 + 7);
  EXPECT(__isConstant(opaque(&constant)) && !__isConstant(opaque(&device_failures)));
  EXPECT(__cvta_global_to_generic(__cvta_generic_to_global(&device_failures)) == &device_failures);
}

struct Shared {
  int count, least, data, flag, locked_count;
  unsigned lock, mask;
  float sum;
  double wide_sum;
  unsigned long long most;
  unsigned short narrow;
};

#define RELAXED __NV_ATOMIC_RELAXED
#define DEVICE __NV_THREAD_SCOPE_DEVICE

__global__ void atomics(Shared* s) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  EXPECT(__nv_atomic_fetch_sub(&s->count, 2, __NV_ATOMIC_ACQ_REL, DEVICE) <= 0);
  __nv_atomic_min(&s->least, -id, RELAXED, DEVICE);
  __nv_atomic_fetch_max(&s->most, 1ull << id, RELAXED, DEVICE);
  __nv_atomic_or(&s->mask, 1u << id % 8, RELAXED, DEVICE);
  __nv_atomic_add(&s->sum, 0.5f, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_SYSTEM);
  __nv_atomic_sub(&s->wide_sum, 0.25, RELAXED, DEVICE);
  if (threadIdx.x != 0) return;

  for (unsigned free = 0; !__nv_atomic_compare_exchange_n(&s->lock, &free, 1, false,
                                                          __NV_ATOMIC_ACQUIRE, RELAXED, DEVICE);) {
    free = 0;
  }
  ++s->locked_count;
  EXPECT(__nv_atomic_exchange_n(&s->lock, 0, __NV_ATOMIC_RELEASE, DEVICE) == 1);
  if (blockIdx.x == 1) {
    s->data = 42;
    return __nv_atomic_store_n(&s->flag, 1, __NV_ATOMIC_RELEASE, DEVICE);
  }
  while (__nv_atomic_load_n(&s->flag, __NV_ATOMIC_ACQUIRE, DEVICE) == 0) {
  }
  EXPECT(s->data == 42);
  unsigned short expected = 1, next = 7;
  EXPECT(
      !__nv_atomic_compare_exchange(&s->narrow, &expected, &next, false, RELAXED, RELAXED, DEVICE));
  EXPECT(
      __nv_atomic_compare_exchange(&s->narrow, &expected, &next, false, RELAXED, RELAXED, DEVICE));
  __nv_atomic_load(&s->narrow, &expected, RELAXED, DEVICE);
  EXPECT(expected == 7);
}

// A sum that depends on its order.
__global__ void reduction() {
  namespace cg = cooperative_groups;
  const auto skewed = [](unsigned a, unsigned b) { return 3 * a + b; };
  const unsigned of_tile =
      cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), threadIdx.x, skewed);
  EXPECT(cg::reduce(cg::coalesced_threads(), threadIdx.x, skewed) == of_tile);
}

int main() {
  EXPECT(std::numeric_limits<float>::max() == FLT_MAX && toupper('a') == 'A' && usleep(0) == 0);
  halves(1);
  dynamic_programming(1);
  intrinsics<<<1, 1>>>(1);
  reduction<<<1, 32>>>();
  Shared* shared = to_device(std::vector<Shared>(1));
  atomics<<<2, 32>>>(shared);
  const Shared s = to_host(shared, 1)[0];
  EXPECT(s.count == -128 && s.least == -63 && s.most == 1ull << 63 && s.mask == 0xff);
  EXPECT(s.sum == 32 && s.wide_sum == -16 && s.locked_count == 2);
  return verdict();
}
