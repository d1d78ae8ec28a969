// Sharing out independent pieces of work.
#pragma once

#include <cstddef>
#include <functional>

namespace warpglass {

// Those that this process may run on.
unsigned usable_cores();

// Calls work(0) to work(count - 1), starting them in order. Once one has thrown, no more start, and
// the failure with the lowest number is thrown again here.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work,
                          unsigned threads = usable_cores());

}  // namespace warpglass
