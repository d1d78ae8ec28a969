#include "tb/benches/sm/lsu_harness.h"

#include <cstring>
#include <utility>

#include "base/support/errors.h"

namespace warpglass::benches::lsu {
namespace {

using units::kBitsOf;
using units::kRowBits;

constexpr unsigned kTokenBits = 8 * sizeof(Tokens);
constexpr unsigned kPlacesPastFull = 4;  // at least, for those that were issued before it rose

}  // namespace

Harness::Harness(const SmDut& dut, const Plan& plan, Result& result, Model& model, Bins& bins)
    : result_(result),
      model_(model),
      bins_(bins),
      queue_entries_(dut.shape.queue_entries),
      random_(~plan.seed),
      block_(dut.power_up(plan.seed), result),
      memories_(random_),
      checker_(model.memory(), memories_.memory()),
      operations_(block_, "operation"),
      spills_(block_, "spill"),
      answers_(block_, "answer"),
      results_(block_, "result"),
      early_(block_, "early"),
      lines_(block_, "line"),
      banks_(block_, "bank"),
      mailboxes_(block_, "mailbox"),
      start_valid_(block_.input("start_valid_i", 1)),
      start_(block_.input("start_i", kBitsOf<sm_pins::Start>)),
      operands_(block_.input("operands_i", 6 * kRowBits)),
      full_(block_.output("full_o", 1)),
      result_data_(block_.output("result_data_o", kRowBits)),
      early_data_(block_.output("early_data_o", kRowBits)),
      spilled_(block_.input("spill_data_i", kTokenBits)),
      spill_done_(block_.output("spill_done_o", 1)),
      spill_overflow_(block_.output("spill_overflow_o", 1)),
      filled_(block_.output("spill_data_o", kTokenBits)),
      line_data_(block_.output("line_data_o", kRowBits)),
      answer_data_(block_.input("answer_data_i", kRowBits)),
      bank_data_(block_.output("bank_data_o", kRowBits)),
      bank_words_(block_.input("bank_data_i", kRowBits)),
      access_valid_(block_.output("access_valid_o", 1)),
      access_(block_.output("access_o", kBitsOf<sm_pins::Access>)),
      access_addresses_(block_.output("access_addresses_o", 2 * kRowBits)),
      access_data_(block_.output("access_data_o", 4 * kRowBits)),
      events_(block_.output("events_o", kEvents)) {
  block_.require_all_inputs_driven();
  for (const char* channel : {"result", "early", "line", "bank"}) block_.watch_offers(channel);
}

void Harness::start(const sm_pins::Start& start) {
  bins_.sample(Situation::kWarpStartsMeanwhile, checker_.in_flight() != 0);
  model_.start(start);
  start_valid_.set(1);
  units::put(start_, start);
}

void Harness::offer(const Instruction& instruction) {
  offered_ = &checker_.expect(instruction, model_.execute(instruction));
  sm_pins::Operation operation{};
  operation.ticket = instruction.ticket;
  operation.action.target = sm_pins::Target::kMemory;
  operation.action.op = instruction.operation.opcode;
  operation.action.mods = instruction.operation.mods.bits();
  operation.action.immediate = instruction.offset;
  operation.action.active = instruction.ticket.lanes | random_.bits(kWarpSize);
  operations_.offer(operation);
  units::put_rows(operands_, instruction.operands);
}

void Harness::offer(const Transfer& transfer) {
  checker_.expect(transfer);
  spills_.offer(transfer.spill);
  const isa::Row other = noise(random_);  // a fill must not get its tokens from here
  std::memcpy(spilled_.words(), transfer.spill.is_fill ? other.data() : transfer.tokens.data(),
              sizeof(Tokens));
}

void Harness::clock() {
  drive();
  block_.settle();
  const bool takes_operation = operations_.passes(), takes_spill = spills_.passes(),
             takes_answer = answers_.passes();
  watch_queue();
  watch_memories();
  watch_results();
  if (checker_.in_flight() == 0 && !checker_.has_transfer()) last_progress_ = now();
  if (now() % 1024 == 0) {
    block_.check_progress(last_progress_, checker_.in_flight() == 0
                                              ? "spill_done_o"
                                              : "the end of " + checker_.describe_oldest());
  }
  block_.tick();

  start_valid_.set(0);
  if (takes_operation) operations_.withdraw();
  if (takes_spill) spills_.withdraw();
  if (takes_answer) answers_.withdraw();
}

void Harness::drive() {
  lines_.set_ready(line_stalls_.ready(random_, conditions.line_stalls, lines_.is_offering()));
  banks_.set_ready(bank_stalls_.ready(random_, conditions.bank_stalls, banks_.is_offering()));
  results_.set_ready(
      result_stalls_.ready(random_, conditions.result_stalls, results_.is_offering()));
  early_.set_ready(early_stalls_.ready(random_, conditions.result_stalls, early_.is_offering()));
  mailboxes_.set_ready(
      host_stalls_.ready(random_, conditions.host_stalls, mailboxes_.is_offering()));

  if (!answers_.is_offering() && memories_.has_answer(now())) {
    const Memories::Answer answer = memories_.next_answer();
    answered_ = answer.request;
    answers_.offer(answer.request.cookie);
    units::put_row(answer_data_, answer.row);
  }

  // The banks' words are good for one clock.
  if (bank_words_next_) {
    units::put_row(bank_words_, *bank_words_next_);
  } else if (bank_words_are_fresh_) {
    units::put_row(bank_words_, noise(random_));
  }
  bank_words_are_fresh_ = std::exchange(bank_words_next_, std::nullopt).has_value();
}

void Harness::watch_queue() {
  const bool refuses = operations_.is_offering() && !operations_.passes();
  bins_.sample(Situation::kQueueFull, is_full());
  bins_.sample(Situation::kQueueRefuses, refuses);
  if (!is_full()) taken_while_full_ = 0;
  if (is_full() && checker_.in_flight() < queue_entries_) {
    throw RtlError("full_o is set with only {} instructions in the unit", checker_.in_flight());
  }
  if (refuses && taken_while_full_ < kPlacesPastFull) {
    throw RtlError("it refuses an operation, having taken only {} since full_o rose",
                   taken_while_full_);
  }
  if (!operations_.passes()) return;
  offered_->taken_at = now();
  if (is_full()) ++taken_while_full_;
}

void Harness::watch_memories() {
  checker_.on_events(events_.get());
  if (access_valid_.get() != 0) {
    std::array<isa::Row, 2> addresses;
    std::array<isa::Row, 4> data;
    units::get_rows(access_addresses_, addresses);
    units::get_rows(access_data_, data);
    checker_.on_access(units::get<sm_pins::Access>(access_), addresses, data);
  }
  if (lines_.passes()) {
    const sm_pins::LineRequest request = lines_.value();
    checker_.on_request(request);
    const bool misses = random_.below(100) < conditions.misses;
    const unsigned spread = conditions.most_miss_clocks - conditions.least_miss_clocks;
    const unsigned clocks =
        misses ? conditions.least_miss_clocks + random_.below(spread + 1) : kHitClocks;
    memories_.take(request, units::get_row(line_data_), now() + clocks);
  }
  if (answers_.passes()) checker_.on_answer(answered_);
  if (banks_.passes()) {
    const sm_pins::BankRequest request = banks_.value();
    checker_.on_bank_pass(request);
    bank_words_next_ = memories_.take(request, units::get_row(bank_data_));
  }
  bins_.sample(Situation::kLineStalls, lines_.is_offering() && !lines_.passes());
  bins_.sample(Situation::kBankStalls, banks_.is_offering() && !banks_.passes());
  bins_.sample(Situation::kAnswerWaits, answers_.is_offering() && !answers_.passes());
}

void Harness::watch_results() {
  if (spill_done_.get() != 0) {
    Tokens tokens;
    std::memcpy(tokens.data(), filled_.words(), sizeof tokens);
    bins_.sample(checker_.on_transfer_done(spill_overflow_.get() != 0, tokens));
    last_progress_ = now();
  }
  if (mailboxes_.passes()) checker_.on_mailbox(mailboxes_.value());
  bins_.sample(Situation::kHostIsSlow, mailboxes_.is_offering() && !mailboxes_.passes());
  bins_.sample(Situation::kResultStalls, results_.is_offering() && !results_.passes());

  // An instruction's last result must come in a later clock than its early ones.
  const auto retired = results_.passes()
                           ? checker_.on_result(results_.value(), units::get_row(result_data_))
                           : std::nullopt;
  if (early_.passes() && checker_.on_result(early_.value(), units::get_row(early_data_))) {
    throw RtlError("an instruction retires by early_o");
  }
  if (!retired) return;
  bins_.sample(*retired);
  latency_ = now() - retired->taken_at;
  last_progress_ = now();
  ++result_.cases;
}

}  // namespace warpglass::benches::lsu
