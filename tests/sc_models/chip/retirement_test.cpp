// The retirement checker finds and locates faults. Each is planted between two quanta: in the SM's
// own state, in its requests to memory, or in its records.
#include <algorithm>

#include "sc_models/chip/device.h"
#include "sc_models/chip/retirement_probe.h"
#include "sc_models/memory/simulation.h"
#include "sc_models/units/library.h"
#include "tb/monitor/monitor.h"
#include "tests/testing.h"

namespace warpglass::chip {
namespace {

using isa::Opcode;
using lockstep::Retirement;
using testing::mentions;

// The kernel's instructions. Each has its PC as its source line.
enum Pc : unsigned {
  kTid,         // R0 = tid
  kLow,         // R2:R3 = &data[tid]
  kHigh,        //
  kOffset,      // R4 = 4 * tid
  kLoad,        // R1 = data[tid]
  kAdd,         // R1 += tid
  kShare,       // shared[tid] = R1
  kBarrier,     //
  kLoadShared,  // R5 = shared[tid]
  kStore,       // data[tid] = R5
  kFence,       //
  kReload,      // R6 = data[tid]
  kLoadOther,   // R9 = data[192 + tid]
  kAtomic,      // R7 = atomicAdd(&data[64 + tid], tid)
  kClock,       // R8 = clock()
  kLastStore,   // data[128 + tid] = R5
  kExit,
};
constexpr unsigned kThreads = 64, kDataWords = 4 * kThreads, kFirstValue = 0x100;

std::shared_ptr<isa::Kernel> checked_kernel() {
  auto kernel = std::make_shared<isa::Kernel>();
  const auto add = [&](Opcode opcode, isa::Modifiers mods, std::uint8_t d, isa::Source a = {},
                       isa::Source b = {}, std::uint32_t immediate = 0) {
    isa::Instruction instruction{isa::Operation{opcode, mods}};
    instruction.d = d;
    instruction.sources = {a, b};
    instruction.immediate = immediate;
    kernel->lines.push_back({.line = std::uint32_t(kernel->code.size())});
    kernel->code.push_back(isa::encode(instruction));
  };
  const auto r = [](std::uint8_t index) { return isa::Source{.index = index}; };
  constexpr isa::Source kParam = {isa::Source::Kind::kParam};
  constexpr std::uint8_t kNone = isa::kZeroRegister;
  constexpr isa::Modifiers kWord = {.type = isa::Type::kU32},
                           kGlobal = {.type = isa::Type::kU32, .space = isa::Space::kGlobal},
                           kShared = {.type = isa::Type::kU32, .space = isa::Space::kShared};
  add(Opcode::S2R, kWord, 0);
  add(Opcode::ISCADD, isa::Modifiers{.mode = 2}, 2, r(0), kParam, isa::kArgumentsOffset);
  add(Opcode::MOV, isa::Modifiers{}, 3, kParam, {}, isa::kArgumentsOffset + 4);
  add(Opcode::ISCADD, isa::Modifiers{.mode = 2}, 4, r(0));
  add(Opcode::LD, kGlobal, 1, r(2));
  add(Opcode::IADD, isa::Modifiers{}, 1, r(1), r(0));
  add(Opcode::ST, kShared, kNone, r(4), r(1));
  add(Opcode::BAR, isa::Modifiers{}, kNone);
  add(Opcode::LD, kShared, 5, r(4));
  add(Opcode::ST, kGlobal, kNone, r(2), r(5));
  add(Opcode::MEMBAR, isa::Modifiers{.mode = isa::mode(isa::FenceMode::kDevice)}, kNone);
  add(Opcode::LD, kGlobal, 6, r(2));
  add(Opcode::LD, kGlobal, 9, r(2), {}, 12 * kThreads);
  add(Opcode::ATOM, kGlobal, 7, r(2), r(0), 4 * kThreads);
  add(Opcode::S2R, kWord, 8, {}, {}, unsigned(isa::SpecialRegister::kClock));
  add(Opcode::ST, kGlobal, kNone, r(2), r(5), 8 * kThreads);
  add(Opcode::EXIT, isa::Modifiers{}, kNone);
  kernel->files = {"k"};
  kernel->arguments = {{0, 8}};
  kernel->registers = 10;
  kernel->shared_bytes = 4 * kThreads;
  return kernel;
}

// One block on a chip of one SM. Every word of `data` starts as kFirstValue.
class CheckedChip {
  const Config config_ = load_config("gf100", {"chip.sms=1"});
  Gpu* gpu_ = nullptr;

