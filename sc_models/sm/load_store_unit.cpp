// The load/store queue: splits its head into requests, and serves each from a cache or the link.
#include "sc_models/sm/load_store_unit.h"

#include "sc_models/sm/shared_memory.h"

namespace warpglass::memory {
namespace {

using isa::Opcode;

unsigned l1_kb(const Config::L1& l1, unsigned shared_kb) {
  return l1.size_kb - (l1.includes_shared ? std::min(shared_kb, l1.size_kb) : 0);
}

// Of a load or a store.
bool bypasses_l1(const simt::Access& access) {
  const auto mode = access.operation.mods.mode_as<isa::CacheMode>();
  return mode != isa::CacheMode::kAll && mode != isa::CacheMode::kReadOnly;
}

bool returns_data(const Transaction& transaction) {
  const Opcode opcode = transaction.access.operation.opcode;
  return transaction.is_shuffle || opcode == Opcode::LD || opcode == Opcode::ATOM;
}

void pack_atomics(const Part& part, AtomicBatch& batch) {
  const simt::Access& access = part.transaction->access;
  batch.mods = access.operation.mods;
  batch.returns_old = access.operation.opcode == Opcode::ATOM;
  batch.count = 0;
  for (const unsigned lane : isa::each_bit(part.lanes)) {
    batch.lanes[batch.count++] = AtomicLane(access, lane, part.offset(lane));
  }
}

void prefetch_destination(const Transaction& transaction) {
  prefetch(transaction.access.operation);
  prefetch(transaction.access.data[0]);
  prefetch(transaction.ready);
}

void unpack_reply(const Packet& packet, const Part& part) {
  if (packet.kind == Packet::Kind::kRead) return part.load(packet.data.data());
  const AtomicLane* atomic = packet.atomics.lanes.data();
  for (const unsigned lane : isa::each_bit(part.lanes)) {
    (atomic++)->return_old(part.transaction->access, lane);
  }
}

}  // namespace

LoadStoreUnit::LoadStoreUnit(const Config& config, unsigned hot_clocks_per_cycle, Link& link,
                             unsigned code_scale)
    : config_(config),
      hot_clocks_per_cycle_(hot_clocks_per_cycle),
      link_(link),
      l1_({l1_kb(config.l1, config.shared.sizes_kb.front()), config.l1.ways, config.l1.misses,
           config.l1.replacement},
          Packet::Client::kL1, link),
      constant_({config.constant.size_kb, config.constant.ways, config.constant.misses,
                 ReplacementPolicy::kLru},
                Packet::Client::kConstant, link),
      texture_({config.texture.cache_kb / std::max(config.texture.sms, 1U), config.texture.ways,
                config.texture.misses, ReplacementPolicy::kLru},
               Packet::Client::kTexture, link),
      store_policy_(L1Stores::create(config.l1.stores)),
      icache_(config, link, code_scale) {}

void LoadStoreUnit::submit(Transaction& transaction, Cycle now) {
  transaction.unfinished_parts = 1;  // its time in the queue
  transaction.ready = now;
  transaction.busy_clocks = 0;
  queue_.push(&transaction);
  horizon_of(transaction.warp).transactions = retired_ + queue_.size();
  if (queue_.size() == 1) work(now);
}

// A transaction that starts in this cycle is served whole, with each request stamped with its own
// time, unless one must wait for a reply.
void LoadStoreUnit::work(Cycle now) {
  const std::uint64_t hot_now = now * hot_clocks_per_cycle_;
  busy_until_ = std::max(busy_until_, hot_now);
  next_start_ = kNever;
  while (!queue_.empty()) {
    if (busy_until_ >= hot_now + hot_clocks_per_cycle_) {
      next_start_ = busy_cycle();
      return;
    }
    work_for(queue_.front()->kernel);
    if (!head_begun_) begin(*queue_.front());
    for (; requests_served_ < requests_.size(); ++requests_served_) {
      if (!serve(requests_[requests_served_])) {
        ++counts_.stalls;
        return;
      }
    }
    retire_head();
  }
}

void LoadStoreUnit::begin(Transaction& transaction) {
  head_begun_ = true;
  requests_.clear();
  requests_served_ = 0;
  simt::Access& access = transaction.access;
  const Config::Shared& shared = config_.shared;
  if (transaction.is_shuffle) return occupy(transaction, shared.pass_clocks, shared.latency_cycles);

  if (access.shared != 0) {
    const unsigned passes = shared_passes(access, shared);
    shared_changes_ += access_shared(access, transaction.shared) ? 1 : 0;
    occupy(transaction, passes * shared.pass_clocks, shared.latency_cycles);
    ++counts_.shared_accesses;
    counts_.shared_passes += passes;
    transaction.shared_passes = passes;
  }
  if (access.global != 0) {
    coalesce_global(transaction, config_.l1.coalescing, loads_through_l1(access), requests_);
    share_passes(access, config_.l1, requests_);
    ++counts_.global_accesses;
    for (const LineRequest& request : requests_) counts_.global_requests += request.count;
  }
  if (access.local != 0) {
    coalesce_local(transaction, config_.l1.coalescing, requests_);
    ++counts_.local_accesses;
  }
  if (access.constant != 0) coalesce_constant(transaction, requests_);
}

bool LoadStoreUnit::loads_through_l1(const simt::Access& access) const {
  return access.operation.opcode == Opcode::LD && l1_.kb() != 0 && !bypasses_l1(access);
}

bool LoadStoreUnit::serve(const LineRequest& request) {
  Transaction& transaction = *request.part.transaction;
  const Cycle now = busy_cycle();
  const unsigned pass = config_.l1.pass_clocks;
  if (request.is_constant) {
    if (!constant_.load(request, now)) return false;
    occupy(transaction, request.count * pass, config_.constant.latency_cycles);
    return true;
  }

  bool served = false;
  if (request.part.is_local && l1_.kb() != 0) {
    const bool is_load = transaction.access.operation.opcode == Opcode::LD;
    served = is_load ? l1_.load(request, now) : l1_.store_local(request, now);
  } else {
    served =
        loads_through_l1(transaction.access) ? l1_.load(request, now) : send_to_l2(request, now);
  }
  if (served) occupy(transaction, request.passes * pass, config_.l1.latency_cycles);
  return served;
}

bool LoadStoreUnit::load_texels(const LineRequest& request, Cycle now) {
  work_for(request.part.transaction->kernel);
  DataCache& cache = texture_.kb() != 0 ? texture_ : l1_;
  return cache.kb() != 0 ? cache.load(request, now) : send_to_l2(request, now);
}

bool LoadStoreUnit::send_to_l2(const LineRequest& request, Cycle now) {
  if (!link_.has_credit()) return false;
  const Part& part = request.part;
  const Opcode opcode = part.transaction->access.operation.opcode;
  const Packet::Kind kind = opcode == Opcode::LD   ? Packet::Kind::kRead
                            : opcode == Opcode::ST ? Packet::Kind::kWrite
                                                   : Packet::Kind::kAtomic;
  const ByteMask bytes =
      kind == Packet::Kind::kRead ? ByteMask::of_sectors(request.sectors) : request.bytes;
  Packet& packet = link_.send(kind, Packet::Client::kUncached, request.line, bytes, now);
  if (!part.is_local) packet.tag = {part.transaction->turn, part.lanes};
  if (kind == Packet::Kind::kWrite) part.store(packet.data.data());
  if (kind == Packet::Kind::kAtomic) pack_atomics(part, packet.atomics);
  if (returns_data(*part.transaction)) {
    packet.waiting.push_back(part);
    ++part.transaction->unfinished_parts;
  }

  // No later load may find an older value in the L1.
  if (l1_.kb() == 0) return true;
  if (kind == Packet::Kind::kWrite && !bypasses_l1(part.transaction->access)) {
    l1_.store_global(packet, *store_policy_, now);
  } else {
    const bool whole = config_.l1.coalescing == Coalescing::kLines;
    l1_.drop(request.line, whole ? kAllSectors : bytes.sectors());
  }
  return true;
}

void LoadStoreUnit::occupy(Transaction& transaction, unsigned hot_clocks, unsigned latency) {
  busy_until_ += hot_clocks;
  transaction.busy_clocks += hot_clocks;
  const Cycle last_pass = (busy_until_ - 1) / hot_clocks_per_cycle_;
  transaction.ready =
      std::max(transaction.ready, last_pass + (returns_data(transaction) ? latency : 1));
}

void LoadStoreUnit::retire_head() {
  Transaction& transaction = *queue_.pop();
  head_begun_ = false;
  ++retired_;
  if (!requests_.empty()) horizons_[transaction.warp].packets = link_.packets_sent();
  std::erase_if(fencing_, [this](unsigned warp) {
    horizons_[warp].packets = link_.packets_sent();
    return horizons_[warp].transactions <= retired_;
  });
  finish_part(transaction);
}

void LoadStoreUnit::finish_part(Transaction& transaction) {
  if (--transaction.unfinished_parts == 0) finished_.push(transaction.ready, &transaction);
}

void LoadStoreUnit::receive_replies(Cycle now) {
  while (link_.next_reply() <= now) receive(link_.receive(), now);
  if (head_begun_) next_start_ = now;
}

void LoadStoreUnit::receive(Packet& packet, Cycle now) {
  for (const Part& part : packet.waiting) prefetch_destination(*part.transaction);
  unsigned latency = config_.l1.latency_cycles;
  switch (packet.client) {
    case Packet::Client::kUncached: break;
    case Packet::Client::kL1: l1_.fill(packet); break;
    case Packet::Client::kTexture: texture_.fill(packet); break;
    case Packet::Client::kInstruction: icache_.fill(packet); break;
    case Packet::Client::kConstant:
      constant_.fill(packet);
      latency = config_.constant.latency_cycles;
      break;
  }
  for (const Part& part : packet.waiting) {
    unpack_reply(packet, part);
    part.transaction->ready = std::max(part.transaction->ready, now + latency);
    finish_part(*part.transaction);
  }
  link_.release(packet);
}

LoadStoreUnit::Horizon& LoadStoreUnit::horizon_of(unsigned warp) {
  if (warp >= horizons_.size()) horizons_.resize(warp + 1);
  return horizons_[warp];
}

void LoadStoreUnit::start_fence(unsigned warp) {
  horizon_of(warp) = {retired_ + queue_.size(), link_.packets_sent()};
  if (!queue_.empty()) fencing_.push_back(warp);
}

bool LoadStoreUnit::drained(unsigned warp, isa::FenceMode scope) const {
  if (warp >= horizons_.size()) return true;
  const Horizon& horizon = horizons_[warp];
  return horizon.transactions <= retired_ &&
         (scope == isa::FenceMode::kBlock || horizon.packets <= link_.oldest_unanswered());
}

void LoadStoreUnit::invalidate() {
  l1_.invalidate();
  constant_.invalidate();
  texture_.invalidate();
}

void LoadStoreUnit::set_shared_kb(unsigned kb) {
  if (const unsigned size = l1_kb(config_.l1, kb); size != l1_.kb()) l1_.resize(size);
}

void LoadStoreUnit::peek(std::uint64_t address, std::span<std::uint8_t> bytes) const {
  for_each_line(address, bytes.size(), [&](std::uint64_t at, std::uint64_t done, unsigned count) {
    LineData line;
    std::memcpy(&line[offset_in_line(at)], &bytes[done], count);
    link_.overlay_writes(line_of(at), line);
    l1_.overlay_dirty(line_of(at), line);
    std::memcpy(&bytes[done], &line[offset_in_line(at)], count);
  });
}

trace::CacheCounts LoadStoreUnit::uncharged() const {
  const DataCache::Counts& all = l1_.counts();
  return {all.hits - l1_charged_.hits, all.misses + all.merged_misses - l1_charged_.misses,
          all.evictions - l1_charged_.evictions, all.write_backs - l1_charged_.write_backs};
}

void LoadStoreUnit::charge_to(std::uint64_t kernel) {
  if (const trace::CacheCounts fresh = uncharged(); fresh != trace::CacheCounts{}) {
    l1_by_kernel_[link_.kernel()] += fresh;
    l1_charged_ += fresh;
  }
  link_.set_kernel(kernel);
}

trace::CacheCounts LoadStoreUnit::l1_counts(std::uint64_t kernel) const {
  trace::CacheCounts counts = kernel == link_.kernel() ? uncharged() : trace::CacheCounts{};
  if (const auto found = l1_by_kernel_.find(kernel); found != l1_by_kernel_.end()) {
    counts += found->second;
  }
  return counts;
}

void LoadStoreUnit::forget(std::uint64_t kernel) {
  charge_to(link_.kernel());
  l1_by_kernel_.erase(kernel);
}

void LoadStoreUnit::report(trace::Counters& counters) const {
  counters["shared.accesses"] += counts_.shared_accesses;
  counters["shared.passes"] += counts_.shared_passes;
  counters["l1.global_accesses"] += counts_.global_accesses;
  counters["l1.global_requests"] += counts_.global_requests;
  counters["l1.local_accesses"] += counts_.local_accesses;
  counters["l1.stalls"] += counts_.stalls;
  counters["l1.hits"] += l1_.counts().hits;
  counters["l1.misses"] += l1_.counts().misses;
  counters["l1.merged_misses"] += l1_.counts().merged_misses;
  counters["l1.evictions"] += l1_.counts().evictions;
  counters["l1.write_backs"] += l1_.counts().write_backs;
  counters["constant.hits"] += constant_.counts().hits;
  counters["constant.misses"] += constant_.counts().misses;
  counters["constant.merged_misses"] += constant_.counts().merged_misses;
  counters["texture.hits"] += texture_.counts().hits;
  counters["texture.misses"] += texture_.counts().misses;
  counters["texture.merged_misses"] += texture_.counts().merged_misses;
  icache_.report(counters);
}

}  // namespace warpglass::memory
