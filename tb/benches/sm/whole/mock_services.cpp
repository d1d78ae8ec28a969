#include "tb/benches/sm/whole/mock_services.h"

#include <algorithm>

#include "base/simt/fault.h"
#include "tb/golden/sampler.h"
#include "tb/golden/texture.h"

namespace warpglass::benches {

void MockServices::take(const sm_pins::Lookup& lookup, Clock now) {
  simt::TextureAccess access;
  try {
    access.prepare(*lookup.flight->warp, *lookup.flight->instruction, lookup.ticket.lanes,
                   image_.allocations(), lookup.sources);
    golden::execute_texture(access,
                            [&](std::uint64_t address) { return image_.memory().at(address); });
  } catch (const simt::Fault& fault) {
    throw RtlError("the texture port has wrong operands:\n  {}", fault.what());
  }
  last_answer_ = std::max(last_answer_, now + 1 + delays_.next());
  agenda_.at(last_answer_, [this, ticket = lookup.ticket, texels = access.result] {
    sm_.answer(ticket, texels);
  });
}

void MockServices::take_call(Clock now) {
  agenda_.at(now + 1 + delays_.next(), [this] { sm_.finish_call(); });
}

}  // namespace warpglass::benches
