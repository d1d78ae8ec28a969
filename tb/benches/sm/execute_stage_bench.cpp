// The bench of execute_stage. The datapaths have benches of their own, so this one is about what
// lies round them: that every lane's operands go in, and that its result comes back to the right
// scheduler with the right ticket, however the schedulers collide and write-back stalls.
#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/support/errors.h"
#include "tb/benches/operations.h"
#include "tb/benches/sm/result_scoreboard.h"
#include "tb/benches/sm/sm_bench.h"
#include "tb/golden/datapaths.h"

namespace warpglass::benches {
namespace {

using sm_pins::Shape;

// In the order of target_e.
constexpr std::array kUnits = {isa::Unit::kInt32, isa::Unit::kFp32,    isa::Unit::kFp64,
                               isa::Unit::kFp16,  isa::Unit::kConvert, isa::Unit::kSfu};
constexpr std::array kPaths = {&Shape::int32, &Shape::fp32,    &Shape::fp64,
                               &Shape::fp16,  &Shape::convert, &Shape::sfu};
constexpr unsigned kTargets = kUnits.size();

constexpr unsigned kClocksElsewhere = 5;  // of a latency: in issue, operands and write-back
constexpr unsigned kPhaseClocks = 400;

enum Bin { kResult, kToZero, kNoLane, kHeldUp, kFullRate };

// Few lanes are quick to build. FP32 keeps its own, so that a warp also goes in one beat.
Shape narrowed(Shape shape) {
  for (const auto path : kPaths) {
    unsigned& lanes = (shape.*path).lanes;
    if (path != &Shape::fp32) lanes = std::min(lanes, path == &Shape::int32 ? 8U : 4U);
  }
  return shape;
}

units::Design design_of(const Shape& shape) {
  return narrowed(shape).design(
      "execute_stage", {"Schedulers", "Int32Lanes", "Int32Latency", "Fp32Lanes", "Fp32Latency",
                        "Fp64Lanes", "Fp64Latency", "Fp16Lanes", "Fp16Latency", "ConvertLanes",
                        "ConvertLatency", "SfuLanes", "SfuLatency"});
}

class ExecuteBench {
 public:
  ExecuteBench(const SmDut& dut, const Plan& plan, Result& result)
      : result_(result),
        shape_(narrowed(dut.shape)),
        random_(plan.seed),
        block_(dut.power_up(plan.seed), result),
        schedulers_(shape_.schedulers) {
    const unsigned count = shape_.schedulers, channels = count * kTargets;
    valid_ = block_.input("operation_valid_i", count);
    ready_ = block_.output("operation_ready_o", count);
    operation_ = block_.input("operation_i", count * units::kBitsOf<sm_pins::Operation>);
    operands_ = block_.input("operands_i", count * 6 * units::kRowBits);
    result_valid_ = block_.output("result_valid_o", channels);
    result_ready_ = block_.input("result_ready_i", channels);
    results_ = block_.output("result_o", channels * units::kBitsOf<sm_pins::Result>);
    result_data_ = block_.output("result_data_o", channels * units::kRowBits);
    block_.require_all_inputs_driven();

    std::vector<std::string> names;
    for (unsigned target = 0; target < kTargets; ++target) {
      if (path(target).lanes == 0) continue;
      targets_.push_back(target);
      for (const isa::Operation operation : legal_operations(kUnits[target])) {
        auto& opcodes = operations_[target];
        if (opcodes.empty() || opcodes.back()[0].opcode != operation.opcode) opcodes.emplace_back();
        opcodes.back().push_back(operation);
      }
      names.emplace_back(isa::name(kUnits[target]));
    }
    bins_ = &result.coverage.add("datapath", names,
                                 {"result", "to RZ", "no lane", "held up", "at full rate"});
  }

  void clock() {
    if (block_.now() % kPhaseClocks == 0) next_phase();
    for (unsigned index = 0; index < schedulers_.size(); ++index) drive(index);
    block_.settle();
    for (unsigned index = 0; index < schedulers_.size(); ++index) observe(index);
    block_.tick();
  }

 private:
  struct Scheduler {
    ResultScoreboard scoreboard;
    std::optional<UnitCase> offer;
    std::uint64_t offered = 0;
    std::array<Stalls, kTargets> stalls;
    unsigned busy_clocks = 0;  // that its operations of this phase's second half are worth
  };

  const Shape::Datapath& path(unsigned target) const { return shape_.*kPaths[target]; }
  void hit(unsigned target, Bin bin, bool condition = true) {
    bins_->hit_if(condition, std::ranges::find(targets_, target) - targets_.begin(), bin);
  }

  void next_phase() {
    if (only_ && gaps_ == 0 && stall_percent_ == 0) check_rate();
    only_ = random_.one_in(3) ? std::nullopt : std::optional(random_.pick(targets_));
    gaps_ = random_.pick({0U, 0U, 0U, 0U, 60U, 98U});
    stall_percent_ = random_.pick({0U, 0U, 40U, 93U});
    for (Scheduler& scheduler : schedulers_) scheduler.busy_clocks = 0;
  }

