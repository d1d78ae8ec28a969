// The bench of block_manager. It launches blocks of all sizes, ends their warps at random, and has
// residency_checker judge what the block manager does.
#include <algorithm>
#include <deque>
#include <optional>

#include "base/support/errors.h"
#include "tb/benches/sm/clocked_block.h"
#include "tb/benches/sm/residency_checker.h"
#include "tb/benches/sm/sm_bench.h"
#include "tb/pins/channel.h"

namespace warpglass::benches {
namespace {

constexpr unsigned kPhaseBlocks = 40;

struct Pins {
  Pins(ClockedBlock& block, unsigned warps)
      : launch(block, "launch"),
        bank(block, "bank"),
        inputs_valid(block.input("inputs_valid_i", 1)),
        inputs_ready(block.output("inputs_ready_o", 1)),
        inputs(block.input("inputs_i", units::kRowBits)),
        outputs_valid(block.output("outputs_valid_o", 1)),
        outputs(block.output("outputs_o", units::kRowBits)),
        end_valid(block.output("block_end_valid_o", 1)),
        end(block.output("block_end_o", sm_pins::kBlockBits)),
        start_valid(block.output("start_valid_o", 1)),
        start(block.output("start_o", units::kBitsOf<sm_pins::Start>)),
        warp_done(block.input("warp_done_i", warps)),
        bank_data(block.output("bank_data_o", units::kRowBits)),
        bank_words(block.input("bank_data_i", units::kRowBits)) {
    block.require_all_inputs_driven();
    block.watch_offers("bank");
  }

  units::InputChannel<sm_pins::Launch> launch;
  units::OutputChannel<sm_pins::BankRequest> bank;
  units::Port inputs_valid, inputs_ready, inputs, outputs_valid, outputs, end_valid, end;
  units::Port start_valid, start, warp_done, bank_data, bank_words;
};

// The most that a block of this phase asks for, and how the rest of the SM behaves.
struct Phase {
  unsigned blocks_left = 0;
  unsigned split_rows = 0, warps = 0, registers = 0, shared_rows = 0;
  unsigned stall_percent = 0, launch_odds = 1;
  unsigned end_odds = 0;  // 0: no warp ends until the SM is full
};

class BlockManagerBench {
 public:
  BlockManagerBench(const SmDut& dut, const Plan& plan, Result& result)
      : result_(result),
        shape_(dut.shape),
        random_(plan.seed),
        block_(dut.power_up(plan.seed), result),
        pins_(block_, shape_.warps),
        checker_(shape_, random_, result.coverage) {}

  void clock() {
    drive();
    block_.settle();
    const std::optional<isa::Row> read = observe();
    block_.tick();
    // The words are there for one clock only.
    units::put_row(pins_.bank_words, read.value_or(isa::Row{0xbad}));
    if (!checker_.is_empty() || offer_) block_.check_progress(last_news_, "a start or an end");
  }

 private:
  void next_phase() {
    const unsigned split_rows = std::min(shape_.array_rows, 2047U) * random_.pick({1, 3, 4}) / 4;
    phase_ = {.blocks_left = kPhaseBlocks,
              .split_rows = split_rows,
              .warps = std::min(shape_.warps, random_.pick({1U, 4U, 12U, 32U})),
              .registers = random_.pick({8U, 24U, 64U, 254U}),
              .shared_rows = split_rows / random_.pick({1, 3, 8, 40}),
              .stall_percent = random_.pick({0U, 0U, 50U}),
              .launch_odds = random_.pick({1U, 1U, 40U}),
              .end_odds = random_.pick({0U, 0U, 2U, 30U})};
  }

