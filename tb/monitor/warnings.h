// What an SM notices that does not stop it. The engine collects these in the order of the SMs.
#pragma once

#include <array>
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

inline bool is_atomic(const Decoded& instruction) {
  return instruction.opcode == isa::Opcode::ATOM || instruction.opcode == isa::Opcode::RED;
}
inline bool writes_memory(const Decoded& instruction) {
  return instruction.opcode == isa::Opcode::ST || is_atomic(instruction);
}
// What messages call an access.
inline const char* verb_of(const Decoded& instruction) {
  if (is_atomic(instruction)) return "atomic";
  return writes_memory(instruction) ? "write" : "read";
}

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

  // Each instruction is warned of once, so `what` is seldom called.
  template <typename What>
  void raise(const Warp& warp, const Decoded& instruction, unsigned lane, What what) {
    if (!raised.insert(&instruction).second) return;
    fresh.push_back(
        {warp.grid().program.place(instruction), warp.report(instruction, lane, what())});
  }
};

}  // namespace warpglass::simt
