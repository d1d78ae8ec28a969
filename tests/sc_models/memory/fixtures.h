// Configurations and transactions for the memory tests.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "sc_models/memory/config.h"
#include "sc_models/memory/transaction.h"

namespace warpglass::testing {

using Overrides = std::map<std::string, std::string>;

// The memory keys of a preset, validated.
memory::Config memory_config(const std::string& preset, const Overrides& overrides = {});

// An access by every lane, to address(lane).
memory::Transaction transaction(isa::Opcode opcode, isa::Type type, isa::Space space,
                                const std::function<std::uint64_t(unsigned)>& address);

inline auto strided(std::uint64_t first, std::uint64_t stride) {
  return [=](unsigned lane) { return first + lane * stride; };
}

}  // namespace warpglass::testing
