#include "tools/synthesis/flaws.h"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "base/support/errors.h"

namespace warpglass::synthesis {
namespace {

// A net without a driver has no place of its own, so look for its name: in the file of a gate that
// reads it, or else in the user's.
std::string place_of_name(const std::string& name, const std::string& reader, const Yosys& yosys) {
  const std::size_t start = name.rfind('.') + 1;
  const std::string word = name.substr(start, name.find('[', start) - start);
  units::SourceList sources(yosys.sources().rbegin(), yosys.sources().rend());
  std::ranges::stable_sort(sources, std::greater(), [&](const units::Source* source) {
    return std::pair(source->is_users, reader.starts_with(source->path.string() + ':'));
  });
  for (const units::Source* source : sources) {
    const auto token = std::ranges::find(source->tokens, word, &units::Token::text);
    if (token != source->tokens.end())
      return fmt::format("{}:{}", source->path.string(), token->line);
  }
  return yosys.sources().back()->place_of(yosys.design().top);
}

}  // namespace

void refuse_bad_drivers(const Netlist& elaborated, const Yosys& yosys) {
  std::vector<unsigned> drivers(elaborated.size());
  std::vector<Bus> sources(elaborated.size());
  const auto drive = [&](const Bus& from, Net net) {
    sources[net].insert(sources[net].end(), from.begin(), from.end());
    ++drivers[net];
  };
  for (const auto& [name, bits] : elaborated.inputs) {
    for (const Net net : bits) drive({}, net);
  }
  for (const Gate& gate : elaborated.gates) {
    for (const Net net : elaborated.outputs_of(gate)) drive(elaborated.inputs_of(gate), net);
  }
  elaborated.for_each_state(drive);
  for (const Net net : elaborated.floating) drivers[net] = std::max(drivers[net], 1U);

  // Back from the outputs. Every write of a RAM counts as one, and hangs from kZero.
  std::vector<std::pair<Net, Net>> reached = {{kZero, kZero}};  // a net, and one that it feeds
  for (const Net net : elaborated.clock_pins()) reached.emplace_back(net, kZero);
  for (const auto& [name, bits] : elaborated.outputs) {
    for (const Net net : bits) reached.emplace_back(net, kZero);
  }
  for (std::vector<bool> seen(elaborated.size()); !reached.empty();) {
    const auto [net, reader] = reached.back();
    reached.pop_back();
    if (seen[net]) continue;
    seen[net] = true;
    for (const Net source : sources[net]) reached.emplace_back(source, net);
    if (net < kFirstWire || drivers[net] == 1) continue;
    const std::string& name = elaborated.name(net);
    const std::string& place = elaborated.place(net);
    throw InputError("{}: {} {}",
                     place.empty() ? place_of_name(name, elaborated.place(reader), yosys) : place,
                     name.empty() ? "an input of an instance" : name,
                     drivers[net] == 0 ? "is used but has no driver" : "has more than one driver");
  }
}

// The mapped gates have lost their lines, but some still have their names.
void refuse_feedback(const Netlist& mapped, const Netlist& elaborated, const Yosys& yosys) {
  if (mapped.loops.empty()) return;
  const auto has_mapped_name = [&](Net net) {
    return !elaborated.name(net).empty() && std::ranges::any_of(mapped.loops, [&](const Bus& loop) {
      return std::ranges::any_of(loop,
                                 [&](Net at) { return mapped.name(at) == elaborated.name(net); });
    });
  };
  const Netlist& netlist = elaborated.loops.empty() ? mapped : elaborated;
  Bus loop = netlist.loops.front();
  for (const Bus& other : elaborated.loops) {
    if (std::ranges::any_of(other, has_mapped_name)) loop = other;
  }
  std::string name, place;
  for (const Net net : loop) {
    if (netlist.name(net).empty() || (!name.empty() && !place.empty())) continue;
    name = netlist.name(net);
    place = netlist.place(net);
  }
  // An always_comb block that keeps a value is a multiplexer that feeds itself.
  const bool is_latch = std::ranges::all_of(loop, [&](Net net) {
    return std::ranges::any_of(
        netlist.gates, [&](const Gate& gate) { return gate.y == net && gate.kind == Gate::kMux; });
  });
  throw RtlError(
      "{}: {} {}", place.empty() ? place_of_name(name, "", yosys) : place, name,
      is_latch ? "is a latch: give it a value on every path" : "is in a combinational loop");
}

}  // namespace warpglass::synthesis
