// The bench of l1_cache. It plays the load/store unit, the block manager and the L2.
// l1_stimulus makes the traffic, and l1_checker judges the line requests. l1_shared_memory
// checks the banks, and l1_tally the events and the rates.
#include <algorithm>
#include <optional>
#include <vector>

#include "tb/benches/sm/clocked_block.h"
#include "tb/benches/sm/l1_checker.h"
#include "tb/benches/sm/l1_shared_memory.h"
#include "tb/benches/sm/l1_tally.h"
#include "tb/benches/sm/sm_bench.h"
#include "tb/pins/channel.h"

namespace warpglass::benches {
namespace l1 {
namespace {

using sm_pins::LineOp;
using sm_pins::MemoryOp;

enum StartBin { kNewSplit, kNewGrid, kNothingNew, kAmongRequests };

struct Pins {
  explicit Pins(ClockedBlock& block)
      : line(block, "line"),
        reply(block, "reply"),
        answer(block, "answer"),
        request(block, "request"),
        start_valid(block.input("start_valid_i", 1)),
        start(block.input("start_i", units::kBitsOf<sm_pins::Start>)),
        line_data(block.input("line_data_i", units::kRowBits)),
        reply_data(block.input("reply_data_i", units::kRowBits)),
        answer_data(block.output("answer_data_o", units::kRowBits)),
        request_data(block.output("request_data_o", units::kRowBits)),
        events(block.output("events_o", kEvents)) {
    block.watch_offers("answer");
    block.watch_offers("request");
  }

  units::InputChannel<sm_pins::LineRequest> line;
  units::InputChannel<sm_pins::MemoryId> reply;
  units::OutputChannel<sm_pins::Cookie> answer;
  units::OutputChannel<sm_pins::MemoryRequest> request;
  units::Port start_valid, start, line_data, reply_data;
  units::Port answer_data, request_data, events;
};

class Bench {
 public:
  Bench(const SmDut& dut, const Plan& plan, Result& result)
      : plan_(plan),
        result_(result),
        block_(dut.power_up(plan.seed), result),
        pins_(block_),
        shared_(block_),
        random_(Random(plan.seed).next()),
        stimulus_(dut.shape, random_.next()),
        l2_(plan.seed),
        checker_(l2_, plan.seed, dut.shape.mshrs, result.coverage),
        events_(result.coverage.add(
            "event", {"stall", "write_back", "eviction", "merged_miss", "miss", "hit"})),
        starts_(result.coverage.add("start", {"alone, new split", "alone, new grid",
                                              "alone, nothing new", "a new grid among requests"})) {
  }

  void run() {
    block_.require_all_inputs_driven();
    while (result_.cases < plan_.count) {
      start_alone();
      run_episode();
    }
  }

 private:
  // ---- Episodes ----

  // As the block manager does, it writes the new shared memory before it tells of the new split.
  void start_alone() {
    const sm_pins::Split old = split_;
    if (split_.shared_rows == 0 || random_.one_in(2)) split_ = stimulus_.next_split();
    episode_ = {};
    shared_.resize(split_.shared_rows);
    for (unsigned row = old.shared_rows; row < split_.shared_rows; ++row) {
      sm_pins::BankRequest pass{{}, {ones(64), ones(64)}};
      pass.rows.fill(static_cast<std::uint16_t>(row));
      shared_.offer(pass, random_line(random_));
      while (shared_.is_offering()) clock();
    }

    const bool new_grid = random_.one_in(2);
    starts_.hit(split_ != old ? kNewSplit : new_grid ? kNewGrid : kNothingNew);
    if (new_grid || split_ != old) {
      checker_.new_grid(block_.now());
      checker_.rewrite_local(random_.next());
    }
    announce(0, true, new_grid);
    clock();
  }

  void run_episode() {
    episode_ = stimulus_.next_episode(split_);
    tally_ = {};
    const Clock began = block_.now();
    for (unsigned i = 0; i < episode_.requests && result_.cases < plan_.count; ++i) {
      while (chance(episode_.gaps)) clock();
      send(stimulus_.next_request());
    }
    const Clock clocks = block_.now() - began;
    const bool flushes = random_.one_in(3);
    if (flushes) send(stimulus_.flush());

    episode_.passes = episode_.starts = 0;
    while (!checker_.is_quiet() || !l2_.is_quiet() || pins_.request.is_offering() ||
           shared_.is_offering())
      clock();
    for (const Clock since = block_.now(); !block_.is_idle(); clock()) {
      block_.check_progress(since, "idle_o, with nothing left to do,");
    }
    if (flushes) checker_.rewrite_local(random_.next());
    if (split_.l1_ways != 0) tally_.check_events();
    tally_.check_rates(episode_, split_, stimulus_.lines().size(), clocks);
  }

  void send(const Request& request) {
    request_ = request;
    offered_ = block_.now();
    pins_.line.offer(request.pins);
    put_line(pins_.line_data, request.data);
    while (request_) clock();
  }

  // ---- One clock ----

  bool chance(unsigned percent) { return random_.below(100) < percent; }

