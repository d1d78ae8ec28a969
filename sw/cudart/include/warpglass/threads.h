// What a thread knows of its place, how it meets other threads, and what it may ask of the host.
#pragma once

#include <stddef.h>

#include "../vector_types.h"

// Each member reads its special register when it is used. Unlike clang's own, these may be copied.
// clang-format off
#define WARPGLASS_AXIS(special, axis)                                                              \
  WARPGLASS_DEVICE unsigned read_##axis() { return __nvvm_read_ptx_sreg_##special##_##axis(); }    \
  __declspec(property(get = read_##axis)) unsigned axis;
#define WARPGLASS_INDEX(name, special)                                                             \
  struct __warpglass_##name {                                                                      \
    WARPGLASS_AXIS(special, x) WARPGLASS_AXIS(special, y) WARPGLASS_AXIS(special, z)               \
    WARPGLASS_INLINE __device__ operator dim3() const { return dim3(x, y, z); }                    \
    WARPGLASS_INLINE __device__ operator uint3() const { return uint3{x, y, z}; }                  \
  };                                                                                               \
  constexpr __warpglass_##name name = {};
// clang-format on
WARPGLASS_INDEX(threadIdx, tid)
WARPGLASS_INDEX(blockIdx, ctaid)
WARPGLASS_INDEX(blockDim, ntid)
WARPGLASS_INDEX(gridDim, nctaid)
constexpr int warpSize = 32;
#undef WARPGLASS_AXIS
#undef WARPGLASS_INDEX

// ---- The block. __syncthreads itself is built into clang. ----

WARPGLASS_DEVICE int __syncthreads_count(int predicate) { return __nvvm_bar0_popc(predicate); }
WARPGLASS_DEVICE int __syncthreads_and(int predicate) { return __nvvm_bar0_and(predicate); }
WARPGLASS_DEVICE int __syncthreads_or(int predicate) { return __nvvm_bar0_or(predicate); }
WARPGLASS_DEVICE void __barrier_sync(unsigned id) { __nvvm_barrier_sync(id); }
WARPGLASS_DEVICE void __barrier_sync_count(unsigned id, unsigned threads) {
  __nvvm_barrier_sync_cnt(id, threads);
}
WARPGLASS_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
WARPGLASS_DEVICE void __threadfence() { __nvvm_membar_gl(); }
WARPGLASS_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

// ---- The warp. The names without _sync act on whichever lanes are active. ----

WARPGLASS_DEVICE unsigned __activemask() {
  unsigned lanes;
  asm volatile("activemask.b32 %0;" : "=r"(lanes));
  return lanes;
}
WARPGLASS_DEVICE void __syncwarp(unsigned lanes = ~0u) { __nvvm_bar_warp_sync(lanes); }

// clang-format off
#define WARPGLASS_VOTE(Result, name)                                                               \
  WARPGLASS_DEVICE Result __##name##_sync(unsigned lanes, int predicate) {                         \
    return __nvvm_vote_##name##_sync(lanes, predicate);                                            \
  }                                                                                                \
  WARPGLASS_DEVICE Result __##name(int predicate) {                                                \
    return __##name##_sync(__activemask(), predicate);                                             \
  }
WARPGLASS_VOTE(int, all)
WARPGLASS_VOTE(int, any)
WARPGLASS_VOTE(int, uni)
WARPGLASS_VOTE(unsigned, ballot)
#undef WARPGLASS_VOTE

// A value of any type travels a word at a time. `last` is the lane that bounds the move.
#define WARPGLASS_SHUFFLE(name, mode, last)                                                        \
  template <class Type>                                                                            \
  WARPGLASS_DEVICE Type name##_sync(unsigned lanes, Type value, int lane, int width = 32) {        \
    int words[(sizeof(Type) + 3) / 4] = {};                                                        \
    __builtin_memcpy(words, &value, sizeof value);                                                 \
    for (int& word : words) {                                                                      \
      word = __nvvm_shfl_sync_##mode##_i32(lanes, word, lane, (32 - width) << 8 | last);           \
    }                                                                                              \
    __builtin_memcpy(&value, words, sizeof value);                                                 \
    return value;                                                                                  \
  }                                                                                                \
  template <class Type>                                                                            \
  WARPGLASS_DEVICE Type name(Type value, int lane, int width = 32) {                               \
    return name##_sync(__activemask(), value, lane, width);                                        \
  }
WARPGLASS_SHUFFLE(__shfl, idx, 31)
WARPGLASS_SHUFFLE(__shfl_up, up, 0)
WARPGLASS_SHUFFLE(__shfl_down, down, 31)
WARPGLASS_SHUFFLE(__shfl_xor, bfly, 31)
#undef WARPGLASS_SHUFFLE

#define WARPGLASS_MATCH(Type, Bits, size)                                                          \
  WARPGLASS_DEVICE unsigned __match_any_sync(unsigned lanes, Type value) {                         \
    return __nvvm_match_any_sync_i##size(lanes, __builtin_bit_cast(Bits, value));                  \
  }                                                                                                \
  WARPGLASS_DEVICE unsigned __match_all_sync(unsigned lanes, Type value, int* same) {              \
    return __nvvm_match_all_sync_i##size##p(lanes, __builtin_bit_cast(Bits, value), same);         \
  }
// clang-format on
WARPGLASS_MATCH(int, int, 32)
WARPGLASS_MATCH(unsigned, int, 32)
WARPGLASS_MATCH(float, int, 32)
WARPGLASS_MATCH(long, long, 64)
WARPGLASS_MATCH(unsigned long, long, 64)
WARPGLASS_MATCH(long long, long, 64)
WARPGLASS_MATCH(unsigned long long, long, 64)
WARPGLASS_MATCH(double, long, 64)
#undef WARPGLASS_MATCH

// ---- Time. No memory access moves across a reading. ----

WARPGLASS_DEVICE long clock() {
  unsigned cycles;
  asm volatile("mov.u32 %0, %%clock;" : "=r"(cycles)::"memory");
  return cycles;
}
WARPGLASS_DEVICE long long clock64() {
  long long cycles;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(cycles)::"memory");
  return cycles;
}

WARPGLASS_DEVICE void __nanosleep(unsigned nanoseconds) {
  asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds) : "memory");
}

// ---- The C library ----

extern "C" {
__device__ int printf(const char* format, ...);
__device__ int vprintf(const char* format, const char* arguments);
__device__ void* malloc(size_t bytes) __attribute__((nothrow, malloc));
__device__ void free(void* pointer) __attribute__((nothrow));
__device__ void __assertfail(const char* condition, const char* file, unsigned line,
                             const char* function, size_t character_size);
}

WARPGLASS_DEVICE void __assert_fail(const char* condition, const char* file, unsigned line,
                                    const char* function) {
  __assertfail(condition, file, line, function, 1);
}
WARPGLASS_DEVICE void __prof_trigger(int) {}  // there are no counters for it
WARPGLASS_DEVICE void __brkpt() { asm volatile("trap;"); }
WARPGLASS_DEVICE void __trap() { asm volatile("trap;"); }
WARPGLASS_DEVICE void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
WARPGLASS_DEVICE void* memset(void* to, int value, size_t bytes) {
  return __builtin_memset(to, value, bytes);
}
