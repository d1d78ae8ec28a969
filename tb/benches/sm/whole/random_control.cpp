// Pieces that steer a warp. Each leaves the stack of tokens as it found it (docs/divergence.md).
#include "tb/benches/sm/whole/kernel_writer.h"

namespace warpglass::benches {
namespace {

constexpr unsigned kDeepestScope = 6, kMostTrips = 4, kBarriers = 16;

}  // namespace

KernelWriter::Scope KernelWriter::inside_ssy(Scope scope) {
  ++scope.depth;
  scope.is_in_step = false;
  scope.may_sync = true;
  return scope;
}

// ---- Branches ----

// if (condition) { ... } else { ... }
void KernelWriter::branch(Scope scope) {
  if (scope.depth >= kDeepestScope) return;
  const std::string then = new_label("then"), join = new_label("join");
  const std::string taken = random_.one_in(4) ? text_of(pick_.predicate_source()) : condition();
  text_.instruction("SSY {}", join);
  if (random_.one_in(8)) {
    text_.instruction("@{} BRDIV R{}, {}", taken, pick_.source(), then);
  } else {
    text_.instruction("@{} BRA {}", taken, then);
  }
  some_pieces(inside_ssy(scope), 3);
  text_.instruction("SYNC");
  text_.label(then);
  some_pieces(inside_ssy(scope), 4);
  text_.instruction("SYNC");
  text_.label(join);
}

// Each level parts one lane from the rest, and pushes two tokens: more than the stack holds.
void KernelWriter::deep_nest(Scope scope) {
  if (scope.depth > 1) return;
  Scope inner = inside_ssy(scope);
  inner.depth = kDeepestScope;
  std::vector<std::string> joins(random_.between(7, 20));
  for (std::string& join : joins) {
    const std::string deeper = new_label("deeper");
    const unsigned lane = pick_.destination(), stays = pick_.predicate_destination();
    join = new_label("join");
    text_.instruction("SSY {}", join);
    text_.instruction("S2R R{}, SR.LANEID", lane);
    text_.instruction("ISETP.EQ.U32 P{}, R{}, {}", stays, lane, random_.below(isa::kWarpSize));
    text_.instruction("@!P{} BRA {}", stays, deeper);
    text_.instruction("SYNC");
    text_.label(deeper);
  }
  some_pieces(inner, 4);
  for (; !joins.empty(); joins.pop_back()) {
    text_.instruction("SYNC");
    text_.label(joins.back());
  }
}

// Lanes leave the innermost branch, the innermost loop, or the kernel.
void KernelWriter::leave(Scope scope) {
  if (scope.may_break && !random_.one_in(3)) {
    text_.instruction("@{} BRK", condition());
  } else if (scope.may_sync && !random_.one_in(3)) {
    text_.instruction("@{} SYNC", condition());
  } else if (plan_.barriers != KernelPlan::Barriers::kCounted) {
    text_.instruction("@{} EXIT", rare_condition());
  }
}

// ---- Loops ----

void KernelWriter::uniform_loop(Scope scope) {
  if (!scope.can_lend()) return;
  const unsigned trips = scope.next_lent++;
  const std::string again = new_label("again");
  ++scope.depth;
  text_.instruction("MOV R{}, {}", trips, random_.between(1, kMostTrips));
  text_.label(again);
  some_pieces(scope, 6);
  const unsigned goes_on = pick_.predicate_destination();
  text_.instruction("IADD R{0}, R{0}, -1", trips);
  text_.instruction("ISETP.GT.S32 P{}, R{}, 0", goes_on, trips);
  text_.instruction("@P{} BRA {}", goes_on, again);
}

// Each lane has its own count of trips.
void KernelWriter::divergent_loop(Scope scope) {
  if (!scope.can_lend() || scope.depth >= kDeepestScope) return;
  const unsigned trips = scope.next_lent++;
  const std::string again = new_label("again"), done = new_label("done");
  scope = inside_ssy(scope);
  scope.may_sync = false;
  scope.may_break = true;
  text_.instruction("LOP.AND R{}, R{}, {}", trips, random_.one_in(2) ? 0 : pick_.source(),
                    kMostTrips - 1);
  text_.instruction("PBK {}", done);
  text_.label(again);
  some_pieces(scope, 5);
  const unsigned goes_on = pick_.predicate_destination();
  text_.instruction("ISETP.GT.S32 P{}, R{}, 0", goes_on, trips);
  text_.instruction("IADD R{0}, R{0}, -1", trips);
  if (random_.one_in(2)) {
    text_.instruction("@!P{} BRK", goes_on);
    text_.instruction("BRA {}", again);
  } else {  // the lanes that are done wait in a token of their own
    text_.instruction("@P{} BRA {}", goes_on, again);
    text_.instruction("BRK");
  }
  text_.label(done);
}

// ---- Jumps through registers ----

// Two functions, which stand right before their call. It names one, or lets each lane choose.
void KernelWriter::call(Scope scope) {
  if (!scope.can_lend() || scope.depth >= kDeepestScope) return;
  const unsigned link = scope.next_lent++;
  const std::string site = new_label("call"), join = new_label("join");
  const std::array functions = {new_label("function"), new_label("function")};
  text_.instruction("BRA {}", site);
  for (const std::string& function : functions) {
    text_.label(function);
    some_pieces(inside_ssy(scope), 3);
    text_.instruction("RET R{}", link);
  }
  text_.label(site);
  text_.instruction("SSY {}", join);
  std::string target = functions[0];
  if (!random_.one_in(3)) {
    const std::string chooses_second = condition();
    target = fmt::format("R{}", random_.one_in(2) ? link : pick_.destination());
    text_.instruction("MOV {}, {}", target, functions[0]);
    text_.instruction("@{} MOV {}, {}", chooses_second, target, functions[1]);
  }
  text_.instruction("@{} CALL R{}, {}", text_of(pick_.guard()), link, target);
  text_.instruction("SYNC");
  text_.label(join);
}

// switch (...) { ... }, by a RET whose lanes differ.
void KernelWriter::computed_jump(Scope scope) {
  if (scope.depth >= kDeepestScope) return;
  const std::string join = new_label("join");
  std::vector<std::string> cases(random_.between(2, 4));
  const unsigned target = pick_.destination();
  for (std::string& label : cases) {
    const isa::Predicate chosen =
        &label == cases.data() ? isa::Predicate{} : pick_.predicate_source();
    label = new_label("case");
    text_.instruction("@{} MOV R{}, {}", text_of(chosen), target, label);
  }
  text_.instruction("SSY {}", join);
  text_.instruction("RET R{}", target);
  for (const std::string& label : cases) {
    text_.label(label);
    some_pieces(inside_ssy(scope), 2);
    text_.instruction("SYNC");
  }
  text_.label(join);
}

// ---- Barriers ----

void KernelWriter::barrier(Scope scope) {
  using Barriers = KernelPlan::Barriers;
  const bool is_anywhere = plan_.barriers == Barriers::kAnywhere;
  if (!is_anywhere && !scope.is_in_step) return;
  if (plan_.barriers == Barriers::kCounted && random_.one_in(2)) return counted_barrier();

  std::string number = std::to_string(is_anywhere ? plan_.barrier : random_.below(kBarriers));
  if (random_.one_in(4)) {
    const unsigned holder = pick_.destination();
    text_.instruction("MOV R{}, {}", holder, number);
    number = fmt::format("R{}", holder);
  }
  const std::string guard = text_of(is_anywhere ? pick_.guard() : isa::Predicate{});
  text_.instruction("@{} BAR {}, RZ, {}", guard, number, text_of(pick_.predicate_source()));
  if (random_.one_in(2)) emit_one_of(std::array{isa::Opcode::B2R});
}

// The first warps only arrive, the next wait for them, and the rest stay out. Then all meet, so
// that none can come to this barrier again before it is complete.
void KernelWriter::counted_barrier() {
  const unsigned number = random_.below(kBarriers), count = pick_.destination();
  const unsigned warps = 1 + random_.below(plan_.warps()), arriving = random_.below(warps);
  const unsigned threads = warps * isa::kWarpSize;
  const unsigned arrives = pick_.predicate_destination(),
                 waits = (arrives + 1) % isa::kTruePredicate;
  text_.instruction("MOV R{}, {}", count, threads);
  text_.instruction("ISETP.LT.U32 P{}, R0, {}", arrives, arriving * isa::kWarpSize);
  text_.instruction("ISETP.LT.U32.AND P{}, R0, {}, !P{}", waits, threads, arrives);
  text_.instruction("@P{} BAR.ARRIVE {}, R{}, {}", arrives, number, count,
                    text_of(pick_.predicate_source()));
  text_.instruction("@P{} BAR {}, R{}, {}", waits, number, count,
                    text_of(pick_.predicate_source()));
  text_.instruction("BAR {}, RZ", (number + 1) % kBarriers);
}

// The lanes may part for good, and exit with tokens still on the stack.
void KernelWriter::epilogue() {
  if (random_.one_in(3)) {
    text_.piece([&] {
      const std::string other = new_label("other");
      pieces_left_ = 4;
      text_.instruction("@{} BRA {}", condition(), other);
      some_pieces({.depth = 1, .is_in_step = false}, 4);
      text_.instruction("EXIT");
      text_.label(other);
    });
  }
  text_.instruction("EXIT");
}

}  // namespace warpglass::benches
