// A module of the RTL with values for its parameters: what is verilated into one shared object.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>

namespace warpglass::units {

struct Design {
  std::string top;
  std::map<std::string, std::uint32_t> parameters;

  auto operator<=>(const Design&) const = default;
};

}  // namespace warpglass::units
