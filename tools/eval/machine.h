// Runs a Program on a chip's execution units, with one case in each lane. It is an SM without the
// timing: each instruction leaves its unit before the next one enters.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/support/errors.h"
#include "sc_models/units/library.h"
#include "tb/benches/driver.h"
#include "tools/eval/program.h"

namespace warpglass::eval {

struct Chip {
  std::string name;
  isa::Target target;
  std::array<unsigned, isa::kUnitNames.size()> lanes;  // by unit; 0 for one that the chip lacks

  // Throws InputError if the chip lacks the unit.
  unsigned lanes_of(isa::Unit unit) const;
};

struct Output {
  std::uint64_t bits;
  bool carry;  // of a .cc form
};

class WrongCase : public RtlError {
 public:
  WrongCase(std::size_t index, const std::string& message)
      : RtlError("{}", message), index_(index) {}
  std::size_t index() const { return index_; }

 private:
  std::size_t index_;
};

class Machine {
 public:
  enum class Check { kNone, kLockstep };

  // An instruction of the program proper, and what its unit was given and gave.
  struct Executed {
    isa::Instruction instruction;
    units::Job job;
  };

  // Counts clocks and cases in `result`.
  Machine(units::Library& library, Chip chip, Check check, benches::Result& result);

  units::Library& library() const { return library_; }
  const Chip& chip() const { return chip_; }
  benches::Driver& driver(isa::Unit unit);

  // One output for each case, valid until the next call. Throws WrongCase if the check finds an
  // instruction that differs from the golden model. Each is appended to `trace`, if that is given.
  std::span<const Output> run(const Program& program, std::span<const Inputs> cases,
                              std::vector<Executed>* trace = nullptr);

 private:
  void run_warp(const Program& program, std::span<const Inputs> cases);
  void run_dot_products(const Program& program, std::span<const Inputs> cases);
  void step(const Program::Step& step, isa::LaneMask lanes);
  void access_slots(const isa::Instruction& instruction, isa::LaneMask lanes);
  void read_operands(const isa::Instruction& instruction, isa::LaneMask lanes);
  void execute(const isa::Instruction& instruction);
  isa::LaneMask predicate(isa::Predicate source) const;
  void write_register(unsigned index, const isa::Row& values, isa::LaneMask lanes);

  units::Library& library_;
  Chip chip_;
  Check check_;
  benches::Result& result_;
  std::array<std::unique_ptr<benches::Driver>, isa::kUnitNames.size()> drivers_;

  std::array<isa::Row, isa::kZeroRegister + 1> registers_{};
  std::array<isa::LaneMask, isa::kTruePredicate + 1> predicates_{};
  std::array<isa::RowPair, kSlots> slots_{};
  std::vector<isa::LaneMask> waiting_;  // the lanes at each instruction
  units::Job job_{};
  std::vector<Output> outputs_;
  std::vector<Executed>* trace_ = nullptr;
};

}  // namespace warpglass::eval
