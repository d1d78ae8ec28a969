#include "tb/benches/sm/operand_model.h"

#include <algorithm>

namespace warpglass::benches::operands {

void Model::start(const Start& start) {
  std::fill_n(registers_.begin() + start.register_base, start.launch.registers, isa::Row{});
  predicates_[start.warp] = {};
}

void Model::write(const ResultRow& taken) {
  const sm_pins::Result& result = taken.result;
  const Ticket& ticket = result.ticket;
  for (const unsigned lane : isa::each_bit(result.written)) {
    registers_[ticket.d + result.word][lane] = taken.row[lane];
  }
  if (!result.last || result.fault != Fault::kNone || ticket.p_out == kPt) return;
  isa::LaneMask& bits = predicates_[ticket.warp][ticket.p_out];
  bits = (bits & ~ticket.lanes) | (result.predicate & ticket.lanes);
}

std::vector<Expected> Model::read(const Issued& issued) const {
  const bool has_quad = std::ranges::count(issued.sources, 4U, &Operand::words) != 0;
  std::vector<Expected> halves(has_quad ? 2 : 1);
  for (unsigned half = 0; half < halves.size(); ++half) {
    Expected& expected = halves[half];
    expected.operation = {.ticket = issued.ticket,
                          .action = issued.action,
                          .p = predicate(issued.ticket.warp, issued.p_in),
                          .upper = half == 1,
                          .more = has_quad && half == 0};
    expected.operation.ticket.lanes &= predicate(issued.ticket.warp, issued.guard);
    expected.sources = issued.sources;
    for (unsigned row = 0; row < expected.rows.size(); ++row) {
      expected.rows[row] = word_of(issued, issued.sources[row / 2], 2 * half + row % 2);
    }
  }
  return halves;
}

isa::LaneMask Model::predicate(unsigned warp, Predicate name) const {
  const isa::LaneMask bits = name.index == kPt ? isa::kAllLanes : predicates_[warp][name.index];
  return name.negated ? ~bits : bits;
}

std::optional<isa::Row> Model::word_of(const Issued& issued, const Operand& source,
                                       unsigned word) const {
  isa::Row row{};
  if (source.origin == Origin::kNowhere) return row;
  if (word >= source.words) return std::nullopt;
  if (source.origin == Origin::kRegister) return registers_[source.index + word];
  if (source.origin == Origin::kConstant && word < 2) row.fill(issued.constant >> 32 * word);
  if (source.origin == Origin::kPredicate && word == 0) {
    const isa::LaneMask bits = predicate(issued.ticket.warp, {.index = source.index});
    for (const unsigned lane : isa::each_bit(bits)) row[lane] = 1;
  }
  return row;
}

}  // namespace warpglass::benches::operands
