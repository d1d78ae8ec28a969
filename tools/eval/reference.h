// What a floating-point instruction would give with no rounding, and how far a result is from that.
#pragma once

#include <optional>
#include <string>

#include "tools/eval/form.h"

namespace warpglass::eval {

struct Reference {
  // A sum or product is exact to 126 bits. A quotient, root or other function has 64.
  std::string value;
  double error_ulps;  // the result minus the value, in units of the value's last place
};

// Nothing unless the operands and the value are finite, nor for rounding to a whole number. Of a
// pair of halves, `half` picks one.
std::optional<Reference> reference(const Form& form, const Inputs& inputs, std::uint64_t result,
                                   unsigned half = 0);

}  // namespace warpglass::eval
