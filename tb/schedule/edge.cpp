#include "tb/schedule/edge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <ranges>

#include "base/support/text.h"
#include "tb/schedule/wires.h"

namespace warpglass::schedule {
namespace {

constexpr const char* kAlways = "true";

// Puts the gate at the start of the innermost branch of `text` that holds all of its readers: a
// block, or an arm of a ?:, which Verilator always writes in brackets. Returns whether one does.
bool put_in_branch(std::string& text, const Gate& gate) {
  if (text.find("while ") != std::string::npos) return false;  // the gate would run on each trip
  std::size_t first = text.size(), last = 0;
  for (const Variable wire : gate.writes) {
    const std::size_t at = text.find(mention_of(wire));
    if (at == std::string::npos) continue;
    first = std::min(first, at);
    last = std::max(last, text.rfind(mention_of(wire)));
  }

  std::vector<std::size_t> open;  // where each bracket and arm starts
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.compare(at, 2, "::") == 0) at += 2;  // as in std::string
    const char letter = text[at];
    const char inside = open.empty() ? ' ' : text[open.back()];
    const bool ends_arm = (letter == ':' && inside == '?') || (letter == ')' && inside == ':');
    if (ends_arm || letter == '}') {
      const std::size_t start = open.back() + 1;
      open.pop_back();
      if (start <= first && at > last && (ends_arm || text[start] == '\n')) {
        if (ends_arm) text.insert(at, ")");
        text.insert(start, ends_arm ? " (({\n" + gate.text + "})," : '\n' + gate.text);
        return true;
      }
    }
    if (letter == ')') open.pop_back();
    if (letter == '(' || letter == '{' || letter == '?' || (letter == ':' && ends_arm)) {
      open.push_back(at);
    }
  }
  return false;
}

}  // namespace

void append(std::vector<Run>& runs, const std::string& scope, const std::string& text) {
  if (runs.empty() || runs.back().scope != scope) runs.push_back({scope});
  runs.back().text += text;
}

Edge::Edge(const std::vector<Logic>& flip_flops, const Variables& resets) {
  std::vector<std::pair<Gate, Block>> checks;
  for (const auto& [scope, statement] : flip_flops) {
    if (stretches_.empty() || stretches_.back().scope != scope) stretches_.push_back({scope});
    std::deque<Block>& blocks = stretches_.back().blocks;
    Block block{stretches_.size() - 1, int(blocks.size()), statement.text()};
    const Variables mentions = mentions_in(block.text), writes = written_by(statement);

    if (is_enable(statement)) {
      block.enables = {statement.line};
      needed_early_.merge(mentions_in(statement.line));
    }
    note_needs(statement, resets, block.moment());

    // An assertion joins the flip-flops that have its enable, and so shares their wires.
    if (!block.enables.empty() && writes.empty() && deadline_of(mentions) == kNever &&
        block.text.find("VL_STOP") != std::string::npos) {
      Gate check{
          scope, Statement{Statement::Kind::kBlock, "", statement.body}.text(), {}, mentions};
      checks.emplace_back(std::move(check), std::move(block));
      continue;
    }
    blocks.push_back(std::move(block));
    for (const Variable read : mentions) readers_[read].insert(&blocks.back());
  }
  for (const auto& [check, block] : checks | std::views::reverse) {
    Block& home = put_before(deadline_of(check.mentions), block.stretch, block.enables, check.text);
    for (const Variable read : check.mentions) readers_[read].insert(&home);
  }
}

// An enable can be asked ahead of its turn, if nothing has changed it by then.
bool Edge::is_enable(const Statement& statement) const {
  return statement.kind == Statement::Kind::kIf && statement.otherwise.empty() &&
         deadline_of(mentions_in(statement.line)) == kNever;
}

// The enables of flip-flops that have a reset are one level down.
void Edge::note_needs(const Statement& flip_flop, const Variables& resets, Moment moment) {
  if (flip_flop.kind == Statement::Kind::kIf && !resets.empty() &&
      mentions_in(flip_flop.line) == resets) {
    for (const Statement& inner : flip_flop.body) note_needs(inner, resets, moment);
    for (const Statement& inner : flip_flop.otherwise) note_needs(inner, resets, moment);
    return;
  }
  Enables enables;
  if (is_enable(flip_flop)) {
    enables = {flip_flop.line};
    needed_early_.merge(mentions_in(flip_flop.line));
  }
  note_needs(mentions_in(flip_flop.text()), enables);
  for (const Variable changed : written_by(flip_flop)) first_change_.emplace(changed, moment);
}

