#include "sw/cudart/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/simt/allocations.h"

namespace warpglass::cudart {
namespace {

// A large copy or fill on the device goes in pieces, so that it needs no buffer of its own size.
constexpr std::uint64_t kPieceBytes = 1 << 16;

std::span<std::uint8_t> host_bytes(isa::Address start, std::uint64_t bytes) {
  return {static_cast<std::uint8_t*>(pointer_to(start)), bytes};
}

bool has_host_pages(const Memory::Range& range) {
  return range.kind == Memory::Kind::kManaged || range.kind == Memory::Kind::kPinned;
}

}  // namespace

Memory::~Memory() {
  for (const auto& [start, range] : ranges_) {
    const isa::Address first = start & -isa::Address(getpagesize());
    if (has_host_pages(range)) munmap(pointer_to(first), start + range.bytes - first);
  }
}

isa::Address Memory::reserve(std::uint64_t bytes, isa::Space space, const std::string& label) {
  const std::optional<isa::Address> start = device_.allocate(bytes, space, label);
  require(start.has_value(), cudaErrorMemoryAllocation);
  return *start;
}

void Memory::add(const Range& range) {
  ranges_[range.start] = range;
  if (!range.host_reaches()) return;
  mirrors.add(range.on_device, host_bytes(range.start, range.bytes),
              range.is_managed() ? chip::Sharing::kManaged : chip::Sharing::kMapped);
}

isa::Address Memory::allocate(std::uint64_t bytes) {
  const isa::Address start = reserve(bytes, isa::Space::kGlobal, "cudaMalloc");
  add({start, bytes, Kind::kDevice, start});
  return start;
}

isa::Address Memory::place_variable(std::uint64_t bytes, isa::Space space,
                                    const std::string& name) {
  bytes = std::max<std::uint64_t>(bytes, 1);
  const isa::Address start = reserve(bytes, space, name);
  add({start, bytes, Kind::kVariable, start});
  return start;
}

// The host's pages under a range that no range in ranges_ needs.
std::span<std::uint8_t> Memory::own_pages(const Range& range) const {
  const isa::Address page = getpagesize();
  const auto is_needed = [&](isa::Address start) {
    for (auto other = ranges_.lower_bound(start + page); other != ranges_.begin();) {
      if (--other; other->first + other->second.bytes <= start) break;
      if (has_host_pages(other->second)) return true;
    }
    return false;
  };
  isa::Address first = range.start & -page, end = (range.start + range.bytes + page - 1) & -page;
  if (is_needed(first)) first += page;
  if (first != end && is_needed(end - page)) end -= page;
  return host_bytes(first, end - first);
}

isa::Address Memory::allocate_shared(std::uint64_t bytes, Kind kind) {
  const isa::Address start = reserve(
      bytes, isa::Space::kGlobal, kind == Kind::kManaged ? "cudaMallocManaged" : "cudaHostAlloc");
  const Range range = {start, bytes, kind, start};
  const std::span<std::uint8_t> pages = own_pages(range);
  if (!pages.empty() && mmap(pages.data(), pages.size(), PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1,
                             0) != pages.data()) {
    device_.free(start);
    throw Failure{cudaErrorMemoryAllocation};
  }
  // New pages are zero, and the rest should be alike.
  const std::uint64_t edge = std::min<std::uint64_t>(bytes, getpagesize());
  std::ranges::fill(host_bytes(start, edge), 0);
  std::ranges::fill(host_bytes(start + bytes - edge, edge), 0);
  add(range);
  return start;
}

void Memory::adopt(isa::Address start, std::uint64_t bytes, Kind kind, const std::string& label) {
  require(start != 0 && bytes != 0 && bytes <= ~start && !device_only(start));
  const auto next = ranges_.lower_bound(start);
  require(!holds(start, 1) && (next == ranges_.end() || next->first - start >= bytes),
          cudaErrorHostMemoryAlreadyRegistered);
  // Its two addresses are aligned alike for the widest access; no more of the host's may show in
  // timing.
  const std::uint64_t lead = start % isa::bytes_of(isa::Type::kB128);
  add({start, bytes, kind, reserve(lead + bytes, isa::Space::kGlobal, label) + lead});
}

bool Memory::release(isa::Address start, Kind kind) {
  const auto found = ranges_.find(start);
  if (found == ranges_.end() || found->second.kind != kind) return false;
  const Range range = found->second;
  ranges_.erase(found);
  mirrors.remove(range.on_device);
  device_.free(range.on_device & -simt::kAllocationAlignment);
  if (has_host_pages(range)) {
    const std::span<std::uint8_t> pages = own_pages(range);
    munmap(pages.data(), pages.size());
  }
  return true;
}

const Memory::Range* Memory::find(isa::Address start, std::uint64_t bytes) const {
  const auto next = ranges_.upper_bound(start);
  if (next == ranges_.begin()) return nullptr;
  const Range& range = std::prev(next)->second;
  return bytes <= range.bytes && start - range.start <= range.bytes - bytes ? &range : nullptr;
}

bool Memory::device_only(isa::Address address) const {
  const Range* range = find(address);
  return range != nullptr ? !range->host_reaches() : in_device_window(address);
}

void Memory::copy(isa::Address to, isa::Address from, std::uint64_t bytes) {
  if (bytes == 0) return;
  const bool to_device = device_only(to), from_device = device_only(from);
  if (to_device && from_device) {
    std::vector<std::uint8_t> piece;
    for (std::uint64_t done = 0; done < bytes; done += piece.size()) {
      piece.resize(std::min(kPieceBytes, bytes - done));
      require(device_.read(from + done, piece) && device_.write(to + done, piece));
    }
  } else if (to_device) {
    require(device_.write(to, host_bytes(from, bytes)));
  } else if (from_device) {
    require(device_.read(from, host_bytes(to, bytes)));
  } else {
    std::memmove(pointer_to(to), pointer_to(from), bytes);
  }
}

void Memory::fill(isa::Address to, std::uint32_t value, std::uint64_t bytes,
                  unsigned element_bytes) {
  std::vector<std::uint8_t> piece(std::min(kPieceBytes, bytes), value);
  for (std::size_t i = 0; element_bytes > 1 && i < piece.size(); ++i) {
    piece[i] = value >> i % element_bytes * 8;
  }
  for (std::uint64_t done = 0; done < bytes; done += piece.size()) {
    copy(to + done, address_of(piece.data()), std::min(kPieceBytes, bytes - done));
  }
}

}  // namespace warpglass::cudart
