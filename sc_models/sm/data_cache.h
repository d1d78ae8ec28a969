// A sectored cache inside an SM: the L1, or the constant cache.
//
// A miss register is the packet that asks the L2. The loads that wait for it take their bytes from
// the reply, not from the line, so a line can be evicted, written or invalidated while its fill is
// in flight. That only detaches the fill: it then leaves the line alone, and takes no more loads.
#pragma once

#include <array>
#include <memory>

#include "sc_models/memory/link.h"
#include "sc_models/memory/tag_array.h"
#include "sc_models/memory/write_policy.h"
#include "sc_models/sm/coalescer.h"

namespace warpglass::memory {

class DataCache {
 public:
  struct Shape {
    unsigned kb, ways, misses;
    ReplacementPolicy replacement;
  };
  struct Counts {
    std::uint64_t hits = 0, misses = 0, merged_misses = 0, evictions = 0, write_backs = 0;
    std::uint64_t changes = 0;  // local stores that changed a byte
  };

  DataCache(const Shape& shape, Packet::Client client, Link& link);

  unsigned kb() const { return shape_.kb; }
  // Loses every line, dirty or not.
  void resize(unsigned kb);

  // False, with nothing done, if it must wait for a miss register or a credit. Lanes that hit are
  // loaded at once; each part that waits is added to the transaction's unfinished ones.
  bool load(const LineRequest& request, Cycle now);
  void fill(const Packet& packet);

  // Local stores stay here until their line is evicted. False as for load().
  bool store_local(const LineRequest& request, Cycle now);

  // For global accesses that go on to the L2.
  void store_global(const Packet& write, L1Stores& policy, Cycle now);
  // Writes back and drops the lines in that range. Returns whether any was dirty.
  bool evict(std::uint64_t start, std::uint64_t bytes, Cycle now);
  void drop(std::uint64_t line, SectorMask sectors);

  // Drops all but local data.
  void invalidate() { ++epoch_; }
  std::uint64_t epoch() const { return epoch_; }

  void overlay_dirty(std::uint64_t line, LineData& data) const;
  const Counts& counts() const { return counts_; }

 private:
  struct Line {
    ByteMask valid, dirty;
    std::array<Packet*, kSectorsPerLine> fills;  // in flight, by sector
    std::uint64_t epoch;                         // global data of an earlier one is invalid
    bool is_local;
    LineData data;

    SectorMask filling() const;
    void set_fill(SectorMask sectors, Packet* packet);
  };

  Line* line_at(TagArray::Slot slot);
  Line& allocate(unsigned set, std::uint64_t address, bool is_local, Cycle now);
  void reset(Line& line, bool is_local) const;
  void write_back(Line& line, std::uint64_t address, Cycle now);
  static void load_or_wait(const LineRequest& request, const Line& line, SectorMask missing);

  Shape shape_;
  Packet::Client client_;
  Link& link_;
  TagArray tags_;
  std::unique_ptr<Line[]> lines_;  // untouched until a tag is inserted
  std::uint64_t epoch_ = 0;
  unsigned misses_in_flight_ = 0;
  Counts counts_;
};

}  // namespace warpglass::memory
