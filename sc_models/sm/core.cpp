#include "sc_models/sm/core.h"

#include <algorithm>

#include "tb/lockstep/issue_checker.h"

namespace warpglass::sm {

using isa::Opcode;
using Kind = simt::Decoded::Kind;

namespace {

simt::SpinWatch& spin_watch(const simt::Warp& warp) {
  return simt::Monitor::of(warp).spin_watch(warp);
}

}  // namespace

Core::Core(const Context& context, unsigned index, memory::Link& link)
    : config_(context.config),
      banks_(context.memory.shared),
      allocations_(context.allocations),
      seat_{index, context.sms, 0, config_.warps},
      ports_(config_),
      load_store_(context.memory, config_.hot_clocks_per_cycle, link, config_.code_scale()),
      texture_(context.memory, config_.hot_mhz, config_.hot_clocks_per_cycle, load_store_),
      issue_(config_, ports_, load_store_,
             context.library.make_dispatch(ports_.shape(), fmt::format("sm{}.dispatch", index))),
      execute_(config_, ports_, context.library, index),
      free_slots_(~SlotMask{0} >> (64 - config_.warps)) {
  const std::string dispatch_unit = fmt::format("sm{}.dispatch", index);
  if (units::Waves* waves = context.library.waves_of(dispatch_unit)) {
    issue_waves_.emplace(*waves, config_, dispatch_unit);
  }
}

void Core::run(Cycle begin, Cycle end) {
  try {
    for (now_ = std::max(begin, next_cycle_); now_ < end; now_ = find_next_cycle()) step();
    next_cycle_ = now_;
  } catch (const std::exception&) {
    outbox_.error = std::current_exception();
    outbox_.error_cycle = now_;
  }
}

void Core::step() {
  for (; !launches_.empty() && launches_.front().cycle <= now_; launches_.pop_front()) {
    start_block(launches_.front());
  }
  execute_.write_back(issue_, now_, completed_);
  for (const simt::Party& done : completed_) {
    note_retired(done);
    complete(*done.warp);
  }
  completed_.clear();

  for (const Dispatched& dispatched : dispatched_) execute(dispatched);
  dispatched_.clear();

  step_load_store();
  step_textures();
  step_timers();
  for (const unsigned slot : isa::each_bit(std::exchange(draining_, 0)))
    try_flow(issue_.warp(slot));
  report_flushed();

  issue();
  execute_.clock(now_);
}

// A stalled SM sleeps until the first thing that it waits for.
Cycle Core::find_next_cycle() const {
  if (!dispatched_.empty() || issue_.busy()) return now_ + 1;
  Cycle next = execute_.next_event(now_);
  if (next == now_ + 1) return next;
  next = std::min({next, memory::ahead_of(texture_.next_event(), kCheck), issue_.next_event()});
  if (!timers_.empty()) next = std::min(next, timers_.back().due);
  if (!launches_.empty()) next = std::min(next, launches_.front().cycle);
  return std::max(now_ + 1, std::min(next, load_store_.next_event(now_, kCheck)));
}

void Core::issue() {
  std::span<const isa::Issue> issues;
  const auto when = [this] {
    return fmt::format("wrong RTL at cycle {}, SM {}", now_ * config_.hot_clocks_per_cycle,
                       seat_.sm);
  };
  if (issue_waves_) issue_waves_->open_cycle(now_);
  try {
    issues = issue_.clock(memory_port_is_full(), now_);
  } catch (const RtlError& error) {
    const auto* about = dynamic_cast<const lockstep::IssueError*>(&error);
    if (about == nullptr || !issue_.has_buffered(about->warp))
      throw RtlError("{}: {}", when(), error.what());
    const simt::Warp& warp = issue_.warp(about->warp);
    const unsigned lane = std::countr_zero(warp.flow().active());
    throw RtlError("{}: {}, warp {}, lane {}: {}\n  instruction {}\n  {}",
                   warp.grid().program.place(warp.next()), when(), about->warp, lane, error.what(),
                   isa::to_string(warp.next()), warp.who(lane));
  }
  if (issues.empty()) return;
  ++issue_cycles_;

  for (const isa::Issue& issued : issues) {
    simt::Warp& warp = issue_.warp(issued.warp);
    const simt::Decoded& instruction = warp.next();
    const isa::LaneMask active = warp.flow().active();
    if (issue_waves_) issue_waves_->show(issued.warp, instruction);
    if (log().is_on()) log_issue(warp, issued.port);
    if (retirement_) retirement_->issue(warp, now_);
    warp.issue(warp.block().work);
    if (instruction.kind == Kind::kArithmetic) {
      execute_.start(warp, instruction, active, issued.port, now_);
    } else {
      dispatched_.push_back({&warp, &instruction, active});
    }
    if (instruction.kind != Kind::kFlow) ++in_flight_[issued.warp];
    issue_.issued(issued.warp, instruction, now_);
  }
}

void Core::execute(const Dispatched& dispatched) {
  auto& [warp, instruction, active] = dispatched;
  const isa::LaneMask lanes = active & warp->predicate(instruction->guard);
  if (instruction->kind == Kind::kAccess) {
    Transfer& transfer = new_transfer(*warp, *instruction, lanes);
    simt::prepare_access(*warp, *instruction, lanes, allocations_, transfer.access);
    if (retirement_) transfer.turn = retirement_->take_turn(*warp, *instruction, &transfer.access);
    load_store_.submit(transfer, now_);
  } else if (instruction->kind == Kind::kCollective) {
    start_collective(*warp, *instruction, lanes);
  } else if (instruction->kind == Kind::kTexture) {
    texture_.submit().prepare(*warp, *instruction, lanes, allocations_);
  } else if (instruction->kind == Kind::kSpecial) {
    const simt::Time issued_at = {(now_ - 1) * config_.hot_clocks_per_cycle, config_.hot_mhz};
    simt::execute_special(*warp, *instruction, active, issued_at);
    note_retired({warp, instruction, lanes});
    const bool is_index =
        instruction->opcode == Opcode::S2R &&
        isa::SpecialRegister{instruction->immediate} < isa::SpecialRegister::kActiveMask;
    start_timer(after(config_.control_clocks + (is_index ? config_.index_clocks : 0)), *warp,
                instruction);
  } else {
    if (retirement_ && lockstep::takes_turn(*instruction))
      retirement_->take_turn(*warp, *instruction);
    if (instruction->opcode == Opcode::MEMBAR || instruction->opcode == Opcode::SYS)
      load_store_.start_fence(warp->seat().slot);
    try_flow(*warp);
  }
}

Core::Transfer& Core::new_transfer(simt::Warp& warp, const simt::Decoded& instruction,
                                   isa::LaneMask lanes) {
  Transfer& transfer = transfers_.take();
  transfer.owner = &warp;
  transfer.instruction = &instruction;
  transfer.lanes = lanes;
  transfer.is_shuffle = instruction.op_class == isa::OpClass::kShuffle;
  transfer.warp = warp.seat().slot;
  transfer.shared = warp.block().shared();
  transfer.local_base = warp.local_base();
  transfer.kernel = warp.grid().id;
  transfer.turn = 0;
  transfer.predicate = 0;
  transfer.is_tokens = false;
  return transfer;
}

// Shuffles and matches cross the lanes on the load/store unit's crossbar.
void Core::start_collective(simt::Warp& warp, const simt::Decoded& instruction,
                            isa::LaneMask lanes) {
  isa::Results results{};
  simt::execute_collective(warp, instruction, lanes, results);
  if (instruction.op_class != isa::OpClass::kShuffle) {
    warp.write(instruction, lanes, results.d.data(), results.p);
    note_retired({&warp, &instruction, lanes});
    return start_timer(after(config_.control_clocks), warp, &instruction);
  }
  Transfer& transfer = new_transfer(warp, instruction, lanes);
  simt::Access& access = transfer.access;
  access.operation = instruction;
  access.global = access.constant = access.shared = access.local = 0;
  access.data[0] = results.d[0];
  transfer.predicate = results.p;
  load_store_.submit(transfer, now_);
}

void Core::move_tokens(simt::Warp& warp, const simt::Decoded& cause) {
  Transfer& transfer = new_transfer(warp, cause, 0);
  transfer.is_tokens = true;
  simt::prepare_token_access(warp, cause, transfer.access);
  ++in_flight_[warp.seat().slot];
  ++token_transfers_;
  load_store_.submit(transfer, now_);
}

void Core::finish_tokens(const Transfer& transfer) {
  simt::Warp& warp = *transfer.owner;
  simt::finish_token_access(warp, *transfer.instruction, transfer.access);
  if (warp.flow().transfer()) return move_tokens(warp, *transfer.instruction);
  start_timer(after(config_.control_clocks) + 1, warp, nullptr);
}

void Core::step_load_store() {
  load_store_.clock(now_);
  while (memory::Transaction* finished = load_store_.finished(now_ + kCheck)) {
    if (finished->is_texels) {
      texture_.receive(*finished);
      continue;
    }
    auto& transfer = static_cast<Transfer&>(*finished);
    if (transfer.is_tokens) {
      finish_tokens(transfer);
    } else {
      transfer.owner->write(*transfer.instruction, transfer.lanes, transfer.access.data.data(),
                            transfer.predicate);
      issue_.release(*transfer.owner, transfer.instruction->footprint);
      if (log().is_on()) log_transfer(transfer);
      note_retired({transfer.owner, transfer.instruction, transfer.lanes}, transfer.turn);
    }
    complete(*transfer.owner);
    transfers_.give_back(transfer);
  }
}

void Core::step_textures() {
  texture_.clock(now_);
  while (const simt::TextureAccess* access = texture_.finished(now_ + kCheck)) {
    access->write_back();
    issue_.release(access->warp(), access->instruction().footprint);
    if (log().is_on()) log_lookup(*access);
    note_retired({&access->warp(), &access->instruction(), access->lanes()});
    complete(access->warp());
  }
}

bool Core::must_drain(simt::Warp& warp) const {
  const simt::Decoded& instruction = warp.next();
  const unsigned slot = warp.seat().slot;
  switch (instruction.opcode) {
    case Opcode::BRA:
    case Opcode::BRK:
    case Opcode::SYNC: return spin_watch(warp).wants_settling() && in_flight_[slot] != 0;
    case Opcode::SYS:
      return in_flight_[slot] != 0 || !load_store_.drained(slot, isa::FenceMode::kDevice);
    case Opcode::MEMBAR:
      return in_flight_[slot] != 0 ||
             !load_store_.drained(slot, instruction.mods.mode_as<isa::FenceMode>());
    default: return false;
  }
}

// The host reads and answers in the L2, so the warp's local memory must go there first.
void Core::post_mailbox(simt::Warp& warp) {
  const unsigned slot = warp.seat().slot;
  if (in_flight_[slot] == 0 &&
      load_store_.evict_local(warp.local_base(), warp.grid().local_stride, now_)) {
    load_store_.start_fence(slot);
  }
}

void Core::try_flow(simt::Warp& warp) {
  if (warp.next().opcode == Opcode::SYS) post_mailbox(warp);
  if (must_drain(warp)) {
    draining_ |= slot_bit(warp);
  } else if (warp.next().opcode == Opcode::SYS) {
    const isa::LaneMask lanes = warp.flow().active() & warp.predicate(warp.next().guard);
    outbox_.host_calls.push_back({&warp, &warp.next(), lanes});
  } else {
    finish_flow(warp);
  }
}

void Core::resume(simt::Warp& warp, Cycle now) {
  now_ = now;
  finish_flow(warp);
  wake();
}

void Core::finish_flow(simt::Warp& warp) {
  const simt::Decoded& instruction = warp.next();
  const simt::Reconvergence& flow = warp.flow();
  const std::uint32_t pc = flow.pc();
  unsigned& in_flight = in_flight_[warp.seat().slot];
  const isa::LaneMask lanes = flow.active() & warp.predicate(instruction.guard);
  log().add(Happened::kSteer, warp, now_, &instruction, lanes);
  spin_watch(warp).set_settled(in_flight == 0);
  const bool arrives_whole = instruction.opcode == Opcode::BAR && lanes == flow.live();
  simt::execute_flow(warp, instruction);
  if (arrives_whole && !flow.transfer()) issue_.fetch_past_barrier(warp, now_);
  note_retired({&warp, &instruction, lanes});

  if (instruction.opcode == Opcode::MEMBAR &&
      instruction.mods.mode_as<isa::FenceMode>() != isa::FenceMode::kBlock) {
    load_store_.acquire();
  }
  Cycle due = after(config_.control_clocks);
  if (instruction.opcode == Opcode::BAR) {
    barrier_free_ = std::max(barrier_free_, now_ - 1) + config_.cycles(config_.arrival_clocks);
    due = barrier_free_ + config_.cycles(config_.control_clocks + config_.barrier_clocks);
  }
  if (instruction.footprint.writes_anything()) {
    ++in_flight;
    start_timer(due, warp, &instruction);
  }

  for (const unsigned slot : isa::each_bit(warp.block().take_released() & asleep_)) {
    asleep_ &= ~slot_bit(slot);
    start_timer(due, issue_.warp(slot), nullptr);
  }
  if (flow.live() == 0) {
    retire_if_done(warp);
  } else if (flow.transfer()) {
    move_tokens(warp, instruction);
  } else if (flow.active() == 0) {
    asleep_ |= slot_bit(warp);
    issue_.wait_at_barrier(warp);
  } else if (flow.pc() != pc + 1 || instruction.opcode == Opcode::BAR) {
    start_timer(due, warp, nullptr);
  } else if (instruction.guard != isa::Predicate{} && after(config_.untaken_clocks) > now_) {
    start_timer(after(config_.untaken_clocks), warp, nullptr);
  } else {
    issue_.fetch(warp, now_);
  }
}

// A latency counts from issue, which for a dispatched instruction was the clock before.
Cycle Core::after(unsigned hot_clocks) const { return now_ - 1 + config_.cycles(hot_clocks); }

void Core::start_timer(Cycle due, simt::Warp& warp, const simt::Decoded* result) {
  due -= kCheck;
  const auto later = std::ranges::lower_bound(timers_, due, std::greater(), &Timer::due);
  timers_.insert(later, {due, &warp, result});
}

void Core::step_timers() {
  while (!timers_.empty() && timers_.back().due <= now_) {
    const Timer timer = timers_.back();
    timers_.pop_back();
    if (timer.result == nullptr) {
      issue_.fetch(*timer.warp, now_);
    } else {
      issue_.release(*timer.warp, timer.result->footprint);
      log().add(Happened::kResult, *timer.warp, now_ + kCheck, timer.result, isa::kAllLanes);
      complete(*timer.warp);
    }
  }
}

void Core::complete(simt::Warp& warp) {
  --in_flight_[warp.seat().slot];
  if (warp.flow().live() == 0) retire_if_done(warp);
}

bool Core::expects(const simt::Warp& warp) const {
  const unsigned slot = warp.seat().slot;
  const auto is_for_warp = [&warp](const Timer& timer) { return timer.warp == &warp; };
  return in_flight_[slot] != 0 || issue_.is_fetching(warp) ||
         std::ranges::any_of(timers_, is_for_warp) ||
         !load_store_.drained(slot, isa::FenceMode::kDevice);
}

void Core::report(trace::Counters& counters) const {
  counters["sm.issue_cycles"] += issue_cycles_;
  if (token_transfers_ != 0) counters["sm.token_transfers"] += token_transfers_;
  counters["sm.resident_cycles"] += resident_cycles_;
  counters["sm.resident_warp_cycles"] += resident_warp_cycles_;
  execute_.report(counters);
  load_store_.report(counters);
  texture_.report(counters);
}

}  // namespace warpglass::sm
