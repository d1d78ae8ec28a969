// opcodes.def and modifiers.def as data, for whatever must know an instruction's whole shape: the
// assembler, the disassembler, the benches and the writer of the RTL's tables.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/isa/operation.h"
#include "base/isa/target.h"

namespace warpglass::isa {

struct Enumeration {
  struct Value {
    std::string_view identifier, suffix;
  };
  std::string_view name, prefix;
  unsigned bits;
  std::vector<Value> values;
};

// A part of the word of modifiers.
struct Field {
  static constexpr std::string_view kNoSuffix = "-";

  std::string_view name;
  char letter;
  std::string_view member;
  unsigned first_bit, bits;
  const Enumeration* enumeration = nullptr;  // if its values have identifiers
  std::vector<std::string_view> suffixes;    // by value

  std::uint32_t mask() const { return ((1U << bits) - 1) << first_bit; }
  unsigned of(Modifiers mods) const { return (mods.bits() & mask()) >> first_bit; }
  void set(Modifiers& mods, unsigned value) const {
    mods = std::bit_cast<Modifiers>((mods.bits() & ~mask()) | value << first_bit);
  }
};

// Some of a field's values.
struct Choice {
  const Field* field;
  std::uint32_t values;      // one bit each
  bool is_optional = false;  // assembly may leave it out, for the first of them

  bool has(unsigned value) const { return (values >> value & 1) != 0; }
  bool is_whole() const { return values == (1U << field->suffixes.size()) - 1; }
  std::string text() const;  // ".RZ .RM .RP"
};

struct Condition {
  std::vector<Choice> choices;

  bool holds(Modifiers mods) const {
    return std::ranges::all_of(choices, [&](const Choice& c) { return c.has(c.field->of(mods)); });
  }
};

struct Operand {
  char name;                        // as opcodes.def has them: d P a b c p B T S M
  unsigned width = 1;               // in registers,
  const Field* type = nullptr;      // unless this type gives it
  char sign = 0;                    // - ~ or !, if it may be negated
  const Field* negation = nullptr;  // by this
  const Field* absolute = nullptr;
  bool is_address = false;

  bool is_source() const { return name >= 'a' && name <= 'c'; }
  unsigned slot() const { return name - 'a'; }  // of a source
  unsigned width_with(Modifiers mods) const {
    return type != nullptr ? words_of(Type{type->of(mods)}) : width;
  }
};

struct Form {
  struct WidthRule {
    Condition when;
    std::vector<Operand> operands;
  };
  struct Need {
    Condition when, then;
    std::string_view reason;
  };

  Opcode opcode;
  std::string_view group, meaning;
  std::optional<Divergence> mechanism;  // if only chips with that one have it
  std::vector<Operand> operands;
  std::vector<Choice> suffixes;
  std::vector<Choice> modifiers;  // the suffixes, and then those that show on operands
  std::vector<WidthRule> width_rules;
  std::vector<Need> needs;
  bool ends_path = false;
};

// The opcode must be in the table.
const Form& form_of(Opcode opcode);

std::span<const Enumeration> all_enumerations();
const Enumeration& special_registers();

// Why a decoder must refuse it; nothing if it is legal.
std::optional<std::string> why_illegal(const Operation& operation);

std::vector<Modifiers> legal_modifiers(Opcode opcode);

}  // namespace warpglass::isa
