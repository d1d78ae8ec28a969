// Checks each decision of a dispatch unit against the golden scheduler's choice, and names the rule
// of issue that a wrong one breaks.
#pragma once

#include <array>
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

  unsigned warp;  // one that exists, though its buffer may be empty
};

// It is told all that the unit is told, in the same order.
class IssueChecker {
 public:
  // Which warp issues, of those that may: the golden scheduler's choice, or any.
  enum class Policy { kGolden, kAny };

  explicit IssueChecker(const isa::DispatchShape& shape, Policy policy = Policy::kGolden)
      : shape_(shape), policy_(policy), golden_(shape) {}

  // `is_taken` is the unit's answer. Throws IssueError.
  void decode(unsigned warp, std::span<const isa::Predecoded> instructions, bool is_new,
              bool is_taken = true) {
    if (golden_.decode(warp, instructions, is_new) != is_taken) report_room(warp, is_taken);
  }
  void release(unsigned warp, const isa::Footprint& footprint, isa::Released what) {
    golden_.release(warp, footprint, what);
  }
  void set_at_barrier(unsigned warp, bool is_waiting) { golden_.set_at_barrier(warp, is_waiting); }

  // Takes the unit's answer to one clock, whose warps and ports must exist. Throws IssueError, or
  // RtlError if only `idle` is wrong.
  void clock(unsigned stalled_ports, std::span<const isa::Issue> issues, bool idle,
             const isa::WarpWaits* waits = nullptr);

 private:
  [[noreturn]] static void report_room(unsigned warp, bool is_taken);
  void check_other_choice(unsigned stalled_ports, std::span<const isa::Issue> issues,
                          std::span<const isa::Issue> expected);
  void check_waits(const isa::WarpWaits& waits) const;

  isa::DispatchShape shape_;
  Policy policy_;
  golden::Scheduler golden_;
  // By scheduler: how many times in a row it has chosen nobody, though a warp was eligible.
  std::array<unsigned, isa::DispatchShape::kMaxSchedulers> idled_{};
};

}  // namespace warpglass::lockstep
