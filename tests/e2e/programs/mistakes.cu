// Students' mistakes, beside correct code that resembles them. A line that ends in a comment with a
// colon first must draw a warning that starts with the comment's words, and no other line may.
// With a number as its argument, it instead makes one of the writes that are faults.
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#define KERNEL(name) __global__ void name(int* out, int* blank, int n)
#define T int(threadIdx.x)

// ---- Memory that nothing wrote. `out` is all written, `blank` is not, and n is 40. ----

KERNEL(copies_blank) {
  out[T] = blank[T];  //: uninitialised read of 4 bytes of global
}
KERNEL(adds_to_blank) {
  blank[T] += n;  //: uninitialised read of 4 bytes of global
}
KERNEL(counts_in_blank) {
  atomicMax(&blank[T / 8], T);  //: uninitialised atomic of 4 bytes of global
}
KERNEL(branches_on_blank) {
  const int flag = blank[T];  //: uninitialised read
  if (flag > 0 && T < n) out[T] = 1;
}
KERNEL(indexes_by_blank) {
  const int index = blank[T];  //: uninitialised read
  out[index] = 1;
}
KERNEL(reads_one_too_many) {
  if (T < n) blank[T] = T;
  __syncthreads();
  if (T < n) out[T] = blank[T + 1] - blank[T];  //: uninitialised read
}
KERNEL(reads_blank_bytes) {
  reinterpret_cast<char*>(out)[T] = reinterpret_cast<char*>(blank)[T];  //: uninitialised read of 1
}
KERNEL(copies_blank_vectors) {
  reinterpret_cast<int4*>(out)[T] = reinterpret_cast<int4*>(blank)[T];  //: uninitialised read
}
KERNEL(reduces_a_partial_tile) {
  __shared__ int tile[64];
  if (T < n) tile[T] = T;
  for (int step = 32; step > 0; step /= 2) {
    __syncthreads();
    if (T < step) tile[T] += tile[T + step];  //: uninitialised read of 4 bytes of shared
  }
  if (T == 0) *out = tile[0];
}
KERNEL(counts_in_dynamic_memory) {
  extern __shared__ int bins[];
  out[T] = atomicAdd(&bins[T % 4], 1);  //: uninitialised atomic of 4 bytes of shared
}
KERNEL(clears_in_one_block_only) {
  __shared__ volatile int total;
  if (blockIdx.x == 0) total = 0;
  __syncthreads();
  out[T] = total;  //: uninitialised read of 4 bytes of shared
}
KERNEL(reads_the_heap) {
  if (T != 0) return;
  volatile int* heap = static_cast<int*>(malloc(8));
  heap[0] = n;
  out[0] = heap[0];
  out[1] = heap[1];  //: uninitialised read of 4 bytes of global
  free(const_cast<int*>(heap));
}
KERNEL(uses_an_unset_part) {
  blank[2 * T] = T;
  __syncthreads();
  const int2 pair = reinterpret_cast<int2*>(blank)[63 - T];  //: uninitialised read
  out[T] = pair.x + pair.y;
}
KERNEL(reads_what_was_freed) {
  out[T] = blank[T];  //: uninitialised read
}

struct Padded {
  char tag;
  double value;
  short unset;
  int last;
};
KERNEL(copies_structures) {
  __shared__ Padded staged[64];
  Padded* const all = reinterpret_cast<Padded*>(blank);
  all[T].tag = T, all[T].value = n, all[T].last = 1;
  __syncthreads();
  staged[T] = all[63 - T];
  __syncthreads();
  all[64 + T] = staged[63 - T];
  __syncthreads();
  out[T] = all[127 - T].tag + all[127 - T].value;
}
KERNEL(copies_partial_vectors) {
  for (int i = 0; i < 3; ++i) blank[4 * T + i] = i;
  __syncthreads();
  int4* const vectors = reinterpret_cast<int4*>(blank);
  vectors[64 + T] = vectors[63 - T];
  __syncthreads();
  out[T] = vectors[127 - T].z;
}
// As compilers write it once they have moved a load above its test.
KERNEL(loads_early) {
  __shared__ volatile int tile[64];
  if (T < n) tile[T] = T;
  __syncthreads();
  const int early = tile[T];  // the early load
  out[T] = T < n ? early * 3 : 0;
  if ((early > 5) & (T < n)) out[64 + T] = 1;
  if ((T >= n) | (early > 7)) out[128 + T] = 1;
}
KERNEL(reads_a_flag_only_if_set) {
  __shared__ int found;
  if (n > 50) found = T;
  __syncthreads();
  out[T] = n > 50 ? found : -1;
}
KERNEL(writes_by_exchange) {
  atomicExch(&blank[T], n);
  out[T] = atomicAdd(&blank[T], 1);
}
// Each block writes its part, and the one that ends last reads them all.
KERNEL(hands_over_between_blocks) {
  if (T != 0) return;
  volatile int* parts = blank;
  parts[blockIdx.x] = n;
  __threadfence();
  if (atomicAdd(&out[1023], 1) != gridDim.x - 1) return;
  for (int i = 0; i < gridDim.x; ++i) out[i] = parts[i];
}

