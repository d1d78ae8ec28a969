// The parts that need no simulation: keys, coalescing, bank conflicts, tags and DRAM timing.
#include <algorithm>
#include <numeric>
#include <random>
#include <set>
#include <vector>

#include "sc_models/memory/address_map.h"
#include "sc_models/memory/dram_controller.h"
#include "sc_models/memory/tag_array.h"
#include "sc_models/memory/tlb.h"
#include "sc_models/sm/coalescer.h"
#include "sc_models/sm/shared_memory.h"
#include "tests/sc_models/memory/fixtures.h"
#include "tests/testing.h"

namespace warpglass::memory {
namespace {

using isa::Opcode;
using isa::Space;
using isa::Type;
using testing::memory_config;
using testing::mentions;
using testing::strided;
using testing::transaction;
using Addresses = std::function<std::uint64_t(unsigned)>;
using Numbers = std::vector<unsigned>;

// The size in bytes of each request that a load makes.
Numbers request_sizes(Coalescing rule, Type type, const Addresses& address, bool through_l1 = true,
                      isa::LaneMask lanes = isa::kAllLanes) {
  Transaction load = transaction(Opcode::LD, type, Space::kGlobal, address);
  load.access.global = lanes;
  std::vector<LineRequest> requests;
  coalesce_global(load, rule, through_l1, requests);
  Numbers sizes;
  const bool by_sector =
      rule == Coalescing::kSectors || (rule == Coalescing::kLines && !through_l1);
  for (const LineRequest& request : requests) {
    sizes.insert(sizes.end(), request.count,
                 kSectorBytes * (by_sector ? 1 : count_sectors(request.sectors)));
  }
  return sizes;
}

unsigned passes(const Config& config, Type type, const Addresses& address,
                Opcode opcode = Opcode::LD) {
  return shared_passes(transaction(opcode, type, Space::kShared, address).access, config.shared);
}

// A controller, addressed by bank and row.
struct Channel {
  explicit Channel(const Config& config) : controller(config.dram) {}

  void request(unsigned bank, unsigned row, bool is_write = false, std::uint64_t arrival = 0,
               SectorMask sectors = 1) {
    std::uint64_t address = 0;
    while (controller.locate(address).bank != bank || controller.locate(address).row != row) {
      address += kLineBytes;
    }
    request_at(address, is_write, arrival, sectors);
  }
  void request_at(std::uint64_t address, bool is_write, std::uint64_t arrival, SectorMask sectors) {
    controller.push(address, sectors, is_write, arrival, reinterpret_cast<void*>(ends.size()));
    ends.push_back(0);
  }
  // When each request's data ends.
  Numbers run() {
    while (const auto done = controller.run_until(kNever - 1)) {
      ends[reinterpret_cast<std::size_t>(done->tag)] = static_cast<unsigned>(done->end);
    }
    return ends;
  }

