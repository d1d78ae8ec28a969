#include "tb/pins/rtl_sm.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace warpglass::sm_pins {
namespace {

enum Passed : unsigned { kLaunch = 1, kInputs = 2, kReply = 4, kTexels = 8, kCall = 16 };

// Far more than the longest set-up of a block, or flush of a cache.
constexpr std::uint64_t kMostBarrenClocks = 50'000;
// Far more than can retire while one instruction waits its turn in the queues.
constexpr std::uint64_t kProgressBetweenLooks = 250'000;

// clang-format off
constexpr std::array<const char*, RtlSm::kCounters> kCounterNames = {
    "sm.issue_cycles", "sm.bank_conflict_cycles", "sm.token_transfers",
    "icache.misses", "icache.fills", "parameters.misses",
    "shared.accesses", "shared.passes", "l1.global_accesses", "l1.global_requests",
    "l1.local_accesses", "sm.replays",
    "l1.hits", "l1.misses", "l1.merged_misses", "l1.evictions", "l1.write_backs", "l1.stalls"};
// clang-format on

void require_sense(const Request& request) {
  if (request.op > MemoryOp::kAtomic) throw RtlError("a memory request has no known operation");
  if (request.op != MemoryOp::kAtomic) return;
  const unsigned size = isa::bytes_of(request.atomic.data_type);
  const auto is_aligned = [&](unsigned lane) { return request.atomic.offsets[lane] % size == 0; };
  bool is_sound = request.atomic.mode <= isa::AtomicMode::kCas &&
                  size - 1 < sizeof(std::uint64_t) && request.owner.lanes != 0;
  for (const unsigned lane : isa::each_bit(request.owner.lanes)) {
    is_sound = is_sound && is_aligned(lane);
  }
  if (is_sound) return;
  throw RtlError("an atomic of warp {} has no lanes, no known mode or size, or a misaligned offset",
                 request.owner.warp);
}

}  // namespace

std::uint64_t Request::operand(unsigned lane, unsigned which) const {
  std::uint64_t value = 0;
  std::memcpy(&value, &data[(record_start(lane) + which * operand_words()) % isa::kWarpSize],
              std::min(isa::bytes_of(atomic.data_type), 8U));
  return value;
}

void Request::put_old(isa::Row& reply, unsigned lane, std::uint64_t old) const {
  std::memcpy(&reply[record_start(lane)], &old, sizeof reply[0] * std::min(operand_words(), 2U));
}

RtlSm::RtlSm(std::unique_ptr<units::Module> module, const Shape& shape, const simt::Seat& seat,
             const simt::Allocations& allocations, Listener& listener)
    : module_(std::move(module)),
      seat_(seat),
      listener_(listener),
      retirement_(*module_, shape, seat, allocations, listener),
      launch_(*module_, "launch"),
      inputs_valid_(module_->input("inputs_valid_i", 1)),
      inputs_ready_(module_->output("inputs_ready_o", 1)),
      inputs_row_(module_->input("inputs_i", units::kRowBits)),
      request_(*module_, "request"),
      reply_(*module_, "reply"),
      texture_(*module_, "texture"),
      texels_(*module_, "texels"),
      mailbox_(*module_, "mailbox"),
      request_data_(module_->output("request_data_o", units::kRowBits)),
      reply_data_(module_->input("reply_data_i", units::kRowBits)),
      texture_operands_(module_->output("texture_operands_o", 8 * sizeof(Operands))),
      texture_full_(module_->input("texture_full_i", 1)),
      texels_data_(module_->input("texels_data_i", units::kRowBits)),
      time_(module_->input("time_i", units::kBitsOf<Time>)),
      counters_(module_->output("counters_o", kCounters * 64)),
      idle_(module_->output("idle_o", 1)) {
  module_->require_all_inputs_driven();
}

// ---- Inputs ----

