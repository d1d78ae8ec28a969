// Joins an RTL SM's memory port to its link. The SM's addresses are virtual, so this is the chip's
// MMU. What is not mapped reads as zeros, and takes no write; the golden simulator names the fault.
#pragma once

#include <list>
#include <unordered_map>
#include <vector>

#include "sc_models/memory/link.h"
#include "tb/monitor/warnings.h"
#include "tb/pins/rtl_sm.h"

namespace warpglass::sm {

class RtlMemoryPort {
 public:
  RtlMemoryPort(const simt::Allocations& allocations, std::uint64_t memory_bytes,
                memory::Link& link, simt::Warnings& warnings)
      : allocations_(allocations), memory_bytes_(memory_bytes), link_(link), warnings_(warnings) {}

  void send(const sm_pins::Request& request, sm_pins::RtlSm& sm, memory::Cycle now);
  // False if the packet is not one of its own.
  bool receive(memory::Packet& packet, sm_pins::RtlSm& sm);

  // Whether code, a parameter, or the acknowledgement of a write of that warp's is on its way.
  bool expects(unsigned slot) const;

 private:
  struct Pending {
    sm_pins::Request request;
    isa::Row reply{};
    unsigned pieces = 0;
  };
  // The part of a request that lies in one line of device memory. There are several only for memory
  // that the host has registered, whose two addresses are not aligned alike.
  struct Piece {
    std::uint64_t line;
    int shift;  // from a byte's place in that line to its place in the request's
    memory::ByteMask bytes;
    isa::LaneMask lanes = 0;
    std::list<Pending>::iterator of = {};
  };

  void split_alias(const sm_pins::Request& request, memory::ByteMask bytes,
                   const sm_pins::RtlSm& sm);
  void send(const Piece& piece, memory::Cycle now);

  const simt::Allocations& allocations_;
  const std::uint64_t memory_bytes_;
  memory::Link& link_;
  simt::Warnings& warnings_;
  std::list<Pending> pending_;
  std::unordered_map<const memory::Packet*, Piece> in_flight_;
  std::vector<Piece> pieces_;  // of the request that is being sent
};

}  // namespace warpglass::sm
