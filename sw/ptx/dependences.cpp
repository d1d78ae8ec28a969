#include "sw/ptx/dependences.h"

#include <unordered_map>
#include <utility>

#include "sw/ptx/liveness.h"

namespace warpglass::ptx {
namespace {

using isa::Space;

unsigned latency(const Instruction& in, const isa::Target& target) {
  constexpr unsigned kOnChipClocks = 30, kOffChipClocks = 300;
  const isa::Unit unit = isa::info(in.opcode).unit();
  if (unit != isa::Unit::kNone) return target.latency[isa::mode(unit)];
  if (in.opcode == Opcode::NOP) return 0;
  if (in.opcode == Opcode::TEX) return kOffChipClocks;
  const bool on_chip = !in.is_memory() || in.mods.space == Space::kShared || in.is_pure();
  return on_chip ? kOnChipClocks : kOffChipClocks;
}

class Linker {
 public:
  Linker(const Routine& routine, const isa::Target& target, const std::vector<Instruction>& code,
         Dependences& graph)
      : routine_(routine), target_(target), code_(code), graph_(graph), nodes_(graph.nodes) {}

  // Each node's height must be its latency so far.
  void run(const std::vector<Register>& live_out) {
    for (index_ = 0; index_ < code_.size(); ++index_) {
      const Instruction& in = code_[index_];
      if (in.is_memory()) link_access(in);
      if (is_collective(in.opcode)) {
        if (last_collective_) wait_for(*last_collective_);
        last_collective_ = index_;
      }
      if (in.guard.is_register()) read(in.guard.bits, target_.guard_latency);
      for_each_read(in, [&](Word word) { read(word.bits); });
      for_each_write(in, [&](Word word) {
        if (word.preserved) read(word.bits);
        write(word.bits);
      });
      for (const Word word : in.d) users_[word.bits].value = users_[in.d[0].bits].value;
      if (in.d.size != 0) graph_.values[users_[in.d[0].bits].value].words = in.d.size;
    }
    for (const Register r : live_out) {
      if (users_.contains(r)) ++graph_.values[users_[r].value].readers;
    }
  }

 private:
  static constexpr std::size_t kMaxUnordered = 64;  // accesses to a space that are told apart

  struct Users {
    unsigned value;
    std::optional<unsigned> writer;
    std::vector<unsigned> readers;  // since then
  };
  struct Access {
    unsigned index;
    std::array<std::pair<Register, unsigned>, 2> base;  // and the values that they hold
  };
  struct Accesses {
    std::vector<Access> writes, reads;
    std::optional<unsigned> after_all;  // one that follows all those before it
  };

  void wait_for(unsigned earlier, unsigned clocks = 0) {
    if (earlier == index_) return;
    nodes_[earlier].dependants.emplace_back(index_, clocks);
    ++nodes_[index_].waits_for;
  }

  unsigned new_value(Register r) {
    graph_.values.push_back({routine_.registers[r].is_predicate});
    return graph_.values.size() - 1;
  }

  Users& users_of(Register r) {
    const auto [entry, is_new] = users_.try_emplace(r);
    if (is_new) entry->second.value = new_value(r);
    return entry->second;
  }

  void read(Register r, unsigned least_clocks = 0) {
    Users& users = users_of(r);
    if (!users.readers.empty() && users.readers.back() == index_) return;
    if (users.writer) wait_for(*users.writer, std::max(nodes_[*users.writer].height, least_clocks));
    users.readers.push_back(index_);
    if (std::ranges::count(nodes_[index_].reads, users.value) != 0) return;
    nodes_[index_].reads.push_back(users.value);
    ++graph_.values[users.value].readers;
  }

  void write(Register r) {
    Users& users = users_[r];
    if (users.writer) wait_for(*users.writer, nodes_[*users.writer].height);
    for (const unsigned reader : users.readers) wait_for(reader);
    users = {new_value(r), index_};
    ++nodes_[index_].new_values[routine_.registers[r].is_predicate ? 1 : 0];
  }

