// A host that deals with a running kernel, or that strains the runtime, in the way that the
// argument names. The tests find lines by the comments beside them.
#include <atomic>
#include <chrono>
#include <cstring>
#include <string>
#include <thread>

#include "check.h"

using namespace std::chrono_literals;

constexpr int kWords = 3000, kRounds = 3;

__global__ void await(volatile int* flag) {
  while (*flag == 0) continue;  // the poll
}

// It never repeats its state, so it is never taken for a deadlock.
__global__ void await_counting(volatile int* flag, int* turns) {
  int count = 0;
  while (*flag == 0) ++count;
  *turns = count;
}

__global__ void set(int* to, int value) { *to = value; }

// The flags lie before the data, which a copy in the order of addresses would bring too late.
__global__ void produce(volatile int* flags, volatile int* data) {
  for (int round = 1; round <= kRounds; ++round) {
    for (int i = threadIdx.x; i < kWords; i += blockDim.x) data[i] = round;
    __threadfence_system();
    __syncthreads();
    if (threadIdx.x == 0) {
      flags[0] = round;
      while (flags[1] != round) continue;
    }
    __syncthreads();
  }
}

__global__ void hungry(volatile float* data) {
  float held[56];
#pragma unroll
  for (int i = 0; i < 56; ++i) held[i] = data[i];
#pragma unroll
  for (int i = 0; i < 56; ++i) data[i] = held[55 - i];
}

__global__ void touch_every_megabyte(char* bytes, size_t megabytes) {
  for (size_t i = threadIdx.x; i < megabytes; i += blockDim.x) bytes[i << 20] = 1;
}

void consume(volatile int* flags, volatile int* data) {
  for (int round = 1; round <= kRounds; ++round) {
    while (flags[0] != round) std::this_thread::yield();
    for (int i = kWords; i-- != 0;) EXPECT(data[i] == round);
    flags[1] = round;
  }
}

template <class Release>
void wait_beside(Release release) {
  std::thread other([=] { std::this_thread::sleep_for(100ms), release(); });
  OK(cudaDeviceSynchronize());
  other.join();
}

void second_thread(int* shared, int* on_device) {
  volatile int* flag = shared;
  cudaStream_t apart;
  OK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
  set<<<1, 1>>>(on_device, 0);
  await<<<1, 1>>>(flag);
  wait_beside([=] { flag[0] = 1; });
  await_counting<<<1, 1>>>(flag + 1, on_device + 3);
  wait_beside([=] { flag[1] = 1; });
  await<<<1, 1>>>(on_device);
  wait_beside([=] { OK(cudaMemcpyAsync(on_device, shared, 4, cudaMemcpyDefault, apart)); });
  await<<<1, 1>>>(on_device + 1);
  wait_beside([=] { set<<<1, 1, 0, apart>>>(on_device + 1, 1); });
  flag[0] = flag[1] = 0;
  produce<<<1, 64>>>(flag, flag + 2);
  wait_beside([=] { consume(flag, flag + 2); });
}

// It holds its stream back until the host, having used the device, lets it go.
void gate(int* on_device) {
  static std::atomic<bool> open;
  cudaStream_t held;
  OK(cudaStreamCreateWithFlags(&held, cudaStreamNonBlocking));
  OK(cudaLaunchHostFunc(
      held,
      [](void*) {
        while (!open) std::this_thread::sleep_for(1ms);
      },
      nullptr));
  set<<<1, 1, 0, held>>>(on_device, 2);
  set<<<1, 1>>>(on_device, 1);
  EXPECT(to_host(on_device, 1)[0] == 1);
  open = true;
  OK(cudaStreamSynchronize(held));
  EXPECT(to_host(on_device, 1)[0] == 2);
}

void callbacks_after_fault() {
  const auto callback = [](cudaStream_t, cudaError_t error, void*) { printf("got %d, ", error); };
  OK(cudaStreamAddCallback(nullptr, callback, nullptr, 0));
  set<<<1, 1>>>(nullptr, 1);
  OK(cudaLaunchHostFunc(nullptr, [](void*) { printf("a host function, "); }, nullptr));
  OK(cudaStreamAddCallback(nullptr, callback, nullptr, 0));
  printf("then %d\n", cudaDeviceSynchronize());
}

