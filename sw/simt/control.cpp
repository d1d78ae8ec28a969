// Special registers, branches and the other instructions that steer a warp.
#include "sw/simt/diagnosis.h"
#include "sw/simt/execute.h"
#include "sw/simt/shared_watch.h"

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
    case SpecialRegister::kClock: return time.cycles;
    case SpecialRegister::kNanoseconds: return time.cycles * 1000 / time.mhz;
    default: return 0;
  }
}

void call(Warp& warp, const Decoded& instruction, LaneMask lanes) {
  isa::Row targets;
  warp.read(instruction, 0, &targets);
  for (const unsigned lane : isa::each_bit(lanes)) {
    if (targets[lane] == 0 || targets[lane] >= warp.grid().program.code.size()) {
      const std::string what = fmt::format("call to {:#x}, which is no function", targets[lane]);
      throw Fault(FaultKind::kBadAddress, warp.report(instruction, lane, what));
    }
  }
  warp.flow().call(lanes, targets);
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
    case SpecialRegister::kNanoseconds: warp.spin_watch().note_clock_read(); break;
    default: break;
  }
  warp.write(instruction, lanes, value.data(), 0);
}

void execute_flow(Warp& warp, const Decoded& instruction, bool settled, Warnings& warnings) {
  Reconvergence& flow = warp.flow();
  const LaneMask lanes = flow.active() & warp.predicate(instruction.guard);
  if (lanes == 0) return flow.advance();
  switch (instruction.opcode) {
    case Opcode::BRA:
      if (instruction.immediate <= flow.pc()) warp.spin_watch().note_loop(warp, settled);
      return flow.branch(lanes, instruction.immediate, instruction.join);
    case Opcode::CALL: return call(warp, instruction, lanes);
    case Opcode::RET: return flow.leave_function(lanes);
    case Opcode::TRAP: trap(warp, instruction, lanes);
    case Opcode::MEMBAR:
    case Opcode::SYS: return flow.advance();
    case Opcode::EXIT:
      warp.block().diagnosis().absences.note_exit({&warp, &instruction, lanes}, warnings);
      flow.exit(lanes);
      retry_collectives(warp, warnings);
      warp.block().note_exit(warp, warnings);
      break;
    case Opcode::BAR: warp.block().arrive(warp, instruction, lanes, warnings); break;
    default:
      if (SharedWatch* watch = warp.block().shared_watch()) watch->note_meeting(warp.index());
      join_collective(warp, instruction, lanes, warnings);
      break;
  }
  if (flow.active() == 0) warp.block().check_progress();
}

}  // namespace warpglass::simt
