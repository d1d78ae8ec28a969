// The L2, as loose as the SM's memory port allows: a request takes effect some time after it came,
// in order only with those for its own line, and is answered some time after that.
//
// It also plays another SM, which writes to contested lines soon after this one has read them. An
// L1 that serves a line which it should have dropped then gives itself away.
#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>
#include <vector>

#include "tb/benches/sm/whole/device_image.h"
#include "tb/benches/sm/whole/pacing.h"
#include "tb/lockstep/retirement_checker.h"
#include "tb/pins/rtl_sm.h"

namespace warpglass::benches {

class MockL2 {
 public:
  using Reply = std::function<void(const sm_pins::Request& request, const isa::Row& data)>;

  // The checker is told what the buffers hold at first, and then of every write.
  MockL2(DeviceImage& image, lockstep::RetirementChecker& checker, Random& random, Reply reply);

  // Throws RtlError for an address outside device memory.
  void take(const sm_pins::Request& request, Clock now);
  void run_until(Clock now) { agenda_.run_until(now); }
  bool is_empty() const { return agenda_.is_empty(); }

 private:
  struct Range {
    std::uint64_t begin, end;
  };

  isa::Row take_effect(const sm_pins::Request& request, std::uint64_t address, Clock now);
  static void read(const sm_pins::Request& request, const std::uint8_t* line, isa::Row& reply);
  static void write(const sm_pins::Request& request, std::uint8_t* line);
  static void combine(const sm_pins::Request& request, std::uint8_t* line, isa::Row& reply);
  void write_as_another_sm(std::uint64_t address, Clock now);
  void tell_checker(lockstep::MemoryWrite write);

  simt::SparseMemory& memory_;
  lockstep::RetirementChecker& checker_;
  Random& random_;
  const Reply reply_;
  Delays there_, back_;
  Agenda agenda_;
  std::unordered_map<std::uint64_t, Clock> last_effect_;  // by line
  std::vector<Range> contested_;
};

}  // namespace warpglass::benches
