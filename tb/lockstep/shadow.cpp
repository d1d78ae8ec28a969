#include "tb/lockstep/shadow.h"

namespace warpglass::lockstep {

void Step::fail(unsigned lane, const std::string& what) const {
  throw Mismatch(
      RtlError("{}: wrong RTL at cycle {}, SM {}, warp {}, lane {}: {}\n  instruction {}\n  {}",
               warp->grid().program.place(*instruction), retired, sm(), warp->seat().slot, lane,
               what, isa::to_string(*instruction), warp->who(lane)),
      sm(), retired);
}

void Step::fail(unsigned lane, const std::string& what, std::uint64_t expected,
                std::uint64_t actual) const {
  fail(lane,
       fmt::format("{}\n  expected   {:#010x}\n  actual     {:#010x}", what, expected, actual));
}

void Step::fail(unsigned lane, const simt::Fault& fault) const {
  if (block->observer) throw simt::Fault(fault);
  fail(lane, fmt::format("it retired, but the golden simulator faults:\n  {}", fault.what()));
}

}  // namespace warpglass::lockstep
