// The expressions that do a module's work, found without a full parser.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "tb/loader/tokens.h"

namespace warpglass::signoff {

using Tokens = std::vector<units::Token>;

// Words, whole operators and whole literals, pointing into `text`. What stands under `ifdef or
// `ifndef is left out: it is for simulation only.
Tokens design_tokens(std::string_view text);

// The tokens from `first` up to `end`.
struct Expression {
  enum class Role {
    kValue,      // the right side of an assignment, or what an instance's input is given
    kCondition,  // of an `if`
    kEnable      // of the `if` that guards a whole clocked block
  };
  Role role;
  std::size_t first, end;
};

std::vector<Expression> find_expressions(const Tokens& tokens);

bool opens(std::string_view token);
bool closes(std::string_view token);

// The place of the bracket that closes the one at `open`.
std::size_t closer_of(const Tokens& tokens, std::size_t open);

}  // namespace warpglass::signoff
