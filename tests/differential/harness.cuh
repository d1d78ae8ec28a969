// What the generated programs share: their data, operations that are defined for every operand, and
// the comparison of a kernel with the same code on the host.
#include <cuda_fp16.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <initializer_list>
#include <limits>
#include <type_traits>

#define BOTH __host__ __device__
#define INLINE BOTH __forceinline__

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;
using f32 = float;
using f64 = double;

#define EACH_INTEGER(X) X(i8) X(u8) X(i16) X(u16) X(i32) X(u32) X(i64) X(u64)
#define EACH_TYPE(X) EACH_INTEGER(X) X(f32) X(f64)

constexpr int kThreads = 64, kRounds = 2;

// Always indexed by constants, so it lives in registers.
template <int N>
struct Variables {
#define X(T) T T##_[N];
  EACH_TYPE(X)
#undef X
  bool flags[3 * N];
};
using Argument = Variables<1>;

template <typename T>
struct alignas(sizeof(T) < 8 ? 4 * sizeof(T) : 16) Vector {
  T x, y, z, w;
};

union Memory {
#define X(T)              \
  T T##_[32 / sizeof(T)]; \
  Vector<T> T##_vectors[8 / sizeof(T)];
  EACH_INTEGER(X)
#undef X
};

// Both sides call it `table`.
__constant__ Memory device_table;
Memory host_table;
#define table EITHER(device_table, host_table)

// The host and the GPU make different NaNs, so a NaN's bits are never looked at.
template <typename To, typename From>
INLINE To reinterpret(From x) {
  To y;
  memcpy(&y, &x, sizeof y);
  return x != x || y != y ? 1 : y;
}
template <typename T>
INLINE u64 bits(T x) {
  return x;
}
INLINE u64 bits(f32 x) { return reinterpret<u32>(x); }
INLINE u64 bits(f64 x) { return reinterpret<u64>(x); }

template <typename T>
INLINE T divisor(T x) {
  return x == 0 || x == T(-1) ? 7 : x;
}
template <typename T>
INLINE T least(T a, T b) {
  return a < b ? a : b;
}
template <typename T>
INLINE T greatest(T a, T b) {
  return a > b ? a : b;
}
template <typename T>
INLINE T magnitude(T x) {
  return x < 0 ? T(0 - u64(x)) : x;
}
template <typename T>
INLINE T rotated(T x, u32 n) {
  return x << n % (8 * sizeof x) | x >> -n % (8 * sizeof x);
}
template <typename T>
BOTH __noinline__ T called(bool first, T a, T b) {
  return first ? a : b;
}

#ifdef __CUDA_ARCH__
#define EITHER(device, host) device
#else
#define EITHER(device, host) host
#endif
INLINE int ones(u32 x) { return EITHER(__popc, __builtin_popcount)(x); }
INLINE int ones(u64 x) { return EITHER(__popcll, __builtin_popcountll)(x); }
INLINE int zeros(u32 x) { return EITHER(__clz(x), x ? __builtin_clz(x) : 32); }
INLINE int zeros(u64 x) { return EITHER(__clzll(x), x ? __builtin_clzll(x) : 64); }
INLINE u32 high(u32 a, u32 b) { return u64(a) * b >> 32; }
INLINE u64 high(u64 a, u64 b) { return EITHER(__umul64hi(a, b), __uint128_t(a) * b >> 64); }

// C++ leaves the rest undefined for some operands. The device has the plain operation, and the host
// spells out what the GPU does.
template <typename T>
T clamped(long double x, u64 of_nan) {
  using Range = std::numeric_limits<T>;
  return x != x              ? T(of_nan)
         : x <= Range::min() ? Range::min()
         : x >= Range::max() ? Range::max()
                             : T(x);
}
template <typename T, typename Real>
T converted_on_host(Real x) {
  using Word = std::conditional_t<sizeof(T) == 8, T, std::conditional_t<(T(-1) < 0), i32, u32>>;
  return T(clamped<Word>(x, sizeof(T) == 8 ? 1ULL << 63 : sizeof x == 8 ? 1U << 31 : 0));
}
template <typename T, typename Real>
INLINE T converted(Real x) {
  return EITHER(T(x), converted_on_host<T>(x));
}
template <typename T>
INLINE T converted_half(half x) {
  return EITHER(T(x), clamped<T>(float(x), sizeof(T) == 8 ? 1ULL << 63 : 0));
}

// nvcc makes an undefined value of a shift that it knows to be too far, so it may not know.
INLINE u32 places(u32 n) {
#ifdef __clang__
  return n;
#else
  const volatile u32 hidden = n;
  return hidden;
#endif
}
template <typename T>
INLINE T left(T x, u32 n) {
  return EITHER(x << places(n), n < 8 * sizeof x ? x << n : 0);
}
template <typename T>
INLINE T right(T x, u32 n) {
  return EITHER(x >> places(n), n < 8 * sizeof +x ? x >> n : x < 0 ? -1 : 0);
}

