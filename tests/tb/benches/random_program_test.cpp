// The programs of `verify sm`, on the golden simulator alone.
#include "tb/benches/sm/whole/random_program.h"

#include <string>

#include "tb/benches/random.h"
#include "tb/benches/sm/whole/device_image.h"
#include "tests/testing.h"

namespace warpglass::benches {
namespace {

constexpr std::uint64_t kLongestProgram = 1'000'000;

bool runs_to_its_end(const ProgramText& program, const sm_pins::Shape& shape) {
  return DeviceImage({"random.sass", program.text()}, shape).run_on_golden(kLongestProgram);
}

TEST_CASE("a random program assembles, does not fault, and ends") {
  sm_pins::Shape small = {.schedulers = 1, .warps = 5, .blocks = 2, .registers = 64, .banks = 2};
  small.fp64.lanes = small.fp16.lanes = 0;
  small.array_rows = 16, small.l1_sets = 4, small.l1_ways = 2;
  for (std::uint64_t seed = 1; seed <= 200; ++seed) {
    const sm_pins::Shape shape = seed % 4 == 0 ? small : sm_pins::Shape{};
    CAPTURE(seed);
    CHECK(runs_to_its_end(random_program(seed, shape), shape));
  }
}

TEST_CASE("a random program is still sound with any of its pieces cut out") {
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    ProgramText program = random_program(seed, {});
    const std::size_t before = program.instructions();
    Random random(seed);
    for (const ProgramText::Piece piece : program.pieces()) {
      const bool is_first_kernel = piece.begin == 0;
      if (!is_first_kernel && random.one_in(3)) program.cut(piece);
    }
    CAPTURE(seed);
    CHECK(program.instructions() < before);
    CHECK(runs_to_its_end(program, {}));
  }
}

TEST_CASE("a seed always gives the same program, and another seed another") {
  CHECK(random_program(7, {}).text() == random_program(7, {}).text());
  CHECK(random_program(7, {}).text() != random_program(8, {}).text());
}

}  // namespace
}  // namespace warpglass::benches