  // With nothing in its way, a datapath is busy most of the time, and shared fairly.
  void check_rate() {
    const bool is_shared = kUnits[*only_] == isa::Unit::kFp64 || kUnits[*only_] == isa::Unit::kSfu;
    const unsigned share = kPhaseClocks / 2 / (is_shared ? shape_.schedulers : 1);
    const unsigned beats = isa::kWarpSize / path(*only_).lanes;
    for (const Scheduler& scheduler : schedulers_) {
      if (scheduler.busy_clocks + beats >= share * 3 / 4) continue;
      throw RtlError("{} worked for a scheduler in {} of its {} clocks, with nothing in its way",
                     isa::name(kUnits[*only_]), scheduler.busy_clocks, share);
    }
    hit(*only_, kFullRate);
  }

  void drive(unsigned index) {
    Scheduler& scheduler = schedulers_[index];
    if (!scheduler.offer && random_.below(100) >= gaps_) {
      scheduler.offer = make_case(scheduler, only_ ? *only_ : random_.pick(targets_));
      scheduler.offered = block_.now();
      units::put(operation_, scheduler.offer->pins, index);
      units::put_rows(operands_, scheduler.offer->operands, 6 * index);
    }
    valid_.set_field(index, 1, scheduler.offer ? 1 : 0);
    for (unsigned target = 0; target < kTargets; ++target) {
      const unsigned channel = index * kTargets + target;
      const bool is_offered = result_valid_.field(channel, 1) != 0;
      const bool ready = scheduler.stalls[target].ready(random_, stall_percent_, is_offered);
      result_ready_.set_field(channel, 1, ready ? 1 : 0);
    }
  }

  UnitCase make_case(Scheduler& scheduler, unsigned target) {
    const auto& opcodes = operations_[target];
    UnitCase made =
        scheduler.scoreboard.make_case(random_.pick(opcodes[random_.below(opcodes.size())]),
                                       static_cast<sm_pins::Target>(target), random_);
    isa::Operands in{};
    in.p = made.pins.p;
    for (unsigned row = 0; row < made.operands.size(); ++row) {
      in.sources[row / 2][row % 2] = made.operands[row];
    }
    golden_.evaluate(made.operation, made.pins.ticket.lanes, in, made.expected);
    return made;
  }

  void observe(unsigned index) {
    Scheduler& scheduler = schedulers_[index];
    if (scheduler.offer && ready_.field(index, 1) != 0) {
      const unsigned beats =
          isa::kWarpSize / path(isa::mode(scheduler.offer->pins.action.target)).lanes;
      if (block_.now() % kPhaseClocks >= kPhaseClocks / 2) scheduler.busy_clocks += beats;
      scheduler.scoreboard.add(*scheduler.offer, block_.now());
      scheduler.offer.reset();
    }
    if (scheduler.offer) block_.check_progress(scheduler.offered, "operation_ready_o");
    scheduler.scoreboard.check_progress(block_);

    for (unsigned target = 0; target < kTargets; ++target) {
      const unsigned channel = index * kTargets + target;
      if (result_valid_.field(channel, 1) == 0) continue;
      const std::optional<UnitCase> retired = scheduler.scoreboard.observe(
          units::get<sm_pins::Result>(results_, channel), units::get_row(result_data_, channel),
          result_ready_.field(channel, 1) != 0, block_.now());
      if (retired) check(*retired, target);
    }
  }

  void check(const UnitCase& retired, unsigned target) {
    retired.check();
    const std::uint64_t latency = retired.first_offered - retired.taken + kClocksElsewhere;
    if (isa::mode(retired.pins.action.target) != target) {
      throw RtlError("the result of a {} came on the channel of {}", describe(retired.operation),
                     isa::name(kUnits[target]));
    }
    if (latency < path(target).latency) {
      throw RtlError("a {} had a latency of {}, where the chip has {}", describe(retired.operation),
                     latency, path(target).latency);
    }
    hit(target, kResult);
    hit(target, kToZero, retired.pins.ticket.words == 0);
    hit(target, kNoLane, retired.pins.ticket.lanes == 0);
    hit(target, kHeldUp, block_.now() > retired.first_offered + 20);
    ++result_.cases;
  }

  Result& result_;
  Shape shape_;
  Random random_;
  ClockedBlock block_;
  golden::Datapaths golden_;
  units::Port valid_, ready_, operation_, operands_;
  units::Port result_valid_, result_ready_, results_, result_data_;
  std::vector<Scheduler> schedulers_;
  std::vector<unsigned> targets_;                                              // that the chip has
  std::array<std::vector<std::vector<isa::Operation>>, kTargets> operations_;  // by opcode
  CoverPoint* bins_ = nullptr;

  // Of this phase
  std::optional<unsigned> only_;
  unsigned gaps_ = 0, stall_percent_ = 0;
};

}  // namespace

extern const SmBench kExecuteStageBench = {"execute_stage", "instructions", 40'000, design_of,
                                           [](const SmDut& dut, const Plan& plan, Result& result) {
                                             for (ExecuteBench bench(dut, plan, result);
                                                  result.cases < plan.count;)
                                               bench.clock();
                                           }};

}  // namespace warpglass::benches
