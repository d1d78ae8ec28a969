#include "tb/monitor/detours.h"

#include <algorithm>
#include <utility>

#include "base/isa/table.h"

namespace warpglass::simt {
namespace {

using isa::Opcode;
using Places = std::vector<bool>;

constexpr std::uint32_t kNowhere = ~std::uint32_t{0};

bool is_guarded(const Decoded& instruction) { return instruction.guard != isa::Predicate{}; }

bool can_fall_through(const Decoded& instruction) {
  return is_guarded(instruction) || !isa::form_of(instruction.opcode).ends_path;
}

// Where each BRA leads, and each SYNC and BRK: to the token that is open on a way to it.
std::vector<std::uint32_t> jump_targets(const Program& program) {
  struct Token {
    const Decoded* pushed_by;
    std::size_t below;
  };
  std::vector<Token> tokens(1);
  std::vector<std::uint32_t> targets(program.code.size(), kNowhere);
  Places seen(program.code.size());
  // Any code that the walk has not come to is a function's.
  for (std::uint32_t entry = 0; entry < program.code.size(); ++entry) {
    for (std::vector pending = {std::pair(entry, std::size_t{0})}; !pending.empty();) {
      auto [pc, top] = pending.back();
      pending.pop_back();
      if (pc >= seen.size() || seen[pc]) continue;
      seen[pc] = true;
      const Decoded& instruction = program.code[pc];
      const Opcode opcode = instruction.opcode;
      if (opcode == Opcode::SSY || opcode == Opcode::PBK) {
        tokens.push_back({&instruction, std::exchange(top, tokens.size())});
      }
      if (can_fall_through(instruction)) pending.emplace_back(pc + 1, top);
      if (opcode == Opcode::BRA) pending.emplace_back(targets[pc] = instruction.immediate, top);
      if (opcode != Opcode::SYNC && opcode != Opcode::BRK) continue;
      const Opcode wanted = opcode == Opcode::SYNC ? Opcode::SSY : Opcode::PBK;
      while (top != 0 && tokens[top].pushed_by->opcode != wanted) top = tokens[top].below;
      if (top == 0) continue;
      pending.emplace_back(targets[pc] = tokens[top].pushed_by->immediate, tokens[top].below);
    }
  }
  return targets;
}

// The flow of control among a program's instructions. One more node stands for its end.
class ControlFlow {
 public:
  explicit ControlFlow(const Program& program)
      : end_(program.code.size()), next_(end_ + 1), previous_(end_ + 1) {
    const std::vector<std::uint32_t> targets = jump_targets(program);
    for (std::uint32_t pc = 0; pc < end_; ++pc) {
      const Decoded& instruction = program.code[pc];
      if (instruction.opcode == Opcode::EXIT || instruction.opcode == Opcode::RET) link(pc, end_);
      if (targets[pc] != kNowhere) link(pc, targets[pc]);
      if (can_fall_through(instruction)) link(pc, pc + 1);
    }
  }

  std::uint32_t end() const { return end_; }

  // What can be reached from a node, without going on from `stop`; and what can reach it.
  Places after(std::uint32_t pc, std::uint32_t stop = kNowhere) const {
    return reach(next_, pc, stop);
  }
  Places before(std::uint32_t pc) const { return reach(previous_, pc, kNowhere); }

  // The nodes that every way from `pc` to the end passes, in order: those of one such way that no
  // other leaps over.
  std::vector<std::uint32_t> post_dominators(std::uint32_t pc) const {
    const std::vector<std::uint32_t> way = way_to_end(pc);
    std::vector<std::size_t> step(end_ + 1);
    Places seen(end_ + 1);
    for (std::size_t i = 0; i < way.size(); ++i) step[way[i]] = i, seen[way[i]] = true;
    std::vector<std::uint32_t> found;
    for (std::size_t i = 0, furthest = 0; i + 1 < way.size(); ++i) {
      if (i != 0 && furthest == i) found.push_back(way[i]);
      for (std::vector<std::uint32_t> pending = {way[i]}; !pending.empty();) {
        const std::uint32_t node = pending.back();
        pending.pop_back();
        for (const std::uint32_t next : next_[node]) {
          furthest = std::max(furthest, step[next]);
          if (!seen[next]) seen[next] = true, pending.push_back(next);
        }
      }
    }
    return found;
  }

 private:
  using Edges = std::vector<std::vector<std::uint32_t>>;

  void link(std::uint32_t from, std::uint32_t to) {
    next_[from].push_back(to);
    previous_[to].push_back(from);
  }

