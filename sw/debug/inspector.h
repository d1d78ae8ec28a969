// What the debugger shows of a stopped chip. It only reads, and so cannot change a cycle.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/support/lines.h"
#include "sc_models/chip/config.h"
#include "sc_models/trace/tracker.h"

namespace warpglass::debug {

using Arguments = std::span<const std::string>;

struct Focus {
  unsigned sm = 0, slot = 0, lane = 0;
};

// The views print to standard output, and throw InputError.
class Inspector {
 public:
  Inspector(const chip::Config& config, const trace::Tracker& tracker,
            const std::filesystem::path& directory);

  void note_issue(const trace::Track& warp, const trace::Event& issue, bool is_paired);

  std::uint64_t cycle() const;  // the hot clock that has just ended, counted across resets
  const trace::Track& focused() const { return tracker_.track(focus.sm, focus.slot); }
  const trace::Track& warp() const;  // the same, which must be resident
  std::uint32_t pc() const { return position_of(warp()).pc; }
  std::vector<const trace::Track*> resident_warps() const;

  void where(Arguments none = {});
  void warps(Arguments words);
  void list(Arguments words);
  void disassemble(Arguments words);
  void mask(Arguments none);
  void stack(Arguments none);
  void scoreboard(Arguments none);
  void counters(Arguments words);

  void print(Arguments words);
  void registers(Arguments none);
  void arguments(Arguments none);
  void memory(Arguments words);

  Focus focus;
  std::string failure;  // while the chip is stopped by one

 private:
  struct Issue {
    trace::Cycle end = 0;  // of its cycle
    isa::LaneMask lanes = 0;
    const simt::Decoded* first = nullptr;
    const simt::Decoded* second = nullptr;
  };
  // The instruction that a warp issues in this cycle, or else the one at which it waits.
  struct Position {
    std::uint32_t pc;
    isa::LaneMask lanes;
    const Issue* issue;
  };

  Position position_of(const trace::Track& track) const;
  void mention_writer(const isa::Footprint& used) const;
  std::uint64_t register_value(unsigned index, unsigned bytes, unsigned lane) const;
  isa::Address address_of(const std::string& word, unsigned register_bytes) const;
  void read(isa::Address address, std::span<std::uint8_t> bytes) const;

  const chip::Config& config_;
  const trace::Tracker& tracker_;
  SourceFiles sources_;
  std::vector<Issue> issues_;  // the last of each SM and slot
};

// "001c  FADD R0, R1, R2"
std::string describe(const trace::Track& warp, const simt::Decoded& instruction);

}  // namespace warpglass::debug
