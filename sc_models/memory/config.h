// The keys of the memory system, from the SM's load/store unit to the DRAM. bind() says what each
// one means. A "cycle" is a scheduler clock.
#pragma once

#include <cstdint>
#include <vector>

#include "base/support/settings.h"

namespace warpglass::memory {

enum class Broadcast { kEveryWord, kOneWord };
enum class Coalescing { kSegments, kLines, kSectors };
enum class SliceMapping { kModulo, kHashed };
enum class Refresh { kNone, kAllBanks, kOneBank };

// Places in the lists of policy.h. Each file in policies/ may add values after these.
enum class StorePolicy { kEvict, kReadOnly, kUpdate };
enum class WritePolicy { kWriteBack };
enum class ReplacementPolicy { kLru, kFifo, kRandom };
enum class DramPolicy { kFrFcfs, kFcfs };

enum class HostLinkKind { kPcie, kNvlink };
enum class Migration { kWhole, kOnFault, kCounted };

struct Config {
  struct Shared {
    std::vector<unsigned> sizes_kb;
    unsigned banks, pass_clocks, wide_extra_passes, atomic_passes, latency_cycles;
    Broadcast broadcast;
    bool pairs_wide;
  };
  struct L1 {
    unsigned size_kb, ways, misses, queue_entries, pass_clocks, latency_cycles;
    unsigned address_lanes, lines_per_pass;
    bool includes_shared;
    Coalescing coalescing;
    StorePolicy stores;
    ReplacementPolicy replacement;
  };
  struct Constant {
    unsigned size_kb, ways, misses, latency_cycles;
  };
  struct Icache {
    unsigned size_kb, ways, prefetch_lines;
  };
  struct Texture {
    unsigned units, sms, cache_kb, ways, misses, queue_entries, filter_bits, latency_cycles;
    bool on_core_clock;
  };
  struct HostLink {
    unsigned lanes, lane_mb_s, payload_bytes, overhead_bytes, latency_ns;
  };
  struct Host {
    HostLinkKind link;
    HostLink pcie, nvlink;
    unsigned copy_engines, copy_ns;
  };
  struct Unified {
    Migration migration;
    unsigned page_kb, region_kb, fault_ns, page_ns, threshold;
  };
  struct Crossbar {
    unsigned quantum_cycles, credits, sms_per_port, port_bytes, queue_entries;
  };
  struct Tlb {
    unsigned page_kb, sm_entries, sm_miss_clocks, entries, walk_clocks;
  };
  struct L2 {
    unsigned slices, slice_kb, ways, interleave_bytes, misses, write_backs, atomic_clocks;
    unsigned latency_cycles, atomic_latency_clocks, fill_bytes, gap_sectors;
    bool keeps_global, keeps_copies, combines_adds;
    WritePolicy writes;
    SliceMapping mapping;
    ReplacementPolicy replacement;
  };
  struct Dram {
    unsigned size_mb, channels, channel_bits, transfers, burst_bytes, banks, groups, row_bytes;
    unsigned queue_entries, latency_clocks;
    unsigned ccd, ccdl, rrd, rcd, ras, rp, rc, cl, wl, cdlr, wr, rtpl, refi, rfc;
    Refresh refresh;
    bool dual_command;
    DramPolicy scheduler;
    unsigned write_batch = 0, write_wait_clocks = 0;

    unsigned bytes_per_clock() const { return channel_bits / 8 * transfers; }
    unsigned burst_clocks() const { return (burst_bytes - 1) / bytes_per_clock() + 1; }
  };

  unsigned core_mhz = 0;
  unsigned dram_mhz = 0;
  Shared shared{};
  L1 l1{};
  Constant constant{};
  Icache icache{};
  Texture texture{};
  Host host{};
  Unified unified{};
  Crossbar crossbar{};
  Tlb tlb{};
  L2 l2{};
  Dram dram{};

  unsigned quantum() const { return crossbar.quantum_cycles; }
  std::uint64_t memory_bytes() const { return std::uint64_t{dram.size_mb} << 20; }
  unsigned l2_bytes() const { return l2.slices * l2.slice_kb * 1024; }
  unsigned dram_bus_bits() const { return dram.channels * dram.channel_bits; }
};

void bind(Settings& settings, Config& config);

// Throws InputError for keys that contradict each other.
void validate(const Config& config);

}  // namespace warpglass::memory
