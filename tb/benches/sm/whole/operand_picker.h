// Chooses registers and predicates so that instructions get in each other's way: it favours those
// that were used a moment ago, and those that lie in one bank.
#pragma once

#include <array>
#include <initializer_list>
#include <string>

#include "base/isa/instruction.h"
#include "tb/benches/random.h"

namespace warpglass::benches {

class OperandPicker {
 public:
  // The registers below this are not handed out to be written.
  static constexpr unsigned kFirstFree = 4;
  static constexpr unsigned kLeastRegisters = 16;  // three free groups of four

  OperandPicker(Random& random, unsigned registers, unsigned banks);

  // Each gives the first of `words` registers.
  unsigned source(unsigned words = 1);
  unsigned destination(unsigned words = 1);
  // A destination that shares no group of four with any of `others`.
  unsigned destination_apart_from(std::initializer_list<unsigned> others, unsigned words = 1);

  unsigned predicate_destination();
  isa::Predicate predicate_source();
  isa::Predicate guard();  // mostly none

 private:
  // The last few that were used.
  class Recent {
   public:
    explicit Recent(unsigned first) { members_.fill(first); }

    unsigned note(unsigned member) { return members_[next_++ % members_.size()] = member; }
    unsigned pick(Random& random) const { return random.pick(members_); }
    unsigned last() const { return members_[(next_ + members_.size() - 1) % members_.size()]; }

   private:
    std::array<unsigned, 3> members_{};
    std::size_t next_ = 0;
  };

  unsigned any() { return random_.below(registers_); }
  unsigned in_bank_of(unsigned other);
  unsigned group_at(unsigned near, unsigned words) const;

  Random& random_;
  const unsigned registers_, banks_;
  const unsigned closeness_;  // in eighths: how often a recent one is taken
  Recent read_{kFirstFree}, written_{kFirstFree}, predicates_{0};
};

// "P0", "!P0" or "PT"
std::string text_of(isa::Predicate predicate);

}  // namespace warpglass::benches
