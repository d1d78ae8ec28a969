// A block of a grid, as the launch port of rtl/sm/sm.sv takes it.
#pragma once

#include <cstdint>

#include "base/simt/grid.h"
#include "tb/golden/block.h"
#include "tb/pins/sm_types.h"

namespace warpglass::sm_pins {

// The grid and the exchange must last until the block has ended.
struct Job {
  const simt::Grid* grid;  // with a parameter bank
  std::uint64_t index;
  Split split;
  bool new_code;                       // its code may lie where the SM has fetched other code
  simt::Exchange* exchange = nullptr;  // of a shader
};

// The virtual line that holds this byte of device memory.
inline std::uint64_t line_at(std::uint64_t address) {
  return (isa::kGlobalWindow + address) / kLineBytes;
}

// For the SM that `seat` names. `new_grid` is left to the caller.
Launch launch_of(const Job& job, const simt::Seat& seat);

}  // namespace warpglass::sm_pins
