// The runtime API: launching kernels and asking about them.
#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "sw/cudart/per_thread.h"
#include "sw/cudart/session.h"

namespace warpglass::cudart {
namespace {

// What stands between <<< and >>>, and where.
struct Configuration {
  dim3 grid, block;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  const char* file = nullptr;  // only `warpglass cc` gives the place
  int line = 0;
};

// A stack, since evaluating one kernel's arguments may launch another. It needs no destructor, so
// that a program may launch from its own.
thread_local std::array<Configuration, 16> pushed;
thread_local unsigned pushed_count = 0;
thread_local Configuration popped;

simt::CachePreference preference_of(cudaFuncCache preference) {
  require(unsigned(preference) <= cudaFuncCachePreferEqual);
  return static_cast<simt::CachePreference>(preference);
}

simt::CachePreference preference_of_carveout(int percent) {
  using enum simt::CachePreference;
  if (percent == cudaSharedmemCarveoutDefault) return kNone;
  return percent <= 25 ? kL1 : percent <= 50 ? kEqual : kShared;
}

// How much dynamic shared memory a launch of the function may ask for.
std::uint64_t dynamic_shared_limit(const Context& context, const Function& function) {
  const unsigned usual = context.device->properties().shared_bytes_per_block;
  return function.max_dynamic_shared_bytes.value_or(usual -
                                                    std::min(usual, function.kernel->shared_bytes));
}

simt::Launch launch_of(const Context& context, const Function& function, dim3 grid, dim3 block,
                       size_t shared_bytes) {
  const bool has_own = function.cache_preference != simt::CachePreference::kNone;
  return {.kernel = function.kernel,
          .grid = {grid.x, grid.y, grid.z},
          .block = {block.x, block.y, block.z},
          .dynamic_shared_bytes = shared_bytes,
          .cache_preference = has_own ? function.cache_preference : context.cache_preference,
          .large_shared = function.max_dynamic_shared_bytes.has_value() &&
                          shared_bytes <= dynamic_shared_limit(context, function)};
}

std::vector<std::uint8_t> pack_arguments(const isa::Kernel& kernel, void** arguments) {
  std::vector<std::uint8_t> packed;
  require(kernel.arguments.empty() || arguments != nullptr);
  for (const auto [offset, bytes] : kernel.arguments) {
    packed.resize(offset + bytes);
    std::memcpy(packed.data() + offset, *arguments++, bytes);
  }
  return packed;
}

// A launch that cannot run is only an error of the call: the device is unharmed.
void check(const Context& context, const simt::Launch& launch, const Configuration& origin) {
  try {
    context.device->check(launch);
  } catch (const simt::Fault& fault) {
    tell_user(origin.file == nullptr
                  ? fault.what()
                  : fmt::format("{}\n  launched at {}:{}", fault.what(), origin.file, origin.line));
    const unsigned limit = context.device->properties().shared_bytes_per_block;
    const bool shared_fits =
        launch.large_shared || launch.dynamic_shared_bytes <= limit - launch.kernel->shared_bytes;
    throw Failure{fault.kind() == simt::FaultKind::kLaunchResources ? cudaErrorLaunchOutOfResources
                  : shared_fits                                     ? cudaErrorInvalidConfiguration
                                                                    : cudaErrorInvalidValue,
                  true};
  }
}

int resident_blocks(const Context& context, const Function& function, unsigned threads,
                    size_t shared_bytes) {
  const simt::Launch launch = launch_of(context, function, 1, threads, shared_bytes);
  try {
    context.device->check(launch);
  } catch (const simt::Fault&) {
    return 0;
  }
  return int(context.device->blocks_per_sm(launch));
}

// Each stream has its own, since kernels of different streams may run together.
isa::Address grid_barrier_of(Context& context, cudaStream_t stream) {
  constexpr std::uint64_t kBytes = 16;
  isa::Address& barrier = context.grid_barriers[context.streams.id_of(stream)];
  if (barrier == 0) {
    barrier = context.memory.place_variable(kBytes, isa::Space::kConstant, "the grid's barrier");
    context.memory.fill(barrier, 0, kBytes);
  }
  return barrier;
}

void check_resident(const Context& context, const simt::Launch& launch) {
  const unsigned room = context.device->blocks_per_sm(launch) * context.device->properties().sms;
  if (launch.grid.count() <= room) return;
  refuse("a cooperative launch",
         fmt::format("the chip holds {} blocks of {} at once, not {}", room, launch.kernel->name,
                     launch.grid.count()),
         cudaErrorCooperativeLaunchTooLarge);
}

cudaError_t launch_kernel(const void* kernel, const Configuration& how, void** arguments,
                          bool cooperative) {
  const Configuration origin = std::exchange(popped, {});
  return with_context([&](Context& context) {
    Function& function = context.loader.function(kernel);
    function.grow_stack_to(context.limits[cudaLimitStackSize]);
    simt::Launch launch = launch_of(context, function, how.grid, how.block, how.shared_bytes);
    launch.arguments = pack_arguments(*launch.kernel, arguments);
    check(context, launch, origin);
    if (cooperative) {
      check_resident(context, launch);
      launch.grid_barrier = grid_barrier_of(context, how.stream);
    }
    update_texture_references(context);
    context.streams.enqueue(how.stream, std::move(launch));
  });
}

}  // namespace

extern "C" {

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return launch_kernel(kernel, {grid, block, shared_bytes, stream}, arguments, false);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return launch_kernel(kernel, {grid, block, shared_bytes, stream}, arguments, true);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* how, const void* kernel,
                                void** arguments) {
  bool cooperative = false;
  const cudaError_t error = Session::call([&](Session&) {
    require(output(how).numAttrs == 0 || how->attrs != nullptr);
    for (const auto& [id, value] : std::span(how->attrs, how->numAttrs)) {
      if (id == cudaLaunchAttributeCooperative) {
        cooperative = value.cooperative != 0;
      } else if (id != cudaLaunchAttributeIgnore && id != cudaLaunchAttributePriority &&
                 id != cudaLaunchAttributeProgrammaticStreamSerialization) {  // it only permits
        refuse("a launch", fmt::format("attribute {} is not supported", int(id)),
               cudaErrorNotSupported);
      }
    }
  });
  if (error != cudaSuccess) return error;
  return launch_kernel(kernel, {how->gridDim, how->blockDim, how->dynamicSmemBytes, how->stream},
                       arguments, cooperative);
}

// As on every chip but Kepler, a bank's width cannot be changed.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) {
  return with_context(
      [&](Context&) { require(unsigned(banks) <= cudaSharedMemBankSizeEightByte); });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
  return with_context([&](Context&) { output(banks) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* /*kernel*/, cudaSharedMemConfig banks) {
  return cudaDeviceSetSharedMemConfig(banks);
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return with_context(
      [&](Context& context) { context.cache_preference = preference_of(preference); });
}

cudaError_t cudaThreadSetCacheConfig(cudaFuncCache preference) {
  return cudaDeviceSetCacheConfig(preference);
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return with_context([&](Context& context) {
    output(preference) = static_cast<cudaFuncCache>(context.cache_preference);
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference) {
  return with_context([&](Context& context) {
    context.loader.function(kernel).cache_preference = preference_of(preference);
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return with_context([&](Context& context) {
    Function& function = context.loader.function(kernel);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      require(value >= 0 && value + function.kernel->shared_bytes <=
                                context.device->properties().shared_bytes_per_block_on_request);
      function.max_dynamic_shared_bytes = value;
    } else {
      require(attribute == cudaFuncAttributePreferredSharedMemoryCarveout &&
              value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
      function.carveout_percent = value;
      function.cache_preference = preference_of_carveout(value);
    }
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return with_context([&](Context& context) {
    const Function& function = context.loader.function(kernel);
    const chip::Properties& chip = context.device->properties();
    unsigned threads = chip.threads_per_block;
    while (threads != 0 && resident_blocks(context, function, threads, 0) == 0) --threads;
    output(attributes) = {.sharedSizeBytes = function.kernel->shared_bytes,
                          .constSizeBytes = function.constant_bytes,
                          .localSizeBytes = function.kernel->local_bytes,
                          .maxThreadsPerBlock = int(threads),
                          .numRegs = int(function.kernel->registers),
                          .ptxVersion = int(function.ptx_architecture),
                          .binaryVersion = int(chip.target.compute_capability),
                          .maxDynamicSharedSizeBytes = int(dynamic_shared_limit(context, function)),
                          .preferredShmemCarveout = function.carveout_percent};
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int block_size, size_t shared_bytes) {
  return with_context([&](Context& context) {
    require(block_size > 0);
    output(blocks) =
        resident_blocks(context, context.loader.function(kernel), block_size, shared_bytes);
  });
}

// The flags concern a caching mode that changes no occupancy here.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                   int block_size,
                                                                   size_t shared_bytes, unsigned) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, block_size, shared_bytes);
}

// ---- Generated by the compiler for <<<...>>> ----

unsigned __cudaPushCallConfigurationAt(dim3 grid, dim3 block, size_t shared_bytes,
                                       cudaStream_t stream, const char* file, int line) {
  pushed[pushed_count++ % pushed.size()] = {grid, block, shared_bytes, stream, file, line};
  return 0;
}

// clang's stubs launch by one name, whichever the default stream is.
unsigned __cudaPushCallConfigurationAt_ptsz(dim3 grid, dim3 block, size_t shared_bytes,
                                            cudaStream_t stream, const char* file, int line) {
  return __cudaPushCallConfigurationAt(
      grid, block, shared_bytes, stream != nullptr ? stream : cudaStreamPerThread, file, line);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  return __cudaPushCallConfigurationAt(grid, block, shared_bytes, stream, nullptr, 0);
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream) {
  if (pushed_count == 0) return cudaErrorMissingConfiguration;
  popped = pushed[--pushed_count % pushed.size()];
  *grid = popped.grid, *block = popped.block;
  *shared_bytes = popped.shared_bytes, *stream = popped.stream;
  return cudaSuccess;
}

// nvcc launches by a handle, which may as well be the host's function.
cudaError_t __cudaGetKernel(const void** handle, const void* kernel) {
  *handle = kernel;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
}

}  // extern "C"

WARPGLASS_PER_THREAD(__cudaLaunchKernel, ptsz)

}  // namespace warpglass::cudart