void RtlSm::reply(const Request& request, const isa::Row& data) {
  replies_.push_back({request.id, data});
  --unanswered_;
  ++barren_clocks_;  // an SM may go round in circles through its memory port
  (request.op == MemoryOp::kRead ? reads_ : writes_).erase(request.number);
  grids_may_end_ |= request.op != MemoryOp::kRead;
}

void RtlSm::answer(const Ticket& lookup, const std::array<isa::Row, 4>& texels) {
  const unsigned parts = std::clamp<unsigned>(lookup.words, 1, texels.size());
  for (unsigned word = 0; word < parts; ++word) {
    answers_.push_back({{.ticket = lookup,
                         .word = word,
                         .written = lookup.words != 0 ? lookup.lanes : 0,
                         .last = word + 1 == parts},
                        texels[word]});
  }
  --unanswered_;
}

// Returns whether an output may have to follow.
bool RtlSm::drive() {
  const unsigned passed = std::exchange(passed_, 0);
  bool changed = passed != 0;
  if (changed) {
    if ((passed & kReply) != 0) reply_.withdraw();
    if ((passed & kLaunch) != 0) launch_.withdraw();
    if ((passed & kInputs) != 0) inputs_valid_.set(0);
    if ((passed & kTexels) != 0) texels_.withdraw();
    if ((passed & kCall) != 0) mailbox_.set_ready(false);
  }
  if (!replies_.empty() && !reply_.is_offering()) {
    reply_.offer(replies_.front().id);
    units::put_row(reply_data_, replies_.front().data);
    changed = true;
  }
  if (!answers_.empty() && !texels_.is_offering()) {
    texels_.offer(answers_.front().result);
    units::put_row(texels_data_, answers_.front().data);
    changed = true;
  }
  if (call_ == Call::kServed) {
    mailbox_.set_ready(true);
    changed = true;
  }
  if (driven_ != wanted_) {
    driven_ = wanted_;
    request_.set_ready(!wanted_.requests);
    texture_.set_ready(!wanted_.lookups);
    texture_full_.set(wanted_.texture_full ? 1 : 0);
    changed = true;
  }
  return offer_launch() || changed;
}

// A shader's inputs come between its launch and the next.
bool RtlSm::offer_launch() {
  if (!inputs_.empty()) {
    if (inputs_valid_.get() != 0) return false;
    inputs_valid_.set(1);
    units::put_row(inputs_row_, inputs_.front());
    return true;
  }
  if (jobs_.empty() || launch_.is_offering()) return false;
  const Job& job = jobs_.front();
  Launch launch = launch_of(job, seat_);
  launch.new_grid = job.grid->id >= grids_seen_;
  grids_seen_ = std::max(grids_seen_, job.grid->id + 1);
  launch_.offer(launch);
  return true;
}

// ---- A clock ----

void RtlSm::clock(const Time& now) try {
  std::memcpy(time_.words(), &now.clock, sizeof now.clock);
  std::memcpy(time_.words() + 2, &now.nanoseconds, sizeof now.nanoseconds);
  if (drive()) module_->settle();
  read(now.clock);
  module_->tick();
  if (std::exchange(progress_, retirement_.progress()) != retirement_.progress()) {
    barren_clocks_ = 0;
    if (progress_ - last_look_.progress >= kProgressBetweenLooks)
      look_for_lost_instruction(now.clock);
  } else if (unanswered_ == 0) {
    ++barren_clocks_;
  }
} catch (const RtlError& error) {
  throw RtlError("wrong RTL at cycle {}, SM {}: {}", now.clock, seat_.sm, error.what());
}

void RtlSm::read(Clock now) {
  if (launch_.passes()) pass_launch();
  if (inputs_valid_.get() != 0 && inputs_ready_.get() != 0) {
    inputs_.pop_front();
    passed_ |= kInputs;
  }
  if (reply_.passes()) {
    replies_.pop_front();
    passed_ |= kReply;
  }
  if (texels_.passes()) {
    answers_.pop_front();
    passed_ |= kTexels;
  }
  retirement_.read_takes(now);
  if (request_.passes()) pass_request();
  if (texture_.passes()) pass_lookup();
  if (mailbox_.is_offering()) pass_call();
  if (retirement_.read_results(now) || grids_may_end_) end_grids(now);
}

