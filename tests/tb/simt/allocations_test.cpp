#include "base/simt/allocations.h"

#include <random>

#include "tests/testing.h"

namespace warpglass::simt {

using isa::Space;
using testing::mentions;

TEST_CASE("an allocation holds exactly its own bytes") {
  Allocations memory(64 << 20);
  const std::uint64_t start = memory.allocate(10, Space::kGlobal, "x").value();
  CHECK(start % 256 == 0);
  CHECK(memory.holds(start, 10));
  CHECK_FALSE(memory.holds(start, 11));
  CHECK_FALSE(memory.holds(start - 1, 1));
  CHECK(memory.holds(start - 1, 1, kReadSlack));
  CHECK_FALSE(memory.holds(start + 10 + kReadSlack, 1, kReadSlack));
  CHECK_FALSE(memory.holds(-start, 1, kReadSlack));
  CHECK_THAT(memory.describe(start + 14), mentions("4 bytes past the end of x (10 bytes)"));

  CHECK_FALSE(memory.free(start + 1));
  CHECK(memory.free(start));
  CHECK_FALSE(memory.holds(start, 1, kReadSlack));
  CHECK_THAT(memory.describe(start), mentions("was freed"));
  CHECK_FALSE(memory.holds(memory.allocate(64, Space::kLocal, "").value(), 1));
}

TEST_CASE("allocations never touch and freed memory can all be used again") {
  Allocations memory(32 << 20);
  const std::uint64_t room = memory.free_bytes();
  std::mt19937 random(1);
  std::map<std::uint64_t, std::uint64_t> live;
  for (int step = 0; step < 5000; ++step) {
    const std::uint64_t bytes = 1 + random() % 30000;
    if (const auto start = memory.allocate(bytes, Space::kGlobal, "x")) live[*start] = bytes;
    const auto victim = live.lower_bound(random() % (96 << 20));
    if (victim == live.end()) continue;
    REQUIRE(memory.free(victim->first));
    live.erase(victim);
  }
  std::uint64_t end = 0;
  for (const auto& [start, bytes] : live) {
    REQUIRE(start > end);
    end = start + bytes;
    REQUIRE(memory.free(start));
  }
  CHECK(end <= 32 << 20);
  CHECK(memory.free_bytes() == room);
  CHECK(memory.allocate(room - (64 << 10), Space::kGlobal, "x").has_value());
  CHECK_FALSE(memory.allocate(~std::uint64_t{0}, Space::kGlobal, "x").has_value());
}

}  // namespace warpglass::simt
