#include "tb/benches/sm/lsu_coverage.h"

#include <algorithm>
#include <bit>
#include <set>

#include "tb/benches/float_format.h"

namespace warpglass::benches::lsu {
namespace {

using isa::Opcode;
using isa::Space;
using isa::Type;

enum Oddity { kNoLane, kToRz, kMixedSpaces, kStray, kSameByte, kOvertaken, kSwapHits, kSubnormal };

// Global, shared, local, constant, parameter.
unsigned index_of(Space space) { return isa::mode(space) - isa::mode(Space::kGlobal); }

}  // namespace

Bins::Bins(Coverage& coverage)
    : loads_(coverage.add("load", {"global", "shared", "local", "constant", "parameter"},
                          {"u8", "s8", "u16", "s16", "32", "64", "128"})),
      stores_(coverage.add("store", {"global", "shared", "local"}, {"8", "16", "32", "64", "128"})),
      integer_atomics_(coverage.add(
          "integer atomic", {"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"},
          {"global 16", "global 32", "global 64", "shared 16", "shared 32", "shared 64"})),
      float_atomics_(
          coverage.add("float atomic", {"f16", "f32", "f64", "f16x2"}, {"global", "shared"})),
      passes_(coverage.add("passes", {"to lines", "to the banks"}, {"1", "2-3", "4-31", "32+"})),
      oddities_(coverage.add(
          "access", {"with no lane", "to RZ", "in several spaces", "with a stray lane",
                     "whose lanes write one byte", "that a later one overtook",
                     "a shared compare-and-swap that swaps", "a shared sum of subnormals"})),
      faults_(coverage.add("fault", {"load", "store", "atomic"}, {"address", "alignment"})),
      fences_(coverage.add("fence", {"MEMBAR.CTA", "MEMBAR.GL or .SYS", "SYS",
                                     "SYS with no mailbox", "either with no lane"})),
      transfers_(coverage.add("tokens", {"spill", "fill"}, {"fits", "overflows"})),
      situations_(coverage.add(
          "situation",
          {"the queue is full", "it refuses an operation", "the L1 stalls", "the banks stall",
           "write-back stalls", "an answer waits", "the host is slow",
           "a warp starts while others work", "a spill passes blocked results"})) {}

void Bins::sample(const InFlight& retired) {
  const Instruction& instruction = retired.instruction;
  const Outcome& outcome = retired.outcome;
  const bool faults = outcome.fault != sm_pins::Fault::kNone;
  oddities_.hit_if(retired.serial < newest_retired_, kOvertaken);
  newest_retired_ = std::max(newest_retired_, retired.serial);

  if (!instruction.is_access()) {
    fences_.hit(instruction.ticket.lanes == 0 ? 4 : faults ? 3 : outcome.lines.size());
  } else if (faults) {
    faults_.hit(instruction.is_atomic() ? 2
                : instruction.writes()  ? 1
                                        : 0,
                outcome.fault == sm_pins::Fault::kAlignment);
  } else {
    sample_access(instruction, outcome);
  }
}

void Bins::sample_access(const Instruction& instruction, const Outcome& outcome) {
  const Type type = instruction.operation.mods.type;
  const unsigned size = std::countr_zero(instruction.bytes());
  for (const auto& [space, lanes] : outcome.routes) {
    if (instruction.is(Opcode::ST)) stores_.hit(index_of(space), size);
    if (!instruction.is(Opcode::LD)) continue;
    loads_.hit(index_of(space), size < 2 ? 2 * size + (isa::is_signed(type) ? 1 : 0) : size + 2);
  }
  if (instruction.is_atomic()) sample_atomic(instruction, outcome);

  passes_.hit_if(outcome.line_requests != 0, 0, bucket(outcome.line_requests, {2, 4, 32}));
  passes_.hit_if(outcome.shared_passes != 0, 1, bucket(outcome.shared_passes, {2, 4, 32}));
  oddities_.hit_if(instruction.ticket.lanes == 0, kNoLane);
  oddities_.hit_if(instruction.is(Opcode::LD) && instruction.ticket.words == 0, kToRz);
  oddities_.hit_if(outcome.routes.size() > 1, kMixedSpaces);
  oddities_.hit_if(outcome.stray != 0, kStray);
  if (instruction.is(Opcode::ST)) {
    const std::set<std::uint64_t> bytes(outcome.written.begin(), outcome.written.end());
    oddities_.hit_if(bytes.size() < outcome.written.size(), kSameByte);
  }
}

void Bins::sample_atomic(const Instruction& instruction, const Outcome& outcome) {
  const isa::Modifiers mods = instruction.operation.mods;
  for (const auto& [space, lanes] : outcome.routes) {
    if (isa::is_float(mods.type)) {
      float_atomics_.hit(isa::mode(mods.type) - isa::mode(Type::kF16), index_of(space));
    } else {
      integer_atomics_.hit(mods.mode,
                           3 * index_of(space) + std::countr_zero(instruction.bytes()) - 1);
    }
  }
  if (instruction.bytes() != 4) return;
  for (const unsigned lane : isa::each_bit(outcome.lanes_in(Space::kShared))) {
    const std::uint32_t old = outcome.values[0][lane], b = instruction.operands[2][lane];
    oddities_.hit_if(mods.mode_as<isa::AtomicMode>() == isa::AtomicMode::kCas && old == b,
                     kSwapHits);
    oddities_.hit_if(mods.type == Type::kF32 && kFp32.classify(old) == FloatClass::kSubnormal &&
                         kFp32.classify(b) == FloatClass::kSubnormal,
                     kSubnormal);
  }
}

void Bins::sample(const Transfer& transfer) {
  transfers_.hit(transfer.spill.is_fill, transfer.overflows);
}

}  // namespace warpglass::benches::lsu
