// Bytes that read as zero and take no room until they are written. Nor do they take the process's
// addresses, of which `ulimit -v` may allow fewer than a chip has.
#pragma once

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/support/errors.h"

namespace warpglass::simt {

// The host has no more memory for the simulation.
struct OutOfMemory : Error {
  OutOfMemory() : Error(ExitStatus::kBadInput, message()) {}

  static std::string message() {
    std::string text = "the simulation has run out of this computer's memory";
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      text += ", of which `ulimit -v` allows " + std::to_string(limit.rlim_cur >> 20) + " MB";
    }
    return text + "; use less data, a smaller chip or fewer --threads";
  }
};

// Any thread may use it, and so may a plug-in, which links no library. It throws OutOfMemory.
class SparseMemory {
 public:
  static constexpr std::uint64_t kChunkBytes = 1 << 20;

  explicit SparseMemory(std::uint64_t bytes) : bytes_(bytes), chunks_(bytes / kChunkBytes + 1) {}
  SparseMemory(const SparseMemory&) = delete;
  SparseMemory& operator=(const SparseMemory&) = delete;
  ~SparseMemory() {
    for (std::uint8_t* chunk : chunks_) {
      if (chunk != nullptr) munmap(chunk, kChunkBytes);
    }
  }

  // Good up to the next multiple of kChunkBytes, so for any aligned access or line.
  std::uint8_t* at(std::uint64_t offset) const {
    std::uint8_t* chunk = chunks_[offset / kChunkBytes].load(std::memory_order_acquire);
    return (chunk != nullptr ? chunk : add_chunk(offset / kChunkBytes)) + offset % kChunkBytes;
  }

  // Of any length.
  void read(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
    for (std::size_t count = 0; !bytes.empty(); offset += count, bytes = bytes.subspan(count)) {
      count = std::min(bytes.size(), kChunkBytes - offset % kChunkBytes);
      if (chunks_[offset / kChunkBytes] == nullptr) {
        std::fill_n(bytes.begin(), count, 0);
      } else {
        std::copy_n(at(offset), count, bytes.begin());
      }
    }
  }
  void write(std::uint64_t offset, std::span<const std::uint8_t> bytes) {
    for (std::size_t count = 0; !bytes.empty(); offset += count, bytes = bytes.subspan(count)) {
      count = std::min(bytes.size(), kChunkBytes - offset % kChunkBytes);
      const auto piece = bytes.first(count);
      // A program may well clear more memory than the host has.
      if (chunks_[offset / kChunkBytes] == nullptr &&
          std::ranges::all_of(piece, [](std::uint8_t byte) { return byte == 0; })) {
        continue;
      }
      std::ranges::copy(piece, at(offset));
    }
  }

  std::uint64_t size() const { return bytes_; }

 private:
  std::uint8_t* add_chunk(std::uint64_t index) const {
    void* fresh = mmap(nullptr, kChunkBytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (fresh == MAP_FAILED) throw OutOfMemory();
    std::uint8_t* others = nullptr;
    if (!chunks_[index].compare_exchange_strong(others, static_cast<std::uint8_t*>(fresh))) {
      munmap(fresh, kChunkBytes);
    }
    return chunks_[index];
  }

  std::uint64_t bytes_;
  mutable std::vector<std::atomic<std::uint8_t*>> chunks_;
};

}  // namespace warpglass::simt
