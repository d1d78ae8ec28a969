// Measures the SFU's worst errors against the host's double-precision functions.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/isa/operation.h"
#include "tb/golden/sfu_tables.h"

namespace warpglass::fitter {

enum class Measure { kUlps, kUlpsFromRounded, kRelative, kAbsolute };

// One function over the FP32 operands of one sign from `first` up to, but not including, `end`.
struct Sweep {
  std::string_view name;
  isa::SfuMode mode;
  float first, end;
  Measure measure;
  double bound;  // PTX's
};

// Other exponents repeat these ranges, or are too small for a bit of the operand to reach a table.
std::span<const Sweep> sweeps();

// Over every `stride`th operand.
double worst_error(const golden::SfuTables& tables, const Sweep& sweep, std::uint32_t stride = 1);

// Such as "0.98 ulp" or "relative 2^-22.94".
std::string describe_error(Measure measure, double error);

}  // namespace warpglass::fitter