  // Any block that fits an empty SM.
  ResidencyChecker::Job make_job() {
    ResidencyChecker::Job job{};
    auto randomize = [this]<typename Number>(Number& field, unsigned bits) {
      field = static_cast<Number>(random_.bits(bits));
    };
    units::each_field(job.launch, 0, randomize);

    const unsigned warps = 1 + random_.below(phase_.warps);
    const unsigned in_one_file = (warps + shape_.schedulers - 1) / shape_.schedulers;
    const unsigned pairs = std::min(phase_.registers, shape_.registers / in_one_file) / 2;
    const unsigned rows = random_.one_in(4) ? 0 : random_.below(phase_.shared_rows + 1);
    const auto less_by = [this](unsigned limit) {
      return random_.one_in(2) ? random_.below(limit) : 0;
    };
    job.launch.threads = warps * isa::kWarpSize - less_by(isa::kWarpSize);
    job.launch.registers = 2 * std::max(pairs - less_by(pairs), 1U);
    job.launch.shared_bytes =
        rows == 0 ? 0 : rows * sm_pins::kLineBytes - less_by(sm_pins::kLineBytes);
    job.launch.exchange_rows = random_.one_in(3) ? random_.below(rows + 1) : 0;
    job.launch.split.shared_rows = phase_.split_rows;
    job.inputs.resize(job.launch.exchange_rows);
    for (isa::Row& row : job.inputs) {
      for (std::uint32_t& word : row) word = static_cast<std::uint32_t>(random_.next());
    }
    return job;
  }

  void drive() {
    if (phase_.blocks_left == 0 && !offer_ && checker_.is_empty()) next_phase();
    if (!offer_ && phase_.blocks_left != 0 && random_.one_in(phase_.launch_odds)) {
      --phase_.blocks_left;
      offer_ = make_job();
      pins_.launch.offer(offer_->launch);
    }
    if (!offer_) pins_.launch.withdraw();

    offers_input_ =
        offers_input_ || (!inputs_.empty() && random_.below(100) >= phase_.stall_percent);
    pins_.inputs_valid.set(offers_input_ ? 1 : 0);
    if (offers_input_) units::put_row(pins_.inputs, inputs_.front());

    pins_.bank.set_ready(stalls_.ready(random_, phase_.stall_percent, pins_.bank.is_offering()));
    const std::uint64_t done =
        ends_warps() ? checker_.running() & random_.next() & random_.next() : 0;
    pins_.warp_done.set(done);
    checker_.finish_warps(done);
  }

  // If no warp ends while a launch has room, then a block manager that does not see the room hangs.
  bool ends_warps() {
    if (phase_.end_odds != 0) return random_.one_in(phase_.end_odds);
    if (!random_.one_in(8)) return false;
    return checker_.has_waiting() ? !checker_.has_room() : phase_.blocks_left == 0 && !offer_;
  }

  // Returns what shared memory reads.
  std::optional<isa::Row> observe() {
    if (offer_ && pins_.launch.passes()) {
      checker_.launch(*offer_);
      inputs_.insert(inputs_.end(), offer_->inputs.begin(), offer_->inputs.end());
      offer_.reset();
    }
    if (offers_input_ && pins_.inputs_ready.get() != 0) {
      inputs_.pop_front();
      offers_input_ = false;
    }
    if (pins_.outputs_valid.get() != 0) checker_.output(units::get_row(pins_.outputs));
    if (pins_.end_valid.get() != 0) {
      checker_.end(static_cast<unsigned>(pins_.end.get()));
      last_news_ = block_.now();
      ++result_.cases;
    }
    if (pins_.start_valid.get() != 0) {
      checker_.start(units::get<sm_pins::Start>(pins_.start));
      last_news_ = block_.now();
    }
    if (!pins_.bank.passes()) return {};
    return checker_.pass(pins_.bank.value(), units::get_row(pins_.bank_data));
  }

  Result& result_;
  sm_pins::Shape shape_;
  Random random_;
  ClockedBlock block_;
  Pins pins_;
  ResidencyChecker checker_;
  Stalls stalls_;
  Phase phase_;
  std::optional<ResidencyChecker::Job> offer_;
  std::deque<isa::Row> inputs_;
  bool offers_input_ = false;
  std::uint64_t last_news_ = 0;
};

}  // namespace

extern const SmBench kBlockManagerBench = {
    "block_manager", "blocks", 6'000,
    [](const sm_pins::Shape& shape) {
      return shape.design("block_manager", {"Schedulers", "Warps", "Blocks", "Registers"});
    },
    [](const SmDut& dut, const Plan& plan, Result& result) {
      for (BlockManagerBench bench(dut, plan, result); result.cases < plan.count;) bench.clock();
    }};

}  // namespace warpglass::benches
