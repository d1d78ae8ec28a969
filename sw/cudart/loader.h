// The program's kernels and variables, put on the device when they are first used.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sw/cudart/memory.h"
#include "sw/cudart/registry.h"

namespace warpglass::cudart {

// A compiled kernel, with what the program has asked for it.
struct Function {
  std::shared_ptr<const isa::Kernel> kernel;
  unsigned ptx_architecture = 0;
  std::size_t constant_bytes = 0;  // of its module's variables
  simt::CachePreference cache_preference = simt::CachePreference::kNone;
  std::optional<int> max_dynamic_shared_bytes;
  int carveout_percent = cudaSharedmemCarveoutDefault;

  // If the kernel has a call stack at all.
  void grow_stack_to(unsigned bytes);
};

class Loader {
 public:
  struct Variable {
    isa::Address address;
    std::uint64_t bytes;
  };

  Loader(const Registry& registry, Memory& memory, const isa::Target& target)
      : registry_(registry), memory_(memory), target_(target) {}

  // The host may give a managed variable to any call before it first uses that variable's module.
  void load_managed();

  // Throw Failure if `handle` was not registered as one.
  Function& function(const void* handle);
  Variable variable(const void* handle);

 private:
  struct Module : ParsedModule {
    std::vector<ptx::Variable> variables;
    std::vector<isa::Address> addresses;  // of each variable
  };

  const Module& module(const void* fat_binary);

  const Registry& registry_;
  Memory& memory_;
  isa::Target target_;
  std::map<const void*, Module> modules_;
  std::map<const void*, Function> functions_;
  std::size_t managed_loaded_ = 0;  // of Registry::with_managed
};

}  // namespace warpglass::cudart
