#include "tb/monitor/monitor.h"

#include <algorithm>
#include <utility>

#include "base/simt/host.h"
#include "tb/golden/execute.h"
#include "tb/monitor/deadlock.h"

namespace warpglass::simt {

void Monitor::on_start(Block& block) {
  const Grid& grid = block.grid();
  warps_.resize(std::max(warps_.size(), block.warps().size()));
  for (const Warp& warp : block.warps()) {
    spin_watch(warp).stop();
    unset_values(warp).clear();
  }
  memory_.start(grid, block.is_shader());
  absences_.start(block.warps().size());
  races_.reset();
  if (grid.checks.races && grid.shared_bytes != 0) races_.emplace(grid);
  first_at_barrier_ = {};
}

// A warp is traced only while it holds an unset value.
void Monitor::on_issue(Warp& warp) {
  UnsetValues& unset = unset_values(warp);
  if (unset.any()) unset.note_issue(warp);
  warp.trace(unset.any());
}

void Monitor::on_operands(const Warp& warp, const Decoded& instruction,
                          const isa::Operands& operands) {
  unset_values(warp).note_operands(instruction, operands, warp.predicates());
}

void Monitor::on_access(const Party& party, const Access& access, const Extent& extent) {
  Warp& warp = *party.warp;
  UnsetValues& unset = unset_values(warp);
  memory_.note_access({warp, *party.instruction, access, extent, unset, warnings_}, allocations_);
  warp.trace(unset.any());
  if (races_) races_->note_access(warp, *party.instruction, access, warnings_);
  if (access.global == 0) return;
  if (allocations_.watches_any()) {
    note_touches(*party.instruction, access.global, access.address, allocations_, warnings_);
  }
  warnings_.announce_access();
}

void note_touches(const Decoded& instruction, LaneMask global, const Touch::Addresses& addresses,
                  const Allocations& allocations, Warnings& warnings) {
  LaneMask touching = global;
  // Lanes nearly always lie close together, and then in one allocation.
  const std::uint64_t first = addresses[std::countr_zero(touching)];
  if (!allocations.is_watched(first)) {
    for (const unsigned lane : isa::each_bit(global)) {
      const std::uint64_t address = addresses[lane];
      if ((address ^ first) < kAllocationAlignment || !allocations.is_watched(address)) {
        touching &= ~isa::lane_bit(lane);
      }
    }
  }
  if (touching != 0) warnings.touches.push_back({&instruction, touching, addresses});
}

void Monitor::on_stray_read(const Party& party, const std::function<std::string()>& what) {
  warnings_.raise(party, what);
}

void Monitor::on_texture(const Party& party, const isa::TextureDescriptor& texture) {
  if (!allocations_.written(texture.address - isa::kGlobalWindow, 1)->none()) return;
  warnings_.raise(party, [&] {
    return fmt::format("uninitialised read of a texture at {:#x}: nothing has written any of it",
                       texture.address);
  });
}

void Monitor::on_watched_texel(const Party& party, std::uint64_t address) {
  note_touch_of_texel(party, address, warnings_);
}

void note_touch_of_texel(const Party& party, std::uint64_t address, Warnings& warnings) {
  std::vector<Touch>& touches = warnings.touches;
  if (!touches.empty() && touches.back().instruction == party.instruction &&
      (touches.back().addresses[0] ^ address) < kWatchedPageBytes) {
    return;
  }
  touches.push_back({party.instruction, party.lanes});
  touches.back().addresses.fill(address);
  warnings.announce_access();
}

void Monitor::on_collective(const Party& party, const isa::Row& masks) {
  Warp& warp = *party.warp;
  if (races_ && party.instruction->opcode != isa::Opcode::BRDIV) races_->note_meeting(warp.index());
  absences_.note_collective(party, masks, unset_values(warp));
  warp.trace(unset_values(warp).any());
}

void Monitor::on_barrier(const Party& party, unsigned id, bool is_for_all) {
  Party& first = first_at_barrier_[id];
  if (first.lanes == 0) first = party;
  if (is_for_all) absences_.note_barrier(party, first);
}

void Monitor::on_release(unsigned id, std::uint32_t warps, bool is_for_all) {
  const Party first = std::exchange(first_at_barrier_[id], {});
  if (is_for_all) absences_.note_release(first);
  if (races_) races_->note_barrier(is_for_all ? ~0U : warps);
}

// If every thread that is left in the block waits for another, there is no need to wait and see.
void Monitor::on_stop(Warp& warp) {
  const auto can_run = [](const Warp& each) {
    return each.flow().active() != 0 || each.flow().transfer();
  };
  Block* const block = &warp.block();
  if (!block->has_exited() && std::ranges::none_of(block->warps(), can_run)) {
    throw deadlock_fault({&block, 1});
  }
}

}  // namespace warpglass::simt
