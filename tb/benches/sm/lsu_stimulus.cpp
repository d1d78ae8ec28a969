#include "tb/benches/sm/lsu_stimulus.h"

#include <algorithm>

#include "base/isa/kernel.h"
#include "tb/benches/values.h"

namespace warpglass::benches::lsu {
namespace {

using isa::AtomicMode;
using isa::Opcode;
using isa::Space;
using isa::Type;

// The lines of local memory and of the parameters. Adding to them carries into the high word.
constexpr std::uint64_t kLocalLines = 0x17f'ffff'fffe, kParameterLines = 0x1bf'ffff'ffff;
constexpr unsigned kMostWarpLines = 4096;

// Global accesses return to a few regions, so that loads find what stores left.
constexpr unsigned kRegionBytes = 4096;
constexpr std::array<std::uint64_t, 4> kRegions = {
    isa::kGlobalWindow,                          // which is also constant memory
    isa::kGlobalWindow + (1ULL << 32) - 256,     // across a change of the high word
    isa::kGlobalWindow + (1ULL << 47),           // apart only in the highest bit
    isa::kSharedWindow - (1ULL << 32) + 0x8000,  // in the window below that of shared memory
};

bool is_bounded(Space space) { return space != Space::kGlobal && space != Space::kConstant; }

std::uint64_t window_of(Space space) {
  if (space == Space::kShared) return isa::kSharedWindow;
  if (space == Space::kLocal) return isa::kLocalWindow;
  return space == Space::kParam ? isa::kParamWindow : 0;
}

}  // namespace

LaneMask random_lanes(Random& random) {
  switch (random.below(8)) {
    case 0: return isa::lane_bit(random.below(kWarpSize));
    case 1: return random.bits(kWarpSize);
    case 2:
    case 3: return patterned_bits(random, kWarpSize);
    default: return isa::kAllLanes;
  }
}

Offsets random_offsets(Random& random, unsigned bytes, unsigned count) {
  const unsigned first = random.one_in(2) ? 0 : random.below(count);
  const unsigned stride = random.pick({0U, 1U, 1U, 1U, 2U, 3U, 8U, 32U, 33U, count - 1});
  const unsigned spread = random.pick({0U, 0U, 0U, 2U, 8U, 64U, count});
  Offsets offsets;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const unsigned index =
        spread == 0 ? lane * stride : random.below(spread) * std::max(stride, 1U);
    offsets[lane] = (first + index) % count * bytes;
  }
  return offsets;
}

