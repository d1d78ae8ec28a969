// Builds the memory tests' configurations and transactions.
#include "tests/sc_models/memory/fixtures.h"

#include <vector>

#include "sc_models/chip/config.h"

namespace warpglass::testing {

memory::Config memory_config(const std::string& preset, const Overrides& overrides) {
  std::vector<std::string> settings;
  for (const auto& [key, value] : overrides) settings.emplace_back(key).append("=").append(value);
  return chip::load_config(preset, settings).memory;
}

memory::Transaction transaction(isa::Opcode opcode, isa::Type type, isa::Space space,
                                const std::function<std::uint64_t(unsigned)>& address) {
  memory::Transaction made{};
  simt::Access& access = made.access;
  access.operation.opcode = opcode;
  access.operation.mods.type = type;
  access.operation.mods.space = space;
  if (space == isa::Space::kGlobal) access.global = isa::kAllLanes;
  if (space == isa::Space::kShared) access.shared = isa::kAllLanes;
  if (space == isa::Space::kLocal) access.local = isa::kAllLanes;
  if (space == isa::Space::kConstant) access.constant = isa::kAllLanes;
  for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) access.address[lane] = address(lane);
  return made;
}

}  // namespace warpglass::testing
