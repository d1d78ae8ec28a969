// A PolyMorph engine's way to memory, for indices, attributes and stream output. It joins the
// pieces of a transfer that lie in one line, and sends one request a clock.
#pragma once

#include <deque>
#include <vector>

#include "base/isa/kernel.h"
#include "sc_models/graphics/counts.h"
#include "sc_models/memory/link.h"

namespace warpglass::graphics {

class VertexPort {
 public:
  VertexPort(memory::Link& link, Counts& counts) : link_(link), counts_(counts) {}

  // Adds to the next transfer. `data` must stay in place until that has ended.
  void add(isa::Address address, void* data, std::uint64_t bytes);
  // Adds the transfer's lines to `pending`, and later counts them down.
  void submit(memory::Packet::Kind kind, unsigned& pending);

  void clock(memory::Cycle now) {
    if (!requests_.empty()) work(now);
  }

 private:
  struct Piece {
    std::uint64_t address;
    std::uint8_t* data;
    unsigned bytes;
  };
  struct Request {
    memory::Packet::Kind kind;
    std::vector<Piece> pieces;
    unsigned* pending;  // null once it has been answered
  };

  void work(memory::Cycle now);
  void send(const Request& request, memory::Cycle now);

  memory::Link& link_;
  Counts& counts_;
  std::vector<Piece> pieces_;
  std::deque<Request> requests_;
  std::uint64_t oldest_ = 0;  // the link's number for the first of them
};

}  // namespace warpglass::graphics