void RtlSm::pass_launch() {
  const Job job = jobs_.front();
  jobs_.pop_front();
  passed_ |= kLaunch;
  retirement_.expect(job);
  auto grid = std::ranges::find(grids_, job.grid, &Unflushed::grid);
  if (grid == grids_.end()) grid = grids_.insert(grid, {job.grid});
  ++grid->blocks;
  grid->requests.reset();
  if (job.exchange == nullptr) return;
  const std::vector<std::uint8_t>& bytes = job.exchange->shared;
  for (std::size_t at = 0; at < bytes.size(); at += kLineBytes) {
    std::memcpy(inputs_.emplace_back().data(), &bytes[at],
                std::min<std::size_t>(kLineBytes, bytes.size() - at));
  }
}

void RtlSm::pass_request() {
  Request request{request_.value(), units::get_row(request_data_), requests_++};
  require_sense(request);
  (request.op == MemoryOp::kRead ? reads_ : writes_).insert(request.number);
  if (const Owner& owner = request.owner; request.op != MemoryOp::kRead && owner.lanes != 0) {
    request.turn = retirement_.flight(owner.warp, owner.order, "a write leaves").record.turn;
  }
  ++unanswered_;
  listener_.on_request(request);
}

void RtlSm::pass_lookup() {
  const Operation operation = texture_.value();
  for (unsigned source = 0; source < lookup_.sources.size(); ++source) {
    units::get_rows(texture_operands_,
                    std::span(lookup_.sources[source]).subspan(operation.upper ? 2 : 0, 2),
                    2 * source);
  }
  if (operation.more) return;
  lookup_.ticket = operation.ticket;
  lookup_.flight = &retirement_.flight(lookup_.ticket.warp, lookup_.ticket.order, "a TEX leaves");
  if (lookup_.flight->instruction->kind != simt::Decoded::Kind::kTexture) {
    throw RtlError("warp {} sends {} to the texture port", lookup_.ticket.warp,
                   isa::to_string(*lookup_.flight->instruction));
  }
  ++unanswered_;
  listener_.on_lookup(lookup_);
}

void RtlSm::pass_call() {
  if (mailbox_.passes()) {
    call_ = Call::kNone;
    passed_ |= kCall;
  } else if (call_ == Call::kNone) {
    const Mailbox mailbox = mailbox_.value();
    const Flight& sys = retirement_.flight(mailbox.owner.warp, mailbox.owner.order, "mail comes");
    if (sys.instruction->opcode != isa::Opcode::SYS || sys.record.lanes != mailbox.owner.lanes ||
        sys.instruction->mods.mode_as<isa::Service>() != mailbox.service) {
      throw RtlError("warp {} asks the host for another service or other lanes than {} does",
                     mailbox.owner.warp, isa::to_string(*sys.instruction));
    }
    call_ = Call::kAsked;
    ++unanswered_;
    listener_.on_call(sys);
  }
}

void RtlSm::end_grids(Clock now) {
  grids_may_end_ = false;
  std::erase_if(grids_, [&](Unflushed& each) {
    if (!each.requests && !retirement_.holds(*each.grid)) each.requests = requests_;
    if (!each.requests || (!writes_.empty() && *writes_.begin() < *each.requests)) return false;
    retirement_.end_grid(each.grid->id, now);
    listener_.on_grid_end(*each.grid, each.blocks);
    return true;
  });
}

// ---- Between clocks ----

