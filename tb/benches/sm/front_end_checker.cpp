#include "tb/benches/sm/front_end_checker.h"

#include <algorithm>
#include <array>

#include "base/isa/table.h"
#include "base/support/errors.h"

namespace warpglass::benches::front_end {
namespace {

// The loose bounds, in clocks.
constexpr unsigned kLongestStandstill = 10000;  // in which no instruction issues
constexpr unsigned kLongestSettling = 300;      // before idle_o; a port may be held for 255

// Instructions of one scheduler that may be on their way when memory_full_i rises.
constexpr unsigned kMemorySlack = 8;

bool overlap(isa::Footprint::Range x, isa::Footprint::Range y) {
  return std::max(x.first, y.first) < std::min(x.first + x.count, y.first + y.count);
}

std::optional<Hazard> hazard_between(const isa::Footprint& earlier, const isa::Footprint& later) {
  for (const isa::Footprint::Range read : later.reads) {
    if (overlap(read, earlier.write)) return Hazard::kReadOfRegister;
  }
  if (overlap(later.write, earlier.write)) return Hazard::kWriteOfRegister;
  if ((later.predicates_read & earlier.predicates_written) != 0) return Hazard::kReadOfPredicate;
  if ((later.predicates_written & earlier.predicates_written) != 0) {
    return Hazard::kWriteOfPredicate;
  }
  return std::nullopt;
}

const char* text_of(Awaits awaits) {
  constexpr std::array kTexts = {"nothing", "its redirect", "its resume bit",
                                 "its MEMBAR or SYS to retire"};
  return kTexts[static_cast<unsigned>(awaits)];
}

}  // namespace

Checker::Checker(const sm_pins::Shape& shape, Coverage& coverage)
    : shape_(shape),
      bins_(coverage),
      warps_(shape.warps),
      issued_to_full_memory_(shape.schedulers) {}

std::string Checker::where(const Warp& warp) const {
  const WarpContext& context = warp.context;
  if (warp.has_exited()) return fmt::format("warp {}, which has exited", context.warp);
  const Expected next = decode(shape_, context);
  return fmt::format("warp {} at pc {:#x} of the code at line {:#x} ({})", context.warp, context.pc,
                     context.kernel->code,
                     next.is_refused ? "not supported" : isa::to_string(next.instruction));
}

// ---- Outputs ----

void Checker::check_outputs(const Inputs& inputs, const Outputs& outputs) {
  ++now_;
  check_offers(outputs);
  check_idle(inputs, outputs);
  check_done(outputs.done);
  check_progress();
  if (outputs.read && inputs.read_ready) check_read(*outputs.read);

  unsigned offers = 0, taken = 0;
  for (unsigned s = 0; s < shape_.schedulers; ++s) {
    offers += outputs.issued[s] ? 1 : 0;
    taken += outputs.issued[s] && inputs.takes_from(s) ? 1 : 0;
  }
  if (offers == taken) last_taken_ = now_;
  bins_.sample_if(taken == shape_.schedulers, Situation::kAllSchedulersIssue);
  bins_.sample_if(now_ - last_taken_ == 16, Situation::kLongRefusal);
  last_inputs_ = inputs;
  last_outputs_ = outputs;
}

void Checker::check_offers(const Outputs& outputs) const {
  for (unsigned s = 0; s < shape_.schedulers; ++s) {
    const auto& offered = last_outputs_.issued[s];
    if (offered && !last_inputs_.takes_from(s) && outputs.issued[s] != offered) {
      throw RtlError("issued_o[{}] changed before it was taken", s);
    }
  }
  if (last_outputs_.read && !last_inputs_.read_ready && outputs.read != last_outputs_.read) {
    throw RtlError("read_o changed before it was taken");
  }
}

void Checker::check_idle(const Inputs& inputs, const Outputs& outputs) {
  if (inputs == last_inputs_ && last_outputs_.idle && outputs != last_outputs_) {
    throw RtlError("idle_o was set, but an output has changed though no input has");
  }
  const bool offers = outputs.read || outputs.issued != Outputs().issued;
  if (inputs != last_inputs_ || offers) last_change_ = now_;
  if (!outputs.idle && now_ - last_change_ > kLongestSettling) {
    throw RtlError("idle_o is not set after {} clocks in which nothing happened", kLongestSettling);
  }
  bins_.sample_if(outputs.idle && !reads_.empty(), Situation::kIdleWhileReading);
}

void Checker::check_done(WarpMask done) {
  for (const unsigned number : isa::each_bit(done)) {
    Warp& warp = warps_[number];
    if (!warp.is_live()) throw RtlError("warp_done_o names slot {}, which has no warp", number);
    if (!warp.has_exited() || warp.in_flight != 0) {
      throw RtlError("warp_done_o names {}, with {} in flight", where(warp), warp.in_flight);
    }
    warp = {};
    last_progress_ = now_;
  }
}

void Checker::check_progress() const {
  if (now_ - last_progress_ <= kLongestStandstill) return;
  const auto stuck = std::ranges::find_if(warps_, &Warp::is_live);
  if (stuck == warps_.end()) return;
  throw RtlError("nothing has come for {} clocks of {}, with {} in flight and {} reads unanswered",
                 kLongestStandstill, where(*stuck), stuck->in_flight, reads_.size());
}

void Checker::check_read(const sm_pins::LineRead& read) {
  if (std::ranges::count(reads_, read.id, &sm_pins::LineRead::id) != 0) {
    throw RtlError("read_o has the id {}, whose last read is not yet answered", read.id.index);
  }
  reads_.push_back(read);
  if (read.id.client == sm_pins::Client::kInstructions) {
    bins_.sample_if(!code_read_.insert(read.line).second, Situation::kCodeEvicted);
  }
}

// ---- An instruction ----

Awaits Checker::check_issue(unsigned scheduler, const sm_pins::Issued& issued) {
  const unsigned number = issued.ticket.warp;
  if (number >= shape_.warps || number % shape_.schedulers != scheduler ||
      !warps_[number].is_live()) {
    throw RtlError("scheduler {} issues for warp {}, but has no such warp", scheduler, number);
  }
  Warp& warp = warps_[number];
  if (warp.awaits != Awaits::kNothing) {
    throw RtlError("warp {} issues pc {:#x}, but must wait for {}", number, issued.action.pc,
                   text_of(warp.awaits));
  }
  if (warp.has_exited()) throw RtlError("an instruction issues for {}", where(warp));

  const Expected expected = decode(shape_, warp.context);
  if (const std::string text = differences(expected, issued); !text.empty()) {
    throw RtlError("issued_o[{}] differs from the golden model, for {}{}", scheduler, where(warp),
                   text);
  }
  if (expected.awaits == Awaits::kRetirement && warp.in_flight != 0) {
    throw RtlError("{} issues with {} in flight", where(warp), warp.in_flight);
  }
  if (uses_memory_port(isa::info(issued.action.op).op_class) &&
      ++issued_to_full_memory_[scheduler] > kMemorySlack) {
    throw RtlError("{} issues, though memory_full_i has been set for {} clocks", where(warp),
                   now_ - last_memory_free_);
  }
  check_hazards(warp, expected, issued.ticket);

  bins_.sample(expected, *warp.context.kernel);
  bins_.sample_if(++warp.in_flight == 64, Situation::kManyInFlight);
  ++warp.context.order;
  warp.context.pc += expected.awaits == Awaits::kRedirect ? 0 : 1;
  last_progress_ = now_;
  return warp.awaits = expected.awaits;
}

void Checker::check_hazards(Warp& warp, const Expected& expected, const sm_pins::Ticket& ticket) {
  const isa::Footprint footprint = isa::footprint(expected.instruction);
  for (const InFlight& earlier : warp.writers) {
    if (hazard_between(earlier.footprint, footprint)) {
      throw RtlError("{} issues, though it reads or writes the result of pc {:#x}, still in flight",
                     where(warp), earlier.pc);
    }
    if (ticket.holds_tag && ticket.tag == earlier.tag) {
      throw RtlError("{} has tag {}, which pc {:#x} holds", where(warp), ticket.tag, earlier.pc);
    }
  }
  if (ticket.holds_tag) warp.writers.push_back({warp.context.pc, ticket.tag, footprint});

  const std::optional<Hazard> waited = hazard_between(warp.last_retired, footprint);
  if (waited && now_ - warp.last_retired_at <= 4) bins_.sample(*waited);
  bins_.sample_if(warp.writers.size() + 2 >= shape_.write_entries,
                  Situation::kScoreboardNearlyFull);
}

// ---- Inputs ----

void Checker::start(const sm_pins::Start& start, const Kernel& kernel) {
  if (start.index == 0 && start.launch.new_code) {
    const auto is_reading = [&](sm_pins::Client client) {
      return std::ranges::any_of(reads_, [&](const sm_pins::LineRead& read) {
        return read.id.client == client && kernel.line(client, read.line);
      });
    };
    bins_.sample_if(is_reading(sm_pins::Client::kInstructions),
                    Situation::kCodeInvalidatedDuringRead);
    bins_.sample_if(is_reading(sm_pins::Client::kParameters),
                    Situation::kParametersInvalidatedDuringRead);
    bins_.sample_if(!start.alone, Situation::kInvalidatedBesideOtherWarps);
    code_read_.clear();
  }
  warps_[start.warp].context = {.kernel = &kernel,
                                .warp = start.warp,
                                .register_base = start.register_base,
                                .active = start.lanes};
  last_progress_ = now_;

  const auto is_of_another = [&](const Warp& w) {
    return w.is_live() && w.context.kernel != &kernel;
  };
  bins_.sample_if(std::ranges::any_of(warps_, is_of_another), Situation::kSeveralKernels);
  bins_.sample_if(std::ranges::all_of(warps_, &Warp::is_live), Situation::kEverySlotLive);
}

void Checker::follow_inputs(const Inputs& inputs) {
  const sm_pins::Retired* previous = nullptr;
  for (const auto& retired : inputs.retired) {
    if (!retired) continue;
    retire(*retired);
    bins_.sample_if(previous != nullptr && previous->warp == retired->warp,
                    Situation::kTwoOfAWarpRetire);
    previous = &*retired;
  }
  if (inputs.redirect) redirect(*inputs.redirect);
  for (const unsigned warp : isa::each_bit(inputs.resume)) warps_[warp].awaits = Awaits::kNothing;
  if (inputs.fill) {
    const auto read = std::ranges::find(reads_, inputs.fill->id, &sm_pins::LineRead::id);
    bins_.sample_if(read != reads_.begin(), Situation::kFillsOutOfOrder);
    reads_.erase(read);
  }
  if (!inputs.memory_full) {
    last_memory_free_ = now_;
    std::ranges::fill(issued_to_full_memory_, 0);
  }
  bins_.sample_if(now_ - last_memory_free_ == 16, Situation::kLongMemoryStall);
}

void Checker::retire(const sm_pins::Retired& retired) {
  Warp& warp = warps_[retired.warp];
  if (retired.holds_tag) {
    const auto writer = std::ranges::find(warp.writers, retired.tag, &InFlight::tag);
    warp.last_retired = writer->footprint;
    warp.last_retired_at = now_;
    warp.writers.erase(writer);
  }
  if (--warp.in_flight == 0 && warp.awaits == Awaits::kRetirement) warp.awaits = Awaits::kNothing;
}

void Checker::redirect(const sm_pins::Redirect& redirect) {
  Warp& warp = warps_[redirect.warp];
  warp.awaits = Awaits::kNothing;
  warp.context.pc = redirect.pc;
  warp.context.active = redirect.active;
  bins_.sample_if(warp.has_exited(), warp.in_flight != 0 ? Situation::kExitBeforeRetirement
                                                         : Situation::kExitAfterRetirement);
}

}  // namespace warpglass::benches::front_end
