// A block of the SM under test, with the checks that any block must pass: that `idle_o` is true to
// its word, that an offer stands until it is taken, and that the block does not hang.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tb/benches/bench.h"
#include "tb/benches/random.h"
#include "tb/loader/module.h"

namespace warpglass::benches {

class ClockedBlock final : public units::Module {
 public:
  ClockedBlock(std::unique_ptr<units::Module> module, Result& result);

  const std::string& name() const override { return module_->name(); }
  units::Port input(std::string_view port, unsigned bits) override;
  units::Port output(std::string_view port, unsigned bits) override;
  void require_all_inputs_driven() const override { module_->require_all_inputs_driven(); }
  void settle() override { module_->settle(); }
  const std::vector<units::Signal>& probe() override { return module_->probe(); }

  // Call it after settle(). In an idle stretch with steady inputs, the first edge must change no
  // output, and the rest are left out, as the SM's wrapper would.
  void tick() override;

  // Holds CHANNEL_o and CHANNEL_data_o to the rule of a channel. Their ports must be taken first.
  void watch_offers(const std::string& channel);

  // Throws if what the bench has awaited since that clock is long overdue.
  void check_progress(std::uint64_t since, std::string_view awaited) const;

  bool is_idle() const { return idle_.get() != 0; }
  std::uint64_t now() const { return now_; }

 private:
  using Words = std::vector<std::uint32_t>;

  struct Channel {
    std::string name;
    units::Port valid, ready;
    std::vector<units::Port> payload;
    Words waiting;  // empty if nothing is
  };

  static void read(const std::vector<units::Port>& ports, Words& words);
  static void check_offer(Channel& channel);

  std::unique_ptr<units::Module> module_;
  Result& result_;
  std::map<std::string, units::Port, std::less<>> ports_;
  std::vector<units::Port> inputs_, outputs_;
  units::Port idle_;
  std::vector<Channel> channels_;
  Words last_inputs_;
  bool is_asleep_ = false;
  std::uint64_t now_ = 0;
  CoverPoint& bins_;
};

// Back-pressure: whether to be ready, in a clock that stalls with a chance of `percent`. It stays
// as it was for a while if nothing is offered, so that the block has steady inputs to be idle with.
class Stalls {
 public:
  bool ready(Random& random, unsigned percent, bool is_offered) {
    if (is_offered || random.one_in(16)) ready_ = random.below(100) >= percent;
    return ready_;
  }

 private:
  bool ready_ = true;
};

}  // namespace warpglass::benches
