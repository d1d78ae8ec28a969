#include "sw/cudart/stray_access.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>

#include "base/support/process.h"

namespace warpglass::cudart {
namespace {

struct HostAccess {
  void* instruction;
  const char* verb;
};

HostAccess access_of(const mcontext_t& machine) {
#ifdef __x86_64__
  constexpr greg_t kWrite = 2;
  return {pointer_to(machine.gregs[REG_RIP]),
          (machine.gregs[REG_ERR] & kWrite) != 0 ? "wrote to" : "read"};
#else
  return {pointer_to(machine.pc), "read or wrote"};
#endif
}

// "FILE:LINE: " in the program's own sources, or nothing.
std::string source_of(const char* instruction) {
  Dl_info symbol;
  link_map* object = nullptr;
  if (dladdr1(instruction, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0) {
    return "";
  }
  const std::string file =
      *object->l_name != '\0' ? object->l_name : fmt::format("/proc/{}/exe", getpid());
  if (file.starts_with("/lib") || file.starts_with("/usr/lib")) return "";
  std::istringstream places(
      run_process({{"env", "addr2line", "--inlines", "-e", file,
                    fmt::format("{:#x}", address_of(instruction) - object->l_addr)}})
          .out);
  for (std::string place; std::getline(places, place);) {
    place = place.substr(0, place.find(" (discriminator"));
    const bool is_known =
        !place.starts_with('?') && !place.ends_with('?') && !place.ends_with(":0");
    if (is_known && !place.starts_with("/usr/")) {
      const auto near =
          std::filesystem::path(place).lexically_proximate(std::filesystem::current_path());
      return (near.string().starts_with("..") ? place : near.string()) + ": ";
    }
  }
  return "";
}

// The access may be in a library's function, such as memcpy, that the program called.
std::string place_of_access(void* instruction) {
  std::array<void*, 32> frames{};
  const std::span stack(frames.data(), backtrace(frames.data(), frames.size()));
  std::string place = source_of(static_cast<char*>(instruction));
  for (auto frame = std::ranges::find(stack, instruction);
       place.empty() && frame != stack.end() && ++frame != stack.end();) {
    place = source_of(static_cast<char*>(*frame) - 1);  // the call, not what follows it
  }
  return place;
}

}  // namespace

void explain_stray_access(SignalDetails signal, const Memory* memory) {
  const siginfo_t& crash = *signal.info;
  const isa::Address address = address_of(crash.si_addr);
  if (crash.si_signo != SIGSEGV || crash.si_code <= 0 || !in_device_window(address)) return;
  const auto [instruction, verb] =
      access_of(static_cast<const ucontext_t*>(signal.machine)->uc_mcontext);
  const Memory::Range* range = memory != nullptr ? memory->find(address) : nullptr;
  tell_user(fmt::format(
      "{}the host {} a device pointer, {:#x}\n  {}", place_of_access(instruction), verb, address,
      range != nullptr
          ? fmt::format("that is byte {} of {} in the device's memory; copy it with cudaMemcpy, or "
                        "allocate it with cudaMallocManaged",
                        address - range->start, range->bytes)
          : "no allocation holds it: it was freed, is out of bounds, or was given to free() in "
            "place of cudaFree"));
}

}  // namespace warpglass::cudart
