#include "tb/benches/sm/whole/operand_picker.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpglass::benches {

// With no closeness a warp has many instructions in flight; with much, each waits for the last.
OperandPicker::OperandPicker(Random& random, unsigned registers, unsigned banks)
    : random_(random),
      registers_(registers),
      banks_(banks),
      closeness_(random.pick({0, 2, 4, 6})) {}

unsigned OperandPicker::in_bank_of(unsigned other) {
  const unsigned bank = other % banks_, rows = (registers_ - bank + banks_ - 1) / banks_;
  return bank + banks_ * random_.below(rows);
}

unsigned OperandPicker::group_at(unsigned near, unsigned words) const {
  return std::min(near / words, registers_ / words - 1) * words;
}

unsigned OperandPicker::source(unsigned words) {
  const unsigned near = random_.below(8) < closeness_ ? written_.pick(random_)  // read after write
                        : random_.one_in(3)           ? in_bank_of(read_.last())
                                                      : any();
  return read_.note(group_at(near, words));
}

unsigned OperandPicker::destination(unsigned words) {
  unsigned near = any();
  if (random_.below(8) < closeness_) {
    near = (random_.one_in(2) ? read_ : written_).pick(random_);  // write after read, or write
  }
  while (near < kFirstFree) near = any();
  return written_.note(group_at(near, words));
}

unsigned OperandPicker::destination_apart_from(std::initializer_list<unsigned> others,
                                               unsigned words) {
  while (true) {
    const unsigned first = destination(words);
    if (std::ranges::none_of(others, [&](unsigned other) { return other / 4 == first / 4; })) {
      return first;
    }
  }
}

unsigned OperandPicker::predicate_destination() {
  return predicates_.note(random_.below(8) < closeness_ ? predicates_.pick(random_)
                                                        : random_.below(isa::kTruePredicate));
}

isa::Predicate OperandPicker::predicate_source() {
  const unsigned index =
      random_.one_in(4) ? random_.below(isa::kTruePredicate + 1) : predicates_.pick(random_);
  return {static_cast<std::uint8_t>(index), random_.one_in(2)};
}

isa::Predicate OperandPicker::guard() {
  return random_.one_in(4) ? predicate_source() : isa::Predicate{};
}

std::string text_of(isa::Predicate predicate) {
  return fmt::format("{}P{}", predicate.negated ? "!" : "", "0123456T"[predicate.index]);
}

}  // namespace warpglass::benches
