// CUDA's rules for default streams, copies, host functions, capture and attributes. It builds with
// nvcc too, and with either default stream.
#include <sys/wait.h>
#include <unistd.h>

#include <mutex>
#include <thread>

#include "check.h"

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
constexpr bool kPerThread = true;
#else
constexpr bool kPerThread = false;
#endif
constexpr cudaStreamCaptureMode kGlobal = cudaStreamCaptureModeGlobal;

__device__ int table[3] = {5, 6, 7};
__constant__ float weights[64];
struct Choice {
  int tag;
  int* entry;
};
__managed__ Choice chosen = {1, &table[1]};
__managed__ int* overridden = table;

int *word, *pinned, *managed;
cudaStream_t stream, other;
cudaEvent_t event;
cudaGraph_t graph;

__global__ void add(int* to, int amount) { *to += amount; }
__global__ void follow(int* to) { *to = chosen.entry[1] + (overridden == nullptr); }
__global__ void architecture(int* to) {
#ifdef __CUDA_ARCH__
  *to = __CUDA_ARCH__ + int(weights[threadIdx.x]);
#endif
}

// Long enough to outlast a call that does not wait for it, on silicon as in simulated time.
__global__ void linger() {
#ifdef ON_SILICON
  constexpr long long kClocks = 30'000'000;
#else
  constexpr long long kClocks = 40'000;
#endif
  for (const long long end = clock64() + kClocks; clock64() < end;) continue;
}

void managed_addresses() {
  const int* const early = chosen.entry;  // before any call
  overridden = nullptr;
  EXPECT(to_host(early, 1)[0] == 6 && chosen.tag == 1);
  int* result = to_device(std::vector<int>{0});
  follow<<<1, 1>>>(result);
  EXPECT(to_host(result, 1)[0] == 8);
}

size_t nodes_of(cudaGraph_t of) {
  size_t count = 0;
  OK(cudaGraphGetNodes(of, nullptr, &count));
  return count;
}

void default_streams() {
  OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeThreadLocal));
  add<<<1, 1, 0, cudaStreamPerThread>>>(word, 1);
  std::thread([] {
    cudaStreamCaptureStatus status;
    OK(cudaStreamIsCapturing(cudaStreamPerThread, &status));
    EXPECT(status == cudaStreamCaptureStatusNone);
    OK(cudaMemsetAsync(word, 0, 4, cudaStreamPerThread));
    OK(cudaStreamSynchronize(cudaStreamPerThread));
  }).join();
  if (kPerThread) {
    int amount = 100;
    void* arguments[] = {&word, &amount};
    add<<<1, 1>>>(word, 10);
    OK(cudaLaunchKernel(add, 1, 1, arguments));
    OK(cudaMemcpyAsync(pinned, word, 4, cudaMemcpyDeviceToHost));
  }
  OK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  EXPECT(nodes_of(graph) == (kPerThread ? 4 : 1));

  // The legacy stream waits for a thread's own, which waits for no other.
  linger<<<1, 1, 0, stream>>>();
  OK(cudaEventRecord(event, stream));
  OK(cudaStreamSynchronize(cudaStreamPerThread));
  OK(cudaMemcpy(pinned, word, 4, cudaMemcpyDeviceToHost));
  EXPECT(cudaEventQuery(event) == (kPerThread ? cudaErrorNotReady : cudaSuccess));
  linger<<<1, 1, 0, cudaStreamPerThread>>>();
  OK(cudaEventRecord(event, cudaStreamPerThread));
  OK(cudaMemcpyAsync(pinned, word, 4, cudaMemcpyDeviceToHost, cudaStreamLegacy));
  OK(cudaStreamSynchronize(cudaStreamLegacy));
  OK(cudaEventQuery(event));
}

template <class Call>
bool waits(Call call) {
  linger<<<1, 1>>>();
  OK(cudaEventRecord(event));
  OK(call());
  const bool waited = cudaEventQuery(event) == cudaSuccess;
  OK(cudaDeviceSynchronize());
  return waited;
}
#define WAITS(call) waits([&] { return call; })

