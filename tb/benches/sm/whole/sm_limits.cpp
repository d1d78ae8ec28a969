#include "tb/benches/sm/whole/sm_limits.h"

#include <algorithm>
#include <bit>

#include "base/isa/table.h"
#include "base/support/errors.h"

namespace warpglass::benches {
namespace {

// Fermi's.
constexpr unsigned kMostRegisters = 63, kMostBlockWarps = 32, kMostSharedBytes = 48 << 10;

}  // namespace

bool can_execute(isa::Opcode opcode, const sm_pins::Shape& shape) {
  if (isa::form_of(opcode).mechanism == isa::Divergence::kIndependentThreads) return false;
  switch (isa::info(opcode).unit()) {
    case isa::Unit::kFp64: return shape.fp64.lanes != 0;
    case isa::Unit::kFp16: return shape.fp16.lanes != 0;
    case isa::Unit::kTensor: return false;
    default: return true;
  }
}

isa::Target target_of(const sm_pins::Shape& shape) {
  return {.max_registers = std::min(kMostRegisters, shape.registers / 2 * 2),
          .divergence = isa::Divergence::kStack};
}

unsigned most_warps(const sm_pins::Shape& shape, unsigned registers) {
  const unsigned in_each_file = shape.registers / (registers + registers % 2);
  return std::min({kMostBlockWarps, shape.warps, shape.schedulers * in_each_file});
}

unsigned most_shared_bytes(const sm_pins::Shape& shape) {
  return std::min(kMostSharedBytes,
                  split_with(L1Size::kSmall, shape).shared_rows * sm_pins::kLineBytes);
}

sm_pins::Split split_with(L1Size size, const sm_pins::Shape& shape) {
  unsigned sets = shape.l1_sets, ways = shape.l1_ways;
  if (size == L1Size::kSmall) sets = std::max(sets / 2, 1U), ways -= ways / 3;
  if (size == L1Size::kTiny) sets = std::min(sets, 2U), ways = std::min(ways, 2U);
  ways = std::min(ways, (shape.array_rows - 1) / sets);
  return {
      .shared_rows = std::min(shape.array_rows - sets * ways, (1U << sm_pins::kArrayRowBits) - 1),
      .l1_set_bits = unsigned(std::countr_zero(sets)),
      .l1_ways = ways};
}

void require_fit(const sass::Listing& listing, const sm_pins::Shape& shape) {
  const isa::Kernel& kernel = listing.kernel;
  const double threads = double(listing.block[0]) * listing.block[1] * listing.block[2];
  const unsigned most_threads = most_warps(shape, kernel.registers) * isa::kWarpSize;
  if (threads > most_threads || std::uint64_t{kernel.shared_bytes} + listing.dynamic_shared_bytes >
                                    most_shared_bytes(shape)) {
    throw InputError("{}:{}: a block of this kernel may have {} threads and {} shared bytes",
                     kernel.files[0], listing.line, most_threads, most_shared_bytes(shape));
  }
  for (std::uint32_t pc = 0; pc < kernel.code.size(); ++pc) {
    const isa::Opcode opcode = isa::decode(kernel.code[pc]).opcode;
    if (can_execute(opcode, shape)) continue;
    throw InputError("{}: this SM has no datapath for {}", kernel.place(pc),
                     isa::info(opcode).name);
  }
}

}  // namespace warpglass::benches
