#include "sw/report/profile.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>
#include <span>
#include <utility>

namespace warpglass::report {
namespace {

// Reading the memory system's counters takes a while, and kernels may take turns very often.
constexpr Cycle kLeastCyclesBetweenShares = 256;
// A transfer is told at most a DRAM latency late.
constexpr std::size_t kStaysKept = 256;

// A guard that some lanes fail parts them from the others here, as it does at a branch.
bool can_part_lanes(const simt::Decoded& instruction) {
  using isa::Opcode;
  const Opcode opcode = instruction.opcode;
  return opcode == Opcode::BRA ||
         (instruction.guard != isa::Predicate() &&
          (opcode == Opcode::EXIT || opcode == Opcode::SYNC || opcode == Opcode::BRK ||
           opcode == Opcode::RET || opcode == Opcode::CALL));
}

Accessed accessed_by(const simt::Decoded& instruction, const trace::AccessCost& cost) {
  if (instruction.op_class == isa::OpClass::kShuffle) return Accessed::kShuffle;
  if (cost.sectors != 0) return Accessed::kGlobal;
  if (cost.passes != 0) return Accessed::kShared;
  return cost.is_local ? Accessed::kLocal : Accessed::kConstant;
}

// Copies and the graphics pipeline are no kernel's work, and transfers say whose they are.
bool is_shared_out(const std::string& counter) {
  return !counter.starts_with("host.") && !counter.starts_with("graphics.") &&
         !trace::Transfer::adds_to(counter);
}

void add_cost(Figures& figures, const trace::AccessCost& cost) {
  figures.shared_accesses += cost.passes != 0 ? 1 : 0;
  figures.shared_passes += cost.passes;
  figures.bank_conflicts += cost.passes - cost.ideal_passes;
  figures.global_accesses += cost.sectors != 0 ? 1 : 0;
  figures.global_lines += cost.lines;
  figures.global_sectors += cost.sectors;
  figures.excess_sectors += cost.sectors - cost.ideal_sectors;
  figures.local_accesses += cost.is_local ? 1 : 0;
}

}  // namespace

std::uint64_t Figures::warp_cycles() const {
  return std::accumulate(stalls.begin(), stalls.end(), issue_cycles);
}

void Figures::operator+=(const Figures& more) {
  for (const auto& [key, count] : kCounts) this->*count += more.*count;
  for (unsigned i = 0; i < stalls.size(); ++i) stalls[i] += more.stalls[i];
  issue_cycles += more.issue_cycles;
  awaited_cycles += more.awaited_cycles;
}

Figures KernelProfile::total() const {
  Figures sum;
  for (const Figures& figures : instructions) sum += figures;
  return sum;
}

std::vector<LineFigures> KernelProfile::lines() const {
  std::map<std::pair<std::uint32_t, std::uint32_t>, Figures> by_line;
  for (std::size_t pc = 0; pc < instructions.size(); ++pc) {
    by_line[{code->lines[pc].file, code->lines[pc].line}] += instructions[pc];
  }
  std::vector<LineFigures> result;
  result.reserve(by_line.size());
  for (const auto& [place, figures] : by_line) {
    result.push_back({figures, place.first, place.second});
  }
  return result;
}

Cycle Profile::Presence::change(int by, Cycle cycle) {
  const Cycle present = warps != 0 ? cycle - since : 0;
  warps += by;
  since = cycle;
  return present;
}

Profile::Profile(const chip::Config& config, const trace::Tracker& tracker)
    : config_(config),
      tracker_(tracker),
      shared_ports_(chip::dispatch_shape(config).shared_ports),
      holds_(config.sms) {}

std::vector<const KernelProfile*> Profile::kernels() const {
  std::vector<const KernelProfile*> result;
  result.reserve(kernels_.size());
  for (const auto& each : kernels_) result.push_back(each.get());
  return result;
}

Profile::Kernel& Profile::kernel(trace::KernelNumber number) {
  while (kernels_.size() <= number) {
    Kernel& added = *kernels_.emplace_back(std::make_unique<Kernel>());
    added.number = kernels_.size() - 1;
    added.code = &tracker_.kernel(added.number);
    added.instructions.resize(added.code->code.size());
    added.on_sm.resize(config_.sms);
  }
  return *kernels_[number];
}

void Profile::launched(trace::KernelNumber number, const simt::Launch& launch) {
  Kernel& own = kernel(number);
  ++own.launches;
  const auto threads = [](const auto& shape) { return shape.grid.count() * shape.block.count(); };
  if (!own.largest || threads(launch) > threads(*own.largest)) {
    own.largest = {launch.grid, launch.block, chip::occupancy(config_, launch)};
  }
}

void Profile::started(const trace::Track& warp, Cycle cycle) {
  Kernel& own = kernel(warp.kernel);
  ++own.warps;
  move(warp, 1, cycle);
}

void Profile::exited(const trace::Track& warp, Cycle cycle) { move(warp, -1, cycle); }

void Profile::move(const trace::Track& warp, int warps, Cycle cycle) {
  Kernel& own = *kernels_[warp.kernel];
  own.sm_cycles += own.on_sm[warp.sm].change(warps, cycle);
  changes_.push_back({cycle, warps, &own, warp.launch});
  if (own.on_sm[warp.sm].warps != 0) return;
  // A port may be held past the last warp's end, but the SM's time counts only up to there.
  for (unsigned port = 0; port < own.ports.size(); ++port) {
    for (Hold& hold : holds_[warp.sm][port]) {
      if (hold.kernel != &own) continue;
      charge(hold, port, cycle);
      hold = {};
    }
  }
}

void Profile::charge(Hold& hold, unsigned port, Cycle until) {
  if (hold.kernel == nullptr) return;
  const Cycle end = std::min(hold.until, until);
  hold.kernel->ports[port].cycles += end - std::exchange(hold.from, end);
}

void Profile::hold_port(const trace::Track& warp, const trace::Event& issue) {
  const unsigned port = issue.port.index, schedulers = config_.sm.schedulers;
  const bool is_shared = (shared_ports_ >> port & 1) != 0;
  const bool takes_all = issue.port.exclusive && !is_shared;
  const unsigned first = is_shared || takes_all ? 0 : warp.slot % schedulers;
  for (Hold& hold : std::span(holds_[warp.sm][port]).subspan(first, takes_all ? schedulers : 1)) {
    charge(hold, port, issue.cycle);
    hold = {kernels_[warp.kernel].get(), issue.cycle, issue.cycle + issue.port.hold};
  }
}

void Profile::waited(const trace::Track& warp, const trace::Wait& wait) {
  figures(warp, *wait.at).stalls[static_cast<unsigned>(wait.stall)] += wait.cycles;
  if (wait.cause != nullptr) figures(warp, *wait.cause).awaited_cycles += wait.cycles;
}

void Profile::issued(const trace::Track& warp, const trace::Event& issue, bool is_paired) {
  const simt::Decoded& instruction = *issue.instruction;
  Kernel& own = *kernels_[warp.kernel];
  Figures& counts = figures(warp, instruction);
  const unsigned lanes = std::popcount(issue.lanes);
  ++counts.warp_instructions;
  counts.thread_instructions += lanes;
  counts.issue_cycles += is_paired ? 0 : 1;
  if (warp.last == nullptr) own.launched_lanes += lanes;
  // No lane is wasted by a guard that steers the warp.
  if (instruction.op_class == isa::OpClass::kControl ||
      instruction.kind == simt::Decoded::Kind::kFlow) {
    counts.working_lanes += lanes;
  }

  hold_port(warp, issue);
  KernelProfile::PortUse& port = own.ports[issue.port.index];
  if (instruction.unit != isa::Unit::kNone) {
    port.units |= 1U << static_cast<unsigned>(instruction.unit);
  } else if (instruction.op_class != isa::OpClass::kControl) {
    port.is_memory = true;
    ++own.demand;
  }
}

void Profile::executed(const trace::Track& warp, const trace::Event& event) {
  const simt::Decoded& instruction = *event.instruction;
  Kernel& own = *kernels_[warp.kernel];
  Figures& counts = figures(warp, instruction);
  if (instruction.op_class == isa::OpClass::kTexture) {
    own.texture_clocks += event.cost.busy_clocks;
  } else if (const auto clocks = std::uint64_t(event.cost.busy_clocks); clocks != 0) {
    counts.load_store_cycles += clocks;
    own.load_store_cycles[accessed_by(instruction, event.cost)] += clocks;
  }
  if (can_part_lanes(instruction)) {
    ++counts.branches;
    counts.divergent_branches += event.lanes != 0 && event.lanes != warp.lanes ? 1 : 0;
  } else if (instruction.op_class != isa::OpClass::kControl &&
             instruction.kind != simt::Decoded::Kind::kFlow) {
    counts.working_lanes += std::popcount(event.lanes);
    if (instruction.kind != simt::Decoded::Kind::kAccess) return;
    add_cost(counts, event.cost);
    own.demand += event.cost.sectors;
  }
}

void Profile::carried(const trace::Transfer& transfer, std::optional<trace::KernelNumber> kernel) {
  if (!kernel) return;
  Kernel& own = *kernels_[*kernel];
  own.carried[transfer.kind] += transfer.amount;
  double& within = own.carried_while_running[transfer.kind];
  if (own.on_chip.warps != 0)
    within += transfer.within(double(own.arrived), double(tracker_.now()));
  for (const auto& [begin, end] : own.stays | std::views::reverse) {
    if (double(end) <= transfer.from) break;
    within += transfer.within(double(begin), double(end));
  }
}

void Profile::reached(Cycle cycle) {
  std::ranges::sort(changes_, {}, [](const Change& change) {
    return std::tuple(change.cycle, -change.warps, change.kernel->number);
  });
  for (const auto& [at, warps, own, launch] : changes_) {
    if (own->on_chip.warps == 0) begin_stay(*own, at, cycle);
    own->running_cycles += own->on_chip.change(warps, at);
    if (own->on_chip.warps == 0) own->stays.emplace_back(own->arrived, at);
    if (own->stays.size() > kStaysKept) own->stays.pop_front();

    Presence& presence = launches_[{own->number, launch}];
    own->launch_running_cycles += presence.change(warps, at);
    if (presence.warps == 0) launches_.erase({own->number, launch});
  }
  changes_.clear();
}

// A shader has no share of the counters: the pipeline's own traffic is mixed into them.
void Profile::begin_stay(Kernel& own, Cycle at, Cycle now) {
  own.arrived = at;
  Kernel* const newest = own.launches != 0 ? &own : nullptr;
  if (newest == newest_) return;
  if (newest_ == nullptr) {
    traffic_ = tracker_.memory_counters();
  } else if (now - shared_out_at_ >= kLeastCyclesBetweenShares) {
    shared_out_at_ = now;
    share_out_traffic();
  }
  newest_ = newest;
}

void Profile::settled(Cycle cycle) {
  reached(cycle);
  for (Holds& holds : holds_) {
    for (unsigned port = 0; port < holds.size(); ++port) {
      for (Hold& hold : holds[port]) charge(hold, port, cycle);
    }
  }
  for (auto& [launch, presence] : launches_) {
    kernels_[launch.first]->launch_running_cycles += presence.change(0, cycle);
  }
  if (newest_ != nullptr) share_out_traffic();

  const trace::Counters counted = tracker_.memory_counters();  // a plug-in's DRAM has none
  for (const auto& own : kernels_) {
    own->running_cycles += own->on_chip.change(0, cycle);
    for (Presence& presence : own->on_sm) own->sm_cycles += presence.change(0, cycle);
    for (std::size_t kind = 0; kind < own->carried.size(); ++kind) {
      const char* name = trace::Transfer::kCounters[kind];
      if (counted.contains(name)) own->traffic[name] = own->carried[kind];
    }
  }
}

// Among kernels that ran together, in proportion to what each asked of memory.
void Profile::share_out_traffic() {
  const trace::Counters before = std::exchange(traffic_, tracker_.memory_counters());
  std::uint64_t demand = 0;
  for (const auto& own : kernels_) {
    if (own->launches == 0) own->demand = 0;
    demand += own->demand;
  }
  if (demand == 0) demand = newest_->demand = 1;
  for (const auto& own : kernels_) {
    if (own->demand == 0) continue;
    const double share = double(std::exchange(own->demand, 0)) / double(demand);
    for (const auto& [name, count] : traffic_) {
      if (!is_shared_out(name)) continue;
      const auto earlier = before.find(name);
      own->traffic[name] +=
          std::llround(share * double(count - (earlier == before.end() ? 0 : earlier->second)));
    }
  }
}

}  // namespace warpglass::report
