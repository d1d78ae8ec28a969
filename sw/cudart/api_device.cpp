// The runtime API: errors, and the device as a whole.
#include <climits>

#include "sw/cudart/session.h"

namespace warpglass::cudart {
namespace {

constexpr std::size_t kMaxStackBytes = 512 << 10;

struct ErrorText {
  const char* name;
  const char* meaning;
};

ErrorText text_of(cudaError_t error) {
  switch (error) {
#define WARPGLASS_ERROR(name, code, meaning) \
  case name: return {#name, meaning};
#include "sw/cudart/include/warpglass/errors.def"
#undef WARPGLASS_ERROR
  }
  return {"unrecognized error code", "unrecognized error code"};
}

void store(const simt::Dim3& size, int (&to)[3]) {
  to[0] = int(size.x), to[1] = int(size.y), to[2] = int(size.z);
}

// What is not set here is a feature that the device lacks.
cudaDeviceProp describe(const chip::Properties& chip) {
  cudaDeviceProp p{};
  ("Warpglass " + chip.name).copy(p.name, sizeof p.name - 1);
  p.major = int(chip.target.compute_capability / 10);
  p.minor = int(chip.target.compute_capability % 10);
  p.multiProcessorCount = int(chip.sms);
  p.clockRate = int(chip.hot_mhz * 1000);
  p.concurrentKernels = chip.concurrent_kernels > 1;

  p.warpSize = 32;
  store(chip.max_block, p.maxThreadsDim);
  store(chip.max_grid, p.maxGridSize);
  p.maxThreadsPerBlock = int(chip.threads_per_block);
  p.maxThreadsPerMultiProcessor = int(chip.threads_per_sm);
  p.maxBlocksPerMultiProcessor = int(chip.blocks_per_sm);
  p.regsPerBlock = p.regsPerMultiprocessor = int(chip.target.sm_registers);
  p.sharedMemPerBlock = chip.shared_bytes_per_block;
  p.sharedMemPerBlockOptin = chip.shared_bytes_per_block_on_request;
  p.sharedMemPerMultiprocessor = chip.shared_bytes_per_sm;

  p.totalGlobalMem = chip.memory_bytes;
  p.totalConstMem = 64 << 10;
  p.l2CacheSize = int(chip.l2_bytes);
  p.memoryClockRate = int(chip.dram_mhz * 1000);
  p.memoryBusWidth = int(chip.dram_bus_bits);
  p.memPitch = INT_MAX;
  describe_texture_limits(p);
  p.unifiedAddressing = p.deviceOverlap = 1;
  p.asyncEngineCount = int(chip.copy_engines);
  p.globalL1CacheSupported = p.localL1CacheSupported = chip.l1_bytes != 0;
  p.singleToDoublePrecisionPerfRatio = int(chip.fp32_lanes_per_fp64);
  // These work on every chip, whatever its silicon could do.
  p.canMapHostMemory = p.hostRegisterSupported = p.canUseHostPointerForRegisteredMem = 1;
  p.managedMemory = p.concurrentManagedAccess = p.cooperativeLaunch = p.memoryPoolsSupported = 1;
  return p;
}

int attribute_of(const cudaDeviceProp& p, cudaDeviceAttr attribute) {
#define WARPGLASS_ATTRIBUTE(name, code, value) \
  if (attribute == cudaDevAttr##name) return int(value);
#include "sw/cudart/include/warpglass/attributes.def"
#undef WARPGLASS_ATTRIBUTE
  throw Failure{cudaErrorInvalidValue};
}

cudaError_t answer(int* to, int value) {
  return Session::call([&](Session&) { output(to) = value; });
}

std::size_t& limit_of(Context& context, cudaLimit limit) {
  require(unsigned(limit) < context.limits.size(), cudaErrorUnsupportedLimit);
  return context.limits[limit];
}

}  // namespace

extern "C" {

cudaError_t cudaGetLastError() { return Session::last_error(true); }
cudaError_t cudaPeekAtLastError() { return Session::last_error(false); }
const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return text_of(error).meaning; }

cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }
cudaError_t cudaGetDevice(int* device) { return answer(device, 0); }
cudaError_t cudaRuntimeGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaDriverGetVersion(int* version) { return answer(version, CUDART_VERSION); }

cudaError_t cudaSetDevice(int device) {
  return Session::call([&](Session&) { require_device(device); });
}

// The flags say how a host thread idles while it waits; here it runs the simulation instead.
cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return Session::call([&](Session& session) {
    require(flags <= 0xff);
    session.device_flags = flags;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return Session::call(
      [&](Session& session) { output(flags) = session.device_flags | cudaDeviceMapHost; });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) { return answer(device, 0); }

// There is no other device.
cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return Session::call([&](Session&) {
    require_device(device | peer);
    output(can) = 0;
  });
}
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned) {
  return cudaDeviceDisablePeerAccess(peer);
}
cudaError_t cudaDeviceDisablePeerAccess(int) {
  return Session::call([](Session&) { throw Failure{cudaErrorInvalidDevice}; });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return Session::call([&](Session&) {
    for (int* bound : {least, greatest}) {
      if (bound != nullptr) *bound = 0;
    }
  });
}

// The statistics cover the whole run.
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return Session::call([&](Session& session) {
    require_device(device);
    output(properties) = describe(session.properties());
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return Session::call([&](Session& session) {
    require_device(device);
    output(value) = attribute_of(describe(session.properties()), attribute);
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return with_context([&](Context& context) {
    require(limit != cudaLimitStackSize || value <= kMaxStackBytes);
    limit_of(context, limit) = limit == cudaLimitStackSize ? (value + 15) / 16 * 16 : value;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return with_context([&](Context& context) { output(value) = limit_of(context, limit); });
}

cudaError_t cudaDeviceSynchronize() {
  return with_context([](Context& context) {
    context.streams.captures.forbid_all("cudaDeviceSynchronize");
    context.streams.wait_for_all();
  });
}

cudaError_t cudaDeviceReset() {
  return Session::call([](Session& session) { session.reset(); });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) {
  return cudaDeviceGetLimit(value, limit);
}
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
  return cudaDeviceSetLimit(limit, value);
}

}  // extern "C"
}  // namespace warpglass::cudart
