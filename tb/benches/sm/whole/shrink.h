// Makes a failing program small, by delta debugging: it cuts pieces out, many at a time and then
// fewer, and keeps each cut after which the SM still fails.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "tb/benches/sm/sm_bench.h"

namespace warpglass::benches {

struct Shrunk {
  std::string text;
  std::size_t instructions, instructions_at_first;
  std::string failure;  // as the SM now fails, which may be in another way
};

// Of random_program(seed), which its messages call `name`. Nothing if that does not fail. It gives
// up after a fixed number of clocks, with what it has by then.
std::optional<Shrunk> shrink(const SmDut& dut, std::uint64_t seed, const std::string& name);

}  // namespace warpglass::benches
