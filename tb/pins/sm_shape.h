// The parameters of rtl/sm/sm.sv, which explains them. The defaults are GF100's.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>

#include "tb/loader/design.h"

namespace warpglass::sm_pins {

struct Shape {
  struct Datapath {
    unsigned lanes, latency;
  };

  unsigned schedulers = 2, warps = 48, blocks = 8, write_entries = 40;
  bool round_robin = false;
  unsigned icache_sets = 64, icache_ways = 8, prefetch_lines = 8;
  unsigned registers = 512, banks = 8, collectors = 4;
  Datapath int32{32, 9}, fp32{32, 9}, fp64{32, 11}, fp16{32, 9}, convert{16, 11}, sfu{8, 14};
  std::uint32_t int_holds = 0x222211;
  unsigned array_rows = 512, l1_sets = 64, l1_ways = 6, mshrs = 64;
  unsigned queue_entries = 8, load_latency = 22;

  std::map<std::string, std::uint32_t> parameters() const {
    return {{"Schedulers", schedulers},
            {"Warps", warps},
            {"Blocks", blocks},
            {"WriteEntries", write_entries},
            {"RoundRobin", round_robin},
            {"IcacheSets", icache_sets},
            {"IcacheWays", icache_ways},
            {"PrefetchLines", prefetch_lines},
            {"Registers", registers},
            {"Banks", banks},
            {"Collectors", collectors},
            {"Int32Lanes", int32.lanes},
            {"Int32Latency", int32.latency},
            {"Fp32Lanes", fp32.lanes},
            {"Fp32Latency", fp32.latency},
            {"Fp64Lanes", fp64.lanes},
            {"Fp64Latency", fp64.latency},
            {"Fp16Lanes", fp16.lanes},
            {"Fp16Latency", fp16.latency},
            {"ConvertLanes", convert.lanes},
            {"ConvertLatency", convert.latency},
            {"SfuLanes", sfu.lanes},
            {"SfuLatency", sfu.latency},
            {"IntHolds", int_holds},
            {"ArrayRows", array_rows},
            {"L1Sets", l1_sets},
            {"L1Ways", l1_ways},
            {"Mshrs", mshrs},
            {"QueueEntries", queue_entries},
            {"LoadLatency", load_latency}};
  }

  units::Design design() const { return {"sm", parameters()}; }

  // One of its blocks, which takes these of its parameters.
  units::Design design(const std::string& block, std::initializer_list<const char*> names) const {
    const auto all = parameters();
    units::Design result{block, {}};
    for (const char* name : names) result.parameters[name] = all.at(name);
    return result;
  }
};

}  // namespace warpglass::sm_pins
