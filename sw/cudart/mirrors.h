// Memory that both the host and kernels use: managed, pinned and registered.
//
// The host's bytes are the truth whenever the device is not being simulated. A page goes to the
// device when a kernel first touches it, and what kernels wrote comes back each time the simulation
// pauses. So the cost follows the pages that kernels use, and the host needs no page faults: its
// system calls may use this memory too.
#pragma once

#include <deque>
#include <map>
#include <span>
#include <vector>

#include "sc_models/chip/device.h"

namespace warpglass::cudart {

class Mirrors {
 public:
  explicit Mirrors(chip::Device& device) : device_(device) {}

  // The device's allocation at `start` stands for `host`.
  void add(isa::Address start, std::span<std::uint8_t> host, chip::Sharing how);
  void remove(isa::Address start);
  bool empty() const { return ranges_.empty(); }

  // As in simt::Host.
  void touch(isa::Address page, bool writes);
  void note_store(isa::Address address, unsigned bytes);

  // Around each stretch of simulation. The host's threads may be using the memory meanwhile: a
  // thread on either side that sees a flag also sees what was written before it.
  bool send_host_changes();  // false if there were none
  void fetch_device_changes();
  bool host_has_changed() const;

  // A page is in use until every kernel that could have touched it has finished.
  void expect_kernels_to(chip::KernelId youngest) { youngest_ = youngest; }
  void forget_kernels_before(chip::KernelId oldest);

 private:
  // The part of a range in one page. While kernels run, either side may change its bytes, so each
  // passes on only those that differ from what both last held.
  struct Piece {
    std::uint8_t* host;
    std::vector<std::uint8_t> agreed;
    bool written = false;
    chip::KernelId last_user = 0;
  };
  struct Store {
    isa::Address address;
    unsigned bytes;
  };

  chip::Device& device_;
  std::map<isa::Address, std::span<std::uint8_t>> ranges_;
  std::map<isa::Address, Piece> in_use_;
  std::deque<Store> stores_;  // the latest since the last fetch
  chip::KernelId youngest_ = 0;
};

}  // namespace warpglass::cudart
