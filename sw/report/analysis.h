// What a kernel's figures mean: how busy each part of the chip was, and what limits the kernel.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "sw/report/profile.h"

namespace warpglass::report {

// Cycles here are hot clocks.
struct Analysis {
  // How much of a part's capacity the kernel used. An SM counts only while it has a warp of it.
  struct Use {
    std::string key, name;
    double share;
    bool is_in_sm = true;
  };
  struct Finding {
    std::string key, text;
    const LineFigures* line = nullptr;  // that is most to blame
    std::string bar;                    // the use or the stall whose share the text gives, if any
  };
  // Of the kind of arithmetic that would take longest at its peak rate.
  struct Arithmetic {
    std::string kind;
    double operations = 0, peak_per_cycle = 0;
  };

  // Those that were timed. Their cycles include their latency.
  struct Launches {
    std::uint64_t count = 0, cycles = 0;
  };

  Analysis(const chip::Config& config, const KernelProfile& figures, Launches launches);
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;

  const KernelProfile& kernel;
  const Figures total;
  const std::vector<LineFigures> lines;
  const Launches timed;
  const std::uint64_t running_cycles, cycles;

  double sms_used = 0, achieved_warps = 0;  // means, over the chip and over those SMs
  std::string occupancy_limiter;            // empty for a shader
  std::vector<Use> uses;                    // busiest first
  Arithmetic arithmetic;
  std::uint64_t dram_bytes = 0;  // within its running cycles

  // From the outside in: the launch, the spread over the chip, then what the warps meet. The first
  // is the limiter. Those that do not matter are left out, but never the last.
  std::vector<Finding> limits;
  std::vector<Finding> findings;  // of waste, whether or not it is what limits the kernel
};

double dram_bytes_per_cycle(const chip::Config& config);  // at its peak

// 0 if `whole` is.
inline double ratio(double part, double whole) { return whole == 0 ? 0 : part / whole; }

// To the four places that the statistics and the page are given.
inline double rounded(double value) { return std::round(value * 1e4) / 1e4; }

// Fills in `limits` and `findings`.
void give_verdict(const chip::Config& config, Analysis& analysis);

}  // namespace warpglass::report
