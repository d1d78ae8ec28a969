// Splits the lanes of a warp's access into requests, each for one line of device memory.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sc_models/memory/config.h"
#include "sc_models/memory/line.h"
#include "sc_models/memory/transaction.h"

namespace warpglass::memory {

struct LineRequest {
  std::uint64_t line;
  ByteMask bytes;  // that the lanes name
  Part part;
  SectorMask sectors;  // that a load asks for, which may be more
  // How many requests the hardware would count. Those for sectors of one line travel together.
  unsigned count;
  bool is_constant;
  unsigned passes = 1;  // of the L1; 0 where it shares that of the request before it
};

// Each appends to `requests`. `through_l1` is true for a load that may fill the L1.
void coalesce_global(Transaction& transaction, Coalescing rule, bool through_l1,
                     std::vector<LineRequest>& requests);
// Spreads the passes that a global access takes through the L1 over its requests.
void share_passes(const simt::Access& access, const Config::L1& l1,
                  std::span<LineRequest> requests);
void coalesce_local(Transaction& transaction, Coalescing rule, std::vector<LineRequest>& requests);
// Counts one request for each distinct address.
void coalesce_constant(Transaction& transaction, std::vector<LineRequest>& requests);

}  // namespace warpglass::memory