void synchronous_copies() {
  int pageable[2] = {};
  const cudaMemcpyKind kAny = cudaMemcpyDefault;
  EXPECT(WAITS(cudaMemcpy(word, pinned, 4, kAny)));
  EXPECT(WAITS(cudaMemcpy(pageable, word, 4, kAny)));
  EXPECT(!WAITS(cudaMemcpy(word, word + 1, 4, kAny)));
  EXPECT(!WAITS(cudaMemcpyAsync(word, pinned, 4, kAny)));
  EXPECT(!WAITS(cudaMemcpyAsync(pinned, word, 4, kAny)));
  EXPECT(!WAITS(cudaMemcpyAsync(word, pageable, 4, kAny)));
  EXPECT(WAITS(cudaMemcpyAsync(pageable, word, 4, kAny)));
  EXPECT(WAITS(cudaMemcpyAsync(pinned, pinned + 1, 4, kAny)));
  EXPECT(WAITS(cudaMemcpyAsync(pinned, pageable, 4, kAny)));
  EXPECT(WAITS(cudaMemcpy2DAsync(pinned, 4, pinned + 2, 4, 4, 2, cudaMemcpyHostToHost)));
  EXPECT(!WAITS(cudaMemset(word, 0, 4)));
  EXPECT(WAITS(cudaMemset(pinned, 0, 4)));
  EXPECT(!WAITS(cudaMemsetAsync(pinned, 0, 4)));
  EXPECT(!WAITS(cudaMemsetAsync(managed, 0, 4)));
}

void host_functions() {
  static std::mutex guard;
  static std::thread::id runner;
  static cudaError_t inside;
  {
    const std::lock_guard<std::mutex> lock(guard);
    const auto function = [](void*) {
      const std::lock_guard<std::mutex> again(guard);
      runner = std::this_thread::get_id();
      inside = cudaStreamQuery(other);
    };
    OK(cudaLaunchHostFunc(stream, function, nullptr));
  }
  OK(cudaStreamSynchronize(stream));
  EXPECT(runner != std::thread::id() && runner != std::this_thread::get_id());
  EXPECT(inside == cudaErrorNotPermitted);
}

