// A fault on the device.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/support/errors.h"

namespace warpglass::simt {

enum class FaultKind {
  kBadAddress,
  kMisalignedAddress,
  kDeadlock,
  kCycleLimit,
  kUnsupportedInstruction,
  kTrap,
  kAssertion,        // a device assert: only a CUDA error, not the run's exit status
  kInvalidLaunch,    // a grid, block or shared size past the chip's limits
  kLaunchResources,  // a block's registers or local memory do not fit
};

// The `outcome` in the statistics.
constexpr std::string_view name(FaultKind kind) {
  constexpr std::array<std::string_view, 9> kNames = {
      "bad_address", "misaligned_address",      "deadlock",
      "cycle_limit", "unsupported_instruction", "trap",
      "assertion",   "invalid_launch",          "launch_resources"};
  return kNames[static_cast<unsigned>(kind)];
}

class Fault : public Error {
 public:
  Fault(FaultKind kind, const std::string& message)
      : Error(ExitStatus::kDeviceFault, message), kind_(kind) {}
  FaultKind kind() const { return kind_; }

 private:
  FaultKind kind_;
};

}  // namespace warpglass::simt
