// A warp's architectural state: registers, predicates and program counters.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "base/simt/fault.h"
#include "base/simt/grid.h"
#include "tb/golden/observer.h"
#include "tb/golden/reconvergence.h"

namespace warpglass::simt {

// Where on the chip a warp runs.
struct Seat {
  unsigned sm, sms;
  unsigned slot, slots;
};

// The lanes that wait at a WARPSYNC, and the mask that each gave.
struct Rendezvous {
  LaneMask at_collective = 0;
  isa::Row masks;
};

// Of the predicates that threads gave the warp's last barrier, for B2R.
struct BarrierVotes {
  unsigned cast = 0, in_favour = 0;
};

class Warp {
 public:
  explicit Warp(Divergence divergence) : flow_(Reconvergence::create(divergence)) {}

  // Registers start as zeros, so that runs are deterministic.
  void start(Block& block, const Grid& grid, unsigned index, Seat seat);

  Block& block() const { return *block_; }
  const Grid& grid() const { return *grid_; }
  unsigned index() const { return index_; }  // in its block
  const Seat& seat() const { return seat_; }
  Reconvergence& flow() const { return *flow_; }
  Rendezvous& rendezvous() { return rendezvous_; }
  BarrierVotes& barrier_votes() { return barrier_votes_; }

  Observer& observer() const { return *observer_; }
  // Whether the observer hears of every instruction.
  void trace(bool on) { is_traced_ = on; }

  std::uint64_t issued() const { return issued_; }  // instructions, since it started

  // The instruction that the active lanes are at.
  const Decoded& next() const { return code_[flow_->pc()]; }

  // Counts the next instruction as executed; if it cannot change the flow, moves past it.
  void issue(Work& work) {
    const Decoded& instruction = next();
    ++work.warp_instructions;
    work.thread_instructions += std::popcount(flow_->active());
    ++issued_;
    if (is_traced_) [[unlikely]]
      observer_->on_issue(*this);
    if (instruction.kind != Decoded::Kind::kFlow) flow_->advance();
  }

  LaneMask predicate(isa::Predicate which) const {
    return which.negated ? ~predicates_[which.index] : predicates_[which.index];
  }

  // Copies as many rows as the operand is wide.
  void read(const Decoded& instruction, unsigned source, isa::Row* rows) const;
  void read(const Decoded& instruction, isa::Operands& operands) const;
  void write(const Decoded& instruction, LaneMask lanes, const isa::Row* rows, LaneMask predicate);

  const std::vector<isa::Row>& registers() const { return registers_; }
  const std::array<LaneMask, 8>& predicates() const { return predicates_; }

  // In device memory. Local memory is interleaved across the lanes by 32-bit word.
  std::uint64_t local_base() const {
    return grid_->local_base + (seat_.sm * seat_.slots + seat_.slot) * grid_->local_stride;
  }
  std::uint64_t local_address(unsigned lane, std::uint64_t offset) const {
    return local_base() + (offset / 4 * isa::kWarpSize + lane) * 4 + offset % 4;
  }

  Dim3 thread(unsigned lane) const { return grid_->threads.at(index_ * isa::kWarpSize + lane); }

  // "in kernel NAME, block (x,y,z), thread (x,y,z)"
  std::string who(unsigned lane) const;
  // "FILE:LINE: what", and on a second line who().
  std::string report(const Decoded& instruction, unsigned lane, const std::string& what) const;

 private:
  std::vector<isa::Row> registers_;
  std::array<LaneMask, 8> predicates_{};
  std::unique_ptr<Reconvergence> flow_;
  const Decoded* code_ = nullptr;
  Block* block_ = nullptr;
  const Grid* grid_ = nullptr;
  unsigned index_ = 0;
  Seat seat_{};
  std::uint64_t issued_ = 0;
  Observer* observer_ = nullptr;
  bool is_traced_ = false;
  Rendezvous rendezvous_;
  BarrierVotes barrier_votes_;
};

std::string to_string(Dim3 coordinates);

}  // namespace warpglass::simt
