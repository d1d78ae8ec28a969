// Which lanes of a warp run next, and where: how they part at a branch and meet again. The
// compiler says where, by the instructions of the chip's mechanism; docs/isa.md gives their rules.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/isa/instruction.h"
#include "base/isa/lanes.h"
#include "base/isa/target.h"

namespace warpglass::simt {

using isa::Divergence;
using isa::LaneMask;

// Lanes that share a program counter.
struct Path {
  enum class State {
    kReady,
    kJoined,   // at a join, until the other lanes reach it
    kWaiting,  // just past a BAR or a WARPSYNC, until it completes
  };
  std::uint32_t pc;
  LaneMask lanes;
  State state;

  bool operator==(const Path&) const = default;
};

// A token or a barrier register, as a debugger shows it.
struct ReconvergenceEntry {
  std::string name;
  LaneMask lanes;
  std::optional<std::uint32_t> pc;
};

// Tokens on their way between the stack and the warp's local memory.
struct TokenTransfer {
  static constexpr unsigned kTokens = 4, kWordsPerToken = 2, kWords = kTokens * kWordsPerToken;

  bool is_fill;
  unsigned first_word;  // in the room that the stack has there
  std::array<std::uint32_t, kWords> words;
};

// Machine code that breaks the mechanism's rules, which the compiler's never does.
struct BadControlFlow : std::runtime_error {
  using runtime_error::runtime_error;
};

// Each call but wake(), switch_to() and finish_transfer() ends the instruction at pc(). Active
// lanes that it does not name go on to the next instruction.
class Reconvergence {
 public:
  static std::unique_ptr<Reconvergence> create(Divergence kind);
  virtual ~Reconvergence() = default;

  std::uint32_t pc() const { return pc_; }
  LaneMask active() const { return active_; }  // 0 while no lane can run
  LaneMask live() const { return live_; }      // not yet exited

  void advance() { ++pc_; }

  virtual void start(LaneMask lanes) = 0;
  // `taken` go to `target` now, and the other active lanes to `others` later.
  virtual void branch(LaneMask taken, std::uint32_t target, std::uint32_t others) = 0;
  // One of the mechanism's own instructions. `a` is that source, in the lowest of `lanes`.
  virtual void steer(const isa::Instruction& instruction, LaneMask lanes, std::uint32_t a) = 0;
  virtual void exit(LaneMask lanes) = 0;
  // `lanes` wait, and in the same step `woken`, which may be among them, stop waiting.
  virtual void wait(LaneMask lanes, LaneMask woken = 0) = 0;
  // Never moves pc() while active() is not 0.
  virtual void wake(LaneMask lanes) = 0;

  // Runs these lanes from `pc` in place of the active ones, for following an SM that takes the
  // paths in another order. False, and nothing changes, unless they are a path that could run now.
  virtual bool switch_to(std::uint32_t pc, LaneMask lanes) = 0;

  // What BMOV reads.
  virtual LaneMask barrier(unsigned /*index*/) const { return 0; }

  // While there is one, the warp runs nothing: the engine moves the words, and then says so.
  const std::optional<TokenTransfer>& transfer() const { return transfer_; }
  virtual void finish_transfer(const TokenTransfer& /*done*/) {}

  // False if the whole warp stops whenever any of its lanes wait.
  virtual bool lanes_wait_alone() const = 0;

  // Every live lane, once; the active ones come first.
  virtual std::vector<Path> paths() const = 0;
  // The stack from its top, or the barrier registers that are in use.
  virtual std::vector<ReconvergenceEntry> entries() const = 0;
  // All that decides when other lanes get a turn, beside paths().
  virtual std::uint64_t turn_state() const { return 0; }

 protected:
  std::uint32_t pc_ = 0;
  LaneMask active_ = 0;
  LaneMask live_ = 0;
  std::optional<TokenTransfer> transfer_;
};

std::unique_ptr<Reconvergence> make_token_stack();
std::unique_ptr<Reconvergence> make_independent_threads();

inline std::unique_ptr<Reconvergence> Reconvergence::create(Divergence kind) {
  return kind == Divergence::kStack ? make_token_stack() : make_independent_threads();
}

}  // namespace warpglass::simt