void Edge::note_needs(const Variables& reads, const Enables& enables) {
  for (const Variable read : reads) {
    needs_[read].insert(enables.begin(), enables.end());
    if (enables.empty()) needs_[read].insert(kAlways);
  }
}

Edge::Enables Edge::need_of(const Gate& gate) const {
  Enables enables;
  for (const Variable wire : gate.writes) {
    const auto need = needs_.find(wire);
    if (need != needs_.end()) enables.insert(need->second.begin(), need->second.end());
  }
  return enables.contains(kAlways) ? Enables{} : enables;
}

// The logic must see the registers as they were before the edge.
Edge::Moment Edge::deadline_of(const Variables& reads) const {
  Moment deadline = kNever;
  for (const Variable read : reads) {
    const auto change = first_change_.find(read);
    if (change != first_change_.end()) deadline = std::min(deadline, change->second);
  }
  return deadline;
}

void Edge::place(const Gate& gate) {
  std::set<Block*> readers;
  bool is_early = gate.is_watched;
  for (const Variable wire : gate.writes) {
    readers.insert(readers_[wire].begin(), readers_[wire].end());
    is_early |= needed_early_.contains(wire);
  }
  if (readers.empty() && !is_early) return;

  if (Block* const home = is_early ? nullptr : move_to_readers(gate, readers)) {
    for (const Variable read : gate.mentions) readers_[read].insert(home);
    note_needs(gate.mentions, gate.enable.empty() ? need_of(gate) : Enables{gate.enable});
  } else {
    early_gates_.push_back(&gate);
    needed_early_.insert(gate.mentions.begin(), gate.mentions.end());
  }
}

Edge::Block* Edge::move_to_readers(const Gate& gate, const std::set<Block*>& readers) {
  const Moment deadline = deadline_of(gate.mentions);
  Block& first = **std::ranges::min_element(readers, {}, &Block::moment);
  const auto is_elsewhere = [&](const Block* block) { return block->stretch != first.stretch; };
  if (stretches_[first.stretch].scope != gate.scope || deadline.first < first.stretch ||
      std::ranges::any_of(readers, is_elsewhere)) {
    return nullptr;
  }
  if (readers.size() == 1 && first.moment() < deadline && put_in_branch(first.text, gate)) {
    return &first;
  }
  return &put_before(std::min(deadline, first.moment()), first.stretch, need_of(gate), gate.text);
}

// At the head of the last block with just those enables that starts in time, or else in a new one.
Edge::Block& Edge::put_before(Moment deadline, std::size_t stretch, const Enables& enables,
                              const std::string& text) {
  std::deque<Block>& blocks = stretches_[stretch].blocks;
  for (Block& block : blocks | std::views::reverse) {
    if (block.moment() > deadline || block.enables != enables) continue;
    block.text.insert(enables.empty() ? 0 : block.text.find('\n') + 1, text);
    return block;
  }
  const int time = blocks.empty() ? 0 : blocks.front().time - 1;
  const std::string head =
      enables.empty() ? "" : fmt::format("if ({}) ", fmt::join(enables, " || "));
  return blocks.emplace_front(Block{stretch, time, head + "{\n" + text + "}\n", enables});
}

// The compiler does not know that a byte which is not 0 is 1, so it would keep operand isolation.
std::string Edge::with_enable_known(const Block& block) const {
  if (block.enables.size() != 1) return block.text;
  const std::string& enable = *block.enables.begin();
  const Variable bit = std::atoi(&enable[2]);
  if (enable != '(' + mention_of(bit) + ')' || first_change_.contains(bit)) return block.text;
  return replace_all(block.text, "(IData)" + enable, "1U");
}

std::vector<Run> Edge::runs() const {
  std::vector<Run> runs;
  for (auto gate = early_gates_.rbegin(); gate != early_gates_.rend(); ++gate) {
    append(runs, (*gate)->scope, (*gate)->text);
  }
  for (const Stretch& stretch : stretches_) {
    runs.push_back({stretch.scope});
    for (const Block& block : stretch.blocks) runs.back().text += with_enable_known(block);
  }
  return runs;
}

}  // namespace warpglass::schedule
