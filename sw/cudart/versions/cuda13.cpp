// The entry points that libcudart.so.13 has in another form than libcudart.so.12.
#include "sw/cudart/per_thread.h"

extern "C" {

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
  return cudaMemPrefetchAsync_v2(pointer, bytes, location, flags, stream);
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  return cudaMemAdvise_v2(pointer, bytes, advice, location);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* kinds,
                                     size_t count) {
  return cudaGraphAddDependencies_v2(graph, from, to, kinds, count);
}

}  // extern "C"

WARPGLASS_PER_THREAD(cudaMemPrefetchAsync, ptsz)
