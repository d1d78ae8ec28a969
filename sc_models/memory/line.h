// The unit in which memory moves: a 128-byte line of four sectors, and sets of its bytes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "base/isa/lanes.h"

namespace warpglass::memory {

inline constexpr unsigned kLineBytes = 128;
inline constexpr unsigned kSectorBytes = 32;
inline constexpr unsigned kSectorsPerLine = kLineBytes / kSectorBytes;

using LineData = std::array<std::uint8_t, kLineBytes>;

// One bit a sector.
using SectorMask = unsigned;
inline constexpr SectorMask kAllSectors = 0xf;

constexpr unsigned offset_in_line(std::uint64_t address) { return address % kLineBytes; }
constexpr std::uint64_t line_of(std::uint64_t address) { return address - offset_in_line(address); }
constexpr unsigned count_sectors(SectorMask sectors) {
  return 0x4332'3221'3221'2110 >> 4 * sectors & 7;  // a table of 16 hexadecimal digits
}

// One bit for each byte of a line.
class ByteMask {
 public:
  ByteMask() = default;  // ByteMask{} is empty

  // `count` is at least 1.
  static ByteMask range(unsigned first, unsigned count) {
    return ByteMask(~Bits{0} >> (kLineBytes - count) << first);
  }
  // The bytes whose flag has its lowest bit set.
  static ByteMask of_flags(const LineData& flags) {
    Bits bits = 0;
    for (unsigned end = kLineBytes; end > 0; end -= 8) {
      std::uint64_t eight = 0;
      std::memcpy(&eight, &flags[end - 8], 8);
      // The product gathers the eight low bits in its top byte.
      bits = bits << 8 | (eight & 0x0101'0101'0101'0101) * 0x0102'0408'1020'4080 >> 56;
    }
    return ByteMask(bits);
  }
  static ByteMask of_sectors(SectorMask sectors) {
    const auto half = [](SectorMask two) {
      return ((two & 1) | std::uint64_t{two & 2} << 31) * 0xffff'ffff;
    };
    return ByteMask(Bits{half(sectors >> 2)} << 64 | half(sectors));
  }

  ByteMask operator~() const { return ByteMask(~bits_); }
  ByteMask operator&(ByteMask other) const { return ByteMask(bits_ & other.bits_); }
  void operator&=(ByteMask other) { bits_ &= other.bits_; }
  void operator|=(ByteMask other) { bits_ |= other.bits_; }
  bool operator==(const ByteMask&) const = default;

  bool any() const { return bits_ != 0; }
  unsigned count() const { return std::popcount(half(0)) + std::popcount(half(1)); }
  bool has(unsigned byte) const { return (bits_ >> byte & 1) != 0; }
  bool covers(ByteMask other) const { return (other.bits_ & ~bits_) == 0; }

  // The sectors that hold any of the bytes.
  SectorMask sectors() const {
    SectorMask touched = 0;
    for (unsigned i = 0; i < kSectorsPerLine; ++i) touched |= SectorMask{in_sector(i) != 0} << i;
    return touched;
  }

  // The first byte, and the one after the last, of a mask that is not empty.
  unsigned first() const {
    return half(0) != 0 ? std::countr_zero(half(0)) : 64 + std::countr_zero(half(1));
  }
  unsigned end() const {
    return half(1) != 0 ? 64 + std::bit_width(half(1)) : std::bit_width(half(0));
  }

  // Calls visit(first, count) for each run of consecutive bytes.
  template <typename Visit>
  void for_each_run(Visit visit) const {
    for (ByteMask rest = *this; rest.any();) {
      const unsigned start = rest.first();
      const ByteMask carried(rest.bits_ + (Bits{1} << start));  // the carry stops after the run
      visit(start, (carried.any() ? carried.first() : kLineBytes) - start);
      rest &= carried;
    }
  }

  // Copies these bytes from one line to another.
  void copy(std::uint8_t* to, const std::uint8_t* from) const {
    for_each_run([=](unsigned at, unsigned count) { std::memcpy(to + at, from + at, count); });
  }
  bool differ(const std::uint8_t* a, const std::uint8_t* b) const {
    bool found = false;
    for_each_run([&](unsigned at, unsigned count) {
      found = found || std::memcmp(a + at, b + at, count) != 0;
    });
    return found;
  }

 private:
  using Bits = unsigned __int128;

  explicit ByteMask(Bits bits) : bits_(bits) {}
  std::uint64_t half(unsigned i) const { return static_cast<std::uint64_t>(bits_ >> 64 * i); }
  std::uint32_t in_sector(unsigned i) const { return static_cast<std::uint32_t>(bits_ >> 32 * i); }

  Bits bits_;
};

// Calls visit(address, done, count) for each part of a range that lies in one line; `done` bytes
// come before the part.
template <typename Visit>
void for_each_line(std::uint64_t address, std::uint64_t bytes, Visit visit) {
  for (std::uint64_t done = 0; done < bytes;) {
    const auto count = static_cast<unsigned>(
        std::min<std::uint64_t>(bytes - done, kLineBytes - offset_in_line(address + done)));
    visit(address + done, done, count);
    done += count;
  }
}

// Which of `count` sets, slices or banks takes item `index`. Each `count` consecutive items go to
// different ones, but every such stripe starts somewhere else, so that no stride camps on one.
constexpr unsigned scatter(std::uint32_t index, unsigned count) {
  const std::uint32_t stripe = index / count;
  const std::uint32_t hash = stripe * 0x9e37'79b9U;  // 2^32 over the golden ratio
  const auto place = index % count + static_cast<unsigned>(std::uint64_t{hash} * count >> 32);
  return place < count ? place : place - count;
}

}  // namespace warpglass::memory
