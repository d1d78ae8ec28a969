// The coalescing rules.
#include "sc_models/sm/coalescer.h"

#include <algorithm>
#include <bit>
#include <span>

namespace warpglass::memory {
namespace {

using isa::kWarpSize;
using isa::LaneMask;

constexpr unsigned kHalfWarp = 16, kQuarterWarp = 8;

unsigned access_bytes(const Transaction& transaction) {
  return isa::bytes_of(transaction.access.operation.mods.type);
}

bool is_unit_stride(const simt::Access& access, unsigned size) {
  std::uint64_t difference = 0, expected = access.address[0];
  for (const std::uint64_t address : access.address) {
    difference |= address ^ expected;
    expected += size;
  }
  return difference == 0;
}

// Gathers lanes into one request for each aligned block of `block_bytes`, in order of lowest lane.
class Gatherer {
 public:
  Gatherer(Transaction& transaction, unsigned block_bytes, std::vector<LineRequest>& requests)
      : transaction_(transaction),
        block_mask_(~std::uint64_t{block_bytes - 1}),
        requests_(requests),
        first_(requests.size()) {}

  void add(std::uint64_t address, unsigned bytes, LaneMask lanes) {
    LineRequest& request = request_for(address & block_mask_);
    request.bytes |= ByteMask::range(offset_in_line(address), bytes);
    request.part.lanes |= lanes;
  }

  // `contiguous`: the lanes, and their addresses, are consecutive, so a block's go in together.
  void add_lanes(LaneMask lanes, bool contiguous) {
    const unsigned size = access_bytes(transaction_);
    const auto& addresses = transaction_.access.address;
    if (!contiguous) {
      for (const unsigned lane : isa::each_bit(lanes)) {
        add(addresses[lane], size, isa::lane_bit(lane));
      }
      return;
    }
    const unsigned end = std::bit_width(lanes);
    for (unsigned lane = std::countr_zero(lanes); lane < end;) {
      const auto to_block_end = static_cast<unsigned>(~addresses[lane] & ~block_mask_) + 1;
      const unsigned count = std::min(end - lane, to_block_end / size);
      add(addresses[lane], count * size, isa::first_lanes(count) << lane);
      lane += count;
    }
  }

  std::span<LineRequest> gathered() const { return std::span(requests_).subspan(first_); }

