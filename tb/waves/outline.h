// Where each signal of a design belongs in its pipeline, for the waves' layout and `eval
// --explain`.
//
// It knows no unit, only how RTL is written, so it serves a student's too. A signal is of stage N
// if its name or its block's starts with sN_, or if it stands under the banner "// ---- SN". A
// submodule with no stages of its own is of the stage that it stands in.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tb/waves/declarations.h"

namespace warpglass::units {

struct SignalRole {
  enum class Kind {
    kWire,
    kRegister,
    kPort,
    kPlumbing  // a register's input, unused bits, a check's, or the inside of a generic wg_ block
  };

  Kind kind = Kind::kWire;
  unsigned stage = 0;  // 0 if it is of none

  // In "g_lane[0].u_fma.u_unpack.parts.sign", with stages in u_fma, these are the lengths of
  // "g_lane[0].u_fma.", of that and "u_unpack.", and of that and "parts".
  std::size_t pipeline_end = 0, instance_end = 0, variable_end = 0;
  unsigned nesting = 0;  // how many instances down from the pipeline's module it is

  std::vector<std::size_t> order;  // sorts a module's signals as its text has them
  std::string remark;
  std::string stage_description;
  const EnumNames* names = nullptr;  // if it is an enumeration
};

std::string hexadecimal(std::string_view binary);

// The name of an enumeration's value, or its hexadecimal digits if it has none.
std::string name_of(const std::string& binary, const EnumNames& names);

class Outline {
 public:
  Outline(const SourceList& sources, std::string top);

  // Of a name from Module::probe(), or of the part of one that names a struct.
  SignalRole role_of(std::string_view name) const;

 private:
  // Moves `scope` to where the type is defined.
  const Typedef* type_of(const Declaration& declaration, const Scope*& scope) const;

  std::map<std::string, Scope> scopes_;
  std::string top_;
};

}  // namespace warpglass::units
