// An SM's texture units, as one in-order pipeline. Plain C++; it never calls SystemC.
//
//   header    the descriptor comes from a small cache, or else from memory as texels do
//   address   each lane's texels and weights are worked out, a quad at a time
//   look up   the texels are read from the texture cache; those that miss come from the L2
//   filter    once all are there, and the pipeline's latency has passed, they are blended
#pragma once

#include <cstdint>
#include <vector>

#include "sc_models/sm/load_store_unit.h"
#include "sc_models/sm/texture_filter.h"

namespace warpglass::memory {

class TextureUnit {
 public:
  // `caches` holds the texture cache, and the link to the L2.
  TextureUnit(const Config& config, unsigned hot_mhz, unsigned hot_clocks_per_cycle,
              LoadStoreUnit& caches);

  // Whether the port must stall. The queue still takes what has issued but not yet arrived.
  bool full() const { return queue_.size() >= config_.queue_entries; }
  // Returns an access for the caller to prepare before the next clock().
  simt::TextureAccess& submit();
  // Takes a transaction of its own that LoadStoreUnit::finished() has returned.
  void receive(Transaction& transaction);
  // Throws a Fault for a bad descriptor.
  void clock(Cycle now) {
    if (!queue_.empty()) work(now);
  }
  // The oldest access, if its result is ready. It stays in place until the next submit().
  simt::TextureAccess* finished(Cycle now) {
    return next_result() <= now ? filter_ready(now) : nullptr;
  }
  // The cycles for which that access kept the unit busy.
  double finished_cycles() const { return double(finished_ticks_) / double(cycle_ticks_); }
  // The first cycle that needs clock() or finished(), unless a reply comes first.
  Cycle next_event() const {
    return std::min(next_result(), queue_.empty() || waits_ ? kNever : busy_until_ / cycle_ticks_);
  }

  void report(trace::Counters& counters) const;

 private:
  struct Batch;
  // Up to 32 texels, one in each lane.
  struct Fetch : Transaction {
    Batch* batch;
  };
  // The lanes of an access that use one texture; nearly always all of them.
  struct Batch {
    simt::TextureAccess* access;
    isa::LaneMask lanes;
    bool is_last;
    isa::TextureDescriptor texture;
    TexturePlan plan;
    std::vector<Fetch*> fetches;
    unsigned unfinished;
    Cycle ready;
    std::uint64_t ticks;
  };
  struct CachedHeader {
    std::uint64_t address;
    TextureHeader header;
  };

  void work(Cycle now);
  bool begin_batch(Cycle now);
  const TextureHeader* find_header(const simt::TextureAccess& access, unsigned lane, Cycle now);
  void add_read(Batch& batch, std::uint64_t address, unsigned bytes);
  void coalesce(Batch& batch);
  bool look_up(Cycle now);
  void occupy(Batch& batch);
  void take_texels(Batch& batch);
  simt::TextureAccess* filter_ready(Cycle now);
  Cycle next_result() const {
    return filtering_.empty() || filtering_.front()->unfinished != 0 ? kNever
                                                                     : filtering_.front()->ready;
  }

  const Config::Texture config_;
  LoadStoreUnit& caches_;
  // Time is kept in ticks, of which both a cycle and a bilinear result take a whole number.
  const std::uint64_t cycle_ticks_, result_ticks_;
  std::uint64_t filtered_ticks_ = 0, finished_ticks_ = 0;  // of the next access, and of the last
  std::uint64_t busy_until_ = 0;

  Ring<simt::TextureAccess*> queue_;
  isa::LaneMask lanes_begun_ = 0;  // of the head
  bool waits_ = false;             // for a reply
  std::vector<LineRequest> requests_;
  std::size_t requests_served_ = 0;
  Batch* looking_up_ = nullptr;  // whose those are
  Ring<Batch*> filtering_;

  std::vector<CachedHeader> headers_;  // oldest first
  std::uint64_t headers_epoch_ = 0;
  Batch header_read_{};

  Pool<simt::TextureAccess> accesses_;
  Pool<Batch> batches_;
  Pool<Fetch> fetches_;
  std::vector<RawTexel> texels_;
  struct {
    std::uint64_t instructions = 0, results = 0, texels = 0, header_misses = 0, busy_ticks = 0;
  } counts_;
};

}  // namespace warpglass::memory
