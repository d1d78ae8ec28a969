// Which other orders of a warp's paths the golden simulator will follow.
#include "tb/golden/reconvergence.h"
#include "tests/testing.h"

namespace warpglass::simt {
namespace {

TEST_CASE("either side of a branch may go first, but only whole and from its own place") {
  constexpr LaneMask kTaken = 0x0f, kOthers = 0xf0;
  const auto flow =
      Reconvergence::create(GENERATE(Divergence::kStack, Divergence::kIndependentThreads));
  flow->start(kTaken | kOthers);
  CHECK(!flow->switch_to(0, kTaken));
  flow->branch(kTaken, 10, 1);

  CHECK(!flow->switch_to(2, kOthers));
  CHECK(!flow->switch_to(1, 0x30));
  CHECK(!flow->switch_to(1, kOthers | 1));
  CHECK(!flow->switch_to(1, kOthers | kTaken));
  CHECK(flow->active() == kTaken);

  REQUIRE(flow->switch_to(1, kOthers));
  CHECK(flow->paths() ==
        std::vector<Path>{{1, kOthers, Path::State::kReady}, {10, kTaken, Path::State::kReady}});
  flow->exit(kOthers);
  CHECK(flow->pc() == 10);
  CHECK(flow->active() == kTaken);
}

}  // namespace
}  // namespace warpglass::simt