  bool may_overlap(const Access& a, const Access& b) const {
    const Instruction& x = code_[a.index];
    const Instruction& y = code_[b.index];
    // The order of atomics shows to other threads.
    if (x.opcode > Opcode::ST || y.opcode > Opcode::ST) return true;
    return a.base != b.base || x.mods.space != y.mods.space ||
           x.immediate - y.immediate < isa::bytes_of(y.mods.type) ||
           y.immediate - x.immediate < isa::bytes_of(x.mods.type);
  }

  void link_access(const Instruction& in) {
    const bool is_load = in.opcode == Opcode::LD;
    if (in.is_pure() || (is_load && in.mods.mode_as<isa::CacheMode>() == isa::CacheMode::kReadOnly))
      return;
    Access access{index_};
    for (unsigned i = 0; i < 2; ++i) {
      const Word word = in.sources[0][i];
      access.base[i] = {word.bits,
                        word.is_register() ? users_of(word.bits).value : ~unsigned{word.kind}};
    }
    for (const Space space : {Space::kGlobal, Space::kShared, Space::kLocal}) {
      if (in.mods.space != space && in.mods.space != Space::kGeneric) continue;
      Accesses& earlier = spaces_[isa::mode(space) - isa::mode(Space::kGlobal)];
      const bool is_full = !is_load && earlier.writes.size() + earlier.reads.size() > kMaxUnordered;
      const auto follow = [&](const std::vector<Access>& list) {
        for (const Access& each : list) {
          if (is_full || may_overlap(each, access)) wait_for(each.index);
        }
      };
      if (earlier.after_all) wait_for(*earlier.after_all);
      follow(earlier.writes);
      if (!is_load) follow(earlier.reads);
      (is_load ? earlier.reads : earlier.writes).push_back(access);
      if (is_full) earlier = {.after_all = index_};
    }
  }

  const Routine& routine_;
  const isa::Target& target_;
  const std::vector<Instruction>& code_;
  Dependences& graph_;
  std::vector<Dependences::Node>& nodes_;
  unsigned index_ = 0;
  std::unordered_map<Register, Users> users_;
  std::array<Accesses, 3> spaces_;
  std::optional<unsigned> last_collective_;
};

}  // namespace

std::vector<Dependences> find_dependences(const Routine& routine, const Flow& flow,
                                          const isa::Target& target) {
  Liveness liveness(routine, flow);
  std::vector<std::size_t> counted_at(routine.groups.size());
  std::size_t visit = 0;
  std::vector<Dependences> graphs(routine.blocks.size());
  for (const BlockId id : flow.order()) {
    const std::vector<Instruction>& code = routine.blocks[id].code;
    std::vector<Dependences::Node>& nodes = graphs[id].nodes;
    nodes.resize(code.size());
    std::vector<Register> live_out;
    liveness.walk_back(id, [&](const Instruction& in, const RegisterSet& live) {
      if (&in == &code.back()) live_out.assign(live.begin(), live.end());
      Dependences::Node& node = nodes[&in - code.data()];
      ++visit;
      for (const Register r : live) {
        const RegisterInfo& info = routine.registers[r];
        if (info.group == 0) {
          ++node.pressure[info.is_predicate ? 1 : 0];
        } else if (std::exchange(counted_at[info.group], visit) != visit) {
          node.pressure[0] += int(routine.groups[info.group].size);
        }
      }
      node.is_fence = in.is_fence();
      node.uses_sfu = in.opcode == Opcode::MUFU;
      node.height = in.result().is_register() ? latency(in, target) : 0;
    });
    Linker(routine, target, code, graphs[id]).run(live_out);
    for (Dependences::Node& node : nodes | std::views::reverse) {
      for (const auto& [later, clocks] : node.dependants) {
        node.height = std::max(node.height, clocks + nodes[later].height);
      }
    }
  }
  return graphs;
}

}  // namespace warpglass::ptx
