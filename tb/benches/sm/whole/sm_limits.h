// What fits an SM of some shape.
#pragma once

#include <vector>

#include "base/isa/target.h"
#include "base/sass/assembler.h"
#include "tb/pins/sm_shape.h"
#include "tb/pins/sm_types.h"

namespace warpglass::benches {

isa::Target target_of(const sm_pins::Shape& shape);

bool can_execute(isa::Opcode opcode, const sm_pins::Shape& shape);

// Of one block, whose threads have so many registers each.
unsigned most_warps(const sm_pins::Shape& shape, unsigned registers);
unsigned most_shared_bytes(const sm_pins::Shape& shape);

// Ways to divide the data array. On GF100 the L1 has 48 KB, 16 KB, or just four lines: no chip has
// so few, but then every access evicts something.
enum class L1Size { kLarge, kSmall, kTiny };
sm_pins::Split split_with(L1Size size, const sm_pins::Shape& shape);

// Throws InputError for a kernel that the SM cannot run.
void require_fit(const sass::Listing& listing, const sm_pins::Shape& shape);

}  // namespace warpglass::benches
