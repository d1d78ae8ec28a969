// The bins of `verify sm`. All are read from the SM's ports, so they count what really happened.
#pragma once

#include <array>
#include <cstdint>

#include "tb/benches/coverage.h"
#include "tb/benches/sm/whole/sm_limits.h"
#include "tb/pins/rtl_sm.h"

namespace warpglass::benches {

class WholeCoverage {
 public:
  enum class Surroundings {
    kRequestHeldBack,
    kRepliesOutOfOrder,
    kIdleWhileWaiting,
    kTextureFull,
    kOvertaking,
  };

  WholeCoverage(const sm_pins::Shape& shape, Coverage& coverage);

  void sample_start(const simt::Warp& warp, const sm_pins::RtlSm& sm, L1Size l1_size);
  void sample_take(const sm_pins::Flight& flight);
  void sample_retirement(const sm_pins::Flight& flight, const sm_pins::RtlSm& sm);
  void sample(Surroundings what) { surroundings_.hit(what); }
  void sample_counters(const sm_pins::RtlSm& sm);  // once, at a program's end

 private:
  void sample_access(const sm_pins::Flight& flight);

  const sm_pins::Shape shape_;
  std::array<std::uint8_t, 256> opcode_rows_{};  // by code: its row plus 1, or 0 for none
  std::array<const simt::Decoded*, 1U << sm_pins::kWarpBits> last_taken_{};  // by warp
  CoverPoint &opcodes_, &hazards_, &branches_, &accesses_, &widths_, &spread_, &blocks_, &events_,
      &surroundings_;
};

}  // namespace warpglass::benches
