// The bench of special_unit: blocks of every shape start, while the warps of others read each
// special register. The golden simulator says what they hold.
#include <algorithm>
#include <bit>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "tb/benches/sm/golden_block.h"
#include "tb/benches/sm/sm_bench.h"
#include "tb/benches/sm/unit_channels.h"
#include "tb/golden/execute.h"

namespace warpglass::benches {
namespace {

using isa::Opcode;
using isa::SpecialRegister;

constexpr unsigned kSpecialRegisters = isa::mode(SpecialRegister::kNanoseconds) + 1;
constexpr unsigned kMaxThreads = 1024;

// Every bit of both timers changes from clock to clock, so a pair must be read in one.
sm_pins::Time time_at(std::uint64_t clock) {
  Random random(clock);
  return {random.next(), random.next()};
}

std::vector<std::string> register_names() {
  std::vector<std::string> names;
  isa::Instruction read;
  read.opcode = Opcode::S2R;
  read.mods.type = isa::Type::kU32;
  for (; read.immediate < kSpecialRegisters; ++read.immediate) {
    const std::string text = isa::to_string(read);
    names.push_back(text.substr(text.rfind(' ') + 1));
  }
  return names;
}

bool reads_timer(const UnitCase& unit_case) {
  return unit_case.operation.opcode == Opcode::S2R &&
         unit_case.pins.action.immediate >= isa::mode(SpecialRegister::kClock);
}

class SpecialBench {
 public:
  SpecialBench(const SmDut& dut, const Plan& plan, Result& result)
      : result_(result),
        warps_(dut.shape.warps),
        random_(plan.seed),
        block_(dut.power_up(plan.seed), result),
        channels_(block_, random_),
        time_(block_.input("time_i", units::kBitsOf<sm_pins::Time>)),
        start_valid_(block_.input("start_valid_i", 1)),
        start_(block_.input("start_i", units::kBitsOf<sm_pins::Start>)),
        registers_(result.coverage.add("register", register_names(), {"U32", "U64"})),
        shapes_(result.coverage.add("a warp spans", {"one row", "rows", "planes"},
                                    {"TID.X", "TID.Y", "TID.Z"})),
        others_(result.coverage.add("other", {"NOP or WARPSYNC", "a read beside a start"})) {
    block_.require_all_inputs_driven();
  }

  void clock() {
    if (starting_.empty() && channels_.is_quiet() && wants_block_) replace_blocks();
    wants_block_ = wants_block_ || random_.one_in(60);
    const bool starts = !starting_.empty() && !random_.one_in(4);
    if (!running_.empty() && !wants_block_ && channels_.wants_operation()) {
      offer_operation();
      others_.hit_if(starts, 1);
    }
    start_valid_.set(starts ? 1 : 0);
    if (starts) start_warp();
    units::put(time_, time_at(block_.now()));

    if (std::optional<UnitCase> retired = channels_.clock()) {
      if (reads_timer(*retired)) expect_some_time(*retired);
      retired->check();
      ++result_.cases;
    }
  }

 private:
  // The oldest blocks end until a new one has room.
  void replace_blocks() {
    GoldenBlock::Place place;
    unsigned room = std::min(kMaxThreads, warps_ * isa::kWarpSize);
    for (std::uint32_t* size : {&place.threads.x, &place.threads.y, &place.threads.z}) {
      *size = 1 + random_.below(std::min(room, random_.pick({1U, 4U, 12U, 40U, kMaxThreads})));
      room /= *size;
    }
    place.blocks = {INT32_MAX, UINT16_MAX, UINT16_MAX};
    place.index = random_.next() % place.blocks.count();
    place.grid_id = random_.bits(32);
    place.seat = {random_.below(256), random_.below(256), 0, warps_};

    const auto free_slots = [this] {
      std::uint64_t slots = ones(warps_);
      for (const auto& block : blocks_) slots &= ~(*block)->slots();
      return slots;
    };
    while (std::popcount(free_slots()) * isa::kWarpSize < place.threads.count()) {
      for (simt::Warp& warp : (*blocks_.front())->warps()) std::erase(running_, &warp);
      blocks_.pop_front();
    }
    place.free_slots = free_slots();
    GoldenBlock& block = *blocks_.emplace_back(std::make_unique<GoldenBlock>(place));
    for (simt::Warp& warp : block->warps()) starting_.push_back(&warp);
    wants_block_ = false;
  }

