// The golden model of the L1: no cache at all, but a flat memory on which each request takes effect
// as it is taken. It knows nothing of sets, ways or timing.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "tb/benches/coverage.h"
#include "tb/benches/sm/l1_stimulus.h"

namespace warpglass::benches::l1 {

// Each function hears of one transfer, and throws RtlError if it is wrong.
class Checker {
 public:
  Checker(MockL2& l2, std::uint64_t seed, unsigned mshrs, Coverage& coverage);

  void request(const Request& request, Clock now);
  void sent(const sm_pins::MemoryRequest& request, const Line& data, Clock now);
  void replied(const MockL2::Transaction& transaction);
  void answer(const sm_pins::Cookie& cookie, const Line& data, Clock now);

  // No later load may see older data.
  void new_grid(Clock now) { fresh_since_ = now; }
  // When the L1 holds no local line, the host or a new block may find anything there.
  void rewrite_local(std::uint64_t seed);

  bool is_quiet() const { return unanswered_.empty(); }
  Clock oldest_taken() const { return unanswered_.begin()->second.taken; }
  std::string describe_oldest() const;

 private:
  struct Unanswered {
    Request request;
    Clock taken;
    Line expected;      // of a load or an atomic
    Clock fresh_since;  // a load must see what the other SM wrote before this
    bool was_sent;
  };

  void check_data(const Unanswered& load, const Line& data);
  void check_stamp(const Unanswered& load, const Line& data);
  void check_fence(const Unanswered& fence);
  void check_flush(const Unanswered& flush);

  MockL2& l2_;
  Memory flat_;
  unsigned mshrs_;
  std::map<std::uint32_t, Unanswered> unanswered_;  // by serial number
  std::set<std::uint32_t> unacknowledged_;          // global writes, by serial number
  std::multiset<Clock> write_backs_;                // in flight, by when they were sent
  std::map<std::uint32_t, Clock> written_;          // when each write since the last fence was done
  std::map<std::uint64_t, Clock> dropped_;          // when each line last had to be
  Clock fresh_since_ = 0;
  std::uint32_t last_local_store_ = 0;
  unsigned reads_ = 0, fences_ = 0;  // in flight
  CoverPoint &answers_, &cases_;
};

}  // namespace warpglass::benches::l1
