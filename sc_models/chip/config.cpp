// The keys of the chip as a whole: for each its name, default, range, unit and meaning. The
// defaults are GF100's.
#include "sc_models/chip/config.h"

#include "sc_models/sm/execute_stage.h"
#include "tb/pins/rtl_dispatch.h"

namespace warpglass::chip {

Settings keys_of(Config& config) {
  Settings keys;
  keys.text("chip.description", config.description,
            "Fermi GF100: 16 SMs of 32 cores, at GTX 480 clocks", "One line about the chip");
  keys.number("chip.compute_capability", config.compute_capability, 20, {10, 99}, "tenths",
              "What programs are told; instructions of later chips are mentioned once");
  keys.number("chip.sms", config.sms, 16, {1, 256}, "SMs", "Streaming multiprocessors");
  keys.number("chip.gpcs", config.gpcs, 4, {1, 64}, "GPCs",
              "Clusters, over which the SMs are dealt");
  keys.number("chip.concurrent_kernels", config.concurrent_kernels, 16, {1, 1024}, "kernels",
              "Kernels of different streams that may run at once");
  // A choice.
  keys.number("launch.latency_cycles", config.launch_latency_cycles, 4000, {0, 10'000'000},
              "hot clocks", "From a launch to its first block; counted in the kernel's cycles");
  // A choice.
  keys.number("launch.block_cycles", config.block_start_cycles, 200, {0, 2000}, "hot clocks",
              "From when an SM has room for a block to that block's first instruction");
  keys.number("launch.threads_per_block", config.threads_per_block, 1024, {32, 1024}, "threads",
              "The largest block");
  // Silicon stopped at 65535, which today's programs do not expect.
  keys.number("launch.grid_width", config.grid_width, 0x7fff'ffff, {1, 0x7fff'ffff}, "blocks",
              "The largest gridDim.x");
  keys.number("launch.shared_per_block_kb", config.shared_per_block_kb, 48, {0, 1024}, "KB",
              "Shared memory that a block may use without asking for more");
  keys.flag("clock.core_is_hot", config.core_is_hot, false,
            "The crossbar and L2 run on the hot clock, whatever clock.core_mhz says");
  keys.number("sm.blocks", config.blocks_per_sm, 8, {1, 64}, "blocks", "Resident blocks");
  keys.number("sm.registers", config.registers, 32768, {1024, 1 << 20}, "registers",
              "32-bit registers, divided among the schedulers");
  keys.number("sm.register_unit", config.register_unit, 64, {1, 1024, true}, "registers",
              "Registers are allocated in multiples of this");
  keys.choice("sm.register_allocation", config.register_allocation, "warp", {"warp", "block"},
              "What is rounded up to that unit; a block also to an even number of warps");
  sm::bind(keys, config.sm);
  keys.flag("fp32.fused", config.fused_fp32, true,
            "If false, a program's FP32 flushes subnormals and truncates the product in an fma");
  keys.flag("sfu.sqrt", config.sfu_sqrt, false, "If false, sqrt.approx is rcp(rsqrt(x))");
  keys.flag("sfu.fixed_angle", config.sfu_fixed_angle, true,
            "sin and cos reduce their argument in fixed point, as before Volta");
  keys.text("sfu.tables", config.sfu_tables, "",
            "A file of coefficients for the SFU's ROM; empty for the project's own");
  keys.number("shared.unit_bytes", config.shared_unit_bytes, 128, {1, 4096, true}, "bytes",
              "A block's shared memory is allocated in multiples of this");
  keys.choice("shared.default_size", config.shared_default, "largest", {"largest", "fitted"},
              "Which of shared.sizes_kb a kernel gets; fitted is the least that costs no block");
  memory::bind(keys, config.memory);
  graphics::bind(keys, config.graphics);
  keys.choice("mps.mode", config.mps.mode, "time_slices", {"time_slices", "pascal", "volta"},
              "How `warpglass mps` shares the chip among programs");
  keys.number("mps.clients", config.mps.clients, 16, {1, 256}, "programs",
              "That may share it at once; time slices have no such limit");
  keys.number("mps.slice_us", config.mps.slice_us, 1000, {1, 1'000'000}, "us",
              "After this a program starts no more kernels while another waits");
  keys.number("mps.switch_us", config.mps.switch_us, 25, {0, 1'000'000}, "us",
              "To pass the chip from one program to the next");
  keys.number("mps.server_us", config.mps.server_us, 5, {0, 1'000'000}, "us",
              "For Pascal's server process to pass one launch on");
  return keys;
}

isa::Target target_of(const Config& config) {
  // The same for every engine and every RTL, so that they all run the same code.
  constexpr unsigned kTypicalDepth = 4;
  isa::Target target{config.compute_capability, config.sm.registers_per_thread,
                     config.registers,          config.fused_fp32,
                     config.sfu_sqrt,           config.sfu_fixed_angle};
  target.register_banks = config.sm.register_banks;
  target.reserved_registers = config.sm.divergence == simt::Divergence::kStack ? 0 : 2;
  target.divergence = config.sm.divergence;
  target.guard_latency = config.sm.guard_clocks;
  target.constant_words = 512;  // the 2 KB of Volta's first constant cache
  for (unsigned i = 0; i < target.latency.size(); ++i) {
    target.latency[i] = kTypicalDepth + config.sm.units[i].delay;
  }
  return target;
}

isa::DispatchShape dispatch_shape(const Config& config) { return sm::Ports(config.sm).shape(); }

std::vector<units::Design> designs_of(const Config& config) {
  std::vector<units::Design> designs = sm::unit_designs(config.sm);
  designs.push_back(units::dispatch_design(dispatch_shape(config)));
  return designs;
}

}  // namespace warpglass::chip
