// The decoder's view of the SM: which dispatch ports can take an instruction, and for how long.
#pragma once

#include <array>

#include "base/simt/program.h"
#include "sc_models/sm/config.h"

namespace warpglass::sm {

class Ports {
 public:
  explicit Ports(const Config& config);

  const isa::DispatchShape& shape() const { return shape_; }

  // The dispatch unit numbers only the ports that this SM has.
  unsigned index(Port port) const { return index_[static_cast<unsigned>(port)]; }
  bool is_shared(Port port) const { return (shape_.shared_ports >> index(port) & 1) != 0; }

  // `is_first`: of its program, so that there is none before it.
  void predecode(const simt::Decoded& instruction, bool is_first, isa::Predecoded& result) const;

  // Moves an integer multiply or move to FP32's port if `integer_lead`, which counts a scheduler's
  // other integer instructions against its FP32 ones, says that this is the idler.
  void balance(const simt::Decoded& instruction, int& integer_lead, isa::Predecoded& result) const;

 private:
  std::uint8_t bit(Port port) const { return 1U << index(port); }
  std::uint8_t hold(unsigned hot_clocks) const;

  const Config& config_;
  isa::DispatchShape shape_;
  std::array<unsigned, static_cast<unsigned>(Port::kMemory) + 1> index_{};
  std::array<isa::Predecoded, static_cast<unsigned>(isa::OpClass::kControl) + 1> by_class_;
};

}  // namespace warpglass::sm
