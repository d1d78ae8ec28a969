// Checks each decision of a dispatch unit against the rules of issue, and against the golden
// scheduler's choice.
#pragma once

#include <span>

#include "base/isa/issue.h"
#include "base/support/errors.h"
#include "tb/golden/scheduler.h"

namespace warpglass::lockstep {

// A wrong decision about one warp: "warp 3 " and then the text. The SM knows the cycle and the
// instruction, and adds them.
class IssueError : public RtlError {
 public:
  template <typename... Args>
  IssueError(unsigned about_warp, fmt::format_string<Args...> format, Args&&... args)
      : RtlError("warp {} {}", about_warp, fmt::format(format, std::forward<Args>(args)...)),
        warp(about_warp) {}

  unsigned warp;  // one that exists, though it may have no instruction on offer
};

// It is told all that the unit is told, in the same order.
class IssueChecker {
 public:
  // Which warp issues, of those that may: the golden scheduler's choice, or any.
  enum class Policy { kGolden, kAny };

  explicit IssueChecker(const isa::DispatchShape& shape, Policy policy = Policy::kGolden)
      : shape_(shape), policy_(policy), golden_(shape) {}

  void offer(unsigned warp, std::span<const isa::Offer> window, bool is_new) {
    golden_.offer(warp, window, is_new);
  }
  void release(unsigned warp, const isa::Footprint& footprint) { golden_.release(warp, footprint); }

  // Takes the unit's answer to one clock, whose warps and ports must exist. Throws IssueError, or
  // RtlError if only `idle` is wrong.
  void clock(unsigned stalled_ports, std::span<const isa::Issue> issues, bool idle);

 private:
  isa::DispatchShape shape_;
  Policy policy_;
  golden::Scheduler golden_;
};

}  // namespace warpglass::lockstep
