// Each mechanism of divergence by itself, under the instructions that a compiler would give it.
#include "tb/golden/reconvergence.h"

#include <map>
#include <random>

#include "tests/testing.h"

namespace warpglass::simt {
namespace {

using isa::kAllLanes;
using isa::Opcode;

isa::Instruction steering(Opcode opcode, std::uint32_t target = 0, unsigned barrier = 0) {
  isa::Instruction instruction{{opcode, isa::Modifiers{.mode = barrier}}};
  instruction.immediate = target;
  return instruction;
}

// A random structured program, in which a lane's branches depend only on its own history.
struct RandomFlow {
  struct Step {
    enum { kSteer, kSkip, kLoop, kJump, kExit, kEnd } kind;
    std::uint32_t target;  // for a SYNC, its join
    isa::Instruction instruction = steering(Opcode::NOP);
  };

  void add_statements(unsigned depth) {
    for (unsigned count = 1 + random() % 3; count > 0; --count) {
      const unsigned choice = depth == 0 ? 3 + random() % 4 : random() % 4;
      if (choice < 3) add_region(depth, choice == 0);
      if (choice == 3) code.push_back({Step::kExit});
    }
  }

  void add_region(unsigned depth, bool is_loop) {
    const std::uint32_t opening = add_steering(has_stack ? Opcode::SSY : Opcode::BSSY, depth);
    std::vector<std::uint32_t> to_join;
    if (!is_loop) {
      code.push_back({Step::kSkip});
      add_statements(depth - 1);
      to_join.push_back(code.size());
      has_stack ? void(add_steering(Opcode::SYNC, 0)) : code.push_back({Step::kJump});
      code[opening + 1].target = code.size();
    }
    add_statements(depth - 1);
    if (is_loop) code.push_back({Step::kLoop, opening + 1});
    const std::uint32_t closing = add_steering(has_stack ? Opcode::SYNC : Opcode::BSYNC, depth);
    if (has_stack) to_join.push_back(closing);
    code[opening].instruction.immediate = code.size();
    for (const std::uint32_t pc : to_join) code[pc].target = has_stack ? code.size() : closing;
  }

  std::uint32_t add_steering(Opcode opcode, unsigned barrier) {
    code.push_back({Step::kSteer, std::uint32_t(code.size() + 1), steering(opcode, 0, barrier)});
    return code.size() - 1;
  }

  bool has_stack;
  std::mt19937 random;
  std::vector<Step> code;
};
using Step = RandomFlow::Step;

struct Thread {
  std::minstd_rand choices;
  std::vector<std::uint32_t> trace;

  bool takes(const Step& step, std::uint32_t pc) {
    trace.push_back(pc);
    if (step.kind == Step::kSkip) return choices() % 2 == 0;
    if (step.kind == Step::kLoop) return choices() % 8 != 0 && trace.size() < 500;
    return step.kind != Step::kExit || choices() % 128 == 0;
  }

  void run_alone(const std::vector<Step>& code) {
    for (std::uint32_t pc = 0;;) {
      const Step& step = code[pc];
      if (!takes(step, pc++)) continue;
      if (step.kind == Step::kExit || step.kind == Step::kEnd) return;
      pc = step.target;
    }
  }
};

// Local memory, as far as the stack uses it.
struct TokenRoom {
  void serve(Reconvergence& flow) {
    while (std::optional<TokenTransfer> transfer = flow.transfer()) {
      if (transfer->is_fill) transfer->words = words.at(transfer->first_word);
      words[transfer->first_word] = transfer->words;
      fills += transfer->is_fill ? 1 : 0;
      flow.finish_transfer(*transfer);
    }
  }

