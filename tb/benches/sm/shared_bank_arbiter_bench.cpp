// The bench of `shared_bank_arbiter`. It replays each access until no lane waits. A bank may serve
// its rows in any order, but the access must take no more passes than its worst conflict.
#include <algorithm>
#include <array>
#include <bit>
#include <set>

#include "base/support/errors.h"
#include "tb/benches/sm/lsu_stimulus.h"
#include "tb/benches/sm/sm_bench.h"

namespace warpglass::benches {
namespace {

using isa::kWarpSize;
using isa::LaneMask;
using sm_pins::kArrayRowBits;
using sm_pins::kLineBytes;

constexpr unsigned kBanks = 32;

struct SharedAccess {
  lsu::Offsets addresses;
  unsigned bytes;
  bool is_atomic;

  unsigned word(unsigned lane) const { return addresses[lane] / 4; }
  unsigned bank(unsigned lane) const { return word(lane) % kBanks; }
  unsigned row(unsigned lane) const { return word(lane) / kBanks; }

  unsigned worst_conflict(LaneMask lanes) const {
    std::array<unsigned, kBanks> depths{};
    std::set<unsigned> words;
    for (const unsigned lane : isa::each_bit(lanes)) {
      if (words.insert(word(lane)).second || is_atomic) ++depths[bank(lane)];
    }
    return std::ranges::max(depths);
  }
};

// Each served lane finds its row open in all its banks, and a bank that none wants is at row 0.
void check_rows(const SharedAccess& access, LaneMask waiting, LaneMask served, units::Port rows) {
  std::uint32_t wanted = 0;
  for (const unsigned lane : isa::each_bit(waiting)) {
    for (unsigned bank = access.bank(lane); 4 * (bank - access.bank(lane)) < access.bytes; ++bank) {
      wanted |= 1U << bank;
      const unsigned row = rows.field(bank * kArrayRowBits, kArrayRowBits);
      if (!isa::has_lane(served, lane) || row == access.row(lane)) continue;
      throw RtlError("lane {}, with {} bytes at {:#x}, is served, but bank {} opens row {}, not {}",
                     lane, access.bytes, access.addresses[lane], bank, row, access.row(lane));
    }
  }
  for (const unsigned bank : isa::each_bit(~wanted)) {
    if (rows.field(bank * kArrayRowBits, kArrayRowBits) == 0) continue;
    throw RtlError("no lane wants bank {}, and its row is not 0", bank);
  }
}

// Lanes with one word take effect from the lowest up, and an atomic's one at a time.
void check_order(const SharedAccess& access, LaneMask waiting, LaneMask served) {
  for (const unsigned lane : isa::each_bit(served)) {
    for (const unsigned lower : isa::each_bit(waiting & isa::first_lanes(lane))) {
      if (access.word(lower) != access.word(lane)) continue;
      if (isa::has_lane(served, lower) && !access.is_atomic) continue;
      throw RtlError("lane {} is served {} lane {}, though both want word {:#x}{}", lane,
                     isa::has_lane(served, lower) ? "with" : "before", lower, access.word(lane),
                     access.is_atomic ? " for an atomic" : "");
    }
  }
}

void check_progress(const SharedAccess& access, LaneMask waiting, LaneMask served) {
  if (const LaneMask wrong = served & ~waiting; wrong != 0) {
    throw RtlError("lane {} is served, and was not waiting", std::countr_zero(wrong));
  }
  const unsigned worst = access.worst_conflict(waiting);
  if (waiting == 0 || access.worst_conflict(waiting & ~served) < worst) return;
  throw RtlError("a pass is wasted: lanes {:#010x} need {}, and as many once {:#010x} are served",
                 waiting, worst, served);
}

void run_bank_arbiter_bench(const SmDut& dut, const Plan& plan, Result& result) {
  const auto module = dut.power_up(plan.seed);
  const units::Port waiting = module->input("waiting_i", kWarpSize),
                    addresses = module->input("addresses_i", units::kRowBits),
                    size = module->input("size_i", 3), exclusive = module->input("exclusive_i", 1),
                    served = module->output("served_o", kWarpSize),
                    rows = module->output("rows_o", kBanks * kArrayRowBits);
  module->require_all_inputs_driven();
  const std::vector<std::string> depths = {"0", "1", "2", "3-31", "32"};
  CoverPoint& by_size = result.coverage.add("passes, by bytes", {"1", "2", "4", "8", "16"}, depths);
  CoverPoint& by_kind = result.coverage.add("passes, by kind", {"load or store", "atomic"}, depths);

  for (Random random(plan.seed); result.cases < plan.count; ++result.cases) {
    const unsigned log_bytes = random.below(5), bytes = 1U << log_bytes;
    const unsigned room = kLineBytes << random.pick({1U, 5U, kArrayRowBits});
    SharedAccess access{lsu::random_offsets(random, bytes, room / bytes), bytes, random.one_in(3)};
    if (random.one_in(8)) {  // all in one bank
      access.addresses = lsu::random_offsets(random, kLineBytes, room / kLineBytes);
    }
    units::put_row(addresses, access.addresses);
    size.set(log_bytes);
    exclusive.set(access.is_atomic ? 1 : 0);

    LaneMask lanes = lsu::random_lanes(random);
    const unsigned depth = bucket(access.worst_conflict(lanes), {1, 2, 3, 32});
    do {
      waiting.set(lanes);
      module->tick();
      module->settle();
      check_progress(access, lanes, served.get());
      check_order(access, lanes, served.get());
      check_rows(access, lanes, served.get(), rows);
      result.count_clock();
      lanes &= ~served.get();
    } while (lanes != 0);
    by_size.hit(log_bytes, depth);
    by_kind.hit(access.is_atomic, depth);
  }
}

}  // namespace

extern const SmBench kSharedBankArbiterBench = {
    "shared_bank_arbiter", "accesses", 20'000,
    [](const sm_pins::Shape& shape) { return shape.design("shared_bank_arbiter", {}); },
    run_bank_arbiter_bench};

}  // namespace warpglass::benches
