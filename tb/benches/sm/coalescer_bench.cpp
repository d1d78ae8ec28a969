// The bench of `coalescer`. It replays each access until no lane waits. Any lane may lead, but all
// that can go with it must, so that an access takes the fewest requests.
#include <algorithm>
#include <bit>

#include "base/support/errors.h"
#include "tb/benches/sm/lsu_stimulus.h"
#include "tb/benches/sm/sm_bench.h"

namespace warpglass::benches {
namespace {

using isa::kWarpSize;
using isa::LaneMask;

constexpr unsigned kAddressBits = 48;
constexpr std::array<std::uint64_t, 3> kIgnored = {127, 3, 0};  // global, local and constant

// Patterns that programs make, with some lanes apart in just one bit.
isa::RowPair random_addresses(Random& random) {
  const std::uint64_t base = random.bits(kAddressBits - 16) << 16;
  const lsu::Offsets offsets = lsu::random_offsets(random, 1U << random.below(5), 4096);
  const auto apart = static_cast<LaneMask>(random.one_in(2) ? 0 : random.next());
  const std::uint64_t flipped = bit(random.below(kAddressBits));
  isa::RowPair addresses;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    isa::set_pair_at(addresses.data(), lane,
                     (base + offsets[lane]) ^ (isa::has_lane(apart, lane) ? flipped : 0));
  }
  return addresses;
}

void check_request(const isa::RowPair& addresses, std::uint64_t ignored, LaneMask waiting,
                   LaneMask served, std::uint64_t address) {
  LaneMask agreeing = 0;
  for (const unsigned lane : isa::each_bit(waiting)) {
    const std::uint64_t difference = isa::pair_at(addresses.data(), lane) ^ address;
    if ((difference & ~ignored) == 0) agreeing |= isa::lane_bit(lane);
  }
  if (agreeing == 0 && waiting != 0) {
    throw RtlError("address_o is {:#x}, which none of the waiting lanes {:#010x} wants", address,
                   waiting);
  }
  if (served == agreeing) return;
  const unsigned lane = std::countr_zero(served ^ agreeing);
  throw RtlError(
      "lane {}, at {:#x}, is {} the request for {:#x}, with ignored_i {:#x}\n"
      "  waiting    {:#010x}\n  expected   {:#010x}\n  actual     {:#010x}",
      lane, isa::pair_at(addresses.data(), lane),
      isa::has_lane(served, lane) ? "wrongly in" : "missing from", address, ignored, waiting,
      agreeing, served);
}

void run_coalescer_bench(const SmDut& dut, const Plan& plan, Result& result) {
  const auto module = dut.power_up(plan.seed);
  const units::Port waiting = module->input("waiting_i", kWarpSize),
                    low = module->input("low_i", units::kRowBits),
                    high = module->input("high_i", units::kRowBits),
                    ignored = module->input("ignored_i", 7),
                    served = module->output("served_o", kWarpSize),
                    address = module->output("address_o", kAddressBits);
  module->require_all_inputs_driven();
  CoverPoint& bins = result.coverage.add("requests", {"by line", "by word", "by address"},
                                         {"0", "1", "2", "3-31", "32"});

  for (Random random(plan.seed); result.cases < plan.count; ++result.cases) {
    const isa::RowPair addresses = random_addresses(random);
    const unsigned rule = random.below(kIgnored.size());
    units::put_row(low, addresses[0]);
    units::put_row(high, addresses[1]);
    ignored.set(kIgnored[rule]);

    unsigned requests = 0;
    LaneMask lanes = lsu::random_lanes(random);
    do {
      waiting.set(lanes);
      module->tick();
      module->settle();
      check_request(addresses, kIgnored[rule], lanes, served.get(), address.get());
      result.count_clock();
      requests += lanes != 0 ? 1 : 0;
      lanes &= ~served.get();
    } while (lanes != 0);
    bins.hit(rule, bucket(requests, {1, 2, 3, 32}));
  }
}

}  // namespace

extern const SmBench kCoalescerBench = {
    "coalescer", "accesses", 20'000,
    [](const sm_pins::Shape& shape) { return shape.design("coalescer", {}); }, run_coalescer_bench};

}  // namespace warpglass::benches
