// The runtime API: copies to and from arrays. Each gathers its bytes into a row, and scatters them.
#include <memory>

#include "sw/cudart/copies.h"
#include "sw/cudart/session.h"

namespace warpglass::cudart {
namespace {

using RowOfBytes = std::vector<std::uint8_t>;

// Rows in one slice of an array, or in linear memory. Widths and x count bytes.
struct Patch {
  isa::Address start;
  isa::TextureLevel layout;
  std::size_t x, y, slice;
  Extent extent;
};

// One side of a copy.
struct Side {
  std::vector<Patch> patches;
  bool is_array;
};

Side in_array(const Array& array, cudaPos corner, cudaExtent box) {
  const isa::TextureLevel layout = array.layout();
  const auto fits = [](std::size_t from, std::size_t size, std::size_t limit) {
    return size <= limit && from <= limit - size;
  };
  if (!fits(corner.x, box.width, std::size_t{layout.width} * layout.texel_bytes) ||
      !fits(corner.y, box.height, layout.height) || !fits(corner.z, box.depth, layout.slices)) {
    refuse("a copy", fmt::format("it runs out of an array of {} x {} x {} texels of {} bytes",
                                 layout.width, layout.height, layout.slices, layout.texel_bytes));
  }
  Side side{.is_array = true};
  for (std::size_t z = 0; z < box.depth && box.width != 0 && box.height != 0; ++z) {
    side.patches.push_back(
        {array.texels.address, layout, corner.x, corner.y, corner.z + z, {box.width, box.height}});
  }
  return side;
}

// `bytes` from (x, y) on, running from one row into the next.
Side along_rows(const Array& array, std::size_t x, std::size_t y, std::size_t bytes) {
  const std::size_t row = std::size_t{array.layout().width} * array.texels.texel_bytes();
  require(x < row);
  Side side{.is_array = true};
  while (bytes != 0) {
    const std::size_t width = std::min(bytes, row - x), height = width == row ? bytes / row : 1;
    side.patches.push_back(in_array(array, {x, y, 0}, {width, height, 1}).patches.front());
    bytes -= width * height;
    x = 0;
    y += height;
  }
  return side;
}

void add_rows(const Context& context, Side& side, const Rows& rows, const Extent& extent) {
  if (extent.empty()) return;
  check_bounds(context.memory, rows, extent);
  side.patches.push_back({rows.start, {.row_bytes = rows.pitch}, 0, 0, 0, extent});
}

Side in_memory(const Context& context, const Rows& rows, const Extent& extent) {
  Side side{};
  add_rows(context, side, rows, extent);
  return side;
}

// An array's rows share tiles, so those that the patch touches are read whole, and written back.
void move_array_patch(chip::Device& device, const Patch& patch, std::uint8_t* row, bool gathers) {
  const isa::TextureLevel& layout = patch.layout;
  const auto [width, height] = patch.extent;
  const std::size_t rows = layout.tiled ? isa::kTileRows : 1;
  const std::uint64_t first = layout.byte_at(0, patch.y / rows * rows, patch.slice);
  RowOfBytes tiles(layout.byte_at(0, (patch.y + height + rows - 1) / rows * rows, patch.slice) -
                   first);
  require(device.read(patch.start + first, tiles));
  for (std::size_t y = patch.y; y < patch.y + height; ++y) {
    for (std::size_t x = patch.x; x < patch.x + width;) {
      constexpr std::size_t kTogether = isa::kTileRowBytes / 2;
      const std::size_t count = std::min(patch.x + width - x, kTogether - x % kTogether);
      std::uint8_t* stored = &tiles[layout.byte_at(x, y, patch.slice) - first];
      std::copy_n(gathers ? stored : row, count, gathers ? row : stored);
      row += count;
      x += count;
    }
  }
  if (!gathers) require(device.write(patch.start + first, tiles));
}

void move_side(Context& context, const Side& side, RowOfBytes& bytes, bool gathers) {
  std::uint8_t* row = bytes.data();
  for (const Patch& patch : side.patches) {
    const auto [width, height] = patch.extent;
    if (side.is_array) move_array_patch(*context.device, patch, row, gathers);
    for (std::size_t y = 0; y < height; ++y, row += width) {
      if (side.is_array) continue;
      const isa::Address there = patch.start + y * patch.layout.row_bytes, here = address_of(row);
      context.memory.copy(gathers ? here : there, gathers ? there : here, width);
    }
  }
}

void copy_sides(Context& context, const Side& to, const Side& from, cudaMemcpyKind kind,
                Queue queue) {
  require(unsigned(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  if (to.patches.empty()) return;
  const Memory& memory = context.memory;
  const auto on_device = [&](const Side& side) {
    return side.is_array || memory.device_only(side.patches.front().start);
  };
  const auto is_pageable = [&](const Side& side) {
    return !side.is_array && !memory.holds(side.patches.front().start, 1);
  };
  const bool to_device = on_device(to), from_device = on_device(from);
  const Streams::Ticket ticket =
      context.streams.enqueue(queue.stream, Transfer{[=, &context] {
                                std::size_t size = 0;
                                for (const Patch& patch : to.patches)
                                  size += patch.extent.width * patch.extent.height;
                                RowOfBytes bytes(size);
                                move_side(context, from, bytes, true);
                                move_side(context, to, bytes, false);
                                return time_copy(context, to_device, from_device, size);
                              }});
  if (queue.asynchronous ? is_pageable(to) || is_pageable(from) : !to_device || !from_device) {
    context.streams.wait({ticket});
  }
}

// `place` gives the array's side.
template <typename Place>
cudaError_t copy_array_rows(cudaArray_const_t array, bool to_array, const Rows& rows,
                            const Extent& extent, cudaMemcpyKind kind, Queue queue, Place place) {
  return with_context([&](Context& context) {
    const Side inside = place(context.textures.array(array));
    const Side outside = in_memory(context, rows, extent);
    copy_sides(context, to_array ? inside : outside, to_array ? outside : inside, kind, queue);
  });
}

cudaError_t copy_run(cudaArray_const_t array, bool to_array, size_t x, size_t y,
                     const void* pointer, size_t bytes, cudaMemcpyKind kind, Queue queue) {
  return copy_array_rows(array, to_array, {pointer, bytes}, {bytes, 1}, kind, queue,
                         [&](const Array& found) { return along_rows(found, x, y, bytes); });
}

cudaError_t copy_rectangle(cudaArray_const_t array, bool to_array, size_t x, size_t y,
                           const Rows& rows, Extent extent, cudaMemcpyKind kind, Queue queue) {
  return copy_array_rows(array, to_array, rows, extent, kind, queue, [&](const Array& found) {
    return in_array(found, {x, y, 0}, {extent.width, extent.height, 1});
  });
}

}  // namespace

// Here an array's x, and the width, count texels.
void copy_with_array(Context& context, const cudaMemcpy3DParms& parameters, Queue queue) {
  const auto texel_bytes = [&](cudaArray_const_t array, cudaArray_const_t otherwise) {
    return context.textures.array(array != nullptr ? array : otherwise).texels.texel_bytes();
  };
  const std::size_t unit = texel_bytes(parameters.srcArray, parameters.dstArray);
  require(unit == texel_bytes(parameters.dstArray, parameters.srcArray));
  cudaExtent box = parameters.extent;
  require(std::max({box.width, box.depth, parameters.srcPos.x, parameters.dstPos.x}) <= INT32_MAX);
  box.width *= unit;
  const auto side_of = [&](cudaArray_const_t array, const cudaPitchedPtr& pointer, cudaPos corner) {
    require((array == nullptr) != (pointer.ptr == nullptr));
    if (array != nullptr) {
      return in_array(context.textures.array(array), {corner.x * unit, corner.y, corner.z}, box);
    }
    Side side{};
    for (std::size_t z = 0; z < box.depth; ++z) {
      add_rows(context, side, plane_of(pointer, corner, box, z), {box.width, box.height});
    }
    return side;
  };
  copy_sides(context, side_of(parameters.dstArray, parameters.dstPtr, parameters.dstPos),
             side_of(parameters.srcArray, parameters.srcPtr, parameters.srcPos), parameters.kind,
             queue);
}

extern "C" {

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                              cudaMemcpyKind kind) {
  return copy_run(to, true, x, y, from, bytes, kind, {});
}
cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                   size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_run(to, true, x, y, from, bytes, kind, {stream, true});
}
cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return copy_run(from, false, x, y, to, bytes, kind, {});
}
cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_run(from, false, x, y, to, bytes, kind, {stream, true});
}
cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                   size_t from_x, size_t from_y, size_t bytes,
                                   cudaMemcpyKind kind) {
  return with_context([&](Context& context) {
    copy_sides(context, along_rows(context.textures.array(to), to_x, to_y, bytes),
               along_rows(context.textures.array(from), from_x, from_y, bytes), kind, {});
  });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_rectangle(to, true, x, y, {from, pitch}, {width, height}, kind, {});
}
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return copy_rectangle(to, true, x, y, {from, pitch}, {width, height}, kind, {stream, true});
}
cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_rectangle(from, false, x, y, {to, pitch}, {width, height}, kind, {});
}
cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return copy_rectangle(from, false, x, y, {to, pitch}, {width, height}, kind, {stream, true});
}
cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  return with_context([&](Context& context) {
    const cudaExtent box = {width, height, 1};
    copy_sides(context, in_array(context.textures.array(to), {to_x, to_y, 0}, box),
               in_array(context.textures.array(from), {from_x, from_y, 0}, box), kind, {});
  });
}

}  // extern "C"
}  // namespace warpglass::cudart
