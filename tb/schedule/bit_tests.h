// An unrolled loop over the members of a set tests one bit after another, and most are clear.
#pragma once

#include <vector>

#include "tb/schedule/code.h"

namespace warpglass::schedule {

// Puts each row of tests of one word's bits, and each few of those, under one test of them all.
std::vector<Statement> with_bit_tests_grouped(std::vector<Statement> statements);
void group_bit_tests(std::vector<Logic>& logic);

}  // namespace warpglass::schedule
