// The texture pipeline's queue, its reads, and its rate.
#include "sc_models/sm/texture_unit.h"

#include <utility>

#include "tb/golden/warp.h"

namespace warpglass::memory {
namespace {

constexpr std::size_t kHeadersKept = 32;
constexpr unsigned kQuadLanes = 4;

isa::Type type_of_bytes(unsigned bytes) {
  using isa::Type;
  return std::array{Type::kU8, Type::kU16, Type::kU32, Type::kU64,
                    Type::kB128}[std::countr_zero(bytes)];
}

}  // namespace

TextureUnit::TextureUnit(const Config& config, unsigned hot_mhz, unsigned hot_clocks_per_cycle,
                         LoadStoreUnit& caches)
    : config_(config.texture),
      caches_(caches),
      cycle_ticks_(std::uint64_t{config_.units} *
                   (config_.on_core_clock ? config.core_mhz * hot_clocks_per_cycle : hot_mhz)),
      result_ticks_(std::uint64_t{config_.sms} * hot_mhz) {}

simt::TextureAccess& TextureUnit::submit() {
  simt::TextureAccess& access = accesses_.take();
  queue_.push(&access);
  ++counts_.instructions;
  return access;
}

// A batch that starts in this cycle is looked up whole, unless it must wait for a reply.
void TextureUnit::work(Cycle now) {
  busy_until_ = std::max(busy_until_, now * cycle_ticks_);
  while (!queue_.empty() && busy_until_ < (now + 1) * cycle_ticks_) {
    const bool has_begun = looking_up_ != nullptr && looking_up_ != &header_read_;
    if (!has_begun && !begin_batch(now)) break;
    Batch& batch = *looking_up_;
    if (!look_up(now)) break;
    occupy(batch);
    filtering_.push(&batch);
    if (batch.is_last) {
      queue_.pop();
      lanes_begun_ = 0;
    }
  }
  waits_ = busy_until_ < (now + 1) * cycle_ticks_;
}

// False if it must wait for the descriptor.
bool TextureUnit::begin_batch(Cycle now) {
  simt::TextureAccess& access = *queue_.front();
  const isa::LaneMask left = access.lanes() & ~lanes_begun_;
  const unsigned first = std::countr_zero(left);
  const TextureHeader* header = left != 0 ? find_header(access, first, now) : nullptr;
  if (left != 0 && header == nullptr) return false;

  Batch& batch = batches_.take();
  batch.access = &access;
  batch.lanes = left != 0 ? access.lanes_like(first) : 0;
  batch.is_last = batch.lanes == left;
  lanes_begun_ |= batch.lanes;
  if (left != 0) {
    access.check(first, header->descriptor);
    batch.texture = header->descriptor;
    plan_taps(access, batch.lanes, *header, batch.plan);
    const bool is_watched = access.is_watched(batch.texture);
    for (const Tap& tap : batch.plan.taps) {
      if (tap.source != Tap::kMemory) continue;
      if (is_watched) access.touch(first, tap.address);
      add_read(batch, tap.address, batch.texture.texel_bytes());
    }
  }
  coalesce(batch);
  return true;
}

const TextureHeader* TextureUnit::find_header(const simt::TextureAccess& access, unsigned lane,
                                              Cycle now) {
  if (std::exchange(headers_epoch_, caches_.invalidations()) != caches_.invalidations()) {
    headers_.clear();
  }
  const std::uint64_t address = access.descriptor(lane);
  const auto found = std::ranges::find(headers_, address, &CachedHeader::address);
  if (found != headers_.end()) return &found->header;

  if (header_read_.fetches.empty()) {
    ++counts_.header_misses;
    for (unsigned at = 0; at < sizeof(isa::TextureDescriptor); at += sizeof(RawTexel)) {
      add_read(header_read_, address + at, sizeof(RawTexel));
    }
    coalesce(header_read_);
  }
  if ((looking_up_ != nullptr && !look_up(now)) || header_read_.unfinished != 0) return nullptr;

  take_texels(header_read_);
  const auto texture = std::bit_cast<isa::TextureDescriptor>(
      std::array{texels_[0], texels_[1], texels_[2], texels_[3]});
  access.check(lane, texture);
  if (headers_.size() == kHeadersKept) headers_.erase(headers_.begin());
  return &headers_.emplace_back(CachedHeader{address, TextureHeader(texture)}).header;
}

void TextureUnit::add_read(Batch& batch, std::uint64_t address, unsigned bytes) {
  if (batch.fetches.empty() || batch.fetches.back()->access.global == isa::kAllLanes) {
    Fetch& fetch = *batch.fetches.emplace_back(&fetches_.take());
    fetch.batch = &batch;
    fetch.is_texels = true;
    fetch.kernel = queue_.front()->warp().grid().id;
    fetch.access.operation = {isa::Opcode::LD, isa::Modifiers{.type = type_of_bytes(bytes)}};
    fetch.access.global = 0;
    fetch.unfinished_parts = 1;  // its look-up
    fetch.ready = 0;
  }
  simt::Access& access = batch.fetches.back()->access;
  access.address[std::bit_width(access.global)] = address;
  access.global = access.global << 1 | 1;
}

void TextureUnit::coalesce(Batch& batch) {
  requests_.clear();
  requests_served_ = 0;
  for (Fetch* fetch : batch.fetches) coalesce_global(*fetch, Coalescing::kSectors, true, requests_);
  looking_up_ = &batch;
}

// False if it must wait for a miss register or a credit.
bool TextureUnit::look_up(Cycle now) {
  for (; requests_served_ < requests_.size(); ++requests_served_) {
    if (!caches_.load_texels(requests_[requests_served_], now)) return false;
  }
  Batch& batch = *std::exchange(looking_up_, nullptr);
  batch.unfinished = 0;
  for (Fetch* fetch : batch.fetches) batch.unfinished += --fetch->unfinished_parts != 0 ? 1 : 0;
  return true;
}

// A quad goes through four units side by side, as often as its slowest lane needs, and more often
// for texels that are wider than the filters. A unit looks up one line in that time.
void TextureUnit::occupy(Batch& batch) {
  std::uint64_t slots = 0;
  for (unsigned quad = 0; batch.lanes != 0 && quad < isa::kWarpSize; quad += kQuadLanes) {
    unsigned most = 0;
    for (const LanePlan& lane : std::span(batch.plan.lanes).subspan(quad, kQuadLanes)) {
      most = std::max(most, lane.passes);
      counts_.results += lane.passes;
    }
    slots +=
        kQuadLanes * most * std::max(1U, 8 * batch.texture.texel_bytes() / config_.filter_bits);
  }
  const std::uint64_t ticks = std::max<std::uint64_t>(slots, requests_.size()) * result_ticks_;
  busy_until_ += ticks;
  counts_.busy_ticks += ticks;
  batch.ticks = ticks;
  batch.ready = busy_until_ / cycle_ticks_ + config_.latency_cycles;
}

void TextureUnit::receive(Transaction& transaction) {
  --static_cast<Fetch&>(transaction).batch->unfinished;
}

void TextureUnit::take_texels(Batch& batch) {
  texels_.clear();
  for (Fetch* fetch : batch.fetches) {
    const auto& rows = fetch->access.data;
    for (const unsigned lane : isa::each_bit(fetch->access.global)) {
      texels_.push_back({rows[0][lane], rows[1][lane], rows[2][lane], rows[3][lane]});
    }
    fetches_.give_back(*fetch);
  }
  batch.fetches.clear();
}

simt::TextureAccess* TextureUnit::filter_ready(Cycle now) {
  while (next_result() <= now) {
    Batch& batch = *filtering_.pop();
    take_texels(batch);
    counts_.texels += texels_.size();
    filter_taps(batch.plan, texels_, batch.texture, batch.lanes, *batch.access);
    filtered_ticks_ += batch.ticks;
    batches_.give_back(batch);
    if (batch.is_last) {
      finished_ticks_ = std::exchange(filtered_ticks_, 0);
      accesses_.give_back(*batch.access);
      return batch.access;
    }
  }
  return nullptr;
}

void TextureUnit::report(trace::Counters& counters) const {
  counters["texture.instructions"] += counts_.instructions;
  counters["texture.results"] += counts_.results;
  counters["texture.texels"] += counts_.texels;
  counters["texture.header_misses"] += counts_.header_misses;
  counters["texture.busy_cycles"] += counts_.busy_ticks / cycle_ticks_;
}

}  // namespace warpglass::memory
