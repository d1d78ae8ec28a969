// Finds which shared array each access was meant for, by following addresses from the arrays'
// names.
#include <utility>

#include "sw/ptx/passes.h"

namespace warpglass::ptx {
namespace {

// What a register holds: an address in the array with this number, or one of these.
using Pointee = std::uint32_t;
constexpr Pointee kNumber = 0;  // anything that is not made from the address of an array
constexpr Pointee kNothingYet = ~Pointee{0};
constexpr Pointee kUnclear = kNothingYet - 1;

Pointee either_pointee(Pointee a, Pointee b) {
  if (a == kNothingYet || b == kNothingYet) return std::min(a, b);
  return a == b ? a : kUnclear;
}

Pointee pointee_of_sum(Pointee a, Pointee b) {
  return a == kNumber ? b : b == kNumber ? a : kUnclear;
}

// An optimiser may reach one array from another, by the distance between them.
Pointee pointee_of_difference(Pointee a, Pointee b) {
  return b == kNumber ? a : a == b && a != kUnclear ? kNumber : kUnclear;
}

class Pointees {
 public:
  explicit Pointees(const Routine& routine) : held_(routine.registers.size(), kNothingYet) {
    std::vector<std::vector<const Instruction*>> readers(held_.size());
    std::vector<const Instruction*> pending;
    for (const Block& block : routine.blocks) {
      for (const Instruction& in : block.code) {
        for_each_read(in, [&](Word word) { readers[word.bits].push_back(&in); });
        pending.push_back(&in);
      }
    }
    for (std::size_t next = 0; next < pending.size(); ++next) {
      const Instruction& in = *pending[next];
      for (unsigned i = 0; i < in.d.size; ++i) {
        // The low word of an address is the place in shared memory.
        const Register r = in.d[i].bits;
        const Pointee now = either_pointee(held_[r], i == 0 ? result_of(in) : kNumber);
        if (now == std::exchange(held_[r], now)) continue;
        pending.insert(pending.end(), readers[r].begin(), readers[r].end());
      }
    }
  }

  Pointee of(const Value& value) const {
    return value[0].is_register() ? held_[value[0].bits] : kNumber;
  }

 private:
  Pointee result_of(const Instruction& in) const {
    if (in.line.shared_array != 0) return in.line.shared_array;
    if (in.opcode >= Opcode::FADD && in.opcode != Opcode::SHFL) return kNumber;
    const Pointee a = of(in.sources[0]), b = of(in.sources[1]), c = of(in.sources[2]);
    if (in.opcode == Opcode::MOV || in.opcode == Opcode::SHFL) return a;
    if (in.opcode == Opcode::SEL || in.opcode == Opcode::IMIN || in.opcode == Opcode::IMAX) {
      return either_pointee(a, b);
    }
    if (a == kNothingYet || b == kNothingYet || c == kNothingYet) return kNothingYet;
    if (a == kNumber && b == kNumber && c == kNumber) return kNumber;
    if (in.mods.neg_a != 0 || in.mods.neg_c != 0) return kUnclear;
    if (in.opcode == Opcode::IADD) {
      return in.mods.neg_b != 0 ? pointee_of_difference(a, b) : pointee_of_sum(a, b);
    }
    if (in.opcode == Opcode::IMAD && a == kNumber && b == kNumber) return c;
    if (in.opcode != Opcode::LOP || in.mods.neg_b != 0) return kUnclear;
    // An OR stands for a sum where bits do not meet, and an AND may align an address.
    const Word mask = in.sources[1][0];
    const auto how = in.mods.mode_as<isa::LogicMode>();
    if (how == isa::LogicMode::kOr) return pointee_of_sum(a, b);
    return how == isa::LogicMode::kAnd && mask.is_immediate() && ~mask.bits < 16 ? a : kUnclear;
  }

  std::vector<Pointee> held_;
};

}  // namespace

void find_shared_arrays(Routine& routine) {
  const Pointees pointees(routine);
  for (Block& block : routine.blocks) {
    for (Instruction& in : block.code) {
      const Pointee array = in.is_memory() ? pointees.of(in.sources[0]) : kNumber;
      in.line.shared_array = array < kUnclear ? array : 0;
    }
  }
}

}  // namespace warpglass::ptx
