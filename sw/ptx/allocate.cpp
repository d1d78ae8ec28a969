// Register allocation by colouring the interference graph, one group of registers at a time.
#include <bitset>

#include "sw/ptx/liveness.h"
#include "sw/ptx/passes.h"

namespace warpglass::ptx {
namespace {

constexpr std::uint8_t kNoColour = isa::kZeroRegister;

// One attempt at the registers, or at the predicates.
class Colouring {
 public:
  Colouring(const Routine& routine, bool predicates, unsigned first, unsigned limit)
      : routine_(routine), flow_(routine), first_(first), limit_(limit) {
    graph_ = find_interference(routine, flow_);
    weights_.resize(graph_.size());
    const std::vector<unsigned> depths = flow_.loop_depths();
    for (const BlockId id : flow_.order()) {
      const std::uint64_t runs = frequency(routine.blocks[id], depths[id]);
      const auto count = [&](Word word) {
        if (routine.is_predicate(word) != predicates) return;
        const Register leader = routine.group_of(word.bits)[0].bits;
        if (weights_[leader] == 0) leaders_.push_back(leader);
        weights_[leader] += runs;
      };
      for (const Instruction& instruction : routine.blocks[id].code) {
        for_each_read(instruction, count);
        for_each_write(instruction, count);
      }
    }
  }

  const Interference& graph() const { return graph_; }

  // Wide groups first, and otherwise in the order of the code, which packs them closely.
  bool fit_all(std::vector<std::uint8_t>& colours) {
    std::ranges::stable_sort(leaders_, std::greater(), [&](Register r) { return size(r); });
    for (const Register r : leaders_) clear(r, colours);
    return std::ranges::all_of(leaders_,
                               [&](Register r) { return fit(r, first_, false, colours); });
  }

  // The least used of the registers that are live wherever fewer than `gaps` colours would be free.
  std::vector<Register> crowded_out(unsigned gaps) const {
    constexpr std::size_t kSpilled = SIZE_MAX;
    std::vector<std::size_t> counted_at(graph_.size());
    std::size_t visit = 0;
    std::vector<Register> victims, held;
    const auto make_room = [&](const Instruction&, const RegisterSet& live) {
      ++visit;
      held.clear();
      unsigned needed = first_ + gaps;
      for (const Register r : live) {
        const Register leader = routine_.group_of(r)[0].bits;
        if (routine_.registers[r].is_predicate || counted_at[leader] >= visit) continue;
        counted_at[leader] = visit;
        needed += size(leader);
        if (!routine_.registers[r].is_spill_temporary) held.push_back(leader);
      }
      if (needed > limit_) std::ranges::stable_sort(held, {}, [&](Register r) { return worth(r); });
      for (auto next = held.begin(); needed > limit_ && next != held.end(); ++next) {
        victims.push_back(*next);
        counted_at[*next] = kSpilled;
        needed -= size(*next);
      }
    };
    Liveness liveness(routine_, flow_);
    for (const BlockId id : flow_.order()) liveness.walk_back(id, make_room);
    return victims;
  }

  // The most used first. Those that are left over must be spilled; `held_back` colours are kept for
  // the short-lived registers that this will need.
  std::vector<Register> fit_most(unsigned held_back, std::vector<std::uint8_t>& colours) {
    for (const Register r : leaders_) clear(r, colours);
    std::ranges::stable_sort(leaders_, std::greater(), [&](Register r) { return worth(r); });
    std::vector<Register> victims;
    for (const Register r : leaders_) {
      if (routine_.registers[r].is_spill_temporary) {
        if (!fit(r, first_, false, colours)) throw TooLarge("cannot work with so few registers");
      } else if (!fit(r, first_ + held_back, size(r) == 1, colours)) {
        victims.push_back(r);
      }
    }
    return victims;
  }

 private:
  unsigned size(Register leader) const { return routine_.group_of(leader).size; }

  std::pair<unsigned, double> worth(Register leader) const {
    if (routine_.registers[leader].is_spill_temporary) return {size(leader), 0};
    std::size_t neighbours = 1;
    for (const Word word : routine_.group_of(leader)) neighbours += graph_[word.bits].size();
    return {0, double(weights_[leader]) / double(neighbours)};
  }

  void clear(Register leader, std::vector<std::uint8_t>& colours) const {
    for (const Word word : routine_.group_of(leader)) colours[word.bits] = kNoColour;
  }

  // Taking single registers from the top leaves aligned runs free at the bottom.
  bool fit(Register leader, unsigned lowest, bool from_top,
           std::vector<std::uint8_t>& colours) const {
    const Value group = routine_.group_of(leader);
    std::bitset<256> blocked;  // as the colour of the leader
    for (unsigned slot = 0; slot < group.size; ++slot) {
      for (const Register other : graph_[group[slot].bits]) {
        const unsigned colour = colours[other];
        if (colour != kNoColour && colour >= slot) blocked[colour - slot] = true;
      }
    }
    for (unsigned step = align_up(lowest, group.size); step + group.size <= limit_;
         step += group.size) {
      const unsigned colour = from_top ? limit_ - 1 - (step - lowest) : step;
      if (blocked[colour]) continue;
      for (unsigned slot = 0; slot < group.size; ++slot) colours[group[slot].bits] = colour + slot;
      return true;
    }
    return false;
  }

  const Routine& routine_;
  Flow flow_;
  unsigned first_, limit_;
  Interference graph_;
  std::vector<std::uint64_t> weights_;  // by leader: how often the group is used
  std::vector<Register> leaders_;       // the first register of each group in use
};

// Counting live registers spills the fewest, but takes no account of the gaps between aligned
// groups. So it is tried with more and more room for them, and then the colouring itself decides.
void colour(Routine& routine, bool predicates, unsigned first, unsigned limit,
            std::vector<std::uint8_t>& colours) {
  constexpr unsigned kMostGaps = 8;
  for (unsigned gaps = 2, round = 0;;) {
    colours.resize(routine.registers.size(), kNoColour);
    Colouring colouring(routine, predicates, first, limit);
    if (colouring.fit_all(colours)) return;
    std::vector<Register> victims;
    for (; victims.empty() && !predicates && gaps <= kMostGaps; gaps *= 2) {
      victims = colouring.crowded_out(gaps);
    }
    if (victims.empty()) victims = colouring.fit_most(++round * (predicates ? 1 : 2), colours);
    if (victims.empty()) return;
    spill(routine, victims, colouring.graph());
  }
}

}  // namespace

// Predicates go first, since those that do not fit become registers.
std::vector<std::uint8_t> allocate(Routine& routine, unsigned first, unsigned limit) {
  std::vector<std::uint8_t> colours;
  colour(routine, true, 0, isa::kTruePredicate, colours);
  colour(routine, false, first, limit, colours);
  return colours;
}

}  // namespace warpglass::ptx
