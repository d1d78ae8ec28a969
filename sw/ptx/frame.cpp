#include "sw/ptx/frame.h"

namespace warpglass::ptx {
namespace {

constexpr unsigned kAllocaBytes = 1024;  // CUDA's whole stack, by default

bool moves_stack(const syntax::Statement& statement) {
  return statement.opcode == "alloca" || statement.opcode.starts_with("stack");
}

}  // namespace

Frame::Frame(Linkage& linkage, Builder& builder, const syntax::Function& function,
             const Frame* caller)
    : linkage_(linkage),
      builder_(builder),
      function_(function),
      caller_(caller),
      top_(caller != nullptr ? caller->top_ : builder.routine().frame_bytes),
      carry_(builder.routine().new_register({.is_predicate = true, .is_variable = true})) {
  for (const syntax::SymbolId id : function.locals) {
    locals_[id] = reserve(symbol(id).bytes, symbol(id).alignment);
  }
  if (std::ranges::any_of(function.body, moves_stack)) {
    const Word start = reserve(kAllocaBytes, 16);
    stack_ = {builder.variable(start), builder.add(start, kAllocaBytes)[0]};
  }
}

bool Frame::is_inside(const syntax::Function& function) const {
  return &function == &function_ || (caller_ != nullptr && caller_->is_inside(function));
}

bool Frame::is_library_math() const {
  return symbol(function_.symbol).name.starts_with("__library_") ||
         (caller_ != nullptr && caller_->is_library_math());
}

Word Frame::variable(syntax::SymbolId id, unsigned word) {
  const auto [entry, is_new] = variables_.try_emplace(std::uint64_t{id} << 32 | word);
  if (is_new) {
    const bool is_predicate = symbol(id).type.kind == syntax::Type::kPredicate;
    entry->second = builder_.routine().new_register({is_predicate, true});
  }
  return entry->second;
}

Value Frame::variable(const syntax::Operand& reg) {
  const unsigned words = symbol(reg.symbol).type.words();
  Value result;
  for (unsigned i = 0; i < words; ++i) result.append(variable(reg.symbol, reg.element * words + i));
  return result;
}

std::vector<Word> Frame::read(syntax::SymbolId id, unsigned element) {
  const unsigned count = symbol(id).words();
  std::vector<Word> words(count);
  for (unsigned i = 0; i < count; ++i) {
    words[i] = builder_.read(variable(id, element * count + i))[0];
    if (symbol(id).type.kind == syntax::Type::kPredicate) {
      words[i] = builder_.select(words[i], immediate(1), 0)[0];
    }
  }
  return words;
}

void Frame::write(syntax::SymbolId id, std::span<const Word> words, unsigned element) {
  const unsigned count = symbol(id).words();
  for (unsigned i = 0; i < count; ++i) {
    Word word = i < words.size() ? words[i] : Word{};
    if (symbol(id).type.kind == syntax::Type::kPredicate) {
      word = builder_.compare(Compare::kNe, word, 0);
    }
    builder_.write(variable(id, element * count + i), word);
  }
}

void Frame::receive(syntax::SymbolId parameter, std::span<const Word> words) {
  write(parameter, words);
  const syntax::Symbol& declared = symbol(parameter);
  if (declared.kind != syntax::Symbol::kParam || !declared.address_taken) return;
  locals_[parameter] = reserve(4 * declared.words(), std::max(declared.alignment, 4U));
  store(locals_[parameter], read(parameter));
}

Word Frame::reserve(std::uint64_t bytes, std::uint32_t alignment) {
  Routine& routine = builder_.routine();
  const std::uint32_t offset = place(top_, bytes, alignment);
  routine.frame_bytes = std::max(routine.frame_bytes, top_);
  return builder_.add(routine.frame_base, offset)[0];
}

void Frame::store(Word address, std::span<const Word> words, unsigned first_word) {
  for (const Word word : words) builder_.store(kLocalWord, address, 4 * first_word++, word);
}

std::vector<Word> Frame::load(Word address, unsigned count, unsigned first_word) {
  std::vector<Word> words(count);
  for (Word& word : words) word = builder_.load(kLocalWord, address, 4 * first_word++)[0];
  return words;
}

std::optional<Value> Frame::address_of(syntax::SymbolId id) const {
  if (const auto found = locals_.find(id); found != locals_.end()) {
    return Value(found->second, immediate(0));
  }
  return linkage_.address_of(id);
}

}  // namespace warpglass::ptx
