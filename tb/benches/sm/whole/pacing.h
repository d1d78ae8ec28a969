// How quick the SM's surroundings are. Each program draws its own, from instant to very slow.
#pragma once

#include <functional>
#include <map>
#include <utility>

#include "tb/benches/random.h"
#include "tb/lockstep/retirement.h"

namespace warpglass::benches {

using lockstep::Clock;

// In clocks. Most are short, and a few are as long as they may be.
class Delays {
 public:
  explicit Delays(Random& random) : random_(random), longest_(random.pick({0, 3, 20, 100, 400})) {}

  unsigned next() { return random_.below(1 + (random_.one_in(4) ? longest_ : longest_ / 4)); }

 private:
  Random& random_;
  const unsigned longest_;
};

// Back-pressure, in bursts: those that last let the queues behind a port fill up.
class StallBursts {
 public:
  explicit StallBursts(Random& random)
      : random_(random), longest_(random.pick({0, 0, 2, 8, 60})), gap_(random.pick({2, 10, 100})) {}

  bool at(Clock now) {
    if (longest_ != 0 && now >= until_) {
      is_on_ = !is_on_;
      until_ = now + 1 + random_.below(is_on_ ? longest_ : gap_ + longest_ / 2);
    }
    return is_on_;
  }

 private:
  Random& random_;
  const unsigned longest_, gap_;
  Clock until_ = 0;
  bool is_on_ = false;
};

// Things to do later. Those of one clock keep their order.
class Agenda {
 public:
  void at(Clock when, std::function<void()> action) { actions_.emplace(when, std::move(action)); }
  bool is_empty() const { return actions_.empty(); }

  void run_until(Clock now) {
    while (!actions_.empty() && actions_.begin()->first <= now) {
      actions_.extract(actions_.begin()).mapped()();
    }
  }

 private:
  std::multimap<Clock, std::function<void()>> actions_;
};

}  // namespace warpglass::benches
