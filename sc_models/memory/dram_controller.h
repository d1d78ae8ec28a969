// The timing of one DRAM channel, command by command, in DRAM clocks. Plain C++.
//
// The scheduler picks a request in each bank, which needs a precharge, an activate or a column
// command next. Of those, the one that the timing table allows first is issued; on a tie a column
// command, and then the oldest. Rows stay open until they are in the way, or are refreshed.
//
// Turning the bus round wastes clocks, so writes may gather into batches. Reads then wait for a
// batch.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "sc_models/memory/dram_scheduler.h"
#include "sc_models/memory/line.h"
#include "sc_models/memory/queues.h"

namespace warpglass::memory {

class DramController {
 public:
  using Clock = std::uint64_t;

  struct Location {
    unsigned bank;  // in group bank % groups
    std::uint32_t row;
  };
  struct Completion {
    void* tag;
    Clock end;  // of the last burst's data
  };
  struct Counts {
    std::uint64_t read_bursts = 0, write_bursts = 0, activates = 0;
  };

  explicit DramController(const Config::Dram& config);

  Location locate(std::uint64_t address) const;

  // A request for sectors of one line. Arrivals come in order.
  void push(std::uint64_t address, SectorMask sectors, bool is_write, Clock arrival, void* tag);
  std::size_t size() const { return size_; }
  bool is_full() const { return size_ >= config_.queue_entries + config_.write_batch; }

  // Issues commands, up to clock `limit`, until one completes a request.
  std::optional<Completion> run_until(Clock limit);
  // After run_until() has returned nothing: the first clock at which more happens, or kNever.
  Clock next_clock() const { return next_clock_; }

  const Counts& counts() const { return counts_; }
  // The clock up to which the counts are whole, given that no request is still to come before
  // `now`.
  Clock counted_until(Clock now) const;

  // If set, hears of each burst, and of the clock at which its data ends.
  std::function<void(const DramRequest&, Clock end)> on_burst;

 private:
  enum Command : unsigned { kRead, kWrite, kActivate, kPrecharge, kCommands };
  // The first clock at which each command is allowed.
  using Earliest = std::array<Clock, kCommands>;

  struct Bank {
    Command command = kActivate;  // that the chosen request needs
    Clock chosen_arrival = 0;
    Earliest earliest{};
    std::size_t chosen = 0;
    std::optional<std::uint32_t> open_row;
    std::vector<DramRequest> waiting;
  };
  struct Choice {
    unsigned bank;
    Clock clock;
  };

  Clock admit_arrivals();
  void admit(const DramRequest& request);
  void choose_in(unsigned index);
  Choice next_command() const;
  void open_or_close(unsigned index, Clock clock);
  std::optional<Completion> transfer(unsigned index, Clock clock);
  void refresh(Clock next_use);
  void refresh_bank(unsigned index);
  void occupy_command_bus(Command kind, Clock clock);
  bool overdue(Clock arrival) const { return arrival + patience_ < now_; }

  Config::Dram config_;
  unsigned burst_clocks_;
  Clock patience_;
  std::unique_ptr<DramScheduler> scheduler_;

  Ring<DramRequest> arriving_, held_reads_, held_writes_;
  unsigned writing_ = 0;  // admitted, and not yet done
  std::vector<Bank> banks_;
  std::vector<Earliest> groups_;
  Earliest channel_{};
  std::uint64_t busy_banks_ = 0;  // one bit for each with a request
  std::size_t size_ = 0;
  Clock now_ = 0, next_clock_ = kNever;
  Clock next_burst_ = 0;  // the soonest that the data bus allows its command
  Clock refresh_period_, next_refresh_;
  std::uint64_t unrefreshed_ = 0;  // the banks that this round has yet to visit
  Counts counts_;
};

}  // namespace warpglass::memory
