// What each module and package declares, and under which stage's banner. This reads the text as a
// person skims it, for the sake of display alone: what it does not understand, it leaves out.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tb/loader/sources.h"

namespace warpglass::units {

// A variable, a member of a struct, or an instance.
struct Declaration {
  std::string name;
  std::string type, package;  // an instance's type is its module; the package is before a ::
  std::string block;          // the label of the innermost block around it
  std::string remark;         // the comment on its line, if that declares nothing else
  std::size_t place = 0;      // rises through the text; a wire's is where it is driven
  unsigned stage = 0;         // N under a banner such as "// ---- SN: add ----"
  bool is_port = false;
  bool is_for_checks = false;  // within `ifndef SYNTHESIS
};

using EnumNames = std::map<std::uint64_t, std::string>;

// A struct, an enumeration, or another name for a type.
struct Typedef {
  std::vector<Declaration> members;
  EnumNames names;
  Declaration base;
};

struct Scope {
  std::vector<Declaration> declarations;
  std::map<std::string, Typedef> typedefs;
  std::vector<std::string> imports;
  std::map<unsigned, std::string> stages;  // from comments such as "//   S2 add: what it does"
};

// By the name of the module or package.
std::map<std::string, Scope> read_scopes(const SourceList& sources);

}  // namespace warpglass::units
