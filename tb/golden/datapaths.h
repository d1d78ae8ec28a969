// What every execution unit must compute. Plain C++ from the specification; no code is shared with
// the RTL.
#pragma once

#include <filesystem>
#include <memory>
#include <stdexcept>

#include "base/isa/lanes.h"
#include "base/isa/operation.h"

namespace warpglass::golden {

struct SfuTables;

// The SFU's coefficients from a file, or with an empty path the project's own.
std::shared_ptr<const SfuTables> load_sfu_tables(const std::filesystem::path& file = {});

// Each fills the `active` lanes of the outputs that the operation has. All else in `out` is
// undefined afterwards.
void evaluate_int32(isa::Operation operation, isa::LaneMask active, const isa::Operands& in,
                    isa::Results& out);
void evaluate_float(isa::Operation operation, isa::LaneMask active, const isa::Operands& in,
                    isa::Results& out);
void evaluate_convert(isa::Operation operation, isa::LaneMask active, const isa::Operands& in,
                      isa::Results& out);
void evaluate_sfu(const SfuTables& tables, isa::Operation operation, isa::LaneMask active,
                  const isa::Operands& in, isa::Results& out);
void evaluate_tensor(isa::Operation operation, const isa::Operands& in, isa::Results& out);

// All the units of a chip.
class Datapaths {
 public:
  explicit Datapaths(const std::filesystem::path& sfu_tables = {})
      : sfu_tables_(load_sfu_tables(sfu_tables)) {}

  void evaluate(isa::Operation operation, isa::LaneMask active, const isa::Operands& in,
                isa::Results& out) const {
    switch (isa::info(operation.opcode).unit()) {
      case isa::Unit::kInt32: return evaluate_int32(operation, active, in, out);
      case isa::Unit::kConvert: return evaluate_convert(operation, active, in, out);
      case isa::Unit::kSfu: return evaluate_sfu(*sfu_tables_, operation, active, in, out);
      case isa::Unit::kTensor: return evaluate_tensor(operation, in, out);
      case isa::Unit::kFp32:
      case isa::Unit::kFp64:
      case isa::Unit::kFp16: return evaluate_float(operation, active, in, out);
      case isa::Unit::kNone: break;
    }
    throw std::invalid_argument("no execution unit has this opcode");
  }

  const SfuTables& sfu_tables() const { return *sfu_tables_; }

 private:
  std::shared_ptr<const SfuTables> sfu_tables_;
};

}  // namespace warpglass::golden
