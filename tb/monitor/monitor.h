// Names a program's mistakes, by watching the golden simulator's state of one block. So it does not
// matter who drives that state: the modelled SM, the functional engine, or the retirement checker.
// Each kind of mistake has a watch of its own; this class only hands them the events.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "tb/golden/block.h"
#include "tb/monitor/absence_watch.h"
#include "tb/monitor/memory_watch.h"
#include "tb/monitor/shared_watch.h"
#include "tb/monitor/spin_watch.h"

namespace warpglass::simt {

class Monitor final : public Observer {
 public:
  // The blocks of one SM share their `warnings`.
  Monitor(const Allocations& allocations, Warnings& warnings)
      : allocations_(allocations), warnings_(warnings), absences_(warnings) {}

  // The warp's block must have a Monitor as its observer.
  static Monitor& of(const Warp& warp) { return static_cast<Monitor&>(warp.observer()); }

  SpinWatch& spin_watch(const Warp& warp) { return warps_[warp.index()].spin; }
  const AbsenceWatch& absences() const { return absences_; }

 private:
  struct WarpWatches {
    SpinWatch spin;
    UnsetValues unset;
  };

  void on_start(Block& block) override;
  void on_issue(Warp& warp) override;
  void on_operands(const Warp& warp, const Decoded& instruction,
                   const isa::Operands& operands) override;
  void on_access(const Party& party, const Access& access, const Extent& extent) override;
  void on_stray_read(const Party& party, const std::function<std::string()>& what) override;
  void on_texture(const Party& party, const isa::TextureDescriptor& texture) override;
  void on_watched_texel(const Party& party, std::uint64_t address) override;
  void on_collective(const Party& party, const isa::Row& masks) override;
  void on_barrier(const Party& party, unsigned id, bool is_for_all) override;
  void on_release(unsigned id, std::uint32_t warps, bool is_for_all) override;
  void on_exit(const Party& party) override { absences_.note_exit(party); }
  void on_backward_jump(const Warp& warp) override { spin_watch(warp).note_loop(warp); }
  void on_clock_read(const Warp& warp) override { spin_watch(warp).note_clock_read(); }
  void on_stop(Warp& warp) override;

  UnsetValues& unset_values(const Warp& warp) { return warps_[warp.index()].unset; }

  const Allocations& allocations_;
  Warnings& warnings_;
  std::vector<WarpWatches> warps_;
  MemoryWatch memory_;
  AbsenceWatch absences_;
  std::optional<SharedWatch> races_;  // on request
  std::array<Party, Block::kBarriers> first_at_barrier_;
};

// Lists the lanes of an access that go to watched memory. `global` is not empty.
void note_touches(const Decoded& instruction, LaneMask global, const Touch::Addresses& addresses,
                  const Allocations& allocations, Warnings& warnings);
void note_touch_of_texel(const Party& party, std::uint64_t address, Warnings& warnings);

// What an engine runs.
class MonitoredBlock : public Block {
 public:
  MonitoredBlock(Divergence divergence, const Allocations& allocations, Warnings& warnings)
      : Block(divergence), monitor_(allocations, warnings) {
    set_observer(monitor_);
  }

 private:
  Monitor monitor_;
};

}  // namespace warpglass::simt
