// The parameters that a chip file gives an SM in RTL.
#include "sc_models/chip/rtl_sms.h"

#include "tests/testing.h"

namespace warpglass::chip {
namespace {

sm_pins::Shape rtl_shape_with(const std::vector<std::string>& settings) {
  return rtl_sm_shape(load_config("gf100", settings));
}

TEST_CASE("the RTL SM's defaults are gf100's") {
  CHECK(rtl_shape_with({}).parameters() == sm_pins::Shape{}.parameters());
}

TEST_CASE("the RTL SM's sizes follow the chip's keys") {
  const sm_pins::Shape shape = rtl_shape_with(
      {"sm.schedulers=1", "sm.warps=8", "sm.registers=8192", "rtl_sm.register_banks=4",
       "rtl_sm.collectors=2", "int32.lanes=4", "fp32.lanes=32", "fp64.lanes=0", "convert.lanes=2",
       "fp32.delay=20", "l1.size_kb=24", "shared.sizes_kb=8,16", "l1.ways=2", "icache.size_kb=4"});
  CHECK(shape.registers == 256);
  CHECK(shape.banks == 4);
  CHECK(shape.collectors == 2);
  CHECK(shape.int32.lanes == 8);
  CHECK(shape.int_holds == 0x222211);
  CHECK(shape.fp32.lanes == 32);
  CHECK(shape.fp32.latency == 12);
  CHECK(shape.fp64.lanes == 0);
  CHECK(shape.convert.lanes == 2);
  CHECK(shape.array_rows == 192);
  CHECK(shape.l1_sets == 64);
  CHECK(shape.l1_ways == 2);
  CHECK(shape.icache_sets == 8);
  // Two passes of 32 lanes fit in one scheduler clock.
  CHECK(rtl_shape_with({"int32.lanes=32"}).int_holds == 0x111111);
}

TEST_CASE("a chip that the RTL SM cannot be is refused, by the key") {
  for (const std::string setting : {"sm.divergence=independent_threads",
                                    "sm.issue_width=2",
                                    "sm.schedulers=8",
                                    "sm.blocks=33",
                                    "sm.registers_per_thread=65",
                                    "sm.registers=262144",
                                    "sm.register_allocation=block",
                                    "sm.register_unit=32",
                                    "sm.register_banks=2",
                                    "sm.memory_lanes=8",
                                    "tensor.cores=1",
                                    "int32.port=int",
                                    "sfu.shared=false",
                                    "fp64.exclusive=false",
                                    "convert.passes=3",
                                    "shared.banks=16",
                                    "shared.broadcast=one_word",
                                    "l1.coalescing=sectors",
                                    "l1.stores=update",
                                    "l1.replacement=fifo",
                                    "l1.ways=4",
                                    "l1.misses=256",
                                    "icache.size_kb=24",
                                    "texture.cache_kb=0"}) {
    CAPTURE(setting);
    const std::string key = setting.substr(0, setting.find('='));
    CHECK_THROWS_WITH(rtl_shape_with({setting}), testing::mentions("\n  " + key + " = "));
  }
}

}  // namespace
}  // namespace warpglass::chip
