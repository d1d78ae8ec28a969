// Memory that the host and kernels share, 3D copies, graphs and cooperative groups. It builds with
// nvcc too.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>
#include <cuda_profiler_api.h>
#include <unistd.h>

#include "check.h"

namespace cg = cooperative_groups;

__managed__ int total = 40;
__device__ __managed__ int table[3] = {1, 2, 3};

struct Link {
  Link* next;
  int value;
};

__global__ void add(int* data, int size, int amount) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < size) data[i] += amount;
}

__global__ void walk(Link* link, const char* text, int** where) {
  for (; link != nullptr; link = link->next) total += link->value * table[1];
  *where = &total;
  printf("%s\n", text);
}

__global__ void answer(volatile int* mailbox) {
  mailbox[0] = 1;
  while (mailbox[1] == 0) __threadfence_system();
  mailbox[2] = mailbox[1] + 1;
}

void managed_memory() {
  constexpr int kSize = 2500;  // past two pages
  int *data, **where;
  OK(cudaMallocManaged(&data, kSize * sizeof(int)));
  EXPECT(data[kSize - 1] == 0);
  for (int i = 0; i < kSize; ++i) data[i] = i;
  add<<<10, 256>>>(data, kSize, 1);
  add<<<1, 32>>>(data + 1020, 8, 10);
  OK(cudaDeviceSynchronize());
  data[1024] = -1;
  add<<<1, 32>>>(data + 1023, 2, 100);
  OK(cudaMemcpy(data, data + 1024, sizeof(int), cudaMemcpyDefault));
  EXPECT(data[0] == 99 && data[1] == 2 && data[1023] == 1134 && data[kSize - 1] == kSize);
#if CUDART_VERSION >= 13000
  OK(cudaMemPrefetchAsync(data, 8, {cudaMemLocationTypeDevice, 0}, 0));
#endif
#if CUDART_VERSION < 13000 || defined(__clang__)
  OK(cudaMemPrefetchAsync(data, 8, cudaCpuDeviceId));
  OK(cudaMemAdvise(data, 8, cudaMemAdviseSetPreferredLocation, 0));
  EXPECT(cudaMemPrefetchAsync(&data, 8, 0) == cudaErrorInvalidValue);
#endif

  // The host's system calls may use it, and a pointer means the same on both sides.
  char* text;
  OK(cudaMallocManaged(&text, 16));
  OK(cudaMallocManaged(&where, sizeof *where));
  int pipe_ends[2];
  EXPECT(pipe(pipe_ends) == 0 && write(pipe_ends[1], "managed", 8) == 8 &&
         read(pipe_ends[0], text, 8) == 8);
  Link* list = nullptr;
  for (int i = 1; i <= 3; ++i) {
    Link* link;
    OK(cudaMallocManaged(&link, sizeof *link));
    *link = {list, i};
    list = link;
  }
  EXPECT(total == 40 && table[2] == 3);
  add<<<1, 3>>>(table, 3, 8);
  walk<<<1, 1>>>(list, text, where);
  OK(cudaDeviceSynchronize());
  EXPECT(total == 100 && *where == &total && table[0] == 9);

  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, data + 1));
  EXPECT(attributes.type == cudaMemoryTypeManaged);
  OK(cudaFree(data));
  EXPECT(cudaFree(data) == cudaErrorInvalidValue);
}

void host_memory() {
  int *pinned, *mapped;
  OK(cudaHostAlloc(&pinned, 3 * sizeof(int), cudaHostAllocMapped));
  OK(cudaHostGetDevicePointer(&mapped, pinned, 0));
  OK(cudaMemset(mapped, 0, 3 * sizeof(int)));
  answer<<<1, 1>>>(mapped);
  while (cudaStreamQuery(0) == cudaErrorNotReady) {
    if (pinned[0] == 1) pinned[1] = 6;
  }
  EXPECT(pinned[2] == 7);
  OK(cudaFreeHost(pinned));

  std::vector<int> own(1100, 5);
  OK(cudaHostRegister(&own[1], 1098 * sizeof(int), cudaHostRegisterMapped));
  OK(cudaHostGetDevicePointer(&mapped, &own[1], 0));
  add<<<5, 256>>>(mapped, 1098, 1);
  OK(cudaHostUnregister(&own[1]));
  EXPECT(own[0] == 5 && own[1] == 6 && own[1098] == 6 && own[1099] == 5);
}

