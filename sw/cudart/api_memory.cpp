// The runtime API: device, managed, pinned and registered memory.
#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

#include "sw/cudart/session.h"

namespace warpglass::cudart {
namespace {

using Kind = Memory::Kind;

constexpr std::size_t kPitchAlignment = 256;
const auto kDefaultPool = reinterpret_cast<cudaMemPool_t>(UINTPTR_MAX);

// Null unless a captured cudaMallocAsync gave it.
GraphMemory* graph_memory_at(Context& context, isa::Address start) {
  const auto found = context.graph_memory.find(start);
  return found != context.graph_memory.end() && !found->second.lease.expired() ? &found->second
                                                                               : nullptr;
}

bool release_now(Context& context, isa::Address start, Kind kind) {
  if (kind != Kind::kDevice) return context.memory.release(start, kind);
  if (GraphMemory* memory = graph_memory_at(context, start)) {
    return std::exchange(memory->while_allocated, nullptr) != nullptr;
  }
  return context.memory.release(start, kind) || context.memory.release(start, Kind::kManaged);
}

// Waits for the device first, which may still be using the memory.
cudaError_t release(const char* call, void* pointer, Kind kind, cudaError_t if_unknown) {
  return with_context([&](Context& context) {
    if (pointer == nullptr) return;
    context.streams.captures.forbid_unsafe(call);
    context.streams.wait_for_all();
    require(release_now(context, address_of(pointer), kind), if_unknown);
  });
}

// Where the device keeps these bytes of managed memory.
isa::Address managed(const Context& context, const void* pointer, size_t bytes) {
  const Memory::Range* range = context.memory.find(address_of(pointer), bytes);
  require(bytes != 0 && range != nullptr && range->is_managed());
  return range->on_device + (address_of(pointer) - range->start);
}

bool is_device(cudaMemLocation location) {
  require(location.type >= cudaMemLocationTypeDevice &&
          location.type <= cudaMemLocationTypeHostNumaCurrent);
  if (location.type == cudaMemLocationTypeDevice) require_device(location.id);
  return location.type == cudaMemLocationTypeDevice;
}

cudaError_t with_pool(cudaMemPool_t pool, bool is_valid) {
  return with_context([&](Context& context) {
    require(is_valid && (pool == kDefaultPool || context.pools.contains(pool)));
  });
}

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return outside_capture("cudaMalloc", [&](Context& context) {
    output(pointer) = nullptr;
    if (bytes != 0) *pointer = pointer_to(context.memory.allocate(bytes));
  });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return outside_capture("cudaMallocPitch", [&](Context& context) {
    require(width <= INT32_MAX && height <= UINT32_MAX, cudaErrorMemoryAllocation);
    output(pitch) = (width + kPitchAlignment - 1) / kPitchAlignment * kPitchAlignment;
    const size_t bytes = *pitch * height;
    output(pointer) = bytes == 0 ? nullptr : pointer_to(context.memory.allocate(bytes));
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  cudaPitchedPtr result = {.xsize = extent.width, .ysize = extent.height};
  size_t rows = 0;
  if (__builtin_mul_overflow(extent.height, extent.depth, &rows)) rows = SIZE_MAX;
  const cudaError_t error = cudaMallocPitch(pointer != nullptr ? &result.ptr : nullptr,
                                            &result.pitch, extent.width, rows);
  if (error == cudaSuccess) *pointer = result;
  return error;
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return with_context([&](Context& context) {
    output(pointer) = nullptr;
    const bool is_captured = context.streams.captures.holds(context.streams.use(stream));
    if (!is_captured) context.streams.captures.forbid_unsafe("cudaMallocAsync");
    if (bytes == 0) return;
    const isa::Address start = context.memory.allocate(bytes);
    if (is_captured) {
      const std::shared_ptr<void> lease(pointer_to(start), [&context, start](void*) {
        context.memory.release(start, Kind::kDevice);
      });
      context.graph_memory[start] = {lease};
      context.streams.enqueue(stream, [&context, start, lease] {
        context.graph_memory[start].while_allocated = lease;
      });
    }
    *pointer = pointer_to(start);
  });
}

cudaError_t cudaFree(void* pointer) {
  return release("cudaFree", pointer, Kind::kDevice, cudaErrorInvalidValue);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return with_context([&, start = address_of(pointer)](Context& context) {
    const bool is_captured = context.streams.captures.holds(context.streams.use(stream));
    if (start == 0) return;
    if (!is_captured) context.streams.captures.forbid_unsafe("cudaFreeAsync");
    const Memory::Range* range = context.memory.find(start);
    require(range != nullptr && range->start == start && range->kind == Kind::kDevice);
    const GraphMemory* of_graph = graph_memory_at(context, start);
    require(!is_captured || of_graph != nullptr);
    context.streams.enqueue(
        stream, [&context, start, lease = of_graph != nullptr ? of_graph->lease.lock() : nullptr] {
          release_now(context, start, Kind::kDevice);
        });
  });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return with_context([&](Context& context) {
    output(free_bytes) = context.device->free_bytes();
    output(total_bytes) = context.device->properties().memory_bytes;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return with_context([&, same = const_cast<void*>(pointer)](Context& context) {
    const Memory::Range* range = context.memory.find(address_of(pointer));
    if (range == nullptr) {
      output(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
    } else if (range->host_reaches()) {
      output(attributes) = {range->is_managed() ? cudaMemoryTypeManaged : cudaMemoryTypeHost, 0,
                            same, same};
    } else {
      output(attributes) = {cudaMemoryTypeDevice, 0, same, nullptr};
    }
  });
}

// ---- Pools. Allocation takes no time, so a pool holds nothing back, and is only a name. ----

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return Session::call([&](Session&) {
    require_device(device);
    output(pool) = kDefaultPool;
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return with_context([&](Context& context) {
    require(output(properties).allocType == cudaMemAllocationTypePinned);
    require(is_device(properties->location) && properties->handleTypes == cudaMemHandleTypeNone,
            cudaErrorNotSupported);
    output(pool) = reinterpret_cast<cudaMemPool_t>(++context.handles_created);
    context.pools.insert(*pool);
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return with_context([&](Context& context) { require(context.pools.erase(pool) != 0); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return with_pool(pool, value != nullptr && attribute >= cudaMemPoolReuseFollowEventDependencies &&
                             attribute <= cudaMemPoolAttrReleaseThreshold);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytes*/) {
  return with_pool(pool, true);
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  const cudaError_t error = with_pool(pool, true);
  return error != cudaSuccess ? error : cudaMallocAsync(pointer, bytes, stream);
}

// ---- The host's memory. As with unified addressing, all that is pinned is mapped. ----

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return outside_capture("cudaHostAlloc", [&](Context& context) {
    output(pointer) = nullptr;
    require(flags <= (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined));
    if (bytes != 0) *pointer = pointer_to(context.memory.allocate_shared(bytes, Kind::kPinned));
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void* pointer) {
  return release("cudaFreeHost", pointer, Kind::kPinned, cudaErrorInvalidValue);
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
  return outside_capture("cudaHostRegister", [&](Context& context) {
    context.memory.adopt(address_of(pointer), bytes, Kind::kRegistered, "cudaHostRegister");
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return release("cudaHostUnregister", pointer, Kind::kRegistered,
                 cudaErrorHostMemoryNotRegistered);
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
  return with_context([&](Context& context) {
    const Memory::Range* range = context.memory.find(address_of(on_host));
    require(flags == 0 && range != nullptr && range->host_reaches());
    output(on_device) = on_host;
  });
}

// ---- Managed memory ----

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return outside_capture("cudaMallocManaged", [&](Context& context) {
    output(pointer) = nullptr;
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    if (bytes != 0) *pointer = pointer_to(context.memory.allocate_shared(bytes, Kind::kManaged));
  });
}

// Any stream, and the host, may use managed memory at any time here.
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes,
                                     unsigned flags) {
  return with_context([&](Context& context) {
    require(std::has_single_bit(flags) && flags <= cudaMemAttachSingle);
    managed(context, pointer, std::max<size_t>(bytes, 1));
    context.streams.captures.forbid_in(context.streams.use(stream), "cudaStreamAttachMemAsync");
  });
}

cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t bytes, cudaMemLocation location,
                                    unsigned flags, cudaStream_t stream) {
  return with_context([&](Context& context) {
    require(flags == 0);
    context.streams.enqueue(stream, Transfer{[&context, start = managed(context, pointer, bytes),
                                              bytes, to_device = is_device(location)] {
                              return context.device->prefetch(start, bytes, to_device);
                            }});
  });
}

// Advice changes no result, and is only checked.
cudaError_t cudaMemAdvise_v2(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                             cudaMemLocation location) {
  return with_context([&](Context& context) {
    require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy);
    managed(context, pointer, bytes);
    if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy) {
      is_device(location);
    }
  });
}

}  // extern "C"
}  // namespace warpglass::cudart
