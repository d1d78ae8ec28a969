// Drives the pins of rtl/sm/sm.sv: it offers what is queued for each channel, and tells a listener
// what passes. It computes nothing, and keeps no time of its own.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "base/support/counters.h"
#include "tb/pins/channel.h"
#include "tb/pins/sm_retirement.h"

namespace warpglass::sm_pins {

// What passed the memory port. Its line is virtual.
struct Request : MemoryRequest {
  isa::Row data;
  std::uint64_t number;  // counts the SM's requests
  std::uint32_t turn;    // of the instruction whose lanes it writes to global memory, or else 0

  // Of an atomic, whose lanes are owner.lanes: the words of `data` that hold a lane's operands,
  // and in the reply its old value.
  unsigned operand_words() const { return isa::words_of(atomic.data_type); }
  unsigned record_start(unsigned lane) const {
    return lane * operand_words() * (atomic.mode == isa::AtomicMode::kCas ? 2 : 1) % isa::kWarpSize;
  }
  // `which` is 0 for b, and 1 for c.
  std::uint64_t operand(unsigned lane, unsigned which) const;
  void put_old(isa::Row& reply, unsigned lane, std::uint64_t old) const;
};

// A TEX, with all its operands.
struct Lookup {
  const Flight* flight;  // lasts until it is answered
  Ticket ticket;
  std::array<std::array<isa::Row, 4>, 3> sources;
};

// Each of these three is to be answered once, at any later time.
class Listener : public RetirementListener {
 public:
  virtual void on_request(const Request& request) = 0;
  virtual void on_lookup(const Lookup& lookup) = 0;
  virtual void on_call(const Flight& sys) = 0;
  // The SM holds no block of the grid, and all that so many of them wrote has been acknowledged.
  virtual void on_grid_end(const simt::Grid& /*grid*/, std::uint64_t /*blocks*/) {}
};

class RtlSm {
 public:
  struct Backpressure {
    bool requests = false, lookups = false;  // the port is not ready
    bool texture_full = false;
    bool operator==(const Backpressure&) const = default;
  };

  // `module` is shape.design(), just after its reset.
  RtlSm(std::unique_ptr<units::Module> module, const Shape& shape, const simt::Seat& seat,
        const simt::Allocations& allocations, Listener& listener);

  // Each channel offers these in order, from the next clock on. The listener may call them.
  void launch(const Job& job) { jobs_.push_back(job); }
  void reply(const Request& request, const isa::Row& data);
  void answer(const Ticket& lookup, const std::array<isa::Row, 4>& texels);
  void finish_call() {
    call_ = Call::kServed;
    --unanswered_;
  }
  void hold_back(const Backpressure& wanted) { wanted_ = wanted; }

  // One clock, of which `now.clock` is the time in the events. Throws RtlError, which names it.
  void clock(const Time& now);
  // Until one of the five calls above, a clock would change nothing.
  bool is_idle() const;

  // It has work, and waits for no answer, yet it is idle or has long retired nothing; or one
  // instruction stays in flight while very many others retire. That is wrong RTL, unless the
  // checker finds a fault or a deadlock of the program's in the events so far.
  bool has_stopped() const;
  // It is busy, and has retired nothing for a while. If that goes on, it has stopped.
  bool may_have_stopped() const;
  RtlError stop_error(Clock now) const;

  RetirementReader& retirement() { return retirement_; }
  const RetirementReader& retirement() const { return retirement_; }
  std::vector<lockstep::SmEvent>& events() { return retirement_.events(); }
  bool is_empty() const { return jobs_.empty() && retirement_.is_empty() && grids_.empty(); }
  bool awaits_answers() const { return unanswered_ != 0; }

  // The RTL's own, in the order of events_t.
  // clang-format off
  enum Counter : unsigned {
    kIssue, kBankConflict, kTokenTransfer, kIcacheMiss, kIcacheFill, kParameterMiss,
    kSharedAccess, kSharedPass, kGlobalAccess, kGlobalRequest, kLocalAccess, kReplay,
    kHit, kMiss, kMergedMiss, kEviction, kWriteBack, kStall, kCounters
  };
  // clang-format on
  std::uint64_t count(Counter counter) const;
  // Adds them all, by the names that the modelled SM gives them.
  void report(trace::Counters& counters) const;

 private:
  enum class Call { kNone, kAsked, kServed };
  struct Reply {
    MemoryId id;
    isa::Row data;
  };
  struct Texels {
    Result result;
    isa::Row data;
  };
  struct Unflushed {
    const simt::Grid* grid;
    std::uint64_t blocks = 0;               // that were launched
    std::optional<std::uint64_t> requests;  // that had left when the last of them ended
  };

  bool drive();
  bool offer_launch();
  void read(Clock now);
  void pass_launch();
  void pass_request();
  void pass_lookup();
  void pass_call();
  void end_grids(Clock now);
  const Flight* oldest_flight() const;
  void look_for_lost_instruction(Clock now);

  const std::unique_ptr<units::Module> module_;
  const simt::Seat seat_;
  Listener& listener_;
  RetirementReader retirement_;
  const units::InputChannel<Launch> launch_;
  const units::Port inputs_valid_, inputs_ready_, inputs_row_;
  const units::OutputChannel<MemoryRequest> request_;
  const units::InputChannel<MemoryId> reply_;
  const units::OutputChannel<Operation> texture_;
  const units::InputChannel<Result> texels_;
  const units::OutputChannel<Mailbox> mailbox_;
  const units::Port request_data_, reply_data_, texture_operands_, texture_full_, texels_data_;
  const units::Port time_, counters_, idle_;

  std::deque<Job> jobs_;
  std::deque<isa::Row> inputs_;
  std::deque<Reply> replies_;
  std::deque<Texels> answers_;
  Lookup lookup_{};
  Call call_ = Call::kNone;
  Backpressure wanted_;
  std::optional<Backpressure> driven_;
  unsigned passed_ = 0;  // the input channels whose offer the last clock took

  std::uint64_t grids_seen_ = 0;
  std::vector<Unflushed> grids_;
  bool grids_may_end_ = false;
  std::uint64_t requests_ = 0;
  std::set<std::uint64_t> reads_, writes_;  // the numbers of those that have no reply yet
  std::uint64_t unanswered_ = 0;
  std::uint64_t progress_ = 0, barren_clocks_ = 0;
  struct Look {
    std::uint64_t progress = 0, requests = 0;
    Clock clock = 0;
  } last_look_, look_before_;
  bool has_lost_instruction_ = false;
};

}  // namespace warpglass::sm_pins
