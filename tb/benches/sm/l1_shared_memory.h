// Drives the L1's `bank` channel, and checks it against plain rows of memory.
#pragma once

#include <bit>
#include <optional>
#include <vector>

#include "base/support/errors.h"
#include "tb/benches/sm/clocked_block.h"
#include "tb/benches/sm/l1_memory.h"
#include "tb/pins/channel.h"

namespace warpglass::benches::l1 {

class SharedMemory {
 public:
  explicit SharedMemory(ClockedBlock& block)
      : block_(block),
        bank_(block, "bank"),
        data_(block.input("bank_data_i", units::kRowBits)),
        words_(block.output("bank_data_o", units::kRowBits)) {}

  // Write each new row before reading it.
  void resize(unsigned rows) { rows_.resize(rows); }

  bool is_offering() const { return offer_.has_value(); }

  void offer(const sm_pins::BankRequest& request, const Line& data) {
    offer_ = {request, data, block_.now()};
    bank_.offer(request);
    put_line(data_, data);
  }

  void observe() {
    if (read_) check(*read_);
    read_.reset();
    if (!offer_) return;
    if (!bank_.passes()) {
      if (block_.now() - offer_->offered < kLongestWait) return;
      throw RtlError("a pass over shared memory has waited for {} clocks", kLongestWait);
    }
    for (unsigned byte = 0; byte < kLineBytes; ++byte) {
      std::uint8_t& held = rows_[offer_->request.rows[byte / 4]][byte];
      if (has(offer_->request.write, byte)) held = offer_->data[byte];
      offer_->data[byte] = held;
    }
    if (offer_->request.write == Bytes{}) read_ = offer_;
    offer_.reset();
  }

  void after_tick() const {
    if (!offer_) bank_.withdraw();
  }

 private:
  static constexpr Clock kLongestWait = 8;

  struct Pass {
    sm_pins::BankRequest request;
    Line data;  // to write; and once it is taken, what it must read
    Clock offered;
  };

  void check(const Pass& read) const {
    const auto expected = std::bit_cast<isa::Row>(read.data);
    const isa::Row actual = units::get_row(words_);
    for (unsigned bank = 0; bank < isa::kWarpSize; ++bank) {
      if (actual[bank] == expected[bank]) continue;
      throw RtlError(
          "bank {}, row {} of shared memory is wrong\n  expected   {:#010x}\n  actual     {:#010x}",
          bank, read.request.rows[bank], expected[bank], actual[bank]);
    }
  }

  const ClockedBlock& block_;
  units::InputChannel<sm_pins::BankRequest> bank_;
  units::Port data_, words_;
  std::vector<Line> rows_;
  std::optional<Pass> offer_, read_;  // the latter was taken in the last clock
};

}  // namespace warpglass::benches::l1
