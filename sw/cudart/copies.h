// Checking and queueing copies and fills of rows.
#pragma once

#include "sw/cudart/context.h"

namespace warpglass::cudart {

// One side of a copy: rows that start `pitch` bytes apart.
struct Rows {
  isa::Address start;
  std::size_t pitch;

  Rows(const void* pointer, std::size_t row_pitch) : start(address_of(pointer)), pitch(row_pitch) {}
  isa::Address operator[](std::size_t row) const { return start + row * pitch; }
};

struct Extent {
  std::size_t width, height;

  bool empty() const { return width == 0 || height == 0; }
  std::size_t span(const Rows& rows) const;
};

// Where a copy is queued. As in CUDA, even an asynchronous one has finished with memory that is not
// pinned by the time it returns, and one from the host to the host is done by then.
struct Queue {
  cudaStream_t stream = nullptr;
  bool asynchronous = false;
};

void copy(Context& context, Rows to, Rows from, Extent extent, cudaMemcpyKind kind, Queue queue);
void copy(Context& context, const cudaMemcpy3DParms& parameters, Queue queue);
void copy_with_array(Context& context, const cudaMemcpy3DParms& parameters, Queue queue);

// Throws Failure for a null pointer, or for rows that run out of their allocation.
void check_bounds(const Memory& memory, const Rows& rows, const Extent& extent);

// When a copy that starts now will end.
double time_copy(Context& context, bool to_device, bool from_device, std::uint64_t bytes);

// With the low `element_bytes` of `value`.
void fill(Context& context, Rows to, std::uint32_t value, unsigned element_bytes, Extent extent,
          Queue queue);

// Plane `z` of a box that starts at `corner`.
Rows plane_of(const cudaPitchedPtr& pointer, const cudaPos& corner, const cudaExtent& box,
              std::size_t z);

}  // namespace warpglass::cudart
