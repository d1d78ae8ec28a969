// The golden model of decode: what a warp's next instruction must look like on issued_o.
#pragma once

#include <cstdint>
#include <string>

#include "base/isa/instruction.h"
#include "tb/benches/sm/front_end_kernel.h"
#include "tb/pins/sm_shape.h"
#include "tb/pins/sm_types.h"

namespace warpglass::benches::front_end {

// What must happen before the warp's next instruction may follow.
enum class Awaits { kNothing, kRedirect, kResume, kRetirement };

struct WarpContext {
  const Kernel* kernel = nullptr;
  std::uint32_t warp = 0, register_base = 0;
  std::uint32_t pc = 0, order = 0, active = 0;
};

struct Expected {
  isa::Instruction instruction;  // without the operands that it lacks; a TRAP if it is refused
  bool is_refused;
  sm_pins::Issued issued;
  Awaits awaits;
};

Expected decode(const sm_pins::Shape& shape, const WarpContext& context);

// A line for each field that matters and differs; empty if there is none.
std::string differences(const Expected& expected, const sm_pins::Issued& actual);

// Clocks for which the class holds its port; 0 if the SM cannot execute it.
unsigned hold_of(const sm_pins::Shape& shape, isa::OpClass op_class);

constexpr bool uses_memory_port(isa::OpClass op_class) {
  return op_class >= isa::OpClass::kMemory && op_class <= isa::OpClass::kShuffle;
}

}  // namespace warpglass::benches::front_end
