#include "sc_models/chip/occupancy.h"

#include <algorithm>

#include "tb/golden/warp.h"

namespace warpglass::chip {
namespace {

constexpr unsigned kMaxLocalBytes = 512 << 10;  // a thread, as in CUDA

unsigned round_up(unsigned value, unsigned unit) { return (value + unit - 1) / unit * unit; }

bool within(simt::Dim3 size, simt::Dim3 limit) {
  return size.x - 1 < limit.x && size.y - 1 < limit.y && size.z - 1 < limit.z;
}

bool block_is_legal(const Config& config, simt::Dim3 block) {
  return within(block, max_block(config)) && block.count() <= max_block(config).x;
}

bool shared_is_legal(const Config& config, const simt::Launch& launch) {
  const unsigned limit = max_shared_bytes(config, launch.large_shared);
  return launch.dynamic_shared_bytes <= limit &&
         launch.kernel->shared_bytes + launch.dynamic_shared_bytes <= limit;
}

// Sets block.registers, and returns how many blocks the register file holds.
unsigned fit_registers(const Config& config, unsigned per_thread, Resources& block) {
  const unsigned per_warp = std::max(per_thread, 1U) * isa::kWarpSize;
  if (config.register_allocation == RegisterAllocation::kByBlock) {
    block.registers = round_up(round_up(block.warps, 2) * per_warp, config.register_unit);
    return config.registers / block.registers;
  }
  // A warp's registers all lie in its own scheduler's part of the file.
  const unsigned allocated = round_up(per_warp, config.register_unit);
  block.registers = allocated * block.warps;
  return config.registers / config.sm.schedulers / allocated * config.sm.schedulers / block.warps;
}

unsigned choose_shared_kb(const Config& config, simt::CachePreference preference,
                          unsigned block_bytes, unsigned blocks) {
  const std::vector<unsigned>& sizes = config.memory.shared.sizes_kb;
  unsigned wanted = sizes.back() << 10;
  if (preference == simt::CachePreference::kL1) wanted = block_bytes;
  if (preference == simt::CachePreference::kEqual) wanted = std::max(block_bytes, wanted / 2);
  if (preference == simt::CachePreference::kNone &&
      config.shared_default == SharedDefault::kFitted) {
    wanted = block_bytes * blocks;
  }
  const auto enough =
      std::ranges::find_if(sizes, [wanted](unsigned kb) { return kb << 10 >= wanted; });
  return enough == sizes.end() ? sizes.back() : *enough;
}

// For a block that takes more registers than an SM has.
std::string register_advice(const Config& config, const simt::Launch& launch) {
  const auto fits = [&](unsigned per_thread, unsigned warps) {
    Resources block{.warps = warps};
    return fit_registers(config, per_thread, block) != 0;
  };
  const unsigned warps = round_up(launch.block.count(), isa::kWarpSize) / isa::kWarpSize;
  unsigned most_warps = warps, most_registers = launch.kernel->registers;
  while (most_warps != 0 && !fits(launch.kernel->registers, most_warps)) --most_warps;
  while (most_registers != 0 && !fits(most_registers, warps)) --most_registers;
  return fmt::format(
      "\n  use blocks of at most {} threads, or limit the kernel's registers with "
      "__launch_bounds__({}) or -maxrregcount={}",
      most_warps * isa::kWarpSize, launch.block.count(), most_registers);
}

}  // namespace

simt::Dim3 max_block(const Config& config) {
  const unsigned threads = std::min(config.threads_per_block, config.sm.warps * isa::kWarpSize);
  return {threads, threads, 64};
}

simt::Dim3 max_grid(const Config& config) { return {config.grid_width, 65535, 65535}; }

unsigned max_shared_bytes(const Config& config, bool on_request) {
  const unsigned all = config.memory.shared.sizes_kb.back();
  return (on_request ? all : std::min(all, config.shared_per_block_kb)) << 10;
}

Occupancy occupancy(const Config& config, const simt::Launch& launch) {
  if (!block_is_legal(config, launch.block) || !shared_is_legal(config, launch)) return {};
  Occupancy result;
  Resources& block = result.block;
  block.blocks = 1;
  block.warps = round_up(launch.block.count(), isa::kWarpSize) / isa::kWarpSize;
  block.shared_bytes =
      round_up(launch.kernel->shared_bytes + launch.dynamic_shared_bytes, config.shared_unit_bytes);
  Resources& room = result.room;
  room = {config.blocks_per_sm, config.sm.warps / block.warps,
          fit_registers(config, launch.kernel->registers, block)};
  result.blocks = std::min({room.blocks, room.warps, room.registers});
  result.shared_kb =
      choose_shared_kb(config, launch.cache_preference, block.shared_bytes, result.blocks);
  if (block.shared_bytes != 0) {
    room.shared_bytes = (result.shared_kb << 10) / block.shared_bytes;
    result.blocks = std::min(result.blocks, room.shared_bytes);
  }
  return result;
}

void check_launch(const Config& config, const simt::Launch& launch) {
  using simt::FaultKind;
  using simt::to_string;
  const isa::Kernel& kernel = *launch.kernel;
  const auto refuse = [&](FaultKind kind, const std::string& why) {
    throw simt::Fault(kind,
                      fmt::format("{}: cannot launch kernel {} with grid {} and block {} on {}: {}",
                                  kernel.place(0), kernel.name, to_string(launch.grid),
                                  to_string(launch.block), config.name, why));
  };
  if (!block_is_legal(config, launch.block)) {
    refuse(FaultKind::kInvalidLaunch,
           fmt::format("a block has 1 to {} threads, within {}", max_block(config).x,
                       to_string(max_block(config))));
  }
  if (!within(launch.grid, max_grid(config))) {
    refuse(FaultKind::kInvalidLaunch, "a grid is from (1,1,1) to " + to_string(max_grid(config)));
  }
  if (!shared_is_legal(config, launch)) {
    refuse(FaultKind::kInvalidLaunch,
           fmt::format(
               "a block needs {} static and {} dynamic bytes of shared memory, and may have {}",
               kernel.shared_bytes, launch.dynamic_shared_bytes,
               max_shared_bytes(config, launch.large_shared)));
  }
  if (kernel.max_threads != 0 && launch.block.count() > kernel.max_threads) {
    refuse(FaultKind::kInvalidLaunch,
           fmt::format("its launch bounds allow {} threads a block", kernel.max_threads));
  }
  if (kernel.local_bytes > kMaxLocalBytes) {
    refuse(FaultKind::kLaunchResources,
           fmt::format("a thread needs {} bytes of local memory, and may have {}",
                       kernel.local_bytes, kMaxLocalBytes));
  }
  if (const Occupancy fit = occupancy(config, launch); fit.blocks == 0) {
    refuse(
        FaultKind::kLaunchResources,
        fmt::format("at {} registers a thread, a block takes {} registers and {} bytes of shared "
                    "memory, which do not fit an SM's {} registers and {} bytes{}",
                    kernel.registers, fit.block.registers, fit.block.shared_bytes, config.registers,
                    fit.shared_kb << 10,
                    fit.room.registers == 0 ? register_advice(config, launch) : ""));
  }
}

}  // namespace warpglass::chip
