#include "sw/cudart/copies.h"

#include <memory>
#include <utility>
#include <vector>

namespace warpglass::cudart {
namespace {

constexpr const char* kCopyOrFill = "a copy or fill";

// With unified addressing, the only harm is to call the host's own memory the device's.
void check_direction(const Memory& memory, const Rows& to, const Rows& from, cudaMemcpyKind kind) {
  require(unsigned(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  constexpr std::array kNames = {"HostToHost", "HostToDevice", "DeviceToHost", "DeviceToDevice"};
  const auto side = [&](const Rows& rows, unsigned bit) {
    const Memory::Range* range = memory.find(rows.start);
    return range == nullptr ? 0 : range->host_reaches() ? kind & bit : bit;
  };
  const unsigned actual = side(from, 2) + side(to, 1);
  if (kind != cudaMemcpyDefault && (kind & ~actual) != 0) {
    refuse(kCopyOrFill, fmt::format("a cudaMemcpy{} was given the pointers of a cudaMemcpy{}",
                                    kNames[kind], kNames[actual]));
  }
}

// Managed memory counts as the device's in an asynchronous copy, unless it is called the host's.
bool host_waits_for_copy(const Memory& memory, isa::Address to, isa::Address from,
                         cudaMemcpyKind kind, Queue queue) {
  if (!queue.asynchronous) return !memory.device_only(to) || !memory.device_only(from);
  const auto on_host = [&](isa::Address address) {
    const Memory::Range* range = memory.find(address);
    return range == nullptr ||
           (range->is_managed() ? kind == cudaMemcpyHostToHost : range->host_reaches());
  };
  return memory.find(to) == nullptr || (on_host(to) && on_host(from));
}

void copy_rows(Memory& memory, const Rows& to, const Rows& from, const Extent& extent) {
  for (std::size_t row = 0; row < extent.height; ++row) {
    memory.copy(to[row], from[row], extent.width);
  }
}

}  // namespace

void check_bounds(const Memory& memory, const Rows& rows, const Extent& extent) {
  const std::size_t bytes = extent.span(rows);
  if (rows.start == 0) refuse(kCopyOrFill, "it was given a null pointer");
  if (in_device_window(rows.start) && !memory.holds(rows.start, bytes)) {
    refuse(kCopyOrFill,
           fmt::format("no allocation holds all {} bytes at {:#x}", bytes, rows.start));
  }
}

std::size_t Extent::span(const Rows& rows) const {
  require(width <= rows.pitch, cudaErrorInvalidPitchValue);
  require(height - 1 <= (SIZE_MAX - width) / rows.pitch);
  return (height - 1) * rows.pitch + width;
}

double time_copy(Context& context, bool to_device, bool from_device, std::uint64_t bytes) {
  using enum chip::Direction;
  if (!to_device && !from_device) return context.device->seconds();  // the host's work is free
  return context.device->time_copy(!to_device    ? kToHost
                                   : from_device ? kOnDevice
                                                 : kToDevice,
                                   bytes);
}

void copy(Context& context, Rows to, Rows from, Extent extent, cudaMemcpyKind kind, Queue queue) {
  if (extent.empty()) return;
  Memory& memory = context.memory;
  check_bounds(memory, to, extent);
  check_bounds(memory, from, extent);
  check_direction(memory, to, from, kind);

  const bool host_waits = host_waits_for_copy(memory, to.start, from.start, kind, queue);
  std::shared_ptr<std::vector<std::uint8_t>> staging;
  if (!host_waits && !memory.holds(from.start, extent.span(from)) &&
      !context.streams.is_captured(queue.stream)) {
    staging = std::make_shared<std::vector<std::uint8_t>>(extent.width * extent.height);
    const Rows staged(staging->data(), extent.width);
    copy_rows(memory, staged, std::exchange(from, staged), extent);
  }
  const Streams::Ticket ticket = context.streams.enqueue(
      queue.stream, Transfer{[&context, to, from, extent, staging] {
        copy_rows(context.memory, to, from, extent);
        return time_copy(context, context.memory.device_only(to.start),
                         context.memory.device_only(from.start), extent.width * extent.height);
      }});
  if (host_waits) context.streams.wait({ticket});
}

Rows plane_of(const cudaPitchedPtr& pointer, const cudaPos& corner, const cudaExtent& box,
              std::size_t z) {
  const bool is_flat = corner.z == 0 && box.depth == 1;
  require(corner.x + box.width <= pointer.pitch || (is_flat && box.height == 1 && corner.y == 0),
          cudaErrorInvalidPitchValue);
  require(is_flat || corner.y + box.height <= pointer.ysize);
  const std::size_t row = (corner.z + z) * pointer.ysize + corner.y;
  return {pointer_to(address_of(pointer.ptr) + row * pointer.pitch + corner.x),
          std::max(pointer.pitch, box.width)};
}

void copy(Context& context, const cudaMemcpy3DParms& parameters, Queue queue) {
  const cudaExtent& box = parameters.extent;
  if (parameters.srcArray != nullptr || parameters.dstArray != nullptr) {
    return copy_with_array(context, parameters, queue);
  }
  for (std::size_t z = 0; z < box.depth; ++z) {
    copy(context, plane_of(parameters.dstPtr, parameters.dstPos, box, z),
         plane_of(parameters.srcPtr, parameters.srcPos, box, z), {box.width, box.height},
         parameters.kind, queue);
  }
}

void fill(Context& context, Rows to, std::uint32_t value, unsigned element_bytes, Extent extent,
          Queue queue) {
  if (extent.empty()) return;
  Memory& memory = context.memory;
  check_bounds(memory, to, extent);
  if (!memory.holds(to.start, extent.span(to))) refuse(kCopyOrFill, "that is the host's memory");
  const Streams::Ticket ticket = context.streams.enqueue(queue.stream, [=, &memory] {
    for (std::size_t row = 0; row < extent.height; ++row) {
      memory.fill(to[row], value, extent.width, element_bytes);
    }
  });
  if (!queue.asynchronous && !memory.device_only(to.start)) context.streams.wait({ticket});
}

}  // namespace warpglass::cudart
