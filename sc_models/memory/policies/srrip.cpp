// Static re-reference interval prediction (Jaleel et al., ISCA 2010). A new line is expected to be
// used late, and one that has hit to be used soon, so a scan does not push out the working set.
#include <vector>

#include "base/isa/lanes.h"
#include "sc_models/memory/replacement.h"

namespace warpglass::memory {
namespace {

class Srrip final : public Replacement {
 public:
  Srrip(unsigned sets, unsigned ways) : ways_(ways), intervals_(sets * ways) {}

  void inserted(unsigned set, unsigned way, std::uint32_t) override { at(set, way) = kLate; }
  void hit(unsigned set, unsigned way) override { at(set, way) = kSoon; }

  unsigned victim(unsigned set, WayMask candidates) override {
    while (true) {
      for (const unsigned way : isa::each_bit(candidates)) {
        if (at(set, way) == kNotAtAll) return way;
      }
      for (const unsigned way : isa::each_bit(candidates)) ++at(set, way);
    }
  }

 private:
  static constexpr std::uint8_t kSoon = 0, kLate = 2, kNotAtAll = 3;

  std::uint8_t& at(unsigned set, unsigned way) { return intervals_[set * ways_ + way]; }

  unsigned ways_;
  std::vector<std::uint8_t> intervals_;
};

const Replacement::Named<Srrip> kSrrip("srrip");

}  // namespace
}  // namespace warpglass::memory
