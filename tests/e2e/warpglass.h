// Using the built `warpglass` as a user does.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/support/files.h"
#include "base/support/process.h"
#include "tests/testing.h"

namespace warpglass::testing {

using Words = std::vector<std::string>;

// Runs `warpglass WORDS...` in the root of the source tree, so that paths may be relative to it.
ProcessResult warpglass(const Words& words, const std::string& input = "");

struct RunResult : ProcessResult {
  std::string stats;  // the JSON; empty if none was written

  // The value at a JSON pointer, such as "/totals/cycles" or "/outcome".
  std::uint64_t number(const std::string& pointer) const;
  std::string text(const std::string& pointer) const;
};

// `warpglass run --stats FILE WORDS...`. A source is compiled only the first time, by the cache.
RunResult run(const Words& words);

// The same, for a program that checks itself: it must exit with 0, and print PASS last.
RunResult run_to_pass(const Words& words);

// "FILE:LINE" of the line of `source` that has this comment.
std::string place_of(const std::string& source, const std::string& comment);

}  // namespace warpglass::testing
