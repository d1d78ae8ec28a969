// Special registers, branches and the other instructions that steer a warp.
#include <algorithm>

#include "tb/golden/execute.h"

namespace warpglass::simt {
namespace {

using isa::Opcode;
using isa::SpecialRegister;

void read_thread_ids(const Warp& warp, std::uint32_t Dim3::* axis, isa::Row& row) {
  const Dim3 size = warp.grid().threads;
  Dim3 id = warp.thread(0);
  for (std::uint32_t& value : row) {
    value = id.*axis;
    if (++id.x < size.x) continue;
    id.x = 0;
    if (++id.y < size.y) continue;
    id.y = 0;
    ++id.z;
  }
}

std::uint64_t uniform_value(const Warp& warp, SpecialRegister which, LaneMask active, Time time) {
  switch (which) {
    case SpecialRegister::kBlockX: return warp.block().coordinates().x;
    case SpecialRegister::kBlockY: return warp.block().coordinates().y;
    case SpecialRegister::kBlockZ: return warp.block().coordinates().z;
    case SpecialRegister::kWarpSlot: return warp.seat().slot;
    case SpecialRegister::kWarpSlots: return warp.seat().slots;
    case SpecialRegister::kSm: return warp.seat().sm;
    case SpecialRegister::kSms: return warp.seat().sms;
    case SpecialRegister::kGrid: return warp.grid().id + 1;
    case SpecialRegister::kActiveMask: return active;
    case SpecialRegister::kClock:
    case SpecialRegister::kNanoseconds: return time.read(which);
    default: return 0;
  }
}

// CALL and RET. The lanes that share the lowest one's target go there, and the others execute the
// instruction again later.
void jump_to_register(Warp& warp, const Decoded& instruction, LaneMask lanes) {
  isa::Row targets;
  warp.read(instruction, 0, &targets);
  const unsigned first = std::countr_zero(lanes);
  const std::uint32_t target = targets[first], pc = warp.flow().pc();
  if (target == 0 || target >= warp.grid().program.code.size()) {
    const std::string what = instruction.opcode == Opcode::CALL
                                 ? fmt::format("call to {:#x}, which is no function", target)
                                 : fmt::format("return to {:#x}, which follows no call", target);
    throw Fault(FaultKind::kBadAddress, warp.report(instruction, first, what));
  }
  const LaneMask going = jumping_together(warp, instruction, lanes);
  isa::Row return_address;
  return_address.fill(pc + 1);
  warp.write(instruction, going, &return_address, 0);
  warp.flow().branch(going, target, pc);
}

// An instruction of the chip's mechanism for divergence.
void steer(Warp& warp, const Decoded& instruction, LaneMask lanes) {
  Reconvergence& flow = warp.flow();
  const std::uint32_t pc = flow.pc();
  isa::Row a{};
  warp.read(instruction, 0, &a);
  flow.steer(instruction, lanes, a[std::countr_zero(lanes)]);
  // A token closes a loop whose branches meet at its head.
  const bool pops = instruction.opcode == Opcode::SYNC || instruction.opcode == Opcode::BRK;
  if (pops && flow.pc() <= pc && flow.active() != 0) warp.observer().on_backward_jump(warp);
}

void read_control_state(Warp& warp, const Decoded& instruction, LaneMask lanes) {
  const auto [cast, in_favour] = warp.barrier_votes();
  const bool wants_all = instruction.mods.mode_as<isa::VoteMode>() == isa::VoteMode::kAll;
  const bool holds = wants_all ? in_favour == cast : in_favour != 0;
  isa::Row value;
  value.fill(instruction.opcode == Opcode::B2R ? in_favour
                                               : warp.flow().barrier(instruction.mods.mode));
  warp.write(instruction, lanes, &value, holds ? isa::kAllLanes : 0);
}

Fault as_fault(const BadControlFlow& error, const Warp& warp, const Decoded& instruction) {
  const unsigned lane = std::countr_zero(warp.flow().live());
  return {FaultKind::kTrap, warp.report(instruction, lane, error.what())};
}

[[noreturn]] void trap(const Warp& warp, const Decoded& instruction, LaneMask lanes) {
  const bool unsupported = instruction.mods.mode_as<isa::TrapMode>() == isa::TrapMode::kUnsupported;
  const std::string message =
      (unsupported ? "unsupported instruction: " : "the kernel stopped itself: ") +
      warp.grid().program.kernel->messages.at(instruction.immediate);
  throw Fault(unsupported ? FaultKind::kUnsupportedInstruction : FaultKind::kTrap,
              warp.report(instruction, std::countr_zero(lanes), message));
}

}  // namespace

void execute_special(Warp& warp, const Decoded& instruction, LaneMask active, Time time) {
  if (instruction.opcode == Opcode::NOP) return;
  const LaneMask lanes = active & warp.predicate(instruction.guard);
  if (instruction.opcode != Opcode::S2R) return read_control_state(warp, instruction, lanes);
  const auto which = static_cast<SpecialRegister>(instruction.immediate);
  const std::uint64_t uniform = uniform_value(warp, which, lanes, time);
  isa::RowPair value;
  value[0].fill(static_cast<std::uint32_t>(uniform));
  value[1].fill(static_cast<std::uint32_t>(uniform >> 32));
  const auto by_lane = [&value](auto function) {
    for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) value[0][lane] = function(lane);
  };
  switch (which) {
    case SpecialRegister::kTidX: read_thread_ids(warp, &Dim3::x, value[0]); break;
    case SpecialRegister::kTidY: read_thread_ids(warp, &Dim3::y, value[0]); break;
    case SpecialRegister::kTidZ: read_thread_ids(warp, &Dim3::z, value[0]); break;
    case SpecialRegister::kLane: by_lane([](unsigned lane) { return lane; }); break;
    case SpecialRegister::kLaneMaskEq: by_lane(isa::lane_bit); break;
    case SpecialRegister::kLaneMaskLt: by_lane(isa::first_lanes); break;
    case SpecialRegister::kLaneMaskLe: by_lane([](unsigned lane) { return ~(~1U << lane); }); break;
    case SpecialRegister::kLaneMaskGt: by_lane([](unsigned lane) { return ~1U << lane; }); break;
    case SpecialRegister::kLaneMaskGe: by_lane([](unsigned lane) { return ~0U << lane; }); break;
    case SpecialRegister::kClock:
    case SpecialRegister::kNanoseconds: warp.observer().on_clock_read(warp); break;
    default: break;
  }
  warp.write(instruction, lanes, value.data(), 0);
}

