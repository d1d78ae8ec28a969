// The memory system's keys: for each its name, default, range, unit and meaning.
//
// The defaults are GF100's. Ways, miss registers and DRAM queues follow GPGPU-Sim 4.0. Other queue
// sizes are choices, and the fixed delays are fitted to published pointer-chasing latencies.
#include "sc_models/memory/config.h"

#include <algorithm>
#include <functional>

#include "sc_models/memory/dram_scheduler.h"
#include "sc_models/memory/line.h"
#include "sc_models/memory/replacement.h"
#include "sc_models/memory/write_policy.h"

namespace warpglass::memory {
namespace {

constexpr Settings::Range kDelay{1, 10000}, kEntries{1, 4096}, kWays{1, 64}, kPass{1, 256};
const char* const kCycles = "scheduler clocks";

void bind_replacement(Settings& s, const std::string& key, ReplacementPolicy& field) {
  s.choice(key, field, "lru", Replacement::names(), "which line of a full set is evicted");
}

void bind_shared(Settings& s, Config::Shared& c) {
  s.numbers("shared.sizes_kb", c.sizes_kb, {16, 48}, {0, 1024}, "KB",
            "the sizes that an SM's shared memory may take, in rising order");
  s.number("shared.banks", c.banks, 32, {4, 32, true}, "banks", "banks, each 32 bits wide");
  s.choice("shared.broadcast", c.broadcast, "every_word", {"every_word", "one_word"},
           "which words a pass can deliver to several lanes");
  s.number("shared.pass_clocks", c.pass_clocks, 2, kPass, "hot clocks",
           "time of one pass over the banks");
  s.number("shared.wide_extra_passes", c.wide_extra_passes, 1, {0, 16}, "passes",
           "added to a 16-byte access");
  s.flag("shared.pairs_wide", c.pairs_wide, false,
         "two half- or quarter-warps of a wide load share a pass if their words fit in one");
  // A choice: the chip loops on a locked load and an unlocking store.
  s.number("shared.atomic_passes", c.atomic_passes, 4, kPass, "passes",
           "time for a bank to serve one lane's atomic");
  s.number("shared.latency_cycles", c.latency_cycles, 21, kDelay, kCycles,
           "from the last pass to the data");
}

void bind_l1(Settings& s, Config::L1& c) {
  s.number("l1.size_kb", c.size_kb, 64, {0, 4096}, "KB", "an SM's L1 data cache; 0 for none");
  s.flag("l1.includes_shared", c.includes_shared, true, "shared memory is taken out of l1.size_kb");
  // These become 4 at 16 KB.
  s.number("l1.ways", c.ways, 6, kWays, "ways",
           "associativity, lowered until it divides the lines");
  bind_replacement(s, "l1.replacement", c.replacement);
  s.choice("l1.coalescing", c.coalescing, "lines", {"segments", "lines", "sectors"},
           "what a warp's global access is split into; lines also makes a miss fill a whole line");
  s.choice("l1.stores", c.stores, "evict", L1Stores::names(),
           "a global store drops its line, drops its sectors, updates the line, or allocates one");
  s.number("l1.address_lanes", c.address_lanes, 32, {1, 32, true}, "lanes",
           "global addresses that the L1 takes in a pass");
  s.number("l1.lines_per_pass", c.lines_per_pass, 1, {1, 32}, "lines",
           "looked up together, if their words lie in different banks");
  s.number("l1.misses", c.misses, 64, kEntries, "lines", "miss registers: fills in flight");
  s.number("l1.queue_entries", c.queue_entries, 8, kEntries, "instructions",
           "the load/store queue, which stalls issue when it is full");
  s.number("l1.pass_clocks", c.pass_clocks, 2, kPass, "hot clocks",
           "time to look up one line, or one constant");
  s.number("l1.latency_cycles", c.latency_cycles, 21, kDelay, kCycles,
           "from a hit, or a reply from the L2, to the data");
}

void bind_read_only_caches(Settings& s, Config::Constant& c, Config::Icache& i) {
  s.number("constant.size_kb", c.size_kb, 8, {1, 1024}, "KB", "an SM's constant cache");
  s.number("constant.ways", c.ways, 4, kWays, "ways",
           "associativity, lowered until it divides the lines");
  s.number("constant.misses", c.misses, 8, kEntries, "lines", "fills in flight");
  s.number("constant.latency_cycles", c.latency_cycles, 19, kDelay, kCycles,
           "from a hit, or a reply from the L2, to the data");
  // A choice: all the levels before the L2.
  s.number("icache.size_kb", i.size_kb, 32, {1, 4096}, "KB", "an SM's instruction cache");
  s.number("icache.ways", i.ways, 8, kWays, "ways",
           "associativity, lowered until it divides the lines");
  s.number("icache.prefetch_lines", i.prefetch_lines, 4, {0, 64}, "lines",
           "how many of the following lines a miss also asks for");
}

void bind_texture(Settings& s, Config::Texture& c) {
  s.number("texture.units", c.units, 4, {1, 256}, "units",
           "each gives one bilinear result a clock");
  s.number("texture.sms", c.sms, 1, {1, 64}, "SMs",
           "have those units and the cache between them, in equal shares");
  s.flag("texture.on_core_clock", c.on_core_clock, false,
         "if not, the units run on the scheduler clock");
  s.number("texture.filter_bits", c.filter_bits, 32, {8, 128, true}, "bits",
           "the widest texel that is filtered at the full rate");
  s.number("texture.cache_kb", c.cache_kb, 12, {0, 4096}, "KB",
           "the texture cache; 0 to use the L1");
  s.number("texture.ways", c.ways, 24, kWays, "ways",
           "associativity, lowered until it divides the lines");
  s.number("texture.misses", c.misses, 128, kEntries, "lines",
           "fills of the texture cache in flight");
  s.number("texture.queue_entries", c.queue_entries, 8, kEntries, "instructions",
           "wait for the units; a full queue stalls the memory port");
  s.number("texture.latency_cycles", c.latency_cycles, 110, kDelay, kCycles,
           "from the last look-up to the result; a miss waits within this time");
}

void bind_host_link(Settings& s, const std::string& name, Config::HostLink& c,
                    const Config::HostLink& by_default) {
  s.number(name + ".lanes", c.lanes, by_default.lanes, {1, 64}, "lanes",
           "or links, which share the traffic");
  s.number(name + ".lane_mb_s", c.lane_mb_s, by_default.lane_mb_s, {1, 1'000'000}, "MB/s",
           "of one, each way");
  s.number(name + ".payload_bytes", c.payload_bytes, by_default.payload_bytes, {16, 4096}, "bytes",
           "in a packet, at most");
  s.number(name + ".overhead_bytes", c.overhead_bytes, by_default.overhead_bytes, {0, 256}, "bytes",
           "that each packet adds: its header, framing and acknowledgement");
  s.number(name + ".latency_ns", c.latency_ns, by_default.latency_ns, {0, 1'000'000}, "ns",
           "added to a kernel's access to the host's memory");
}

// Link rates are published; the delays are choices unless they say otherwise.
void bind_host(Settings& s, Config::Host& c, Config::Unified& u) {
  constexpr Settings::Range kNanoseconds{0, 10'000'000};
  s.choice("host.link", c.link, "pcie", {"pcie", "nvlink"}, "what joins the chip to the host");
  s.number("host.copy_engines", c.copy_engines, 1, {1, 2}, "engines",
           "two can copy in both directions at once");
  s.number("host.copy_ns", c.copy_ns, 10000, kNanoseconds, "ns",
           "fixed time of a copy over the link");
  // Version 2. The overhead is fitted to 12.3 GB/s on a V100.
  bind_host_link(s, "pcie", c.pcie,
                 {.lanes = 16,
                  .lane_mb_s = 500,
                  .payload_bytes = 128,
                  .overhead_bytes = 36,
                  .latency_ns = 650});
  // Version 1, though GF100 had none.
  bind_host_link(s, "nvlink", c.nvlink,
                 {.lanes = 4,
                  .lane_mb_s = 20000,
                  .payload_bytes = 256,
                  .overhead_bytes = 16,
                  .latency_ns = 300});
  s.choice("unified.migration", u.migration, "whole", {"whole", "on_fault", "counted"},
           "a kernel's first touch moves the whole allocation, or its page; or accesses are remote "
           "until a counter moves the region, which needs NVLink");
  s.number("unified.page_kb", u.page_kb, 64, {4, 2048, true}, "KB", "what a fault moves");
  s.number("unified.fault_ns", u.fault_ns, 30000, kNanoseconds, "ns",
           "for the driver to take up a batch of faults, or a counter's request");
  // Fitted to 5.0 GB/s on a V100.
  s.number("unified.page_ns", u.page_ns, 12800, kNanoseconds, "ns",
           "for it to remap one faulted page");
  s.number("unified.region_kb", u.region_kb, 2048, {4, 1 << 20, true}, "KB",
           "what one access counter covers");
  s.number("unified.threshold", u.threshold, 256, {1, 1 << 30}, "accesses",
           "remote accesses that move a region");
}

void bind_crossbar(Settings& s, Config::Crossbar& c) {
  s.number("crossbar.quantum_cycles", c.quantum_cycles, 16, {1, 1024}, kCycles,
           "least delay between an SM and the crossbar, and so how far an SM is stepped at once");
  s.number("crossbar.credits", c.credits, 128, kEntries, "requests", "in flight from one SM");
  s.number("crossbar.sms_per_port", c.sms_per_port, 1, {1, 64}, "SMs", "share one port");
  s.number("crossbar.port_bytes", c.port_bytes, 32, {4, 128, true}, "bytes",
           "cross a port in a core clock, each way");
  s.number("crossbar.queue_entries", c.queue_entries, 32, kEntries, "packets",
           "held for one sender before it is stalled");
}

void bind_tlb(Settings& s, Config::Tlb& c) {
  s.number("tlb.page_kb", c.page_kb, 2048, {4, 1 << 20, true}, "KB", "what one entry translates");
  // A V100's latency rises past 32 MB.
  s.number("tlb.sm_entries", c.sm_entries, 16, {1, 256}, "pages", "an SM's own TLB");
  // Not modelled.
  s.number("tlb.sm_miss_clocks", c.sm_miss_clocks, 0, {0, 10000}, "core clocks",
           "added when that misses");
  s.number("tlb.entries", c.entries, 4096, {1, 1 << 20}, "pages", "the TLB that the SMs share");
  s.number("tlb.walk_clocks", c.walk_clocks, 0, {0, 100000}, "core clocks",
           "added when that misses too");
}

void bind_l2(Settings& s, Config::L2& c) {
  s.number("l2.slices", c.slices, 12, {1, 256}, "slices", "each has its own crossbar port");
  s.number("l2.slice_kb", c.slice_kb, 64, {1, 8192}, "KB", "size of one slice");
  s.number("l2.ways", c.ways, 8, kWays, "ways", "associativity");
  bind_replacement(s, "l2.replacement", c.replacement);
  s.choice("l2.writes", c.writes, "write_back", L2Writes::names(),
           "whether a store stays in the cache, goes on to DRAM too, or on a miss only there");
  s.number("l2.fill_bytes", c.fill_bytes, 32, {kSectorBytes, kLineBytes, true}, "bytes",
           "the least that a miss fetches from DRAM");
  s.number("l2.gap_sectors", c.gap_sectors, 0, {0, 1024}, "sectors",
           "a slice's data path idles for a clock after moving so many; 0 for never");
  s.number("l2.interleave_bytes", c.interleave_bytes, 256, {kLineBytes, 65536, true}, "bytes",
           "consecutive addresses that go to one slice");
  s.choice("l2.mapping", c.mapping, "modulo", {"modulo", "hashed"},
           "how an address picks its slice");
  s.flag("l2.keeps_global", c.keeps_global, true,
         "global and local data is cached; if not, only code and constants are");
  s.flag("l2.keeps_copies", c.keeps_copies, false, "what the host writes stays in the cache");
  s.number("l2.misses", c.misses, 128, kEntries, "requests", "wait for DRAM in one slice");
  s.number("l2.write_backs", c.write_backs, 32, kEntries, "lines", "in flight from one slice");
  s.number("l2.atomic_clocks", c.atomic_clocks, 9, {1, 1000}, "core clocks",
           "between two atomics on one address");
  s.flag("l2.combines_adds", c.combines_adds, false,
         "a warp's integer atomic adds to one word take one turn, as NVIDIA's compiler arranges");
  s.number("l2.atomic_latency_clocks", c.atomic_latency_clocks, 0, {0, 10000}, "core clocks",
           "how much later than a load an atomic is answered");
  s.number("l2.latency_cycles", c.latency_cycles, 122, {2, 10000}, kCycles,
           "fixed part of the trip from an SM to the L2 and back, two quanta included");
}

// GDDR5, as on a GTX 480, with the timing of GPGPU-Sim's SM2_GTX480.
void bind_dram(Settings& s, Config::Dram& c) {
  s.number("dram.size_mb", c.size_mb, 1536, {64, 131072}, "MB", "device memory");
  s.number("dram.channels", c.channels, 6, {1, 256}, "channels", "each has its own controller");
  s.number("dram.channel_bits", c.channel_bits, 64, {8, 1024, true}, "bits", "width of a channel");
  s.number("dram.transfers", c.transfers, 4, {1, 16, true}, "transfers", "in a command clock");
  s.number("dram.burst_bytes", c.burst_bytes, 64, {kSectorBytes, kLineBytes, true}, "bytes",
           "moved by one read or write command");
  s.number("dram.banks", c.banks, 16, {1, 64, true}, "banks", "in a channel");
  s.number("dram.groups", c.groups, 4, {1, 64, true}, "groups", "bank groups in a channel");
  s.number("dram.row_bytes", c.row_bytes, 4096, {kLineBytes, 65536, true}, "bytes",
           "size of a row");
  s.flag("dram.dual_command", c.dual_command, false,
         "a row and a column command may share a clock");
  s.choice("dram.scheduler", c.scheduler, "fr_fcfs", DramScheduler::names(),
           "a bank serves row hits first, or in order of arrival");
  s.choice("dram.refresh", c.refresh, "all_banks", {"none", "all_banks", "one_bank"},
           "what a refresh command closes and keeps busy");
  s.number("dram.queue_entries", c.queue_entries, 64, kEntries, "requests", "a controller's queue");
  s.number("dram.write_batch", c.write_batch, 0, {0, kEntries.max}, "requests",
           "writes that gather, in room of their own, before they take the bus; 0 for none");
  s.number("dram.write_wait_clocks", c.write_wait_clocks, 0, {0, kDelay.max}, "DRAM clocks",
           "the longest that a write waits for its batch");
  s.number("dram.latency_clocks", c.latency_clocks, 110, kDelay, "DRAM clocks",
           "fixed delay of the controller and the pins");

  const auto timing = [&s](const std::string& name, unsigned& field, unsigned by_default,
                           const char* meaning) {
    s.number("dram.timing." + name, field, by_default, {1, 1000}, "DRAM clocks", meaning);
  };
  timing("ccd", c.ccd, 2, "column command to column command");
  timing("ccdl", c.ccdl, 3, "the same within a bank group");
  timing("rrd", c.rrd, 6, "activate to activate, in another bank");
  timing("rcd", c.rcd, 12, "activate to column command");
  timing("ras", c.ras, 28, "activate to precharge");
  timing("rp", c.rp, 12, "precharge to activate");
  timing("rc", c.rc, 40, "activate to activate, in one bank");
  timing("cl", c.cl, 12, "read command to data");
  timing("wl", c.wl, 4, "write command to data");
  timing("cdlr", c.cdlr, 5, "end of write data to read command");
  timing("wr", c.wr, 12, "end of write data to precharge");
  timing("rtpl", c.rtpl, 2, "read command to precharge, within a bank group");
  // A choice: 65 ns.
  timing("rfc", c.rfc, 60, "refresh to activate");
  // A choice: 3.9 us.
  s.number("dram.timing.refi", c.refi, 3604, {1, 1'000'000}, "DRAM clocks",
           "between two refreshes of a bank");
}

// Refuses `value` unless it divides `whole`.
void require_divisor(const char* key, unsigned value, unsigned whole, const char* reason) {
  unsigned nearest = value;
  while (whole % nearest != 0) --nearest;
  if (nearest != value) refuse_setting(key, value, reason, nearest);
}

}  // namespace

void bind(Settings& settings, Config& config) {
  settings.number("clock.core_mhz", config.core_mhz, 700, {10, 20000}, "MHz",
                  "clock of the crossbar and the L2");
  settings.number("clock.dram_mhz", config.dram_mhz, 924, {10, 20000}, "MHz", "DRAM command clock");
  bind_shared(settings, config.shared);
  bind_l1(settings, config.l1);
  bind_read_only_caches(settings, config.constant, config.icache);
  bind_texture(settings, config.texture);
  bind_crossbar(settings, config.crossbar);
  bind_tlb(settings, config.tlb);
  bind_l2(settings, config.l2);
  bind_dram(settings, config.dram);
  bind_host(settings, config.host, config.unified);
}

void validate(const Config& config) {
  const std::vector<unsigned>& sizes = config.shared.sizes_kb;
  if (const auto at = std::ranges::adjacent_find(sizes, std::greater_equal()); at != sizes.end()) {
    refuse_setting("shared.sizes_kb", at[1], "each size must exceed the one before it", *at + 1);
  }
  if (config.l1.includes_shared && config.l1.size_kb < sizes.back()) {
    refuse_setting("l1.size_kb", config.l1.size_kb,
                   "with l1.includes_shared it must hold the largest of shared.sizes_kb",
                   sizes.back());
  }
  if (2 * config.quantum() > config.l2.latency_cycles) {
    refuse_setting("l2.latency_cycles", config.l2.latency_cycles,
                   "it includes crossbar.quantum_cycles each way", 2 * config.quantum());
  }
  const Config::Dram& dram = config.dram;
  const unsigned least_refi =
      2 * (dram.rfc + dram.rc + dram.ras + dram.rp + dram.rcd + dram.wl + dram.wr + dram.banks);
  if (dram.refresh != Refresh::kNone && dram.refi < least_refi) {
    refuse_setting("dram.timing.refi", dram.refi, "it must leave time to use a row", least_refi);
  }
  require_divisor("l2.ways", config.l2.ways, config.l2.slice_kb * 1024 / kLineBytes,
                  "it must divide the 128-byte lines of l2.slice_kb");
  require_divisor("dram.channels", config.dram.channels, config.l2.slices,
                  "it must divide l2.slices");
  require_divisor("dram.groups", config.dram.groups, config.dram.banks,
                  "it must divide dram.banks");
}

}  // namespace warpglass::memory
