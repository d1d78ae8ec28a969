#include "sc_models/memory/l2_ledger.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/support/output_file.h"
#include "sc_models/memory/payload.h"

namespace warpglass::memory {

void L2Ledger::select(std::uint64_t kernel) {
  last_kernel_ = kernel;
  last_ = by_kernel_.try_emplace(kernel, slices_).first->second.data();
}

void L2Ledger::count(std::uint64_t kernel, trace::KernelCaches& caches) const {
  const auto found = by_kernel_.find(kernel);
  for (unsigned slice = 0; found != by_kernel_.end() && slice < slices_; ++slice) {
    const trace::CacheCounts& counts = found->second[slice];
    if (counts != trace::CacheCounts{}) caches.l2_slices[slice] += counts;
  }
}

void L2Ledger::forget(std::uint64_t kernel) {
  by_kernel_.erase(kernel);
  last_ = nullptr;
}

L2Trace::L2Trace(const std::filesystem::path& file) : file_(std::make_unique<OutputFile>(file)) {
  file_->write("clock,kernel,port,slice,kind,address,sectors,bytes,hit\n");
}

L2Trace::~L2Trace() = default;

void L2Trace::finish() {
  if (const auto file = std::exchange(file_, nullptr)) file->finish();
}

void L2Trace::add(const Access& access) {
  if (!file_) return;
  const std::uint64_t clock = first_clock_ + access.clock;
  next_clock_ = std::max(next_clock_, clock + 1);
  const std::string kernel =
      access.kernel != kNoKernel ? fmt::to_string(first_kernel_ + access.kernel) : "";
  file_->write(fmt::format("{},{},{},{},{},{:#x},{},{},{:d}\n", clock, kernel, access.port,
                           access.slice, access.kind, access.address, access.sectors, access.bytes,
                           access.hit));
}

void L2Trace::end_chip(std::uint64_t launches) {
  first_clock_ = next_clock_;
  first_kernel_ += launches;
}

}  // namespace warpglass::memory
