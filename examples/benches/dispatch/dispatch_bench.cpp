// A pin-level bench for GF100's dispatch unit, rtl/dispatch/dispatch_unit.sv.
//
// The bench stands in for the SM, so it is a closed loop. On each falling edge the monitor reads
// what issues, the scoreboard checks it, and the driver answers with offers and releases.
#include <fmt/core.h>
#include <verilated_vcd_sc.h>

#include <bit>
#include <map>
#include <optional>
#include <random>
#include <systemc>
#include <vector>

#include "Vdispatch_unit.h"
#include "tb/lockstep/issue_checker.h"
#include "tb/pins/dispatch_pins.h"

using namespace sc_core;
using namespace warpglass;
using sc_dt::sc_bv;
namespace encode = units::dispatch_pins;

// The RTL's default parameters. Its ports are branch, cores, SFU and load/store.
constexpr isa::DispatchShape kShape{.schedulers = 2,
                                    .warps = 48,
                                    .registers = 64,
                                    .ports = 4,
                                    .shared_ports = 0b1100,
                                    .issue_width = 1,
                                    .policy = isa::IssuePolicy::kGreedyThenOldest};
constexpr unsigned kLanes = 4;  // of offers, and of releases: two for each scheduler
constexpr unsigned kCores = 1, kSfu = 2;
constexpr unsigned kClocks = 5000;

// An input that is driven one lane at a time.
template <int kWidth>
class LaneSignal : public sc_signal<sc_bv<kLanes * kWidth>> {
 public:
  void drive(unsigned lane, sc_dt::uint64 value) {
    bits_.range(kWidth * (lane + 1) - 1, kWidth * lane) = value;
    this->write(bits_);
  }

 private:
  sc_bv<kLanes * kWidth> bits_;
};

struct Pins {
  sc_clock clk{"clk", 1, SC_NS};
  sc_signal<bool> rst_n, round_robin, idle;
  sc_signal<sc_bv<kShape.ports>> stalled_ports;
  LaneSignal<1> offer_valid, offer_new, release_valid;
  LaneSignal<8> offer_slot, release_slot;
  LaneSignal<encode::kFootprintBits> offer_footprint;
  LaneSignal<encode::kDemandBits> offer_demand;
  LaneSignal<encode::kWritesBits> release_writes;
  sc_signal<sc_bv<kShape.schedulers>> issue_valid;
  sc_signal<sc_bv<kShape.schedulers * 8>> issue_slot, issue_port;
};

class Bench : public sc_module {
 public:
  SC_HAS_PROCESS(Bench);
  Bench(const sc_module_name& name, Pins& pins) : sc_module(name), pins_(pins) {
    SC_THREAD(run);
    sensitive << pins.clk.negedge_event();
  }

  unsigned issued = 0;
  std::string failure;

 private:
  void run() {
    pins_.round_robin = kShape.policy == isa::IssuePolicy::kRoundRobin;
    wait(2);
    pins_.rst_n = true;
    for (unsigned warp = 0; warp < kShape.warps; ++warp) {
      to_offer_[warp % kShape.schedulers].emplace(0, warp);
    }
    try {
      for (now_ = 0; now_ < kClocks; ++now_) {
        for (unsigned lane = 0; lane < kLanes; ++lane) drive_offer(lane);
        for (unsigned lane = 0; lane < kLanes; ++lane) drive_release(lane);
        wait();
        const std::vector<isa::Issue> issues = monitor();
        scoreboard_.clock(0, issues, pins_.idle);
        for (const isa::Issue issue : issues) execute(issue.warp);
      }
    } catch (const RtlError& error) {
      failure = error.what();
    }
    sc_stop();
  }

  // ---- Driver ----
  // Few registers, so that hazards are common. One core instruction in eight is FP64.
  isa::Offer random_instruction() {
    const auto any_register = [&] { return isa::Footprint::Range{std::uint8_t(random_() % 8), 1}; };
    const unsigned port = random_() % 2 == 0 ? kCores : random_() % kShape.ports;
    return {.footprint = {.reads = {any_register(), any_register()}, .write = any_register()},
            .ports = std::uint8_t(1U << port),
            .hold = std::uint8_t(port == kSfu ? 4 : 1),
            .exclusive = port == kCores && random_() % 8 == 0};
  }

