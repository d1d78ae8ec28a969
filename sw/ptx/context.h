// One PTX statement, as the rule that lowers it sees it: modifiers to take, sources to read and
// results to write.
#pragma once

#include <stdexcept>
#include <unordered_map>

#include "sw/ptx/frame.h"

namespace warpglass::ptx {

using syntax::Type;

inline constexpr Type kB32{Type::kBits, 32}, kB64{Type::kBits, 64};
inline constexpr Type kF16{Type::kFloat, 16}, kF32{Type::kFloat, 32}, kF64{Type::kFloat, 64};
inline constexpr Type kPred{Type::kPredicate, 1};

isa::Type machine_type(Type type);

// Thrown by a rule; the statement becomes a TRAP. It may give a reason.
struct Unsupported : std::runtime_error {
  explicit Unsupported(const std::string& reason = "") : runtime_error(reason) {}
};

inline void require(bool condition) {
  if (!condition) throw Unsupported();
}

class Context {
 public:
  Context(Frame& frame, const syntax::Statement& statement);

  Builder& builder() const { return frame_.builder(); }
  Frame& frame() const { return frame_; }
  const isa::Target& target() const { return frame_.linkage().target(); }
  std::string_view opcode() const { return statement_.opcode; }
  const syntax::Statement& statement() const { return statement_; }

  // A modifier or an operand that the rule leaves unused makes the statement unsupported, so that
  // nothing is ever lowered to something that merely resembles it.
  void finish() const;

  bool take(std::string_view modifier);
  // Takes the first modifier that is in `names` ("rn rz rm rp"), and gives its place there.
  std::optional<unsigned> take_any(std::string_view names);
  unsigned take_one(std::string_view names);
  void take_prefixed(std::string_view prefix);
  Type take_type();
  Type take_integer_type(unsigned least_bits = 16);
  bool take_ftz(Type type);  // also true on a chip that flushes the program's FP32
  bool imitates_unfused_chip() const;

  std::size_t operands() const { return statement_.operands.size(); }
  const syntax::Operand& operand(unsigned index);
  // The `count` elements of {a, b}. One element needs no braces.
  std::span<const syntax::Operand> elements(unsigned index, unsigned count);
  const syntax::Symbol* symbol(const syntax::Operand& operand) const;

  // Above a type narrower than 32 bits, a source's word holds anything, unless it is extended().
  Value read(const syntax::Operand& operand, Type type);
  Value source(unsigned index, Type type) { return read(operand(index), type); }
  Value extended(unsigned index, Type type);
  Word predicate(unsigned index) { return source(index, kPred)[0]; }

  // A register with more words than the type is filled by the type's sign.
  void write(const syntax::Operand& operand, const Value& value, Type type);
  void result(const Value& value, Type type) { write(operand(0), value, type); }
  void second_result(Word predicate);

  // Between the elements of a vector and at most four words, the first element lowest.
  Value pack(std::span<const syntax::Operand> parts, Type type);
  void unpack(const Value& value, std::span<const syntax::Operand> parts, Type type, bool extend);

 private:
  Value special_register(std::string_view name);

  Frame& frame_;
  const syntax::Statement& statement_;
  std::vector<std::string_view> modifiers_;  // not yet taken
  std::size_t operands_used_ = 0;
  bool second_result_used_ = false;
};

// How to lower each opcode, by its name.
using Rules = std::unordered_map<std::string_view, void (*)(Context&)>;
Rules integer_rules();
Rules bit_rules();
Rules video_rules();
Rules float_rules();  // come first for a statement with a floating-point type
Rules compare_rules();
Rules move_rules();
Rules memory_rules();
Rules warp_rules();
Rules matrix_rules();
Rules texture_rules();

// The address in brackets at operand `index`.
struct Location {
  isa::Space space;
  Value base;
  std::int32_t offset;
};
isa::Space take_space(Context& context);
Location locate(Context& context, unsigned index, isa::Space space);

}  // namespace warpglass::ptx
