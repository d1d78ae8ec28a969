// The SM's end of a link.
#include "sc_models/memory/link.h"

#include <algorithm>

namespace warpglass::memory {

Packet& Link::send(Packet::Kind kind, Packet::Client client, std::uint64_t line, ByteMask bytes,
                   Cycle now) {
  Packet& packet = packets_.take();
  packet.kind = kind;
  packet.client = client;
  packet.line = line;
  packet.bytes = bytes;
  packet.kernel = kernel_;
  packet.tag = {};
  packet.number = packets_sent();
  packet.waiting.clear();
  in_flight_.push(&packet);
  last_sent_ = std::max(last_sent_, now);  // nothing overtakes
  requests_.push(last_sent_ + request_delay_, &packet);
  return packet;
}

Packet& Link::receive() {
  Packet& packet = *replies_.pop();
  prefetch(packet.data);
  if (!replies_.empty()) prefetch(*replies_.front(), offsetof(Packet, atomics));
  return packet;
}

void Link::release(Packet& packet) {
  in_flight_[packet.number - oldest_] = nullptr;
  for (; !in_flight_.empty() && in_flight_.front() == nullptr; ++oldest_) in_flight_.pop();
  packets_.give_back(packet);
}

void Link::overlay_writes(std::uint64_t line, LineData& data) const {
  for (std::size_t i = 0; i < in_flight_.size(); ++i) {
    const Packet* packet = in_flight_[i];
    if (packet != nullptr && packet->kind == Packet::Kind::kWrite && packet->line == line) {
      packet->bytes.copy(data.data(), packet->data.data());
    }
  }
}

}  // namespace warpglass::memory
