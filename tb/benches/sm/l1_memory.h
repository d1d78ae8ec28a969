// What lies behind the L1 in its bench: lines of memory, and an L2 of random delay that another SM
// writes too.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <vector>

#include "tb/benches/random.h"
#include "tb/pins/sm_types.h"

namespace warpglass::benches::l1 {

using sm_pins::Bytes;
using sm_pins::kLineBytes;
using Line = std::array<std::uint8_t, kLineBytes>;
using Clock = std::uint64_t;

inline bool has(const Bytes& bytes, unsigned byte) {
  return (bytes[byte / 64] >> byte % 64 & 1) != 0;
}
Line random_line(Random& random);

inline void put_line(units::Port port, const Line& line) {
  units::put_row(port, std::bit_cast<isa::Row>(line));
}
inline Line get_line(units::Port port) { return std::bit_cast<Line>(units::get_row(port)); }

// A line's number says what it is for. In a contended line, the last word is the other SM's, which
// writes the time into it. So a load of that word shows how old its data is.
inline constexpr std::uint64_t kLocalBit = std::uint64_t{1} << 30;
inline constexpr unsigned kStampByte = kLineBytes - 4;

inline bool is_local(std::uint64_t line) { return (line & kLocalBit) != 0; }
inline bool is_contended(std::uint64_t line) {
  return !is_local(line) && std::popcount(line) % 2 == 0;
}

// Two of these with one seed start with the same random contents.
class Memory {
 public:
  explicit Memory(std::uint64_t seed) : global_seed_(seed), local_seed_(seed) {}

  Line& at(std::uint64_t line);
  void write(std::uint64_t line, const Bytes& bytes, const Line& data);
  // Stands for any atomic, since the L1 only passes them on. Returns the old line.
  Line add(std::uint64_t line, const Bytes& bytes, const Line& data);

  void rewrite_local(std::uint64_t seed);
  const std::map<std::uint64_t, Line>& local_lines() const { return local_; }

 private:
  std::uint64_t global_seed_, local_seed_;
  std::map<std::uint64_t, Line> global_, local_;
};

// Does the requests for one line in order, and replies in any order.
class MockL2 {
 public:
  struct Transaction {
    sm_pins::MemoryRequest request;
    Line data;  // of the request, and then of the reply
    Clock taken, done;
  };

  explicit MockL2(std::uint64_t seed) : memory_(seed), random_(~seed) {}

  // It is done, and then answered, in up to `delay` clocks each.
  void take(const sm_pins::MemoryRequest& request, const Line& data, unsigned delay, Clock now);
  void work(Clock now);
  // The one to offer now, which stays the same until pop_reply(); or null.
  const Transaction* reply(Clock now) const;
  void pop_reply() { replies_.erase(replies_.begin()); }
  bool is_quiet() const { return waiting_.empty() && replies_.empty(); }

  // The other SM
  void stamp(std::uint64_t line, Clock now);
  const std::vector<std::uint32_t>& stamps(std::uint64_t line) { return stamps_[line]; }

  Memory& memory() { return memory_; }

 private:
  Memory memory_;
  Random random_;
  std::multimap<Clock, Transaction> waiting_, replies_;  // by when they are due
  std::map<std::uint64_t, Clock> last_due_;              // by line
  std::map<std::uint64_t, std::vector<std::uint32_t>> stamps_;
  unsigned delay_ = 0;
};

}  // namespace warpglass::benches::l1
