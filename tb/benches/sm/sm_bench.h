// The benches of the SM and of its blocks, as `verify` finds them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "tb/benches/bench.h"
#include "tb/loader/module.h"
#include "tb/pins/sm_shape.h"

namespace warpglass::benches {

// As those of dut.h.
struct SmDut {
  sm_pins::Shape shape;
  std::function<std::unique_ptr<units::Module>(std::uint64_t seed)> power_up;
};

struct SmBench {
  std::string_view name;       // of the module
  std::string_view case_name;  // what a case is, in the plural: "instructions"
  std::uint64_t cases;         // enough to hit every bin
  units::Design (*design)(const sm_pins::Shape& shape);
  // Throws RtlError.
  void (*run)(const SmDut& dut, const Plan& plan, Result& result);
};

std::span<const SmBench* const> sm_benches();

}  // namespace warpglass::benches
