// The modelled SM.
//
// One scheduler clock, in order:
//   write back   results that are due reach the register file; those due next leave the scoreboard
//   dispatched   memory and control instructions that issued last clock read operands and execute
//   load/store   the load/store unit steps, and loads return
//   texture      so do the texture units
//   issue        decode fills the buffers, and the dispatch unit chooses; arithmetic starts
//   units        each busy execution unit gets its hot clocks
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "sc_models/sm/execute_stage.h"
#include "sc_models/sm/issue_waves.h"
#include "sc_models/sm/processor.h"
#include "sc_models/sm/retirement_port.h"
#include "sc_models/sm/texture_unit.h"
#include "tb/golden/execute.h"
#include "tb/monitor/monitor.h"

namespace warpglass::sm {

class alignas(64) Core final : public Processor {
 public:
  Core(const Context& context, unsigned index, memory::Link& link);

  void run(Cycle begin, Cycle end) override;
  void launch(const BlockLaunch& block) override;
  void resume(simt::Warp& warp, Cycle now) override;
  const std::vector<simt::Block*>& blocks() const override { return blocks_; }
  bool expects(const simt::Warp& warp) const override;
  std::uint64_t changes() const override { return load_store_.changes(); }
  void report(trace::Counters& counters) const override;
  trace::CacheCounts l1_counts(std::uint64_t kernel) const override {
    return load_store_.l1_counts(kernel);
  }
  void forget(std::uint64_t kernel) override { load_store_.forget(kernel); }
  trace::Log& log() override { return issue_.log(); }
  void open_retirement_port() override {
    retirement_ = std::make_unique<RetirementPort>(config_.warps, config_.hot_clocks_per_cycle);
  }
  std::vector<lockstep::SmEvent>& events() override { return retirement_->events(); }
  void peek(std::uint64_t address, std::span<std::uint8_t> bytes) const override {
    load_store_.peek(address, bytes);
  }

 private:
  // A memory or control instruction between issue and execution.
  struct Dispatched {
    simt::Warp* warp;
    const simt::Decoded* instruction;
    isa::LaneMask active;
  };
  struct Transfer : memory::Transaction {
    simt::Warp* owner;
    const simt::Decoded* instruction;
    isa::LaneMask lanes;
    isa::LaneMask predicate;  // a shuffle's
    bool is_tokens;           // of the stack, which `instruction` has filled or emptied
  };
  // When it is due: release `result`, or with none let the warp fetch.
  struct Timer {
    Cycle due;
    simt::Warp* warp;
    const simt::Decoded* result;
  };
  struct Unflushed {
    const simt::Grid* grid;
    unsigned resident = 0;
    std::uint64_t retired = 0;
    SlotMask slots = 0;
  };

  void step();
  Cycle find_next_cycle() const;

  void start_block(const BlockLaunch& launch);
  void retire_if_done(simt::Warp& warp);
  void report_flushed();
  void count_residency();

  void issue();
  void execute(const Dispatched& dispatched);
  Transfer& new_transfer(simt::Warp& warp, const simt::Decoded& instruction, isa::LaneMask lanes);
  void start_collective(simt::Warp& warp, const simt::Decoded& instruction, isa::LaneMask lanes);
  void move_tokens(simt::Warp& warp, const simt::Decoded& cause);
  void finish_tokens(const Transfer& transfer);
  bool must_drain(simt::Warp& warp) const;
  void post_mailbox(simt::Warp& warp);
  void try_flow(simt::Warp& warp);
  void finish_flow(simt::Warp& warp);
  Cycle after(unsigned hot_clocks) const;
  void start_timer(Cycle due, simt::Warp& warp, const simt::Decoded* result);
  void step_timers();
  void step_load_store();
  void step_textures();
  bool memory_port_is_full() const { return load_store_.full() || texture_.full(); }
  void complete(simt::Warp& warp);
  void note_retired(const simt::Party& done, std::uint32_t turn = 0) {
    if (retirement_) retirement_->retire(done, now_, turn);
  }

  void log_issue(const simt::Warp& warp, unsigned port);
  void log_transfer(const Transfer& transfer);
  void log_lookup(const simt::TextureAccess& access);

  const Config& config_;
  const memory::Config::Shared& banks_;
  const simt::Allocations& allocations_;
  const simt::Seat seat_;
  const Ports ports_;
  memory::LoadStoreUnit load_store_;
  memory::TextureUnit texture_;
  IssueStage issue_;
  ExecuteStage execute_;
  std::optional<IssueWaves> issue_waves_;
  std::unique_ptr<RetirementPort> retirement_;

  Cycle now_ = 0;
  std::deque<BlockLaunch> launches_;

  Pool<simt::MonitoredBlock> block_pool_;
  std::vector<simt::Block*> blocks_;
  std::vector<Unflushed> grids_;
  std::uint64_t grids_seen_ = 0;
  SlotMask free_slots_;
  SlotMask finished_ = 0;  // exited, in a block that has not
  SlotMask asleep_ = 0;    // every lane waits at a barrier
  SlotMask draining_ = 0;  // at an instruction that waits for the warp's earlier ones
  std::array<unsigned, isa::DispatchShape::kMaxWarps> in_flight_{};

  std::vector<Dispatched> dispatched_;
  std::vector<simt::Party> completed_;
  std::vector<Timer> timers_;  // the soonest last
  Cycle barrier_free_ = 0;
  Pool<Transfer> transfers_;

  std::uint64_t issue_cycles_ = 0;
  std::uint64_t token_transfers_ = 0;
  std::uint64_t resident_cycles_ = 0;
  std::uint64_t resident_warp_cycles_ = 0;
  Cycle counted_until_ = 0;
};

}  // namespace warpglass::sm