template <typename To, typename From>
INLINE To same_bits(From x) {
  To y;
  memcpy(&y, &x, sizeof y);
  return y;
}
// Clears, sets or flips the sign bit, as an integer.
template <typename Bits, typename Real>
INLINE Real masked(Real x, int how) {
  const Bits word = same_bits<Bits>(x), sign = Bits(1) << (8 * sizeof x - 1);
  return same_bits<Real>(how == 0 ? word & ~sign : how == 1 ? word | sign : word ^ sign);
}
// The same for an integer that travels as a float, which may be a NaN.
template <typename Bits>
INLINE Bits masked_as_float(Bits word, int how) {
  using Real = std::conditional_t<sizeof word == 8, f64, f32>;
  const Real x = masked<Bits>(called(true, same_bits<Real>(word), Real()), how);
  return same_bits<Bits>(called(true, x, Real()));
}

template <int N>
struct Thread {
  Variables<N> variables;
  Memory local, shared, global;
};
template <int N>
using Step = void(Variables<N>& v, Memory& local, Memory& shared, Memory& global);

// After each step a thread takes a word from the other warp, and one from the next lane. Neither
// works unless the lanes have met again.
template <int N, Step<N> step>
__global__ void kernel(Thread<N>* threads, int rounds) {
  __shared__ Memory shared[kThreads];
  Thread<N>& me = threads[threadIdx.x];
  Variables<N> v = me.variables;
  Memory local = me.local;
  shared[threadIdx.x] = me.shared;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    step(v, local, shared[threadIdx.x], me.global);
    v.i32_[0] ^= __shfl_xor_sync(~0U, v.u32_[0], 1);
    __syncthreads();
    v.u32_[0] += shared[threadIdx.x ^ 33].u32_[0];
    __syncthreads();
  }
  me.variables = v;
  me.local = local;
  me.shared = shared[threadIdx.x];
}

template <int N>
void run_on_host(Step<N> step, Thread<N>* t) {
  for (int round = 0; round < kRounds; ++round) {
    for (int i = 0; i < kThreads; ++i) step(t[i].variables, t[i].local, t[i].shared, t[i].global);
    for (int i = 0; i < kThreads; ++i) t[i].variables.i32_[0] ^= t[i ^ 1].variables.u32_[0];
    for (int i = 0; i < kThreads; ++i) t[i].variables.u32_[0] += t[i ^ 33].shared.u32_[0];
  }
}

// A quarter of them are small.
u64 random_bits() {
  static u64 state = 1;
  state = state * 6364136223846793005 + 1442695040888963407;
  return i64(state ^ state << 29 ^ state >> 31) >> (state >> 62 == 0 ? state >> 56 : 0);
}

void fill_table() {
  for (u64& word : host_table.u64_) word = random_bits();
  cudaMemcpyToSymbol(device_table, &host_table, sizeof host_table);
}

template <int N>
void randomise(Thread<N>& thread) {
  for (int i = 0; i < N; ++i) {
#define X(T) thread.variables.T##_[i] = T(i64(random_bits()));
    EACH_TYPE(X)
#undef X
  }
  for (bool& flag : thread.variables.flags) flag = random_bits() >> 63;
  for (Memory* memory : {&thread.local, &thread.shared, &thread.global}) {
    for (u64& word : memory->u64_) word = random_bits();
  }
}

// The name of a member in which they differ, if there is one.
template <int N>
const char* difference(const Thread<N>& a, const Thread<N>& b) {
  for (int i = 0; i < N; ++i) {
#define X(T) \
  if (bits(a.variables.T##_[i]) != bits(b.variables.T##_[i])) return #T;
    EACH_TYPE(X)
#undef X
  }
  if (memcmp(a.variables.flags, b.variables.flags, sizeof a.variables.flags) != 0) return "flags";
  return memcmp(&a.local, &b.local, 3 * sizeof(Memory)) != 0 ? "memory" : nullptr;
}

int agreed = 0;

template <int N>
bool agree(int number, Step<N> step, void (*on_gpu)(Thread<N>*, int)) {
  Thread<N> host[kThreads], gpu[kThreads], *device;
  for (Thread<N>& thread : host) randomise(thread);
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
  on_gpu<<<1, kThreads>>>(device, kRounds);
  if (cudaMemcpy(gpu, device, sizeof gpu, cudaMemcpyDeviceToHost) != cudaSuccess) return false;
  cudaFree(device);
  run_on_host(step, host);
  for (int i = 0; i < kThreads; ++i) {
    if (const char* member = difference(host[i], gpu[i])) {
      printf("step%d: thread %d differs in %s\n", number, i, member);
      return false;
    }
  }
  ++agreed;
  return true;
}