void boxes() {
  char source[2][3][4], back[2][3][4] = {};
  for (int i = 0; i < 24; ++i) source[i / 12][i / 4 % 3][i % 4] = i;
  cudaPitchedPtr box;
  OK(cudaMalloc3D(&box, make_cudaExtent(4, 3, 2)));
  OK(cudaMemset3D(box, 99, make_cudaExtent(4, 3, 2)));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(source, 4, 4, 3), copy.srcPos = make_cudaPos(1, 0, 0);
  copy.dstPtr = box, copy.dstPos = make_cudaPos(0, 1, 0);
  copy.extent = make_cudaExtent(3, 2, 2), copy.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3D(&copy));
  OK(cudaMemcpy2D(back, 4, box.ptr, box.pitch, 4, 6, cudaMemcpyDeviceToHost));
  EXPECT(back[0][0][0] == 99 && back[0][1][0] == 1 && back[1][2][2] == 19 && back[1][2][3] == 99);
  copy.dstPos.y = 2;
  EXPECT(cudaMemcpy3D(&copy) == cudaErrorInvalidValue);
}

void graphs() {
  int *data = to_device(std::vector<int>{0}), seen = -1, one = 1, amount = 100;
  cudaStream_t first, second;
  cudaEvent_t event;
  OK(cudaStreamCreate(&first));
  OK(cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, -1));
  OK(cudaEventCreate(&event));
  OK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
  add<<<1, 1, 0, first>>>(data, 1, 1);
  OK(cudaEventRecord(event, first));
  OK(cudaStreamWaitEvent(second, event));
  add<<<1, 1, 0, second>>>(data, 1, 10);
  OK(cudaEventRecord(event, second));
  OK(cudaStreamWaitEvent(first, event));
  cudaGraph_t captured, graph;
  OK(cudaStreamEndCapture(first, &captured));
  EXPECT(to_host(data, 1)[0] == 0);

  cudaGraphNode_t nodes[4];
  const cudaMemsetParams fill = {data, 0, 1000, 4, 1, 1};
  void* arguments[] = {&data, &one, &amount};
  const cudaKernelNodeParams kernel = {(void*)add, 1, 1, 0, arguments, nullptr};
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddMemsetNode(&nodes[0], graph, nullptr, 0, &fill));
  OK(cudaGraphAddChildGraphNode(&nodes[1], graph, &nodes[0], 1, captured));
  OK(cudaGraphAddKernelNode(&nodes[2], graph, &nodes[1], 1, &kernel));
  OK(cudaGraphAddMemcpyNode1D(&nodes[3], graph, &nodes[2], 1, &seen, data, 4,
                              cudaMemcpyDeviceToHost));
  cudaGraphExec_t executable;
  OK(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  OK(cudaGraphDestroy(graph));
  for (; amount <= 200; amount += 100) {
    OK(cudaGraphExecKernelNodeSetParams(executable, nodes[2], &kernel));
    OK(cudaGraphLaunch(executable, second));
    OK(cudaStreamSynchronize(second));
    EXPECT(seen == 1011 + amount);
  }
}

// A fill that is made after a kernel, and must run before it.
cudaGraph_t fill_then_add(int* data, int amount, bool cyclic = false) {
  int one = 1;
  void* arguments[] = {&data, &one, &amount};
  const cudaKernelNodeParams kernel = {(void*)add, 1, 1, 0, arguments, nullptr};
  const cudaMemsetParams fill = {data, 0, 1000, 4, 1, 1};
  cudaGraph_t graph;
  cudaGraphNode_t first, second;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddKernelNode(&second, graph, nullptr, 0, &kernel));
  OK(cudaGraphAddMemsetNode(&first, graph, &second, cyclic, &fill));
  OK(cudaGraphAddDependencies(graph, &first, &second, nullptr, 1));
  return graph;
}