  void drive_offer(unsigned lane) {
    const auto warp = take_due(to_offer_[lane / 2]);
    const bool is_new = warp && !offered_.contains(*warp);
    pins_.offer_valid.drive(lane, warp.has_value());
    pins_.offer_new.drive(lane, is_new);
    if (!warp) return;
    const isa::Offer& offer = offered_[*warp] = random_instruction();
    pins_.offer_slot.drive(lane, *warp / kShape.schedulers);
    pins_.offer_footprint.drive(lane, encode::footprint(offer.footprint));
    pins_.offer_demand.drive(lane, encode::demand(offer));
    scoreboard_.offer(*warp, {&offer, 1}, is_new);
  }

  void drive_release(unsigned lane) {
    const auto result = take_due(to_release_[lane / 2]);
    pins_.release_valid.drive(lane, result.has_value());
    if (!result) return;
    pins_.release_slot.drive(lane, result->warp / kShape.schedulers);
    pins_.release_writes.drive(lane, encode::writes(result->footprint));
    scoreboard_.release(result->warp, result->footprint);
  }

  void execute(unsigned warp) {
    const unsigned scheduler = warp % kShape.schedulers, latency = 1 + random_() % 40;
    to_offer_[scheduler].emplace(now_ + 1, warp);
    to_release_[scheduler].emplace(now_ + latency, Result{warp, offered_[warp].footprint});
    ++issued;
  }

  template <typename Event>
  std::optional<Event> take_due(std::multimap<unsigned, Event>& events) {
    if (events.empty() || events.begin()->first > now_) return std::nullopt;
    return events.extract(events.begin()).mapped();
  }

  // ---- Monitor ----
  std::vector<isa::Issue> monitor() const {
    std::vector<isa::Issue> issues;
    for (unsigned s = 0; s < kShape.schedulers; ++s) {
      if (!pins_.issue_valid.read()[s].to_bool()) continue;
      const unsigned slot = pins_.issue_slot.read().range(8 * s + 7, 8 * s).to_uint();
      const unsigned port = pins_.issue_port.read().range(8 * s + 7, 8 * s).to_uint();
      const unsigned warp = slot * kShape.schedulers + s;
      if (warp >= kShape.warps || !std::has_single_bit(port) || port >> kShape.ports != 0) {
        throw RtlError("there is no warp {} or no port {:#b}", warp, port);
      }
      issues.push_back({std::uint8_t(warp), std::uint8_t(std::countr_zero(port))});
    }
    return issues;
  }

  struct Result {
    unsigned warp;
    isa::Footprint footprint;
  };

  Pins& pins_;
  lockstep::IssueChecker scoreboard_{kShape};  // the rules of issue, and the golden scheduler
  std::mt19937 random_{1};
  unsigned now_ = 0;
  std::map<unsigned, isa::Offer> offered_;  // by warp

  // For each scheduler, by the clock in which they are due
  std::array<std::multimap<unsigned, unsigned>, kShape.schedulers> to_offer_;
  std::array<std::multimap<unsigned, Result>, kShape.schedulers> to_release_;
};

int sc_main(int, char**) {
  Verilated::traceEverOn(true);
  Pins pins;
  Bench bench("bench", pins);
  Vdispatch_unit dut("dut");
  dut.clk_i(pins.clk);
  dut.rst_ni(pins.rst_n);
  dut.round_robin_i(pins.round_robin);
  dut.stalled_ports_i(pins.stalled_ports);
  dut.offer_valid_i(pins.offer_valid);
  dut.offer_new_i(pins.offer_new);
  dut.offer_slot_i(pins.offer_slot);
  dut.offer_footprint_i(pins.offer_footprint);
  dut.offer_demand_i(pins.offer_demand);
  dut.release_valid_i(pins.release_valid);
  dut.release_slot_i(pins.release_slot);
  dut.release_writes_i(pins.release_writes);
  dut.issue_valid_o(pins.issue_valid);
  dut.issue_slot_o(pins.issue_slot);
  dut.issue_port_o(pins.issue_port);
  dut.idle_o(pins.idle);

  sc_start(SC_ZERO_TIME);  // waves can be attached only to a finished design
  VerilatedVcdSc waves;
  dut.trace(&waves, 99);
  waves.open("dispatch.vcd");
  sc_start();
  waves.close();
  dut.final();

  if (!bench.failure.empty()) {
    fmt::print("FAIL at {}: {}\n", sc_time_stamp().to_string(), bench.failure);
    return 1;
  }
  fmt::print("PASS: {} issues in {} clocks were the golden scheduler's. Waves: dispatch.vcd\n",
             bench.issued, kClocks);
  return 0;
}
