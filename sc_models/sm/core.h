// The SM itself, as plain C++ that never calls SystemC. It runs one quantum at a time, and deals
// with the rest of the chip only between quanta, so SMs can run side by side.
//
// One scheduler clock, in order:
//   write back   results that are due reach the register file; those due next leave the scoreboard
//   dispatched   memory and control instructions that issued last clock read operands and execute
//   load/store   the load/store unit steps, and loads return
//   texture      so do the texture units
//   issue        decode fills the buffers, and the dispatch unit chooses; arithmetic enters its
//   unit units        each busy execution unit gets its hot clocks
#pragma once

#include <algorithm>
#include <deque>
#include <exception>
#include <memory>
#include <optional>
#include <vector>

#include "sc_models/sm/execute_stage.h"
#include "sc_models/sm/issue_waves.h"
#include "sc_models/sm/retirement_port.h"
#include "sc_models/sm/texture_unit.h"
#include "tb/golden/execute.h"
#include "tb/monitor/monitor.h"

namespace warpglass::sm {

struct BlockLaunch {
  Cycle cycle;
  const simt::Grid* grid;
  std::uint64_t index;
  unsigned shared_kb;                  // how the SM's memory is split while the block runs
  simt::Exchange* exchange = nullptr;  // of a shader
};

// What happened in a quantum. The chip takes it between quanta.
struct Outbox {
  // A block has ended, and its place is free.
  struct Retired {
    const simt::Grid* grid;
    simt::Work work;
    simt::Exchange* exchange;
  };
  // This many retired blocks' stores have all been acknowledged.
  struct Flushed {
    const simt::Grid* grid;
    std::uint64_t blocks;
    Cycle cycle;
  };
  std::vector<Retired> retired;
  std::vector<Flushed> flushed;
  std::vector<simt::Warp*> host_calls;
  simt::Warnings warnings;
  std::exception_ptr error;  // the core has stopped for good
  Cycle error_cycle = 0;

  bool empty() const {
    return retired.empty() && flushed.empty() && host_calls.empty() && warnings.fresh.empty() &&
           !error;
  }
};

class Core {
 public:
  struct Context {
    const Config& config;
    const memory::Config& memory;
    const simt::Allocations& allocations;
    units::Library& library;
    unsigned sms;
  };

  Core(const Context& context, unsigned index, memory::Link& link);

  void run(Cycle begin, Cycle end);

  // Between quanta.
  void launch(const BlockLaunch& block);
  void wake() { wake_at(0); }
  void wake_at(Cycle cycle) { next_cycle_ = std::min(next_cycle_, cycle); }
  bool is_due(Cycle end) const { return next_cycle_ < end; }
  Outbox& outbox() { return outbox_; }
  // The host has served the SYS that the warp waits at.
  void resume(simt::Warp& warp, Cycle now);
  const std::vector<simt::Block*>& blocks() const { return blocks_; }
  // Whether a result, an instruction or an acknowledgement is on its way to the warp.
  bool expects(const simt::Warp& warp) const;
  std::uint64_t changes() const { return load_store_.changes(); }
  void report(trace::Counters& counters) const;
  trace::CacheCounts l1_counts(std::uint64_t kernel) const { return load_store_.l1_counts(kernel); }
  void forget(std::uint64_t kernel) { load_store_.forget(kernel); }
  trace::Log& log() { return issue_.log(); }
  // Before the first launch. The port is null without it.
  void open_retirement_port() {
    retirement_ = std::make_unique<RetirementPort>(config_.warps, config_.hot_clocks_per_cycle);
  }
  RetirementPort* retirement_port() { return retirement_.get(); }
  // Overlays what this SM has written, and the L2 does not yet hold.
  void peek(std::uint64_t address, std::span<std::uint8_t> bytes) const {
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
  Cycle next_cycle_ = memory::kNever;
  std::deque<BlockLaunch> launches_;
  Outbox outbox_;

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
