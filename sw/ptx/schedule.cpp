// List scheduling within blocks. An instruction may pass those before it only while the registers
// that are live at each of them stay within a budget.
#include <span>
#include <tuple>

#include "sw/ptx/dependences.h"
#include "sw/ptx/occupancy.h"
#include "sw/ptx/passes.h"

namespace warpglass::ptx {
namespace {

constexpr std::size_t kWindow = 160;  // instructions that are looked at for each choice
constexpr int kPredicateBudget = 6;
constexpr unsigned kIssueClocks = 2;
constexpr unsigned kSfuClocks = 8;  // for which a warp holds the SFU

// One block's order.
class BlockSchedule {
 public:
  BlockSchedule(const Dependences& graph, int registers)
      : nodes_(graph.nodes),
        values_(graph.values),
        budget_{registers, kPredicateBudget},
        states_(nodes_.size()) {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      states_[i] = {nodes_[i].pressure, nodes_[i].waits_for};
    }
    std::vector<unsigned> window;
    for (unsigned next = 0; order.size() < nodes_.size();) {
      while (window.size() < kWindow && next < nodes_.size()) window.push_back(next++);
      const std::size_t place = choose(window);
      const Pressure change = growth(nodes_[window[place]]);
      for (std::size_t i = 0; i < place; ++i) {
        for (const unsigned k : {0, 1}) states_[window[i]].pressure[k] += change[k];
      }
      issue(window[place]);
      window.erase(window.begin() + place);
    }
  }

  std::vector<unsigned> order;

 private:
  using Node = Dependences::Node;

  struct State {
    Pressure pressure;  // just after it
    unsigned waiting_for;
    unsigned earliest = 0;
  };

  Pressure growth(const Node& node) const {
    Pressure change = node.new_values;
    for (const unsigned value : node.reads) {
      change[values_[value].is_predicate ? 1 : 0] -=
          values_[value].readers == 1 ? values_[value].words : 0;
    }
    return change;
  }

  unsigned soonest(unsigned index) const {
    return std::max({states_[index].earliest, now_, nodes_[index].uses_sfu ? sfu_free_ : 0});
  }

  // Of those that can issue soonest, the one with the longest way to go. The SFU is so narrow that
  // its work goes first, with other work between.
  std::size_t choose(std::span<const unsigned> window) const {
    const auto cost = [&](std::size_t place) {
      const Node& node = nodes_[window[place]];
      return std::tuple(soonest(window[place]), !node.uses_sfu, ~node.height);
    };
    std::size_t best = 0;
    Pressure passed{};
    for (std::size_t place = 1; place < window.size(); ++place) {
      const unsigned before = window[place - 1], index = window[place];
      if (nodes_[before].is_fence || nodes_[index].is_fence) break;
      for (const unsigned k : {0, 1}) passed[k] = std::max(passed[k], states_[before].pressure[k]);
      if (states_[index].waiting_for != 0 || cost(place) >= cost(best)) continue;
      const Pressure change = growth(nodes_[index]);
      const auto fits = [&](unsigned k) {
        return change[k] <= 0 || passed[k] + change[k] <= budget_[k];
      };
      if (fits(0) && fits(1)) best = place;
    }
    return best;
  }

  void issue(unsigned index) {
    now_ = soonest(index);
    if (nodes_[index].uses_sfu) sfu_free_ = now_ + kSfuClocks;
    for (const auto& [later, latency] : nodes_[index].dependants) {
      --states_[later].waiting_for;
      states_[later].earliest = std::max(states_[later].earliest, now_ + latency);
    }
    for (const unsigned value : nodes_[index].reads) --values_[value].readers;
    now_ += kIssueClocks;
    order.push_back(index);
  }

  std::span<const Node> nodes_;
  std::vector<Dependences::LiveValue> values_;
  Pressure budget_;
  std::vector<State> states_;
  unsigned now_ = 0, sfu_free_ = 0;
};

}  // namespace

unsigned schedule(Routine& routine, const isa::Target& target, unsigned first, unsigned limit,
                  unsigned slack) {
  const Flow flow(routine);
  const std::vector<Dependences> graphs = find_dependences(routine, flow, target);
  int peak = 0;
  for (const Dependences& graph : graphs) {
    for (const auto& node : graph.nodes) peak = std::max(peak, node.pressure[0]);
  }
  const unsigned needed = first + peak + 1 + target.reserved_registers;
  limit = std::min(limit, free_registers(target, needed) - target.reserved_registers);
  for (const BlockId id : flow.order()) {
    const BlockSchedule block(graphs[id], int(limit - first) - int(slack));
    std::vector<Instruction> ordered;
    ordered.reserve(block.order.size());
    for (const unsigned index : block.order) ordered.push_back(routine.blocks[id].code[index]);
    routine.blocks[id].code = std::move(ordered);
  }
  return limit;
}

}  // namespace warpglass::ptx
