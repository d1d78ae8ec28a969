// A launch while it runs.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "base/simt/launch.h"
#include "base/simt/program.h"

namespace warpglass::simt {

struct Work {
  std::uint64_t warp_instructions = 0;
  std::uint64_t thread_instructions = 0;
  std::uint64_t lane_ops = 0;  // results of execution units, on any engine
  std::uint64_t rtl_lane_ops = 0;
  std::uint64_t checked_lane_ops = 0;

  void operator+=(const Work& more) {
    warp_instructions += more.warp_instructions;
    thread_instructions += more.thread_instructions;
    lane_ops += more.lane_ops;
    rtl_lane_ops += more.rtl_lane_ops;
    checked_lane_ops += more.checked_lane_ops;
  }
};

// Where a launch's parameters lie in device memory.
struct ParameterBank {
  std::uint64_t address, bytes;
};

// Does not change while its blocks run, so SMs may share it.
struct Grid {
  // `read_constant` gives the word at an address of the constant space.
  Grid(std::uint64_t launch_number, const Program& code, const Launch& launch,
       const std::function<std::uint32_t(std::uint32_t)>& read_constant);

  std::uint64_t id;
  const Program& program;
  Dim3 blocks;
  Dim3 threads;
  unsigned shared_bytes;  // a block, static and dynamic
  // What the bank holds, padded so that a whole operand can be read. The models take operands from
  // this copy, as from a constant cache that never misses.
  std::vector<std::uint8_t> parameters;
  std::shared_ptr<const ParameterBank> bank;

  Checks checks;

  // Each warp slot of the chip has `local_stride` bytes of device memory for its local memory.
  std::uint64_t local_base = 0;
  std::uint64_t local_stride = 0;
  unsigned token_offset = 0, token_bytes = 0;  // of a thread's share, where its warp's stack spills

  unsigned address_space = 0;        // it may touch only the allocations that were made in this one
  unsigned max_sms = 0, client = 0;  // the launch's

  unsigned warps_per_block() const { return (threads.count() + 31) / 32; }
};

}  // namespace warpglass::simt
