#include "tb/benches/sm/clocked_block.h"

#include <utility>

#include "base/support/errors.h"

namespace warpglass::benches {
namespace {

constexpr std::uint64_t kPatience = 50'000;  // clocks

}  // namespace

ClockedBlock::ClockedBlock(std::unique_ptr<units::Module> module, Result& result)
    : module_(std::move(module)),
      result_(result),
      idle_(output("idle_o", 1)),
      bins_(result.coverage.add("idle", {"a clock is left out"})) {}

units::Port ClockedBlock::input(std::string_view port, unsigned bits) {
  if (port == "time_i") return module_->input(port, bits);  // it wakes no block
  return ports_[std::string(port)] = inputs_.emplace_back(module_->input(port, bits));
}

units::Port ClockedBlock::output(std::string_view port, unsigned bits) {
  return ports_[std::string(port)] = outputs_.emplace_back(module_->output(port, bits));
}

void ClockedBlock::watch_offers(const std::string& channel) {
  channels_.push_back({channel,
                       ports_.at(channel + "_valid_o"),
                       ports_.at(channel + "_ready_i"),
                       {ports_.at(channel + "_o"), ports_.at(channel + "_data_o")},
                       {}});
}

void ClockedBlock::tick() {
  for (Channel& channel : channels_) check_offer(channel);

  Words inputs, before, after;
  read(inputs_, inputs);
  const bool is_steady = idle_.get() != 0 && inputs == last_inputs_;
  last_inputs_ = std::move(inputs);

  if (is_steady && is_asleep_) {
    bins_.hit(0);
  } else {
    if (is_steady) read(outputs_, before);
    module_->tick();
    if (is_steady) read(outputs_, after);
    if (before != after) throw RtlError("idle_o was set, but an output changed with no input");
  }
  is_asleep_ = is_steady;
  ++now_;
  result_.count_clock();
}

void ClockedBlock::check_progress(std::uint64_t since, std::string_view awaited) const {
  if (now_ - since < kPatience) return;
  throw RtlError("it hangs: {} has not come in {} clocks{}", awaited, kPatience,
                 idle_.get() != 0 ? ", and idle_o is set" : "");
}

void ClockedBlock::read(const std::vector<units::Port>& ports, Words& words) {
  for (const units::Port& port : ports) {
    if (port.bits() <= 32) {
      words.push_back(static_cast<std::uint32_t>(port.get()));
    } else {
      words.insert(words.end(), port.words(), port.words() + (port.bits() + 31) / 32);
    }
  }
}

void ClockedBlock::check_offer(Channel& channel) {
  const bool is_valid = channel.valid.get() != 0, waits = is_valid && channel.ready.get() == 0;
  if (channel.waiting.empty() && !waits) return;
  Words offer;
  if (is_valid) read(channel.payload, offer);
  if (!channel.waiting.empty() && offer != channel.waiting) {
    throw RtlError("the offer on `{}` was {} before it was taken", channel.name,
                   is_valid ? "changed" : "withdrawn");
  }
  channel.waiting = waits ? std::move(offer) : Words{};
}

}  // namespace warpglass::benches
