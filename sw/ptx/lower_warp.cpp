// Rules for what the threads of a warp or a block do together.
#include "sw/ptx/context.h"

namespace warpglass::ptx {
namespace {

// The lanes that take part: source `index` with .sync, and otherwise those that are here.
Value members(Context& c, unsigned index) {
  if (c.take("sync")) return c.source(index, kB32);
  return c.builder().special(isa::SpecialRegister::kActiveMask);
}

void shuffle(Context& c) {
  Builder& b = c.builder();
  c.take_one("b32");
  const Modifiers mods{.mode = c.take_one("idx up down bfly")};
  const Value x = c.source(1, kB32);
  const Value lane = b.bit_and(c.source(2, kB32), 31);
  const Value control = b.bit_or(lane, b.shift_left(c.source(3, kB32), 8));
  const Value result = b.op(Opcode::SHFL, mods, x, control, members(c, 4));
  c.second_result(b.flag());
  c.result(result, kB32);
}

void vote(Context& c) {
  Builder& b = c.builder();
  const bool is_ballot = c.take("ballot");
  c.take_one(is_ballot ? "b32" : "pred");
  const Modifiers mods{.mode =
                           is_ballot ? isa::mode(isa::VoteMode::kAny) : c.take_one("all any uni")};
  const Word p = c.predicate(1);
  const Value ballot = b.op(Opcode::VOTE, mods, {}, {}, members(c, 2), p);
  c.result(is_ballot ? ballot : b.flag(), is_ballot ? kB32 : kPred);
}

void match(Context& c) {
  Builder& b = c.builder();
  const Type type = c.take_integer_type(32);
  const Modifiers mods{.mode = c.take_one("all any"), .type = type_of_words(type.words())};
  const Value x = c.source(1, type);
  const Value result = b.op(Opcode::MATCH, mods, x, {}, members(c, 2));
  c.second_result(b.flag());
  c.result(result, kB32);
}

void active_mask(Context& c) {
  c.take_one("b32");
  c.result(c.builder().special(isa::SpecialRegister::kActiveMask), kB32);
}

// bar and barrier: `{result,} barrier {, threads} {, predicate}`.
void barrier(Context& c) {
  Builder& b = c.builder();
  if (c.take("warp")) {
    b.emit(Opcode::WARPSYNC, Modifiers{}, {}, {}, members(c, 0));
    return;
  }
  c.take("cta");
  c.take("aligned");
  const bool reduces = c.take("red");
  enum { kSync, kArrive, kCount, kAnd, kOr };
  const unsigned how = c.take_one(reduces ? "- - popc and or" : "sync arrive");
  const unsigned first = reduces ? 1 : 0;
  const Value number = c.source(first, kB32);
  const bool has_count = c.operands() > 2 * first + 1;
  const Value threads = has_count ? c.source(first + 1, kB32) : 0;
  const Word p = reduces ? c.predicate(has_count ? 3 : 2) : kTrue;
  const auto mode = how == kArrive ? isa::BarrierMode::kArrive : isa::BarrierMode::kSync;
  b.emit(Opcode::BAR, Modifiers{.mode = isa::mode(mode)}, number, threads).predicate_in = p;
  if (!reduces) return;
  const auto vote = how == kOr ? isa::VoteMode::kAny : isa::VoteMode::kAll;
  const Value count = b.op(Opcode::B2R, Modifiers{.mode = isa::mode(vote)});
  const bool counts = how == kCount;
  c.take_one(counts ? "u32" : "pred");
  c.result(counts ? count : b.flag(), counts ? kB32 : kPred);
}

}  // namespace

Rules warp_rules() {
  return {{"shfl", shuffle},           {"vote", vote},   {"match", match},
          {"activemask", active_mask}, {"bar", barrier}, {"barrier", barrier}};
}

}  // namespace warpglass::ptx
