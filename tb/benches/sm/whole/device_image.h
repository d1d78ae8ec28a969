// Device memory with a program in it: what a driver would have made of the program's text.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "base/sass/loading.h"
#include "base/simt/allocations.h"
#include "base/simt/grid.h"
#include "base/simt/sparse_memory.h"
#include "tb/pins/sm_shape.h"

namespace warpglass::benches {

// Assembly, and what messages call it.
struct Assembly {
  std::string name, text;
};

class DeviceImage {
 public:
  static constexpr std::uint64_t kBytes = 1 << 30;

  // Throws InputError.
  DeviceImage(const Assembly& program, const sm_pins::Shape& shape);

  std::size_t kernels() const { return loaded_.size(); }
  const sass::Loaded& kernel(std::size_t index) const { return loaded_[index]; }

  // Copies a kernel's code and parameters to one of kernels() places, over whatever was there.
  const simt::Grid& place(std::size_t kernel, std::size_t where);

  // With nothing but the golden simulator, a block at a time. Throws a simt::Fault, also for a
  // deadlock. Returns false if `instructions` are not enough.
  bool run_on_golden(std::uint64_t instructions);

  simt::SparseMemory& memory() { return memory_; }
  const simt::Allocations& allocations() const { return allocations_; }

 private:
  struct Place {
    std::uint64_t code, parameters;
  };

  std::uint64_t allocate(std::uint64_t bytes, isa::Space space, const std::string& what);

  const std::string name_;
  const unsigned warps_;
  const std::vector<sass::Listing> listings_;
  simt::SparseMemory memory_{kBytes};
  simt::Allocations allocations_{kBytes};
  std::vector<sass::Loaded> loaded_;
  std::deque<simt::Program> programs_;
  std::vector<Place> places_;
  std::uint64_t local_base_ = 0, local_stride_ = 0;
  std::deque<simt::Grid> grids_;
};

}  // namespace warpglass::benches
