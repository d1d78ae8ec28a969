// What the compiler's start-up code registers. It runs before main, so nothing is parsed then, but
// for the first values of __managed__ variables.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "sw/ptx/module.h"

namespace warpglass::cudart {

struct Symbol {
  const void* fat_binary;
  const char* name;  // mangled
  bool is_managed = false;
};

struct ParsedModule {
  ptx::Module ptx;
  unsigned architecture;  // that it was compiled for: 75 for compute_75
};

struct Registry {
  std::map<const void*, Symbol> symbols;  // by the address of the host's stand-in
  std::vector<const void*> relocatable;   // fat binaries that make up one module together
  std::vector<const void*> with_managed;  // fat binaries that have such variables
  std::map<const void*, const void*> managed_sections;  // from start to stop

  bool is_relocatable(const void* fat_binary) const;
  // The first of the fat binaries that are linked with this one.
  const void* module_of(const void* fat_binary) const;
  ParsedModule parse(const void* fat_binary) const;  // with those

  // The host's storage for the module's managed variables, by name.
  std::map<std::string, void*> managed_in(const void* fat_binary) const;
  // Once all of a fat binary's symbols are known. Others need not be. Returns whether a value
  // is left to complete, with the address of a variable on the device.
  bool initialise_managed(const void* fat_binary);
};

}  // namespace warpglass::cudart
