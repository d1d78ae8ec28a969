// Intrinsics, atomics, warp functions, half precision and printf, on values with known results.
#include <cooperative_groups.h>
#include <cuda.h>
#include <cuda_fp16.h>
#include <device_launch_parameters.h>

#include "check.h"

__global__ void integers(int one) {
  EXPECT(__clz(one) == 31 && __clz(one - 1) == 32 && __clzll(one) == 63);
  EXPECT(__ffs(one * 40) == 4 && __ffs(one - 1) == 0 && __ffsll((long long)one << 63) == 64);
  EXPECT(__popc(-one) == 32 && __popcll(-one) == 64);
  EXPECT(__brev(one) == 1u << 31 && __brevll(one + 1) == 1ull << 62);
  EXPECT(__byte_perm(0x83828180 * one, 0x87868584, 0xf609) == 0x87868081);
  EXPECT(__mulhi(-one, 2) == -1 && __umulhi(-one, 2) == 1 && __mul24(0x1ffffff * one, 3) == -3);
  EXPECT(__hadd(INT_MAX * one, INT_MAX) == INT_MAX && __rhadd(-one, -2) == -1);
  EXPECT(__uhadd(-one, 1) == 1u << 31 && __sad(-one, 4, 10) == 15);
  EXPECT(__funnelshift_l(1u << 31, one, 33) == 3 && __funnelshift_rc(2, one, 33) == 1);
}

__global__ void floats(float one) {
  const float tiny = one * 0x1p-30f, next = 1 + 0x1p-23f;
  EXPECT(__fadd_ru(one, tiny) == next && __fadd_rn(one, tiny) == 1 && __fsub_rz(one, tiny) < 1);
  EXPECT(__fmaf_rd(one, -one, -tiny) == -next && __dadd_ru(one, 1e-30) > 1);
  EXPECT(__fdiv_rd(one, 3) < __fdiv_ru(one, 3) && __fsqrt_rz(one * 2) < __fsqrt_ru(one * 2));
  EXPECT(__fadd_rn(__fmul_rn(one * next, next), -1 - 0x1p-22f) == 0);  // not fused
  EXPECT(__float2int_rn(one * 2.5f) == 2 && __float2int_rd(-tiny) == -1 &&
         __float2uint_ru(tiny) == 1);
  EXPECT(__int2float_rz(INT_MAX * int(one)) == 0x1.fffffep30f && __double2ll_rz(-2.9 * one) == -2);
  EXPECT(__double2float_ru(one + 1e-12) == next && __saturatef(one * 3) == 1);
  EXPECT(__float_as_uint(one) == 0x3f800000 && __double2hiint(one) == 0x3ff00000);
  EXPECT(__hiloint2double(0x3ff00000, int(one)) == 1 + 0x1p-52);
  EXPECT(fabsf(__expf(one) - 2.7182818f) < 1e-6f && fabsf(__logf(one * 10) - 2.3025851f) < 1e-6f);
  EXPECT(fabsf(__sinf(one) - 0.8414710f) < 1e-6f && fabsf(__powf(one * 3, 2) - 9) < 1e-5f);
}

__host__ __device__ void halves(float one) {
  const half a = one * 1.5f, b = __float2half(2048 * one);
  EXPECT(float(a * a) == 2.25f && float(b + half(one)) == 2048 && __half_as_ushort(-a) == 0xbe00);
  EXPECT(a < b && __hisinf(b * b) == 1 && __hisnan(b * b * half(0)) && __hgeu(half(NAN * one), a));
  const half2 pair = __floats2half2_rn(one, 3) * make_half2(a, a) + __half2half2(half(one));
  EXPECT(__low2float(pair) == 2.5f && __high2float(pair) == 5.5f && __hblt2(-pair, pair));
  EXPECT(__half_as_ushort(__float2half(one * 0x1.8p-24f)) == 2);
}