bool RtlSm::is_idle() const {
  if (idle_.get() == 0 || passed_ != 0 || grids_may_end_ || driven_ != wanted_) return false;
  const auto waits = [](const auto& queue, const auto& channel) {
    return queue.empty() || (channel.is_offering() && !channel.passes());
  };
  return inputs_.empty() && waits(jobs_, launch_) && waits(replies_, reply_) &&
         waits(answers_, texels_) && !request_.passes() && !texture_.passes() &&
         call_ == (mailbox_.is_offering() ? Call::kAsked : Call::kNone);
}

const Flight* RtlSm::oldest_flight() const {
  const Flight* oldest = nullptr;
  for (unsigned slot = 0; slot < seat_.slots; ++slot) {
    for (const auto& [order, flight] : retirement_.in_flight(slot)) {
      if (oldest == nullptr || flight.record.issued < oldest->record.issued) oldest = &flight;
    }
  }
  return oldest;
}

// Memory may take any time, so a look counts only if no request has waited since the last.
void RtlSm::look_for_lost_instruction(Clock now) {
  const auto waits = [this](const std::set<std::uint64_t>& numbers) {
    return !numbers.empty() && *numbers.begin() < last_look_.requests;
  };
  if (waits(reads_) || waits(writes_)) last_look_ = look_before_ = {};
  const Flight* const oldest = oldest_flight();
  has_lost_instruction_ = oldest != nullptr && oldest->record.issued < look_before_.clock;
  look_before_ = std::exchange(last_look_, {progress_, requests_, now});
}

bool RtlSm::has_stopped() const {
  if (is_empty()) return false;
  return barren_clocks_ > kMostBarrenClocks || has_lost_instruction_ ||
         (unanswered_ == 0 && wanted_ == Backpressure{} && is_idle());
}

bool RtlSm::may_have_stopped() const {
  return barren_clocks_ > kMostBarrenClocks / 100 && !is_idle();
}

RtlError RtlSm::stop_error(Clock now) const {
  const std::string how = has_lost_instruction_ ? "goes on with other warps"
                          : barren_clocks_ > kMostBarrenClocks
                              ? fmt::format("has retired nothing for {} clocks", kMostBarrenClocks)
                              : "is idle, and waits for nothing";
  // The instruction that has been in flight for longest, or else the last of the first live warp.
  const Flight* const oldest = oldest_flight();
  const simt::Warp* live = nullptr;
  for (simt::Block* block : retirement_.blocks()) {
    for (const simt::Warp& warp : block->warps()) {
      if (live == nullptr && warp.flow().live() != 0) live = &warp;
    }
  }
  if (oldest == nullptr && live == nullptr) {
    return RtlError("wrong RTL at cycle {}, SM {}: a block does not start or end; the SM {}", now,
                    seat_.sm, how);
  }
  const simt::Warp& warp = oldest != nullptr ? *oldest->warp : *live;
  const simt::Decoded& instruction = oldest != nullptr ? *oldest->instruction : warp.next();
  const unsigned lane =
      std::countr_zero(oldest != nullptr ? oldest->record.active : warp.flow().live()) %
      isa::kWarpSize;
  return RtlError(
      "{}: wrong RTL at cycle {}, SM {}, warp {}, lane {}: the warp has stopped retiring, and the "
      "SM {}\n"
      "  instruction {}\n  {}\n  {}",
      warp.grid().program.place(instruction), now, seat_.sm, warp.seat().slot, lane, how,
      isa::to_string(instruction),
      oldest != nullptr ? fmt::format("a unit took that at cycle {}, and it has not retired",
                                      oldest->record.issued)
                        : "no unit has taken a later instruction of the warp",
      warp.who(lane));
}

std::uint64_t RtlSm::count(Counter counter) const {
  std::uint64_t value = 0;
  std::memcpy(&value, counters_.words() + std::size_t{2} * (kCounters - 1 - counter), sizeof value);
  return value;
}

void RtlSm::report(trace::Counters& counters) const {
  for (unsigned i = 0; i < kCounters; ++i) counters[kCounterNames[i]] += count(Counter{i});
}

}  // namespace warpglass::sm_pins
