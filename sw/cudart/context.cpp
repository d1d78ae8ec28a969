#include "sw/cudart/context.h"

#include <cstdio>

#include "base/support/signals.h"
#include "sw/cudart/device_printf.h"

namespace warpglass::cudart {

void Context::flush_output() {
  if (output_.empty()) return;
  std::fwrite(output_.data(), 1, output_.size(), stdout);
  std::fflush(stdout);
  output_.clear();
}

void Context::poll() {
  if (ending_signal() != 0) throw Interrupted();
}

// A string in managed memory may be one that the kernel itself has not touched.
simt::HostCall Context::with_mirrors(const simt::HostCall& call) {
  simt::HostCall result = call;
  result.read = [&](isa::Address from, std::span<std::uint8_t> bytes) {
    if (const Memory::Range* range = memory.find(from); range != nullptr && range->host_reaches()) {
      touch((range->on_device + (from - range->start)) & -simt::kWatchedPageBytes, false);
    }
    return call.read(from, bytes);
  };
  return result;
}

std::uint64_t Context::serve(const simt::HostCall& call) {
  switch (call.service) {
    case isa::Service::kPrintf:
      // Where a real device would drop the oldest text, this one writes it out early.
      if (output_.size() >= limits[cudaLimitPrintfFifoSize]) flush_output();
      return format_printf(with_mirrors(call), output_);
    case isa::Service::kAssertFail: report_assertion(call); break;
    case isa::Service::kMalloc: return heap_allocate(call.arguments[0]);
    case isa::Service::kFree: heap_free(call.arguments[0]); break;
  }
  return 0;
}

// In CUDA's own form.
void Context::report_assertion(const simt::HostCall& call) {
  const auto [condition, file, line, function] = call.arguments;
  flush_output();
  std::fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
               read_string(call, file).c_str(), unsigned(line), read_string(call, function).c_str(),
               call.block.x, call.block.y, call.block.z, call.thread.x, call.thread.y,
               call.thread.z, read_string(call, condition).c_str());
}

isa::Address Context::heap_allocate(std::uint64_t bytes) {
  const std::uint64_t limit = limits[cudaLimitMallocHeapSize];
  if (bytes == 0 || bytes > limit || heap_bytes_ > limit - bytes) return 0;
  const std::optional<isa::Address> start = device->allocate(bytes, isa::Space::kGlobal, "malloc");
  if (!start) return 0;
  heap_[*start] = bytes;
  heap_bytes_ += bytes;
  return *start;
}

void Context::heap_free(isa::Address start) {
  if (const auto block = heap_.extract(start)) {
    heap_bytes_ -= block.mapped();
    device->free(start);
  } else if (start != 0) {
    warn(fmt::format("a kernel freed {:#x}, which is not a block from its malloc", start));
  }
}

}  // namespace warpglass::cudart
