// Cooperative groups: the grid, the block, tiles of it, and any set of a warp's lanes.
#pragma once

// NVIDIA's header brings these in.
#include <unistd.h>

#include <cfloat>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <iterator>
#include <stdexcept>
#include <string>

#include "cuda_fp16.h"

namespace cooperative_groups {

#define WARPGLASS_GROUP WARPGLASS_INLINE __device__

namespace details {

WARPGLASS_DEVICE unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
WARPGLASS_DEVICE unsigned rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
WARPGLASS_DEVICE unsigned lane() {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}
WARPGLASS_DEVICE unsigned rank_among(unsigned lanes) { return __popc(lanes & ~(~0u << lane())); }
WARPGLASS_DEVICE unsigned tile_lanes(unsigned size) {
  return ~0u >> (32 - size) << (lane() & -size);
}

// One thread of each of `parties` calls this. Both words start as zero.
struct Barrier {
  unsigned arrived, generation;

  WARPGLASS_GROUP void wait(unsigned parties) {
    volatile unsigned& now = generation;
    const unsigned before = now;
    __threadfence();
    if (atomicInc(&arrived, parties - 1) == parties - 1) atomicAdd(&generation, 1);
    while (now == before) {
    }
    __threadfence();
  }
};

// What tiles that are wider than a warp need, in shared memory.
struct Scratch {
  Barrier barriers[32];             // for each size of tile, one for each tile
  alignas(16) char values[32][32];  // one for each warp
};

}  // namespace details

// The block, or some lanes of a warp.
class thread_group {
 public:
  WARPGLASS_GROUP explicit thread_group(unsigned lanes = 0) : lanes_(lanes) {}

  WARPGLASS_GROUP unsigned size() const {
    return lanes_ != 0 ? __popc(lanes_) : details::block_size();
  }
  WARPGLASS_GROUP unsigned num_threads() const { return size(); }
  WARPGLASS_GROUP unsigned thread_rank() const {
    return lanes_ != 0 ? details::rank_among(lanes_) : details::rank_in_block();
  }
  WARPGLASS_GROUP void sync() const { lanes_ != 0 ? __syncwarp(lanes_) : __syncthreads(); }
  WARPGLASS_GROUP unsigned lanes() const { return lanes_; }  // 0 for the block

 private:
  unsigned lanes_;
};

struct thread_block : thread_group {
  details::Scratch* scratch = nullptr;

  static WARPGLASS_GROUP unsigned size() { return details::block_size(); }
  static WARPGLASS_GROUP unsigned num_threads() { return size(); }
  static WARPGLASS_GROUP unsigned thread_rank() { return details::rank_in_block(); }
  static WARPGLASS_GROUP void sync() { __syncthreads(); }
  static WARPGLASS_GROUP dim3 group_index() { return blockIdx; }
  static WARPGLASS_GROUP dim3 thread_index() { return threadIdx; }
  static WARPGLASS_GROUP dim3 group_dim() { return blockDim; }
  static WARPGLASS_GROUP dim3 dim_threads() { return blockDim; }
};

class grid_group {
 public:
  typedef unsigned long long size_type;

