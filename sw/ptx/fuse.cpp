// Fuses a separate multiplication and addition where ptxas does.
#include <unordered_map>

#include "sw/ptx/format.h"
#include "sw/ptx/passes.h"

namespace warpglass::ptx {
namespace {

const Format* format_of_sum(const Instruction& in) {
  for (const Format* format : {&kHalf, &kSingle, &kDouble}) {
    if (in.may_fuse && in.opcode == format->add) return format;
  }
  return nullptr;
}

// One operand of an addition.
struct Term {
  Instruction* sum;
  unsigned slot;

  bool is_absolute() const { return (slot == 0 ? sum->mods.abs_a : sum->mods.abs_b) != 0; }
  bool is_negated() const { return (slot == 0 ? sum->mods.neg_a : sum->mods.neg_b) != 0; }
  Term other() const { return {sum, 1 - slot}; }
};

class Fuser {
 public:
  explicit Fuser(Routine& routine) : routine_(routine), reads_(routine.registers.size()) {
    for (const Block& block : routine.blocks) {
      for (const Instruction& in : block.code) {
        for_each_read(in, [&](Word word) { ++reads_[word.bits]; });
      }
    }
  }

  // A product fuses into all its readers or into none, and only within its block. Products with
  // one reader go first, and of two such the addition's first operand.
  void fuse(Block& block) {
    const std::vector<Term> terms = find_terms(block);
    for (const bool only_reader : {true, false}) {
      for (const Term term : terms) {
        if (format_of_sum(*term.sum) == nullptr) continue;
        const Product& product = products_.at(term.sum->sources[term.slot][0].bits);
        const auto is_free = [](Term each) { return format_of_sum(*each.sum) != nullptr; };
        if (product.terms.size() != reads_[product.writer->d[0].bits] ||
            (product.terms.size() == 1) != only_reader ||
            !std::ranges::all_of(product.terms, is_free)) {
          continue;
        }
        for (const Term each : product.terms) absorb(*product.writer, each);
      }
    }
    if (magnitudes_.empty()) return;
    std::vector<Instruction> code;
    for (const Instruction& in : block.code) {
      if (const auto first = magnitudes_.extract(&in)) code.push_back(first.mapped());
      code.push_back(in);
    }
    block.code = std::move(code);
  }

 private:
  struct Product {
    const Instruction* writer;
    std::vector<Term> terms;  // that could absorb it
  };

  std::vector<Term> find_terms(Block& block) {
    products_.clear();
    std::vector<Term> terms;
    for (Instruction& in : block.code) {
      const Format* format = format_of_sum(in);
      if (format == nullptr && in.may_fuse && !in.mods.sat) products_[in.d[0].bits].writer = &in;
      if (format == nullptr || in.sources[0] == in.sources[1]) continue;
      for (const Term term : {Term{&in, 0}, Term{&in, 1}}) {
        const Value& operand = in.sources[term.slot];
        const auto found = products_.find(operand[0].bits);
        if (found == products_.end() || term.is_absolute()) continue;
        const Instruction& writer = *found->second.writer;
        if (writer.d == operand && writer.opcode == format->multiply &&
            writer.mods.ftz == in.mods.ftz) {
          found->second.terms.push_back(term);
          terms.push_back(term);
        }
      }
    }
    return terms;
  }

  void absorb(const Instruction& product, Term term) {
    Instruction& sum = *term.sum;
    Value addend = sum.sources[term.other().slot];
    if (term.other().is_absolute()) {  // which an FMA cannot do to its addend
      Instruction& magnitude = magnitudes_[&sum] = sum;
      magnitude.may_fuse = false;
      magnitude.mods = Modifiers{.neg_b = 1, .abs_a = 1};
      magnitude.sources = {addend, Value(0).resized(addend.size)};
      addend = magnitude.d = routine_.new_registers(addend.size);
    }
    Modifiers mods = product.mods;
    mods.sat = sum.mods.sat;
    mods.neg_a ^= term.is_negated() ? 1 : 0;
    mods.neg_c = term.other().is_negated() ? 1 : 0;
    sum.opcode = format_of_sum(sum)->fma;
    sum.mods = mods;
    sum.sources = {product.sources[0], product.sources[1], addend};
    sum.may_fuse = false;
  }

  Routine& routine_;
  std::vector<unsigned> reads_;
  std::unordered_map<Register, Product> products_;                  // of this block
  std::unordered_map<const Instruction*, Instruction> magnitudes_;  // to go before these
};

}  // namespace

void fuse_products(Routine& routine) {
  Fuser fuser(routine);
  for (Block& block : routine.blocks) fuser.fuse(block);
}

}  // namespace warpglass::ptx
