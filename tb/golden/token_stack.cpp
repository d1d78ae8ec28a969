// Divergence before Volta: one program counter a warp, and a stack of tokens, each a mask and an
// address. When no lane is left running, the top token pops and its lanes run from its address.
//
//   SSY, PBK          push a token for the active lanes and the place where they will meet
//   a divergent BRA   pushes one for the lanes that fall through
//   SYNC              stops lanes; the SSY's token holds them
//   BRK               stops lanes, and keeps them off until the PBK's token pops
//
// One side of a branch therefore runs all the way to the join before the other starts, and a lane
// that spins on a lock can keep the lock's holder from ever running.
#include <algorithm>
#include <ranges>
#include <utility>

#include "tb/golden/reconvergence.h"

namespace warpglass::simt {
namespace {

class TokenStack final : public Reconvergence {
 public:
  void start(LaneMask lanes) override {
    pc_ = 0;
    active_ = live_ = lanes;
    broken_ = waiting_ = 0;
    tokens_.clear();
    spilled_ = 0;
    transfer_.reset();
  }

  void branch(LaneMask taken, std::uint32_t target, std::uint32_t others) override {
    if (taken != active_) push({Kind::kDivergence, others, active_ & ~taken});
    active_ = taken;
    pc_ = target;
  }

  void steer(const isa::Instruction& instruction, LaneMask lanes, std::uint32_t /*a*/) override {
    ++pc_;
    switch (instruction.opcode) {
      case isa::Opcode::SSY: return push({Kind::kSync, instruction.immediate, active_});
      case isa::Opcode::PBK: return push({Kind::kBreak, instruction.immediate, active_});
      case isa::Opcode::SYNC:
        if (!may_sync(tokens_.size())) {
          throw BadControlFlow("SYNC needs an SSY, with no PBK after it");
        }
        return stop(lanes);
      case isa::Opcode::BRK:
        if (!may_break(tokens_.size())) throw BadControlFlow("BRK needs a PBK");
        broken_ |= lanes;
        return stop(lanes);
      default: throw BadControlFlow("this chip has a stack of tokens, and no barrier registers");
    }
  }

  void exit(LaneMask lanes) override {
    ++pc_;
    live_ &= ~lanes;
    stop(lanes);
  }

  void wait(LaneMask /*lanes*/, LaneMask /*woken*/) override {
    ++pc_;
    waiting_ = std::exchange(active_, 0);
  }

  void wake(LaneMask /*lanes*/) override { active_ |= std::exchange(waiting_, 0); }

  // Only the other side of the innermost branch could.
  bool switch_to(std::uint32_t pc, LaneMask lanes) override {
    if (active_ == 0 || lanes == 0 || tokens_.size() == spilled_) return false;
    Token& other = tokens_.back();
    if (other.kind != Kind::kDivergence || other.pc != pc || other.lanes != lanes) return false;
    std::swap(other.pc, pc_);
    std::swap(other.lanes, active_);
    return true;
  }

  void finish_transfer(const TokenTransfer& done) override {
    transfer_.reset();
    if (!done.is_fill) {
      spilled_ += TokenTransfer::kTokens;
      return;
    }
    spilled_ -= TokenTransfer::kTokens;
    for (unsigned i = 0; i < TokenTransfer::kTokens; ++i) {
      const std::uint32_t place = done.words[2 * i];
      tokens_[spilled_ + i] = {Kind(place & kKindMask),
                               (place & ~(kMaySync | kMayBreak)) >> kKindBits,
                               done.words[2 * i + 1]};
    }
    stop(0);
  }

  bool lanes_wait_alone() const override { return false; }

  std::vector<Path> paths() const override {
    std::vector<Path> result;
    LaneMask unplaced = live_;
    const auto place = [&](std::uint32_t pc, LaneMask lanes, Path::State state) {
      if ((lanes & unplaced) != 0) result.push_back({pc, lanes & unplaced, state});
      unplaced &= ~lanes;
    };
    place(pc_, active_, Path::State::kReady);
    place(pc_, waiting_, Path::State::kWaiting);
    for (const Token& token : tokens_ | std::views::reverse) {
      place(token.pc, token.kind == Kind::kBreak ? token.lanes : token.lanes & ~broken_,
            token.kind == Kind::kDivergence ? Path::State::kReady : Path::State::kJoined);
    }
    return result;
  }

  std::vector<ReconvergenceEntry> entries() const override {
    constexpr std::array kNames = {"divergence", "SSY", "PBK"};
    std::vector<ReconvergenceEntry> result;
    for (const Token& token : tokens_ | std::views::reverse) {
      result.push_back({kNames.at(unsigned(token.kind)), token.lanes & live_, token.pc});
    }
    return result;
  }

 private:
  enum class Kind : std::uint32_t { kDivergence, kSync, kBreak };
  static constexpr unsigned kKindBits = 2, kKindMask = 3;  // below the address, in memory
  static constexpr std::uint32_t kMaySync = 1U << 30, kMayBreak = 1U << 31;  // above it

  struct Token {
    Kind kind;
    std::uint32_t pc;
    LaneMask lanes;
  };

  // How many of the lowest `depth` tokens reach up to the last of that kind.
  std::size_t innermost_of(Kind kind, std::size_t depth) const {
    while (depth != 0 && tokens_[depth - 1].kind != kind) --depth;
    return depth;
  }

  // With that many tokens. A token in memory carries both for the stack below it, since hardware
  // cannot search there.
  bool may_sync(std::size_t depth) const {
    return innermost_of(Kind::kSync, depth) > innermost_of(Kind::kBreak, depth);
  }
  bool may_break(std::size_t depth) const { return innermost_of(Kind::kBreak, depth) != 0; }

  // A full stack spills its oldest tokens at once, so that the next push always finds room.
  void push(const Token& token) {
    tokens_.push_back(token);
    if (tokens_.size() - spilled_ < isa::kStackTokens) return;
    transfer_ = {false, spilled_ * TokenTransfer::kWordsPerToken};
    for (unsigned i = 0; i < TokenTransfer::kTokens; ++i) {
      const Token& oldest = tokens_[spilled_ + i];
      transfer_->words[2 * i] = (may_break(spilled_ + i) ? kMayBreak : 0) |
                                (may_sync(spilled_ + i) ? kMaySync : 0) | oldest.pc << kKindBits |
                                unsigned(oldest.kind);
      transfer_->words[2 * i + 1] = oldest.lanes;
    }
  }

  void stop(LaneMask lanes) {
    active_ &= ~lanes;
    while (active_ == 0 && live_ != 0) {
      if (tokens_.empty()) throw BadControlFlow("no token is left for lanes that have not exited");
      if (tokens_.size() == spilled_) {
        transfer_ = {true, (spilled_ - TokenTransfer::kTokens) * TokenTransfer::kWordsPerToken};
        return;
      }
      const Token token = tokens_.back();
      tokens_.pop_back();
      if (token.kind == Kind::kBreak) broken_ &= ~token.lanes;
      active_ = token.lanes & live_ & ~broken_;
      pc_ = token.pc;
    }
  }

  // The spilled ones stay here too, for a debugger to show. A fill overwrites them from memory.
  std::vector<Token> tokens_;
  unsigned spilled_ = 0;
  LaneMask broken_ = 0;
  LaneMask waiting_ = 0;
};

}  // namespace

std::unique_ptr<Reconvergence> make_token_stack() { return std::make_unique<TokenStack>(); }

}  // namespace warpglass::simt
