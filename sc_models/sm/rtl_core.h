// An SM that is RTL from fetch to its memory port. This only moves pins, and serves the ports: with
// the chip's link, the modelled texture units, and the host. No result passes from the golden
// simulator to the RTL. docs/sm/running.md has the rules.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "sc_models/sm/issue_waves.h"
#include "sc_models/sm/processor.h"
#include "sc_models/sm/rtl_log.h"
#include "sc_models/sm/rtl_memory_port.h"
#include "sc_models/sm/texture_unit.h"

namespace warpglass::sm {

// How the RTL's data array is divided when shared memory has so much of it. The L1's sets are as
// many as fit, and need not be the power of two that the RTL can have.
struct ArraySplit {
  unsigned shared_rows, sets, ways;
};
ArraySplit split_of(const memory::Config::L1& l1, unsigned shared_kb);

class alignas(64) RtlCore final : public Processor, private sm_pins::Listener {
 public:
  RtlCore(const Context& context, unsigned index, memory::Link& link);

  void run(Cycle begin, Cycle end) override;
  void launch(const BlockLaunch& block) override;
  void resume(simt::Warp& warp, Cycle now) override;
  const std::vector<simt::Block*>& blocks() const override;
  bool expects(const simt::Warp& warp) const override;
  std::uint64_t changes() const override { return 0; }  // the pins do not show them
  void report(trace::Counters& counters) const override;
  trace::CacheCounts l1_counts(std::uint64_t kernel) const override;
  void forget(std::uint64_t kernel) override;
  trace::Log& log() override { return log_.log(); }
  void open_retirement_port() override {}
  std::vector<lockstep::SmEvent>& events() override { return sm_ ? sm_->events() : no_events_; }
  void peek(std::uint64_t address, std::span<std::uint8_t> bytes) const override;

 private:
  struct Waiting {
    Cycle cycle;
    sm_pins::Job job;
  };

  // The texture units tell the observer of a lookup's warp which watched texels they will read.
  struct TexelWatch final : simt::Observer {
    explicit TexelWatch(simt::Warnings& to) : warnings(to) {}
    void on_watched_texel(const simt::Party& party, std::uint64_t address) override;
    simt::Warnings& warnings;
  };

  void load();
  void step();
  void step_textures();
  Cycle find_next_cycle() const;
  void count_residency();
  void work_for(std::uint64_t kernel);
  trace::CacheCounts uncharged() const;

  void on_new_place(simt::Block& block) override { block.set_observer(texel_watch_); }
  void on_start(simt::Warp& warp) override;
  void on_take(const sm_pins::Flight& flight) override;
  void on_access(const sm_pins::Flight& flight) override;
  void on_retire(const sm_pins::Flight& flight) override;
  void on_block_end(simt::Block& block, simt::Exchange* exchange) override;
  void on_request(const sm_pins::Request& request) override { memory_.send(request, *sm_, now_); }
  void on_lookup(const sm_pins::Lookup& lookup) override;
  void on_call(const sm_pins::Flight& sys) override;
  void on_grid_end(const simt::Grid& grid, std::uint64_t blocks) override;

  const Context context_;
  const simt::Seat seat_;
  memory::Link& link_;
  RtlMemoryPort memory_;
  memory::LoadStoreUnit texture_cache_;  // no other part of it is used
  memory::TextureUnit texture_;
  TexelWatch texel_watch_{outbox_.warnings};
  RtlLog log_;
  std::optional<sm_pins::RtlSm> sm_;  // from the first launch on
  units::Waves* waves_ = nullptr;
  std::optional<IssueWaves> issue_waves_;
  std::vector<lockstep::SmEvent> no_events_;

  Cycle now_ = 0;
  std::deque<Waiting> launches_;
  std::deque<sm_pins::Ticket> lookups_;            // in the texture units, which keep their order
  std::map<const simt::Program*, bool> programs_;  // that it has run, and whether each has a SYS
  SlotMask calls_host_ = 0;
  std::uint64_t grids_seen_ = 0;

  std::map<std::uint64_t, trace::CacheCounts> l1_by_kernel_;
  trace::CacheCounts l1_charged_;
  std::array<std::uint64_t, isa::kUnitNames.size()> taken_{};  // by unit
  std::uint64_t retired_ = 0, clocks_ = 0;
  unsigned resident_warps_ = 0;
  std::uint64_t resident_cycles_ = 0, resident_warp_cycles_ = 0;
  Cycle counted_until_ = 0;
};

}  // namespace warpglass::sm