sm_pins::Start Stimulus::start(unsigned warp, bool is_roomy) {
  const auto size = [&](unsigned most) {
    if (is_roomy || random_.one_in(2)) return most;
    return random_.one_in(4) ? random_.pick({0U, 16U, 31U, 32U}) : random_.below(most);
  };
  sm_pins::Start start{};
  start.warp = warp;
  start.shared_base = random_.pick({0U, 7U, 100U, 1900U});
  start.launch.shared_bytes = size(random_.pick({512U, 4096U, 18'000U}));
  start.launch.parameters = kParameterLines - random_.below(4);
  start.launch.parameter_bytes = size(512);

  sm_pins::LocalMemory& local = start.launch.local_memory;
  local.bytes = size(random_.pick({64U, 600U}));
  local.token_offset = (local.bytes + 15) / 16 * 16 + 4 * random_.below(4);
  local.token_bytes = 4 * random_.pick({0U, 1U, 3U, 20U, 2000U});
  local.warp_lines = (local.token_offset + local.token_bytes) / 4 + random_.below(8);
  // Whatever its sizes, the warp's stretch overlaps no other's.
  local.base = kLocalLines + std::uint64_t{warp} * (kMostWarpLines - local.warp_lines);
  return start;
}

isa::Operation Stimulus::random_operation() {
  isa::Operation operation;
  isa::Modifiers& mods = operation.mods;
  if (random_.one_in(25)) {
    operation.opcode = random_.one_in(2) ? Opcode::MEMBAR : Opcode::SYS;
    mods.mode = random_.below(operation.opcode == Opcode::SYS ? 4 : 3);
    return operation;
  }
  operation.opcode = random_.pick({Opcode::LD, Opcode::LD, Opcode::LD, Opcode::ST, Opcode::ST,
                                   Opcode::ATOM, Opcode::ATOM, Opcode::RED});
  if (operation.opcode == Opcode::LD || operation.opcode == Opcode::ST) {
    mods.mode = random_.below(isa::mode(isa::CacheMode::kVolatile) + 1);
    mods.type = random_.one_in(8) ? Type::kB128 : Type(random_.below(isa::mode(Type::kB128)));
  } else {
    const AtomicMode last = operation.opcode == Opcode::RED ? AtomicMode::kXor : AtomicMode::kCas;
    mods.type = Type(random_.between(isa::mode(Type::kU16), isa::mode(Type::kF16x2)));
    if (!isa::is_float(mods.type)) mods.mode = random_.below(isa::mode(last) + 1);
  }
  return operation;
}

// Mostly one that allows the instruction.
Space Stimulus::random_space(const Instruction& instruction) {
  constexpr std::array kSpaces = {Space::kGlobal, Space::kShared, Space::kLocal, Space::kParam,
                                  Space::kConstant};
  const unsigned allowing = instruction.is_atomic() ? 2 : instruction.writes() ? 3 : kSpaces.size();
  return kSpaces[random_.below(random_.one_in(20) ? kSpaces.size() : allowing)];
}

Instruction Stimulus::without_addresses(isa::Operation operation, LaneMask lanes) {
  Instruction instruction{{}, operation, 0, {}};
  sm_pins::Ticket& ticket = instruction.ticket;
  ticket.warp = random_.below(orders_.size());
  ticket.order = orders_[ticket.warp]++;
  ticket.holds_tag = random_.one_in(2);
  ticket.tag = random_.bits(sm_pins::kTagBits);
  ticket.d = random_.bits(sm_pins::kRegisterBits);
  ticket.words = isa::widths(operation).d;
  ticket.p_out = 7;
  ticket.lanes = lanes;
  for (isa::Row& row : instruction.operands) {
    for (std::uint32_t& word : row) word = random_.bits(32);
  }
  return instruction;
}

Stimulus::Targets Stimulus::targets_in(Space space, const Instruction& instruction) {
  const unsigned bytes = instruction.bytes();
  unsigned room = is_bounded(space) ? model_.size_of(instruction.ticket.warp, space) : kRegionBytes;
  if (random_.one_in(2)) room = std::min(room, 2 * kLineBytes);
  const Offsets offsets = random_offsets(random_, bytes, std::max(room / bytes, 1U));

  const bool mixes_regions = random_.one_in(6);
  std::uint64_t region = random_.pick(kRegions);
  Targets targets;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    if (mixes_regions) region = random_.pick(kRegions);
    targets[lane] = {space, (space == Space::kGlobal ? region : 0) + offsets[lane]};
  }
  return targets;
}

void Stimulus::move_to_an_edge(Target& target, const Instruction& instruction) {
  const std::uint64_t bytes = instruction.bytes();
  if (is_bounded(target.space)) {
    const std::uint64_t size = model_.size_of(instruction.ticket.warp, target.space);
    const auto edge = random_.pick<std::uint64_t>(
        {0, size, size, size + kReadSlack, -std::uint64_t{kReadSlack}, bit(random_.below(32))});
    target.address = static_cast<std::uint32_t>((edge / bytes - random_.below(2)) * bytes);
  } else if (target.space == Space::kGlobal && random_.one_in(2)) {
    target.address |= bit(random_.between(48, 63));
  }
  if (random_.one_in(3)) target.address |= bit(random_.below(4)) % bytes;
}

// Chooses an offset, and the register that makes up the rest.
void Stimulus::aim(Instruction& instruction, const Targets& targets) {
  const Space space = instruction.operation.mods.space;
  instruction.offset = static_cast<std::int32_t>(random_integer(random_, 32));
  for (const unsigned lane : isa::each_bit(instruction.ticket.lanes)) {
    const auto [lane_space, address] = targets[lane];
    const std::uint64_t window = space == Space::kGeneric ? window_of(lane_space) : 0;
    const std::uint64_t a = window + address - instruction.offset;
    instruction.operands[0][lane] = static_cast<std::uint32_t>(a);
    if (space == Space::kGeneric || space == Space::kGlobal)
      instruction.operands[1][lane] = a >> 32;
  }
}

// Often what memory holds, or close to it, so that comparisons go either way and sums cancel.
void Stimulus::choose_values(Instruction& instruction, const Targets& targets) {
  const Type type = instruction.operation.mods.type;
  const unsigned bytes = std::min(instruction.bytes(), 8U);
  const int bits = static_cast<int>(8 * bytes);
  const bool are_small = random_.one_in(4);
  for (const unsigned lane : isa::each_bit(instruction.ticket.lanes)) {
    const auto [space, address] = targets[lane];
    const std::uint64_t place = model_.locate(instruction.ticket.warp, lane, space, address);
    std::uint64_t value = random_integer(random_, bits);
    if (are_small) {
      value = random_.below(4);
    } else if (instruction.is_atomic() && random_.one_in(2)) {
      value = model_.memory().read(place / bytes * bytes, bytes);
      if (random_.one_in(2)) value = close_to(random_, value, bits);
      if (isa::is_float(type) && random_.one_in(2)) value ^= bit(bits - 1);
    } else if (isa::is_float(type) && type != Type::kF16x2) {
      value = random_float(random_, format_of(type));
    }
    isa::Row* const b = &instruction.operands[2];
    isa::set_pair_at(b, lane, (isa::pair_at(b, lane) & ~ones(bits)) | (value & ones(bits)));
  }
}

Instruction Stimulus::any() {
  Instruction instruction = without_addresses(random_operation(), random_lanes(random_));
  if (random_.one_in(20)) instruction.ticket.words = 0;  // d is RZ
  if (random_.one_in(25)) instruction.ticket.lanes = 0;
  if (!instruction.is_access()) return instruction;

  const Space space = random_space(instruction);
  const bool is_generic = space != Space::kConstant && random_.one_in(3);
  instruction.operation.mods.space = is_generic ? Space::kGeneric : space;
  Targets targets = targets_in(space, instruction);
  while (is_generic && random_.one_in(2)) {
    const Space other = random_space(instruction);
    if (other == Space::kConstant) continue;  // it has no window
    const Targets others = targets_in(other, instruction);
    for (const unsigned lane : isa::each_bit(random_.bits(kWarpSize))) targets[lane] = others[lane];
  }
  for (unsigned odd = random_.one_in(5) ? random_.between(1, 3) : 0; odd > 0; --odd) {
    move_to_an_edge(targets[random_.below(kWarpSize)], instruction);
  }
  aim(instruction, targets);
  if (instruction.writes()) choose_values(instruction, targets);
  return instruction;
}

Instruction Stimulus::plain(Opcode opcode, Space space) {
  isa::Operation operation{opcode};
  operation.mods.type = Type::kU32;
  operation.mods.space = space;
  Instruction instruction = without_addresses(operation, isa::kAllLanes);
  const std::uint64_t first =
      (space == Space::kGlobal ? kRegions[0] : 0) + std::uint64_t{kLineBytes} * random_.below(4);
  Targets targets;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) targets[lane] = {space, first + 4ULL * lane};
  aim(instruction, targets);
  return instruction;
}

Transfer Stimulus::transfer() {
  const unsigned warp = random_.below(orders_.size());
  const unsigned groups = model_.warp(warp).launch.local_memory.token_bytes;  // 4 in each line
  const auto group = random_.pick<std::uint64_t>(
      {random_.below(4), random_.below(groups + 1), groups, groups - 1, bit(random_.below(16))});
  Tokens tokens;
  for (std::uint32_t& word : tokens) word = random_.bits(32);
  return model_.transfer({warp, random_.one_in(2), static_cast<std::uint16_t>(group)}, tokens);
}

}  // namespace warpglass::benches::lsu
