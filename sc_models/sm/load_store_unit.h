// An SM's memory pipeline: one in-order queue before shared memory, the constant cache and the L1.
// Plain C++; it never calls SystemC.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "base/support/counters.h"
#include "sc_models/memory/config.h"
#include "sc_models/memory/link.h"
#include "sc_models/memory/transaction.h"
#include "sc_models/sm/data_cache.h"
#include "sc_models/sm/instruction_cache.h"
#include "sc_models/trace/cache_counts.h"

namespace warpglass::memory {

constexpr Cycle ahead_of(Cycle event, Cycle by) {
  return event == kNever ? kNever : event - std::min(event, by);
}

class LoadStoreUnit {
 public:
  LoadStoreUnit(const Config& config, unsigned hot_clocks_per_cycle, Link& link,
                unsigned code_scale = 1);

  // Whether the memory port must stall. The queue still takes what has issued but not yet arrived.
  bool full() const { return queue_.size() >= config_.l1.queue_entries; }
  // Transactions take effect in the order in which they are submitted. Only global and shared lanes
  // may be atomic, and constant ones only load.
  void submit(Transaction& transaction, Cycle now);
  void clock(Cycle now) {
    if (link_.next_reply() <= now) receive_replies(now);
    if (next_start_ <= now) work(now);
  }
  // A load or atomic whose data is ready, or a store that has left the queue; null if none.
  Transaction* finished(Cycle now) {
    return finished_.next_time() <= now ? finished_.pop() : nullptr;
  }
  // The first cycle after `now` that needs clock() or finished(), given what the link holds, for a
  // caller that asks finished() about the cycle `ahead` of its own.
  Cycle next_event(Cycle now, Cycle ahead = 0) const {
    const Cycle finish = finished_.next_time();
    return std::max(now + 1, std::min({link_.next_reply(), ahead_of(finish, ahead), next_start_}));
  }

  // Makes drained() also wait for all that other warps have submitted so far. A fence must: the
  // warp may have seen their stores, or met them at a barrier.
  void start_fence(unsigned warp);
  // Every access that the warp submitted is visible: in the SM (kBlock), or everywhere.
  bool drained(unsigned warp, isa::FenceMode scope) const;
  // After a device-wide fence, later loads must not hit lines that are older than it.
  void acquire() { l1_.invalidate(); }
  // Writes back and drops the L1's lines of that local memory. Returns whether any was dirty.
  bool evict_local(std::uint64_t start, std::uint64_t bytes, Cycle now) {
    return l1_.evict(start, bytes, now);
  }
  // Between kernels: drops the L1's and constant cache's global data. Safe with misses in flight.
  void invalidate();
  std::uint64_t invalidations() const { return texture_.epoch(); }
  // How much of the on-chip memory is shared memory. Called while the SM holds no block; a new
  // size empties the L1.
  void set_shared_kb(unsigned kb);

  // For the texture unit, which keeps its own time: as DataCache::load(), from the texture cache or
  // else the L1. A transaction that must wait for a reply comes back through finished().
  bool load_texels(const LineRequest& request, Cycle now);

  // Takes one of its own replies, for an owner that shares the link and so does not call clock().
  void receive(Packet& packet, Cycle now);

  // True on a hit. A miss asks the L2, once; fetch_fills() grows when any instruction line arrives.
  bool fetch(std::uint64_t address, Cycle now) { return icache_.fetch(address, now); }
  std::uint64_t fetch_fills() const { return icache_.fills(); }

  // Overlays this SM's dirty local data, and its writes in flight, on bytes read from the L2.
  void peek(std::uint64_t address, std::span<std::uint8_t> bytes) const;
  // Grows whenever a store or atomic changes a byte of shared or local memory.
  std::uint64_t changes() const { return shared_changes_ + l1_.counts().changes; }
  void report(trace::Counters& counters) const;

  // What the caches do from now on counts for this kernel. Each transaction names its own.
  void work_for(std::uint64_t kernel) {
    if (kernel != link_.kernel()) charge_to(kernel);
  }
  trace::CacheCounts l1_counts(std::uint64_t kernel) const;
  void forget(std::uint64_t kernel);

 private:
  // What a warp waits for: the first `transactions` to leave the queue, and then the `packets` that
  // had been sent by then to be answered.
  struct Horizon {
    std::uint64_t transactions = 0, packets = 0;
  };

  void charge_to(std::uint64_t kernel);
  void work(Cycle now);
  void begin(Transaction& transaction);
  bool serve(const LineRequest& request);
  bool send_to_l2(const LineRequest& request, Cycle now);
  void retire_head();
  void occupy(Transaction& transaction, unsigned hot_clocks, unsigned latency);
  void receive_replies(Cycle now);
  void finish_part(Transaction& transaction);
  bool loads_through_l1(const simt::Access& access) const;
  trace::CacheCounts uncharged() const;
  Horizon& horizon_of(unsigned warp);
  Cycle busy_cycle() const { return busy_until_ / hot_clocks_per_cycle_; }

  Config config_;
  unsigned hot_clocks_per_cycle_;
  Link& link_;
  DataCache l1_, constant_, texture_;
  std::unique_ptr<L1Stores> store_policy_;
  InstructionCache icache_;

  Ring<Transaction*> queue_;
  bool head_begun_ = false;
  std::vector<LineRequest> requests_;  // of the head
  std::size_t requests_served_ = 0;
  std::uint64_t busy_until_ = 0;  // in hot clocks
  Cycle next_start_ = kNever;     // kNever also while the head waits for a reply
  TimedQueue<Transaction*> finished_;

  std::uint64_t retired_ = 0;
  std::vector<Horizon> horizons_;  // by warp
  std::vector<unsigned> fencing_;  // warps whose horizon is another warp's queued transaction

  std::map<std::uint64_t, trace::CacheCounts> l1_by_kernel_;
  trace::CacheCounts l1_charged_;  // their sum, the forgotten included

  std::uint64_t shared_changes_ = 0;
  struct {
    std::uint64_t shared_accesses = 0, shared_passes = 0;
    std::uint64_t global_accesses = 0, global_requests = 0, local_accesses = 0, stalls = 0;
  } counts_;
};

}  // namespace warpglass::memory
