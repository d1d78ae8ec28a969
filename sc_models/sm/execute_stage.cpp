#include "sc_models/sm/execute_stage.h"

#include <algorithm>

#include "tb/golden/block.h"

namespace warpglass::sm {

ExecuteStage::ExecuteStage(const Config& config, const Ports& ports, units::Library& library,
                           unsigned sm)
    : config_(config),
      ports_(ports),
      library_(library),
      waves_(library.waves_of(fmt::format("sm{}.", sm))),
      sm_(sm),
      is_rtl_(library.options().rtl),
      checks_(is_rtl_ && library.options().check) {
  for (unsigned i = 0; i < config.units.size(); ++i) {
    const auto kind = static_cast<isa::Unit>(i);
    const UnitConfig& unit = config.units[i];
    const bool is_shared =
        ports.is_shared(unit.port) || (kind == isa::Unit::kFp64 && config.fp64_exclusive);
    add_pipe(kind, unit.lanes, unit.port, is_shared, std::string(isa::name(kind)));
  }
  if (config.unit(isa::Unit::kFp32).port != Port::kSfu) {
    add_pipe(isa::Unit::kFp32, config.sfu_multipliers, Port::kSfu, config.sfu_shared,
             "sfu_multiplier");
  }
  const UnitConfig& integer = config.unit(isa::Unit::kInt32);
  if (const Port port = config.unit(isa::Unit::kFp32).port;
      config.int_borrows_fp32 && port != integer.port) {
    add_pipe(isa::Unit::kInt32, integer.lanes, port, ports.is_shared(port), "multiplier");
  }
  // A unit that takes the whole warp in one beat cannot wait a clock for the last lanes.
  can_bypass_ =
      config.hot_clocks_per_cycle == 1 && config.issue_width == 1 &&
      std::ranges::none_of(pipes_, [](const Pipe& pipe) { return pipe.lanes == isa::kWarpSize; });
}

void ExecuteStage::add_pipe(isa::Unit kind, unsigned lanes, Port port, bool is_shared,
                            const std::string& name) {
  if (lanes == 0) return;
  for (unsigned scheduler = 0; scheduler < config_.schedulers; ++scheduler) {
    if (scheduler == 0 || !is_shared) {
      pipes_.push_back(
          {kind, lanes, port, is_shared ? name : fmt::format("{}_{}", name, scheduler)});
    }
    routes_[scheduler][ports_.index(port)][static_cast<unsigned>(kind)] = pipes_.size();
  }
}

void ExecuteStage::start(simt::Warp& warp, const simt::Decoded& instruction, isa::LaneMask active,
                         unsigned port, Cycle now) {
  Flight& flight = flights_.take();
  flight.operation = instruction;
  flight.widths = instruction.widths;
  flight.warp = &warp;
  flight.instruction = &instruction;
  flight.origin = {&instruction, warp.seat().slot};
  flight.unguarded = active;
  flight.released = false;
  flight.next = nullptr;

  const unsigned route =
      routes_[warp.seat().slot % config_.schedulers][port][static_cast<unsigned>(instruction.unit)];
  if (route == 0 || pipes_[route - 1].free_at > now) {
    fail(flight, 0, now * config_.hot_clocks_per_cycle,
         "the dispatch unit issued to a port that cannot take the instruction\n");
  }
  Pipe& pipe = pipes_[route - 1];
  if (!pipe.unit) {
    pipe.unit = library_.make_unit(pipe.kind, pipe.lanes, fmt::format("sm{}.{}", sm_, pipe.name));
  }

  // A tensor core's first beat needs operands from all over the warp, so it waits for the last.
  const bool starts_late = can_bypass_ && pipe.kind == isa::Unit::kTensor;
  const unsigned depth = pipe.unit->depth(), beats = pipe.unit->beats(instruction);
  const unsigned latency = depth + config_.unit(pipe.kind).delay;
  const unsigned last_beat_out = depth + beats - 1 + (starts_late ? 1 : 0);
  flight.bypassed = can_bypass_ && !starts_late && latency < last_beat_out;
  // A load that issued beside this instruction reads its operands a clock later, and must find
  // them.
  const unsigned soonest = config_.issue_width;
  const unsigned whole = std::max(config_.cycles(last_beat_out), soonest);
  const unsigned readable = flight.bypassed ? whole - 1 : std::max(config_.cycles(latency), whole);
  flight.due = now + std::max<Cycle>(readable - kCheck, 1);
  flight.whole_at = now + whole;
  flight.pipe = &pipe;

  (pipe.oldest == nullptr ? pipe.oldest : pipe.youngest->next) = &flight;
  pipe.youngest = &flight;
  pipe.free_at = now + config_.cycles(beats);
  ++pipe.instructions;
  pipe.beats += beats;
  occupied_ |= bit(pipe);
  next_due_ = std::min(next_due_, flight.due);

  if (starts_late || bypassed_at_[warp.seat().slot][now % 2] == now) rereads_.push_back(&flight);
  if (starts_late) return;
  read_operands(flight);
  enter(flight);
}

void ExecuteStage::read_operands(Flight& flight) {
  flight.active = flight.unguarded & flight.warp->predicate(flight.instruction->guard);
  flight.warp->read(*flight.instruction, flight.in);
}

void ExecuteStage::enter(Flight& flight) {
  Pipe& pipe = *flight.pipe;
  pipe.unit->start(flight);
  if (pipe.next_to_leave == nullptr) pipe.next_to_leave = &flight;
  clocked_ |= bit(pipe);
}

void ExecuteStage::write_back(IssueStage& issue, Cycle now, std::vector<simt::Party>& completed) {
  if (now >= next_due_) {
    next_due_ = memory::kNever;
    for (const unsigned index : isa::each_bit(occupied_)) {
      Pipe& pipe = pipes_[index];
      while (pipe.oldest != nullptr && pipe.oldest->due <= now) {
        Flight& flight = *pipe.oldest;
        if (!std::exchange(flight.released, true)) {
          issue.release(*flight.warp, flight.instruction->footprint);
          issue.log().add(Happened::kResult, *flight.warp, now + kCheck, flight.instruction,
                          flight.active);
          if (const Cycle at = flight.whole_at - 1; flight.bypassed) {
            bypassed_at_[flight.warp->seat().slot][at % 2] = at;
          }
          flight.due = flight.whole_at;
          if (flight.due > now) break;
        }
        if (&flight == pipe.next_to_leave) {
          fail(flight, 0, now * config_.hot_clocks_per_cycle,
               pipe.name + " gave no result in time\n");
        }
        flight.warp->write(*flight.instruction, flight.active, flight.out.d.data(), flight.out.p);
        completed.push_back({flight.warp, flight.instruction, flight.active});
        pipe.oldest = flight.next;
        flights_.give_back(flight);
      }
      if (pipe.oldest == nullptr) {
        occupied_ &= ~bit(pipe);
      } else {
        next_due_ = std::min(next_due_, pipe.oldest->due);
      }
    }
  }
  for (Flight* flight : rereads_) {
    read_operands(*flight);
    if (flight->pipe->kind == isa::Unit::kTensor) enter(*flight);
  }
  rereads_.clear();
}

void ExecuteStage::clock(Cycle now) {
  const std::uint64_t first = now * config_.hot_clocks_per_cycle,
                      end = first + config_.hot_clocks_per_cycle;
  for (const unsigned index : isa::each_bit(clocked_)) {
    Pipe& pipe = pipes_[index];
    for (std::uint64_t hot_clock = first; hot_clock < end && (clocked_ & bit(pipe)) != 0;
         ++hot_clock) {
      if (waves_ != nullptr) waves_->set_cycle(hot_clock);
      units::Exit exit;
      try {
        exit = pipe.unit->clock();
      } catch (const RtlError& error) {
        fail(*pipe.next_to_leave, 0, hot_clock, std::string(error.what()) + "\n");
      }
      if (exit.job != nullptr) leave(static_cast<Flight&>(*exit.job), exit, hot_clock);
    }
  }
}

void ExecuteStage::leave(Flight& flight, const units::Exit& exit, std::uint64_t hot_clock) {
  if (!exit.last) {
    if (flight.bypassed) {
      flight.warp->write(*flight.instruction, flight.active & exit.lanes, flight.out.d.data(),
                         flight.out.p);
    }
    return;
  }

  Pipe& pipe = *flight.pipe;
  const bool next_has_entered =
      flight.next != nullptr &&
      (pipe.kind != isa::Unit::kTensor || std::ranges::count(rereads_, flight.next) == 0);
  pipe.next_to_leave = next_has_entered ? flight.next : nullptr;
  if (!next_has_entered) clocked_ &= ~bit(pipe);

  simt::Work& work = flight.warp->block().work;
  const unsigned lanes = std::popcount(flight.active);
  work.lane_ops += lanes;
  work.rtl_lane_ops += is_rtl_ ? lanes : 0;
  if (!checks_) return;
  work.checked_lane_ops += lanes;
  if (const auto difference = library_.check(flight)) {
    fail(flight, difference->lane, hot_clock,
         fmt::format("{}_unit differs from the golden model\n{}", isa::name(pipe.kind),
                     difference->text));
  }
}

void ExecuteStage::fail(const Flight& flight, unsigned lane, std::uint64_t hot_clock,
                        const std::string& what) const {
  const simt::Warp& warp = *flight.warp;
  throw RtlError("{}: wrong RTL at cycle {}, SM {}, warp {}, lane {}: {}  instruction {}\n  {}",
                 warp.grid().program.place(*flight.instruction), hot_clock, sm_, warp.seat().slot,
                 lane, what, isa::to_string(*flight.instruction), warp.who(lane));
}

void ExecuteStage::report(trace::Counters& counters) const {
  for (const Pipe& pipe : pipes_) {
    counters[fmt::format("{}.instructions", isa::name(pipe.kind))] += pipe.instructions;
    if (pipe.port == Port::kCore) counters["sm.core_beats"] += pipe.beats;
    if (pipe.port == Port::kInt) counters["sm.int_beats"] += pipe.beats;
    if (pipe.port == Port::kSfu) counters["sm.sfu_beats"] += pipe.beats;
  }
}

std::vector<units::Design> unit_designs(const Config& config) {
  std::vector<units::Design> designs;
  for (unsigned i = 0; i < config.units.size(); ++i) {
    const unsigned lanes = config.units[i].lanes;
    if (lanes != 0) designs.push_back(units::unit_design(static_cast<isa::Unit>(i), lanes));
  }
  if (config.sfu_multipliers != 0) {
    designs.push_back(units::unit_design(isa::Unit::kFp32, config.sfu_multipliers));
  }
  return designs;
}

}  // namespace warpglass::sm