// ---- From one shared array into the next ----

#define THREE_ARRAYS                                     \
  __shared__ int before[64], middle[64], after[64];      \
  extern __shared__ int dynamic[];                       \
  before[T] = middle[T] = after[T] = dynamic[T] = T * n; \
  __syncthreads()
#define USE_ARRAYS \
  __syncthreads(); \
  out[64 + T] = before[T] + middle[T] + after[T] + dynamic[T]

KERNEL(reads_the_neighbours) {
  THREE_ARRAYS;
  out[T] = middle[T + 1];         //: out-of-bounds read of 4 bytes of shared
  out[128 + T] = middle[T - 1];   //: out-of-bounds read
  out[192 + T] = dynamic[T - 1];  //: out-of-bounds read
  int sum = 0;
  for (int i = 0; i < n; ++i) sum += before[T + i] * middle[i];  //: out-of-bounds read
  out[256 + T] = sum;
  USE_ARRAYS;
}
KERNEL(swaps_buffers) {
  THREE_ARRAYS;
  int *from = before, *to = middle;
  for (int i = 0; i < n; ++i) {
    to[T] = from[63 - T] + (i % 3 != 0 ? after : dynamic)[T];
    __syncthreads();
    int* const old = from;
    from = to, to = old;
  }
  USE_ARRAYS;
}
KERNEL(carves_dynamic_memory) {
  extern __shared__ int dynamic[];
  extern __shared__ short halves[];
  short* const second = halves + 64;
  if (T < 32) dynamic[T] = n;
  second[T] = T;
  __syncthreads();
  out[T] = dynamic[T / 2] + second[63 - T];
}
__device__ __noinline__ void put(int* array, int index) {
  array[index] = 1;  // fault 3
}
__global__ void overruns(int* out, int which, int n) {
  THREE_ARRAYS;
  if (which == 0) dynamic[T - n] = 1;  // fault 0
  __syncthreads();
  if (which == 1) atomicAdd(&after[T + n], 1);  // fault 1
  __syncthreads();
  for (int* p = before + T; which == 2 && p < before + 64 + n; p += 8) *p += 1;  // fault 2
  if (which == 3) put(middle, T + n);
  USE_ARRAYS;
}

// ---- Barriers ----

KERNEL(lanes_go_round) {
  if (T < n) {
    out[T] = 1;
    __syncthreads();  //: divergent barrier
  }
  out[64 + T] = 2;
}
KERNEL(a_warp_goes_round) {
  if (T >= n - 8) {
    out[T] = 1;
    __syncthreads();  //: divergent barrier
    out[128 + T] = out[95 - T];
  }
  if (T % 2 == 0) atomicAdd(&out[200], 1);
}
KERNEL(some_go_round_to_the_next) {
  if (T < n) {
    out[T] = 1;
    __syncthreads();  //: divergent barrier
  }
  out[64 + T] = 2;
  __syncthreads();
}
KERNEL(some_loop_less) {
  int sum = 0;
#pragma unroll 1
  for (int i = T; i < 2 * n; i += 64) {
    sum += out[i];
    __syncthreads();  //: divergent barrier
  }
  out[128 + T] = sum;
}
KERNEL(some_return_early) {
  if (T >= n) {
    out[T] = 0;
    return;
  }
  out[64 + T] = T;
  __syncthreads();
  out[T] = out[63 + n - T];
}
KERNEL(some_return_from_a_loop) {
  for (int i = 0; i < n; ++i) {
    if (T >= 64 - i) {
      out[64 + T] = i;
      return;
    }
    out[T] += i;
    __syncthreads();
  }
}
KERNEL(all_go_round) {
  if (T >= n) return;
  if (blockIdx.x == 1) __syncthreads();
  out[T] = 1;
}

