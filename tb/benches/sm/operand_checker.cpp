#include "tb/benches/sm/operand_checker.h"

#include <algorithm>
#include <string>

#include "base/support/errors.h"

namespace warpglass::benches::operands {
namespace {

constexpr unsigned kLongestGrantWait = 4 * kSources;
constexpr unsigned kLongestReport = 4;  // clocks from a grant to retired_o, or to written_o

std::string name_of(const Ticket& ticket) {
  return fmt::format("instruction {} of warp {}", ticket.order, ticket.warp);
}

std::string name_of(const Operand& source, unsigned word) {
  switch (source.origin) {
    case Origin::kRegister: return fmt::format("physical register {}", source.index + word);
    case Origin::kPredicate: return fmt::format("predicate {}", source.index);
    case Origin::kConstant: return "the constant";
    default: return "nowhere";
  }
}

void compare_operations(const char* exit, const Operation& expected, const Operation& actual) {
  const auto compare = [&](const char* field, std::uint32_t right, std::uint32_t given) {
    if (given == right) return;
    throw RtlError("{}_o.{} is {:#x} for {}, but should be {:#x}", exit, field, given,
                   name_of(expected.ticket), right);
  };
  compare("upper", expected.upper, actual.upper);
  compare("more", expected.more, actual.more);
  compare("ticket.lanes", expected.ticket.lanes, actual.ticket.lanes);
  compare("p", expected.p, actual.p);
  if (actual == expected) return;
  throw RtlError("{}_o.{} is not as it was issued, for {}", exit,
                 actual.ticket == expected.ticket ? "action" : "ticket", name_of(expected.ticket));
}

void compare_operands(const char* exit, const Expected& expected, const Operands& actual) {
  for (unsigned row = 0; row < actual.size(); ++row) {
    if (!expected.rows[row] || actual[row] == *expected.rows[row]) continue;
    const auto [given, right] = std::ranges::mismatch(actual[row], *expected.rows[row]);
    const unsigned word = (expected.operation.upper ? 2 : 0) + row % 2;
    throw RtlError(
        "{}_operands_o.{}[{}] is wrong for {}\n  from     {}, lane {}\n  expected {:#010x}\n"
        "  actual   {:#010x}",
        exit, "abc"[row / 2], row % 2, name_of(expected.operation.ticket),
        name_of(expected.sources[row / 2], word), given - actual[row].begin(), *right, *given);
  }
}

}  // namespace

Checker::Checker(const Shape& shape)
    : collectors_(shape.collectors),
      patience_(6 * shape.collectors + 16),
      model_(shape),
      held_(shape.warps) {}

void Checker::check(const Inputs& in, const Outputs& out) {
  if (in.start) model_.start(*in.start);
  check_idle(in, out);
  check_issue(in, out);
  check_bank_conflict(out);
  check_progress(in, out);
  for (unsigned exit = 0; exit < kExits; ++exit) check_exit(exit, out.offers[exit], in.ready[exit]);
  check_grants(in, out);
  check_retired(out);
  check_written(out);
  ++clock_;
}

// ---- Instructions ----

void Checker::check_issue(const Inputs& in, const Outputs& out) {
  if (!in.issued) return;
  if (halves_offered_ == 0) {
    for (const Expected& half : model_.read(*in.issued)) {
      held_[in.issued->ticket.warp].push_back({half});
      ++held_count_, ++halves_offered_;
    }
  }
  issue_wait_ = held_count_ <= collectors_ && !out.issue_taken ? issue_wait_ + 1 : 0;
  if (issue_wait_ > patience_) {
    throw RtlError("issued_ready_o has refused {} for {} clocks, though a collector is free",
                   name_of(in.issued->ticket), issue_wait_);
  }
  if (out.issue_taken) halves_offered_ = 0;
}

void Checker::check_exit(unsigned exit, const std::optional<Offer>& offer, bool ready) {
  const char* const name = kExitNames[exit];
  if (refused_[exit] && (!offer || offer->operation != *refused_[exit])) {
    throw RtlError("{}_o withdrew or changed {} before it was taken", name,
                   name_of(refused_[exit]->ticket));
  }
  if (!offer) return;

  const Operation& operation = offer->operation;
  const unsigned warp = operation.ticket.warp;
  if (warp >= held_.size() || held_[warp].empty()) {
    throw RtlError("{}_o offers {}, but that warp has none to leave", name,
                   name_of(operation.ticket));
  }
  const Expected& expected = held_[warp].front().expected;
  if (operation.ticket.order != expected.operation.ticket.order) {
    throw RtlError("{}_o offers {} out of order: the next to leave is {}", name,
                   name_of(operation.ticket), expected.operation.ticket.order);
  }
  if (exit != exit_of(expected.operation.action.target)) {
    throw RtlError("{}_o offers {}, which belongs on the other output", name,
                   name_of(operation.ticket));
  }
  if (exit == kService && awaits_upper_.value_or(warp) != warp) {
    throw RtlError("service_o offers {} between the two halves of a TEX of warp {}",
                   name_of(operation.ticket), *awaits_upper_);
  }
  compare_operations(name, expected.operation, operation);
  compare_operands(name, expected, offer->rows);

  refused_[exit] = ready ? std::nullopt : std::optional(operation);
  if (!ready) return;
  if (exit == kService) awaits_upper_ = operation.more ? std::optional(warp) : std::nullopt;
  held_[warp].pop_front();
  --held_count_;
}

// The watchdog. It also sees that an output which is blocked does not hold up the other.
void Checker::check_progress(const Inputs& in, const Outputs& out) {
  for (unsigned warp = 0; warp < held_.size(); ++warp) {
    if (held_[warp].empty()) continue;
    const bool is_outside = in.issued && in.issued->ticket.warp == warp &&
                            held_[warp].size() <= halves_offered_ && held_count_ > collectors_;
    if (is_outside) continue;
    Held& next = held_[warp].front();
    const Exit exit = exit_of(next.expected.operation.action.target);
    if (!out.offers[exit]) ++next.unoffered;
    if (leaving(in, out, exit) != nullptr) ++next.passed_over;
    if (next.unoffered <= patience_ && next.passed_over <= 2 * patience_) continue;
    throw RtlError("{} is stuck: {}_o has been empty for {} clocks, and has passed {} others",
                   name_of(next.expected.operation.ticket), kExitNames[exit], next.unoffered,
                   next.passed_over);
  }
}

void Checker::check_bank_conflict(const Outputs& out) const {
  if (!out.bank_conflict) return;
  unsigned registers = 0;
  for (const std::deque<Held>& of_warp : held_) {
    for (const Held& held : of_warp) {
      for (const Operand& source : held.expected.sources) {
        if (source.origin == Origin::kRegister) registers += source.words;
      }
    }
  }
  if (registers < 2) throw RtlError("bank_conflict_o is set, with {} registers to read", registers);
}

// ---- Results ----

void Checker::check_grants(const Inputs& in, const Outputs& out) {
  for (unsigned source = 0; source < kSources; ++source) {
    if (!in.results[source]) continue;
    const ResultRow& offered = *in.results[source];
    const Ticket& ticket = offered.result.ticket;
    if ((out.results_taken >> source & 1) == 0) {
      if (++result_wait_[source] <= kLongestGrantWait) continue;
      throw RtlError("result_ready_o[{}] has refused {} for {} clocks", source, name_of(ticket),
                     result_wait_[source]);
    }
    result_wait_[source] = 0;
    model_.write(offered);
    to_show_.push_back({offered, clock_});
    if (!offered.result.last) continue;
    to_retire_.push_back({{ticket.warp, ticket.holds_tag, ticket.tag}, clock_});
  }
}

void Checker::check_retired(const Outputs& out) {
  for (const Retired& retired : out.retired) {
    const auto due = std::ranges::find_if(to_retire_, [&](const Due<Retired>& other) {
      return other.item.warp == retired.warp && other.item.holds_tag == retired.holds_tag &&
             (!retired.holds_tag || other.item.tag == retired.tag);
    });
    if (due == to_retire_.end()) {
      throw RtlError("retired_o gives warp {}, holds_tag {:d}, tag {}, with no such last result",
                     retired.warp, retired.holds_tag, retired.tag);
    }
    to_retire_.erase(due);
  }
  if (to_retire_.empty() || clock_ - to_retire_.front().since < kLongestReport) return;
  throw RtlError("retired_o has not given warp {}, whose last result was taken {} clocks ago",
                 to_retire_.front().item.warp, kLongestReport);
}

void Checker::check_written(const Outputs& out) {
  for (const auto& [result, row] : out.written) {
    const Ticket& ticket = result.ticket;
    const auto due = std::ranges::find(
        to_show_, ticket, [](const Due<ResultRow>& other) { return other.item.result.ticket; });
    if (due == to_show_.end() || due->item.result != result) {
      throw RtlError("written_o is not the next result that was taken for {}", name_of(ticket));
    }
    for (const unsigned lane : isa::each_bit(result.written)) {
      if (row[lane] == due->item.row[lane]) continue;
      throw RtlError("written_data_o is {:#010x} in lane {} for {}, but the result was {:#010x}",
                     row[lane], lane, name_of(ticket), due->item.row[lane]);
    }
    to_show_.erase(due);
  }
  if (to_show_.empty() || clock_ - to_show_.front().since < kLongestReport) return;
  throw RtlError("written_o has not shown the result of {}, which was taken {} clocks ago",
                 name_of(to_show_.front().item.result.ticket), kLongestReport);
}

// ---- Idleness. The bench also leaves out idle clocks, as the chip does. ----

void Checker::check_idle(const Inputs& in, const Outputs& out) {
  const bool something_passes = out.issue_taken || leaving(in, out, kArithmetic) != nullptr ||
                                leaving(in, out, kService) != nullptr || out.results_taken != 0 ||
                                !out.retired.empty() || !out.written.empty();
  if (out.idle && something_passes) throw RtlError("idle_o is set while something passes a port");

  const bool is_new_issue = in.issued && halves_offered_ == 0;
  quiet_ = something_passes || in.start || is_new_issue ? 0 : quiet_ + 1;
  if (out.idle || quiet_ <= 2 * patience_) return;
  throw RtlError("idle_o is clear, though nothing has happened for {} clocks", quiet_);
}

}  // namespace warpglass::benches::operands
