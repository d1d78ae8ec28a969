#include "sw/cudart/loader.h"

#include <algorithm>
#include <cstring>

namespace warpglass::cudart {

namespace {

// Puts the device's addresses where the variable's first value had to leave them out, unless the
// host has written something else there.
void complete_managed(std::uint8_t* host, const std::vector<std::uint8_t>& early,
                      const std::vector<std::uint8_t>& whole) {
  for (std::size_t at = 0; at < whole.size(); at += sizeof(isa::Address)) {
    const std::size_t bytes = std::min(sizeof(isa::Address), whole.size() - at);
    if (std::memcmp(&early[at], &whole[at], bytes) != 0 &&
        std::memcmp(host + at, &early[at], bytes) == 0) {
      std::memcpy(host + at, &whole[at], bytes);
    }
  }
}

}  // namespace

void Loader::load_managed() {
  while (managed_loaded_ < registry_.with_managed.size()) {
    module(registry_.with_managed[managed_loaded_++]);
  }
}

void Function::grow_stack_to(unsigned bytes) {
  if (kernel->stack_bytes == 0 || kernel->stack_bytes >= bytes) return;
  auto larger = std::make_shared<isa::Kernel>(*kernel);
  larger->local_bytes += bytes - std::exchange(larger->stack_bytes, bytes);
  kernel = std::move(larger);
}

const Loader::Module& Loader::module(const void* fat_binary) {
  fat_binary = registry_.module_of(fat_binary);
  if (const auto found = modules_.find(fat_binary); found != modules_.end()) return found->second;

  Module module{registry_.parse(fat_binary)};
  module.variables = module.ptx.variables();
  const std::map<std::string, void*> managed = registry_.managed_in(fat_binary);
  std::vector<isa::Address> early_addresses;  // as Registry::initialise_managed had them
  for (const ptx::Variable& variable : module.variables) {
    if (const auto found = managed.find(variable.name); found != managed.end()) {
      module.addresses.push_back(address_of(found->second));
      memory_.adopt(module.addresses.back(), variable.bytes, Memory::Kind::kManagedVariable,
                    variable.name);
    } else {
      module.addresses.push_back(
          memory_.place_variable(variable.bytes, variable.space, variable.name));
    }
    early_addresses.push_back(managed.contains(variable.name) ? module.addresses.back() : 0);
  }
  for (std::size_t i = 0; i < module.variables.size(); ++i) {
    const std::vector<std::uint8_t> initial = module.ptx.initial_bytes(i, module.addresses);
    if (managed.contains(module.variables[i].name)) {
      complete_managed(static_cast<std::uint8_t*>(pointer_to(module.addresses[i])),
                       module.ptx.initial_bytes(i, early_addresses), initial);
      continue;
    }
    memory_.fill(module.addresses[i], 0, module.variables[i].bytes);
    memory_.copy(module.addresses[i], address_of(initial.data()), initial.size());
  }
  return modules_.emplace(fat_binary, std::move(module)).first->second;
}

Function& Loader::function(const void* handle) {
  if (const auto found = functions_.find(handle); found != functions_.end()) return found->second;

  const auto symbol = registry_.symbols.find(handle);
  require(symbol != registry_.symbols.end(), cudaErrorInvalidDeviceFunction);
  const char* name = symbol->second.name;
  const Module& home = module(symbol->second.fat_binary);
  if (std::ranges::count(home.ptx.kernels(), name) == 0) {
    refuse("a kernel", fmt::format("the device's code has no {}", name),
           cudaErrorInvalidDeviceFunction);
  }
  auto kernel = std::make_shared<isa::Kernel>(home.ptx.compile(name, target_, home.addresses));
  std::size_t constant_bytes = 0;
  for (const ptx::Variable& variable : home.variables) {
    if (variable.space != isa::Space::kConstant) continue;
    const std::size_t unit = std::max(1U, variable.alignment);
    constant_bytes = (constant_bytes + unit - 1) / unit * unit + variable.bytes;
  }
  return functions_[handle] = {std::move(kernel), home.architecture, constant_bytes};
}

Loader::Variable Loader::variable(const void* handle) {
  if (const auto symbol = registry_.symbols.find(handle); symbol != registry_.symbols.end()) {
    const Module& home = module(symbol->second.fat_binary);
    const auto found = std::ranges::find(home.variables, symbol->second.name, &ptx::Variable::name);
    if (found != home.variables.end()) {
      return {home.addresses[found - home.variables.begin()], found->bytes};
    }
  }
  refuse("a symbol", "give a __device__ or __constant__ variable itself, not its name or address",
         cudaErrorInvalidSymbol);
}

}  // namespace warpglass::cudart
