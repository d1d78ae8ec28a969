// The golden model of operand_stage: registers and predicates as plain arrays, with no banks, no
// collectors and no time.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "tb/benches/sm/operand_pins.h"
#include "tb/pins/sm_shape.h"

namespace warpglass::benches::operands {

// What must leave the stage for an instruction, or for one half of a TEX.
struct Expected {
  Operation operation;
  std::array<Operand, 3> sources;
  std::array<std::optional<isa::Row>, 6> rows;  // none where any value will do
};

class Model {
 public:
  explicit Model(const Shape& shape) : registers_(shape.registers), predicates_(shape.warps) {}

  void start(const Start& start);
  void write(const ResultRow& taken);

  // The dispatch unit issues an instruction only once all that it reads has been written. So its
  // operands are the values of that moment, however much later the design reads them.
  std::vector<Expected> read(const Issued& issued) const;

 private:
  isa::LaneMask predicate(unsigned warp, Predicate name) const;
  std::optional<isa::Row> word_of(const Issued& issued, const Operand& source, unsigned word) const;

  std::vector<isa::Row> registers_;
  std::vector<std::array<isa::LaneMask, kPt>> predicates_;  // of each warp
};

}  // namespace warpglass::benches::operands
