// Replacement by age.
#include <algorithm>
#include <vector>

#include "base/isa/lanes.h"
#include "sc_models/memory/replacement.h"

namespace warpglass::memory {
namespace {

// Evicts the line that came in first.
class Fifo : public Replacement {
 public:
  Fifo(unsigned sets, unsigned ways) : ways_(ways), stamps_(sets * ways) {}

  void inserted(unsigned set, unsigned way, std::uint32_t) final { stamp(set, way); }
  void hit(unsigned, unsigned) override {}

  unsigned victim(unsigned set, WayMask candidates) final {
    const std::uint32_t* stamps = &stamps_[set * ways_];
    std::uint64_t oldest = 0;  // an age above a way
    for (const unsigned way : isa::each_bit(candidates)) {
      const std::uint32_t age = clock_ - stamps[way];  // stays right when the clock wraps
      oldest = std::max(oldest, std::uint64_t{age} << 32 | way);
    }
    return static_cast<unsigned>(oldest);
  }

 protected:
  void stamp(unsigned set, unsigned way) { stamps_[set * ways_ + way] = ++clock_; }

 private:
  unsigned ways_;
  std::vector<std::uint32_t> stamps_;
  std::uint32_t clock_ = 0;
};

// Evicts the line that was used longest ago.
class Lru final : public Fifo {
 public:
  using Fifo::Fifo;
  void hit(unsigned set, unsigned way) override { stamp(set, way); }
};

const Replacement::Named<Fifo> kFifo("fifo");
const Replacement::Named<Lru> kLru("lru");

}  // namespace
}  // namespace warpglass::memory