  void start_warp() {
    simt::Warp& warp = *running_.emplace_back(starting_.front());
    starting_.pop_front();
    const simt::Dim3 id = warp.block().coordinates(), size = warp.grid().threads;
    sm_pins::Start start{};
    start.launch.block_id = {id.x, id.y, id.z};
    start.launch.grid_id = static_cast<std::uint32_t>(warp.grid().id);
    start.launch.sm_id = warp.seat().sm;
    start.launch.sms = warp.seat().sms;
    start.launch.block_size = {size.z, size.y, size.x};
    start.launch.threads = static_cast<std::uint32_t>(size.count());
    start.warp = warp.seat().slot;
    start.index = warp.index();
    start.last = starting_.empty();
    start.lanes = warp.flow().active();
    units::put(start_, start);
  }

  void offer_operation() {
    simt::Warp& warp = *random_.pick(running_);
    const bool is_read = !random_.one_in(16), is_pair = is_read && random_.one_in(4);
    isa::Instruction instruction;
    instruction.opcode = is_read ? Opcode::S2R : random_.pick({Opcode::NOP, Opcode::WARPSYNC});
    if (is_read) instruction.mods.type = is_pair ? isa::Type::kU64 : isa::Type::kU32;
    instruction.d = 0;
    instruction.immediate = random_.below(random_.one_in(2) ? 3 : kSpecialRegisters);

    UnitCase next =
        channels_.scoreboard().make_case(instruction, sm_pins::Target::kSpecial, random_);
    next.pins.ticket.warp = warp.seat().slot;
    next.pins.ticket.lanes &= warp.flow().active();
    next.pins.action.immediate = instruction.immediate;
    if (is_read) {
      simt::execute_special(warp, simt::Decoded(instruction), next.pins.ticket.lanes, {0, 1});
      next.expected.d = {warp.registers()[0], warp.registers()[1]};
      sample(warp, instruction.immediate, is_pair);
    }
    others_.hit_if(!is_read, 0);
    channels_.offer(next);
  }

  void sample(const simt::Warp& warp, unsigned which, bool is_pair) {
    const simt::Dim3 first = warp.thread(0),
                     last = warp.thread(std::bit_width(warp.flow().active()) - 1);
    registers_.hit(which, is_pair);
    shapes_.hit_if(which < 3, last.z != first.z ? 2 : last.y != first.y ? 1 : 0, which);
  }

  // Any time will do from the operation to its result.
  static void expect_some_time(UnitCase& read) {
    const bool is_clock = read.pins.action.immediate == isa::mode(SpecialRegister::kClock);
    const unsigned lane = std::countr_zero(read.pins.ticket.lanes) % isa::kWarpSize;
    std::uint64_t value = 0;
    for (std::uint64_t clock = read.taken; clock <= read.first_offered; ++clock) {
      value = is_clock ? time_at(clock).clock : time_at(clock).nanoseconds;
      if (static_cast<std::uint32_t>(value) == read.actual.d[0][lane]) break;
    }
    for (unsigned word = 0; word < read.pins.ticket.words; ++word) {
      read.expected.d[word].fill(static_cast<std::uint32_t>(value >> 32 * word));
    }
  }

  Result& result_;
  unsigned warps_;
  Random random_;
  ClockedBlock block_;
  UnitChannels channels_;
  units::Port time_, start_valid_, start_;
  std::deque<std::unique_ptr<GoldenBlock>> blocks_;  // the oldest first
  std::deque<simt::Warp*> starting_;
  std::vector<simt::Warp*> running_;
  bool wants_block_ = true;
  CoverPoint &registers_, &shapes_, &others_;
};

}  // namespace

extern const SmBench kSpecialUnitBench = {
    "special_unit", "instructions", 40'000,
    [](const sm_pins::Shape& shape) { return shape.design("special_unit", {"Warps"}); },
    [](const SmDut& dut, const Plan& plan, Result& result) {
      for (SpecialBench bench(dut, plan, result); result.cases < plan.count;) bench.clock();
    }};

}  // namespace warpglass::benches