  std::map<unsigned, decltype(TokenTransfer::words)> words;
  unsigned fills = 0;
};

std::unique_ptr<Reconvergence> started(Divergence kind, LaneMask lanes) {
  auto flow = Reconvergence::create(kind);
  flow->start(lanes);
  return flow;
}

void steer(Reconvergence& flow, Opcode opcode, std::uint32_t target = 0) {
  flow.steer(steering(opcode, target), flow.active(), 0);
}

bool runs(const Reconvergence& flow, LaneMask lanes, std::uint32_t pc) {
  return flow.active() == lanes && flow.pc() == pc;
}

}  // namespace

TEST_CASE("each lane runs what it would run alone and all meet at the end") {
  const Divergence kind = GENERATE(Divergence::kStack, Divergence::kIndependentThreads);
  TokenRoom room;
  for (unsigned seed = 1; seed <= 100; ++seed) {
    RandomFlow program{kind == Divergence::kStack, std::mt19937(seed)};
    program.add_statements(4);
    program.code.push_back({Step::kEnd});
    std::array<Thread, 32> together, alone;
    for (unsigned lane = 0; lane < 32; ++lane) {
      together[lane].choices = alone[lane].choices = std::minstd_rand(program.random());
      alone[lane].run_alone(program.code);
    }

    for (const auto flow = started(kind, kAllLanes); flow->live() != 0; room.serve(*flow)) {
      const Step& step = program.code.at(flow->pc());
      LaneMask taken = 0;
      for (const unsigned lane : isa::each_bit(flow->active())) {
        if (together[lane].takes(step, flow->pc())) taken |= isa::lane_bit(lane);
      }
      if (step.kind == Step::kEnd) REQUIRE(flow->active() == flow->live());
      if (taken == 0) {
        flow->advance();
      } else if (step.kind == Step::kExit || step.kind == Step::kEnd) {
        flow->exit(taken);
      } else if (step.kind == Step::kSteer) {
        flow->steer(step.instruction, taken, 0);
      } else {
        flow->branch(taken, step.target, flow->pc() + 1);
      }
    }
    for (unsigned lane = 0; lane < 32; ++lane) REQUIRE(together[lane].trace == alone[lane].trace);
  }
  CHECK((room.fills != 0) == (kind == Divergence::kStack));
}

TEST_CASE("the taken side runs first and the sides meet at the SSY's address") {
  const auto flow = started(Divergence::kStack, 0xff);
  steer(*flow, Opcode::SSY, 9);
  flow->branch(0x0f, 5, 2);
  CHECK(runs(*flow, 0x0f, 5));
  steer(*flow, Opcode::SYNC);
  CHECK(runs(*flow, 0xf0, 2));
  steer(*flow, Opcode::SYNC);
  CHECK(runs(*flow, 0xff, 9));
  CHECK_THROWS_AS(steer(*flow, Opcode::SYNC), BadControlFlow);
  CHECK_THROWS_AS(steer(*flow, Opcode::BSSY), BadControlFlow);
}

TEST_CASE("lanes that break stay off until the PBK's token pops") {
  const auto flow = started(Divergence::kStack, 0xff);
  steer(*flow, Opcode::PBK, 20);
  steer(*flow, Opcode::SSY, 10);
  flow->steer(steering(Opcode::BRK), 0x03, 0);
  steer(*flow, Opcode::SYNC);
  CHECK(runs(*flow, 0xfc, 10));
  steer(*flow, Opcode::BRK);
  CHECK(runs(*flow, 0xff, 20));
}

TEST_CASE("a spilled token is what memory gives back") {
  const auto flow = started(Divergence::kStack, 0xff);
  TokenRoom room;
  for (unsigned i = 0; i < isa::kStackTokens; ++i, room.serve(*flow)) steer(*flow, Opcode::SSY, i);
  room.words.at(0)[1] = 0x0f;
  for (unsigned i = 0; i < isa::kStackTokens; ++i, room.serve(*flow)) steer(*flow, Opcode::SYNC);
  CHECK(runs(*flow, 0x0f, 0));
}

TEST_CASE("a barrier waits for its lanes, but not for those that break or exit") {
  const auto flow = started(Divergence::kIndependentThreads, 0xff);
  steer(*flow, Opcode::BSSY);
  flow->branch(0x0f, 5, 2);
  steer(*flow, Opcode::BSYNC);
  CHECK(runs(*flow, 0xf0, 2));
  flow->exit(0x80);
  flow->steer(steering(Opcode::BREAK), 0x40, 0);
  flow->branch(0x30, 5, 30);
  steer(*flow, Opcode::BSYNC);
  CHECK(runs(*flow, 0x3f, 6));
  CHECK(flow->barrier(0) == 0);
  CHECK_THROWS_AS(steer(*flow, Opcode::SSY), BadControlFlow);
}

TEST_CASE("every lane gets a turn while the others yield") {
  const auto flow = started(Divergence::kIndependentThreads, kAllLanes);
  for (unsigned lane = 0; lane < 31; ++lane) flow->branch(flow->active() << 1, 1, 100 * (lane + 1));
  LaneMask have_run = 0;
  for (unsigned yields = 0; yields < 32 * 9; ++yields) {
    have_run |= flow->active();
    steer(*flow, Opcode::YIELD);
  }
  CHECK(have_run == kAllLanes);
}

}  // namespace warpglass::simt
