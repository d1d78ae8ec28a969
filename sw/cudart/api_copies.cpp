// The runtime API: copies, fills and symbols.
#include "sw/cudart/copies.h"
#include "sw/cudart/session.h"

namespace warpglass::cudart {
namespace {

cudaError_t copy_2d(Rows to, Rows from, Extent extent, cudaMemcpyKind kind, Queue queue) {
  return with_context([&](Context& context) { copy(context, to, from, extent, kind, queue); });
}

cudaError_t fill_2d(Rows to, int value, Extent extent, Queue queue) {
  return with_context([&](Context& context) { fill(context, to, value, 1, extent, queue); });
}

cudaError_t fill_3d(cudaPitchedPtr to, int value, cudaExtent extent, Queue queue) {
  return with_context([&](Context& context) {
    for (size_t z = 0; z < extent.depth; ++z) {
      fill(context, plane_of(to, {}, extent, z), value, 1, {extent.width, extent.height}, queue);
    }
  });
}

// The device's address of `bytes` at `offset` in a variable.
Rows within(Context& context, const void* symbol, std::size_t offset, std::size_t bytes) {
  const Loader::Variable variable = context.loader.variable(symbol);
  if (bytes > variable.bytes || offset > variable.bytes - bytes) {
    refuse("a copy", fmt::format("{} bytes from offset {} do not fit a variable of {}", bytes,
                                 offset, variable.bytes));
  }
  return {pointer_to(variable.address + offset), bytes};
}

cudaError_t copy_to_symbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                           cudaMemcpyKind kind, Queue queue) {
  return with_context([&](Context& context) {
    copy(context, within(context, symbol, offset, bytes), {from, bytes}, {bytes, 1}, kind, queue);
  });
}

cudaError_t copy_from_symbol(void* to, const void* symbol, size_t bytes, size_t offset,
                             cudaMemcpyKind kind, Queue queue) {
  return with_context([&](Context& context) {
    copy(context, {to, bytes}, within(context, symbol, offset, bytes), {bytes, 1}, kind, queue);
  });
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}
cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_2d({to, to_pitch}, {from, from_pitch}, {width, height}, kind, {});
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_2d({to, to_pitch}, {from, from_pitch}, {width, height}, kind, {stream, true});
}
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
  return with_context([&](Context& context) { copy(context, output(parameters), {}); });
}
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
  return with_context([&](Context& context) { copy(context, output(parameters), {stream, true}); });
}
cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, nullptr);
}
cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  return with_context([&](Context& context) {
    require_device(to_device | from_device);
    copy(context, {to, bytes}, {from, bytes}, {bytes, 1}, cudaMemcpyDeviceToDevice, {stream, true});
  });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return cudaMemset2D(to, bytes, value, bytes, 1);
}
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill_2d({to, pitch}, value, {width, height}, {});
}
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill_2d({to, pitch}, value, {width, height}, {stream, true});
}
cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill_3d(to, value, extent, {});
}
cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill_3d(to, value, extent, {stream, true});
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return with_context([&](Context& context) {
    output(pointer) = pointer_to(context.loader.variable(symbol).address);
  });
}
cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return with_context(
      [&](Context& context) { output(bytes) = context.loader.variable(symbol).bytes; });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_to_symbol(symbol, from, bytes, offset, kind, {});
}
cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_from_symbol(to, symbol, bytes, offset, kind, {});
}
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_to_symbol(symbol, from, bytes, offset, kind, {stream, true});
}
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_from_symbol(to, symbol, bytes, offset, kind, {stream, true});
}

}  // extern "C"
}  // namespace warpglass::cudart
