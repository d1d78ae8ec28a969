#include "tb/benches/sm/operand_stimulus.h"

#include <algorithm>

namespace warpglass::benches::operands {
namespace {

constexpr unsigned kAll = 256;  // more warps, or registers of a warp, than there can be
constexpr unsigned kMostRegisters = 254;
constexpr unsigned kMostInFlight = 12;
constexpr std::uint64_t kNever = UINT64_MAX;

Source source_of(Target target, Random& random) {
  if (target == Target::kMemory && random.one_in(3)) return kEarlyLoadSource;
  if (target <= Target::kTexture) return static_cast<Source>(target);
  return kControlSource;
}

}  // namespace

Traffic Traffic::random(Random& random) {
  const auto readiness = [&] { return random.pick({100U, 100U, 100U, 70U, 25U, 0U}); };
  return {.warps = random.pick({1U, 2U, 4U, kAll, kAll}),
          .issue = random.pick({100U, 100U, 100U, 50U, 10U, 1U}),
          .service = random.pick({10U, 35U, 35U, 80U}),
          .registers = random.pick({4U, 8U, 16U, kAll, kAll}),
          .ready = {readiness(), readiness()},
          .burst = random.pick({1U, 1U, 1U, 8U, 64U})};
}

Traffic Traffic::stream() {
  return {.warps = kAll,
          .issue = 100,
          .service = 0,
          .registers = kAll,
          .ready = {100, 100},
          .burst = 1,
          .is_stream = true};
}

Stimulus::Stimulus(const Shape& shape, std::uint64_t seed)
    : random_(seed),
      schedulers_(shape.schedulers),
      is_allocated_(shape.registers),
      register_ready_at_(shape.registers) {
  const unsigned scheduler = random_.below(std::min(shape.schedulers, shape.warps));
  for (unsigned number = scheduler; number < shape.warps; number += shape.schedulers) {
    warps_.push_back({.number = number, .order = static_cast<std::uint32_t>(random_.next())});
  }
}

const Inputs& Stimulus::next() {
  if (!inputs_.issued && chance(traffic_.issue)) issue();
  inputs_.start.reset();
  start_a_warp();
  for (unsigned exit = 0; exit < kExits; ++exit) inputs_.ready[exit] = chance(traffic_.ready[exit]);
  for (unsigned source = 0; source < kSources; ++source) {
    std::deque<Finished>& queue = finished_[source];
    if (inputs_.results[source] || queue.empty() || queue.front().due > clock_) continue;
    inputs_.results[source] = queue.front().result;
    queue.pop_front();
  }
  return inputs_;
}

void Stimulus::observe(const Outputs& out) {
  if (out.issue_taken) inputs_.issued.reset();
  for (unsigned exit = 0; exit < kExits; ++exit) {
    const Operation* const operation = leaving(inputs_, out, exit);
    if (operation != nullptr && !operation->more) execute(*operation);
  }
  for (const unsigned source : isa::each_bit(out.results_taken)) inputs_.results[source].reset();
  for (const Retired& retired : out.retired) retire(retired);
  ++clock_;
}

isa::LaneMask Stimulus::random_lanes() {
  const auto some = static_cast<isa::LaneMask>(random_.next());
  return random_.pick({isa::kAllLanes, isa::kAllLanes, some, some, isa::lane_bit(some % 32)});
}

// ---- The block manager ----

// Its registers often touch those of a warp that runs, where a clearing that overshoots will show.
void Stimulus::start_a_warp() {
  const auto warp = std::ranges::find(warps_, false, &Warp::is_live);
  if (warp == warps_.end()) return;
  const unsigned file = is_allocated_.size();
  const unsigned fair_share = std::max<unsigned>(4, file / warps_.size());
  const unsigned most = random_.one_in(16) ? kMostRegisters : std::min(fair_share, kMostRegisters);
  const unsigned wanted = traffic_.is_stream ? most : 2 + random_.below(most);

  unsigned base = 2 * random_.below(file / 2), end = base;
  while (end + 2 <= file && end + 2 - base <= wanted && !is_allocated_[end]) end += 2;
  if (end == base) return;
  while (end + 2 - base <= wanted && base != 0 && !is_allocated_[base - 1]) base -= 2;
  std::fill_n(is_allocated_.begin() + base, end - base, true);

  warp->is_live = true;
  warp->base = base;
  warp->registers = end - base;
  warp->to_issue = traffic_.is_stream ? 64 : 1 + random_.below(random_.pick({8U, 64U, 256U}));
  inputs_.start = {.launch = {.registers = warp->registers},
                   .warp = warp->number,
                   .lanes = isa::kAllLanes,
                   .register_base = base};
}

void Stimulus::end_if_done(Warp& warp) {
  if (warp.to_issue != 0 || warp.in_flight != 0) return;
  warp.is_live = false;
  std::fill_n(is_allocated_.begin() + warp.base, warp.registers, false);
}

// ---- The dispatch unit ----

void Stimulus::issue() {
  const unsigned choices = std::min<unsigned>(traffic_.warps, warps_.size());
  for (unsigned i = 0, first = random_.below(choices); i < choices; ++i) {
    Warp& warp = warps_[(first + i) % choices];
    if (warp.to_issue == 0 || warp.in_flight == kMostInFlight) continue;
    if (!warp.next) warp.next = random_instruction(warp);
    if (has_hazard(warp, *warp.next)) continue;

    Ticket& ticket = warp.next->ticket;
    ticket.order = warp.order++;
    ticket.holds_tag = ticket.words != 0 || ticket.p_out != kPt;
    ticket.tag = random_.below(kTags);
    while (warp.writers[ticket.tag]) ticket.tag = random_.below(kTags);
    if (ticket.holds_tag) warp.writers[ticket.tag] = ticket;
    set_ready_at(warp, ticket, kNever);
    --warp.to_issue, ++warp.in_flight;
    inputs_.issued = warp.next;
    warp.next.reset();
    return;
  }
}

// The stage only carries the opcode and its modifiers, so they are any bits.
Issued Stimulus::random_instruction(const Warp& warp) {
  const auto word = [&] { return static_cast<std::uint32_t>(random_.next()); };
  const auto predicate = [&] { return Predicate{random_.one_in(2), random_.below(kPt + 1)}; };
  const auto target = static_cast<Target>(
      chance(traffic_.service) ? random_.between(int(Target::kMemory), int(Target::kSpecial))
                               : random_.between(int(Target::kInt32), int(Target::kSfu)));
  const isa::LaneMask active = random_lanes();
  Issued issued = {.ticket = {.warp = warp.number,
                              .d = word() >> (32 - kRegisterBits),
                              .p_out = kPt,
                              .lanes = active},
                   .action = {target, static_cast<isa::Opcode>(random_.bits(8)), word(),
                              word() >> (32 - kPcBits), word(), active},
                   .guard = random_.one_in(3) ? predicate() : Predicate{false, kPt},
                   .p_in = predicate(),
                   .constant = random_.next()};

  if (traffic_.is_stream) {
    for (unsigned i = 0, first = random_.below(warp.registers); i < issued.sources.size(); ++i) {
      issued.sources[i] = {Origin::kRegister, 1, warp.base + (first + i) % warp.registers};
    }
    return issued;
  }

  const bool loads = target == Target::kMemory || target == Target::kTexture;
  const unsigned words = random_.pick({0U, 1U, 1U, 2U, loads ? 4U : 1U});
  if (const auto d = random_register(warp, words)) {
    issued.ticket.d = *d;
    issued.ticket.words = words;
  }
  if (random_.one_in(3)) issued.ticket.p_out = random_.below(kPt);
  const unsigned widest = target == Target::kTexture ? 4 : 2;
  for (Operand& source : issued.sources) {
    source = random_source(warp, random_.pick({0U, 1U, 1U, 1U, 2U, widest}));
  }
  return issued;
}

Operand Stimulus::random_source(const Warp& warp, unsigned words) {
  const auto any_index = static_cast<std::uint32_t>(random_.bits(kRegisterBits));
  if (words == 1 || words == 2) {
    if (random_.one_in(8)) return {Origin::kConstant, words, any_index};
    if (random_.one_in(8)) return {Origin::kPredicate, words, random_.below(kPt + 1)};
  }
  const auto index = random_register(warp, words);
  if (!index || random_.one_in(12)) return {Origin::kNowhere, words, any_index};
  return {Origin::kRegister, words, *index};
}

// Aligned to its size among the warp's own. None if it is empty, or does not fit.
std::optional<unsigned> Stimulus::random_register(const Warp& warp, unsigned words) {
  const unsigned used = std::min(warp.registers, traffic_.registers);
  if (words == 0 || words > used) return std::nullopt;
  return warp.base + words * random_.below(used / words);
}

// Read after write, and write after write. Write after read is the operand stage's to prevent.
bool Stimulus::has_hazard(const Warp& warp, const Issued& issued) const {
  std::uint64_t ready_at = 0;
  const auto needs_predicate = [&](unsigned index) {
    ready_at = std::max(ready_at, warp.predicate_ready_at[index]);
  };
  const auto needs_registers = [&](unsigned first, unsigned words) {
    for (unsigned i = 0; i < words; ++i)
      ready_at = std::max(ready_at, register_ready_at_[first + i]);
  };
  needs_predicate(issued.guard.index);
  needs_predicate(issued.p_in.index);
  needs_predicate(issued.ticket.p_out);
  needs_registers(issued.ticket.d, issued.ticket.words);
  for (const Operand& source : issued.sources) {
    if (source.origin == Origin::kPredicate) needs_predicate(source.index);
    if (source.origin == Origin::kRegister) needs_registers(source.index, source.words);
  }
  return ready_at > clock_;
}

void Stimulus::set_ready_at(Warp& warp, const Ticket& ticket, std::uint64_t clock) {
  for (unsigned i = 0; i < ticket.words; ++i) register_ready_at_[ticket.d + i] = clock;
  if (ticket.p_out != kPt) warp.predicate_ready_at[ticket.p_out] = clock;
}

void Stimulus::retire(const Retired& retired) {
  Warp& warp = warps_[retired.warp / schedulers_];
  if (retired.holds_tag) {
    set_ready_at(warp, *warp.writers[retired.tag], clock_ + kReleaseToIssue);
    warp.writers[retired.tag].reset();
  }
  --warp.in_flight;
  end_if_done(warp);
}

// ---- The units ----

void Stimulus::execute(const Operation& operation) {
  const Ticket& ticket = operation.ticket;
  const Source source = source_of(operation.action.target, random_);
  const std::uint64_t earliest = clock_ + 1 + (traffic_.is_stream ? 0 : random_.below(4));
  const std::uint64_t due = (earliest + traffic_.burst - 1) / traffic_.burst * traffic_.burst;
  const auto send = [&](unsigned word, isa::LaneMask written) {
    ResultRow part = {{ticket, word, written, static_cast<isa::LaneMask>(random_.next())}};
    for (std::uint32_t& value : part.row) value = random_.next();
    finished_[source].push_back({part, due});
  };

  const bool faults = random_.one_in(24);
  if (faults || ticket.words == 0) send(0, 0);
  for (unsigned i = 0, first = random_.below(4); !faults && i < ticket.words; ++i) {
    const unsigned word = (first + i) % ticket.words;
    const isa::LaneMask early = source == kLoadStoreSource ? ticket.lanes & ~random_lanes() : 0;
    if (early != 0) send(word, early);
    send(word, ticket.lanes & ~early);
  }
  sm_pins::Result& last = finished_[source].back().result.result;
  last.last = true;
  if (faults) last.fault = static_cast<Fault>(random_.between(1, int(Fault::kTrap)));
}

}  // namespace warpglass::benches::operands
