// A port of a verilated module: its bits in memory, lowest first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace warpglass::units {

// No bit above the port's width may ever be set.
class Port {
 public:
  Port() = default;
  Port(void* data, unsigned bits) : data_(data), bits_(bits) {}

  explicit operator bool() const { return data_ != nullptr; }
  unsigned bits() const { return bits_; }

  // Whole 32-bit words, for a port of more than 16 bits.
  std::uint32_t* words() const { return static_cast<std::uint32_t*>(data_); }

  // The whole of a port of up to 64 bits.
  std::uint64_t get() const {
    if (bits_ <= 8) return load<std::uint8_t>();
    if (bits_ <= 16) return load<std::uint16_t>();
    return bits_ <= 32 ? load<std::uint32_t>() : load<std::uint64_t>();
  }
  void set(std::uint64_t value) const {
    if (bits_ <= 8) return store<std::uint8_t>(value);
    if (bits_ <= 16) return store<std::uint16_t>(value);
    return bits_ <= 32 ? store<std::uint32_t>(value) : store<std::uint64_t>(value);
  }

  // Up to 32 bits, from bit `lowest` on, of a port of any width.
  std::uint32_t field(unsigned lowest, unsigned width) const {
    if (bits_ <= 64) return get() >> lowest & mask(width);
    const std::uint32_t* word = words() + lowest / 32;
    const std::uint64_t above = lowest % 32 + width > 32 ? word[1] : 0;
    return (above << 32 | word[0]) >> lowest % 32 & mask(width);
  }
  void set_field(unsigned lowest, unsigned width, std::uint32_t value) const {
    const std::uint64_t change = (field(lowest, width) ^ value) & mask(width);
    if (bits_ <= 64) return set(get() ^ change << lowest);
    std::uint32_t* word = words() + lowest / 32;
    word[0] ^= change << lowest % 32;
    if (lowest % 32 + width > 32) word[1] ^= change >> (32 - lowest % 32);
  }

  void clear() const {
    if (bits_ <= 64) return set(0);
    std::memset(data_, 0, std::size_t{4} * ((bits_ + 31) / 32));
  }

 private:
  static constexpr std::uint64_t mask(unsigned width) { return (std::uint64_t{1} << width) - 1; }

  template <typename Word>
  Word load() const {
    Word value;
    std::memcpy(&value, data_, sizeof value);
    return value;
  }
  template <typename Word>
  void store(Word value) const {
    std::memcpy(data_, &value, sizeof value);
  }

  void* data_ = nullptr;
  unsigned bits_ = 0;
};

}  // namespace warpglass::units
