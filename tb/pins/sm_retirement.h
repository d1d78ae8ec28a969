// Reads the retirement port of rtl/sm/sm.sv, and makes the retirement checker's events of it.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "base/simt/allocations.h"
#include "base/support/errors.h"
#include "tb/loader/module.h"
#include "tb/lockstep/retirement.h"
#include "tb/pins/sm_launch.h"
#include "tb/pins/sm_shape.h"

namespace warpglass::sm_pins {

using lockstep::Clock;

// An instruction, from when a unit takes it until it retires.
struct Flight {
  simt::Warp* warp;
  const simt::Decoded* instruction;  // the kernel's last, if the PC is wild
  lockstep::Retirement record;       // so far
};

// Each block and warp here is a stand-in: it gives a name, a place and a count of work to what runs
// in the RTL, and executes nothing. It is at the PC of the last instruction that a unit took.
class RetirementListener {
 public:
  virtual ~RetirementListener() = default;

  virtual void on_new_place(simt::Block& /*block*/) {}  // it has been made, and never started
  virtual void on_start(simt::Warp& /*warp*/) {}
  virtual void on_take(const Flight& /*flight*/) {}
  virtual void on_access(const Flight& /*flight*/) {}  // its addresses are known
  virtual void on_retire(const Flight& /*flight*/) {}
  // A shader's outputs are in its exchange by now.
  virtual void on_block_end(simt::Block& /*block*/, simt::Exchange* /*exchange*/) {}
};

// Whatever makes no sense on the pins is an RtlError, which names neither the cycle nor the SM.
class RetirementReader {
 public:
  RetirementReader(units::Module& module, const Shape& shape, const simt::Seat& seat,
                   const simt::Allocations& allocations, RetirementListener& listener);

  // The launch port has taken this job.
  void expect(const Job& job) { launched_.push_back(job); }

  // Both come before each clock's edge. An instruction that retires in this clock can still be
  // found between the two.
  void read_takes(Clock now) {
    if (taken_valid_.get() != 0) take_all(now);
    if (access_valid_.get() != 0) read_access();
  }
  // Returns whether a block has ended.
  bool read_results(Clock now) {
    if (written_valid_.get() != 0) write_all(now);
    if (outputs_valid_.get() != 0) outputs_.push_back(units::get_row(outputs_row_));
    const bool ends = end_valid_.get() != 0;
    if (ends) end_block(now);
    if (start_valid_.get() != 0) start_warp(now);
    return ends;
  }
  void end_grid(std::uint64_t id, Clock now) { send(lockstep::GridEnd{now, id}); }

  // Null unless it is in flight.
  const Flight* find(unsigned slot, std::uint32_t order) const;
  // `what` is said of it if it is not.
  const Flight& flight(unsigned slot, std::uint32_t order, const char* what) const;
  const std::map<std::uint32_t, Flight>& in_flight(unsigned slot) const {
    return slots_[slot].flights;
  }

  const std::vector<simt::Block*>& blocks() const { return blocks_; }
  bool is_empty() const { return blocks_.empty() && launched_.empty(); }
  bool holds(const simt::Grid& grid) const;  // a block of it has been launched, and has not ended
  // Grows with each warp that starts, and each instruction that retires.
  std::uint64_t progress() const { return progress_; }
  // The owner empties this.
  std::vector<lockstep::SmEvent>& events() { return events_; }

 private:
  struct Slot {
    simt::Warp* warp = nullptr;
    unsigned register_base = 0;
    std::map<std::uint32_t, Flight> flights;  // by order
  };
  struct Place {
    std::unique_ptr<simt::Block> block;
    std::uint64_t slots = 0;  // none while it is free
    std::size_t exchanged = 0;
  };

  void start_warp(Clock now);
  void take_all(Clock now);
  void take(const Operation& operation, Clock now);
  void read_access();
  void write_all(Clock now);
  void write(const Result& result, unsigned port, Clock now);
  void end_block(Clock now);
  Slot& slot_at(unsigned slot, const char* what);
  Flight& own_flight(unsigned slot, std::uint32_t order, const char* what);
  void send(lockstep::SmEvent&& event) {
    (held_.empty() ? events_ : held_).push_back(std::move(event));
  }

  const unsigned schedulers_;
  const simt::Seat seat_;
  const simt::Allocations& allocations_;
  RetirementListener& listener_;
  const units::Port start_valid_, start_, taken_valid_, taken_;
  const units::Port access_valid_, access_, addresses_, stored_;
  const units::Port written_valid_, written_, written_data_;
  const units::Port outputs_valid_, outputs_row_, end_valid_, end_;

  std::deque<Job> launched_;  // whose first warp has not started
  std::vector<Slot> slots_;
  std::vector<Place> places_;
  std::vector<simt::Block*> blocks_;
  std::vector<isa::Row> outputs_;
  std::uint32_t turns_ = 0;
  std::uint64_t progress_ = 0;
  // A block's start is complete only with its last warp's, and what follows it waits here.
  std::vector<lockstep::SmEvent> held_;
  std::vector<lockstep::SmEvent> events_;
};

}  // namespace warpglass::sm_pins
