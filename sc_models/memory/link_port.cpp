// Carries packets in payloads, and their replies back.
#include "sc_models/memory/link_port.h"

#include "sc_models/memory/protocol.h"

namespace warpglass::memory {
namespace {

struct PacketPayload : LinePayload {
  L2Extension* extension = &L2Extension::of(*this);
  Packet* packet = nullptr;
};

tlm::tlm_command command_of(Packet::Kind kind) {
  if (kind == Packet::Kind::kAtomic) return tlm::TLM_IGNORE_COMMAND;
  return kind == Packet::Kind::kRead ? tlm::TLM_READ_COMMAND : tlm::TLM_WRITE_COMMAND;
}

}  // namespace

class LinkPort::Transport {
 public:
  Transport(LinkPort& port, Time period)
      : period_(period),
        initiator_(
            port.socket, {[&port, period](Payload& payload, Time time) {
              const auto& own = static_cast<PacketPayload&>(payload);
              port.arrived_.push({own.packet, next_edge(time + own.extension->late, period)});
              return time;
            }}) {}

  void send(Packet& packet, Cycle cycle) {
    PacketPayload& payload = payloads_.take();
    payload.prepare(command_of(packet.kind), packet.line, packet.bytes, packet.data);
    payload.packet = &packet;
    payload.extension->kernel = packet.kernel;
    payload.extension->tag = packet.tag;
    payload.extension->atomics = &packet.atomics;
    payload.extension->is_read_only =
        packet.client != Packet::Client::kUncached && packet.client != Packet::Client::kL1;
    initiator_.send(payload, cycle * period_);
  }

 private:
  Time period_;
  PayloadPool<PacketPayload> payloads_;
  Initiator initiator_;
};

LinkPort::LinkPort(const sc_core::sc_module_name& name, const Config& config,
                   const sc_core::sc_time& period)
    : sc_module(name),
      link_(config),
      transport_(std::make_unique<Transport>(*this, period.value())) {}

LinkPort::~LinkPort() = default;

void LinkPort::hold_until(Cycle cycle) {
  for (TimedQueue<Packet*>& requests = link_.requests(); !requests.empty();) {
    const Cycle stamp = requests.next_time();
    held_.push({cycle, stamp, requests.pop()});
  }
}

bool LinkPort::collect_held(Cycle now) {
  while (!held_.empty() && held_.front().until <= now) {
    const Held held = held_.pop();
    collected_.push(held.stamp, held.packet);
    prefetch(*held.packet, offsetof(Packet, number));
  }
  return !collected_.empty();
}

void LinkPort::send() {
  while (!collected_.empty()) {
    const Cycle cycle = collected_.next_time();
    transport_->send(*collected_.pop(), cycle);
  }
}

}  // namespace warpglass::memory
