// Which launches a timed engine leaves to the functional one.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/support/text.h"

namespace warpglass::chip {

// An item is a launch's number, counted from 1; a range such as 3-7 or 3-; or part of a kernel's
// name.
struct LaunchChoice {
  std::vector<std::string> fast_forward;
  std::vector<std::string> detail;  // if there are any, all others are fast-forwarded

  bool empty() const { return fast_forward.empty() && detail.empty(); }

  bool skips(std::uint64_t number, const std::string& kernel) const {
    const auto matches = [&](const std::string& item) {
      const std::optional<NumberRange> range = parse_range(item);
      return range ? range->first <= number && number <= range->last
                   : kernel.find(item) != std::string::npos;
    };
    return std::ranges::any_of(fast_forward, matches) ||
           (!detail.empty() && std::ranges::none_of(detail, matches));
  }
};

}  // namespace warpglass::chip
