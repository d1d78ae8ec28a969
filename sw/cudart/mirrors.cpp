#include "sw/cudart/mirrors.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>

namespace warpglass::cudart {
namespace {

constexpr std::size_t kOrderedStores = 1 << 16;
constexpr unsigned kMostPasses = 8;

// A store of a kernel's, on its way to the host's memory.
struct HostStore {
  std::uint8_t* to;
  std::array<std::uint8_t, 16> value;
  unsigned bytes;

  // In one access, so that no thread sees half of a word.
  template <typename Word>
  void write_as() const {
    for (unsigned done = 0; done < bytes; done += sizeof(Word)) {
      Word word;
      std::memcpy(&word, &value[done], sizeof word);
      __atomic_store_n(reinterpret_cast<Word*>(to + done), word, __ATOMIC_RELEASE);
    }
  }
  void write() const {
    if (bytes >= 8) return write_as<std::uint64_t>();
    if (bytes == 4) return write_as<std::uint32_t>();
    bytes == 2 ? write_as<std::uint16_t>() : write_as<std::uint8_t>();
  }
};

// Calls `take(offset, bytes)` for each run in which `fresh` differs from `agreed`, which it
// updates.
template <typename Take>
void for_each_change(std::vector<std::uint8_t>& agreed, const std::uint8_t* fresh, Take take) {
  if (std::memcmp(agreed.data(), fresh, agreed.size()) == 0) return;
  for (std::size_t end = 0; end < agreed.size(); ++end) {
    const std::size_t start = end;
    for (; end < agreed.size() && agreed[end] != fresh[end]; ++end) agreed[end] = fresh[end];
    if (end != start) take(start, end - start);
  }
}

}  // namespace

void Mirrors::add(isa::Address start, std::span<std::uint8_t> host, chip::Sharing how) {
  ranges_[start] = host;
  device_.watch(start, reinterpret_cast<isa::Address>(host.data()));
  device_.share(start, host.size(), how);
}

void Mirrors::remove(isa::Address start) {
  const auto range = ranges_.extract(start);
  if (!range) return;
  in_use_.erase(in_use_.lower_bound(start), in_use_.lower_bound(start + range.mapped().size()));
}

void Mirrors::touch(isa::Address page, bool writes) {
  const isa::Address page_end = page + simt::kWatchedPageBytes;
  for (auto range = ranges_.lower_bound(page_end); range != ranges_.begin();) {
    const auto& [base, host] = *--range;
    if (base + host.size() <= page) break;
    const isa::Address start = std::max(base, page), end = std::min(base + host.size(), page_end);
    const auto [entry, is_new] = in_use_.try_emplace(start, Piece{&host[start - base]});
    Piece& piece = entry->second;
    piece.written |= writes;
    piece.last_user = std::max(piece.last_user, youngest_);
    if (!is_new) continue;
    piece.agreed.resize(end - start);
    device_.read(start, piece.agreed);
    if (std::memcmp(piece.agreed.data(), piece.host, end - start) == 0) continue;
    std::copy_n(piece.host, end - start, piece.agreed.begin());
    device_.write(start, piece.agreed);
    device_.host_touch(start, end - start);
  }
}

void Mirrors::note_store(isa::Address address, unsigned bytes) {
  if (stores_.size() == kOrderedStores) stores_.pop_front();
  stores_.push_back({address, bytes});
}

bool Mirrors::host_has_changed() const {
  return std::ranges::any_of(in_use_, [](const auto& entry) {
    const Piece& piece = entry.second;
    return std::memcmp(piece.agreed.data(), piece.host, piece.agreed.size()) != 0;
  });
}

// A pass may find a flag, having missed the data that came just before it. The next finds that too.
bool Mirrors::send_host_changes() {
  unsigned passes = 0;
  for (; passes < kMostPasses && host_has_changed(); ++passes) {
    for (auto& entry : in_use_) {
      Piece& piece = entry.second;
      for_each_change(piece.agreed, piece.host, [&](std::size_t offset, std::size_t bytes) {
        device_.write(entry.first + offset, {&piece.agreed[offset], bytes});
        device_.host_touch(entry.first + offset, bytes);
      });
    }
  }
  return passes != 0;
}

// The latest stores reach the host last, and in the order in which they were issued.
void Mirrors::fetch_device_changes() {
  std::vector<HostStore> latest_first;
  std::map<isa::Address, std::vector<std::uint8_t>> kept;  // the device's bytes of their pieces
  const auto read_piece = [&](isa::Address start, const Piece& piece) {
    std::vector<std::uint8_t> bytes(piece.agreed.size());
    device_.read(start, bytes);
    return bytes;
  };
  for (; !stores_.empty(); stores_.pop_back()) {
    const auto [address, bytes] = stores_.back();
    const auto next = in_use_.upper_bound(address);
    if (next == in_use_.begin()) continue;
    auto& [start, piece] = *std::prev(next);
    const std::size_t offset = address - start;
    if (offset + bytes > piece.agreed.size()) continue;
    std::vector<std::uint8_t>& fresh = kept[start];
    if (fresh.empty()) fresh = read_piece(start, piece);
    if (std::memcmp(&fresh[offset], &piece.agreed[offset], bytes) == 0) continue;
    std::copy_n(&fresh[offset], bytes, &piece.agreed[offset]);
    latest_first.push_back({piece.host + offset, {}, bytes});
    std::copy_n(&fresh[offset], bytes, latest_first.back().value.begin());
  }
  for (auto& entry : in_use_) {
    Piece& piece = entry.second;
    if (!piece.written) continue;
    auto known = kept.extract(entry.first);
    const auto fresh = known ? std::move(known.mapped()) : read_piece(entry.first, piece);
    for_each_change(piece.agreed, fresh.data(), [&](std::size_t offset, std::size_t bytes) {
      std::copy_n(&fresh[offset], bytes, piece.host + offset);
    });
  }
  std::for_each(latest_first.rbegin(), latest_first.rend(), std::mem_fn(&HostStore::write));
}

void Mirrors::forget_kernels_before(chip::KernelId oldest) {
  std::erase_if(in_use_, [&](const auto& entry) { return entry.second.last_user < oldest; });
}

}  // namespace warpglass::cudart
