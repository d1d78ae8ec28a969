// One warp's memory instruction on its way through the load/store unit.
#pragma once

#include <cstdint>

#include "base/simt/access.h"
#include "sc_models/memory/queues.h"

namespace warpglass::memory {

// Belongs to the SM, and stays in place until LoadStoreUnit::finished() has returned it.
struct Transaction {
  simt::Access access;
  bool is_shuffle = false;  // moves no data: only takes its turn in the shared-memory crossbar
  bool is_texels = false;   // the texture unit's, which never enter the load/store queue
  unsigned warp = 0;        // slot in the SM
  std::uint8_t* shared = nullptr;  // the block's shared memory
  // In device memory, at the start of a line: the warp's local memory, interleaved by word.
  std::uint64_t local_base = 0;
  std::uint64_t kernel = 0;  // in whose statistics it counts
  std::uint32_t turn = 0;    // as in lockstep::Retirement; 0 while nothing checks

  // The load/store unit's own.
  unsigned unfinished_parts = 0;
  Cycle ready = 0;
  unsigned shared_passes = 0;
  unsigned busy_clocks = 0;  // hot clocks, of all its passes
};

// The lanes of a transaction whose bytes lie in one line.
struct Part {
  Transaction* transaction;
  isa::LaneMask lanes;
  bool is_local;
  std::uint8_t word;  // local memory keeps each word of a wide access in another line

  bool is_dense;  // consecutive lanes on consecutive words, which can be copied as one

  // Where a lane's bytes start in the line.
  unsigned offset(unsigned lane) const;

  // Move the lanes' data between the transaction and the line.
  void load(const std::uint8_t* line) const;
  void store(std::uint8_t* line) const;
};

}  // namespace warpglass::memory
