// The parts of other files that are written from base/isa's table.
#pragma once

#include <map>
#include <string>

#include "base/isa/opcode.h"

namespace warpglass::isa_tables {

// Whole lines, by the name after their BEGIN and END.
using Parts = std::map<std::string, std::string>;

Parts isa_package();
Parts decode_package();
Parts manual();

inline std::string class_name(isa::OpClass op_class) {
  constexpr std::array kNames = {
#define OP_CLASS(name, unit) #name,
#include "base/isa/opcodes.def"
  };
  return kNames.at(static_cast<unsigned>(op_class)) + 1;  // without its k
}

}  // namespace warpglass::isa_tables
