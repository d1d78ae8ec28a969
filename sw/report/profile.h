// What each instruction of each kernel cost, summed over all SMs and launches. Its size depends on
// the code alone. Cycles here are scheduler clocks.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "sc_models/chip/occupancy.h"
#include "sc_models/trace/tracker.h"

namespace warpglass::report {

using trace::Cycle;

struct Figures {
  std::uint64_t warp_instructions = 0;
  std::uint64_t thread_instructions = 0;
  std::uint64_t issue_cycles = 0;
  std::uint64_t working_lanes = 0;  // active, and with a true guard
  std::array<std::uint64_t, trace::kStalls.size()> stalls{};
  std::uint64_t awaited_cycles = 0;  // that later instructions waited for the result
  std::uint64_t branches = 0, divergent_branches = 0;
  std::uint64_t shared_accesses = 0, shared_passes = 0, bank_conflicts = 0;
  std::uint64_t global_accesses = 0, global_lines = 0, global_sectors = 0, excess_sectors = 0;
  std::uint64_t local_accesses = 0;
  std::uint64_t load_store_cycles = 0;  // hot clocks, of its passes through that unit

  std::uint64_t stalled(trace::Stall stall) const { return stalls[static_cast<unsigned>(stall)]; }
  std::uint64_t warp_cycles() const;
  void operator+=(const Figures& more);
};

// The figures that are not scheduler clocks, with their keys in the statistics.
inline constexpr std::array<std::pair<const char*, std::uint64_t Figures::*>, 14> kCounts = {{
    {"warp_instructions", &Figures::warp_instructions},
    {"thread_instructions", &Figures::thread_instructions},
    {"working_lanes", &Figures::working_lanes},
    {"branches", &Figures::branches},
    {"divergent_branches", &Figures::divergent_branches},
    {"shared_accesses", &Figures::shared_accesses},
    {"shared_passes", &Figures::shared_passes},
    {"bank_conflicts", &Figures::bank_conflicts},
    {"global_accesses", &Figures::global_accesses},
    {"global_lines", &Figures::global_lines},
    {"global_sectors", &Figures::global_sectors},
    {"excess_sectors", &Figures::excess_sectors},
    {"local_accesses", &Figures::local_accesses},
    {"load_store_cycles", &Figures::load_store_cycles},
}};

struct LineFigures : Figures {
  std::uint32_t file = 0, line = 0;
};

// What an instruction of the load/store unit works on.
enum class Accessed : std::uint8_t { kGlobal, kLocal, kShared, kConstant, kShuffle };

struct KernelProfile {
  struct Shape {
    simt::Dim3 grid, block;
    chip::Occupancy fit;
  };
  struct PortUse {
    std::uint64_t cycles = 0;  // for which it was held, over all schedulers
    std::uint8_t units = 0;    // one bit for each isa::Unit that it served
    bool is_memory = false;
  };

  trace::KernelNumber number = 0;
  const isa::Kernel* code = nullptr;
  std::vector<Figures> instructions;
  std::uint64_t launches = 0;    // 0 for a shader
  std::optional<Shape> largest;  // the launch with the most threads
  std::uint64_t warps = 0;       // that started
  std::uint64_t launched_lanes = 0;
  Cycle running_cycles = 0;         // with a warp of it anywhere
  Cycle sm_cycles = 0;              // the same for each SM, summed
  Cycle launch_running_cycles = 0;  // the same for each launch, summed
  std::array<PortUse, isa::DispatchShape::kMaxPorts> ports;
  std::map<Accessed, std::uint64_t> load_store_cycles;  // as in Figures
  double texture_clocks = 0;  // hot clocks for which those units were busy

  trace::Counters traffic;  // outside the SMs
  // By trace::Transfer::Kind: what moved for it within its running cycles.
  std::array<double, trace::Transfer::kCounters.size()> carried_while_running{};

  std::uint64_t traffic_in(const std::string& counter) const {
    return traffic.contains(counter) ? traffic.at(counter) : 0;
  }
  Figures total() const;
  std::vector<LineFigures> lines() const;  // in order of file and line
};

class Profile final : public trace::Observer {
 public:
  Profile(const chip::Config& config, const trace::Tracker& tracker);

  // Whole once the tracker has settled.
  std::vector<const KernelProfile*> kernels() const;

  void launched(trace::KernelNumber number, const simt::Launch& launch) override;
  void started(const trace::Track& warp, Cycle cycle) override;
  void waited(const trace::Track& warp, const trace::Wait& wait) override;
  void issued(const trace::Track& warp, const trace::Event& issue, bool is_paired) override;
  void executed(const trace::Track& warp, const trace::Event& event) override;
  void exited(const trace::Track& warp, Cycle cycle) override;
  void carried(const trace::Transfer& transfer, std::optional<trace::KernelNumber> kernel) override;
  void reached(Cycle cycle) override;
  void settled(Cycle cycle) override;

 private:
  // Counts the cycles in which any warp is present.
  struct Presence {
    unsigned warps = 0;
    Cycle since = 0;

    Cycle change(int by, Cycle cycle);
  };
  struct Kernel : KernelProfile {
    Presence on_chip;
    std::vector<Presence> on_sm;
    Cycle arrived = 0;                          // on the chip, while it has a warp there
    std::deque<std::pair<Cycle, Cycle>> stays;  // the latest that have ended
    std::array<std::uint64_t, trace::Transfer::kCounters.size()> carried{};
    std::uint64_t demand = 0;  // of memory, since traffic was last shared out
  };
  // The part of an instruction's hold on a port that its kernel has yet to be charged for.
  struct Hold {
    Kernel* kernel = nullptr;
    Cycle from = 0, until = 0;
  };
  using Holds = std::array<std::array<Hold, isa::DispatchShape::kMaxSchedulers>,
                           isa::DispatchShape::kMaxPorts>;
  struct Change {
    Cycle cycle;
    int warps;
    Kernel* kernel;
    std::uint64_t launch;
  };

  Kernel& kernel(trace::KernelNumber number);
  Figures& figures(const trace::Track& warp, const simt::Decoded& instruction) {
    return kernels_[warp.kernel]->instructions[warp.pc_of(instruction)];
  }
  void move(const trace::Track& warp, int warps, Cycle cycle);
  void hold_port(const trace::Track& warp, const trace::Event& issue);
  static void charge(Hold& hold, unsigned port, Cycle until);
  void begin_stay(Kernel& own, Cycle at, Cycle now);
  void share_out_traffic();

  const chip::Config& config_;
  const trace::Tracker& tracker_;
  const std::uint8_t shared_ports_;
  std::vector<std::unique_ptr<Kernel>> kernels_;
  std::vector<Holds> holds_;  // by SM
  std::map<std::pair<trace::KernelNumber, std::uint64_t>, Presence>
      launches_;                 // that have warps on the chip
  std::vector<Change> changes_;  // of this quantum, which come SM by SM
  Kernel* newest_ = nullptr;     // that began to run; null for a shader
  Cycle shared_out_at_ = 0;
  trace::Counters traffic_;  // up to then
};

}  // namespace warpglass::report
