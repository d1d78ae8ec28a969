#include "tools/synthesis/equivalence.h"

#include <algorithm>
#include <bit>
#include <span>
#include <string>

#include "base/support/errors.h"

namespace warpglass::synthesis {
namespace {

constexpr unsigned kClocks = 256;  // of each run

// Synthesis may give any value to an x, and to state that has not been set. The elaborated netlist
// shows where those reach, and such bits are not compared. But an output that never forgets how it
// started, like a sum with no reset, would then never be: it is compared in these runs, from zero.
constexpr Runs kFromZero = 0xff;

struct Tally {
  std::uint64_t compared = 0, compared_from_zero = 0;
  std::string difference_from_zero;
};

std::string inputs_in_run(const Stimulus& stimulus, int run) {
  std::string text;
  for (const auto& [name, bits] : stimulus.values()) {
    text += fmt::format("\n  {} = {}'h", name, bits.size());
    for (std::size_t at = bits.size(), digit = 0; at-- != 0;) {
      digit = (digit << 1 | (bits[at] >> run & 1)) & 15;
      if (at % 4 == 0) text += "0123456789abcdef"[digit];
    }
  }
  return text;
}

// The values of one output's bits in each step after the first clock.
std::vector<std::vector<Runs>> history_of(SourceModel& source, bool at_zero, Stimulus stimulus,
                                          std::size_t first_bit, std::size_t bits) {
  std::vector<std::vector<Runs>> history;
  source.restart(at_zero);
  for (unsigned clock = 0; clock <= kClocks; ++clock) {
    stimulus.run_clock([&] {
      source.drive(stimulus);
      if (clock == 0) return;
      const std::vector<Runs> all = source.outputs();
      const auto first = all.begin() + std::ptrdiff_t(first_bit);
      history.emplace_back(first, first + std::ptrdiff_t(bits));
    });
  }
  return history;
}

// Whether Verilator computes an output: it moves, and in the same way whatever each 'x is.
bool is_defined_in(SourceModel& source, const Stimulus& stimulus, std::size_t first_bit,
                   std::size_t bits) {
  const auto history = history_of(source, true, stimulus, first_bit, bits);
  return std::ranges::count(history, history.front()) != std::ssize(history) &&
         history == history_of(source, false, stimulus, first_bit, bits);
}

}  // namespace

Agreement check_equal(SourceModel& source, const Netlist& elaborated,
                      const std::vector<const Netlist*>& netlists, Stimulus stimulus,
                      const Yosys& yosys) {
  const Stimulus from_start = stimulus;
  Simulator defined(elaborated, kFromZero, {});
  std::vector<Simulator> simulators;
  simulators.reserve(netlists.size());
  for (const Netlist* netlist : netlists) simulators.emplace_back(*netlist);

  std::vector<Tally> tallies(source.outputs().size());
  std::uint64_t samples = 0;
  unsigned clock = 0;
  const auto compare = [&](const std::string& port, std::size_t bit, Runs expected, Tally& tally) {
    const Runs known = defined[elaborated.outputs.at(port)[bit]].known();
    samples += kRuns;
    tally.compared += std::popcount(known & ~kFromZero);
    tally.compared_from_zero += std::popcount(known & kFromZero);
    Runs wrong = 0;
    for (const Simulator& gates : simulators) {
      wrong |= known & (gates[gates.netlist().outputs.at(port)[bit]].one ^ expected);
    }
    const Runs certain = wrong & ~kFromZero;
    if (certain == 0 && (wrong == 0 || !tally.difference_from_zero.empty())) return;
    const int run = std::countr_zero(certain != 0 ? certain : wrong);
    tally.difference_from_zero = fmt::format(
        "{}: the netlist differs from its source: in clock {}, bit {} of {} is {}, where Verilator "
        "gives {}. Look for `ifdef, translate_off, an index that is too wide, or a race. "
        "The inputs of that clock:{}",
        yosys.sources().back()->place_of(yosys.design().top, port), clock, bit, port,
        ~expected >> run & 1, expected >> run & 1, inputs_in_run(stimulus, run));
    if (certain != 0) throw RtlError("{}", tally.difference_from_zero);
  };

  for (; clock <= kClocks; ++clock) {
    stimulus.run_clock([&] {
      source.drive(stimulus);
      stimulus.drive(defined);
      for (Simulator& gates : simulators) stimulus.drive(gates);
      if (clock == 0) return;  // to Verilator, a reset that is there from the start has no edge
      const std::vector<Runs> expected = source.outputs();
      for (std::size_t at = 0; const auto& [port, nets] : elaborated.outputs) {
        for (std::size_t bit = 0; bit < nets.size(); ++bit, ++at) {
          compare(port, bit, expected[at], tallies[at]);
        }
      }
    });
  }

  double compared = 0;
  for (const Tally& tally : tallies) {
    const bool agrees_from_zero = tally.difference_from_zero.empty();
    if (tally.compared == 0 && !agrees_from_zero) throw RtlError("{}", tally.difference_from_zero);
    compared += double(tally.compared + (agrees_from_zero ? tally.compared_from_zero : 0));
  }
  Agreement agreement = {kClocks * kRuns, samples == 0 ? 0 : compared / double(samples)};
  const units::Source& top = *yosys.sources().back();
  for (std::size_t first = 0; const auto& [port, nets] : elaborated.outputs) {
    const auto was_compared = [](const Tally& tally) {
      return tally.compared + tally.compared_from_zero != 0;
    };
    if (std::ranges::none_of(std::span(tallies).subspan(first, nets.size()), was_compared)) {
      if (is_defined_in(source, from_start, first, nets.size())) {
        throw RtlError(
            "{}: the netlist differs from its source: {} is always unknown to synthesis, where "
            "Verilator computes it. Look for `ifdef, translate_off, or an index out of range.",
            top.place_of(yosys.design().top, port), port);
      }
      agreement.unchecked.push_back(port);
    }
    first += nets.size();
  }
  if (samples != 0 && compared == 0) {
    throw RtlError("{}: no output ever has a known value, so the netlist cannot be checked",
                   top.place_of(yosys.design().top));
  }
  return agreement;
}

}  // namespace warpglass::synthesis
