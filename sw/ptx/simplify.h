// The optimiser: one walk down the dominator tree that rewrites each instruction in place.
#pragma once

#include <map>
#include <unordered_map>

#include "sw/ptx/constant_bank.h"
#include "sw/ptx/known_bits.h"

namespace warpglass::ptx {

// simplify.cpp has the walk and the rules that look across instructions; simplify_integer.cpp and
// simplify_bytes.cpp have integer algebra. A rule returns true if it changed the instruction.
// Floating point is never computed here: that is the datapaths' work.
class Simplifier {
 public:
  Simplifier(Routine& routine, ConstantBank& bank);
  void run();

 private:
  struct Facts {
    const Instruction* writer = nullptr;
    std::optional<Word> same_as;
    unsigned reads = 0;
    bool feeds_variable = false;
  };
  struct Byte {
    Word word;
    unsigned index = 0;

    bool operator==(const Byte&) const = default;
  };
  struct SignChange {
    Value of;
    bool negates, is_absolute;  // the second comes first
  };
  struct Hash {
    std::size_t operator()(const Instruction* instruction) const;
  };
  struct Same {
    bool operator()(const Instruction* a, const Instruction* b) const;
  };

  Word resolved(Word word) const;
  void read_variable(Instruction& in);
  bool rewrite(Instruction& in);
  bool replace(Instruction& in, const Value& result);
  void become(Instruction& in, Opcode opcode, Modifiers mods, std::array<Value, 3> sources);
  void share(Instruction& in, BlockId block);
  const Instruction* writer_of(const Value& value) const;  // of all of it, and of nothing else
  bool is_read_once(const Value& value) const { return facts_[value[0].bits].reads == 1; }

  bool predicate_logic(Instruction& in);
  std::optional<SignChange> sign_change(const Instruction& reader, const Value& operand) const;
  bool absorb_signs(Instruction& in);
  bool absorb_clamp(Instruction& in);
  bool absorb_offset(Instruction& in);
  bool infer_space(Instruction& in);
  bool read_parameter(Instruction& in);
  bool read_constant(Instruction& in);

  bool add(Instruction& in);
  bool fuse_addend(Instruction& in, const Value& term, const Value& other);
  bool multiply(Instruction& in);
  bool logic(Instruction& in);
  bool absorb_inversion(Instruction& in);
  bool shift(Instruction& in);
  bool unguard_shift(Instruction& in);
  bool extract(Instruction& in);
  bool compare(Instruction& in);
  bool is_extension(const Value& value, bool is_signed) const;

  bool reassemble(Instruction& in);
  Byte origin(Word word, unsigned index, unsigned depth) const;
  std::optional<Byte> origin(const Instruction& in, unsigned index, unsigned depth) const;

  Routine& routine_;
  ConstantBank& bank_;
  Flow flow_;
  KnownBits bits_;
  std::unordered_map<Register, std::vector<const Instruction*>> variable_writes_;
  std::map<std::vector<std::uint64_t>, Word> variables_read_;  // in this block, by their values
  std::vector<Facts> facts_;
  std::unordered_map<const Instruction*, BlockId, Hash, Same> computed_;
};

}  // namespace warpglass::ptx
