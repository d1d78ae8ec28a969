// The traffic of the L1's bench. It comes in episodes, each of which leans on one part of a cache.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "tb/benches/sm/l1_memory.h"
#include "tb/pins/sm_shape.h"

namespace warpglass::benches::l1 {

struct Request {
  sm_pins::LineRequest pins;
  Line data;
};

struct Episode {
  enum class Theme { kMixed, kLocal, kFlood, kWarm, kHotLine };

  Theme theme = Theme::kMixed;
  unsigned requests = 0;
  // In percent of all clocks
  unsigned gaps = 0, answer_stalls = 0, port_stalls = 0, passes = 0, stamps = 0, starts = 0;
  unsigned l2_delay = 0;
};

class Stimulus {
 public:
  Stimulus(const sm_pins::Shape& shape, std::uint64_t seed) : shape_(shape), random_(seed) {}

  sm_pins::Split next_split();
  Episode next_episode(const sm_pins::Split& split);

  Request next_request();
  Request flush();
  sm_pins::BankRequest next_pass(unsigned shared_rows);

  // The episode's working set, as global lines. The first is the hot one.
  const std::vector<std::uint64_t>& lines() const { return lines_; }

 private:
  enum Kind {
    kLoad,
    kLoadLocal,
    kLoadUncached,
    kLoadLocalUncached,
    kStore,
    kStoreLocal,
    kAtomic,
    kReduction,
    kFence,
    kFlush,
    kKinds
  };

  Episode flood();
  void choose_lines(unsigned count, bool crowded);
  Kind choose_kind();
  Bytes choose_bytes();
  Request make(Kind kind, std::uint64_t line);

  sm_pins::Shape shape_;
  Random random_;
  Episode::Theme theme_ = Episode::Theme::kMixed;
  std::array<unsigned, kKinds> weights_{};
  std::vector<std::uint64_t> lines_;
  std::uint64_t last_line_ = 0;
  bool in_turn_ = false;  // else the lines are taken at random
  unsigned episodes_ = 0, floods_ = 0, position_ = 0;
  std::uint32_t serial_ = 0;
};

}  // namespace warpglass::benches::l1
