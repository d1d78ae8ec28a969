// The texture unit and the host, which serve an SM from outside. Both take a random time.
#pragma once

#include "tb/benches/sm/whole/device_image.h"
#include "tb/benches/sm/whole/pacing.h"
#include "tb/pins/rtl_sm.h"

namespace warpglass::benches {

class MockServices {
 public:
  MockServices(DeviceImage& image, sm_pins::RtlSm& sm, Random& random)
      : image_(image), sm_(sm), delays_(random) {}

  // Samples with the operands that the SM has sent, and answers in order. Throws RtlError if they
  // name no texture.
  void take(const sm_pins::Lookup& lookup, Clock now);
  // The host leaves the mailboxes as they are.
  void take_call(Clock now);

  void run_until(Clock now) { agenda_.run_until(now); }

 private:
  DeviceImage& image_;
  sm_pins::RtlSm& sm_;
  Delays delays_;
  Agenda agenda_;
  Clock last_answer_ = 0;
};

}  // namespace warpglass::benches
