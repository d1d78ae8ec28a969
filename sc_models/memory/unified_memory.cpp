// Page faults, remote accesses and the access counters.
#include "sc_models/memory/unified_memory.h"

#include <algorithm>
#include <cmath>

#include "base/simt/allocations.h"

namespace warpglass::memory {

UnifiedMemory::UnifiedMemory(const Config& config, HostLink& link, unsigned sms,
                             double cycle_seconds)
    : config_(config.unified),
      page_bytes_(std::uint64_t{config_.page_kb} << 10),
      pages_per_region_(std::max(1U, config_.region_kb / config_.page_kb)),
      cycle_seconds_(cycle_seconds),
      link_(link),
      migration_(config_.migration),
      held_(sms) {
  // Only NVLink lets each side use a page that the other holds.
  if (migration_ == Migration::kCounted && config.host.link != HostLinkKind::kNvlink) {
    migration_ = Migration::kOnFault;
  }
}

void UnifiedMemory::add(std::uint64_t start, std::uint64_t bytes, bool may_move) {
  if (bytes == 0) return;
  Range& range = ranges_[start + bytes - 1] = {start, bytes, may_move};
  range.pages.resize((bytes - 1) / page_bytes_ + 1);
  range.remote_accesses.resize((range.pages.size() - 1) / pages_per_region_ + 1);
}

void UnifiedMemory::remove(std::uint64_t start) {
  const auto found = ranges_.lower_bound(start);
  if (found != ranges_.end() && found->second.start < start + simt::kAllocationAlignment) {
    ranges_.erase(found);
  }
}

UnifiedMemory::Range* UnifiedMemory::range_at(std::uint64_t address) {
  const auto found = ranges_.lower_bound(address);
  return found != ranges_.end() && found->second.start <= address ? &found->second : nullptr;
}

// Moves those of the pages that are on the other side, which can be used `delay` after they arrive.
double UnifiedMemory::move(Range& range, std::size_t first, std::size_t end, Towards side,
                           double now, double delay) {
  double last = now;
  for (std::size_t i = first; i < std::min(end, range.pages.size()); ++i) {
    Page& page = range.pages[i];
    if (page.side != side) {
      if (side == Towards::kDevice) {
        const std::uint64_t offset = i * page_bytes_;
        on_leaving_host(range.start + offset, std::min(page_bytes_, range.bytes - offset));
      }
      page.side = side;
      page.arrives = link_.carry(side, page_bytes_, now) + delay;
      ++counts_.moves[unsigned(side)];
    }
    last = std::max(last, page.arrives);
  }
  return last;
}

// ---- The chip's side ----

void UnifiedMemory::filter(unsigned sm, Link& link, Cycle horizon) {
  TimedQueue<Packet*>&requests = link.requests(), &held = held_[sm];
  passing_.clear();
  while (!requests.empty()) {
    const Cycle cycle = requests.next_time();
    Packet* packet = requests.pop();
    if (Range* range = range_at(packet->line + packet->bytes.first())) {
      const double now = double(cycle) * cycle_seconds_, then = admit(*range, *packet, now);
      held.push(then > now ? std::max(cycle, Cycle(std::ceil(then / cycle_seconds_))) : cycle,
                packet);
    } else {
      passing_.emplace_back(cycle, packet);
    }
  }
  for (const auto& [cycle, packet] : passing_) requests.push(cycle, packet);
  while (held.next_time() < horizon) {
    const Cycle cycle = held.next_time();
    requests.push(cycle, held.pop());
  }
}

// When the request may go on.
double UnifiedMemory::admit(Range& range, const Packet& packet, double now) {
  const std::size_t index = (packet.line + packet.bytes.first() - range.start) / page_bytes_;
  Page& page = range.pages[index];
  const bool is_absent = page.side == Towards::kHost || now < page.arrives;
  if (!is_absent) return page.settled;

  if (!range.may_move || migration_ == Migration::kCounted) {
    page.settled = std::max(page.settled, access_remotely(packet, now));
    if (range.may_move) count_remote_access(range, index, Towards::kDevice, now);
    return page.settled;
  }
  if (page.side == Towards::kHost) fault(range, index, now);
  return page.settled = std::max(page.settled, page.arrives);
}

double UnifiedMemory::access_remotely(const Packet& packet, double now) {
  ++counts_.remote_accesses;
  const unsigned bytes = packet.bytes.count();
  if (packet.kind == Packet::Kind::kAtomic) counts_.remote_atomics += packet.atomics.count;
  return link_.round_trip(packet.kind == Packet::Kind::kRead ? 0 : bytes,
                          packet.kind == Packet::Kind::kWrite ? 0 : bytes, now);
}

// The driver takes every fault that is raised while it starts up as one batch, and then remaps the
// pages one by one.
void UnifiedMemory::fault(Range& range, std::size_t page, double now) {
  if (migration_ == Migration::kWhole) {
    move(range, 0, range.pages.size(), Towards::kDevice, now);
    return;
  }
  ++counts_.faults;
  if (now >= batch_ends_) {
    batch_ends_ = now + 1e-9 * config_.fault_ns;
    ++counts_.batches;
  }
  handler_free_ = std::max(handler_free_, batch_ends_) + 1e-9 * config_.page_ns;
  const double carried = move(range, page, page + 1, Towards::kDevice, now);
  range.pages[page].arrives = std::max(carried, handler_free_ + link_.seconds_for(page_bytes_));
}

// At the threshold the whole region moves to the side that has been using it.
void UnifiedMemory::count_remote_access(Range& range, std::size_t page, Towards by, double now) {
  if (range.pages[page].side == by) return;  // it is on its way
  const std::size_t region = page / pages_per_region_;
  if (++range.remote_accesses[region][unsigned(by)] < config_.threshold) return;
  range.remote_accesses[region] = {};
  move(range, region * pages_per_region_, (region + 1) * pages_per_region_, by, now,
       1e-9 * config_.fault_ns);
}

// ---- The host's side ----

void UnifiedMemory::host_touch(std::uint64_t address, std::uint64_t bytes, double now) {
  Range* range = range_at(address);
  if (range == nullptr || bytes == 0) return;
  const std::size_t first = (address - range->start) / page_bytes_;
  const std::size_t end =
      (std::min(address - range->start + bytes, range->bytes) - 1) / page_bytes_ + 1;
  for (std::size_t page = first; page < end; ++page) {
    if (migration_ == Migration::kCounted) {
      count_remote_access(*range, page, Towards::kHost, now);
    } else {
      move(*range, page, page + 1, Towards::kHost, now);
    }
  }
}

double UnifiedMemory::prefetch(std::uint64_t address, std::uint64_t bytes, Towards side,
                               double now) {
  Range* range = range_at(address);
  if (range == nullptr || !range->may_move || bytes == 0) return now;
  const std::uint64_t offset = address - range->start;
  return move(*range, offset / page_bytes_, (offset + bytes - 1) / page_bytes_ + 1, side, now);
}

void UnifiedMemory::report(trace::Counters& counters) const {
  const auto [to_device, to_host] = counts_.moves;
  counters["unified.faults"] += counts_.faults;
  counters["unified.fault_batches"] += counts_.batches;
  counters["unified.page_moves"] += to_device + to_host;
  counters["unified.moves_to_device"] += to_device;
  counters["unified.moves_to_host"] += to_host;
  counters["unified.remote_accesses"] += counts_.remote_accesses;
  counters["unified.remote_atomics"] += counts_.remote_atomics;
}

}  // namespace warpglass::memory