  Places reach(const Edges& edges, std::uint32_t from, std::uint32_t stop) const {
    Places seen(end_ + 1);
    seen[from] = true;
    for (std::vector<std::uint32_t> pending = {from}; !pending.empty();) {
      const std::uint32_t node = pending.back();
      pending.pop_back();
      if (node == stop) continue;
      for (const std::uint32_t next : edges[node]) {
        if (!seen[next]) seen[next] = true, pending.push_back(next);
      }
    }
    return seen;
  }

  // Empty if there is none.
  std::vector<std::uint32_t> way_to_end(std::uint32_t pc) const {
    std::vector<std::uint32_t> towards(end_ + 1, kNowhere), queue = {end_};
    for (std::size_t i = 0; i < queue.size(); ++i) {
      for (const std::uint32_t earlier : previous_[queue[i]]) {
        if (towards[earlier] == kNowhere) towards[earlier] = queue[i], queue.push_back(earlier);
      }
    }
    std::vector<std::uint32_t> way;
    for (; pc != kNowhere; pc = towards[pc]) way.push_back(pc);
    return way.back() == end_ ? way : std::vector<std::uint32_t>();
  }

  std::uint32_t end_;
  Edges next_, previous_;
};

class DetourFinder {
 public:
  DetourFinder(const Program& program, const Decoded& meeting)
      : program_(program),
        meeting_(meeting),
        pc_(program.pc_of(meeting)),
        flow_(program),
        round_(flow_.after(0, is_guarded(meeting) ? kNowhere : pc_)),
        after_(flow_.after(pc_)) {}

  Places run() const {
    const std::vector<std::uint32_t> passed = flow_.post_dominators(pc_);
    const Places before = flow_.before(pc_);
    const bool is_in_loop = before[pc_ + 1];
    // The ways meet after the `if`, or after the loop, that the meeting is in.
    const auto join = std::ranges::find_if(
        passed, [&](std::uint32_t pc) { return !before[pc] && (round_[pc] || is_in_loop); });
    if (join != passed.end()) {
      if (Places tail = flow_.after(*join); has_work(tail)) return tail;
    }
    // Or within the loop. Then only the exit that all threads take in the end shows a detour.
    Places places(flow_.end() + 1);
    if (std::ranges::any_of(passed, [&](std::uint32_t pc) { return before[pc] && round_[pc]; })) {
      places[passed.back()] = true;
    }
    return places;
  }

 private:
  bool has_work(const Places& places) const {
    for (std::uint32_t pc = 0; pc < flow_.end(); ++pc) {
      const Decoded& instruction = program_.code[pc];
      const bool works = instruction.kind == Decoded::Kind::kAccess ||
                         instruction.opcode == Opcode::SYS || instruction.opcode == Opcode::BAR ||
                         instruction.opcode == Opcode::CALL;
      // Under the meeting's own guard, the two ways are still apart.
      const bool is_apart = is_guarded(meeting_) && instruction.guard.index == meeting_.guard.index;
      if (places[pc] && works && !is_apart && !is_merged_store(pc)) return true;
    }
    return false;
  }

  // A compiler makes one store of that before an early `return` and that at the kernel's end. Clang
  // then gives it no line, and nvcc that of the statement which computed the value on one way.
  bool is_merged_store(std::uint32_t pc) const {
    const Decoded& store = program_.code[pc];
    const std::vector<isa::Kernel::Line>& lines = program_.kernel->lines;
    if (store.opcode != Opcode::ST) return false;
    if (lines[pc].is_borrowed) return true;
    for (std::uint32_t at = 0; at < flow_.end(); ++at) {
      const Decoded& other = program_.code[at];
      const bool is_on_one_way =
          is_guarded(meeting_) ? other.guard == meeting_.guard : after_[at] && !round_[at];
      if (is_on_one_way && round_[pc] && other.footprint.write.count != 0 &&
          other.d == store.sources[1].index && lines[at].file == lines[pc].file &&
          lines[at].line == lines[pc].line) {
        return true;
      }
    }
    return false;
  }

  const Program& program_;
  const Decoded& meeting_;
  const std::uint32_t pc_;
  const ControlFlow flow_;
  const Places round_;  // what a thread can reach without the meeting
  const Places after_;
};

}  // namespace

std::vector<bool> find_detours(const Program& program, const Decoded& meeting) {
  return DetourFinder(program, meeting).run();
}

}  // namespace warpglass::simt
