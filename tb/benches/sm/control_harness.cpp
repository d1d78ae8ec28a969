#include "tb/benches/sm/control_harness.h"

#include <algorithm>
#include <array>

namespace warpglass::benches::control {
namespace {

// Loose bounds, in clocks, so that a unit may have more stages than ours.
constexpr unsigned kLongestLatency = 8;   // with nothing to hinder it, from one event to the next
constexpr unsigned kLongestStall = 1000;  // whatever hinders it

enum Bin { kBackToBack, kResultWaits, kStartBesideOperation, kHeldIdle };

const char* name_of(sm_pins::Fault fault) {
  constexpr std::array kNames = {"FaultNone",  "FaultAddress", "FaultAlignment", "FaultTarget",
                                 "FaultStack", "FaultBarrier", "FaultTrap",      "no fault_e"};
  return kNames.at(unsigned(fault));
}

}  // namespace

Harness::Harness(units::Module& module, Random& random, Result& result)
    : module_(module),
      random_(random),
      result_(result),
      bins_(result.coverage.add("traffic", {"offers back to back", "a result waits",
                                            "a start beside an operation", "held while idle"})),
      operation_(module, "operation"),
      results_(module, "result"),
      start_valid_(module.input("start_valid_i", 1)),
      start_(module.input("start_i", units::kBitsOf<sm_pins::Start>)),
      operands_(module.input("operands_i", 8 * sizeof(sm_pins::Operands))),
      result_data_(output("result_data_o", units::kRowBits)),
      idle_(output("idle_o", 1)) {
  output("operation_ready_o", 1);
  output("result_valid_o", 1);
  output("result_o", units::kBitsOf<sm_pins::Result>);
}

units::Port Harness::output(const std::string& name, unsigned bits) {
  outputs_.push_back({name, module_.output(name, bits)});
  return outputs_.back().port;
}

std::vector<std::uint32_t> Harness::Output::value() const {
  std::vector<std::uint32_t> words;
  for (unsigned bit = 0; bit < port.bits(); bit += 32) {
    words.push_back(port.field(bit, std::min(32U, port.bits() - bit)));
  }
  return words;
}

void Harness::begin_clock() {
  if (random_.one_in(200)) {
    offer_rate_ = random_.pick({kAlways, kAlways, kAlways / 2, 1U});
    ready_rate_ = random_.pick({kAlways, kAlways, kAlways / 2, 1U});
  }
  result_is_ready_ = receiver_is_ready();
  results_.set_ready(result_is_ready_);
  start_valid_.set(0);
  if (was_taken_) operation_.withdraw();
}

void Harness::start(std::uint32_t instructions, unsigned block, unsigned slot, unsigned index,
                    bool last, isa::LaneMask lanes) {
  sm_pins::Start start{};
  start.launch.instructions = instructions;
  start.block = block;
  start.warp = slot;
  start.index = index;
  start.last = last;
  start.lanes = lanes;
  start_valid_.set(1);
  units::put(start_, start);
}

// The upper row of each operand is not read, so it gets another operand's values.
void Harness::offer(const Case& test, const Execution& execution) {
  operation_.offer(execution.operation);
  units::put_rows(operands_, sm_pins::Operands{test.a, test.b, test.b, test.c, test.c, test.a});
  bins_.hit_if(was_taken_, kBackToBack);
}

std::optional<sm_pins::Result> Harness::result() {
  check_offer_stands("result", results_, waiting_result_);
  bins_.hit_if(waiting_result_.has_value(), kResultWaits);
  return results_.passes() ? std::optional(results_.value()) : std::nullopt;
}

void Harness::check_result(const Execution& expected) const {
  const sm_pins::Result actual = results_.value(), &golden = expected.result;
  const auto compare = [&](const char* what, std::uint32_t got, std::uint32_t wanted) {
    if (got == wanted) return;
    fail("{} is {:08x}, and the golden model has {:08x}\n  for {}", what, got, wanted,
         expected.describe());
  };
  if (actual.ticket != golden.ticket) {
    fail("result_o.ticket is not that of the warp's oldest instruction:\n  {}",
         expected.describe());
  }
  if (actual.fault != golden.fault) {
    fail("result_o.fault is {}, and the golden model has {}\n  for {}", name_of(actual.fault),
         name_of(golden.fault), expected.describe());
  }
  compare("result_o.last", actual.last, golden.last);
  compare("result_o.word", actual.word, golden.word);
  compare("result_o.written", actual.written, golden.written);
  if (golden.ticket.p_out != isa::kTruePredicate) {
    compare("result_o.predicate", actual.predicate & golden.ticket.lanes,
            golden.predicate & golden.ticket.lanes);
  }
  const isa::Row data = units::get_row(result_data_);
  for (const unsigned lane : isa::each_bit(golden.written)) {
    compare("a lane of result_data_o", data[lane], expected.data[lane]);
  }
}

void Harness::end_clock(const Activity& activity, const std::function<std::string()>& outstanding) {
  was_taken_ = operation_.passes();
  const bool starts = start_valid_.get() != 0, is_idle = idle_.get() != 0;
  const bool has_event = activity.has_event || was_taken_ || results_.passes();
  const bool owes_work = activity.owes_work || operation_.is_offering();
  const bool may_be_slow = activity.may_be_slow || !result_is_ready_;
  bins_.hit_if(starts && was_taken_, kStartBesideOperation);

  stuck_clocks_ = has_event || !owes_work ? 0 : stuck_clocks_ + 1;
  wasted_clocks_ = has_event || !owes_work || may_be_slow ? 0 : wasted_clocks_ + 1;
  if (stuck_clocks_ > kLongestStall || wasted_clocks_ > kLongestLatency) {
    fail("nothing has passed at any port for {} clocks. Outstanding:{}", stuck_clocks_,
         outstanding());
  }

  quiet_clocks_ = has_event || starts || activity.owes_work ? 0 : quiet_clocks_ + 1;
  if (is_idle && (has_event || starts)) fail("idle_o is set, but something passes at a port");
  if (!is_idle && quiet_clocks_ > kLongestLatency) {
    fail("idle_o is clear, but for {} clocks the unit has had nothing to do", quiet_clocks_);
  }
  if (is_idle && random_.one_in(8)) check_stillness();
  tick();
}

void Harness::tick() {
  module_.tick();
  result_.count_clock();
}

// The wrapper leaves such clocks out, so they must make no difference.
void Harness::check_stillness() {
  std::vector<std::vector<std::uint32_t>> before;
  before.reserve(outputs_.size());
  for (const Output& each : outputs_) before.push_back(each.value());
  for (unsigned clocks = random_.between(1, kLongestLatency); clocks > 0; --clocks) {
    tick();
    settle();
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      if (outputs_[i].value() == before[i]) continue;
      fail("idle_o was set and no input has changed, but {} has", outputs_[i].name);
    }
  }
  bins_.hit(kHeldIdle);
}

}  // namespace warpglass::benches::control