void pools_and_updates() {
  cudaMemPool_t usual, own;
  cudaMemPoolProps properties = {cudaMemAllocationTypePinned};
  properties.location = {cudaMemLocationTypeDevice, 0};
  unsigned long long threshold = ~0ull;
  int* data;
  OK(cudaDeviceGetDefaultMemPool(&usual, 0));
  OK(cudaMemPoolSetAttribute(usual, cudaMemPoolAttrReleaseThreshold, &threshold));
  OK(cudaMemPoolCreate(&own, &properties));
  OK(cudaMallocAsync(&data, 4, own, 0));
  OK(cudaMemPoolDestroy(own));
  EXPECT(cudaMemPoolTrimTo(own, 0) == cudaErrorInvalidValue);

  cudaGraph_t empty;
  cudaGraphExec_t executable;
  cudaGraphExecUpdateResultInfo outcome;
  OK(cudaGraphCreate(&empty, 0));
  EXPECT(cudaGraphInstantiate(&executable, fill_then_add(data, 1, true)) == cudaErrorInvalidValue);
  OK(cudaGraphInstantiate(&executable, fill_then_add(data, 1)));
  OK(cudaGraphExecUpdate(executable, fill_then_add(data, 20), &outcome));
  EXPECT(cudaGraphExecUpdate(executable, empty, &outcome) == cudaErrorGraphExecUpdateFailure &&
         outcome.result == cudaGraphExecUpdateErrorTopologyChanged);
  OK(cudaGraphLaunch(executable, 0));

  const cudaLaunchConfig_t how = {1, 1};
  OK(cudaLaunchKernelEx(&how, add, data, 1, 300.0));
  EXPECT(to_host(data, 1)[0] == 1320);
}

__global__ void groups(int* slots) {
  __shared__ cg::block_tile_memory<128> scratch;
  const cg::thread_block block = cg::this_thread_block(scratch);
  const int rank = block.thread_rank(), lane = rank % 32;
  const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  EXPECT(cg::reduce(tile, rank, cg::plus<int>()) == rank / 8 * 64 + 28);
  EXPECT(cg::exclusive_scan(tile, 2) == rank % 8 * 2 && tile.ballot(rank % 2) == 0xaa);
  const auto wide = cg::tiled_partition<64>(block);
  EXPECT(cg::reduce(wide, rank, cg::greater<int>()) == (rank | 63) &&
         wide.shfl(rank, 33) % 64 == 33);
  if (lane % 3 == 1) {
    const cg::coalesced_group some = cg::coalesced_threads();
    EXPECT(some.size() == 11 && some.thread_rank() == lane / 3 && some.shfl(lane, 2) == 7);
    EXPECT(cg::reduce(some, lane, cg::plus<int>()) == 176 && some.ballot(lane < 8) == 7);
    EXPECT(__shfl_down_sync(__activemask(), rank, 1) == (lane == 31 ? rank : 0));  // an absent lane
    EXPECT(cg::binary_partition(some, lane > 10).size() == (lane > 10 ? 7 : 4));
  }

  const cg::grid_group grid = cg::this_grid();
  for (int round = 1; round <= 2; ++round) {
    slots[grid.thread_rank()] = round * grid.thread_rank();
    grid.sync();
    const int other = grid.size() - 1 - grid.thread_rank();
    EXPECT(slots[other] == round * other);
    grid.sync();
  }
}

void cooperation() {
  int* slots = to_device(std::vector<int>(3 * 128));
  void* arguments[] = {&slots};
  OK(cudaLaunchCooperativeKernel((void*)groups, 3, 128, arguments));
  cudaLaunchAttribute together = {cudaLaunchAttributeCooperative};
  together.val.cooperative = 1;
  const cudaLaunchConfig_t too_many = {60000, 128, 0, nullptr, &together, 1};
  EXPECT(cudaLaunchKernelEx(&too_many, groups, slots) == cudaErrorCooperativeLaunchTooLarge);
}

int main() {
  OK(cudaProfilerStart());
  OK(cudaMemset(&table[0], 1, 1));
  const cuComplex quotient = cuCdivf(make_cuComplex(-5, 10), make_cuComplex(1, 2));
  EXPECT(fabsf(cuCrealf(quotient) - 3) < 1e-6f && fabsf(cuCabsf(quotient) - 5) < 1e-6f);
  managed_memory();
  host_memory();
  boxes();
  graphs();
  pools_and_updates();
  cooperation();
  return verdict();
}
