// A PTX module as it was written, with its names resolved.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass::ptx::syntax {

using SymbolId = std::uint32_t;
inline constexpr std::uint32_t kNone = ~std::uint32_t{0};

struct Type {
  enum Kind { kBits, kUnsigned, kSigned, kFloat, kHalfPair, kPredicate };
  Kind kind = kBits;
  unsigned bits = 32;

  unsigned words() const { return (bits + 31) / 32; }
  bool is_signed() const { return kind == kSigned; }
  bool is_float() const { return kind == kFloat || kind == kHalfPair; }
  bool operator==(const Type&) const = default;
};
std::optional<Type> type_named(std::string_view name);  // "u32"

struct Symbol {
  enum Kind { kRegister, kParam, kLocal, kShared, kGlobal, kConstant, kFunction, kLabel };
  std::string_view name;
  Kind kind = kRegister;
  Type type;
  std::uint64_t bytes = 0;
  std::uint32_t alignment = 1;
  std::uint32_t count = 0;  // of the registers that `%r<count>` declares
  std::uint32_t lanes = 1;  // of a vector register
  // Into Program::data, Program::functions or a label's Function::body; kNone until it is defined.
  std::uint32_t index = kNone;
  bool is_extern = false;
  bool address_taken = false;

  unsigned words() const { return (bytes + 3) / 4; }
};

struct Operand {
  // kVector is {a, b}, kList is (a, b), and kAddress is [a].
  enum Kind { kName, kInteger, kFloat32, kFloat64, kVector, kList, kAddress };
  Kind kind = kName;
  bool negated = false;  // !a
  bool minus = false;    // -a
  std::string_view name;
  std::string_view selector;  // the "b2" of a.b2
  SymbolId symbol = kNone;    // none for a special register or `_`
  std::uint32_t element = 0;  // which of the symbol's registers
  std::uint64_t value = 0;    // a literal's bits, or the offset added to a name
  std::vector<Operand> parts;

  // A literal's bits when it is used as a `type`.
  std::uint64_t bits_as(Type type) const;
};

// What a `.loc` says.
struct Location {
  std::uint32_t file = 0;
  std::uint32_t line = 0;
  std::uint32_t inlined_at = kNone;
};

struct Statement {
  std::string_view opcode;
  std::vector<std::string_view> modifiers;
  std::vector<Operand> operands;
  std::optional<Operand> guard;
  std::optional<Operand> second_result;  // after the `|`
  std::uint32_t line = 0;                // in the PTX
  std::uint32_t location = kNone;
  bool is_branch_target = false;
  bool keeps_rolled = false;  // it follows `.pragma "nounroll"`
};

struct Function {
  SymbolId symbol = kNone;
  bool is_kernel = false;
  std::uint32_t line = 0;
  std::vector<SymbolId> results, parameters, locals;
  std::vector<SymbolId> references;  // to functions and shared variables
  bool calls_pointers = false;
  std::vector<Statement> body;  // ends with a `ret`
  std::uint64_t max_threads = 0, min_blocks = 1, max_registers = 0;
};

// The initial contents of a `.global` or `.const` variable.
struct Data {
  // `bytes` bytes at `offset` hold the address of `symbol` plus `addend`, from `first_byte` up.
  struct Relocation {
    std::uint64_t offset;
    unsigned bytes, first_byte;
    SymbolId symbol;
    std::uint64_t addend;
    bool generic;
    std::uint32_t line;
  };
  SymbolId symbol = kNone;
  std::vector<std::uint8_t> bytes;
  std::vector<Relocation> relocations;
};

struct Program {
  std::string name;
  std::string text;  // every string_view points into this
  std::vector<Symbol> symbols;
  std::vector<Function> functions;
  std::vector<Data> data;
  std::vector<SymbolId> pointed_to;  // functions; a pointer to one is its place here, from 1
  std::vector<Location> locations;
  std::map<std::uint32_t, std::string> files;
  std::uint64_t max_registers = 0;  // from `.pragma "maxrregcount 32";`
  bool fuses = true;                // unless `.pragma "fmad false";`

  // Of a function, or of data that is defined, given where each of `data` lies.
  std::optional<std::uint64_t> address_of(SymbolId id, std::span<const std::uint64_t> addresses,
                                          bool generic) const;
};

}  // namespace warpglass::ptx::syntax
