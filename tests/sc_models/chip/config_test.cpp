#include "sc_models/chip/config.h"

#include "base/support/files.h"
#include "sc_models/chip/occupancy.h"
#include "tests/testing.h"

namespace warpglass::chip {
namespace {

using testing::mentions;

Occupancy fit(const std::string& gpu, unsigned threads, unsigned registers, unsigned shared = 0,
              simt::CachePreference preference = simt::CachePreference::kNone) {
  isa::Kernel kernel;
  kernel.registers = registers;
  kernel.shared_bytes = shared;
  return occupancy(load_config(gpu), {.kernel = std::make_shared<isa::Kernel>(kernel),
                                      .block = {threads},
                                      .cache_preference = preference});
}

}  // namespace

TEST_CASE("occupancy agrees with published figures") {
  CHECK(fit("gf100", 1024, 21).blocks == 1);
  CHECK(fit("gf100", 512, 28).blocks == 2);
  CHECK(fit("gf100", 256, 41).blocks == 3);
  CHECK(fit("gf100", 128, 63).blocks == 4);
  CHECK(fit("gf100", 1024, 33).blocks == 0);
  CHECK(fit("gf100", 1024, 20, 32 << 10).blocks == 1);
  CHECK(fit("gf100", 768, 20, 24 << 10).blocks == 2);
  CHECK(fit("gf100", 512, 20, 16 << 10).blocks == 3);
  for (const char* gpu : {"gp100", "gv100"}) {
    CHECK(fit(gpu, 256, 32).blocks == 8);
    CHECK(fit(gpu, 256, 33).blocks == 6);
    CHECK(fit(gpu, 96, 40).blocks == 16);
    CHECK(fit(gpu, 32, 32).blocks == 32);
    CHECK(fit(gpu, 1024, 65).blocks == 0);
  }
  // Three warps count as four, and 4 * 32 * 21 registers as 3072.
  CHECK(fit("gt200", 96, 21).blocks == 5);
}

TEST_CASE("the split of on-chip memory follows the kernel and its preference") {
  CHECK(fit("gf100", 256, 16).shared_kb == 48);
  CHECK(fit("gf100", 256, 16, 8 << 10, simt::CachePreference::kL1).shared_kb == 16);
  CHECK(fit("gf100", 256, 16, 8 << 10, simt::CachePreference::kL1).blocks == 2);
  CHECK(fit("gf100", 256, 16, 20 << 10, simt::CachePreference::kL1).shared_kb == 48);
  CHECK(fit("gv100", 256, 16).shared_kb == 0);
  CHECK(fit("gv100", 256, 16, 3 << 10).shared_kb == 32);
}

TEST_CASE("a chip file extends a preset or another file") {
  const TemporaryDir folder;
  write_file(folder.path() / "gtx 480.toml", "\xef\xbb\xbf# Fermi\r\n\r\n[chip]\r\nsms = 0xF\r\n");
  write_file(folder.path() / "mine.toml", "extends = 'gtx 480.toml'\nshared.sizes_kb = [32]\n");
  const Config config = load_config(folder.path() / "mine.toml", {"sm.policy=round_robin"});
  CHECK(config.name == "mine");
  CHECK(config.sms == 15);
  CHECK(config.sm.warps == 48);
  CHECK(config.memory.shared.sizes_kb == std::vector<unsigned>{32});
  CHECK(config.sm.policy == isa::IssuePolicy::kRoundRobin);
}

TEST_CASE("a bad setting names the key and the nearest valid one") {
  CHECK_THROWS_WITH(load_config("gf10"), mentions("nearest preset is gf100"));
  CHECK_THROWS_WITH(load_config("gf100", {"chip.sm=4"}), mentions("nearest valid one is chip.sms"));
  CHECK_THROWS_WITH(load_config("gf100", {"sms=4"}), mentions("nearest valid one is chip.sms"));
  CHECK_THROWS_WITH(load_config("gf100", {"chip.sms"}), mentions("KEY=VALUE"));
  CHECK_THROWS_WITH(load_config("gf100", {"chip.sms=0"}), mentions("nearest valid value is 1"));
  CHECK_THROWS_WITH(load_config("gf100", {"fp32.lanes=15"}), mentions("nearest valid value is 16"));
  CHECK_THROWS_WITH(load_config("gf100", {"sm.warps=47"}), mentions("nearest valid value is 46"));
  CHECK_THROWS_WITH(load_config("gf100", {"sm.policy=roundrobin"}), mentions("is round_robin"));
}

TEST_CASE("a bad chip file names its line") {
  const TemporaryDir folder;
  const auto load = [&](const std::string& text) {
    write_file(folder.path() / "bad.toml", text);
    return load_config(folder.path() / "bad.toml");
  };
  CHECK_THROWS_WITH(load("[chip]\n\nsms = 1.5\n"), mentions("bad.toml:3: chip.sms = 1.5"));
  CHECK_THROWS_WITH(load("[chip]\nsm = 4\n"), mentions("bad.toml:2: unknown key chip.sm"));
  CHECK_THROWS_WITH(load("\n[chip\n"), mentions("bad.toml:2:"));
  CHECK_THROWS_WITH(load("extends = 'gv10'\n"), mentions("bad.toml:1: unknown chip gv10"));
  CHECK_THROWS_WITH(load("extends = 'bad.toml'\n"), mentions("extend each other"));
}

}  // namespace warpglass::chip
