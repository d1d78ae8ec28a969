#include "tb/benches/sm/operand_coverage.h"

#include <algorithm>
#include <bit>

#include "tb/benches/sm/operand_stimulus.h"

namespace warpglass::benches::operands {
namespace {

enum SourceBin { kRegister, kPair, kQuad, kConstant, kPredicate, kZeros, kRepeated };
enum ReadBin { kJustWritten = 4 };  // after those of History::State
enum ReadColumn { kOfRegister, kOfPredicate };
enum OperationBin { kTaken, kRefused, kNoLane, kSomeLanes, kAllLanes };
enum ResultBin { kWhole, kPart, kNothing, kWritesPredicate, kFaults, kWaits };
enum GrantBin { kOne, kTwo, kTwoRetire, kTwoPredicatesOffered, kManyOffered };
enum StageBin { kFull, kConflict, kIdleEmpty, kIdleBlocked, kQuickRestart };
enum OverlapBin { kBothLeave, kPassesBlocked, kOvertakes, kWriteAfterRead, kTexHalvesWithOthers };

bool writes_predicate(const sm_pins::Result& result) {
  return result.last && result.fault == Fault::kNone && result.ticket.p_out != kPt;
}

bool overwrites_source(const Ticket& later, const Issued& earlier) {
  return std::ranges::any_of(earlier.sources, [&](const Operand& source) {
    return source.origin == Origin::kRegister && later.words != 0 &&
           source.index < later.d + later.words && later.d < source.index + source.words;
  });
}

}  // namespace

Bins::Bins(const Shape& shape, Coverage& coverage)
    : sources_(coverage.add(
          "source",
          {"register", "pair", "quad", "constant", "predicate", "zeros", "the same as another"},
          {"a", "b", "c"})),
      reads_(coverage.add("read",
                          {"never used", "left by another warp", "partly written", "written",
                           "as soon as it is released"},
                          {"register", "predicate"})),
      operations_(coverage.add("operation",
                               {"taken", "refused", "no lane", "some lanes", "all lanes"},
                               {kExitNames.begin(), kExitNames.end()})),
      results_(coverage.add("result",
                            {"all lanes", "some lanes", "no lane", "predicate", "fault", "waits"},
                            numbered(kSources))),
      grants_(coverage.add("write-back", {"one result", "two results", "two retire",
                                          "two predicates are offered", "three are offered"})),
      stage_(coverage.add("stage", {"refuses an issue", "bank conflict", "idle and empty",
                                    "idle and blocked", "a start just after a retirement"})),
      registers_(shape.registers),
      predicates_(shape.warps) {
  if (shape.collectors < 2 || shape.warps < 2 * shape.schedulers) return;
  overlap_ = &coverage.add(
      "two instructions",
      {"leave together", "one leaves past a blocked output", "the younger leaves first",
       "the younger writes what the older reads", "one waits beside the halves of a TEX"});
}

void Bins::History::write(isa::LaneMask lanes, std::uint64_t clock) {
  if (lanes == 0) return;
  state = lanes == isa::kAllLanes || state == kWritten ? kWritten : kPartlyWritten;
  written_at = clock;
}

void Bins::sample(const Inputs& in, const Outputs& out) {
  if (in.start) {
    for (unsigned i = 0; i < in.start->launch.registers; ++i) {
      registers_[in.start->register_base + i].restart();
    }
    for (History& predicate : predicates_[in.start->warp]) predicate.restart();
    stage_.hit_if(last_retirement_ != 0 && clock_ == last_retirement_ + 1, kQuickRestart);
  }
  if (in.issued && is_issue_new_) sample_issue(*in.issued);
  is_issue_new_ = !in.issued || out.issue_taken;
  sample_exits(in, out);
  sample_results(in, out);

  stage_.hit_if(!is_issue_new_, kFull);
  stage_.hit_if(out.bank_conflict, kConflict);
  stage_.hit_if(out.idle, held_.empty() ? kIdleEmpty : kIdleBlocked);
  if (!out.retired.empty()) last_retirement_ = clock_;
  ++clock_;
}

void Bins::sample_issue(const Issued& issued) {
  const unsigned warp = issued.ticket.warp;
  for (unsigned i = 0; const Operand& source : issued.sources) {
    const unsigned column = i++;
    sources_.hit_if(source.origin == Origin::kConstant, kConstant, column);
    sources_.hit_if(source.origin == Origin::kPredicate, kPredicate, column);
    sources_.hit_if(source.origin == Origin::kNowhere, kZeros, column);
    if (source.origin != Origin::kRegister) continue;
    sources_.hit(kRegister + std::countr_zero(source.words), column);
    sources_.hit_if(std::ranges::count(issued.sources, source) > 1, kRepeated, column);
    sample_read(registers_[source.index], kOfRegister);
  }
  if (issued.p_in.index != kPt) sample_read(predicates_[warp][issued.p_in.index], kOfPredicate);

  for (const Issued& older : held_) {
    if (overlap_ != nullptr)
      overlap_->hit_if(overwrites_source(issued.ticket, older), kWriteAfterRead);
  }
  held_.push_back(issued);
}

void Bins::sample_read(const History& history, unsigned column) {
  reads_.hit(history.state, column);
  if (history.state < History::kPartlyWritten) return;
  reads_.hit_if(clock_ == history.written_at + kReleaseToIssue, kJustWritten, column);
}

void Bins::sample_exits(const Inputs& in, const Outputs& out) {
  for (unsigned exit = 0; exit < kExits; ++exit) {
    if (out.offers[exit]) operations_.hit(in.ready[exit] ? kTaken : kRefused, exit);
    const Operation* const operation = leaving(in, out, exit);
    if (operation == nullptr) continue;
    const Ticket& ticket = operation->ticket;
    operations_.hit(kNoLane + bucket(ticket.lanes, {1, isa::kAllLanes}), exit);

    const auto issued =
        std::ranges::find(held_, ticket.warp, [](const Issued& held) { return held.ticket.warp; });
    if (overlap_ != nullptr) {
      const unsigned other = kExits - 1 - exit;
      overlap_->hit_if(out.offers[other].has_value(),
                       in.ready[other] ? kBothLeave : kPassesBlocked);
      overlap_->hit_if(issued != held_.begin(), kOvertakes);
      overlap_->hit_if(operation->more && held_.size() > 1, kTexHalvesWithOthers);
    }
    if (!operation->more) held_.erase(issued);
  }
}

void Bins::sample_results(const Inputs& in, const Outputs& out) {
  unsigned offered = 0, predicates = 0;
  for (unsigned source = 0; source < kSources; ++source) {
    if (!in.results[source]) continue;
    const sm_pins::Result& result = in.results[source]->result;
    const Ticket& ticket = result.ticket;
    ++offered;
    predicates += writes_predicate(result) ? 1 : 0;
    if ((out.results_taken >> source & 1) == 0) {
      results_.hit(kWaits, source);
      continue;
    }
    results_.hit(kNothing - bucket(result.written, {1, isa::kAllLanes}), source);
    results_.hit_if(result.fault != Fault::kNone, kFaults, source);
    if (result.written != 0) registers_[ticket.d + result.word].write(result.written, clock_);
    if (!writes_predicate(result)) continue;
    results_.hit(kWritesPredicate, source);
    predicates_[ticket.warp][ticket.p_out].write(ticket.lanes, clock_);
  }
  grants_.hit_if(out.results_taken != 0, std::has_single_bit(out.results_taken) ? kOne : kTwo);
  grants_.hit_if(out.retired.size() > 1, kTwoRetire);
  grants_.hit_if(predicates > 1, kTwoPredicatesOffered);
  grants_.hit_if(offered > kWritePorts, kManyOffered);
}

}  // namespace warpglass::benches::operands
