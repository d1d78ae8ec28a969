// Which bytes of an allocation, or of a block's shared memory, have been written.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>

namespace warpglass::simt {

// One bit a byte, so an aligned access lies within one word.
class WrittenBytes {
 public:
  static constexpr unsigned kWordBytes = 64;

  // The bits of its word that stand for these bytes.
  static std::uint64_t bits_of(std::uint64_t address, unsigned bytes) {
    return ~std::uint64_t{0} >> (kWordBytes - bytes) << address % kWordBytes;
  }

  // From now on it covers these bytes, of which none is written. `base` is a multiple of
  // kWordBytes.
  void start(std::uint64_t base, std::uint64_t bytes);
  bool covers(std::uint64_t address) const { return address - base_ < size_; }

  void mark(std::uint64_t address, std::uint64_t bytes);
  void mark_word(std::uint64_t address, std::uint64_t bits);
  void mark_all() { unwritten_ = 0; }

  bool all() const { return unwritten_ == 0; }
  bool none() const { return unwritten_ == size_; }

  // These two need addresses that it covers, and all() to be false.
  std::uint64_t word(std::uint64_t address) const { return words_.get()[index_of(address)]; }
  bool all(std::uint64_t first, std::uint64_t last) const;

 private:
  struct Free {
    void operator()(std::uint64_t* words) const { std::free(words); }
  };

  std::uint64_t index_of(std::uint64_t address) const { return (address - base_) / kWordBytes; }

  std::uint64_t base_ = 0;
  std::uint64_t size_ = 0;
  std::uint64_t unwritten_ = 0;
  std::unique_ptr<std::uint64_t, Free> words_;
};

}  // namespace warpglass::simt
