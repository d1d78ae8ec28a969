// What the L2's slices have done: counts by kernel and slice, and if wanted a line for each access.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "sc_models/memory/link.h"
#include "sc_models/trace/cache_counts.h"

namespace warpglass {
class OutputFile;
}

namespace warpglass::memory {

class L2Trace {
 public:
  struct Access {
    std::uint64_t clock, kernel;
    unsigned port, slice;
    const char* kind;
    std::uint64_t address;
    unsigned sectors, bytes;
    bool hit;
  };

  // These throw InputError. The file appears once it is finished.
  explicit L2Trace(const std::filesystem::path& file);
  void finish();
  ~L2Trace();

  void add(const Access& access);
  // The next chip's clocks and kernels count on from this one's.
  void end_chip(std::uint64_t launches);

 private:
  std::unique_ptr<OutputFile> file_;
  std::uint64_t first_clock_ = 0, next_clock_ = 0, first_kernel_ = 0;
};

class L2Ledger {
 public:
  explicit L2Ledger(unsigned slices) : slices_(slices) {}

  trace::CacheCounts& of(std::uint64_t kernel, unsigned slice) {
    if (last_ == nullptr || kernel != last_kernel_) select(kernel);
    return last_[slice];
  }
  void count(std::uint64_t kernel, trace::KernelCaches& caches) const;
  void forget(std::uint64_t kernel);

  void trace_to(L2Trace* trace) { trace_ = trace; }
  bool is_tracing() const { return trace_ != nullptr; }
  void trace(const L2Trace::Access& access) { trace_->add(access); }

  // If set, these hear of each write and atomic as it takes effect.
  struct Write {
    unsigned port;
    WriteTag tag;
    std::uint64_t line;
    ByteMask bytes;
    const LineData& data;  // afterwards
  };
  std::function<void(const Write&)> on_write;
  std::function<void(std::uint64_t address, std::span<const std::uint8_t>)> on_host_write;

 private:
  void select(std::uint64_t kernel);

  unsigned slices_;
  std::map<std::uint64_t, std::vector<trace::CacheCounts>> by_kernel_;
  std::uint64_t last_kernel_ = 0;
  trace::CacheCounts* last_ = nullptr;
  L2Trace* trace_ = nullptr;
};

}  // namespace warpglass::memory
