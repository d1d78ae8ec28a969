// The golden model of block_manager. It leaves the choice of slots, registers and shared memory to
// the RTL, and checks that no two blocks are ever given the same. It is also the shared memory.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "tb/benches/coverage.h"
#include "tb/benches/random.h"
#include "tb/pins/sm_shape.h"
#include "tb/pins/sm_types.h"

namespace warpglass::benches {

// Each function that hears of a transfer throws RtlError if it is wrong.
class ResidencyChecker {
 public:
  struct Job {
    sm_pins::Launch launch;
    std::vector<isa::Row> inputs;
  };

  ResidencyChecker(const sm_pins::Shape& shape, Random& random, Coverage& coverage);

  void launch(const Job& job) { waiting_.push_back(job); }
  isa::Row pass(const sm_pins::BankRequest& request, const isa::Row& data);
  void start(const sm_pins::Start& start);
  void finish_warps(std::uint64_t warps) { running_ &= ~warps; }
  void output(const isa::Row& row) { outputs_.push_back(row); }
  void end(unsigned block);

  std::uint64_t running() const { return running_; }
  bool is_empty() const { return waiting_.empty() && resident_.empty(); }
  bool has_waiting() const { return !waiting_.empty(); }
  // Whether the oldest launch would fit, whichever of the free slots it were given.
  bool has_room() const;

 private:
  static constexpr int kFree = -1;
  using Owners = std::vector<int>;  // the block that has each row

  struct Resident {
    std::uint64_t slots;
    unsigned shared_base, exchange_rows;
  };

  void begin_block(const sm_pins::Start& start);
  static void claim(Owners& owners, unsigned base, unsigned count, unsigned block,
                    const char* what);
  std::uint64_t occupied() const;

  sm_pins::Shape shape_;
  Random& random_;
  std::deque<Job> waiting_;
  std::map<unsigned, Resident> resident_;
  std::vector<Owners> files_;  // by scheduler
  Owners shared_owners_;
  std::vector<isa::Row> shared_, outputs_;
  std::uint64_t running_ = 0;
  sm_pins::Start next_{};  // what is known of the next start
  CoverPoint& bins_;
};

}  // namespace warpglass::benches
