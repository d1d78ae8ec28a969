// An arithmetic PTX instruction as a user spells it, such as fma.rz.f32, with its operands' types.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/eval/value.h"

namespace warpglass::eval {

// The operands of one case, as bit patterns. A dot product has the most.
using Inputs = std::array<std::uint64_t, 9>;

struct Form {
  std::string text;
  std::vector<std::string> words;  // of the text: the mnemonic, then each modifier and type
  ValueType result;
  std::vector<ValueType> operands;

  const std::string& mnemonic() const { return words.front(); }
  bool has(std::string_view modifier) const;
  bool takes_carry() const {  // as its last operand
    return mnemonic() == "addc" || mnemonic() == "subc" || mnemonic() == "madc";
  }

  // With parse_bits or parse_operand. Throws InputError, also for too many or too few.
  Inputs parse(std::span<const std::string_view> texts,
               std::uint64_t (*parse_one)(std::string_view, ValueType)) const;

  // "3f800000 40000000"
  std::string operand_text(const Inputs& inputs) const;
};

// Modifiers may come in any order. Throws InputError, naming the nearest valid spelling.
Form parse_form(std::string_view text);

// Every valid spelling, with the modifiers in the PTX manual's order.
std::vector<Form> all_forms();

}  // namespace warpglass::eval
