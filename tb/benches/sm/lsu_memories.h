// What stands in for the L1 and the banks of shared memory. A request takes effect as it is taken,
// and its answer comes when it is due, so answers overtake each other. Whatever the contract leaves
// open in a row is noise.
#pragma once

#include <cstdint>
#include <map>

#include "tb/benches/random.h"
#include "tb/benches/sm/lsu_model.h"

namespace warpglass::benches::lsu {

isa::Row noise(Random& random);

class Memories {
 public:
  struct Answer {
    sm_pins::LineRequest request;
    isa::Row row;
  };

  explicit Memories(Random& random) : random_(random) {}

  void take(const sm_pins::LineRequest& request, const isa::Row& data, std::uint64_t due);
  bool has_answer(std::uint64_t now) const {
    return !answers_.empty() && answers_.begin()->first <= now;
  }
  Answer next_answer();
  std::size_t unanswered() const { return answers_.size(); }

  // Returns what the banks put out in the next clock.
  isa::Row take(const sm_pins::BankRequest& request, const isa::Row& data);

  Memory& memory() { return memory_; }

 private:
  isa::Row load(const sm_pins::LineRequest& request);
  void store(const sm_pins::LineRequest& request, const isa::Row& data);
  isa::Row apply_atomics(const sm_pins::LineRequest& request, const isa::Row& records);

  Random& random_;
  Memory memory_;
  std::multimap<std::uint64_t, Answer> answers_;  // by the clock in which they are due
};

inline std::uint64_t address_of(const sm_pins::BankRequest& request, unsigned byte) {
  return Memory::kArray + std::uint64_t{request.rows[byte / 4]} * kLineBytes + byte;
}

}  // namespace warpglass::benches::lsu