  void clock() {
    drive();
    block_.settle();
    observe_lines();
    observe_memory();
    shared_.observe();
    for (unsigned event = 0; event < kEvents; ++event) {
      const bool happens = pins_.events.field(event, 1) != 0;
      tally_.events[event] += happens ? 1 : 0;
      events_.hit_if(happens, event);
    }
    block_.tick();

    pins_.start_valid.set(0);
    if (!request_) pins_.line.withdraw();
    shared_.after_tick();
    if (request_) block_.check_progress(offered_, "line_ready_o");
    if (!checker_.is_quiet() && block_.now() % 1024 == 0) {
      block_.check_progress(checker_.oldest_taken(), "the answer to " + checker_.describe_oldest());
    }
  }

  void drive() {
    const Clock now = block_.now();
    if (chance(episode_.stamps)) {
      const std::uint64_t line = random_.pick(stimulus_.lines());
      if (is_contended(line)) l2_.stamp(line, now);
    }
    // Only the first warp of a block may have any effect.
    if (chance(episode_.starts)) {
      const unsigned index = random_.one_in(2) ? 0 : 1U << random_.below(5);
      const bool new_grid = random_.one_in(2);
      announce(index, index != 0, new_grid);
      if (index == 0 && new_grid) checker_.new_grid(now);
      starts_.hit_if(index == 0 && new_grid, kAmongRequests);
    }
    if (!shared_.is_offering() && chance(episode_.passes)) {
      shared_.offer(stimulus_.next_pass(split_.shared_rows), random_line(random_));
    }

    l2_.work(now);
    if (const MockL2::Transaction* reply = l2_.reply(now)) {
      pins_.reply.offer(reply->request.id);
      put_line(pins_.reply_data, reply->data);
    } else {
      pins_.reply.withdraw();
    }
    pins_.answer.set_ready(
        answer_stalls_.ready(random_, episode_.answer_stalls, pins_.answer.is_offering()));
    pins_.request.set_ready(
        port_stalls_.ready(random_, episode_.port_stalls, pins_.request.is_offering()));
  }

  void announce(unsigned index, bool alone, bool new_grid) {
    sm_pins::Start start{};
    start.launch.split = split_;
    start.launch.new_grid = new_grid;
    start.index = index;
    start.alone = alone;
    units::put(pins_.start, start);
    pins_.start_valid.set(1);
  }

  void observe_lines() {
    if (request_ && pins_.line.passes()) {
      ++tally_.requests;
      tally_.longest_wait = std::max(tally_.longest_wait, block_.now() - offered_);
      tally_.local_stores += request_->pins.op == LineOp::kStoreLocal ? 1 : 0;
      tally_.cached_loads += request_->pins.op == LineOp::kLoad ? 1 : 0;
      tally_.uncached_loads += request_->pins.op == LineOp::kLoadUncached ? 1 : 0;
      checker_.request(*request_, block_.now());
      request_.reset();
    }
    if (pins_.answer.passes()) {
      checker_.answer(pins_.answer.value(), get_line(pins_.answer_data), block_.now());
      ++result_.cases;
    }
  }

  void observe_memory() {
    const Clock now = block_.now();
    if (const MockL2::Transaction* reply = l2_.reply(now)) {
      block_.check_progress(reply->done, "reply_ready_o");
      if (pins_.reply.passes()) {
        checker_.replied(*reply);
        l2_.pop_reply();
      }
    }
    if (!pins_.request.passes()) return;
    const sm_pins::MemoryRequest request = pins_.request.value();
    const Line data = get_line(pins_.request_data);
    checker_.sent(request, data, now);
    l2_.take(request, data, episode_.l2_delay, now);
    if (request.op == MemoryOp::kRead) {
      ++tally_.reads;
      const std::vector<std::uint64_t>& lines = stimulus_.lines();  // none before the first episode
      tally_.hot_reads += !lines.empty() && request.line == lines.front() ? 1 : 0;
    }
    tally_.write_backs += request.op == MemoryOp::kWrite && is_local(request.line) ? 1 : 0;
  }

  const Plan& plan_;
  Result& result_;
  ClockedBlock block_;
  Pins pins_;
  SharedMemory shared_;
  Random random_;
  Stimulus stimulus_;
  MockL2 l2_;
  Checker checker_;
  Stalls answer_stalls_, port_stalls_;

  sm_pins::Split split_{};
  Episode episode_;
  Tally tally_;
  std::optional<Request> request_;  // on offer,
  Clock offered_ = 0;               // since then
  CoverPoint &events_, &starts_;
};

}  // namespace
}  // namespace l1

extern const SmBench kL1CacheBench = {
    "l1_cache", "requests", 300'000,
    [](const sm_pins::Shape& shape) {
      return shape.design("l1_cache", {"ArrayRows", "L1Sets", "L1Ways", "Mshrs"});
    },
    [](const SmDut& dut, const Plan& plan, Result& result) { l1::Bench(dut, plan, result).run(); }};

}  // namespace warpglass::benches
