#include "tb/benches/sm/front_end_coverage.h"

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "base/isa/table.h"

namespace warpglass::benches::front_end {
namespace {

std::vector<std::string> opcode_names() {
  std::vector<std::string> names;
  for (const isa::OpcodeInfo& info : isa::all_opcodes()) names.emplace_back(info.name);
  names.emplace_back("illegal");
  return names;
}

}  // namespace

Bins::Bins(Coverage& coverage)
    : opcodes_(coverage.add("opcode", opcode_names())),
      sources_(coverage.add("source", {"register", "immediate", "parameter", "predicate", "RZ"},
                            {"a", "a:2", "b", "b:2", "c", "c:2"})),
      results_(coverage.add("result", {"none", "1 register", "2 registers", "4 registers"})),
      hazards_(coverage.add("waits to", {"read a register", "write a register", "read a predicate",
                                         "write a predicate"})),
      situations_(coverage.add(
          "situation",
          {"every slot has a warp", "warps of several kernels", "a scoreboard is nearly full",
           "a warp has 64 in flight", "two of a warp retire at once", "all schedulers issue",
           "issue is refused for 16 clocks", "memory is full for 16 clocks",
           "a warp exits before all has retired", "a warp exits after all has retired",
           "new code during a read of the old", "a new grid during a read of the old",
           "new code beside other warps", "fills come out of order", "code is read again",
           "a parameter beyond 4 KB", "idle during a read"})) {}

void Bins::sample(const Expected& expected, const Kernel& kernel) {
  const auto all = isa::all_opcodes();
  const isa::Instruction word =
      expected.is_refused ? kernel.at(expected.issued.action.pc) : expected.instruction;
  const bool is_illegal = expected.is_refused && isa::why_illegal(word);
  opcodes_.hit(
      (is_illegal ? all.end() : std::ranges::find(all, word.opcode, &isa::OpcodeInfo::opcode)) -
      all.begin());
  results_.hit(std::bit_width(expected.issued.ticket.words));

  constexpr unsigned kRowOfRz = 4;
  for (unsigned slot = 0; slot < 3; ++slot) {
    const sm_pins::Operand& operand = expected.issued.sources[slot];
    const isa::Source::Kind kind = expected.instruction.sources[slot].kind;
    if (operand.words != 1 && operand.words != 2) continue;
    const bool is_rz = operand.origin == sm_pins::Origin::kNowhere;
    sources_.hit(is_rz ? kRowOfRz : static_cast<unsigned>(kind), 2 * slot + operand.words - 1);
    sample_if(kind == isa::Source::Kind::kParam && expected.instruction.immediate >= 4096,
              Situation::kParameterBeyond4Kb);
  }
}

}  // namespace warpglass::benches::front_end