// ---- Warp collectives ----

KERNEL(lanes_go_round_a_shuffle) {
  int value = T;
  if (T < n) value = __shfl_sync(~0u, value, 0);  //: divergent shuffle
  out[T] = value;
}
KERNEL(lanes_go_round_a_vote) {
  int value = 0;
  if (T < n) value = __ballot_sync(~0u, T % 3);  //: divergent vote
  out[T] = value;
}
KERNEL(lanes_go_round_a_syncwarp) {
  if (T < n) {
    out[T] = 1;
    __syncwarp();  //: divergent __syncwarp
  }
  out[64 + T] = 2;
}
KERNEL(sums_lanes_that_have_exited) {
  if (T >= n) return;
  int sum = T;
  for (int step = 16; step > 0; step /= 2) {
    sum += __shfl_down_sync(~0u, sum, step);  //: divergent shuffle
  }
  out[T] = sum;
}
KERNEL(leaves_itself_out) {
  out[T] = __any_sync(0xffff, T % 2);  //: divergent vote
}
KERNEL(ignores_lanes_that_have_exited) {
  if (T >= n) return;
  int sum = __popc(__ballot_sync(~0u, T % 2));
  for (int step = 16; step > 0; step /= 2) {
    const int other = __shfl_down_sync(~0u, sum, step);
    if (T + step < n) sum += other;
  }
  out[T] = sum;
}
KERNEL(names_the_right_lanes) {
  const unsigned mask = __ballot_sync(~0u, T < n);
  int value = T;
  if (T < n) value = __shfl_xor_sync(mask, value, 1);
  out[T] = value + __shfl_sync(T % 32 < 16 ? 0xffff : 0xffff0000, value, 3, 16);
}

int main(int argc, char** argv) {
  constexpr int kBytes = 4096, kDynamicBytes = 256;
  int *out, *blank;
  cudaMalloc(&out, kBytes);
  cudaMemset(out, 0, kBytes);
  if (argc > 1) {
    overruns<<<1, 64, kDynamicBytes>>>(out, atoi(argv[1]), 1);
    return cudaDeviceSynchronize();
  }
  const auto launch = [&](void (*kernel)(int*, int*, int), int blocks = 1) {
    cudaMalloc(&blank, kBytes);
    kernel<<<blocks, 64, kDynamicBytes>>>(out, blank, 40);
    cudaFree(blank);
  };
  for (const auto kernel : {copies_blank,
                            adds_to_blank,
                            counts_in_blank,
                            branches_on_blank,
                            indexes_by_blank,
                            reads_one_too_many,
                            reads_blank_bytes,
                            copies_blank_vectors,
                            reduces_a_partial_tile,
                            counts_in_dynamic_memory,
                            reads_the_heap,
                            uses_an_unset_part,
                            copies_structures,
                            copies_partial_vectors,
                            loads_early,
                            reads_a_flag_only_if_set,
                            writes_by_exchange,
                            reads_the_neighbours,
                            swaps_buffers,
                            carves_dynamic_memory,
                            lanes_go_round,
                            a_warp_goes_round,
                            some_go_round_to_the_next,
                            some_loop_less,
                            some_return_early,
                            some_return_from_a_loop,
                            lanes_go_round_a_shuffle,
                            lanes_go_round_a_vote,
                            lanes_go_round_a_syncwarp,
                            sums_lanes_that_have_exited,
                            leaves_itself_out,
                            ignores_lanes_that_have_exited,
                            names_the_right_lanes}) {
    launch(kernel);
  }
  launch(clears_in_one_block_only, 2);
  launch(all_go_round, 2);
  launch(hands_over_between_blocks, 200);

  // Enough for addresses to be given out again.
  for (int i = 0; i < 100; ++i) {
    cudaMalloc(&blank, kBytes);
    cudaMemset(blank, 1, kBytes);
    cudaFree(blank);
  }
  launch(reads_what_was_freed);
  puts(cudaDeviceSynchronize() == cudaSuccess ? "PASS" : "FAIL");
}
