#include "tb/benches/sm/control_golden.h"

#include <fmt/format.h>

#include <bit>

#include "tb/golden/execute.h"

namespace warpglass::benches::control {
namespace {

using isa::LaneMask;
using isa::Opcode;

// Where a case's values are kept in the golden warp.
enum Register : std::uint8_t { kA, kB, kC, kD, kRegisters };
enum Predicate : std::uint8_t { kGuard, kIn, kOut };

// No instruction here writes it, so it shows which lanes were left alone.
constexpr std::uint32_t kUnwritten = 0xffff'ffff;

void load(simt::Warp& warp, Register index, const isa::Row& row,
          std::uint8_t predicate = isa::kTruePredicate, LaneMask lanes = 0) {
  isa::Instruction move;
  move.opcode = Opcode::MOV;
  move.d = index;
  move.predicate_out = predicate;
  warp.write(simt::Decoded(move), isa::kAllLanes, &row, lanes);
}

simt::Decoded instruction_of(const Case& test) {
  isa::Instruction instruction{test.operation};
  instruction.immediate = test.immediate;
  instruction.guard.index = kGuard;
  instruction.predicate_in.index = kIn;
  instruction.sources = {{{.index = kA}, {.index = kB}, {.index = kC}}};
  if (test.keeps_d && isa::widths(test.operation).d != 0) instruction.d = kD;
  if (test.keeps_p && test.operation.opcode == Opcode::B2R) instruction.predicate_out = kOut;
  return simt::Decoded(instruction);
}

sm_pins::Fault fault_of(Opcode opcode) {
  switch (opcode) {
    case Opcode::CALL:
    case Opcode::RET: return sm_pins::Fault::kTarget;
    case Opcode::BAR: return sm_pins::Fault::kBarrier;
    case Opcode::TRAP: return sm_pins::Fault::kTrap;
    default: return sm_pins::Fault::kStack;
  }
}

simt::Launch launch_of(unsigned threads) {
  simt::Launch launch;
  launch.block.x = threads;
  return launch;
}

}  // namespace

Case::Case(Opcode opcode, Random& random)
    : operation{opcode, {}},
      p(random.bits(isa::kWarpSize)),
      keeps_d(!random.one_in(8)),
      keeps_p(!random.one_in(8)) {
  for (isa::Row* row : {&a, &b, &c}) {
    for (std::uint32_t& word : *row) word = random.bits(32);
  }
}

std::string Execution::describe() const {
  const sm_pins::Action& action = operation.action;
  const isa::Operation what{action.op, std::bit_cast<isa::Modifiers>(action.mods)};
  return fmt::format("warp {}, {} at {:#x}, lanes {:08x} of {:08x}", operation.ticket.warp,
                     isa::to_string(what), action.pc, operation.ticket.lanes, action.active);
}

LaneMask one_of(LaneMask lanes, Random& random) {
  const unsigned from = random.below(isa::kWarpSize);
  return isa::lane_bit((from + std::countr_zero(std::rotr(lanes, int(from)))) % isa::kWarpSize);
}

LaneMask some_of(LaneMask lanes, Random& random) {
  const LaneMask one = one_of(lanes, random), any = random.bits(isa::kWarpSize);
  const LaneMask run = isa::first_lanes(random.below(isa::kWarpSize));
  return lanes & random.pick<LaneMask>({isa::kAllLanes, 0, one, ~one, run, ~run, any});
}

std::unique_ptr<simt::Program> blank_program(unsigned instructions) {
  auto kernel = std::make_shared<isa::Kernel>();
  kernel->registers = kRegisters;
  kernel->files = kernel->messages = {"bench"};
  kernel->lines.resize(1);
  auto program = std::make_unique<simt::Program>(kernel);
  program->code.resize(instructions, simt::Decoded(isa::Instruction{}));
  return program;
}

GoldenBlock::GoldenBlock(simt::Program& program, unsigned threads, unsigned token_bytes)
    : program_(program), grid_(0, program, launch_of(threads), {}) {
  grid_.token_bytes = token_bytes;
  block_.start(grid_, 0, {}, UINT64_MAX);
}

Execution GoldenBlock::issue(unsigned index, unsigned slot, const Case& test, Random& random) {
  const simt::Reconvergence& flow = warp(index).flow();
  const simt::Decoded instruction = instruction_of(test);
  const bool is_barrier = instruction.opcode == Opcode::BAR || instruction.opcode == Opcode::B2R;
  Execution execution{};
  execution.operation.ticket = {.order = std::uint32_t(random.bits(32)),
                                .warp = slot,
                                .holds_tag = random.one_in(2),
                                .tag = std::uint32_t(random.bits(sm_pins::kTagBits)),
                                .d = std::uint32_t(random.bits(sm_pins::kRegisterBits)),
                                .words = instruction.footprint.write.count,
                                .p_out = instruction.predicate_out,
                                .lanes = flow.active() & test.guard};
  execution.operation.action = {
      .target = is_barrier ? sm_pins::Target::kBarrier : sm_pins::Target::kBranch,
      .op = instruction.opcode,
      .mods = instruction.mods.bits(),
      .pc = flow.pc(),
      .immediate = test.immediate,
      .active = flow.active()};
  execution.operation.p = test.p;
  return execution;
}

void GoldenBlock::execute(unsigned index, const Case& test, Execution& execution) {
  simt::Warp& golden = warp(index);
  isa::Row unwritten;
  unwritten.fill(kUnwritten);
  load(golden, kA, test.a, kGuard, test.guard);
  load(golden, kB, test.b, kIn, test.p);
  load(golden, kC, test.c);
  load(golden, kD, unwritten);

  sm_pins::Result& result = execution.result;
  result.ticket = execution.operation.ticket;
  result.last = true;

  // The message of a fault looks its instruction up in the program.
  const simt::Decoded& instruction = program_.code[0] = instruction_of(test);
  try {
    if (instruction.kind == simt::Decoded::Kind::kFlow) {
      simt::execute_flow(golden, instruction);
    } else {
      simt::execute_special(golden, instruction, golden.flow().active(), {});
    }
  } catch (const simt::Fault&) {
    result.fault = fault_of(instruction.opcode);
  }

  execution.data = golden.registers()[kD];
  result.predicate = golden.predicates()[kOut];
  for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
    if (execution.data[lane] != kUnwritten) result.written |= isa::lane_bit(lane);
  }
}

}  // namespace warpglass::benches::control
