#include "tb/benches/sm/front_end_stimulus.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <ranges>
#include <utility>

#include "base/support/errors.h"

namespace warpglass::benches::front_end {
namespace {

template <typename Event>
std::optional<Event> take_due(std::multimap<std::uint64_t, Event>& calendar, std::uint64_t now) {
  if (calendar.empty() || calendar.begin()->first > now) return std::nullopt;
  return calendar.extract(calendar.begin()).mapped();
}

}  // namespace

Traffic Traffic::draw(Random& random) {
  Traffic traffic;
  traffic.refuses_one_in = random.pick({0U, 0U, 2U, 6U, 30U});
  traffic.longest_read = random.pick({1U, 10U, 40U, 200U});
  traffic.longest_execution = random.pick({1U, 4U, 12U, 12U, 60U, 400U});
  traffic.shortest_execution = random.one_in(3) ? traffic.longest_execution : 1;
  traffic.jumps = static_cast<Jumps>(random.below(4));
  traffic.lifetime = random.pick({0U, 10U, 40U, 150U});
  return traffic;
}

// Each two bases differ in two bits or in one, so that a tag needs all of its bits.
Stimulus::Stimulus(const sm_pins::Shape& shape, std::uint64_t seed)
    : shape_(shape),
      random_(seed),
      places_(kPlaces),
      warps_(shape.warps),
      retirements_(shape.schedulers) {
  constexpr unsigned kLongestKernelBits = sm_pins::kPcBits - std::countr_zero(kLineInstructions);
  constexpr unsigned kHighBits = sm_pins::kLineBits - kLongestKernelBits - 1;
  const std::uint64_t common = random_.bits(sm_pins::kLineBits) & ~bit(kLongestKernelBits);
  unsigned next_bit = random_.below(kHighBits);
  const auto next_base = [&] {
    return common ^ bit(kLongestKernelBits + 1 + next_bit++ % kHighBits);
  };
  for (Place& place : places_) {
    place.code = &place == places_.data() ? common : next_base();
    place.parameters = next_base();
  }
}

// ---- The launcher ----

void Stimulus::load(unsigned place, Kernel kernel) {
  kernel.code = places_[place].code;
  kernel.parameters = places_[place].parameters;
  places_[place].kernels.push_back(kernel);
  places_[place].is_new = true;
}

bool Stimulus::is_in_use(unsigned place) const {
  for (const unsigned warp : isa::each_bit(live_)) {
    if (warps_[warp].kernel->code == places_[place].code) return true;
  }
  return false;
}

void Stimulus::launch(unsigned place, WarpMask warps) {
  const Kernel& kernel = places_[place].kernels.back();
  sm_pins::Start start{};
  start.launch.code = kernel.code;
  start.launch.instructions = kernel.instructions;
  start.launch.parameters = kernel.parameters;
  start.launch.parameter_bytes = kernel.parameter_bytes;
  start.launch.new_code = start.launch.new_grid = std::exchange(places_[place].is_new, false);
  start.alone = live_ == 0;
  live_ |= warps;
  for (const unsigned warp : isa::each_bit(warps)) {
    start.warp = warp;
    start.last = warps >> warp == 1;
    start.lanes = draw_lanes();
    start.register_base = 2 * random_.below((bit(sm_pins::kRegisterBits) - kernel.registers) / 2);
    starts_.push_back(start);
    warps_[warp] = {&kernel, traffic_.lifetime};
    ++start.index;
  }
}

std::uint32_t Stimulus::draw_lanes() {
  return bit(random_.below(isa::kWarpSize)) | (random_.one_in(4) ? 0 : random_.bits(32));
}

// ---- The memory. It reads a line at once, so that the answer may be stale when it comes. ----

void Stimulus::read(const sm_pins::LineRead& read, std::uint64_t now) {
  for (const Place& place : places_) {
    // A prefetch may outlive its kernel.
    for (const Kernel& kernel : place.kernels | std::views::reverse) {
      if (const std::optional<isa::Row> data = kernel.line(read.id.client, read.line)) {
        const unsigned latency = random_.between(traffic_.shortest_read, traffic_.longest_read);
        fills_.emplace(now + latency, Fill{read.id, *data});
        return;
      }
    }
  }
  throw RtlError("read_o asks for line {:#x}, which is in no kernel's {}", read.line,
                 read.id.client == sm_pins::Client::kParameters ? "parameter bank" : "code");
}

// ---- The back end ----

void Stimulus::execute(const sm_pins::Issued& issued, Awaits awaits, std::uint64_t now) {
  const auto later = [&] {
    return now + random_.between(traffic_.shortest_execution, traffic_.longest_execution);
  };
  const sm_pins::Ticket& ticket = issued.ticket;
  retirements_[ticket.warp % shape_.schedulers].emplace(
      later(), sm_pins::Retired{ticket.warp, ticket.holds_tag, ticket.tag});
  if (awaits == Awaits::kRedirect) redirects_.emplace(later(), redirect_after(issued));
  if (awaits == Awaits::kResume) {
    const bool joins_others = !resumes_.empty() && random_.one_in(2);
    resumes_.emplace(joins_others ? resumes_.rbegin()->first : later(), ticket.warp);
  }
}

sm_pins::Redirect Stimulus::redirect_after(const sm_pins::Issued& issued) {
  const Warp& warp = warps_[issued.ticket.warp];
  const std::uint32_t size = warp.kernel->instructions, next = issued.action.pc + 1;
  if (issued.ticket.order >= warp.lifetime || next == size) {
    return {issued.ticket.warp, static_cast<std::uint32_t>(random_.bits(sm_pins::kPcBits)), 0};
  }
  const std::uint32_t pc = [&]() -> std::uint32_t {
    switch (random_.one_in(4) ? Traffic::Jumps::kToNext : traffic_.jumps) {
      case Traffic::Jumps::kToNext: return next;
      case Traffic::Jumps::kNear: return next + size - random_.below(std::min(size, 30U));
      case Traffic::Jumps::kWithinOneSet:
        return random_.below(2 * shape_.icache_ways + 1) * shape_.icache_sets * kLineInstructions;
      case Traffic::Jumps::kAnywhere: break;
    }
    return random_.below(size);
  }();
  return {issued.ticket.warp, pc % size, random_.one_in(2) ? issued.action.active : draw_lanes()};
}

// ---- One clock ----

// Refusals come in bursts, and take a third of the time.
bool Stimulus::changes_mind(bool refuses) {
  if (traffic_.refuses_one_in == 0) return refuses;
  return random_.one_in(refuses ? traffic_.refuses_one_in : 2 * traffic_.refuses_one_in);
}

Inputs Stimulus::drive(std::uint64_t now) {
  Inputs inputs;
  if (!starts_.empty()) {
    inputs.start = starts_.front();
    starts_.pop_front();
  }
  inputs.redirect = take_due(redirects_, now);
  while (const std::optional<unsigned> warp = take_due(resumes_, now)) inputs.resume |= bit(*warp);
  inputs.fill = take_due(fills_, now);
  inputs.memory_full = last_.memory_full != changes_mind(last_.memory_full);
  inputs.read_ready = last_.read_ready != changes_mind(!last_.read_ready);
  inputs.issued_ready = last_.issued_ready;
  for (unsigned s = 0; s < shape_.schedulers; ++s) {
    if (changes_mind(!last_.takes_from(s))) inputs.issued_ready ^= 1U << s;
    const unsigned first = random_.below(sm_pins::kWritePorts);
    for (unsigned i = 0; i < sm_pins::kWritePorts; ++i) {
      const unsigned port = s * sm_pins::kWritePorts + (first + i) % sm_pins::kWritePorts;
      inputs.retired[port] = take_due(retirements_[s], now);
    }
  }
  return last_ = inputs;
}

}  // namespace warpglass::benches::front_end
