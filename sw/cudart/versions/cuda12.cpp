// The entry points that libcudart.so.12 has in another form than libcudart.so.13.
#include <cstring>

#include "sw/cudart/per_thread.h"

extern "C" {

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device,
                                 cudaStream_t stream) {
  return cudaMemPrefetchAsync_v2(pointer, bytes, __warpglass_location(device), 0, stream);
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise_v2(pointer, bytes, advice, __warpglass_location(device));
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
  return cudaGraphAddDependencies_v2(graph, from, to, nullptr, count);
}

// CUDA 12's structure has the members that CUDA 13 dropped in among the others.
cudaError_t cudaGetDeviceProperties_v2(char* properties, int device) {
  constexpr size_t kBytes = 1032;
  cudaDeviceProp p;
  const cudaError_t error = cudaGetDeviceProperties(properties != nullptr ? &p : nullptr, device);
  if (error != cudaSuccess) return error;
  std::memset(properties, 0, kBytes);
  size_t at = 0;
  const auto put_run = [&](const auto& first, const auto& last) {
    const auto* from = reinterpret_cast<const char*>(&first);
    const size_t bytes = reinterpret_cast<const char*>(&last + 1) - from;
    at = (at + alignof(decltype(first)) - 1) & -alignof(decltype(first));
    std::memcpy(properties + at, from, bytes);
    at += bytes;
  };
  const auto put = [&](const auto&... members) { (put_run(members, members), ...); };
  put_run(p.name, p.maxGridSize);
  put(p.clockRate);
  put_run(p.totalConstMem, p.texturePitchAlignment);
  put(p.deviceOverlap, p.multiProcessorCount, p.kernelExecTimeoutEnabled, p.integrated,
      p.canMapHostMemory, p.computeMode, p.maxTexture1D, p.maxTexture1DMipmap,
      p.maxTexture1DLinear);
  put_run(p.maxTexture2D, p.maxSurfaceCubemapLayered);
  put_run(p.surfaceAlignment, p.unifiedAddressing);
  put(p.memoryClockRate);
  put_run(p.memoryBusWidth, p.localL1CacheSupported);
  put_run(p.sharedMemPerMultiprocessor, p.hostNativeAtomicSupported);
  put(p.singleToDoublePrecisionPerfRatio);
  put_run(p.pageableMemoryAccess, p.cooperativeLaunch);
  put(p.cooperativeMultiDeviceLaunch);
  put_run(p.sharedMemPerBlockOptin, p.clusterLaunch);
  return cudaSuccess;
}

}  // extern "C"

WARPGLASS_PER_THREAD(cudaMemPrefetchAsync, ptsz)
