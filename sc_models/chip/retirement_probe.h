// Joins a chip's SMs and its L2 to the retirement checker. It only listens.
//
// An SM in RTL cannot diagnose its program, so the golden simulator does that as it follows.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sc_models/chip/gpu.h"
#include "tb/lockstep/retirement_checker.h"

namespace warpglass::chip {

class RetirementProbe {
 public:
  struct Options {
    bool all_sms = false;  // or only those in RTL
    // If not, a difference stops nothing: the golden simulator gives up following.
    bool judges = true;
    unsigned approximate_units = 0;
    lockstep::ErrorTally* errors = nullptr;
    lockstep::RetirementChecker::MakeObserver make_observer = {};  // for the modelled SMs
  };

  RetirementProbe(const Config& config, const simt::Allocations& allocations, Gpu& gpu,
                  Options options);

  // Between quanta, with every SM at `now`. These throw WrongRtl, or the program's Fault.
  void check(memory::Cycle now);
  void check_at_rest(memory::Cycle now) const;
  void end_kernels();

  // Of the SMs in RTL. The chip takes `fresh` and `written` after each check().
  simt::Warnings& warnings() { return warnings_; }
  // As RetirementChecker's, for the watchdog. Once it has given up, there is always a change.
  std::vector<simt::Block*> blocks(unsigned sm) const;
  bool lags(const simt::Warp& warp) const { return checker_->lags(warp); }
  std::uint64_t changes(memory::Cycle now) const { return checker_ ? checker_->changes() : now; }

  std::uint64_t checked() const { return options_.judges ? checker_->checked() : 0; }
  void report(trace::Counters& counters) const;

 private:
  // A write that has reached the L2 before the golden simulator has come to it.
  struct EarlyWrite {
    std::uint32_t turn;
    std::uint64_t line;
    memory::ByteMask bytes;
  };

  bool follows(unsigned sm) const { return options_.all_sms || gpu_.sms()[sm]->is_rtl(); }
  std::unique_ptr<simt::Observer> make_observer(unsigned sm);
  void take(const memory::L2Ledger::Write& write);
  void follow(memory::Cycle now);
  void mark_early_writes(unsigned sm);
  lockstep::Clock clock() const { return gpu_.this_cycle() * hot_clocks_per_cycle_; }

  Gpu& gpu_;
  const simt::Allocations& allocations_;
  const Options options_;
  const unsigned hot_clocks_per_cycle_;
  simt::Warnings warnings_;
  std::optional<lockstep::RetirementChecker> checker_;
  std::vector<std::vector<EarlyWrite>> early_writes_;  // by SM
};

}  // namespace warpglass::chip
