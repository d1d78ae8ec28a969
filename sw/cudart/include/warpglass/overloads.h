// The C++ forms of the runtime's functions, which take typed pointers, variables and kernels.
#pragma once

#include "../cuda_runtime_api.h"

template <class Type>
cudaError_t cudaMalloc(Type** pointer, size_t bytes) {
  return cudaMalloc((void**)pointer, bytes);
}
template <class Type>
cudaError_t cudaMallocPitch(Type** pointer, size_t* pitch, size_t width, size_t height) {
  return cudaMallocPitch((void**)pointer, pitch, width, height);
}
template <class Type>
cudaError_t cudaHostAlloc(Type** pointer, size_t bytes, unsigned flags) {
  return cudaHostAlloc((void**)pointer, bytes, flags);
}
template <class Type>
cudaError_t cudaMallocHost(Type** pointer, size_t bytes, unsigned flags = 0) {
  return cudaHostAlloc((void**)pointer, bytes, flags);
}
template <class Type>
cudaError_t cudaMallocManaged(Type** pointer, size_t bytes, unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void**)pointer, bytes, flags);
}
template <class Type>
cudaError_t cudaMallocAsync(Type** pointer, size_t bytes, cudaStream_t stream) {
  return cudaMallocAsync((void**)pointer, bytes, stream);
}
template <class Type>
cudaError_t cudaMallocFromPoolAsync(Type** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return cudaMallocFromPoolAsync((void**)pointer, bytes, pool, stream);
}
template <class Type>
cudaError_t cudaMallocAsync(Type** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return cudaMallocFromPoolAsync((void**)pointer, bytes, pool, stream);
}
template <class Type>
cudaError_t cudaHostGetDevicePointer(Type** on_device, void* on_host, unsigned flags) {
  return cudaHostGetDevicePointer((void**)on_device, on_host, flags);
}

inline cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location,
                                        unsigned flags, cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync_v2(pointer, bytes, location, flags, stream);
}
inline cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device,
                                        cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync_v2(pointer, bytes, __warpglass_location(device), 0, stream);
}
inline cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                                 cudaMemLocation location) {
  return cudaMemAdvise_v2(pointer, bytes, advice, location);
}
inline cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                                 int device) {
  return cudaMemAdvise_v2(pointer, bytes, advice, __warpglass_location(device));
}

inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                            const cudaGraphNode_t* to,
                                            const cudaGraphEdgeData* kinds, size_t count) {
  return cudaGraphAddDependencies_v2(graph, from, to, kinds, count);
}
inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                            const cudaGraphNode_t* to, size_t count) {
  return cudaGraphAddDependencies_v2(graph, from, to, 0, count);
}

// The forms before CUDA 12. The log is never written.
inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                       cudaGraphNode_t* culprit,
                                       cudaGraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo outcome = {cudaGraphExecUpdateError, 0, 0};
  const cudaError_t error = cudaGraphExecUpdate(executable, graph, &outcome);
  if (culprit) *culprit = outcome.errorNode;
  if (result) *result = outcome.result;
  return error;
}
inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                        cudaGraphNode_t*, char*, size_t) {
  return cudaGraphInstantiateWithFlags(executable, graph, 0);
}
inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}

template <class Type>
cudaError_t cudaGetSymbolAddress(void** pointer, const Type& symbol) {
  return cudaGetSymbolAddress(pointer, (const void*)&symbol);
}
template <class Type>
cudaError_t cudaGetSymbolSize(size_t* bytes, const Type& symbol) {
  return cudaGetSymbolSize(bytes, (const void*)&symbol);
}
template <class Type>
cudaError_t cudaMemcpyToSymbol(const Type& symbol, const void* from, size_t bytes,
                               size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol((const void*)&symbol, from, bytes, offset, kind);
}
template <class Type>
cudaError_t cudaMemcpyFromSymbol(void* to, const Type& symbol, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, (const void*)&symbol, bytes, offset, kind);
}
template <class Type>
cudaError_t cudaMemcpyToSymbolAsync(const Type& symbol, const void* from, size_t bytes,
                                    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = 0) {
  return cudaMemcpyToSymbolAsync((const void*)&symbol, from, bytes, offset, kind, stream);
}
template <class Type>
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const Type& symbol, size_t bytes, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = 0) {
  return cudaMemcpyFromSymbolAsync(to, (const void*)&symbol, bytes, offset, kind, stream);
}

template <class Kernel>
cudaError_t cudaLaunchKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes = 0, cudaStream_t stream = 0) {
  return cudaLaunchKernel((const void*)kernel, grid, block, arguments, shared_bytes, stream);
}
template <class Kernel>
cudaError_t cudaLaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes = 0, cudaStream_t stream = 0) {
  return cudaLaunchCooperativeKernel((const void*)kernel, grid, block, arguments, shared_bytes,
                                     stream);
}
// The inner call converts each argument to its parameter's type.
template <class... Parameters>
cudaError_t __warpglass_launch(const cudaLaunchConfig_t* how, const void* kernel,
                               Parameters... arguments) {
  void* addresses[] = {(void*)&arguments..., 0};
  return cudaLaunchKernelExC(how, kernel, addresses);
}
template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* how, void (*kernel)(Parameters...),
                               Arguments&&... arguments) {
  return __warpglass_launch<Parameters...>(how, (const void*)kernel,
                                           static_cast<Arguments&&>(arguments)...);
}
template <class Kernel>
cudaError_t cudaFuncSetSharedMemConfig(Kernel* kernel, cudaSharedMemConfig banks) {
  return cudaFuncSetSharedMemConfig((const void*)kernel, banks);
}
template <class Kernel>
cudaError_t cudaFuncSetCacheConfig(Kernel* kernel, cudaFuncCache preference) {
  return cudaFuncSetCacheConfig((const void*)kernel, preference);
}
template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute((const void*)kernel, attribute, value);
}
template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Kernel* kernel) {
  return cudaFuncGetAttributes(attributes, (const void*)kernel);
}
template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel* kernel,
                                                          int block_size, size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, block_size,
                                                       shared_bytes);
}

// The largest block that keeps the most threads on an SM, and the grid that fills the chip with it.
template <class SharedBytes, class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* grid_size, int* block_size,
                                                           Kernel* kernel, SharedBytes shared_bytes,
                                                           int block_size_limit = 0) {
  cudaDeviceProp chip;
  cudaError_t error = cudaGetDeviceProperties(&chip, 0);
  int best_blocks = 0, best_size = 0;
  for (int size = block_size_limit > 0 ? block_size_limit : chip.maxThreadsPerBlock;
       size > 0 && error == cudaSuccess; size = (size - 1) / chip.warpSize * chip.warpSize) {
    int blocks = 0;
    error =
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, size, shared_bytes(size));
    if (blocks * size > best_blocks * best_size) best_blocks = blocks, best_size = size;
  }
  *grid_size = best_blocks * chip.multiProcessorCount;
  *block_size = best_size;
  return error;
}
template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size, Kernel* kernel,
                                               size_t shared_bytes = 0, int block_size_limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMem(
      grid_size, block_size, kernel, [=](int) { return shared_bytes; }, block_size_limit);
}