 public:
  // Each is called until it returns true: that it has done its damage.
  std::function<bool(simt::Warp&)> on_warp;
  std::function<bool(memory::Packet&)> on_request;
  std::function<bool(std::vector<lockstep::SmEvent>&, Retirement&)> on_record;

  simt::Allocations allocations{config_.memory.memory_bytes()};
  const std::uint64_t data = allocations.allocate(4 * kDataWords, isa::Space::kGlobal, "").value();

  // While it runs.
  void write_word(unsigned word, std::uint32_t value) {
    gpu_->memory().write(data + 4 * word, std::bit_cast<std::array<std::uint8_t, 4>>(value));
  }

  template <typename Change>
  void change_record(Pc pc, Change change) {
    on_record = [=](auto& /*events*/, Retirement& record) {
      if (record.pc == pc && record.warp == 1) change(record);
      return record.pc == pc && record.warp == 1;
    };
  }
  template <typename Change>
  void change_write_to(unsigned word, Change change) {
    on_request = [=, this](memory::Packet& packet) {
      const bool is_it =
          packet.kind != memory::Packet::Kind::kRead && packet.line == data + 4 * word;
      if (is_it) change(packet);
      return is_it;
    };
  }

  // Returns how many instructions were checked.
  std::uint64_t run(const lockstep::RetirementChecker::MakeObserver& make_observer = {}) {
    simt::Program program(checked_kernel());
    program.address = allocations.allocate(4096, isa::Space::kLocal, "").value();
    const auto pointer = std::bit_cast<std::array<std::uint8_t, 8>>(isa::kGlobalWindow + data);
    const simt::Grid grid(0, program,
                          {.block = {kThreads}, .arguments = {pointer.begin(), pointer.end()}}, {});

    units::Library library({.rtl = false});
    const memory::Simulation simulation;
    std::function<void(memory::Cycle)> tick;
    Gpu gpu("gpu", config_, {config_.sm, config_.memory, allocations, library, 1}, 1, {},
            [&](memory::Cycle now) { tick(now); });
    gpu_ = &gpu;
    RetirementProbe probe(config_, allocations, gpu,
                          {.all_sms = true, .make_observer = make_observer});
    sm::Sm& sm = *gpu.sms()[0];
    std::exception_ptr error;
    tick = [&](memory::Cycle now) {
      try {
        damage_state(sm.core());
        probe.check(now);
        if (sm.core().outbox().error) std::rethrow_exception(sm.core().outbox().error);
        if (!sm.core().outbox().flushed.empty()) return sc_core::sc_pause();
        gpu.run_sms(now, now + config_.memory.quantum(), [&] { damage_requests(sm.link()); });
        gpu.tick_at(now + config_.memory.quantum());
      } catch (const std::exception&) {
        error = std::current_exception();
        sc_core::sc_pause();
      }
    };
    const std::vector<std::uint32_t> words(kDataWords, kFirstValue);
    gpu.memory().write(data, {reinterpret_cast<const std::uint8_t*>(words.data()), 4 * kDataWords});
    sm.core().launch({config_.memory.quantum(), &grid, 0, config_.memory.shared.sizes_kb.back()});
    gpu.tick_at(0);
    sc_core::sc_start();
    if (error) std::rethrow_exception(error);
    return probe.checked();
  }

 private:
  void damage_state(sm::Processor& core) {
    for (simt::Block* block : core.blocks()) {
      if (on_warp && on_warp(block->warps()[1])) on_warp = nullptr;
    }
    std::vector<lockstep::SmEvent>& events = core.events();
    for (std::size_t i = 0; on_record && i < events.size(); ++i) {
      auto* record = std::get_if<Retirement>(&events[i]);
      if (record != nullptr && on_record(events, *record)) on_record = nullptr;
    }
  }

