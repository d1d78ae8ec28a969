// The timestamped queues between one SM and its crossbar port. Either way takes at least a quantum,
// so an SM can be stepped that far ahead of the rest of the chip without missing anything.
#pragma once

#include <vector>

#include "sc_models/memory/atomic_batch.h"
#include "sc_models/memory/config.h"
#include "sc_models/memory/line.h"
#include "sc_models/memory/queues.h"
#include "sc_models/memory/transaction.h"

namespace warpglass::memory {

inline constexpr std::uint64_t kNoKernel = ~std::uint64_t{0};

// Whose lanes a write or an atomic to global memory carries. Only the retirement checker reads it.
struct WriteTag {
  std::uint32_t turn = 0;
  isa::LaneMask lanes = 0;
};

// A request for bytes of one line, which comes back as its own reply.
struct Packet {
  enum class Kind { kRead, kWrite, kAtomic };
  enum class Client { kUncached, kL1, kConstant, kInstruction, kTexture };

  Kind kind;
  Client client;
  std::uint64_t line;  // the address of its first byte
  ByteMask bytes;
  std::uint64_t kernel;
  WriteTag tag;

  // Only the SM looks at these two.
  std::uint64_t number;       // counts those that the link has sent
  std::vector<Part> waiting;  // for the reply

  LineData data;
  AtomicBatch atomics;
};

class Link {
 public:
  explicit Link(const Config& config)
      : credits_(config.crossbar.credits),
        request_delay_(config.quantum()),
        reply_delay_(config.l2.latency_cycles - config.quantum()) {}

  // ---- The SM's end ----

  // A packet holds one credit, which its reply brings back.
  bool has_credit() const { return packets_.in_use() < credits_; }

  // The caller fills in the data of a write or an atomic.
  Packet& send(Packet::Kind kind, Packet::Client client, std::uint64_t line, ByteMask bytes,
               Cycle now);

  // In whose statistics the packets from now on count.
  void set_kernel(std::uint64_t kernel) { kernel_ = kernel; }
  std::uint64_t kernel() const { return kernel_; }

  Cycle next_reply() const { return replies_.next_time(); }
  Packet& receive();
  void release(Packet& packet);

  // Packets are numbered as they are sent. All below oldest_unanswered() have been released.
  std::uint64_t packets_sent() const { return oldest_ + in_flight_.size(); }
  std::uint64_t oldest_unanswered() const { return oldest_; }

  // Lays the writes in flight over a copy of a line, oldest first.
  void overlay_writes(std::uint64_t line, LineData& data) const;

  // ---- The port's end, used only while the SM is not being stepped ----

  TimedQueue<Packet*>& requests() { return requests_; }
  void reply(Packet& packet, Cycle arrival) { replies_.push(arrival + reply_delay_, &packet); }

 private:
  unsigned credits_;
  Cycle request_delay_, reply_delay_;
  Cycle last_sent_ = 0;
  std::uint64_t kernel_ = kNoKernel;
  Pool<Packet> packets_;
  TimedQueue<Packet*> requests_, replies_;
  Ring<const Packet*> in_flight_;  // by number, from oldest_; null once released
  std::uint64_t oldest_ = 0;
};

}  // namespace warpglass::memory