void many_of_everything(int count) {
  std::vector<cudaStream_t> streams(count);
  std::vector<int> registered(count);
  std::vector<int*> managed(count);
  for (int i = 0; i < count; ++i) {
    cudaEvent_t event;
    OK(cudaStreamCreate(&streams[i]));
    OK(cudaEventCreate(&event));
    OK(cudaMallocManaged(&managed[i], 4));
    OK(cudaHostRegister(&registered[i], 4, 0));
    set<<<1, 1, 0, streams[i]>>>(managed[i], i);
    OK(cudaEventRecord(event, i % 2 == 0 || i < count / 2 ? streams[i] : nullptr));
  }
  OK(cudaDeviceSynchronize());
  for (int i = 0; i < count; ++i) {
    EXPECT(*managed[i] == i);
    OK(cudaStreamDestroy(streams[i]));
    OK(cudaFree(managed[i]));
    OK(cudaHostUnregister(&registered[i]));
  }
}

int main(int, char** argv) {
  const std::string kind = argv[1];
  int *shared, *on_device = to_device(std::vector<int>(64));
  OK(cudaMallocManaged(&shared, (2 + kWords) * sizeof(int)));
  shared[0] = shared[1] = 0;
  if (kind == "second-thread") second_thread(shared, on_device);
  if (kind == "spin") produce<<<1, 64>>>(shared, shared + 2), consume(shared, shared + 2);
  if (kind == "gate") gate(on_device);
  if (kind == "released-by-function") {
    cudaStream_t apart;
    OK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
    await<<<1, 1>>>(shared);
    OK(cudaLaunchHostFunc(apart, [](void* flag) { *static_cast<int*>(flag) = 1; }, shared));
  }
  if (kind == "never-released") await<<<1, 1>>>(shared), wait_beside([] {});
  if (kind == "bystander") {
    std::thread([] { std::this_thread::sleep_for(1h); }).detach();
    await<<<1, 1>>>(shared);
  }
  if (kind == "alone" || kind == "watched" || kind == "busy") {
    if (kind == "watched") std::thread([] { std::this_thread::sleep_for(1h); }).detach();
    touch_every_megabyte<<<1, 1>>>(reinterpret_cast<char*>(shared), 1);
    for (int i = 0; i < 4; ++i) hungry<<<4, 128>>>(reinterpret_cast<float*>(on_device));
    if (kind == "busy") std::this_thread::sleep_for(5s);
    set<<<1, 1>>>(shared, 1);
  }
  if (kind == "read") return on_device[3];                 // the host's read
  if (kind == "write") memset(on_device, 0, kind.size());  // the host's write
  if (kind == "read-beside") {
    await_counting<<<1, 1>>>(on_device, on_device + 1);
    wait_beside([=] { printf("%d", on_device[3]); });  // the other thread's read
  }
  if (kind == "callbacks") callbacks_after_fault();
  if (kind == "hungry") hungry<<<1, 1024>>>(reinterpret_cast<float*>(on_device));
  if (kind == "resets") {
    set<<<1, 1>>>(on_device, 1);
    OK(cudaDeviceReset());
    hungry<<<1, 1>>>(to_device(std::vector<float>(64)));
  }
  if (kind == "megabytes") {
    char* bytes;
    OK(cudaMalloc(&bytes, size_t{6} << 30));
    touch_every_megabyte<<<1, 32>>>(bytes, std::stoi(argv[2]));
    EXPECT(to_host(bytes + (1 << 20), 1)[0] == 1);
    const std::vector<char> across(3 << 20, 7);
    OK(cudaMemcpy(bytes + (size_t{5} << 30), across.data(), across.size(), cudaMemcpyDefault));
    EXPECT(to_host(bytes + (size_t{5} << 30), across.size()) == across);
  }
  if (kind == "many") many_of_everything(std::stoi(argv[2]));
  OK(cudaDeviceSynchronize());
  return verdict();
}