  static WARPGLASS_GROUP size_type num_blocks() {
    return size_type(gridDim.x) * gridDim.y * gridDim.z;
  }
  static WARPGLASS_GROUP size_type block_rank() {
    return (size_type(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static WARPGLASS_GROUP size_type size() { return num_blocks() * details::block_size(); }
  static WARPGLASS_GROUP size_type num_threads() { return size(); }
  static WARPGLASS_GROUP size_type thread_rank() {
    return block_rank() * details::block_size() + details::rank_in_block();
  }
  static WARPGLASS_GROUP dim3 group_dim() { return gridDim; }
  static WARPGLASS_GROUP dim3 dim_blocks() { return gridDim; }
  static WARPGLASS_GROUP dim3 block_index() { return blockIdx; }

  static WARPGLASS_GROUP bool is_valid() { return barriers() != nullptr; }
  static WARPGLASS_GROUP void sync() {
    __syncthreads();
    if (details::rank_in_block() == 0) {
      if (!is_valid())
        __assert_fail("launched by cudaLaunchCooperativeKernel", "grid_group", 0, "sync");
      barriers()[1].wait(num_blocks());  // the first is for code from nvcc
    }
    __syncthreads();
  }

 private:
  static WARPGLASS_GROUP details::Barrier* barriers() {
    unsigned high, low;
    asm("mov.u32 %0, %%envreg1; mov.u32 %1, %%envreg2;" : "=r"(high), "=r"(low));
    return (details::Barrier*)(size_type(high) << 32 | low);
  }
};

// Any lanes of a warp, ranked in their order.
class coalesced_group : public thread_group {
 public:
  WARPGLASS_GROUP explicit coalesced_group(unsigned lanes, unsigned index = 0, unsigned count = 1)
      : thread_group(lanes), index_(index), count_(count) {}

  WARPGLASS_GROUP unsigned meta_group_rank() const { return index_; }
  WARPGLASS_GROUP unsigned meta_group_size() const { return count_; }

  WARPGLASS_GROUP int any(int predicate) const { return __any_sync(lanes(), predicate); }
  WARPGLASS_GROUP int all(int predicate) const { return __all_sync(lanes(), predicate); }
  WARPGLASS_GROUP unsigned ballot(int predicate) const {
    return by_rank(__ballot_sync(lanes(), predicate));
  }
  template <class Type>
  WARPGLASS_GROUP unsigned match_any(Type value) const {
    return by_rank(__match_any_sync(lanes(), value));
  }
  template <class Type>
  WARPGLASS_GROUP unsigned match_all(Type value, int& same) const {
    return by_rank(__match_all_sync(lanes(), value, &same));
  }

  template <class Type>
  WARPGLASS_GROUP Type shfl(Type value, unsigned rank) const {
    unsigned rest = lanes();
    for (rank %= size(); rank != 0; --rank) rest &= rest - 1;
    return __shfl_sync(lanes(), value, __ffs(rest) - 1);
  }
  template <class Type>
  WARPGLASS_GROUP Type shfl_up(Type value, unsigned distance) const {
    return shfl(value, thread_rank() - (distance <= thread_rank() ? distance : 0));
  }
  template <class Type>
  WARPGLASS_GROUP Type shfl_down(Type value, unsigned distance) const {
    return shfl(value, thread_rank() + (distance < size() - thread_rank() ? distance : 0));
  }

 private:
  WARPGLASS_GROUP unsigned by_rank(unsigned by_lane) const {
    const unsigned first = __ffs(lanes()) - 1, from_first = lanes() >> first;
    if ((from_first & (from_first + 1)) == 0) return (by_lane & lanes()) >> first;
    unsigned result = 0;
    for (unsigned rest = lanes(), bit = 1; rest != 0; rest &= rest - 1, bit <<= 1) {
      if ((by_lane & rest & -rest) != 0) result |= bit;
    }
    return result;
  }

  unsigned index_, count_;
};

namespace details {

template <unsigned kSize>
struct WarpTile : coalesced_group {
  template <class Parent>
  WARPGLASS_GROUP explicit WarpTile(const Parent& parent)
      : coalesced_group(tile_lanes(kSize), parent.thread_rank() / kSize,
                        (parent.size() + kSize - 1) / kSize) {}

  static WARPGLASS_GROUP void sync() { __syncwarp(tile_lanes(kSize)); }

#define WARPGLASS_TILE_SHUFFLE(name)                      \
  template <class Type>                                   \
  WARPGLASS_GROUP Type name(Type value, int lane) const { \
    return __##name##_sync(lanes(), value, lane, kSize);  \
  }
  WARPGLASS_TILE_SHUFFLE(shfl)
  WARPGLASS_TILE_SHUFFLE(shfl_up)
  WARPGLASS_TILE_SHUFFLE(shfl_down)
  WARPGLASS_TILE_SHUFFLE(shfl_xor)
};

template <unsigned kSize>
class WideTile {
 public:
  template <class Parent>
  WARPGLASS_GROUP explicit WideTile(const Parent& parent)
      : scratch(parent.scratch), parent_size_(parent.size()) {}

  WARPGLASS_GROUP unsigned meta_group_rank() const {
    return rank_in_block() % parent_size_ / kSize;
  }
  WARPGLASS_GROUP unsigned meta_group_size() const { return (parent_size_ + kSize - 1) / kSize; }

  WARPGLASS_GROUP void sync() const {
    __syncwarp();
    if (lane() == 0) scratch->barriers[(1024 + rank_in_block()) / kSize].wait(kSize / 32);
    __syncwarp();
  }

  // Combines the `value` of lane 0 of each of the tile's first `warps` warps.
  template <class Type, class Operation>
  WARPGLASS_GROUP Type across_warps(Type value, unsigned warps, Operation operation) const {
    static_assert(sizeof(Type) <= sizeof scratch->values[0], "a value has at most 32 bytes");
    const auto slot = [&](unsigned warp) -> Type& { return *(Type*)scratch->values[warp]; };
    const unsigned first = rank_in_block() / kSize * (kSize / 32);
    if (lane() == 0) slot(rank_in_block() / 32) = value;
    sync();
    value = slot(first);
    for (unsigned i = 1; i < warps; ++i) value = operation(value, slot(first + i));
    sync();
    return value;
  }

  template <class Type>
  WARPGLASS_GROUP Type shfl(Type value, unsigned rank) const {
    return across_warps(__shfl_sync(~0u, value, rank), rank % kSize / 32 + 1,
                        [](Type, Type later) { return later; });
  }
  WARPGLASS_GROUP int any(int predicate) const {
    return across_warps(__any_sync(~0u, predicate), kSize / 32, [](int a, int b) { return a | b; });
  }
  WARPGLASS_GROUP int all(int predicate) const { return !any(!predicate); }

  Scratch* scratch;

 private:
  unsigned parent_size_;
};

template <unsigned kSize, bool kIsWide = (kSize > 32)>
struct TileOf {
  typedef WarpTile<kSize> Type;
};
template <unsigned kSize>
struct TileOf<kSize, true> {
  typedef WideTile<kSize> Type;
};

template <unsigned kSize>
struct Tile : TileOf<kSize>::Type {
  static_assert(kSize != 0 && kSize <= 1024 && (kSize & (kSize - 1)) == 0,
                "a tile's size is a power of two");

  template <class Parent>
  WARPGLASS_GROUP explicit Tile(const Parent& parent) : TileOf<kSize>::Type(parent) {}

  static constexpr unsigned size() { return kSize; }
  static constexpr unsigned num_threads() { return kSize; }
  static WARPGLASS_GROUP unsigned thread_rank() { return rank_in_block() % kSize; }
};

}  // namespace details

template <unsigned kSize, class Parent = void>
using thread_block_tile = details::Tile<kSize>;

// The two parameters bound its use in NVIDIA's version, where it takes less room.
template <unsigned = 0, unsigned = 0>
struct block_tile_memory : details::Scratch {};

WARPGLASS_DEVICE grid_group this_grid() { return grid_group(); }
WARPGLASS_DEVICE thread_block this_thread_block() { return thread_block(); }
WARPGLASS_DEVICE thread_block this_thread_block(details::Scratch& scratch) {
  thread_block block;
  block.scratch = &scratch;
  if (block.thread_rank() < 32) scratch.barriers[block.thread_rank()] = details::Barrier();
  block.sync();
  return block;
}
WARPGLASS_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
WARPGLASS_DEVICE thread_block_tile<1> this_thread() {
  return thread_block_tile<1>(this_thread_block());
}

template <unsigned kSize, class Parent>
WARPGLASS_DEVICE thread_block_tile<kSize> tiled_partition(const Parent& parent) {
  return thread_block_tile<kSize>(parent);
}
WARPGLASS_DEVICE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  const unsigned index = parent.thread_rank() / size;
  unsigned lanes = parent.lanes() == 0 ? details::tile_lanes(size) : 0;
  for (unsigned rest = parent.lanes(), rank = 0; rest != 0; rest &= rest - 1, ++rank) {
    if (rank / size == index) lanes |= rest & -rest;
  }
  return coalesced_group(lanes, index, (parent.size() + size - 1) / size);
}
template <class Label>
WARPGLASS_DEVICE coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  const unsigned lanes = __match_any_sync(parent.lanes(), (unsigned long long)label);
  const unsigned firsts = __ballot_sync(parent.lanes(), details::rank_among(lanes) == 0);
  return coalesced_group(lanes, __popc(firsts & ((lanes & -lanes) - 1)), __popc(firsts));
}
WARPGLASS_DEVICE coalesced_group binary_partition(const coalesced_group& parent, bool predicate) {
  const unsigned chosen = __ballot_sync(parent.lanes(), predicate) & parent.lanes();
  return coalesced_group(predicate ? chosen : parent.lanes() & ~chosen, predicate, 2);
}

template <class Group>
WARPGLASS_DEVICE void sync(const Group& group) {
  group.sync();
}
template <class Group>
WARPGLASS_DEVICE unsigned long long thread_rank(const Group& group) {
  return group.thread_rank();
}
template <class Group>
WARPGLASS_DEVICE unsigned long long group_size(const Group& group) {
  return group.size();
}
template <class Group, class Function, class... Arguments>
WARPGLASS_DEVICE void invoke_one(const Group& group, Function function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

namespace experimental = cooperative_groups;  // where wide tiles were in CUDA 11

}  // namespace cooperative_groups
