// One instruction's text, read as base/isa's table says.
#pragma once

#include <optional>
#include <string>

#include "base/isa/instruction.h"
#include "base/sass/tokens.h"

namespace warpglass::sass {

// What the immediate still lacks is known only when the whole kernel has been read.
struct Statement {
  isa::Instruction instruction;
  std::string label;                   // its target
  std::string parameter;               // whose place in the bank is added
  std::optional<std::string> message;  // of a TRAP
  unsigned line = 0;
};

// Throws Mistake.
Statement read_statement(Tokens& tokens);

// Whether an operand with this name, in upper case, is something other than a label.
bool is_reserved(std::string_view name);

}  // namespace warpglass::sass
