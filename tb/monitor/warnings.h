// What an SM notices that does not stop it. The engine collects these in the order of the SMs.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tb/golden/warp.h"

namespace warpglass::simt {

// One warp's access to device memory that is watched.
struct Touch {
  using Addresses = std::array<std::uint64_t, isa::kWarpSize>;  // in device memory

  const Decoded* instruction;
  LaneMask lanes;
  Addresses addresses;
};

// Bytes of device memory that have been written for the first time: one word of a WrittenBytes.
struct Written {
  std::uint64_t address;
  std::uint64_t bits;
};

struct Warnings {
  struct Message {
    std::string place;
    std::string text;
  };
  // The engine empties these three.
  std::vector<Message> fresh;
  std::vector<Touch> touches;
  std::vector<Written> written;
  std::set<const Decoded*> raised;
  std::map<const Decoded*, std::vector<bool>> detours;  // what find_detours() has said

  // For an engine whose accesses take no time: takes `touches` and `written` before one is made.
  std::function<void()> before_access;
  void announce_access() const {
    if (before_access && !(touches.empty() && written.empty())) before_access();
  }

  // Each instruction is warned of once, so `what` is seldom called.
  template <typename What>
  void raise(const Warp& warp, const Decoded& instruction, unsigned lane, const What& what) {
    if (!raised.insert(&instruction).second) return;
    fresh.push_back(
        {warp.grid().program.place(instruction), warp.report(instruction, lane, what())});
  }
  template <typename What>
  void raise(const Party& party, const What& what) {
    raise(*party.warp, *party.instruction, std::countr_zero(party.lanes), what);
  }
};

}  // namespace warpglass::simt
