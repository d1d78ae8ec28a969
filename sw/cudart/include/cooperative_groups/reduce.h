// Reductions and scans over a tile or a coalesced group.
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

#define WARPGLASS_OPERATION(name, result)                                    \
  template <class Type>                                                      \
  struct name {                                                              \
    WARPGLASS_GROUP Type operator()(Type a, Type b) const { return result; } \
  };
WARPGLASS_OPERATION(plus, a + b)
WARPGLASS_OPERATION(less, b < a ? b : a)
WARPGLASS_OPERATION(greater, a < b ? b : a)
WARPGLASS_OPERATION(bit_and, a& b)
WARPGLASS_OPERATION(bit_or, a | b)
WARPGLASS_OPERATION(bit_xor, a ^ b)

template <class Group, class Type, class Operation = plus<Type>>
WARPGLASS_DEVICE Type inclusive_scan(const Group& group, Type value, Operation operation = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const Type earlier = group.shfl_up(value, distance);
    if (distance <= group.thread_rank()) value = operation(value, earlier);
  }
  return value;
}

template <class Group, class Type, class Operation = plus<Type>>
WARPGLASS_DEVICE Type exclusive_scan(const Group& group, Type value, Operation operation = {}) {
  const Type earlier = group.shfl_up(inclusive_scan(group, value, operation), 1);
  return group.thread_rank() == 0 ? Type() : earlier;
}

namespace details {

template <unsigned kSize, class Type, class Operation>
WARPGLASS_DEVICE Type combine(const WarpTile<kSize>& tile, Type value, Operation operation) {
  for (unsigned other = kSize / 2; other != 0; other /= 2) {
    value = operation(value, tile.shfl_xor(value, other));
  }
  return value;
}

// The order of the operations decides how a sum of floats is rounded, so it is NVIDIA's.
template <class Type, class Operation>
WARPGLASS_DEVICE Type combine(const coalesced_group& group, Type value, Operation operation) {
  if (group.size() == 32) return combine(WarpTile<32>(thread_block()), value, operation);
  return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}

template <unsigned kSize, class Type, class Operation>
WARPGLASS_DEVICE Type combine(const WideTile<kSize>& tile, Type value, Operation operation) {
  const Type of_warp = combine(WarpTile<32>(thread_block()), value, operation);
  return tile.across_warps(of_warp, kSize / 32, operation);
}

}  // namespace details

template <class Group, class Type, class Operation>
WARPGLASS_DEVICE Type reduce(const Group& group, Type value, Operation operation) {
  return details::combine(group, value, operation);
}

}  // namespace cooperative_groups
