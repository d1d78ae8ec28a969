#include "tb/benches/sm/whole/program_run.h"

#include <algorithm>
#include <functional>

#include "tb/benches/sm/whole/block_launcher.h"
#include "tb/benches/sm/whole/mock_l2.h"
#include "tb/benches/sm/whole/mock_services.h"

namespace warpglass::benches {
namespace {

using sm_pins::Flight;
using sm_pins::RtlSm;
using Seen = WholeCoverage::Surroundings;

constexpr unsigned kMegahertz = 700;

// An SM that says it is idle is clocked for so long, to see if it is, and then left alone, as the
// chip leaves it.
constexpr unsigned kIdleClocksWatched = 64;
constexpr unsigned kMostClocksToComeToRest = 20'000;
// The checker waits for a warp's slow loads, but never for this many instructions.
constexpr std::uint64_t kMostUnchecked = 200'000;

class ProgramRun : public sm_pins::Listener {
 public:
  ProgramRun(const SmDut& dut, const Assembly& program, std::uint64_t seed, WholeCoverage& coverage,
             Result& result)
      : coverage_(coverage),
        result_(result),
        random_(~seed),  // not the numbers that made the program
        image_(program, dut.shape),
        checker_({1, dut.shape.warps, isa::Divergence::kStack, kMegahertz, DeviceImage::kBytes},
                 image_.allocations()),
        sm_(dut.power_up(seed), dut.shape, {0, 1, 0, dut.shape.warps}, image_.allocations(), *this),
        launcher_(image_, dut.shape, sm_, random_),
        l2_(image_, checker_, random_, std::bind_front(&ProgramRun::reply, this)),
        services_(image_, sm_, random_) {}

  void run() {
    while (!launcher_.is_done() || !sm_.is_empty()) step();
    come_to_rest();
    check_counter(RtlSm::kGlobalAccess, "global", global_accesses_);
    check_counter(RtlSm::kSharedAccess, "shared", shared_accesses_);
    check_counter(RtlSm::kLocalAccess, "local", local_accesses_);
    coverage_.sample_counters(sm_);
  }

 private:
  // ---- A clock ----

  void step() {
    launcher_.clock(now_);
    l2_.run_until(now_);
    services_.run_until(now_);
    sm_.hold_back(held_ = {request_stalls_.at(now_), lookup_stalls_.at(now_), full_.at(now_)});
    if (!sm_.is_idle()) {
      idle_clocks_ = 0;
      clock_sm();
    } else if (++idle_clocks_ <= kIdleClocksWatched) {
      clock_idle_sm();
    }
    ++now_;
    if (!sm_.events().empty()) check();
    if (sm_.has_stopped()) {
      check();  // a wrong value may be the cause
      throw sm_.stop_error(now_ - 1);
    }
    result_.count_clock();
  }

  void clock_sm() {
    sm_.clock({.nanoseconds = now_ * 1000 / kMegahertz, .clock = now_});
    was_held_ = held_;
  }

  void clock_idle_sm() {
    if (idle_clocks_ == 1 && sm_.awaits_answers()) coverage_.sample(Seen::kIdleWhileWaiting);
    const std::uint64_t before = signs_of_life();
    clock_sm();
    if (sm_.is_idle() && signs_of_life() == before) return;
    throw RtlError(
        "wrong RTL at cycle {}: idle_o has been high since cycle {}, and no input has changed, but "
        "the SM has gone on working",
        now_, now_ + 1 - idle_clocks_);
  }

  std::uint64_t signs_of_life() const {
    std::uint64_t signs = taken_ + sm_.retirement().progress() + sm_.retirement().blocks().size();
    for (unsigned i = 0; i < RtlSm::kCounters; ++i) signs += sm_.count(RtlSm::Counter{i});
    return signs;
  }

  // ---- Checks ----

  void check() {
    for (const lockstep::SmEvent& event : sm_.events()) checker_.take(0, event);
    sm_.events().clear();
    const std::uint64_t before = checker_.checked();
    checker_.check(now_);
    result_.cases += checker_.checked() - before;
    if (retired_ - checker_.checked() > kMostUnchecked) fail_unchecked();
  }

  void come_to_rest() {
    for (unsigned clocks = 0; !l2_.is_empty() || !sm_.is_idle(); ++clocks) {
      if (clocks == kMostClocksToComeToRest) {
        throw RtlError(
            "wrong RTL at cycle {}: the SM has been empty for {} clocks, and is not idle", now_,
            clocks);
      }
      step();
    }
    check();
    checker_.check_at_rest(now_);
    if (retired_ != checker_.checked()) fail_unchecked();
  }

  void check_counter(RtlSm::Counter counter, const char* space, std::uint64_t seen) const {
    if (sm_.count(counter) == seen) return;
    throw RtlError("wrong RTL at cycle {}: counters_o has {} {} accesses, but there were {}", now_,
                   sm_.count(counter), space, seen);
  }

  [[noreturn]] void fail_unchecked() const {
    throw RtlError(
        "wrong RTL at cycle {}: {} instructions have retired, but one that comes before them has "
        "not",
        now_, retired_ - checker_.checked());
  }

  // ---- What passes the ports ----

  void on_start(simt::Warp& warp) override {
    coverage_.sample_start(warp, sm_, launcher_.l1_size());
  }
  void on_take(const Flight& flight) override {
    ++taken_;
    coverage_.sample_take(flight);
  }
  void on_access(const Flight& flight) override {
    global_accesses_ += flight.record.global != 0 ? 1 : 0;
    shared_accesses_ += flight.record.shared != 0 ? 1 : 0;
    local_accesses_ += flight.record.local != 0 ? 1 : 0;
  }
  void on_retire(const Flight& flight) override {
    ++retired_;
    coverage_.sample_retirement(flight, sm_);
  }
  void on_request(const sm_pins::Request& request) override {
    if (was_held_.requests) coverage_.sample(Seen::kRequestHeldBack);
    l2_.take(request, now_);
  }
  void on_lookup(const sm_pins::Lookup& lookup) override {
    if (held_.texture_full) coverage_.sample(Seen::kTextureFull);
    services_.take(lookup, now_);
  }
  void on_call(const Flight& /*sys*/) override { services_.take_call(now_); }

  void reply(const sm_pins::Request& request, const isa::Row& data) {
    if (request.number < newest_answered_) coverage_.sample(Seen::kRepliesOutOfOrder);
    newest_answered_ = std::max(newest_answered_, request.number);
    sm_.reply(request, data);
  }

  WholeCoverage& coverage_;
  Result& result_;
  Random random_;
  DeviceImage image_;
  lockstep::RetirementChecker checker_;
  RtlSm sm_;
  BlockLauncher launcher_;
  MockL2 l2_;
  MockServices services_;
  StallBursts request_stalls_{random_}, lookup_stalls_{random_}, full_{random_};
  RtlSm::Backpressure held_, was_held_;

  Clock now_ = 0;
  unsigned idle_clocks_ = 0;
  std::uint64_t taken_ = 0, retired_ = 0, newest_answered_ = 0;
  std::uint64_t global_accesses_ = 0, shared_accesses_ = 0, local_accesses_ = 0;
};

}  // namespace

void run_program(const SmDut& dut, const Assembly& program, std::uint64_t seed,
                 WholeCoverage& coverage, Result& result) {
  ProgramRun(dut, program, seed, coverage, result).run();
}

}  // namespace warpglass::benches