 private:
  LineRequest& request_for(std::uint64_t block) {
    const std::uint64_t hash = std::uint64_t{1} << (block * 0x9e37'79b9'7f4a'7c15 >> 58);
    if ((seen_ & hash) != 0) {
      for (std::size_t i = count_; i-- > 0;) {
        if (blocks_[i] == block) return requests_[first_ + i];
      }
    }
    seen_ |= hash;
    blocks_[count_++] = block;
    return requests_.emplace_back(
        LineRequest{.line = line_of(block), .part = {.transaction = &transaction_}, .count = 1});
  }

  Transaction& transaction_;
  std::uint64_t block_mask_;
  std::vector<LineRequest>& requests_;
  std::size_t first_, count_ = 0;
  std::array<std::uint64_t, kWarpSize> blocks_;
  std::uint64_t seen_ = 0;  // a filter that spares a scattered access most searches
};

// A segment is halved while only one half of it is used.
SectorMask smallest_segment(SectorMask used) {
  if (std::has_single_bit(used)) return used;
  return used == 0b0011 || used == 0b1100 ? used : kAllSectors;
}

// Each quarter of the warp asks for its own sectors.
unsigned sector_requests(const Part& part) {
  unsigned by_quarter = 0;
  for (const unsigned lane : isa::each_bit(part.lanes)) {
    const unsigned sector = offset_in_line(part.transaction->access.address[lane]) / kSectorBytes;
    by_quarter |= 1U << (lane / kQuarterWarp * kSectorsPerLine + sector);
  }
  return std::popcount(by_quarter);
}

void apply_rule(LineRequest& request, Coalescing rule, bool through_l1) {
  request.sectors = request.bytes.sectors();
  if (rule == Coalescing::kSegments) {
    request.sectors = smallest_segment(request.sectors);
  } else if (rule == Coalescing::kSectors) {
    const bool fills_line = request.part.is_dense && request.bytes == ~ByteMask{};
    request.count = fills_line ? kSectorsPerLine : sector_requests(request.part);
  } else if (through_l1) {
    request.sectors = kAllSectors;
  } else {
    request.count = count_sectors(request.sectors);
  }
}

// The most lines that need one bank. A byte's bank is its place in the line.
unsigned bank_passes(std::span<const LineRequest> requests) {
  std::array<ByteMask, kWarpSize> taken;  // by pass
  unsigned passes = 0;
  for (const LineRequest& request : requests) {
    ByteMask left = request.bytes;
    for (unsigned pass = 0; pass < passes && left.any(); ++pass) {
      const ByteMask busy = taken[pass];
      taken[pass] |= left;
      left &= busy;
    }
    if (left.any()) taken[passes++] = left;
  }
  return passes;
}

}  // namespace

void coalesce_global(Transaction& transaction, Coalescing rule, bool through_l1,
                     std::vector<LineRequest>& requests) {
  const simt::Access& access = transaction.access;
  const unsigned size = access_bytes(transaction);
  const bool contiguous = access.global == isa::kAllLanes && is_unit_stride(access, size);

  unsigned group = kWarpSize, block_bytes = kLineBytes;
  if (rule == Coalescing::kSegments) {
    group = kHalfWarp;
    block_bytes = std::min(kLineBytes, kSectorBytes * size);
  } else if (rule == Coalescing::kLines) {
    group = std::min(kWarpSize, kLineBytes / size);
  }
  for (unsigned first = 0; first < kWarpSize; first += group) {
    Gatherer gatherer(transaction, block_bytes, requests);
    gatherer.add_lanes(access.global & isa::first_lanes(group) << first, contiguous);
    for (LineRequest& request : gatherer.gathered()) {
      request.part.is_dense = contiguous && size == 4;
      apply_rule(request, rule, through_l1);
    }
  }
}

// The slowest of three stages decides: addresses in and words out, tags, and data banks.
void share_passes(const simt::Access& access, const Config::L1& l1,
                  std::span<LineRequest> requests) {
  const unsigned group =
      std::min(l1.address_lanes, kWarpSize / isa::words_of(access.operation.mods.type));
  unsigned passes = 0;
  for (unsigned first = 0; first < kWarpSize; first += group) {
    passes += (access.global >> first & isa::first_lanes(group)) != 0 ? 1 : 0;
  }
  const auto lines = static_cast<unsigned>(requests.size());
  if (lines > passes) {
    passes = std::max({passes, (lines - 1) / l1.lines_per_pass + 1, bank_passes(requests)});
  }
  for (unsigned i = 0; i < lines; ++i) {
    requests[i].passes = (passes + lines - i - 1) / (lines - i);
    passes -= requests[i].passes;
  }
}

void coalesce_local(Transaction& transaction, Coalescing rule, std::vector<LineRequest>& requests) {
  const simt::Access& access = transaction.access;
  const unsigned size = access_bytes(transaction);
  for (std::uint8_t word = 0; 4U * word < size; ++word) {
    Gatherer gatherer(transaction, kLineBytes, requests);
    for (const unsigned lane : isa::each_bit(access.local)) {
      const std::uint64_t address = access.address[lane];
      const std::uint64_t line = transaction.local_base + (address / 4 + word) * kLineBytes;
      gatherer.add(line + 4 * lane + address % 4, std::min(size, 4U), isa::lane_bit(lane));
    }
    for (LineRequest& request : gatherer.gathered()) {
      request.part.is_local = true;
      request.part.word = word;
      request.part.is_dense = size >= 4 && request.part.lanes == isa::kAllLanes;
      request.sectors = rule == Coalescing::kLines ? kAllSectors : request.bytes.sectors();
    }
  }
}

void coalesce_constant(Transaction& transaction, std::vector<LineRequest>& requests) {
  Gatherer gatherer(transaction, kLineBytes, requests);
  gatherer.add_lanes(transaction.access.constant, false);
  for (LineRequest& request : gatherer.gathered()) {
    request.is_constant = true;
    request.sectors = kAllSectors;
    request.count = request.bytes.count() / access_bytes(transaction);
  }
}

}  // namespace warpglass::memory
