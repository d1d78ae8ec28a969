#include "tb/benches/dispatch_stimulus.h"

#include <algorithm>
#include <utility>

namespace warpglass::benches {
namespace {

constexpr unsigned kPredicates = isa::kTruePredicate;  // PT itself is never pending
constexpr unsigned kLongestHold = 255;

}  // namespace

DispatchStimulus::DispatchStimulus(const isa::DispatchShape& shape, std::uint64_t seed)
    : shape_(shape), random_(seed), warps_(shape.warps), in_flight_(shape.schedulers) {
  plan_directed_traffic();
}

// ---- Directed traffic ----

void DispatchStimulus::plan_directed_traffic() {
  // One warp of each scheduler fills its scoreboard with results.
  const unsigned few = shape_.schedulers;
  traffic_.push_back({.clocks = 500, .warps = few, .streams = true, .max_latency = 400});
  for (Warp& warp : std::span(warps_).first(few)) {
    while (warp.program.size() < 4 * shape_.write_entries) {
      warp.program.push_back(random_instruction(warp));
    }
  }

  for (unsigned warp = 0; warp < shape_.warps; ++warp) plan_register_sweep(warp);
  const unsigned sweep_clocks = shape_.warps / shape_.schedulers * warps_.back().program.size();
  traffic_.push_back({.clocks = sweep_clocks + sweep_clocks / 2, .max_latency = 40});

  // Each port alone: at its full rate, stalled, wanted exclusively, and held for the longest time.
  for (unsigned port = 0; port < shape_.ports; ++port) {
    const unsigned ports = 1U << port;
    traffic_.push_back({.ports = ports});
    traffic_.push_back({.ports = ports, .max_hold = 2, .stall_chance = 3});
    traffic_.push_back({.ports = ports, .max_hold = 3, .exclusive_chance = 2});
    traffic_.push_back({.ports = ports, .exclusive_chance = 1});
    traffic_.push_back({.clocks = 3 * kLongestHold,
                        .warps = 1,
                        .ports = ports,
                        .min_hold = kLongestHold,
                        .max_hold = kLongestHold});
  }
  // The scoreboard full of late readers.
  traffic_.push_back({.clocks = 1000, .warps = few, .max_latency = 100, .late_read_chance = 1});
  // One warp back to back; then nothing but launches, which churn the order of age.
  traffic_.push_back({.clocks = 4 * kLongestHold, .warps = 1, .registers = 4});
  traffic_.push_back({.clocks = 500, .max_hold = 2, .exit_chance = 1});
}

// Writes each register and predicate, and at once uses it, so that any one stuck bit of a
// comparator shows.
void DispatchStimulus::plan_register_sweep(unsigned warp) {
  const auto add = [&](const isa::Footprint& footprint) {
    const auto port = static_cast<std::uint8_t>(1U << random_.below(shape_.ports));
    warps_[warp].program.push_back({footprint, port});
  };
  for (unsigned r = 0; r < shape_.registers; ++r) {
    const isa::Footprint::Range only{static_cast<std::uint8_t>(r), 1};
    isa::Footprint user;
    const unsigned operand = random_.below(4);
    (operand == 3 ? user.write : user.reads[operand]) = only;
    add({.write = only});
    add(user);
  }
  for (unsigned p = 0; p < kPredicates; ++p) {
    const auto only = static_cast<std::uint8_t>(1U << p);
    add({.predicates_written = only});
    add({.predicates_read = only});
  }
}

// ---- Random traffic ----

DispatchStimulus::Traffic DispatchStimulus::random_traffic() {
  const unsigned registers = std::min(random_.pick({4U, 8U, 16U, 256U}), shape_.registers);
  const unsigned all_ports = ones(shape_.ports);
  return {
      .clocks = 50 + random_.below(200),
      .warps = random_.one_in(3) ? 1 + random_.below(shape_.warps) : shape_.warps,
      .first_register = 4 * random_.below((shape_.registers - registers) / 4 + 1),
      .registers = registers,
      .streams = random_.one_in(10),
      .ports = random_.one_in(2) ? all_ports : 1 + random_.below(all_ports),
      .max_hold = random_.pick({1U, 1U, 2U, 4U, 16U}),
      .max_latency = random_.pick({1U, 4U, 20U, 100U}),
      .max_pause = random_.pick({0U, 0U, 3U, 60U}),
      .exclusive_chance = random_.pick({0U, 0U, 2U, 12U}),
      .two_port_chance = random_.pick({0U, 3U}),
      .stall_chance = random_.pick({0U, 0U, 2U, 20U}),
      .late_read_chance = random_.pick({0U, 1U, 4U}),
      .exit_chance = random_.pick({0U, 3U, 40U}),
  };
}

isa::Footprint::Range DispatchStimulus::random_operand() {
  const Traffic& traffic = traffic_.front();
  const unsigned count = random_.pick({0U, 0U, 1U, 1U, 1U, 2U, 4U});
  if (count == 0 || traffic.registers == 0) return {};
  const unsigned first = traffic.first_register + count * random_.below(traffic.registers / count);
  return {static_cast<std::uint8_t>(first), static_cast<std::uint8_t>(count)};
}

std::uint8_t DispatchStimulus::random_port() {
  for (;;) {
    const unsigned port = 1U << random_.below(shape_.ports);
    if ((port & traffic_.front().ports) != 0) return port;
  }
}

isa::Predecoded DispatchStimulus::random_instruction(Warp& warp) {
  const Traffic& traffic = traffic_.front();
  isa::Predecoded instruction;
  isa::Footprint& footprint = instruction.footprint;
  if (traffic.streams) {
    footprint.write = {static_cast<std::uint8_t>(warp.next_register++ % shape_.registers), 1};
    if (random_.one_in(shape_.registers)) {
      footprint.reads[0] = {static_cast<std::uint8_t>(random_.below(shape_.registers)), 1};
    }
  } else if (traffic.registers != 0) {
    for (auto& read : footprint.reads) read = random_operand();
    footprint.write = random_operand();
    if (random_.one_in(3)) footprint.predicates_read = random_.bits(kPredicates);
    if (random_.one_in(4)) footprint.predicates_written = 1U << random_.below(kPredicates);
  }
  instruction.exclusive = shape_.exclusive_port != 0 && happens(traffic.exclusive_chance);
  instruction.ports = random_port();
  if (happens(traffic.two_port_chance)) instruction.ports |= random_port();
  if (instruction.exclusive) instruction.ports = shape_.exclusive_port;
  instruction.hold = traffic.min_hold + random_.below(traffic.max_hold - traffic.min_hold + 1);
  instruction.is_load = random_.one_in(3);
  instruction.reads_late = happens(traffic.late_read_chance);
  return instruction;
}

// ---- The SM's part ----

DispatchInputs DispatchStimulus::next() {
  ++now_;
  if (--traffic_.front().clocks == 0) {
    if (traffic_.size() == 1) traffic_.push_back(random_traffic());
    traffic_.pop_front();
    stalled_ports_ = 0;
  }
  if (happens(traffic_.front().stall_chance)) stalled_ports_ ^= random_port();

  DispatchInputs inputs{.stalled_ports = stalled_ports_};
  for (unsigned scheduler = 0; scheduler < shape_.schedulers; ++scheduler) {
    add_decode(scheduler, inputs);
    add_releases(scheduler, inputs);
  }
  if (random_.one_in(4))
    inputs.barriers.push_back({random_.below(shape_.warps), random_.one_in(3)});
  return inputs;
}

// It does not ask whether the warp has room.
void DispatchStimulus::add_decode(unsigned scheduler, DispatchInputs& inputs) {
  const unsigned slots = shape_.warps / shape_.schedulers, start = random_.below(slots);
  for (unsigned i = 0; i < slots; ++i) {
    const unsigned warp = (start + i) % slots * shape_.schedulers + scheduler;
    Warp& state = warps_[warp];
    if (warp >= traffic_.front().warps || state.wakes_at > now_) continue;
    if (state.is_new && state.buffered != 0) continue;
    if (state.buffered == shape_.buffer_places() && !random_.one_in(slots)) continue;
    const std::size_t count = random_.one_in(8) ? 1 : shape_.issue_width;
    while (state.program.size() < state.buffered + count) {
      state.program.push_back(random_instruction(state));
    }
    const auto first = state.program.begin() + std::ptrdiff_t(state.buffered);
    return inputs.decodes.push_back({warp, {first, first + std::ptrdiff_t(count)}, state.is_new});
  }
}

void DispatchStimulus::add_releases(unsigned scheduler, DispatchInputs& inputs) {
  auto& due = in_flight_[scheduler];
  for (unsigned lane = 0; lane < shape_.releases_per_clock(); ++lane) {
    if (due.empty() || due.begin()->first > now_) return;
    inputs.releases.push_back(due.begin()->second);
    due.erase(due.begin());
  }
}

void DispatchStimulus::observe(const DispatchInputs& inputs, std::span<const isa::Issue> issues) {
  const Traffic& traffic = traffic_.front();
  for (const DispatchInputs::Decode& decode : inputs.decodes) {
    if (!decode.is_taken) continue;
    Warp& state = warps_[decode.warp];
    state.buffered += decode.instructions.size();
    state.is_new = happens(traffic.exit_chance);
    state.wakes_at = now_ + 1 + random_.below(traffic.max_pause + 1);
  }
  for (const isa::Issue issue : issues) {
    Warp& state = warps_[issue.warp];
    const isa::Predecoded issued = state.program.front();
    state.program.pop_front();
    --state.buffered;
    const auto release_later = [&](isa::Released what) {
      const std::uint64_t due = now_ + 1 + random_.below(traffic.max_latency);
      in_flight_[issue.warp % shape_.schedulers].insert(
          {due, {issue.warp, issued.footprint, what}});
    };
    if (issued.footprint.writes_anything()) release_later(isa::Released::kResult);
    if (issued.reads_late) release_later(isa::Released::kSources);
  }
}

}  // namespace warpglass::benches