  DramController controller;
  Numbers ends;
};

TEST_CASE("keys that contradict each other are refused with the nearest valid value") {
  const auto refusal = [](const std::string& key, const std::string& value) {
    return memory_config("gf100", {{key, value}});
  };
  CHECK_THROWS_WITH(refusal("dram.channels", "5"), mentions("nearest valid value is 4"));
  CHECK_THROWS_WITH(refusal("l2.ways", "9"), mentions("nearest valid value is 8"));
  CHECK_THROWS_WITH(refusal("l1.size_kb", "32"), mentions("nearest valid value is 48"));
  CHECK_THROWS_WITH(refusal("dram.groups", "32"), mentions("must divide dram.banks"));
  CHECK_THROWS_WITH(refusal("crossbar.quantum_cycles", "500"), mentions("l2.latency_cycles"));
  CHECK_THROWS_WITH(refusal("shared.sizes_kb", "48,16"), mentions("must exceed the one before"));
}

TEST_CASE("a byte mask agrees with a list of flags") {
  std::mt19937 random(1);
  for (unsigned round = 0; round < 300; ++round) {
    ByteMask mask{};
    LineData flags{};
    for (unsigned runs = 1 + random() % 4; runs > 0; --runs) {
      const unsigned first = random() % kLineBytes, count = 1 + random() % (kLineBytes - first);
      mask |= ByteMask::range(first, count);
      std::fill_n(&flags[first], count, 0xff);
    }
    LineData ones, copied{};
    ones.fill(0xff);
    mask.copy(copied.data(), ones.data());
    REQUIRE(copied == flags);
    REQUIRE(ByteMask::of_flags(flags) == mask);
    REQUIRE(mask.count() == std::ranges::count(flags, 0xff));
    REQUIRE(ByteMask::of_sectors(mask.sectors()).covers(mask));
  }
}

TEST_CASE("segments go by half-warp and shrink to the half that is used") {
  constexpr Coalescing kRule = Coalescing::kSegments;
  CHECK(request_sizes(kRule, Type::kU32, strided(0, 4)) == Numbers{64, 64});
  CHECK(request_sizes(kRule, Type::kU32, strided(4, 4)) == Numbers{128, 64, 32});
  CHECK(request_sizes(kRule, Type::kU32, strided(32, 4), true, 0xffff) == Numbers{128});
  CHECK(request_sizes(kRule, Type::kU32, strided(96, 4), true, 0xffff) == Numbers{32, 32});
  CHECK(request_sizes(kRule, Type::kU32, strided(40, 0)) == Numbers{32, 32});
  CHECK(request_sizes(kRule, Type::kU64, strided(0, 8)) == Numbers{128, 128});
  CHECK(request_sizes(kRule, Type::kU8, strided(0, 8)) == Numbers(8, 32));
  CHECK(request_sizes(kRule, Type::kU16, strided(0, 8)) == Numbers(4, 64));
}

TEST_CASE("lines go by warp or by as many lanes as fill one") {
  constexpr Coalescing kRule = Coalescing::kLines;
  CHECK(request_sizes(kRule, Type::kU32, strided(0, 4)) == Numbers{128});
  CHECK(request_sizes(kRule, Type::kU32, [](unsigned lane) { return 4 * (lane ^ 21); }) ==
        Numbers{128});
  CHECK(request_sizes(kRule, Type::kU32, strided(4, 4)) == Numbers(2, 128));
  CHECK(request_sizes(kRule, Type::kU32, strided(4, 4), false) == Numbers(5, 32));
  CHECK(request_sizes(kRule, Type::kU32, strided(0, 128)) == Numbers(32, 128));
  CHECK(request_sizes(kRule, Type::kU32, strided(0, 128), true, 0x81) == Numbers(2, 128));
  CHECK(request_sizes(kRule, Type::kU64, strided(0, 0)) == Numbers(2, 128));
  CHECK(request_sizes(kRule, Type::kB128, strided(0, 16)) == Numbers(4, 128));
}

TEST_CASE("sectors are gathered over eight lanes at a time") {
  constexpr Coalescing kRule = Coalescing::kSectors;
  CHECK(request_sizes(kRule, Type::kU32, strided(0, 4)).size() == 4);
  CHECK(request_sizes(kRule, Type::kU32, strided(0, 0)).size() == 4);
  CHECK(request_sizes(kRule, Type::kU32, strided(4, 4)).size() == 8);
  CHECK(request_sizes(kRule, Type::kU32, strided(0, 32)).size() == 32);
  CHECK(request_sizes(kRule, Type::kB128, strided(0, 16)).size() == 16);
}

TEST_CASE("Volta's L1 is as slow as its addresses or its tags or its banks") {
  const Config volta = memory_config("gv100");
  const auto l1_passes = [&](Type type, const Addresses& address) {
    Transaction load = transaction(Opcode::LD, type, Space::kGlobal, address);
    std::vector<LineRequest> requests;
    coalesce_global(load, volta.l1.coalescing, true, requests);
    share_passes(load.access, volta.l1, requests);
    unsigned sum = 0;
    for (const LineRequest& request : requests) sum += request.passes;
    return sum;
  };
  CHECK(l1_passes(Type::kU32, strided(0, 4)) == 2);
  CHECK(l1_passes(Type::kU32, strided(4, 12)) == 2);
  CHECK(l1_passes(Type::kB128, strided(0, 0)) == 4);
  CHECK(l1_passes(Type::kU32, strided(0, 132)) == 8);
  CHECK(l1_passes(Type::kU32, strided(0, 128)) == 32);
}

TEST_CASE("a page is walked once for the chip and then missed cheaply by each SM") {
  Tlb tlb({.page_kb = 4, .sm_entries = 2, .sm_miss_clocks = 9, .entries = 8, .walk_clocks = 100}, 2,
          1);
  CHECK(tlb.delay(0, 0, 0) == 109);
  CHECK(tlb.delay(0, 128, 50) == 59);
  CHECK(tlb.delay(1, 0, 60) == 49);
  CHECK(tlb.delay(0, 0, 200) == 0);
  for (const unsigned page : {1, 2}) CHECK(tlb.delay(0, page << 12, 200) == 109);
  CHECK(tlb.delay(0, 0, 400) == 9);
}

TEST_CASE("local memory is interleaved by word and constants go by distinct address") {
  std::vector<LineRequest> requests;
  Transaction spill = transaction(Opcode::ST, Type::kU64, Space::kLocal, strided(8, 0));
  spill.local_base = 4096;
  coalesce_local(spill, Coalescing::kLines, requests);
  REQUIRE(requests.size() == 2);
  CHECK(requests[0].line == 4096 + 2 * kLineBytes);
  CHECK(requests[1].line == 4096 + 3 * kLineBytes);
  CHECK(requests[1].bytes == ~ByteMask{});

  requests.clear();
  Transaction table = transaction(Opcode::LD, Type::kF32, Space::kConstant,
                                  [](unsigned lane) { return lane % 3 * 4; });
  coalesce_constant(table, requests);
  REQUIRE(requests.size() == 1);
  CHECK(requests[0].count == 3);
}

TEST_CASE("an access takes as many passes as the most distinct words in a bank") {
  const Config fermi = memory_config("gf100"), volta = memory_config("gv100");
  for (unsigned stride = 1; stride <= 64; ++stride) {
    CHECK(passes(fermi, Type::kU32, strided(12, 4 * stride)) == std::gcd(stride, 32U));
  }
  CHECK(passes(fermi, Type::kU32, strided(8, 0)) == 1);
  CHECK(passes(fermi, Type::kU8, strided(0, 1)) == 1);
  CHECK(passes(fermi, Type::kU32, [](unsigned lane) { return lane % 3 * 128; }) == 3);
  CHECK(passes(fermi, Type::kU64, strided(0, 8)) == 2);
  CHECK(passes(fermi, Type::kU64, strided(0, 16)) == 4);
  CHECK(passes(fermi, Type::kB128, strided(0, 16)) == 5);
  CHECK(passes(volta, Type::kB128, strided(0, 16)) == 4);
  CHECK(passes(volta, Type::kB128, strided(0, 32)) == 8);
  CHECK(passes(volta, Type::kB128, strided(0, 0)) == 2);
  CHECK(passes(volta, Type::kU64, [](unsigned lane) { return lane / 2 * 8; }) == 1);
  CHECK(passes(volta, Type::kU32, strided(0, 4), Opcode::ATOM) == volta.shared.atomic_passes);
  CHECK(passes(volta, Type::kU32, strided(0, 0), Opcode::ATOM) == 32 * volta.shared.atomic_passes);
}

TEST_CASE("sixteen banks go by half-warp and broadcast one word a pass") {
  const Config tesla = memory_config("gt200");
  CHECK(passes(tesla, Type::kU32, strided(0, 4)) == 2);
  CHECK(passes(tesla, Type::kU32, strided(0, 0)) == 2);
  CHECK(passes(tesla, Type::kU32, strided(0, 64)) == 32);
  CHECK(passes(tesla, Type::kU32, [](unsigned lane) { return lane % 2 * 4; }) == 4);
  CHECK(passes(tesla, Type::kU8, strided(0, 1)) == 8);
}

TEST_CASE("a full set evicts by its policy and never a pinned line") {
  const auto victim = [](ReplacementPolicy policy, bool pin) {
    TagArray tags(1, 8, policy);  // one set
    for (unsigned i = 0; i < 8; ++i) tags.insert(tags.make_room(0), i * kLineBytes);
    tags.touch(tags.find(0));
    for (unsigned i = 0; pin && i < 7; ++i) tags.pin(tags.find(i * kLineBytes));
    return tags.line_in(tags.make_room(0)) / kLineBytes;
  };
  CHECK(victim(ReplacementPolicy::kLru, false) == 1);
  CHECK(victim(ReplacementPolicy::kFifo, false) == 0);
  CHECK(victim(ReplacementPolicy::kLru, true) == 7);
  CHECK(victim(ReplacementPolicy::kRandom, true) == 7);
}

TEST_CASE("no two lines share a place and hashing spreads a stride of a power of two") {
  for (const char* preset : {"gf100", "gv100"}) {
    const Config config = memory_config(preset);
    const AddressMap map(config);
    std::set<std::pair<unsigned, std::uint64_t>> places;
    for (unsigned i = 1; i <= 5000; ++i) {
      const AddressMap::Place at = map.in_slice(config.memory_bytes() - i * kLineBytes);
      const std::uint64_t address = map.in_channel(at.slice / config.dram.channels, at.address);
      if (address < map.channel_bytes()) places.emplace(at.slice % config.dram.channels, address);
    }
    CHECK(places.size() == 5000);
  }
  const auto slices_used = [](const char* mapping) {
    const AddressMap map(memory_config("gv100", {{"l2.mapping", mapping}}));
    std::set<unsigned> slices;
    for (std::uint64_t i = 0; i < 256; ++i) slices.insert(map.in_slice(i << 16).slice);
    return slices.size();
  };
  CHECK(slices_used("modulo") == 1);
  CHECK(slices_used("hashed") > 56);
}

TEST_CASE("DRAM commands keep to the timing table") {
  const Config config = memory_config("gf100");
  const Config::Dram& t = config.dram;
  const unsigned burst = 2, first = t.rcd + t.cl + burst, first_write = t.rcd + t.wl + burst;
  Channel channel(config);

  SECTION("bursts of one bank are CCDL apart") {
    channel.request(0, 0, false, 0, kAllSectors);
    channel.request(0, 0);
    CHECK(channel.run() == Numbers{first + t.ccdl, first + 2 * t.ccdl});
  }
  SECTION("activates are RRD apart and bursts of two groups CCD") {
    for (const unsigned arrival : {0, 100}) {
      channel.request(0, 0, false, arrival);
      channel.request(1, 0, false, arrival);
    }
    const unsigned hit = 100 + t.cl + burst;
    CHECK(channel.run() == Numbers{first, first + t.rrd, hit, hit + t.ccd});
  }
  SECTION("another row waits for RAS and RP") {
    channel.request(0, 0);
    channel.request(0, 1);
    CHECK(channel.run() == Numbers{first, t.ras + t.rp + first});
  }
  SECTION("a precharge waits for RTPL after a late read") {
    channel.request(0, 0);
    channel.request(0, 0, false, 100);
    channel.request(0, 1, false, 100);
    CHECK(channel.run().back() == 100 + t.rtpl + t.rp + first);
  }
  SECTION("a precharge waits for write recovery") {
    channel.request(0, 0, true);
    channel.request(0, 1);
    CHECK(channel.run() == Numbers{first_write, first_write + t.wr + t.rp + first});
  }
  SECTION("the bus turns round between a read and a write") {
    channel.request(0, 0);
    channel.request(0, 0, true);
    channel.request(0, 0);
    const unsigned write_end = first + 2 + burst;
    CHECK(channel.run() == Numbers{first, write_end, write_end + t.cdlr + t.cl + burst});
  }
}

TEST_CASE("a refresh closes the row and keeps its bank busy even after a long idle time") {
  const Config config = memory_config("gf100");
  const Config::Dram& t = config.dram;
  const unsigned due = GENERATE(1, 1000) * t.refi, miss = t.rcd + t.cl + 2;
  Channel channel(config);
  channel.request(0, 0, false, due - 100);
  channel.request(0, 0, false, due + 1);
  CHECK(channel.run() == Numbers{due - 100 + miss, due + t.rp + t.rfc + miss});
}

TEST_CASE("FR-FCFS serves row hits first where FCFS opens the row again") {
  const auto activates = [](const char* policy, bool hit_first) {
    Channel channel(memory_config("gf100", {{"dram.scheduler", policy}}));
    for (const unsigned row : {0, 1, 0}) channel.request(0, row);
    const Numbers ends = channel.run();
    CHECK((ends[2] < ends[1]) == hit_first);
    return channel.controller.counts().activates;
  };
  CHECK(activates("fr_fcfs", true) == 2);
  CHECK(activates("fcfs", false) == 3);
}

TEST_CASE("an endless stream of row hits starves neither another row nor a write") {
  const Config config = memory_config("gt200");
  const unsigned bank = GENERATE(0, 1);
  Channel channel(config);
  for (unsigned i = 0; i < 5000; ++i) {
    channel.request(0, 0, false, i);
    if (i == 50) channel.request(bank, 1, true, i);
  }
  const Numbers ends = channel.run();
  CHECK(ends[51] < ends.back() / 2);
}

TEST_CASE("writes wait for a batch or for their time, and reads then wait for them") {
  Channel channel(
      memory_config("gf100", {{"dram.write_batch", "3"}, {"dram.write_wait_clocks", "500"}}));
  for (const unsigned arrival : {0, 1}) channel.request(0, 0, true, arrival);
  channel.request(1, 0, false, 2);
  channel.request(0, 0, true, 100);
  channel.request(1, 0, false, 101);
  channel.request(0, 0, true, 200);
  const Numbers ends = channel.run();
  CHECK(ends[2] < 100);
  CHECK(ends[0] > 100);
  CHECK(ends[3] < ends[4]);
  CHECK(ends[4] < 200);
  CHECK(ends[5] > 700);
}

TEST_CASE("a stream of lines nearly reaches the DRAM's peak rate") {
  const Config config = memory_config(GENERATE("gt200", "gf100", "gp100", "gv100"));
  const unsigned lines = 2000, clocks = kLineBytes / config.dram.bytes_per_clock();
  Channel channel(config);
  for (unsigned i = 0; i < lines; ++i) {
    channel.request_at(i * kLineBytes, false, i * clocks, kAllSectors);
  }
  const unsigned end = std::ranges::max(channel.run());
  CHECK(end > lines * clocks);
  CHECK(end < lines * clocks * 1.15);
}

}  // namespace
}  // namespace warpglass::memory
