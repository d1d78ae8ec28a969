// What instructions do outside the execution units. Every engine calls these; they differ in when.
// `lanes` are the active lanes whose guard is true.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "base/simt/access.h"
#include "base/simt/allocations.h"
#include "base/simt/host.h"
#include "tb/golden/block.h"

namespace warpglass::simt {

struct Time {
  std::uint64_t cycles;
  unsigned mhz;

  // What S2R reads from kClock or kNanoseconds.
  std::uint64_t read(isa::SpecialRegister clock) const {
    return clock == isa::SpecialRegister::kClock ? cycles : cycles * 1000 / mhz;
  }
};

// S2R, B2R, BMOV and NOP.
void execute_special(Warp& warp, const Decoded& instruction, LaneMask active, Time time);

// Any kFlow instruction. It moves the warp on, and may release others of its block. The engine has
// already waited for a MEMBAR, and served a SYS.
void execute_flow(Warp& warp, const Decoded& instruction);
// Those of `lanes` that a CALL or RET takes now: all that share the lowest one's target.
LaneMask jumping_together(const Warp& warp, const Decoded& instruction, LaneMask lanes);

// The access to local memory that the warp's stack of tokens waits for, and what follows it. Throws
// a Fault if the stack has outgrown its room there.
void prepare_token_access(Warp& warp, const Decoded& cause, Access& access);
void finish_token_access(Warp& warp, const Decoded& cause, const Access& access);

// SHFL, VOTE and MATCH, among `lanes` alone.
void execute_collective(Warp& warp, const Decoded& instruction, LaneMask lanes,
                        isa::Results& results);
// WARPSYNC: the lanes arrive, and those whose partners are all there go on.
void gather_lanes(Warp& warp, const Decoded& instruction, LaneMask lanes);
// BRDIV: whether it is taken.
bool branches_on_divergence(Warp& warp, const Decoded& instruction, LaneMask lanes);
// Whether the mask of any of `lanes` names a lane that lives, and is not among them.
bool misses_lanes(const Warp& warp, LaneMask lanes, const isa::Row& masks);
// After lanes have exited, since they no longer count as partners.
void retry_gathering(Warp& warp);
// The lane that a SHFL reads, unless that is outside the lane's segment.
std::optional<unsigned> shuffle_source(const Decoded& instruction, std::uint32_t control,
                                       unsigned lane);

// Forms and checks the addresses of a load, store or atomic, and reads its operands. Lanes that
// read the parameter bank, or nothing, are served at once. Throws a Fault for a bad address.
void prepare_access(Warp& warp, const Decoded& instruction, LaneMask lanes,
                    const Allocations& allocations, Access& access);

// Device memory, as the host reaches it.
using MemoryReader = std::function<void(std::uint64_t address, std::span<std::uint8_t> bytes)>;
using MemoryWriter =
    std::function<void(std::uint64_t address, std::span<const std::uint8_t> bytes)>;

// Has the host serve each of the lanes' mailboxes, once the warp's local memory has left its SM's
// cache. Throws a Fault after a failed assertion.
void call_host(const Party& sys, Host& host, const Allocations& allocations,
               const MemoryReader& read_memory, const MemoryWriter& write_memory);

}  // namespace warpglass::simt
