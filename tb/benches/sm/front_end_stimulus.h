// All that surrounds the front end: a launcher, a memory, and a back end that executes nothing but
// retires, redirects and resumes at random. They keep to the contracts of the ports, and no more.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "tb/benches/random.h"
#include "tb/benches/sm/front_end_kernel.h"
#include "tb/benches/sm/front_end_model.h"
#include "tb/benches/sm/front_end_pins.h"

namespace warpglass::benches::front_end {

// The constraints of one stretch of a run. The defaults hold nothing back.
struct Traffic {
  enum class Jumps { kToNext, kNear, kWithinOneSet, kAnywhere };

  unsigned refuses_one_in = 0;  // clocks, a ready or memory_full_i changes its mind; 0 for never
  unsigned shortest_read = 1, longest_read = 1;
  unsigned shortest_execution = 1, longest_execution = 1;
  Jumps jumps = Jumps::kToNext;
  unsigned lifetime = ~0U;  // instructions, after which a warp exits at its next branch

  static Traffic draw(Random& random);
};

class Stimulus {
 public:
  static constexpr unsigned kPlaces = 8;  // for kernels in memory

  Stimulus(const sm_pins::Shape& shape, std::uint64_t seed);

  void set_traffic(const Traffic& traffic) { traffic_ = traffic; }

  // Writes a kernel over the last one in that place, which must have no warp left.
  void load(unsigned place, Kernel kernel);
  bool is_loaded(unsigned place) const { return !places_[place].kernels.empty(); }
  bool is_in_use(unsigned place) const;

  // Starts a block in these free slots, a warp a clock.
  void launch(unsigned place, WarpMask warps);
  WarpMask live() const { return live_; }
  bool is_launching() const { return !starts_.empty(); }
  const Kernel& kernel_of(unsigned warp) const { return *warps_[warp].kernel; }

  Inputs drive(std::uint64_t now);
  void execute(const sm_pins::Issued& issued, Awaits awaits, std::uint64_t now);
  void read(const sm_pins::LineRead& read, std::uint64_t now);  // throws RtlError for a stray one
  void free(WarpMask done) { live_ &= ~done; }

 private:
  struct Place {
    std::uint64_t code = 0, parameters = 0;
    std::deque<Kernel> kernels;  // the last is in memory now
    bool is_new = false;         // no block of it has been launched
  };
  struct Warp {
    const Kernel* kernel = nullptr;
    std::uint32_t lifetime = 0;
  };
  template <typename Event>
  using Calendar = std::multimap<std::uint64_t, Event>;

  sm_pins::Redirect redirect_after(const sm_pins::Issued& issued);
  bool changes_mind(bool refuses);
  std::uint32_t draw_lanes();

  sm_pins::Shape shape_;
  Random random_;
  Traffic traffic_;
  std::vector<Place> places_;
  std::vector<Warp> warps_;
  WarpMask live_ = 0;
  std::deque<sm_pins::Start> starts_;
  Calendar<Fill> fills_;
  Calendar<sm_pins::Redirect> redirects_;
  Calendar<unsigned> resumes_;
  std::vector<Calendar<sm_pins::Retired>> retirements_;  // by scheduler
  Inputs last_;
};

}  // namespace warpglass::benches::front_end
