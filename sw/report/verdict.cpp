// The rules that turn a kernel's figures into plain words. docs/report.md lists them.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sw/report/analysis.h"
#include "sw/report/run_report.h"

namespace warpglass::report {
namespace {

using trace::Stall;
using Finding = Analysis::Finding;

// A part that is busier than this limits the kernel. Below it, latency does.
constexpr double kSaturated = 0.6;
// Waste is mentioned from the first share of the work, and named as the limiter from the second.
constexpr double kNotable = 0.15, kDominant = 0.4;

// Digit for digit as percent() in page/common.js.
std::string percent(double share) {
  if (share > 0 && share < 0.0995) return fmt::format("{:.1f}%", std::round(1000 * share) / 10);
  return fmt::format("{:.0f}%", std::round(100 * share));
}

class Judge {
 public:
  Judge(const chip::Config& config, const Analysis& analysis)
      : config_(config),
        analysis_(analysis),
        kernel_(analysis.kernel),
        total_(analysis.total),
        lanes_(ratio(double(kernel_.launched_lanes), double(kernel_.warps))),
        idle_lanes_(1 -
                    ratio(double(total_.working_lanes), lanes_ * double(total_.warp_instructions))),
        conflicts_(ratio(double(total_.bank_conflicts), double(total_.shared_passes))),
        scatter_(ratio(double(total_.excess_sectors), double(total_.global_sectors))) {}

  std::vector<Finding> limits() const {
    std::vector<Finding> result;
    const Analysis::Use& busiest = analysis_.uses.front();
    const bool memory_is_full = !busiest.is_in_sm && busiest.share >= kSaturated;
    if (analysis_.timed.cycles > 2 * launch_running_cycles()) result.push_back(launch());
    if (kernel_.largest && !memory_is_full && analysis_.sms_used < config_.sms / 2.0) {
      result.push_back(idle_sms());
    }
    const double fault_cycles = double(kernel_.traffic_in("unified.fault_batches")) *
                                config_.memory.unified.fault_ns * config_.sm.hot_mhz / 1000;
    if (busiest.share >= kSaturated) {
      result.push_back(throughput(busiest));
      result.back().bar = busiest.name;
    } else {
      const bool waits_for_pages = fault_cycles >= kNotable * double(analysis_.running_cycles);
      result.push_back(waits_for_pages ? page_faults() : latency());
    }
    return result;
  }

  std::vector<Finding> findings() const {
    std::vector<Finding> result;
    if (idle_lanes_ >= kNotable) result.push_back(divergence());
    if (kernel_.largest && lanes_ < isa::kWarpSize * (1 - kNotable)) {
      result.push_back(
          {"partial_warps", fmt::format("A warp starts with {:.3g} of its 32 lanes, on average. "
                                        "Make the block's size a multiple of 32.",
                                        lanes_)});
    }
    if (conflicts_ >= kNotable) result.push_back(bank_conflicts());
    if (scatter_ >= kNotable) result.push_back(uncoalesced());
    if (total_.local_accesses != 0) {
      result.push_back(
          {"local_memory",
           fmt::format(
               "{} warp accesses go to local memory, where a thread keeps {} bytes: spilled "
               "registers, arrays with a variable index, or a call stack.",
               grouped(total_.local_accesses), kernel_.code->local_bytes),
           worst(&Figures::local_accesses)});
    }
    return result;
  }

 private:
  template <typename Measure>
  const LineFigures* worst(Measure measure) const {
    return &*std::ranges::max_element(analysis_.lines, {}, measure);
  }

  std::uint64_t launch_running_cycles() const {
    return kernel_.launch_running_cycles * config_.sm.hot_clocks_per_cycle;
  }

  Finding launch() const {
    const std::uint64_t cycles = analysis_.timed.cycles / analysis_.timed.count,
                        running = launch_running_cycles() / analysis_.timed.count;
    const std::string figures =
        fmt::format("Each lasts {} cycles, and has warps on the chip for only {} of them.",
                    grouped(cycles), grouped(running));
    const std::uint64_t latency = config_.launch_latency_cycles + config_.block_start_cycles;
    if (2 * latency >= cycles - running) {
      return {"launch",
              "It is too short to pay for its launch. " + figures + " Give each launch more work."};
    }
    return {"waiting",
            "Its launches mostly wait, for room behind other kernels or for their last "
            "stores. " +
                figures};
  }

  Finding idle_sms() const {
    const std::uint64_t blocks = kernel_.largest->grid.count();
    const std::string idle =
        fmt::format("Most of the chip is idle: on average {:.1f} of its {} SMs have work.",
                    analysis_.sms_used, config_.sms);
    if (blocks >= config_.sms) {
      return {"imbalance", idle + " Some blocks or launches last far longer than the others."};
    }
    return {"too_few_blocks",
            fmt::format("{} The grid has only {} block{}; split the work further.", idle, blocks,
                        blocks == 1 ? "" : "s")};
  }

