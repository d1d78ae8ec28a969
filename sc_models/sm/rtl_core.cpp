#include "sc_models/sm/rtl_core.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "sc_models/units/library.h"
#include "tb/golden/atomics.h"
#include "tb/golden/execute.h"
#include "tb/monitor/monitor.h"

namespace warpglass::sm {
namespace {

constexpr unsigned kRowsInKb = 1024 / memory::kLineBytes;

// From the launch port to a block's first warp: a clock for each warp and each row of shared
// memory, and these.
constexpr unsigned kLaunchClocks = 4;

// The texture units' latency runs from issue to a dependent issue. The RTL spends this much of it.
constexpr Cycle kTextureClocksInRtl = 3;

bool has_sys(const simt::Program& program) {
  return std::ranges::count(program.code, isa::Opcode::SYS, &simt::Decoded::opcode) != 0;
}

}  // namespace

ArraySplit split_of(const memory::Config::L1& l1, unsigned shared_kb) {
  const unsigned kb = l1.size_kb - (l1.includes_shared ? std::min(shared_kb, l1.size_kb) : 0);
  const unsigned lines = kb * kRowsInKb;
  if (lines == 0) return {shared_kb * kRowsInKb, 1, 0};
  unsigned ways = l1.ways;
  while (lines % ways != 0) --ways;
  return {shared_kb * kRowsInKb, lines / ways, ways};
}

RtlCore::RtlCore(const Context& context, unsigned index, memory::Link& link)
    : context_(context),
      seat_{index, context.sms, 0, context.config.warps},
      link_(link),
      memory_(context.allocations, context.memory.memory_bytes(), link, outbox_.warnings),
      texture_cache_(context.memory, context.config.hot_clocks_per_cycle, link),
      texture_(context.memory, context.config.hot_mhz, context.config.hot_clocks_per_cycle,
               texture_cache_),
      log_(context.config, context.memory) {}

void RtlCore::load() {
  const std::string instance = fmt::format("sm{}.rtl", seat_.sm);
  sm_pins::Listener& listener = *this;
  sm_.emplace(context_.library.load(context_.shape.design(), instance), context_.shape, seat_,
              context_.allocations, listener);
  waves_ = context_.library.waves_of(instance);
  if (waves_ != nullptr) issue_waves_.emplace(*waves_, context_.config, instance);
}

// The block is offered early enough to start when the model's would.
void RtlCore::launch(const BlockLaunch& block) {
  if (!sm_) load();
  const simt::Grid& grid = *block.grid;
  const bool is_new = !programs_.contains(&grid.program);
  if (is_new) programs_[&grid.program] = has_sys(grid.program);
  const auto [shared_rows, sets, ways] = split_of(context_.memory.l1, block.shared_kb);
  const sm_pins::Split split = {shared_rows, unsigned(std::countr_zero(sets)), ways};
  const unsigned set_up =
      kLaunchClocks + grid.warps_per_block() + grid.shared_bytes / memory::kLineBytes;
  launches_.push_back(
      {memory::ahead_of(block.cycle, set_up), {&grid, block.index, split, is_new, block.exchange}});
  wake_at(launches_.front().cycle);
}

void RtlCore::resume(simt::Warp& /*warp*/, Cycle /*now*/) {
  sm_->finish_call();
  wake();
}

// ---- Clocks ----

void RtlCore::run(Cycle begin, Cycle end) {
  try {
    for (now_ = std::max(begin, next_cycle_); now_ < end; now_ = find_next_cycle()) step();
    next_cycle_ = now_;
    if (!sm_->has_stopped()) return;
    now_ = end - 1;
    throw sm_->stop_error(now_ * context_.config.hot_clocks_per_cycle);
  } catch (const std::exception&) {
    outbox_.error = std::current_exception();
    outbox_.error_cycle = now_;
  }
}

void RtlCore::step() {
  for (; !launches_.empty() && launches_.front().cycle <= now_; launches_.pop_front()) {
    sm_->launch(launches_.front().job);
  }
  while (link_.next_reply() <= now_) {
    memory::Packet& packet = link_.receive();
    if (!memory_.receive(packet, *sm_)) texture_cache_.receive(packet, now_);
  }
  if (!lookups_.empty()) step_textures();
  sm_->hold_back({.requests = !link_.has_credit(), .texture_full = texture_.full()});
  if (sm_->is_idle()) return;

  const simt::Time time = {now_ * context_.config.hot_clocks_per_cycle, context_.config.hot_mhz};
  if (issue_waves_) issue_waves_->open_cycle(now_);
  ++clocks_;
  sm_->clock({time.read(isa::SpecialRegister::kNanoseconds), time.cycles});
}

void RtlCore::step_textures() {
  const Cycle ahead = now_ + kTextureClocksInRtl;
  while (memory::Transaction* texels = texture_cache_.finished(ahead)) texture_.receive(*texels);
  texture_.clock(now_);
  while (const simt::TextureAccess* access = texture_.finished(ahead)) {
    const sm_pins::Ticket ticket = lookups_.front();
    lookups_.pop_front();
    sm_->answer(ticket, access->result);
    if (!log().is_on()) continue;
    log_.note_lookup(sm_->retirement().flight(ticket.warp, ticket.order, "texels come"),
                     float(texture_.finished_cycles() * context_.config.hot_clocks_per_cycle));
  }
}

// Clocks are left out while the SM is idle, and nothing comes to it. The texture units cost little
// beside a clock, so they are simply stepped.
Cycle RtlCore::find_next_cycle() const {
  if (!sm_->is_idle() || !lookups_.empty()) return now_ + 1;
  const Cycle launch = launches_.empty() ? memory::kNever : launches_.front().cycle;
  return std::max(now_ + 1, std::min(launch, link_.next_reply()));
}

// ---- What the pins show ----

void RtlCore::on_start(simt::Warp& warp) {
  count_residency();
  ++resident_warps_;
  const simt::Grid& grid = warp.grid();
  work_for(grid.id);
  if (grid.id >= grids_seen_) {
    grids_seen_ = grid.id + 1;
    texture_cache_.invalidate();
  }
  calls_host_ =
      (calls_host_ & ~slot_bit(warp)) | (programs_.at(&grid.program) ? slot_bit(warp) : 0);
  if (log().is_on()) log_.start(warp, now_);
}

void RtlCore::on_take(const sm_pins::Flight& flight) {
  if (flight.instruction->unit != isa::Unit::kNone) ++taken_[isa::mode(flight.instruction->unit)];
  if (issue_waves_) issue_waves_->show(flight.record.warp, *flight.instruction);
  if (log().is_on()) log_.take(flight, now_);
}

void RtlCore::on_access(const sm_pins::Flight& flight) {
  const lockstep::Retirement& record = flight.record;
  work_for(flight.warp->grid().id);
  if (record.global != 0 && context_.allocations.watches_any()) {
    simt::note_touches(*flight.instruction, record.global, record.addresses, context_.allocations,
                       outbox_.warnings);
  }
  // No port reads shared memory, so its writes are copied for those who may look at it: the host,
  // for a printf's string, and the debugger.
  if (record.shared == 0 || !simt::writes_memory(*flight.instruction) ||
      !(log().is_on() || (calls_host_ & slot_bit(*flight.warp)) != 0)) {
    return;
  }
  simt::Access access = access_of(flight);
  for (const unsigned lane : isa::each_bit(record.shared)) {
    if (access.address[lane] >= flight.warp->grid().shared_bytes) continue;
    golden::write_lane(access, lane, isa::Space::kShared,
                       flight.warp->block().shared() + access.address[lane]);
  }
}

void RtlCore::on_retire(const sm_pins::Flight& flight) {
  const lockstep::Retirement& record = flight.record;
  ++retired_;
  simt::Work& work = flight.warp->block().work;
  work.rtl_lane_ops = work.lane_ops;
  work.checked_lane_ops = context_.checks_retirement ? work.lane_ops : 0;
  outbox_.has_fenced |= flight.instruction->opcode == isa::Opcode::MEMBAR;
  if (record.fault && !outbox_.fault) {
    const unsigned lane = std::countr_zero(record.lanes) % isa::kWarpSize;
    outbox_.fault.emplace(record.fault->kind,
                          flight.warp->report(*flight.instruction, lane, record.fault->what));
  }
  if (log().is_on()) log_.retire(flight, now_);
}

void RtlCore::on_lookup(const sm_pins::Lookup& lookup) {
  const sm_pins::Flight& flight = *lookup.flight;
  texture_.submit().prepare(*flight.warp, *flight.instruction, lookup.ticket.lanes,
                            context_.allocations, lookup.sources);
  lookups_.push_back(lookup.ticket);
}

void RtlCore::TexelWatch::on_watched_texel(const simt::Party& party, std::uint64_t address) {
  simt::note_touch_of_texel(party, address, warnings);
}

void RtlCore::on_call(const sm_pins::Flight& sys) {
  outbox_.host_calls.push_back({sys.warp, sys.instruction, sys.record.lanes});
}

void RtlCore::on_block_end(simt::Block& block, simt::Exchange* exchange) {
  count_residency();
  resident_warps_ -= block.warps().size();
  outbox_.retired.push_back({&block.grid(), block.work, exchange});
}

void RtlCore::on_grid_end(const simt::Grid& grid, std::uint64_t blocks) {
  outbox_.flushed.push_back({&grid, blocks, now_});
  outbox_.has_fenced = true;
}

// ---- For the chip ----

const std::vector<simt::Block*>& RtlCore::blocks() const {
  static const std::vector<simt::Block*> kNone;
  return sm_ ? sm_->retirement().blocks() : kNone;
}

bool RtlCore::expects(const simt::Warp& warp) const {
  const unsigned slot = warp.seat().slot;
  return !sm_->retirement().in_flight(slot).empty() || memory_.expects(slot) ||
         sm_->may_have_stopped();
}

void RtlCore::peek(std::uint64_t address, std::span<std::uint8_t> bytes) const {
  texture_cache_.peek(address, bytes);  // which lays the link's writes over them
}

void RtlCore::count_residency() {
  const Cycle elapsed = now_ - std::exchange(counted_until_, now_);
  if (resident_warps_ != 0) resident_cycles_ += elapsed;
  resident_warp_cycles_ += elapsed * resident_warps_;
}

// What the caches do counts for the kernel that last came to the load/store unit.
void RtlCore::work_for(std::uint64_t kernel) {
  if (kernel == link_.kernel()) return;
  const trace::CacheCounts fresh = uncharged();
  if (fresh != trace::CacheCounts{}) l1_by_kernel_[link_.kernel()] += fresh;
  l1_charged_ += fresh;
  texture_cache_.work_for(kernel);
}

trace::CacheCounts RtlCore::uncharged() const {
  using Counter = sm_pins::RtlSm::Counter;
  if (!sm_) return {};
  return {sm_->count(Counter::kHit) - l1_charged_.hits,
          sm_->count(Counter::kMiss) + sm_->count(Counter::kMergedMiss) - l1_charged_.misses,
          sm_->count(Counter::kEviction) - l1_charged_.evictions,
          sm_->count(Counter::kWriteBack) - l1_charged_.write_backs};
}

trace::CacheCounts RtlCore::l1_counts(std::uint64_t kernel) const {
  trace::CacheCounts counts = kernel == link_.kernel() ? uncharged() : trace::CacheCounts{};
  if (const auto found = l1_by_kernel_.find(kernel); found != l1_by_kernel_.end()) {
    counts += found->second;
  }
  return counts;
}

void RtlCore::forget(std::uint64_t kernel) {
  if (kernel == link_.kernel()) work_for(memory::kNoKernel);
  l1_by_kernel_.erase(kernel);
}

void RtlCore::report(trace::Counters& counters) const {
  counters["rtl_sm.warp_instructions"] += retired_;
  counters["rtl_sm.clocks"] += clocks_;
  counters["sm.resident_cycles"] += resident_cycles_;
  counters["sm.resident_warp_cycles"] += resident_warp_cycles_;
  for (unsigned i = 0; i < taken_.size(); ++i) {
    const UnitConfig& unit = context_.config.units[i];
    if (unit.lanes == 0) continue;
    counters[fmt::format("{}.instructions", isa::kUnitNames[i])] += taken_[i];
    counters[unit.port == Port::kSfu ? "sm.sfu_beats" : "sm.core_beats"] +=
        taken_[i] * (isa::kWarpSize / unit.lanes);
  }
  texture_cache_.report(counters);
  texture_.report(counters);
  if (sm_) sm_->report(counters);
}

}  // namespace warpglass::sm
