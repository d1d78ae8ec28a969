// What the passes work on: machine instructions on virtual registers, in basic blocks.
//
// Every register is one 32-bit word or one predicate; a wider operand lists its words. Until
// coalesce() a register is either a *variable*, which only copies touch, or is written once, by an
// instruction that dominates its uses. A NOP with a result says that a variable has no value.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <vector>

#include "base/isa/kernel.h"

namespace warpglass::ptx {

using isa::Compare;
using isa::Modifiers;
using isa::Opcode;
using Register = std::uint32_t;
using BlockId = std::uint32_t;

inline constexpr BlockId kNoBlock = ~BlockId{0};

// The kernel is past one of the compiler's limits. The message follows the kernel's name.
struct TooLarge : std::runtime_error {
  using runtime_error::runtime_error;
};

struct Word {
  enum Kind : std::uint8_t { kImmediate, kRegister, kParam, kFrameBase };
  Kind kind = kImmediate;
  bool negated = false;    // a predicate that is read
  bool preserved = false;  // a result under a guard: the other lanes still need its old value
  std::uint32_t bits = 0;  // the immediate, the register, or the offset in the parameter bank

  bool is_register() const { return kind == kRegister; }
  bool is_immediate() const { return kind == kImmediate; }
  bool is_constant() const { return kind == kImmediate || kind == kParam; }
  Word operator!() const {
    return is_register() ? Word{kind, !negated, false, bits} : Word{.bits = bits == 0};
  }
  bool operator==(const Word&) const = default;
};

constexpr Word immediate(std::uint32_t bits) { return {.bits = bits}; }
constexpr Word param(std::uint32_t offset) { return {.kind = Word::kParam, .bits = offset}; }
inline constexpr Word kFalse = immediate(0), kTrue = immediate(1);

// Up to four words, lowest first. Those past its size read as zero.
struct Value {
  std::array<Word, 4> words;
  unsigned size = 0;

  Value() = default;
  Value(Word word) : words{word}, size(1) {}
  Value(Word low, Word high) : words{low, high}, size(2) {}
  Value(std::uint64_t bits) : Value(immediate(bits), immediate(bits >> 32)) {}

  Word& operator[](unsigned index) { return words[index]; }
  Word operator[](unsigned index) const { return words[index]; }
  Word* begin() { return words.data(); }
  Word* end() { return words.data() + size; }
  const Word* begin() const { return words.data(); }
  const Word* end() const { return words.data() + size; }
  Word top() const { return words[size - 1]; }
  void append(const Value& more);
  Value slice(unsigned first, unsigned count) const;
  Value resized(unsigned count) const { return slice(0, count); }
  std::optional<std::uint64_t> literal() const;  // of at most two words, all immediate
  bool is_zero() const { return words == std::array<Word, 4>{}; }
  bool operator==(const Value&) const = default;
};

// Until split_wide(), IADD and IMAD with the type kU64 work on 64 bits.
struct Instruction : isa::Operation {
  Value d;             // empty: dropped
  Word predicate_out;  // not a register: dropped
  std::array<Value, 3> sources;
  Word predicate_in = kTrue;
  Word guard = kTrue;
  // An address offset, a special register, a TRAP's message, or the routine that a CALL names.
  std::uint32_t immediate = 0;
  isa::Kernel::Line line;
  bool may_fuse = false;  // a floating-point sum or product whose rounding PTX leaves open

  bool is_copy() const;
  bool is_memory() const { return opcode >= Opcode::LD && opcode <= Opcode::RED; }
  bool is_pure() const;       // the same operands always give the same results, and nothing else
  bool is_removable() const;  // if its results are not used
  bool is_fence() const;      // nothing may be moved across it
  Word result() const { return d.size != 0 ? d[0] : predicate_out; }

  // Is it the low half or the whole of a sum or a product, with no carry in or out and no clamp?
  bool is_plain(Opcode which) const;
};

template <typename InstructionType, typename Visitor>
void for_each_read(InstructionType& instruction, Visitor visit) {
  for (auto& source : instruction.sources) {
    for (auto& word : source) {
      if (word.is_register()) visit(word);
    }
  }
  if (instruction.predicate_in.is_register()) visit(instruction.predicate_in);
  if (instruction.guard.is_register()) visit(instruction.guard);
}

template <typename InstructionType, typename Visitor>
void for_each_write(InstructionType& instruction, Visitor visit) {
  for (auto& word : instruction.d) visit(word);
  if (instruction.predicate_out.is_register()) visit(instruction.predicate_out);
}

// With two successors a block ends in a BRA, whose guard chooses the first. With none it ends in
// EXIT, RET or TRAP.
struct Block {
  std::vector<Instruction> code;
  std::vector<BlockId> successors;
  unsigned position = 0;      // in the source
  bool cold = false;          // rarely runs
  bool keeps_rolled = false;  // its loop is not to be unrolled

  void add_before_branch(const Instruction& instruction) {
    code.insert(code.end() - (successors.size() == 2 ? 1 : 0), instruction);
  }
  bool only_exits() const { return code.size() == 1 && code[0].opcode == Opcode::EXIT; }
};

// How often the block is likely to run, inside so many loops.
inline std::uint64_t frequency(const Block& block, unsigned depth) {
  return block.cold ? 1 : 8U << 3 * std::min(depth, 6U);
}

struct RegisterInfo {
  bool is_predicate = false;
  bool is_variable = false;
  bool is_spill_temporary = false;
  std::uint8_t slot = 0;    // its place in the group
  std::uint32_t group = 0;  // into Routine::groups; 0 for none
};

// A kernel, or a function that is really called. Block 0 is the entry, and has no predecessor.
struct Routine {
  std::vector<Block> blocks;
  std::vector<RegisterInfo> registers;
  std::vector<Value> groups{1};  // registers that must be consecutive, and aligned to their number
  Word frame_base;               // the local address of the frame
  std::uint32_t frame_bytes = 0;
  std::uint32_t param_bytes = 0;  // in the parameter bank

  Word new_register(RegisterInfo info = {});
  Value new_registers(unsigned count, RegisterInfo info = {});
  void group(const Value& members);
  Value group_of(Register member) const;  // itself, if it is in none
  bool is_predicate(Word word) const {
    return word.is_register() && registers[word.bits].is_predicate;
  }
  bool is_variable(Word word) const {
    return word.is_register() && registers[word.bits].is_variable;
  }
  Instruction copy(Word to, Word from, isa::Kernel::Line line) const;
  bool reads_clock() const;  // then what it times must stay where it is
};

constexpr std::uint64_t align_up(std::uint64_t value, std::uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

// Places `bytes` at the next aligned offset from `top`, and moves `top` past them.
std::uint32_t place(std::uint32_t& top, std::uint64_t bytes, std::uint32_t alignment);

inline constexpr Modifiers kLocalWord{.type = isa::Type::kU32, .space = isa::Space::kLocal};

// The type in which memory moves 1, 2 or 4 words.
constexpr isa::Type type_of_words(unsigned words) {
  return words == 1 ? isa::Type::kU32 : words == 2 ? isa::Type::kU64 : isa::Type::kB128;
}

}  // namespace warpglass::ptx
