// Checks each result of an execution unit against the golden model, in a program or in a bench.
#pragma once

#include <filesystem>
#include <optional>

#include "tb/golden/datapaths.h"
#include "tb/lockstep/datapath_check.h"
#include "tb/lockstep/error_tally.h"

namespace warpglass::lockstep {

// Any thread may use it.
class ResultChecker {
 public:
  // `approximate_units` has one bit an isa::Unit.
  explicit ResultChecker(const std::filesystem::path& sfu_tables = {},
                         unsigned approximate_units = 0)
      : datapaths_(sfu_tables), approximate_units_(approximate_units) {}

  // What an approximate unit gets wrong goes to errors(), and is no difference.
  std::optional<Difference> check(isa::Operation operation, isa::LaneMask active,
                                  const isa::Operands& in, const isa::Results& actual) {
    // The first test only spares most runs the lookup.
    if (approximate_units_ == 0 || !is_approximate(isa::info(operation.opcode).unit())) {
      return first_difference(datapaths_, operation, active, in, actual);
    }
    errors_.add(datapaths_, operation, active, in, actual);
    return {};
  }

  bool is_approximate(isa::Unit unit) const {
    return (approximate_units_ >> isa::mode(unit) & 1) != 0;
  }

  const golden::Datapaths& datapaths() const { return datapaths_; }
  ErrorTally& errors() { return errors_; }
  const ErrorTally& errors() const { return errors_; }

 private:
  golden::Datapaths datapaths_;
  unsigned approximate_units_;
  ErrorTally errors_;
};

}  // namespace warpglass::lockstep
