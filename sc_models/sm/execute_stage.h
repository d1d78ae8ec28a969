// The SM's execution units: reads operands, clocks the pipelines, checks each result in lockstep as
// it leaves, and writes it back after the unit's delay.
//
// A warp passes through a unit in several beats, and latency runs from first beat to first beat.
// With no delay, a dependent instruction therefore starts one clock before the last beat of its
// operand exists. That is the bypass: early beats are written as they leave, and the dependent
// instruction reads its operands again on its second clock.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "sc_models/sm/issue_stage.h"
#include "sc_models/sm/pool.h"
#include "sc_models/units/library.h"

namespace warpglass::sm {

class ExecuteStage {
 public:
  ExecuteStage(const Config& config, const Ports& ports, units::Library& library, unsigned sm);

  // `active` is the warp's mask before the guard.
  void start(simt::Warp& warp, const simt::Decoded& instruction, isa::LaneMask active,
             unsigned port, Cycle now);

  // Opens a cycle: writes back what is due and releases it. Adds what is complete to `completed`.
  void write_back(IssueStage& issue, Cycle now, std::vector<simt::Party>& completed);

  // Closes a cycle: gives each unit that holds a job its hot clocks. Throws RtlError.
  void clock(Cycle now);

  Cycle next_event(Cycle now) const {
    return clocked_ != 0 || !rereads_.empty() ? now + 1 : next_due_;
  }

  void report(trace::Counters& counters) const;

 private:
  struct Pipe;

  struct Flight : units::Job {
    simt::Warp* warp;
    const simt::Decoded* instruction;
    isa::LaneMask unguarded;
    Pipe* pipe;
    Cycle due;       // of the release, and then of the write
    Cycle whole_at;  // when its last beat has left the unit
    bool bypassed;   // a dependent instruction may issue one cycle before that
    bool released;
    Flight* next;
  };

  struct Pipe {
    isa::Unit kind;
    unsigned lanes;
    Port port;
    std::string name;
    std::unique_ptr<units::ExecutionUnit> unit;  // made when first used
    Flight* oldest = nullptr;
    Flight* youngest = nullptr;
    Flight* next_to_leave = nullptr;  // the oldest that is still inside the unit
    Cycle free_at = 0;                // when the next job may start
    std::uint64_t instructions = 0, beats = 0;
  };

  void add_pipe(isa::Unit kind, unsigned lanes, Port port, bool is_shared, const std::string& name);
  std::uint64_t bit(const Pipe& pipe) const { return std::uint64_t{1} << (&pipe - pipes_.data()); }
  static void read_operands(Flight& flight);
  void enter(Flight& flight);
  void leave(Flight& flight, const units::Exit& exit, std::uint64_t hot_clock);
  [[noreturn]] void fail(const Flight& flight, unsigned lane, std::uint64_t hot_clock,
                         const std::string& what) const;

  const Config& config_;
  const Ports& ports_;
  units::Library& library_;
  units::Waves* const waves_;  // null unless this SM is recorded
  const unsigned sm_;
  const bool is_rtl_;
  const bool checks_;
  bool can_bypass_;

  std::vector<Pipe> pipes_;
  // One more than an index into pipes_, by scheduler, port and unit; 0 where there is none.
  std::array<std::array<std::array<std::uint8_t, 8>, isa::DispatchShape::kMaxPorts>,
             isa::DispatchShape::kMaxSchedulers>
      routes_{};
  std::uint64_t occupied_ = 0;  // pipes with a result still to write
  std::uint64_t clocked_ = 0;   // pipes with a job inside the unit
  Cycle next_due_ = memory::kNever;
  // By slot, the latest even and odd cycles in which it may issue before a result is whole.
  std::array<std::array<Cycle, 2>, isa::DispatchShape::kMaxWarps> bypassed_at_{};
  std::vector<Flight*> rereads_;
  Pool<Flight> flights_;
};

// The verilated units that an SM of this shape can ask for.
std::vector<units::Design> unit_designs(const Config& config);

}  // namespace warpglass::sm
