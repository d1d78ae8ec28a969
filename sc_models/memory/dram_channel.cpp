// Feeds payloads to the controller, and moves their bytes when it has served them.
#include "sc_models/memory/dram_channel.h"

#include <algorithm>
#include <utility>

#include "sc_models/memory/simulation.h"

namespace warpglass::memory {

DramChannel::DramChannel(const sc_core::sc_module_name& name, const Config& config,
                         std::uint64_t bytes)
    : sc_module(name),
      config_(config.dram),
      period_(period_of(config.dram_mhz).value()),
      // A sender waits while at most a quarter of the queue drains.
      lag_when_full_(std::clamp(config_.queue_entries * config_.burst_clocks() / 4, 1U,
                                config_.latency_clocks)),
      cells_(bytes),
      controller_(config_),
      port_(socket, bytes, {std::bind_front(&DramChannel::receive, this)},
            [this](tlm::tlm_command command, std::uint64_t address, std::span<std::uint8_t> data) {
              if (command == tlm::TLM_READ_COMMAND) {
                cells_.read(address, data);
              } else {
                cells_.write(address, data);
              }
            }),
      alarm_("alarm", [this] { run(); }) {}

Time DramChannel::receive(Payload& payload, Time time) {
  if (!controller_.is_full()) {
    enqueue(payload, time);
    return time;
  }
  stalled_ = &payload;
  stalled_at_ = time;
  alarm_.set(std::max(time, last_run_ + lag_when_full_ * period_));
  return kNever;
}

void DramChannel::enqueue(Payload& payload, Time time) {
  const DramController::Clock arrival = next_edge(time, period_);
  controller_.push(payload.get_address(), bytes_of(payload).sectors(), payload.is_write(), arrival,
                   &payload);
  alarm_.set((arrival + config_.latency_clocks) * period_);
}

void DramChannel::run() {
  last_run_ = time_now();
  const DramController::Clock clock = last_run_ / period_;
  while (const auto done = controller_.run_until(clock)) {
    complete(*static_cast<Payload*>(done->tag), done->end);
  }
  if (stalled_ != nullptr && !controller_.is_full()) {
    const Time time = std::max(stalled_at_, last_run_);
    enqueue(*std::exchange(stalled_, nullptr), time);
    port_.release(time);
  }
  if (const DramController::Clock next = controller_.next_clock(); next != kNever) {
    const unsigned lag = stalled_ != nullptr ? lag_when_full_ - 1 : config_.latency_clocks;
    alarm_.set((next + lag) * period_);
  }
}

void DramChannel::complete(Payload& payload, DramController::Clock end) {
  std::uint8_t* line = cells_.at(line_of(payload.get_address()));
  if (payload.is_read()) read_from_line(payload, bytes_of(payload), line);
  if (payload.is_write()) write_to_line(payload, bytes_of(payload), line);
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
  port_.send(payload, (end + config_.latency_clocks) * period_);
}

std::uint64_t DramChannel::counted_clocks() const {
  return controller_.counted_until(time_now() / period_);
}

void DramChannel::log_to(trace::TransferLog& log) {
  controller_.on_burst = [this, &log](const DramRequest& request, DramController::Clock end) {
    log.add(request.is_write ? trace::Transfer::kDramWrite : trace::Transfer::kDramRead,
            config_.burst_bytes, L2Extension::of(*static_cast<Payload*>(request.tag)).kernel,
            (end - config_.burst_clocks()) * period_, end * period_);
  };
}

void DramChannel::report(trace::Counters& counters) const {
  const DramController::Counts& counts = controller_.counts();
  counters["dram.read_bytes"] += counts.read_bursts * config_.burst_bytes;
  counters["dram.write_bytes"] += counts.write_bursts * config_.burst_bytes;
  counters["dram.activates"] += counts.activates;
}

}  // namespace warpglass::memory
