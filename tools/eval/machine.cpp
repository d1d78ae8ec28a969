#include "tools/eval/machine.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "tb/benches/scoreboard.h"

namespace warpglass::eval {
namespace {

using isa::Opcode;

// Of each four lanes among the first sixteen, the first holds a whole dot product of HMMA.STEP0.
constexpr unsigned kDotsPerWarp = 4, kLanesPerDot = 4;

// Far more than any expansion takes, unless wrong RTL keeps it in a loop.
constexpr unsigned kMostSteps = 100'000;

std::uint64_t four_halves(const std::uint64_t* halves) {
  return halves[3] << 48 | halves[2] << 32 | halves[1] << 16 | halves[0];
}

}  // namespace

unsigned Chip::lanes_of(isa::Unit unit) const {
  const unsigned count = lanes[isa::mode(unit)];
  if (count == 0) throw InputError("{} has no {} unit; gv100 has one", name, isa::name(unit));
  return count;
}

Machine::Machine(units::Library& library, Chip chip, Check check, benches::Result& result)
    : library_(library), chip_(std::move(chip)), check_(check), result_(result) {
  predicates_[isa::kTruePredicate] = isa::kAllLanes;
}

benches::Driver& Machine::driver(isa::Unit unit) {
  std::unique_ptr<benches::Driver>& driver = drivers_[isa::mode(unit)];
  if (!driver) {
    const unsigned lanes = chip_.lanes_of(unit);
    const units::Design design = units::unit_design(unit, lanes);
    result_.unit = unit;
    library_.prepare({&design, 1});
    driver = std::make_unique<benches::Driver>(
        unit, library_.make_unit(unit, lanes, std::string(isa::name(unit))), library_.waves(),
        result_, [this](const units::Job& job) { job_.out = job.out; });
  }
  return *driver;
}

std::span<const Output> Machine::run(const Program& program, std::span<const Inputs> cases,
                                     std::vector<Executed>* trace) {
  const bool dots = program.is_dot_product();
  trace_ = trace;
  outputs_.clear();
  while (outputs_.size() < cases.size()) {
    const std::size_t first = outputs_.size();
    const auto warp = cases.subspan(
        first, std::min<std::size_t>(cases.size() - first, dots ? kDotsPerWarp : isa::kWarpSize));
    try {
      dots ? run_dot_products(program, warp) : run_warp(program, warp);
    } catch (const benches::WrongResult& wrong) {
      const std::size_t index =
          first + (dots ? wrong.lane() / kLanesPerDot % warp.size() : wrong.lane());
      throw WrongCase(index, fmt::format("{} {}: {}", program.form.text,
                                         program.form.operand_text(cases[index]), wrong.what()));
    }
    result_.cases += warp.size();
  }
  return outputs_;
}

void Machine::run_dot_products(const Program& program, std::span<const Inputs> cases) {
  const isa::Instruction instruction = {program.operations().front()};
  job_ = {instruction, isa::widths(instruction), isa::kAllLanes};
  for (unsigned i = 0; i < cases.size(); ++i) {
    isa::set_pair_at(job_.in.sources[0].data(), i * kLanesPerDot, four_halves(&cases[i][0]));
    isa::set_pair_at(job_.in.sources[1].data(), i * kLanesPerDot, four_halves(&cases[i][4]));
    isa::set_pair_at(job_.in.sources[2].data(), i * kLanesPerDot, cases[i][8]);
  }
  execute(instruction);
  for (unsigned i = 0; i < cases.size(); ++i) {
    outputs_.push_back(
        {job_.out.d[0][i * kLanesPerDot] & benches::ones(program.form.result.width)});
  }
}

// Lanes part at a branch. Running those that are furthest behind brings them together again.
void Machine::run_warp(const Program& program, std::span<const Inputs> cases) {
  for (unsigned slot = 0; slot < program.form.operands.size(); ++slot) {
    for (unsigned lane = 0; lane < cases.size(); ++lane) {
      isa::set_pair_at(slots_[slot].data(), lane, cases[lane][slot]);
    }
  }
  waiting_.assign(program.code.size() + 1, 0);
  waiting_[0] = isa::first_lanes(cases.size());
  for (unsigned pc = 0, steps = 0; pc < program.code.size(); ++steps) {
    if (steps == kMostSteps) throw RtlError("{} never ends on this RTL", program.form.text);
    const isa::Instruction& instruction = program.code[pc].instruction;
    const isa::LaneMask here = std::exchange(waiting_[pc], 0);
    const isa::LaneMask lanes = here & predicate(instruction.guard);
    const bool leaves = instruction.opcode == Opcode::BRA || instruction.opcode == Opcode::EXIT;
    if (lanes != 0 && !leaves) step(program.code[pc], lanes);
    waiting_[++pc] |= leaves ? here & ~lanes : here;
    if (lanes != 0 && instruction.opcode == Opcode::BRA) {
      waiting_[instruction.immediate] |= lanes;
      pc = std::min(pc, instruction.immediate);
    }
  }
  for (unsigned lane = 0; lane < cases.size(); ++lane) {
    const std::uint64_t bits = isa::pair_at(slots_[kResultSlot].data(), lane);
    outputs_.push_back(
        {bits & benches::ones(program.form.result.width), slots_[kCarrySlot][0][lane] != 0});
  }
}

void Machine::step(const Program::Step& step, isa::LaneMask lanes) {
  const isa::Instruction& instruction = step.instruction;
  read_operands(instruction, lanes);
  if (instruction.opcode == Opcode::LD || instruction.opcode == Opcode::ST) {
    return access_slots(instruction, lanes);
  }
  if (isa::info(instruction.opcode).unit() == isa::Unit::kNone) {
    throw InputError("cannot evaluate {} outside a kernel", isa::to_string(instruction));
  }
  if (step.wrapper) {
    library_.datapaths().evaluate(instruction, lanes, job_.in, job_.out);
  } else {
    execute(instruction);
  }
  if (instruction.d != isa::kZeroRegister) {
    for (unsigned word = 0; word < job_.widths.d; ++word) {
      write_register(instruction.d + word, job_.out.d[word], lanes);
    }
  }
  if (instruction.predicate_out != isa::kTruePredicate) {
    isa::LaneMask& written = predicates_[instruction.predicate_out];
    written = (written & ~lanes) | (job_.out.p & lanes);
  }
}

// Each lane has slots of its own, at the same addresses.
void Machine::access_slots(const isa::Instruction& instruction, isa::LaneMask lanes) {
  const std::uint32_t base = job_.in.sources[0][0][std::countr_zero(lanes)];
  isa::RowPair& slot = slots_.at((base + instruction.immediate) / 8);
  for (unsigned word = 0; word < isa::words_of(instruction.mods.type); ++word) {
    if (instruction.opcode == Opcode::ST) {
      for (const unsigned lane : isa::each_bit(lanes)) {
        slot[word][lane] = job_.in.sources[1][word][lane];
      }
    } else if (instruction.d != isa::kZeroRegister) {
      write_register(instruction.d + word, slot[word], lanes);
    }
  }
}

void Machine::read_operands(const isa::Instruction& instruction, isa::LaneMask lanes) {
  using Kind = isa::Source::Kind;
  job_.operation = instruction;
  job_.widths = isa::widths(instruction);
  job_.active = lanes;
  job_.in.p = predicate(instruction.predicate_in);
  for (unsigned i = 0; i < 3; ++i) {
    const isa::Source source = instruction.sources[i];
    isa::RowPair& rows = job_.in.sources[i];
    rows = {};
    if (source.kind == Kind::kImmediate) {
      const bool is_high = job_.widths.sources[i] == 2 &&
                           (isa::info(instruction.opcode).unit() == isa::Unit::kFp64 ||
                            instruction.mods.from == isa::Type::kF64);
      rows[is_high ? 1 : 0].fill(instruction.immediate);
    } else if (source.kind == Kind::kPredicate) {
      for (const unsigned lane : isa::each_bit(predicates_[source.index])) rows[0][lane] = 1;
    } else if (source.index != isa::kZeroRegister) {
      std::copy_n(&registers_[source.index], job_.widths.sources[i], rows.begin());
    }
  }
}

void Machine::execute(const isa::Instruction& instruction) {
  const isa::Unit unit = isa::info(instruction.opcode).unit();
  job_.beat_limit = (std::bit_width(job_.active) - 1) / chip_.lanes_of(unit) + 1;
  driver(unit).issue(job_);
  driver(unit).drain();
  if (check_ == Check::kLockstep) benches::check_result(library_.checker(), job_);
  if (trace_ != nullptr) trace_->push_back({instruction, job_});
}

isa::LaneMask Machine::predicate(isa::Predicate source) const {
  return source.negated ? ~predicates_[source.index] : predicates_[source.index];
}

void Machine::write_register(unsigned index, const isa::Row& values, isa::LaneMask lanes) {
  for (const unsigned lane : isa::each_bit(lanes)) registers_[index][lane] = values[lane];
}

}  // namespace warpglass::eval
