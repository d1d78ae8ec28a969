// The calls that compilers generate to run before and after main.
#include <cstdlib>

#include "sw/cudart/session.h"

namespace warpglass::cudart {
namespace {

void with_registry(const std::function<void(Registry&)>& function) {
  Session::call([&](Session& session) { function(session.registry); });
}

}  // namespace

extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) { return static_cast<void**>(wrapper); }

void __cudaRegisterFatBinaryEnd(void** module) {
  // The host may read a managed variable before its first call, so one that starts as an address on
  // the device needs the device now. Relocatable code has to wait for the rest of its module.
  Session::call([&](Session& session) {
    Registry& registry = session.registry;
    if (registry.initialise_managed(module) && !registry.is_relocatable(module)) session.context();
  });
}

// What `warpglass cc` has each object of relocatable device code call.
void __cudaRegisterRelocatable(void (*register_symbols)(void**), void** module) {
  with_registry([&](Registry& registry) { registry.relocatable.push_back(module); });
  register_symbols(module);
  __cudaRegisterFatBinaryEnd(module);
}

void __cudaRegisterFunction(void** module, const void* host_function, const char*, const char* name,
                            int, uint3*, uint3*, dim3*, dim3*, int*) {
  with_registry([&](Registry& registry) { registry.symbols[host_function] = {module, name}; });
}

// The variable on the device holds the texture's descriptor.
void __cudaRegisterTexture(void** module, const void* reference, const char*, const char* name, int,
                           int, int) {
  with_registry([&](Registry& registry) { registry.symbols[reference] = {module, name}; });
}

void __cudaRegisterSurface(void** module, const void* reference, const char*, const char* name, int,
                           int) {
  with_registry([&](Registry& registry) { registry.symbols[reference] = {module, name}; });
}

void __cudaRegisterVar(void** module, const void* host_variable, const char*, const char* name, int,
                       size_t, int, int) {
  with_registry([&](Registry& registry) {
    const auto next = registry.managed_sections.upper_bound(host_variable);
    const bool is_managed =
        next != registry.managed_sections.begin() && host_variable < std::prev(next)->second;
    registry.symbols[host_variable] = {module, name, is_managed};
  });
}

// clang's managed variables are their own stand-ins, in a section of their own.
void __cudaRegisterManagedSection(const void* start, const void* stop) {
  if (start == stop) return;
  with_registry([&](Registry& registry) { registry.managed_sections[start] = stop; });
}

// nvcc's are reached through a pointer. They outlive any device.
void __cudaRegisterManagedVar(void** module, void** pointer, const char*, const char* name, int,
                              size_t bytes, int, int) {
  static constexpr std::size_t kAlignment = 256;
  with_registry([&](Registry& registry) {
    if (*pointer == nullptr) *pointer = new (std::align_val_t{kAlignment}) char[bytes]();
    registry.symbols[*pointer] = {module, name, true};
  });
}

// A module is loaded at its first use and stays to the end, which leaves nothing for these to do.
void __cudaUnregisterFatBinary(void**) {}
char __cudaInitModule(void**) { return 1; }

}  // extern "C"
}  // namespace warpglass::cudart
