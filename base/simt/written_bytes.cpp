#include "base/simt/written_bytes.h"

#include <algorithm>
#include <bit>
#include <new>

namespace warpglass::simt {

void WrittenBytes::start(std::uint64_t base, std::uint64_t bytes) {
  const std::uint64_t count = bytes / kWordBytes + 1;
  if (words_ && bytes == size_) {
    std::fill_n(words_.get(), count, 0);
  } else {
    // With calloc, a huge allocation's bits take no room until they are set.
    words_.reset(static_cast<std::uint64_t*>(std::calloc(count, sizeof(std::uint64_t))));
    if (!words_) throw std::bad_alloc();
  }
  base_ = base;
  size_ = unwritten_ = bytes;
  words_.get()[count - 1] = ~std::uint64_t{0} << bytes % kWordBytes;  // past the end
}

void WrittenBytes::mark_word(std::uint64_t address, std::uint64_t bits) {
  if (all() || !covers(address)) return;
  std::uint64_t& word = words_.get()[index_of(address)];
  unwritten_ -= std::popcount(bits & ~word);
  word |= bits;
}

void WrittenBytes::mark(std::uint64_t address, std::uint64_t bytes) {
  if (address == base_ && bytes >= size_) mark_all();
  for (const std::uint64_t end = address + bytes; address < end && !all();) {
    const unsigned count = std::min(end - address, kWordBytes - address % kWordBytes);
    mark_word(address, bits_of(address, count));
    address += count;
  }
}

bool WrittenBytes::all(std::uint64_t first, std::uint64_t last) const {
  std::uint64_t missing = ~word(first) & ~std::uint64_t{0} << first % kWordBytes;
  for (; first / kWordBytes != last / kWordBytes; missing = ~word(first += kWordBytes)) {
    if (missing != 0) return false;
  }
  return missing << (kWordBytes - 1 - last % kWordBytes) == 0;
}

}  // namespace warpglass::simt