  Finding page_faults() const {
    return {
        "page_faults",
        fmt::format("Page faults limit it: {} times, warps wait for managed memory to come from "
                    "the host. Prefetch it, or copy it to device memory first.",
                    grouped(kernel_.traffic_in("unified.fault_batches"))),
        worst(&Figures::awaited_cycles)};
  }

  Finding throughput(const Analysis::Use& use) const {
    const std::string busy = percent(use.share);
    if (!use.is_in_sm) {
      return {use.key,
              fmt::format("Memory bandwidth limits it: the {} run{} at {} of the peak. {}",
                          use.name, use.key == "dram_bandwidth" ? "s" : "", busy,
                          scatter_ >= kDominant
                              ? "Much of what moves is never used, so coalesce the accesses."
                              : "Only moving fewer bytes will help, as by reusing data on the SM."),
              worst(&Figures::global_sectors)};
    }
    if (use.key == "load_store") {
      return load_store(fmt::format("the load/store unit is busy {} of the time", busy));
    }
    const std::string what = fmt::format("the {} are busy {} of the time", use.name, busy);
    if (use.key == "texture") {
      return {use.key,
              fmt::format("Texturing limits it: {}. Fewer look-ups, narrower texels or simpler "
                          "filtering will help.",
                          what),
              worst(&Figures::awaited_cycles)};
    }
    if (idle_lanes_ >= kDominant) {
      return {"divergence",
              fmt::format("Divergence limits it: {}, but {} of the lanes sit idle.", what,
                          percent(idle_lanes_)),
              divergence().line};
    }
    return {use.key,
            fmt::format("{} limits it: {}. Only fewer or cheaper instructions will help.",
                        use.key == "issue" ? "Instruction issue" : "Arithmetic", what),
            worst(&Figures::warp_instructions)};
  }

  Finding load_store(const std::string& evidence) const {
    const auto& cycles = kernel_.load_store_cycles;
    const auto most =
        std::ranges::max_element(cycles, {}, [](const auto& each) { return each.second; });
    const Accessed accessed = most == cycles.end() ? Accessed::kGlobal : most->first;
    const bool is_shared = accessed == Accessed::kShared;
    if (is_shared && conflicts_ >= kDominant) {
      return {"bank_conflicts",
              fmt::format("Bank conflicts limit it: {}, and {} of the passes over shared memory "
                          "are repeats.",
                          evidence, percent(conflicts_)),
              worst(&Figures::bank_conflicts)};
    }
    if (accessed == Accessed::kGlobal && scatter_ >= kDominant) {
      return {"uncoalesced",
              fmt::format("Uncoalesced accesses limit it: {}, and {} of the sectors are needless.",
                          evidence, percent(scatter_)),
              worst(&Figures::excess_sectors)};
    }
    constexpr const char* kUsualCure = "Keep more values in registers, or use wider accesses.";
    // In the order of Accessed.
    constexpr std::array<std::pair<const char*, const char*>, 5> kCauses = {{
        {"Accesses to global memory", kUsualCure},
        {"Accesses to local memory", "Keep more values in registers."},
        {"Accesses to shared memory", kUsualCure},
        {"Accesses to constant memory", "Each address that a warp's lanes read takes a pass."},
        {"Shuffles", "Each takes a pass, so do more of the work within a thread."},
    }};
    const auto& [cause, cure] = kCauses[static_cast<unsigned>(accessed)];
    return {"load_store", fmt::format("{} limit it: {}. {}", cause, evidence, cure),
            worst(&Figures::load_store_cycles)};
  }

  // No part is saturated, so the schedulers lack ready warps.
  Finding latency() const {
    const auto* const waits_end = total_.stalls.begin() + static_cast<int>(Stall::kUnitBusy);
    const auto stall = static_cast<Stall>(std::max_element(total_.stalls.begin(), waits_end) -
                                          total_.stalls.begin());
    Finding result = waiting_for(stall);
    if (result.key != "divergence") result.bar = trace::info(stall).key;
    return result;
  }

  Finding waiting_for(Stall stall) const {
    const std::string share =
        percent(ratio(double(total_.stalled(stall)), double(total_.warp_cycles())));
    const LineFigures* where = worst([stall](const Figures& line) { return line.stalled(stall); });
    const auto say = [&](const char* key, const char* subject, const char* waiting,
                         const std::string& advice) {
      return Finding{key,
                     fmt::format("{} it: warps spend {} of their time {}. {}", subject, share,
                                 waiting, advice),
                     where};
    };
    switch (stall) {
      case Stall::kMemory:
        return say("memory_latency", "Memory latency limits", "waiting for loads",
                   hiding("more loads in flight at once"));
      case Stall::kSharedMemory:
        if (conflicts_ >= kDominant) {
          return load_store(fmt::format("warps spend {} of their time waiting for data", share));
        }
        return say("shared_latency", "The latency of shared memory limits",
                   "waiting for it or for shuffles", hiding("more loads in flight at once"));
      case Stall::kDependency:
        if (idle_lanes_ >= kDominant) {
          return {"divergence",
                  fmt::format("Divergence limits it: a warp's paths run one after another, with {} "
                              "of the lanes idle, and each waits for its own results.",
                              percent(idle_lanes_)),
                  divergence().line};
        }
        return say("arithmetic_latency", "The latency of arithmetic limits",
                   "waiting for an earlier instruction's result",
                   hiding("more independent work in each thread"));
      case Stall::kBarrier:
        return say("barrier", "Barriers limit", "waiting at them",
                   "Even out the work before each, or use smaller blocks, so that others run "
                   "meanwhile.");
      case Stall::kBranch:
        return say("branch", "Branches limit", "waiting for one to take effect",
                   hiding("unrolled loops"));
      case Stall::kFetch:
        return say("instruction_fetch", "Instruction fetch limits", "waiting for code",
                   "The code runs too few times to repay its cache misses, or does not fit.");
      case Stall::kDrain:
        return say("drain", "Fences and host calls limit", "waiting for them to complete",
                   "Each takes a round trip to the L2 or the host.");
      case Stall::kMemoryPipe:
      case Stall::kUnitBusy:
      case Stall::kNotSelected: break;
    }
    return load_store(
        fmt::format("warps spend {} of their time queueing for the load/store unit", share));
  }

