#include "base/simt/grid.h"

#include <algorithm>
#include <cstring>

namespace warpglass::simt {

Grid::Grid(std::uint64_t launch_number, const Program& code, const Launch& launch,
           const std::function<std::uint32_t(std::uint32_t)>& read_constant)
    : id(launch_number),
      program(code),
      blocks(launch.grid),
      threads(launch.block),
      shared_bytes(code.kernel->shared_bytes + launch.dynamic_shared_bytes),
      parameters(code.parameter_bytes + isa::bytes_of(isa::Type::kB128)),
      max_sms(launch.max_sms),
      client(launch.client) {
  const auto dynamic_shared = static_cast<std::uint32_t>(launch.dynamic_shared_bytes);
  std::memcpy(&parameters[isa::kBlockDimOffset], &threads, sizeof threads);
  std::memcpy(&parameters[isa::kGridDimOffset], &blocks, sizeof blocks);
  std::memcpy(&parameters[isa::kDynamicSharedOffset], &dynamic_shared, sizeof dynamic_shared);
  const auto barrier = static_cast<std::uint32_t>(launch.grid_barrier);
  std::memcpy(&parameters[isa::kGridBarrierOffset], &barrier, sizeof barrier);
  const std::size_t room = code.parameter_bytes - isa::kArgumentsOffset;
  std::copy_n(launch.arguments.begin(), std::min(launch.arguments.size(), room),
              &parameters[isa::kArgumentsOffset]);
  std::uint32_t offset = code.kernel->constants_offset;
  for (const auto [bits, is_address] : code.kernel->constants) {
    const std::uint32_t word = is_address ? read_constant(bits) : bits;
    std::memcpy(&parameters[offset], &word, sizeof word);
    offset += sizeof word;
  }
}

}  // namespace warpglass::simt