LaneMask jumping_together(const Warp& warp, const Decoded& instruction, LaneMask lanes) {
  isa::Row targets;
  warp.read(instruction, 0, &targets);
  LaneMask going = 0;
  for (const unsigned lane : isa::each_bit(lanes)) {
    if (targets[lane] == targets[std::countr_zero(lanes)]) going |= isa::lane_bit(lane);
  }
  return going;
}

void execute_flow(Warp& warp, const Decoded& instruction) try {
  Reconvergence& flow = warp.flow();
  const LaneMask lanes = flow.active() & warp.predicate(instruction.guard);
  if (lanes == 0) return flow.advance();
  switch (instruction.opcode) {
    case Opcode::BRDIV:
      if (!branches_on_divergence(warp, instruction, lanes)) return flow.advance();
      [[fallthrough]];
    case Opcode::BRA:
      if (instruction.immediate <= flow.pc()) warp.observer().on_backward_jump(warp);
      return flow.branch(lanes, instruction.immediate, flow.pc() + 1);
    case Opcode::CALL:
    case Opcode::RET: return jump_to_register(warp, instruction, lanes);
    case Opcode::TRAP: trap(warp, instruction, lanes);
    case Opcode::MEMBAR:
    case Opcode::SYS: return flow.advance();
    case Opcode::EXIT:
      warp.observer().on_exit({&warp, &instruction, lanes});
      flow.exit(lanes);
      retry_gathering(warp);
      warp.block().note_exit(warp);
      break;
    case Opcode::BAR: warp.block().arrive(warp, instruction, lanes); break;
    case Opcode::WARPSYNC: gather_lanes(warp, instruction, lanes); break;
    default: steer(warp, instruction, lanes);
  }
  if (flow.active() == 0) warp.observer().on_stop(warp);
} catch (const BadControlFlow& error) {
  throw as_fault(error, warp, instruction);
}

void prepare_token_access(Warp& warp, const Decoded& cause, Access& access) {
  const TokenTransfer& transfer = *warp.flow().transfer();
  const unsigned offset = transfer.first_word / isa::kWarpSize * sizeof(std::uint32_t);
  if (offset >= warp.grid().token_bytes) {
    throw as_fault(BadControlFlow("stack overflow: the warp has pushed too many tokens"), warp,
                   cause);
  }
  const unsigned first_lane = transfer.first_word % isa::kWarpSize;
  access.operation = {transfer.is_fill ? Opcode::LD : Opcode::ST,
                      isa::Modifiers{.type = isa::Type::kU32, .space = isa::Space::kLocal}};
  access.global = access.constant = access.shared = 0;
  access.local = isa::first_lanes(TokenTransfer::kWords) << first_lane;
  access.address.fill(warp.grid().token_offset + offset);
  std::ranges::copy(transfer.words, &access.data[0][first_lane]);
}

void finish_token_access(Warp& warp, const Decoded& cause, const Access& access) try {
  TokenTransfer done = *warp.flow().transfer();
  std::copy_n(&access.data[0][done.first_word % isa::kWarpSize], done.words.size(),
              done.words.begin());
  warp.flow().finish_transfer(done);
} catch (const BadControlFlow& error) {
  throw as_fault(error, warp, cause);
}

}  // namespace warpglass::simt
