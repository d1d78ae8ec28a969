#include "sc_models/trace/tracker.h"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

namespace warpglass::trace {
namespace {

using isa::Opcode;
using Kind = Event::Kind;

// A transfer is told soon after its launch's last warp has gone, if not before.
constexpr std::size_t kLaunchesKept = 4096;

bool uses_memory_port(const simt::Decoded& instruction) {
  return instruction.unit == isa::Unit::kNone && instruction.op_class != isa::OpClass::kControl;
}

bool runs_on_to(const simt::Decoded& last, const simt::Decoded& next) {
  return last.kind != simt::Decoded::Kind::kFlow && &next == &last + 1;
}

// Between an instruction that steers the warp and the fetch of the next.
Stall stall_after(const simt::Decoded& instruction) {
  switch (instruction.opcode) {
    case Opcode::BAR:
    case Opcode::WARPSYNC: return Stall::kBarrier;
    case Opcode::MEMBAR:
    case Opcode::SYS:
    case Opcode::EXIT: return Stall::kDrain;
    default: return Stall::kBranch;
  }
}

Stall stall_for_result(const simt::Decoded& instruction) {
  if (!uses_memory_port(instruction)) return Stall::kDependency;
  const bool is_on_chip = instruction.op_class == isa::OpClass::kShuffle ||
                          instruction.mods.space == isa::Space::kShared;
  return is_on_chip ? Stall::kSharedMemory : Stall::kMemory;
}

}  // namespace

bool depends_on(const simt::Decoded& later, const simt::Decoded& earlier) {
  const isa::Footprint::Range written = earlier.footprint.write;
  const auto overlaps = [written](isa::Footprint::Range range) {
    return std::max(range.first, written.first) <
           std::min(range.first + range.count, written.first + written.count);
  };
  const isa::Footprint& used = later.footprint;
  return overlaps(used.write) || std::ranges::any_of(used.reads, overlaps) ||
         (earlier.footprint.predicates_written &
          (used.predicates_read | used.predicates_written)) != 0;
}

Tracker::Tracker(unsigned sms, const isa::DispatchShape& shape) : shape_(shape), sms_(sms) {
  for (unsigned sm = 0; sm < sms; ++sm) {
    for (unsigned slot = 0; slot < shape.warps; ++slot) {
      Warp& warp = sms_[sm].warps.emplace_back();
      warp.sm = sm;
      warp.slot = slot;
      warp.scheduler = slot % shape.schedulers;
    }
  }
}

void Tracker::attach(Chip& chip) {
  chip_ = &chip;
  origin_ = now_;
  transfers_.origin = double(origin_);
  chip.log_transfers(transfers_);
}

// Warps are left only after a fault.
void Tracker::detach() {
  settle();
  for (Sm& sm : sms_) {
    sm.schedulers = {};
    for (Warp& warp : sm.warps) {
      if (!std::exchange(warp.is_resident, false)) continue;
      for (Observer* observer : observers_) observer->exited(warp, now_);
    }
  }
  numbers_.clear();
  launches_.clear();
  chip_->count_sms(earlier_sms_);
  chip_->count_memory(earlier_memory_);
  chip_ = nullptr;
}

Counters Tracker::memory_counters() const {
  Counters result = earlier_memory_;
  if (chip_ != nullptr) chip_->count_memory(result);
  return result;
}

Counters Tracker::counters() const {
  Counters result = memory_counters();
  for (const auto& [name, count] : earlier_sms_) result[name] += count;
  if (chip_ != nullptr) chip_->count_sms(result);
  return result;
}

void Tracker::settle() {
  if (chip_ == nullptr) return;
  for (Sm& sm : sms_) {
    for (Warp& warp : sm.warps) {
      if (warp.is_resident) end_wait(warp, now_);
    }
  }
  tell_transfers(std::numeric_limits<double>::infinity());
  for (Observer* observer : observers_) observer->settled(now_);
}

// A kernel is compiled anew after a reset, and a chip may have put traps in its own copy.
KernelNumber Tracker::number_of(const std::shared_ptr<const isa::Kernel>& kernel) {
  const auto [entry, is_new] = numbers_.try_emplace(kernel);
  if (!is_new) return entry->second;
  const auto known = std::ranges::find_if(kernels_, [&kernel](const auto& other) {
    return other->name == kernel->name && other->code.size() == kernel->code.size() &&
           other->place(0) == kernel->place(0);
  });
  entry->second = known - kernels_.begin();
  if (known == kernels_.end()) kernels_.push_back(kernel);
  return entry->second;
}

void Tracker::launch(const simt::Launch& launch) {
  const KernelNumber kernel = number_of(launch.kernel);
  for (Observer* observer : observers_) observer->launched(kernel, launch);
}

void Tracker::record(unsigned index, const Events& events) {
  Sm& sm = sms_[index];
  auto details = events.starts.begin();
  for (Event event : events.all) {
    event.cycle += origin_;
    Warp& warp = sm.warps[event.slot];
    switch (event.kind) {
      case Kind::kStart: start(warp, *details++, event.cycle); break;
      case Kind::kMiss:
      case Kind::kDecode: fetch(sm, warp, event); break;
      case Kind::kIssue: issue(sm, warp, event); break;
      case Kind::kResult: complete(sm, warp, event); [[fallthrough]];
      case Kind::kSteer:
        for (Observer* observer : observers_) observer->executed(warp, event);
        break;
      case Kind::kExit:
        end_wait(warp, event.cycle);
        warp.is_resident = false;
        for (Observer* observer : observers_) observer->exited(warp, event.cycle);
        break;
    }
  }
}

void Tracker::reach(Cycle cycle) {
  now_ = origin_ + cycle;
  for (Observer* observer : observers_) observer->reached(now_);
  tell_transfers(double(now_));
}

void Tracker::resume(Cycle cycle) {
  now_ = origin_ + cycle;
  for (Observer* observer : observers_) observer->resumed(now_);
}

void Tracker::tell_transfers(double until) {
  std::erase_if(transfers_.all, [&](const Transfer& transfer) {
    if (transfer.to > until) return false;
    const auto launch = launches_.find(transfer.launch);
    const auto kernel = launch == launches_.end() ? std::nullopt : std::optional(launch->second);
    for (Observer* observer : observers_) observer->carried(transfer, kernel);
    return true;
  });
}

void Tracker::forget_old_launches() {
  std::set<std::uint64_t> running;
  for (const Sm& sm : sms_) {
    for (const Warp& warp : sm.warps) {
      if (warp.is_resident) running.insert(warp.launch);
    }
  }
  const std::uint64_t oldest = launches_.rbegin()->first - kLaunchesKept;
  std::erase_if(launches_, [&](const auto& each) {
    return each.first < oldest && !running.contains(each.first);
  });
}

bool Tracker::single_steps() const {
  return std::ranges::any_of(observers_, &Observer::single_steps);
}

void Tracker::fail(const std::string& message) {
  if (failure_.empty()) {
    failure_ = message;
    failure_origin_ = origin_;
  }
  for (Observer* observer : observers_) observer->failed(message);
}

void Tracker::start(Warp& warp, const Event::Start& details, Cycle cycle) {
  static_cast<Event::Start&>(warp) = details;
  warp.is_resident = true;
  warp.kernel = number_of(details.grid->program.kernel);
  warp.launch = details.grid->id;
  if (launches_.try_emplace(warp.launch, warp.kernel).second &&
      launches_.size() > 2 * kLaunchesKept) {
    forget_old_launches();
  }
  warp.code = details.grid->program.code.data();
  warp.last = nullptr;
  warp.next = warp.code;
  warp.scoreboard.clear();
  warp.told_until = cycle;
  warp.is_fetching = true;
  for (Observer* observer : observers_) observer->started(warp, cycle);
}

void Tracker::fetch(Sm& sm, Warp& warp, const Event& event) {
  // Straight-line code is held back before it is decoded only by a guard that is not yet ready.
  if (warp.next == nullptr && runs_on_to(*warp.last, *event.instruction)) {
    wait_until(warp, event.cycle, Stall::kDependency, event.instruction);
  }
  end_wait(warp, event.cycle);
  warp.next = event.instruction;
  warp.is_fetching = event.kind == Kind::kMiss;
  warp.blockers = 0;
  if (warp.is_fetching) return;
  for (const simt::Decoded* earlier : warp.scoreboard) {
    warp.blockers += depends_on(*warp.next, *earlier) ? 1 : 0;
  }
  warp.chances = sm.schedulers[warp.scheduler].chances;
}

// The whole wait is put down to the result that came last.
void Tracker::complete(Sm& sm, Warp& warp, const Event& event) {
  const auto entry = std::ranges::find(warp.scoreboard, event.instruction);
  if (entry == warp.scoreboard.end()) return;
  warp.scoreboard.erase(entry);
  if (warp.blockers == 0 || !depends_on(*warp.next, *event.instruction) || --warp.blockers != 0) {
    return;
  }
  const bool was_shared = event.cost.passes != 0 && event.cost.sectors == 0;
  wait_until(warp, event.cycle,
             was_shared ? Stall::kSharedMemory : stall_for_result(*event.instruction), warp.next,
             event.instruction);
  warp.chances = sm.schedulers[warp.scheduler].chances;
}

void Tracker::issue(Sm& sm, Warp& warp, const Event& event) {
  const simt::Decoded* instruction = event.instruction;
  const bool is_paired = event.cycle < warp.told_until;
  if (event.cycle > warp.told_until) {
    const unsigned port = event.port.index;
    const Cycle passed_over =
        std::min<Cycle>(event.cycle - warp.told_until,
                        sm.schedulers[warp.scheduler].chances[port] - warp.chances[port]);
    wait_until(warp, event.cycle - passed_over,
               uses_memory_port(*instruction) ? Stall::kMemoryPipe : Stall::kUnitBusy, instruction);
    wait_until(warp, event.cycle, Stall::kNotSelected, instruction);
  }
  book_port(sm, warp, event, is_paired);
  for (Observer* observer : observers_) observer->issued(warp, event, is_paired);
  warp.told_until = event.cycle + 1;
  warp.last = instruction;
  warp.lanes = event.lanes;
  warp.next = nullptr;
  warp.blockers = 0;
  if (instruction->footprint.writes_anything()) warp.scoreboard.push_back(instruction);
}

void Tracker::book_port(Sm& sm, const Warp& warp, const Event& event, bool is_paired) const {
  Scheduler& own = sm.schedulers[warp.scheduler];
  for (unsigned port = 0; port < shape_.ports && !is_paired; ++port) {
    const bool is_free = own.free_at[port] <= event.cycle && (event.port.stalled >> port & 1) == 0;
    own.chances[port] += is_free ? 1 : 0;
  }
  const unsigned port = event.port.index;
  own.free_at[port] = event.cycle + event.port.hold;
  if (event.port.exclusive || (shape_.shared_ports >> port & 1) != 0) {
    for (Scheduler& other : sm.schedulers) other.free_at[port] = own.free_at[port];
  }
}

void Tracker::wait_until(Warp& warp, Cycle cycle, Stall stall, const simt::Decoded* at,
                         const simt::Decoded* cause) {
  if (cycle <= warp.told_until) return;
  const Wait wait = {stall, warp.told_until, cycle - warp.told_until, at, cause};
  warp.told_until = cycle;
  for (Observer* observer : observers_) observer->waited(warp, wait);
}

void Tracker::end_wait(Warp& warp, Cycle cycle) {
  if (cycle <= warp.told_until) return;
  const Wait wait = wait_of(warp);
  wait_until(warp, cycle, wait.stall, wait.at, wait.cause);
}

Wait Tracker::wait_of(const Warp& warp) {
  if (warp.next == nullptr) return {stall_after(*warp.last), warp.told_until, 0, warp.last};
  Wait wait = {warp.is_fetching ? Stall::kFetch : Stall::kNotSelected, warp.told_until, 0,
               warp.next};
  if (warp.blockers == 0) return wait;
  // The stalls for results are listed from the slowest.
  for (const simt::Decoded* earlier : warp.scoreboard) {
    if (!depends_on(*warp.next, *earlier) || stall_for_result(*earlier) > wait.stall) continue;
    wait.stall = stall_for_result(*earlier);
    wait.cause = earlier;
  }
  return wait;
}

Wait Tracker::waiting(unsigned sm, unsigned slot) const {
  const Warp& warp = sms_[sm].warps[slot];
  Wait wait = wait_of(warp);
  if (warp.next == nullptr && !warp.is_rtl && runs_on_to(*warp.last, warp.warp->next())) {
    wait = {Stall::kDependency, wait.from, 0, &warp.warp->next()};
  }
  wait.cycles = now_ - wait.from;
  return wait;
}

}  // namespace warpglass::trace
