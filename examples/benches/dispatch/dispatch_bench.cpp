// A pin-level bench for GF100's dispatch unit, rtl/dispatch/dispatch_unit.sv.
//
// The bench stands in for the SM, so it is a closed loop. On each falling edge the monitor reads
// what issues, the scoreboard checks it, and the driver answers with instructions and releases.
#include <fmt/core.h>
#include <verilated_vcd_sc.h>

#include <bit>
#include <deque>
#include <map>
#include <random>
#include <systemc>
#include <utility>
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
                                    .exclusive_port = 0b0010,
                                    .write_entries = 40,
                                    .policy = isa::IssuePolicy::kGreedyThenOldest};
constexpr unsigned kLanes = kShape.schedulers, kSlots = kShape.warps / kShape.schedulers;
constexpr unsigned kCores = 1, kSfu = 2;
constexpr unsigned kClocks = 5000;

// An input that is driven one lane at a time.
template <int kWidth>
class LaneSignal : public sc_signal<sc_bv<kLanes * kWidth>> {
 public:
  void drive(unsigned lane, sc_dt::uint64 value, int lowest = 0, int width = kWidth) {
    bits_.range(kWidth * lane + lowest + width - 1, kWidth * lane + lowest) = value;
    this->write(bits_);
  }

 private:
  sc_bv<kLanes * kWidth> bits_;
};

struct Pins {
  sc_clock clk{"clk", 1, SC_NS};
  sc_signal<bool> rst_n, round_robin, idle;
  sc_signal<sc_bv<kShape.ports>> stalled_ports;
  LaneSignal<1> decode_valid, decode_launch, release_valid;
  LaneSignal<encode::kSlotBits> decode_slot;
  LaneSignal<encode::kInstructionBits> decode;
  LaneSignal<encode::kSlotBits + encode::kTagBits> release;
  sc_signal<sc_bv<kShape.warps>> decode_ready, at_barrier, awaits_fetch, awaits_result, awaits_load;
  sc_signal<sc_bv<kLanes * 2 * encode::kTagBits>> tags;
  sc_signal<sc_bv<kLanes>> issue_valid;
  sc_signal<sc_bv<kLanes * encode::kSlotBits>> issue_slot;
  sc_signal<sc_bv<kLanes * 8>> issue_port;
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
    try {
      for (now_ = 0; now_ < kClocks; ++now_) {
        for (unsigned lane = 0; lane < kLanes; ++lane) drive_decode(lane);
        for (unsigned lane = 0; lane < kLanes; ++lane) drive_release(lane);
        wait();
        for (unsigned lane = 0; lane < kLanes; ++lane) collect_tag(lane);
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
  isa::Predecoded random_instruction() {
    const auto any_register = [&] { return isa::Footprint::Range{std::uint8_t(random_() % 8), 1}; };
    const unsigned port = random_() % 2 == 0 ? kCores : random_() % kShape.ports;
    return {.footprint = {.reads = {any_register(), any_register()}, .write = any_register()},
            .ports = std::uint8_t(1U << port),
            .hold = std::uint8_t(port == kSfu ? 4 : 1),
            .exclusive = port == kCores && random_() % 8 == 0};
  }

  // A lane is a scheduler. Its warps take turns; one that has no room loses its turn.
  void drive_decode(unsigned lane) {
    const unsigned slot = now_ % kSlots, warp = slot * kLanes + lane;
    const bool is_new = now_ < kSlots;
    const isa::Predecoded instruction = random_instruction();
    pins_.decode_valid.drive(lane, 1);
    pins_.decode_launch.drive(lane, is_new);
    pins_.decode_slot.drive(lane, slot);
    pins_.decode.drive(lane, encode::registers(instruction.footprint), 0, encode::kRegistersBits);
    pins_.decode.drive(lane, encode::demand(instruction), encode::kRegistersBits,
                       encode::kDemandBits);

    const bool is_taken = pins_.decode_ready.read()[lane * kSlots + slot].to_bool();
    scoreboard_.decode(warp, {&instruction, 1}, is_new, is_taken);
    taken_[lane] =
        is_taken ? &buffers_[warp].emplace_back(Result{warp, instruction.footprint}) : nullptr;
  }

  void drive_release(unsigned lane) {
    auto& due = to_release_[lane];
    const bool is_due = !due.empty() && due.begin()->first <= now_;
    pins_.release_valid.drive(lane, is_due);
    if (!is_due) return;
    const Result result = due.extract(due.begin()).mapped();
    pins_.release.drive(lane, result.warp / kLanes << encode::kTagBits | result.tag);
    scoreboard_.release(result.warp, result.footprint, isa::Released::kResult);
  }

  // An instruction's tag comes one edge after the one that took it.
  void collect_tag(unsigned lane) {
    const int lowest = lane * 2 * encode::kTagBits;
    if (Result* checked = std::exchange(checked_[lane], taken_[lane])) {
      checked->tag = pins_.tags.read().range(lowest + encode::kTagBits - 1, lowest).to_uint();
    }
  }

  void execute(unsigned warp) {
    to_release_[warp % kLanes].emplace(now_ + 1 + random_() % 100, buffers_[warp].front());
    buffers_[warp].pop_front();
    ++issued;
  }

  // ---- Monitor ----
  std::vector<isa::Issue> monitor() const {
    std::vector<isa::Issue> issues;
    for (unsigned s = 0; s < kShape.schedulers; ++s) {
      if (!pins_.issue_valid.read()[s].to_bool()) continue;
      const int lowest = encode::kSlotBits * s;
      const unsigned slot =
          pins_.issue_slot.read().range(lowest + encode::kSlotBits - 1, lowest).to_uint();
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
    unsigned tag = 0;
  };

  Pins& pins_;
  lockstep::IssueChecker scoreboard_{kShape};  // the rules of issue, and the golden scheduler
  std::mt19937 random_{1};
  unsigned now_ = 0;
  std::array<std::deque<Result>, kShape.warps> buffers_;
  std::array<Result*, kLanes> taken_{}, checked_{};
  std::array<std::multimap<unsigned, Result>, kLanes> to_release_;  // by the clock when it is due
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
  dut.decode_valid_i(pins.decode_valid);
  dut.decode_slot_i(pins.decode_slot);
  dut.decode_launch_i(pins.decode_launch);
  dut.decode_i(pins.decode);
  dut.decode_ready_o(pins.decode_ready);
  dut.tags_o(pins.tags);
  dut.release_valid_i(pins.release_valid);
  dut.release_i(pins.release);
  dut.at_barrier_i(pins.at_barrier);
  dut.awaits_fetch_o(pins.awaits_fetch);
  dut.awaits_result_o(pins.awaits_result);
  dut.awaits_load_o(pins.awaits_load);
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
