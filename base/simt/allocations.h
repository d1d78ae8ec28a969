// Which bytes of device memory are in use, exactly.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>

#include "base/isa/kernel.h"
#include "base/simt/written_bytes.h"

namespace warpglass::simt {

// A read this close to an allocation is only a warning: real programs get away with it.
inline constexpr std::uint64_t kReadSlack = 4096;

inline constexpr std::uint64_t kAllocationAlignment = 256;

// Addresses here count from the start of device memory.
class Allocations {
 public:
  explicit Allocations(std::uint64_t memory_bytes);

  // `space` is kGlobal, kConstant, or kLocal for memory that no global access may touch.
  std::optional<std::uint64_t> allocate(std::uint64_t bytes, isa::Space space,
                                        const std::string& label);
  bool free(std::uint64_t start);
  std::uint64_t frees() const { return frees_; }  // so far
  std::uint64_t free_bytes() const { return memory_bytes_ - kConstantBytes - used_bytes_; }

  // Whether one allocation, widened by `slack` on both sides, holds all of these bytes.
  bool holds(std::uint64_t start, std::uint64_t bytes, std::uint64_t slack = 0) const;

  // Calls visit(start, bytes) for each allocation of global or constant memory.
  template <typename Visitor>
  void for_each_public(Visitor visit) const {
    for (const auto& [start, allocation] : live_) {
      if (!allocation.is_private) visit(start, allocation.bytes);
    }
  }

  // What has been written of the allocation that holds all of these bytes; null if none does. All
  // of a watched one has, since the host's writes cannot be seen.
  const WrittenBytes* written(std::uint64_t start, std::uint64_t bytes) const;
  // SMs read this record, so it may change only while they stand still.
  void mark_written(std::uint64_t start, std::uint64_t bytes);
  void mark_written_word(std::uint64_t address, std::uint64_t bits);
  void mark_all_written();

  // The engine is told of each access to a watched allocation.
  void watch(std::uint64_t address, isa::Address alias);
  bool watches_any() const { return watched_ != 0; }
  bool is_watched(std::uint64_t address) const;

  // Of a global address that a kernel uses, which may be an alias.
  std::uint64_t offset_of(isa::Address generic) const {
    const std::uint64_t offset = generic - isa::kGlobalWindow;
    return offset < memory_bytes_ ? offset : through_alias(generic);
  }

  // Later allocations belong to this address space. A kernel sees those of its own alone.
  void set_address_space(unsigned space) { address_space_ = space; }
  unsigned address_space() const { return address_space_; }
  // Whether the allocation nearest to the address belongs to another space.
  bool is_foreign(std::uint64_t address, unsigned space) const;

  // Where an address lies, in words: "8 bytes past the end of a cudaMalloc of 400 bytes".
  std::string describe(std::uint64_t address) const;

 private:
  struct Allocation {
    std::uint64_t start;
    std::uint64_t bytes;
    std::string label;
    bool is_private;
    unsigned address_space;
    bool is_watched = false;
    WrittenBytes written;
    isa::Address alias = 0;

    std::uint64_t end() const { return start + bytes; }
  };

  // Constants come first, so that 32 bits address them.
  static constexpr std::uint64_t kConstantBytes = 4 << 20;

  std::optional<std::uint64_t> find_room(std::uint64_t bytes, std::uint64_t from, std::uint64_t to,
                                         std::uint64_t gap) const;
  std::optional<std::uint64_t> find_fresh_room(std::uint64_t bytes, std::uint64_t from,
                                               std::uint64_t to, std::uint64_t gap) const;
  const Allocation* nearest(std::uint64_t address) const;
  Allocation* holder_of(std::uint64_t address);
  std::uint64_t through_alias(isa::Address generic) const;

  std::uint64_t memory_bytes_;
  std::uint64_t used_bytes_ = 0;
  std::uint64_t frees_ = 0;
  std::size_t watched_ = 0;
  unsigned address_space_ = 0;
  std::map<std::uint64_t, Allocation> live_;
  std::map<isa::Address, std::uint64_t> aliases_;
  std::deque<Allocation> recently_freed_;
};

}  // namespace warpglass::simt
