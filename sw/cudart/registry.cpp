#include "sw/cudart/registry.h"

#include <algorithm>
#include <cerrno>
#include <charconv>

#include "sw/cudart/fat_binary.h"

namespace warpglass::cudart {
namespace {

ParsedModule parse_all(const std::vector<const void*>& fat_binaries) {
  std::string text;
  for (const void* each : fat_binaries) text += embedded_ptx(each);
  unsigned architecture = 0;
  if (const std::size_t at = text.find("sm_", text.find(".target")); at != std::string::npos) {
    std::from_chars(text.data() + at + 3, text.data() + text.size(), architecture);
  }
  return {{text, std::string(program_invocation_short_name) + ".ptx"}, architecture};
}

}  // namespace

bool Registry::is_relocatable(const void* fat_binary) const {
  return std::ranges::count(relocatable, fat_binary) != 0;
}

const void* Registry::module_of(const void* fat_binary) const {
  return is_relocatable(fat_binary) ? relocatable.front() : fat_binary;
}

ParsedModule Registry::parse(const void* fat_binary) const {
  return parse_all(is_relocatable(fat_binary) ? relocatable : std::vector{fat_binary});
}

std::map<std::string, void*> Registry::managed_in(const void* fat_binary) const {
  std::map<std::string, void*> storage;
  for (const auto& [handle, symbol] : symbols) {
    if (symbol.is_managed && module_of(symbol.fat_binary) == module_of(fat_binary)) {
      storage[symbol.name] = const_cast<void*>(handle);
    }
  }
  return storage;
}

bool Registry::initialise_managed(const void* fat_binary) {
  std::map<std::string, void*> storage = managed_in(fat_binary);
  if (storage.empty()) return false;
  with_managed.push_back(fat_binary);
  const ptx::Module module = parse_all({fat_binary}).ptx;
  const std::vector<ptx::Variable> variables = module.variables();
  std::vector<isa::Address> addresses;  // null for those that are not on the device yet
  addresses.reserve(variables.size());
  for (const ptx::Variable& variable : variables) {
    addresses.push_back(reinterpret_cast<isa::Address>(storage[variable.name]));
  }
  std::vector<isa::Address> elsewhere = addresses;
  std::ranges::replace(elsewhere, isa::Address{0}, isa::kGlobalWindow);
  bool is_incomplete = false;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    auto* host = static_cast<std::uint8_t*>(storage[variables[i].name]);
    if (host == nullptr) continue;
    const std::vector<std::uint8_t> initial = module.initial_bytes(i, addresses);
    std::ranges::copy(initial, host);
    is_incomplete |= initial != module.initial_bytes(i, elsewhere);
  }
  return is_incomplete;
}

}  // namespace warpglass::cudart
