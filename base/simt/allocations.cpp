#include "base/simt/allocations.h"

#include <fmt/core.h>

#include <utility>

namespace warpglass::simt {
namespace {

constexpr std::uint64_t kAlignment = kAllocationAlignment;

// Unused bytes between allocations, so that an overrun lands in none and is caught. A program with
// very many allocations gets the least gap, and each is placed after the last.
constexpr std::uint64_t kWideGap = 64 << 10;
constexpr std::size_t kManyAllocations = 1024;

// What was freed last is not given out again while there is other room, so that a use after free is
// caught. The limit in bytes keeps a loop of large allocations from spreading over all of memory.
constexpr std::size_t kFreedRemembered = 64;
constexpr std::uint64_t kQuarantineBytes = 64 << 20;

std::uint64_t aligned(std::uint64_t address) { return (address + kAlignment - 1) & -kAlignment; }

}  // namespace

Allocations::Allocations(std::uint64_t memory_bytes) : memory_bytes_(memory_bytes) {}

std::optional<std::uint64_t> Allocations::find_room(std::uint64_t bytes, std::uint64_t from,
                                                    std::uint64_t to, std::uint64_t gap) const {
  std::uint64_t start = aligned(from + gap);
  auto next = live_.upper_bound(from);
  for (next = next == live_.begin() ? next : std::prev(next); next != live_.end(); ++next) {
    if (start + bytes + gap <= next->first) break;
    start = std::max(start, aligned(next->second.end() + gap));
  }
  return start + bytes + gap <= to ? std::optional(start) : std::nullopt;
}

std::optional<std::uint64_t> Allocations::find_fresh_room(std::uint64_t bytes, std::uint64_t from,
                                                          std::uint64_t to,
                                                          std::uint64_t gap) const {
  const auto in_the_way = [&](std::uint64_t start) -> const Allocation* {
    std::uint64_t held = 0;
    for (const Allocation& freed : recently_freed_) {
      if (start < freed.end() && freed.start < start + bytes) return &freed;
      if ((held += freed.bytes) >= kQuarantineBytes) break;
    }
    return nullptr;
  };
  while (const std::optional<std::uint64_t> start = find_room(bytes, from, to, gap)) {
    const Allocation* freed = in_the_way(*start);
    if (freed == nullptr) return start;
    from = freed->end();
  }
  return std::nullopt;
}

std::optional<std::uint64_t> Allocations::allocate(std::uint64_t bytes, isa::Space space,
                                                   const std::string& label) {
  if (bytes > memory_bytes_) return std::nullopt;
  std::optional<std::uint64_t> start;
  if (space == isa::Space::kConstant) {
    start = find_room(bytes, kReadSlack, kConstantBytes - kReadSlack, kAlignment);
  } else {
    const std::uint64_t top = memory_bytes_ - kReadSlack;
    start = live_.size() < kManyAllocations
                ? find_fresh_room(bytes, kConstantBytes, top, kWideGap)
                : find_fresh_room(bytes, std::max(kConstantBytes, live_.rbegin()->first), top,
                                  kAlignment);
    if (!start) start = find_room(bytes, kConstantBytes, top, kAlignment);
    if (start) used_bytes_ += bytes;
  }
  if (!start) return std::nullopt;
  Allocation& made = live_[*start];
  made = {*start, bytes, label, space == isa::Space::kLocal, address_space_};
  if (!made.is_private) made.written.start(*start, bytes);
  return start;
}

bool Allocations::free(std::uint64_t start) {
  const auto found = live_.find(start);
  if (found == live_.end() || found->second.is_private) return false;
  if (start >= kConstantBytes) used_bytes_ -= found->second.bytes;
  if (found->second.is_watched) {
    --watched_;
    aliases_.erase(found->second.alias);
  }
  found->second.written = {};
  recently_freed_.push_front(std::move(found->second));
  if (recently_freed_.size() > kFreedRemembered) recently_freed_.pop_back();
  live_.erase(found);
  ++frees_;
  return true;
}

const Allocations::Allocation* Allocations::nearest(std::uint64_t address) const {
  const auto after = live_.upper_bound(address);
  if (after == live_.begin()) return live_.empty() ? nullptr : &after->second;
  const Allocation& before = std::prev(after)->second;
  const bool before_is_nearer = after == live_.end() || address < before.end() ||
                                address - before.end() < after->first - address;
  return before_is_nearer ? &before : &after->second;
}

bool Allocations::holds(std::uint64_t start, std::uint64_t bytes, std::uint64_t slack) const {
  if (start >= memory_bytes_ || bytes > memory_bytes_) return false;
  const Allocation* near = nearest(start);
  return near != nullptr && !near->is_private && start + slack >= near->start &&
         start + bytes <= near->end() + slack;
}

Allocations::Allocation* Allocations::holder_of(std::uint64_t address) {
  const auto after = live_.upper_bound(address);
  if (after == live_.begin()) return nullptr;
  Allocation& before = std::prev(after)->second;
  return address < before.end() ? &before : nullptr;
}

const WrittenBytes* Allocations::written(std::uint64_t start, std::uint64_t bytes) const {
  const auto after = live_.upper_bound(start);
  if (after == live_.begin()) return nullptr;
  const Allocation& before = std::prev(after)->second;
  const bool is_inside = start < before.end() && bytes <= before.end() - start;
  return is_inside && !before.is_private ? &before.written : nullptr;
}

void Allocations::mark_written(std::uint64_t start, std::uint64_t bytes) {
  if (Allocation* holder = holder_of(start)) holder->written.mark(start, bytes);
}

void Allocations::mark_written_word(std::uint64_t address, std::uint64_t bits) {
  if (Allocation* holder = holder_of(address)) holder->written.mark_word(address, bits);
}

void Allocations::mark_all_written() {
  for (auto& [start, allocation] : live_) allocation.written.mark_all();
}

void Allocations::watch(std::uint64_t address, isa::Address alias) {
  if (!holds(address, 1)) return;
  Allocation& holder = *holder_of(address);
  holder.written.mark_all();
  if (!std::exchange(holder.is_watched, true)) ++watched_;
  if (alias != isa::kGlobalWindow + address) aliases_[holder.alias = alias] = address;
}

std::uint64_t Allocations::through_alias(isa::Address generic) const {
  if (const auto next = aliases_.upper_bound(generic); next != aliases_.begin()) {
    const auto [alias, address] = *std::prev(next);
    if (generic - alias < nearest(address)->end() - address + kAlignment) {
      return address + (generic - alias);
    }
  }
  return generic - isa::kGlobalWindow;
}

bool Allocations::is_watched(std::uint64_t address) const {
  return watches_any() && nearest(address)->is_watched;
}

bool Allocations::is_foreign(std::uint64_t address, unsigned space) const {
  if (space == 0) return false;  // there is only one
  const Allocation* near = nearest(address);
  return near != nullptr && near->address_space != space;
}

std::string Allocations::describe(std::uint64_t address) const {
  const auto name = [](const Allocation& allocation) {
    return fmt::format("{} ({} bytes)", allocation.label, allocation.bytes);
  };
  const Allocation* near = address < memory_bytes_ ? nearest(address) : nullptr;
  if (near != nullptr && near->is_private) near = nullptr;
  if (near != nullptr && address >= near->start && address < near->end()) {
    return fmt::format("it runs past the end of {}", name(*near));
  }
  for (const Allocation& freed : recently_freed_) {
    if (address >= freed.start && address < freed.end()) {
      return fmt::format("that is inside {}, which was freed", name(freed));
    }
  }
  if (address + isa::kGlobalWindow < kWideGap) return "that is at or near a null pointer";
  if (address >= memory_bytes_) return "no allocation is near it; is it the host's memory?";
  if (near == nullptr) return "no allocation is near it";
  return address < near->start
             ? fmt::format("that is {} bytes before {}", near->start - address, name(*near))
             : fmt::format("that is {} bytes past the end of {}", address - near->end(),
                           name(*near));
}

}  // namespace warpglass::simt