// What a call gives during a capture, and what the end of the capture then gives.
template <class Call>
bool in_capture(cudaStreamCaptureMode mode, int result, int ending, Call call) {
  OK(cudaStreamBeginCapture(stream, mode));
  add<<<1, 1, 0, stream>>>(word, 1);
  const cudaError_t gave = call(), ended = cudaStreamEndCapture(stream, &graph);
  cudaGetLastError();
  if (gave != result || ended != ending) printf("got %d and %d\n", gave, ended);
  return gave == result && ended == ending && (graph == nullptr) == (ended != cudaSuccess);
}
#define CAPTURED(mode, result, ending, ...) \
  EXPECT(in_capture(cudaStreamCaptureMode##mode, result, ending, [&] { return __VA_ARGS__; }))

cudaError_t allocate_elsewhere(cudaStreamCaptureMode mode) {
  cudaError_t error;
  std::thread([&] {
    void* memory;
    OK(cudaThreadExchangeStreamCaptureMode(&mode));
    error = cudaMalloc(&memory, 4);
  }).join();
  return error;
}

cudaError_t fork_to_other() {
  OK(cudaEventRecord(event, stream));
  return cudaStreamWaitEvent(other, event);
}

void forbidden_in_capture() {
  void* memory;
  cudaGraph_t unused;
  CAPTURED(Relaxed, 906, 901, cudaMemsetAsync(word, 0, 4, cudaStreamLegacy));
  CAPTURED(Relaxed, 900, 901, cudaDeviceSynchronize());
  CAPTURED(Relaxed, 900, 901, cudaStreamSynchronize(stream));
  CAPTURED(Relaxed, 900, 901, cudaStreamQuery(stream));
  CAPTURED(Relaxed, 901, 901, cudaStreamQuery(stream), cudaMemsetAsync(word, 0, 4, stream));
  CAPTURED(Relaxed, 907, 901, cudaEventRecord(event, stream), cudaEventSynchronize(event));
  CAPTURED(Relaxed, 401, 0, cudaStreamBeginCapture(stream, kGlobal));
  CAPTURED(Relaxed, 0, 0, cudaMalloc(&memory, 4));
  CAPTURED(Global, 900, 901, cudaMalloc(&memory, 4));
  CAPTURED(ThreadLocal, 900, 901, cudaFree(word));
  CAPTURED(Global, 900, 901, allocate_elsewhere(kGlobal));
  CAPTURED(Global, 0, 0, allocate_elsewhere(cudaStreamCaptureModeRelaxed));
  CAPTURED(ThreadLocal, 0, 0, allocate_elsewhere(kGlobal));
  CAPTURED(Global, 0, 904, fork_to_other(), cudaMemsetAsync(word, 0, 4, other));
  CAPTURED(Global, 903, 901, fork_to_other(), cudaStreamEndCapture(other, &unused));
  OK(cudaEventRecord(event, other));
  CAPTURED(Global, 905, 901, cudaStreamWaitEvent(stream, event));
}

void graph_memory() {
  int *scratch, *kept;
  cudaGraphExec_t executable;
  OK(cudaStreamBeginCapture(stream, kGlobal));
  OK(cudaMallocAsync(&scratch, 4, stream));
  OK(cudaMallocAsync(&kept, 4, stream));
  OK(cudaMemsetAsync(scratch, 0, 4, stream));
  add<<<1, 1, 0, stream>>>(scratch, 9);
  OK(cudaMemcpyAsync(kept, scratch, 4, cudaMemcpyDeviceToDevice, stream));
  OK(cudaFreeAsync(scratch, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  EXPECT(nodes_of(graph) == 6);
  OK(cudaGraphInstantiate(&executable, graph, 0));
  OK(cudaGraphDestroy(graph));
  for (int launch = 0; launch < 2; ++launch) {
    OK(cudaGraphLaunch(executable, stream));
    OK(cudaStreamSynchronize(stream));
    if (launch == 1) OK(cudaGraphExecDestroy(executable));
    EXPECT(to_host(kept, 1)[0] == 9);
    OK(cudaFree(kept));
  }
}

void attributes() {
  cudaFuncAttributes kernel;
  cudaDeviceProp chip;
  OK(cudaFuncGetAttributes(&kernel, architecture));
  architecture<<<1, 1>>>(word);
  EXPECT(kernel.ptxVersion * 10 == to_host(word, 1)[0] && kernel.constSizeBytes == sizeof weights);
  int width = 0, ratio = 0;
  OK(cudaGetDeviceProperties(&chip, 0));
  OK(cudaDeviceGetAttribute(&width, cudaDevAttrMaxSurface2DWidth, 0));
  OK(cudaDeviceGetAttribute(&ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, 0));
  EXPECT(width == chip.maxSurface2D[0]);
  printf("%d copy engines, L1 %d, FP64 at 1/%d\n", chip.asyncEngineCount,
         chip.globalL1CacheSupported, ratio);
}

// CUB's merge sort launches like this on every chip.
void early_launch_allowed() {
  cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t how = {1, 1, 0, nullptr, &early, 1};
  OK(cudaMemset(word, 0, 4));
  OK(cudaLaunchKernelEx(&how, add, word, 3));
  EXPECT(to_host(word, 1)[0] == 3);
}

void forked_child() {
  fflush(stdout);
  linger<<<1, 1>>>();
  if (fork() == 0) {
    void* memory;
    _exit(cudaMalloc(&memory, 4) != cudaErrorInitializationError ||
          cudaDeviceSynchronize() != cudaErrorInitializationError);
  }
  int status = -1;
  wait(&status);
  EXPECT(status == 0);
}

int main() {
  managed_addresses();
  word = to_device(std::vector<int>(4));
  OK(cudaMallocHost(&pinned, 16));
  OK(cudaMallocManaged(&managed, 16));
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamCreate(&other));
  OK(cudaEventCreate(&event));
  attributes();
  default_streams();
  synchronous_copies();
  host_functions();
  forbidden_in_capture();
  graph_memory();
  early_launch_allowed();
  forked_child();
  return verdict();
}