__global__ void device_halves(float one) {
  halves(one);
  const half2 pair = __floats2half2_rn(one, 3);
  EXPECT(__high2float(__hfma2(pair, pair, pair)) == 12 && float(__hadd_sat(pair.x, pair.y)) == 1);
  EXPECT(float(__float2half_ru(2049 * one)) == 2050 && __half2int_rd(half(-0.5f * one)) == -1);
  EXPECT(float(hsqrt(half(9 * one))) == 3 && float(__int2half_rz(2051 * int(one))) == 2050);
}

struct Totals {
  int sum, difference, least, swapped;
  unsigned greatest, wrapped, bits;
  unsigned long long wide;
  float real;
  double precise;
  half small[2];
};

__device__ void update(Totals& t, int lane) {
  atomicAdd(&t.sum, lane);
  atomicSub(&t.difference, 2);
  atomicMin(&t.least, -lane);
  atomicMax(&t.greatest, unsigned(-lane));
  atomicInc(&t.wrapped, 9);
  atomicOr(&t.bits, 1u << lane);
  atomicAdd(&t.wide, 1ull << 31);
  atomicAdd(&t.real, 0.5f);
  atomicAdd(&t.precise, 0.25);
  atomicAdd(&t.small[lane % 2], half(lane % 2 + 1));
  EXPECT(__popc(__ballot_sync(~0u, atomicCAS(&t.swapped, 0, lane + 1) == 0)) == 1);
  __syncthreads();
  EXPECT(t.sum == 496 && t.difference == -64 && t.least == -31 && t.greatest == ~0u);
  EXPECT(t.wrapped == 2 && t.bits == ~0u && t.wide == 1ull << 36 && t.real == 16 && t.precise == 8);
  EXPECT(float(t.small[0]) == 16 && float(t.small[1]) == 32);
}

__global__ void atomics(Totals* global) {
  __shared__ Totals shared;
  if (threadIdx.x == 0) shared = *global;
  __syncthreads();
  update(shared, threadIdx.x);
  update(*global, threadIdx.x);
  auto* bits = (unsigned short*)&global->small[1];
  __syncthreads();
  EXPECT(__syncthreads_count(atomicCAS(bits, __half_as_ushort(32), 0) != 0) == 1);
}

__global__ void warps(const float4* table) {
  namespace cg = cooperative_groups;
  const int lane = threadIdx.x % 32;
  EXPECT(__all_sync(~0u, lane < 32) && !__any_sync(~0u, lane > 31));
  EXPECT(__match_any_sync(~0u, lane / 8) == 0xffu << lane / 8 * 8);
  EXPECT(__shfl_xor_sync(~0u, lane * 0.5, 3) == (lane ^ 3) * 0.5);
  EXPECT(__syncthreads_count(lane < 3) == 6 && __syncthreads_or(threadIdx.x == 40));
  __syncwarp();
  EXPECT(__shfl_down(lane, 1, 4) == (lane % 4 == 3 ? lane : lane + 1));
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  EXPECT(tile.ballot(lane % 2) == 0xaa && tile.meta_group_rank() == threadIdx.x / 8);
  EXPECT(tile.shfl(lane, 1) == lane / 8 * 8 + 1);
  EXPECT(__ldg(table).w == 4 && __ldg(&table->y) == 2 && __ldcg((const char*)table + 3) == 0x3f);
}

#pragma clang diagnostic ignored "-Wformat"  // one conversion is unknown on purpose
__global__ void print(const char* none) {
  EXPECT(printf("[%*d|%-4s|%.*f|%hhd|%zu|%s|%%|%y]\n", 4, 7, "ab", 1, 0.25, 257, size_t(1) << 40,
                none) == 8);
}

__global__ void print_row() {
  if (threadIdx.x == 0) printf("<");
  printf("%d", threadIdx.x);
  if (threadIdx.x == 0) printf(">");
}

int main() {
  halves(1);
  integers<<<1, 1>>>(1);
  floats<<<1, 1>>>(1);
  device_halves<<<1, 1>>>(1);
  atomics<<<1, 32>>>(to_device(std::vector<Totals>(1)));
  warps<<<1, 64>>>(to_device(std::vector<float4>{make_float4(1, 2, 3, 4)}));
  print_row<<<1, 4>>>();
  print<<<1, 1>>>(nullptr);
  return verdict();
}