  std::string hiding(const char* other_cure) const {
    const std::string& limiter = analysis_.occupancy_limiter;
    const std::string warps = fmt::format("An SM has {:.1f} of its {} warps to hide that with",
                                          analysis_.achieved_warps, config_.sm.warps);
    const char* more_warps = limiter == "grid"            ? "more threads, or "
                             : limiter == "registers"     ? "fewer registers a thread, or "
                             : limiter == "shared_memory" ? "less shared memory a block, or "
                             : limiter == "blocks"        ? "larger blocks, or "
                                                          : "";
    return fmt::format("{}; it needs {}{}.", warps, more_warps, other_cure);
  }

  Finding divergence() const {
    const std::string lanes =
        fmt::format("An instruction works in {:.1f} of a warp's {:.3g} lanes, on average.",
                    lanes_ * (1 - idle_lanes_), lanes_);
    if (total_.divergent_branches == 0) {
      return {"divergence", lanes + " The others have exited, or a predicate turns them off.",
              worst([this](const Figures& line) {
                return lanes_ * double(line.warp_instructions) - double(line.working_lanes);
              })};
    }
    return {"divergence",
            fmt::format("{} Of {} branches and early exits, {} split the warp: the other lanes "
                        "then wait their turn, or have gone.",
                        lanes, grouped(total_.branches), grouped(total_.divergent_branches)),
            worst(&Figures::divergent_branches)};
  }

  bool is_atomic(const LineFigures& line) const {
    const isa::Kernel& code = *kernel_.code;
    for (std::size_t pc = 0; pc < code.code.size(); ++pc) {
      const isa::Opcode opcode = isa::decode(code.code[pc]).opcode;
      if (code.lines[pc].line == line.line && kernel_.instructions[pc].bank_conflicts != 0 &&
          (opcode == isa::Opcode::ATOM || opcode == isa::Opcode::RED)) {
        return true;
      }
    }
    return false;
  }

  Finding bank_conflicts() const {
    const LineFigures* line = worst(&Figures::bank_conflicts);
    const auto each = [line](std::uint64_t count) {
      return ratio(double(count), double(line->shared_accesses));
    };
    return {"bank_conflicts",
            fmt::format("Bank conflicts cause {} of the passes over shared memory. On the worst "
                        "line an access takes {:.3g} passes where {:.3g} would do. {}",
                        percent(conflicts_), each(line->shared_passes),
                        each(line->shared_passes - line->bank_conflicts),
                        is_atomic(*line)
                            ? "Atomics take turns even on one word, so spread them over more."
                            : "Pad the array, or let neighbouring threads use neighbouring words."),
            line};
  }

  Finding uncoalesced() const {
    const LineFigures* line = worst(&Figures::excess_sectors);
    const auto each = [line](std::uint64_t count) {
      return ratio(double(count), double(line->global_accesses));
    };
    return {"uncoalesced",
            fmt::format("Uncoalesced accesses cause {} of the global sectors. On the worst line an "
                        "access touches {:.3g} sectors of 32 bytes where {:.3g} would do. Let "
                        "neighbouring threads use neighbouring, aligned addresses.",
                        percent(scatter_), each(line->global_sectors),
                        each(line->global_sectors - line->excess_sectors)),
            line};
  }

  const chip::Config& config_;
  const Analysis& analysis_;
  const KernelProfile& kernel_;
  const Figures& total_;
  const double lanes_;                             // that a warp starts with
  const double idle_lanes_, conflicts_, scatter_;  // shares of lanes, passes and sectors
};

}  // namespace

void give_verdict(const chip::Config& config, Analysis& analysis) {
  if (analysis.total.warp_instructions == 0) {
    analysis.limits = {{"unknown", "No instruction of it was timed."}};
    return;
  }
  const Judge judge(config, analysis);
  analysis.limits = judge.limits();
  analysis.findings = judge.findings();
}

}  // namespace warpglass::report
