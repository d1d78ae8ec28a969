#include "tb/benches/sm/lsu_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "base/isa/instruction.h"
#include "base/isa/kernel.h"
#include "base/simt/access.h"
#include "tb/benches/random.h"
#include "tb/golden/atomics.h"

namespace warpglass::benches::lsu {
namespace {

using isa::Opcode;
using isa::Space;
using sm_pins::Fault;
using sm_pins::LineOp;

constexpr unsigned kAddressBits = 48;

Space space_of(isa::Address generic) {
  switch (generic >> 32 << 32) {
    case isa::kSharedWindow: return Space::kShared;
    case isa::kLocalWindow: return Space::kLocal;
    case isa::kParamWindow: return Space::kParam;
    default: return Space::kGlobal;
  }
}

bool allows(Space space, const Instruction& instruction) {
  if (space == Space::kConstant || space == Space::kParam) return !instruction.writes();
  return space != Space::kLocal || !instruction.is_atomic();
}

LineOp line_op(const Instruction& instruction, Space space) {
  if (instruction.is_atomic()) return LineOp::kAtomic;
  if (instruction.writes()) return space == Space::kLocal ? LineOp::kStoreLocal : LineOp::kStore;
  const auto mode = instruction.operation.mods.mode_as<isa::CacheMode>();
  const bool bypasses = mode == isa::CacheMode::kL2Only || mode == isa::CacheMode::kVolatile;
  return space == Space::kGlobal && bypasses ? LineOp::kLoadUncached : LineOp::kLoad;
}

// Lanes go in groups that have at most a row of data between them.
unsigned group_of(unsigned lane, unsigned bytes) { return lane * bytes / kLineBytes; }

// Lanes can share a request if they agree in this.
std::pair<unsigned, std::uint64_t> request_of(const Instruction& instruction, unsigned lane,
                                              Space space, std::uint64_t address, unsigned word) {
  const isa::Modifiers mods = instruction.operation.mods;
  switch (space) {
    case Space::kConstant: return {0, address};
    case Space::kLocal: return {word, address / 4};
    case Space::kParam: return {0, address / kLineBytes};
    default:
      return {group_of(lane, instruction.is_atomic()
                                 ? record_bytes(mods.mode_as<isa::AtomicMode>(), mods.type)
                                 : instruction.bytes()),
              address / kLineBytes};
  }
}

unsigned count_line_requests(const Instruction& instruction, const Outcome& outcome) {
  std::set<std::pair<Space, std::pair<unsigned, std::uint64_t>>> requests;
  for (const auto& [space, lanes] : outcome.routes) {
    if (space == Space::kShared) continue;
    for (const unsigned lane : isa::each_bit(lanes)) {
      for (unsigned word = 0; 4 * word < instruction.bytes(); ++word) {
        requests.emplace(space,
                         request_of(instruction, lane, space, outcome.addresses[lane], word));
      }
    }
  }
  return requests.size();
}

// For each group, the most words that it wants of one bank; or for an atomic, the most lanes.
unsigned count_shared_passes(const Instruction& instruction, const Outcome& outcome) {
  std::array<std::array<unsigned, kWarpSize>, 4> depths{};
  std::set<std::pair<unsigned, std::uint64_t>> words;
  for (const unsigned lane : isa::each_bit(outcome.lanes_in(Space::kShared))) {
    const unsigned group = group_of(lane, instruction.bytes());
    const std::uint64_t word = outcome.addresses[lane] / 4;
    const bool is_new = words.emplace(group, word).second;
    if (is_new || instruction.is_atomic()) ++depths[group][word % kWarpSize];
  }
  unsigned passes = 0;
  for (const auto& banks : depths) passes += std::ranges::max(banks);
  return passes;
}

}  // namespace

std::uint8_t* Memory::at(std::uint64_t address) {
  const auto [line, is_new] = lines_.try_emplace(address / kLineBytes);
  if (is_new) {
    Random noise(line->first);
    for (std::uint8_t& byte : line->second) byte = static_cast<std::uint8_t>(noise.next());
  }
  return &line->second[address % kLineBytes];
}

std::uint64_t Memory::read(std::uint64_t address, unsigned bytes) {
  std::uint64_t value = 0;
  std::memcpy(&value, at(address), bytes);
  return value;
}

std::string Memory::describe(std::uint64_t address) {
  const std::uint64_t byte = address % kLineBytes;
  if (address < kArray) return fmt::format("byte {} of line {:#x}", byte, address / kLineBytes);
  return fmt::format("byte {} of bank {}, row {}", byte % 4, byte / 4,
                     (address - kArray) / kLineBytes);
}

std::string Instruction::describe() const {
  return fmt::format("{} (warp {}, order {}, lanes {:#010x})", isa::to_string(operation),
                     ticket.warp, ticket.order, ticket.lanes);
}

unsigned record_bytes(isa::AtomicMode mode, isa::Type type) {
  return 4 * isa::words_of(type) * (mode == isa::AtomicMode::kCas ? 2 : 1);
}

std::uint32_t Model::size_of(unsigned warp, Space space) const {
  const sm_pins::Launch& launch = warps_[warp].launch;
  if (space == Space::kShared) return launch.shared_bytes;
  return space == Space::kLocal ? launch.local_memory.bytes : launch.parameter_bytes;
}

std::uint64_t Model::locate(unsigned warp, unsigned lane, Space space,
                            std::uint64_t address) const {
  const sm_pins::Start& start = warps_[warp];
  const sm_pins::LocalMemory& local = start.launch.local_memory;
  switch (space) {
    case Space::kShared:
      return Memory::kArray + std::uint64_t{start.shared_base} * kLineBytes + address;
    case Space::kLocal:
      return (local.base + std::uint64_t{warp} * local.warp_lines + address / 4) * kLineBytes +
             4ULL * lane + address % 4;
    case Space::kParam: return start.launch.parameters * kLineBytes + address;
    default: return address;
  }
}

// The rules of tb/golden/addressing.cpp, less those that need the allocations.
Fault Model::route(const Instruction& instruction, unsigned lane, Outcome& outcome) const {
  Space space = instruction.operation.mods.space;
  std::uint64_t address = isa::pair_at(instruction.operands.data(), lane) + instruction.offset;
  if (space == Space::kGeneric) space = space_of(address);
  if (space != Space::kGlobal) address = static_cast<std::uint32_t>(address);

  const auto holds = [&](std::uint64_t bytes, std::uint64_t slack = 0) {
    if (space == Space::kGlobal || space == Space::kConstant) return address >> kAddressBits == 0;
    return static_cast<std::uint32_t>(address + slack) + bytes <=
           size_of(instruction.ticket.warp, space) + 2 * slack;
  };
  const unsigned bytes = instruction.bytes();
  if (!allows(space, instruction)) return Fault::kAddress;
  if (address % bytes != 0) return holds(1) ? Fault::kAlignment : Fault::kAddress;
  if (!holds(bytes, instruction.writes() ? 0 : kReadSlack)) return Fault::kAddress;

  (holds(1) ? outcome.routes[space] : outcome.stray) |= isa::lane_bit(lane);
  outcome.addresses[lane] = space == Space::kConstant ? isa::kGlobalWindow + address : address;
  return Fault::kNone;
}

void Model::access(const Instruction& instruction, unsigned lane, Space space, Outcome& outcome) {
  // The value is gathered and scattered by words, as those of a local one lie apart.
  const unsigned words = (instruction.bytes() + 3) / 4, bytes = std::min(instruction.bytes(), 4U);
  std::array<std::uint64_t, 4> places{};
  std::array<std::uint8_t, 16> value{};
  for (std::size_t word = 0; word < words; ++word) {
    places[word] = locate(instruction.ticket.warp, lane, space, outcome.addresses[lane] + 4 * word);
    std::memcpy(&value[4 * word], memory_.at(places[word]), bytes);
    if (space == Space::kShared) continue;
    LineUse& use = outcome.lines[{line_op(instruction, space), places[word] / kLineBytes}];
    add_bytes(use.bytes, places[word] % kLineBytes, bytes);
    use.is_local = space == Space::kLocal;
    if (space == Space::kGlobal) use.global_lanes |= isa::lane_bit(lane);
  }

  simt::Access golden;
  golden.operation = instruction.operation;
  for (unsigned row = 0; row < 4; ++row)
    golden.data[row][lane] = instruction.operands[2 + row][lane];
  if (instruction.writes()) {
    golden::write_lane(golden, lane, space, value.data());
  } else {
    golden.load_lane(lane, value.data());
  }

  for (std::size_t word = 0; word < words; ++word) {
    outcome.values[word][lane] = golden.data[word][lane];
    if (!instruction.writes()) continue;
    std::memcpy(memory_.at(places[word]), &value[4 * word], bytes);
    for (unsigned byte = 0; byte < bytes; ++byte) outcome.written.push_back(places[word] + byte);
  }
}

void Model::fence(const Instruction& instruction, Outcome& outcome) const {
  if (instruction.ticket.lanes == 0) return;
  if (instruction.is(Opcode::SYS)) {
    if (size_of(instruction.ticket.warp, Space::kLocal) < isa::kMailboxBytes) {
      outcome.fault = Fault::kAddress;
      return;
    }
    outcome.lines[{LineOp::kFlushLocal, 0}] = {};
  } else if (instruction.operation.mods.mode_as<isa::FenceMode>() == isa::FenceMode::kBlock) {
    return;
  }
  outcome.lines[{LineOp::kFence, 0}] = {};
  outcome.line_requests = outcome.lines.size();
}

Outcome Model::execute(const Instruction& instruction) {
  Outcome outcome;
  if (!instruction.is_access()) {
    fence(instruction, outcome);
    return outcome;
  }
  for (const unsigned lane : isa::each_bit(instruction.ticket.lanes)) {
    if (const Fault fault = route(instruction, lane, outcome); fault != Fault::kNone) {
      outcome = {};
      outcome.fault = fault;
      return outcome;
    }
  }
  for (const auto& [space, lanes] : outcome.routes) {
    for (const unsigned lane : isa::each_bit(lanes)) access(instruction, lane, space, outcome);
  }
  outcome.line_requests = count_line_requests(instruction, outcome);
  outcome.shared_passes = count_shared_passes(instruction, outcome);
  return outcome;
}

// As prepare_token_access() in tb/golden/control.cpp.
Transfer Model::transfer(const sm_pins::Spill& spill, const Tokens& tokens) {
  const sm_pins::LocalMemory& local = warps_[spill.warp].launch.local_memory;
  const unsigned first_word = spill.group * tokens.size(), offset = first_word / kWarpSize * 4;
  Transfer transfer{spill, tokens, offset >= local.token_bytes};
  if (transfer.overflows) return transfer;
  transfer.address =
      locate(spill.warp, first_word % kWarpSize, Space::kLocal, local.token_offset + offset);
  if (spill.is_fill) {
    std::memcpy(transfer.tokens.data(), memory_.at(transfer.address), sizeof tokens);
  } else {
    std::memcpy(memory_.at(transfer.address), tokens.data(), sizeof tokens);
  }
  return transfer;
}

}  // namespace warpglass::benches::lsu