  void damage_requests(memory::Link& link) {
    std::vector<std::pair<memory::Cycle, memory::Packet*>> requests;
    while (!link.requests().empty()) {
      const memory::Cycle cycle = link.requests().next_time();
      requests.emplace_back(cycle, link.requests().pop());
    }
    for (const auto& [cycle, packet] : requests) {
      if (on_request && on_request(*packet)) on_request = nullptr;
      link.requests().push(cycle, packet);
    }
  }
};

// Every fault is planted in warp 1.
void check_caught(CheckedChip& chip, Pc pc, unsigned lane, const std::string& what) {
  try {
    chip.run();
    FAIL("the fault was not caught");
  } catch (const WrongRtl& error) {
    CHECK(error.status() == ExitStatus::kWrongRtl);
    CHECK_THAT(error.what(),
               mentions(fmt::format("k:{}: wrong RTL at cycle {}, SM 0, warp 1, lane {}: ",
                                    unsigned{pc}, error.cycle, lane)));
    CHECK_THAT(error.what(), mentions(what));
    CHECK_THAT(error.what(),
               mentions("instruction " + to_string(isa::decode(checked_kernel()->code[pc]))));
  }
}

std::string values(unsigned expected, unsigned actual) {
  return fmt::format("expected   {:#010x}\n  actual     {:#010x}", expected, actual);
}

// It is then acknowledged as a read would be.
void lose(memory::Packet& packet) { packet.kind = memory::Packet::Kind::kRead; }

TEST_CASE("retirement: a sound SM passes, in whatever order its records come") {
  CheckedChip chip;
  chip.on_record = [](std::vector<lockstep::SmEvent>& events, Retirement& /*record*/) {
    const auto is_record = [](const auto& event) {
      return std::holds_alternative<Retirement>(event);
    };
    const auto first = std::ranges::find_if(events, is_record);
    std::sort(first, std::find_if_not(first, events.end(), is_record),
              [](const auto& a, const auto& b) {
                return std::get<Retirement>(a).order > std::get<Retirement>(b).order;
              });
    return false;
  };
  CHECK(chip.run() == 2 * (kExit + 1));
}

TEST_CASE("retirement: a stale operand is caught where it is used") {
  CheckedChip chip;
  chip.on_warp = [](simt::Warp& warp) {
    if (warp.flow().pc() != kAdd) return false;
    const isa::Row before{};
    warp.write(warp.grid().program.code[kTid], isa::lane_bit(7), &before, 0);
    return true;
  };
  check_caught(chip, kAdd, 7, values(kFirstValue + 39, kFirstValue));
}

TEST_CASE("retirement: a wrong mask is caught") {
  CheckedChip chip;
  chip.on_warp = [](simt::Warp& warp) {
    if (warp.flow().pc() != kAdd) return false;
    warp.flow().branch(~isa::lane_bit(5), kAdd, kExit);
    return true;
  };
  check_caught(chip, kAdd, 5, values(isa::kAllLanes, ~isa::lane_bit(5)));
}

TEST_CASE("retirement: a write that goes astray is caught") {
  CheckedChip chip;
  SECTION("lost before a fence") {
    chip.change_write_to(32, lose);
    check_caught(chip, kStore, 0,
                 "when a later fence retired\n  " + values(kFirstValue + 32, kFirstValue));
  }
  SECTION("lost, and never read") {
    chip.change_write_to(2 * kThreads + 32, lose);
    check_caught(chip, kLastStore, 0,
                 "when its kernel ended\n  " + values(kFirstValue + 32, kFirstValue));
  }
  SECTION("with a wrong bit") {
    chip.change_write_to(32, [](memory::Packet& packet) { packet.data[4 * 3] ^= 0x80; });
    check_caught(chip, kStore, 3, values(kFirstValue + 35, kFirstValue + 35 + 0x80));
  }
  SECTION("to the wrong line") {
    chip.change_write_to(32, [](memory::Packet& packet) { packet.line += memory::kLineBytes; });
    check_caught(chip, kStore, 0, "other bytes");
  }
  SECTION("an atomic with a wrong operand") {
    chip.change_write_to(kThreads + 32,
                         [](memory::Packet& packet) { packet.atomics.lanes[2].b = 0; });
    check_caught(chip, kAtomic, 2, values(kFirstValue + 34, kFirstValue));
  }
}

TEST_CASE("retirement: a choice that is not legal is caught") {
  CheckedChip chip;
  SECTION("a load that misses its own store") {
    chip.change_record(kReload, [](Retirement& record) { record.values[0][9] = kFirstValue; });
    check_caught(chip, kReload, 9, values(kFirstValue + 41, kFirstValue));
  }
  SECTION("a load that is older than its fence") {
    chip.on_warp = [&chip](simt::Warp& warp) {
      if (warp.flow().pc() == kAdd) chip.write_word(3 * kThreads + 40, 7);
      return warp.flow().pc() == kAdd;
    };
    chip.change_record(kLoadOther, [](Retirement& record) { record.values[0][8] = kFirstValue; });
    check_caught(chip, kLoadOther, 8, values(7, kFirstValue));
  }
  SECTION("a warp that is released from a barrier early") {
    // After the two loads from global memory, warp 1 takes its next three turns before warp 0.
    chip.on_record = [](auto& /*events*/, Retirement& record) {
      if (record.pc >= kShare && record.pc <= kLoadShared) {
        record.turn = (record.warp == 1 ? 3 : 6) + record.pc - kShare;
      }
      return false;
    };
    check_caught(chip, kLoadShared, 0, "before its barrier was complete");
  }
  SECTION("an atomic's old value") {
    chip.change_record(kAtomic, [](Retirement& record) { record.values[0][4] = 1; });
    check_caught(chip, kAtomic, 4, values(kFirstValue, 1));
  }
  SECTION("a clock that is ahead") {
    chip.change_record(kClock,
                       [](Retirement& record) { record.values[0].fill(record.retired + 1); });
    check_caught(chip, kClock, 0, "R8 differs");
  }
}

TEST_CASE("retirement: each field of a record is checked") {
  CheckedChip chip;
  SECTION("the PC") {
    chip.change_record(kHigh, [](Retirement& record) { record.pc = kOffset; });
    check_caught(chip, kOffset, 0, values(kHigh, kOffset));
  }
  SECTION("the guard") {
    chip.change_record(kAdd, [](Retirement& record) { record.lanes = ~2U; });
    check_caught(chip, kAdd, 1, "guard");
  }
  SECTION("the destination") {
    chip.change_record(kAdd, [](Retirement& record) { record.d = 2; });
    check_caught(chip, kAdd, 0, values(1, 2));
  }
  SECTION("an address") {
    chip.change_record(kShare, [](Retirement& record) { record.addresses[31] = 0; });
    check_caught(chip, kShare, 31, values(4 * 63, 0));
  }
  SECTION("the data of a store") {
    chip.change_record(kShare, [](Retirement& record) { record.stored[0][6] = 0; });
    check_caught(chip, kShare, 6, values(kFirstValue + 38, 0));
  }
  SECTION("a value from shared memory") {
    chip.change_record(kLoadShared, [](Retirement& record) { record.values[0][6] = 0; });
    check_caught(chip, kLoadShared, 6, values(kFirstValue + 38, 0));
  }
  SECTION("the order: one is left out") {
    chip.change_record(kAdd, [](Retirement& record) { record.order = 1000; });
    check_caught(chip, kAdd, 0, "never retired");
  }
  SECTION("the order: one comes twice") {
    chip.change_record(kAdd, [](Retirement& record) { record.order = kTid; });
    check_caught(chip, kAdd, 0, "twice");
  }
}

TEST_CASE("retirement: a monitor can watch the golden simulator as it follows an SM") {
  CheckedChip chip;  // nothing has marked its data as written
  simt::Warnings warnings;
  chip.run(
      [&](unsigned /*sm*/) { return std::make_unique<simt::Monitor>(chip.allocations, warnings); });
  REQUIRE(!warnings.fresh.empty());
  CHECK_THAT(warnings.fresh[0].text,
             mentions(fmt::format("k:{}: uninitialised read", unsigned{kLoad})));
}

}  // namespace
}  // namespace warpglass::chip
