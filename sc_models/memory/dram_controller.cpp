// The DRAM timing table, as limits on the commands that follow each command.
#include "sc_models/memory/dram_controller.h"

#include <algorithm>
#include <bit>

namespace warpglass::memory {
namespace {

void delay(std::uint64_t& earliest, std::uint64_t clock) { earliest = std::max(earliest, clock); }

}  // namespace

DramController::DramController(const Config::Dram& config)
    : config_(config),
      burst_clocks_(config.burst_clocks()),
      // Far longer than a full queue takes, even if every request opens a row of the same bank.
      patience_(Clock{2} * config.queue_entries * (config.rc + config.cl)),
      scheduler_(DramScheduler::create(config.scheduler)),
      banks_(config.banks),
      groups_(config.groups),
      refresh_period_(config.refi / (config.refresh == Refresh::kOneBank ? config.banks : 1)),
      next_refresh_(config.refresh == Refresh::kNone ? kNever : refresh_period_) {}

// Consecutive lines go to different groups, so that a stream reaches the peak rate, and fill a row
// in each. Every count here is a power of two.
DramController::Location DramController::locate(std::uint64_t address) const {
  const auto line = static_cast<std::uint32_t>(address / kLineBytes);
  const unsigned group_bits = std::countr_zero(config_.groups);
  const unsigned banks_per_group = config_.banks >> group_bits;
  const std::uint32_t span = line >> group_bits >> std::countr_zero(config_.row_bytes / kLineBytes);
  return {scatter(span, banks_per_group) << group_bits | scatter(line, config_.groups),
          span >> std::countr_zero(banks_per_group)};
}

void DramController::push(std::uint64_t address, SectorMask sectors, bool is_write, Clock arrival,
                          void* tag) {
  const unsigned per_burst = config_.burst_bytes / kSectorBytes;
  std::uint8_t bursts = 0;
  for (; sectors != 0; sectors >>= per_burst) bursts += (sectors & ((1U << per_burst) - 1)) != 0;
  const Location at = locate(address);
  arriving_.push({arrival, at.row, static_cast<std::uint8_t>(at.bank),
                  std::max<std::uint8_t>(bursts, 1), is_write, tag});
  ++size_;
}

std::optional<DramController::Completion> DramController::run_until(Clock limit) {
  while (true) {
    const Clock arrival = admit_arrivals();
    const Choice next = next_command();
    next_clock_ = std::min(next.clock, arrival);
    if (next_clock_ > limit) return std::nullopt;
    if (next_refresh_ < next_clock_) {
      refresh(next_clock_);
      continue;
    }
    now_ = next_clock_;
    if (arrival <= next.clock) continue;

    if (banks_[next.bank].command >= kActivate) {
      open_or_close(next.bank, now_);
    } else if (const std::optional<Completion> done = transfer(next.bank, now_)) {
      return done;
    }
  }
}

DramController::Clock DramController::counted_until(Clock now) const {
  const Clock arrival = arriving_.empty() ? kNever : arriving_.front().arrival;
  return std::max(next_burst_, std::min({now, next_clock_, arrival}));
}

// Returns the clock at which there may be more to admit.
DramController::Clock DramController::admit_arrivals() {
  const unsigned batch = config_.write_batch;
  while (!arriving_.empty() && arriving_.front().arrival <= now_) {
    const DramRequest request = arriving_.pop();
    batch == 0 ? admit(request) : (request.is_write ? held_writes_ : held_reads_).push(request);
  }
  const Clock next = arriving_.empty() ? kNever : arriving_.front().arrival;

  while (writing_ == 0 && !held_reads_.empty()) admit(held_reads_.pop());
  if (held_writes_.empty() || !held_reads_.empty()) return next;
  const Clock due = held_writes_.front().arrival + config_.write_wait_clocks;
  if (writing_ == 0 && held_writes_.size() < batch && now_ < due) return std::min(next, due);
  while (!held_writes_.empty()) admit(held_writes_.pop());
  return next;
}

void DramController::admit(const DramRequest& request) {
  writing_ += request.is_write ? 1 : 0;
  banks_[request.bank].waiting.push_back(request);
  busy_banks_ |= std::uint64_t{1} << request.bank;
  choose_in(request.bank);
}

// Row hits could starve a request for ever, as when warps spin on a flag that is not cached.
void DramController::choose_in(unsigned index) {
  Bank& bank = banks_[index];
  bank.chosen =
      overdue(bank.waiting.front().arrival) ? 0 : scheduler_->pick(bank.waiting, bank.open_row);
  const DramRequest& request = bank.waiting[bank.chosen];
  bank.chosen_arrival = request.arrival;
  if (bank.open_row == request.row) {
    bank.command = request.is_write ? kWrite : kRead;
  } else {
    bank.command = bank.open_row ? kPrecharge : kActivate;
  }
}

// So could a stream of reads starve a write, or the reverse. An overdue request is waited for.
DramController::Choice DramController::next_command() const {
  const auto earliest = [this](unsigned index) {
    const Bank& bank = banks_[index];
    const Command command = bank.command;
    return std::max({now_, bank.earliest[command], channel_[command],
                     groups_[index & (config_.groups - 1)][command]});
  };
  // One number orders the commands: by clock, then column before row, then age.
  constexpr unsigned kBankBits = 6, kAgeBits = 30;
  std::uint64_t best = kNever, oldest = kNever;
  for (const unsigned index : isa::each_bit(busy_banks_)) {
    const Bank& bank = banks_[index];
    const std::uint64_t youth = ((1U << kAgeBits) - 1) & ~(now_ - bank.chosen_arrival);
    const std::uint64_t rank = (earliest(index) - now_) << 1 | (bank.command >= kActivate ? 1 : 0);
    best = std::min(best, (rank << kAgeBits | youth) << kBankBits | index);
    oldest = std::min(oldest, bank.chosen_arrival << kBankBits | index);
  }
  if (best == kNever) return {0, kNever};
  const unsigned index = (overdue(oldest >> kBankBits) ? oldest : best) % (1U << kBankBits);
  return {index, earliest(index)};
}

void DramController::open_or_close(unsigned index, Clock clock) {
  Bank& bank = banks_[index];
  if (bank.command == kActivate) {
    bank.open_row = bank.waiting[bank.chosen].row;
    bank.earliest[kRead] = bank.earliest[kWrite] = clock + config_.rcd;
    bank.earliest[kPrecharge] = clock + config_.ras;
    bank.earliest[kActivate] = clock + config_.rc;
    delay(channel_[kActivate], clock + config_.rrd);
    ++counts_.activates;
  } else {
    bank.open_row.reset();
    delay(bank.earliest[kActivate], clock + config_.rp);
  }
  occupy_command_bus(kActivate, clock);
  choose_in(index);
}

std::optional<DramController::Completion> DramController::transfer(unsigned index, Clock clock) {
  Bank& bank = banks_[index];
  Earliest& group = groups_[index & (config_.groups - 1)];
  const bool is_write = bank.command == kWrite;
  const Clock end = clock + (is_write ? config_.wl : config_.cl) + burst_clocks_;
  for (const Command column : {kRead, kWrite}) {
    delay(channel_[column], clock + std::max(config_.ccd, burst_clocks_));
    group[column] = clock + config_.ccdl;
  }
  if (is_write) {
    delay(channel_[kRead], end + config_.cdlr);
    delay(bank.earliest[kPrecharge], end + config_.wr);
    ++counts_.write_bursts;
  } else {
    constexpr unsigned kTurnaround = 2;  // idle clocks on the data bus before a write's data
    delay(channel_[kWrite], std::max<Clock>(end + kTurnaround, config_.wl) - config_.wl);
    group[kPrecharge] = clock + config_.rtpl;
    ++counts_.read_bursts;
  }
  occupy_command_bus(kRead, clock);

  DramRequest& request = bank.waiting[bank.chosen];
  next_burst_ = clock + burst_clocks_;
  if (on_burst) on_burst(request, end);
  if (--request.bursts_left != 0) return std::nullopt;
  const Completion done{request.tag, end};
  bank.waiting.erase(bank.waiting.begin() + static_cast<std::ptrdiff_t>(bank.chosen));
  --size_;
  writing_ -= is_write ? 1 : 0;
  if (bank.waiting.empty()) {
    busy_banks_ &= ~(std::uint64_t{1} << index);
  } else {
    choose_in(index);
  }
  return done;
}

// Refreshes are caught up with when the channel is next used, so an idle one costs nothing. The
// banks of a round may go in any order, and an idle one goes first.
void DramController::refresh(Clock next_use) {
  if (size_ == arriving_.size() && next_use - next_refresh_ > Clock{2} * config_.refi) {
    next_refresh_ += ((next_use - next_refresh_) / config_.refi - 1) * config_.refi;
  }
  now_ = std::max(now_, next_refresh_);
  next_refresh_ += refresh_period_;
  if (unrefreshed_ == 0) unrefreshed_ = ~std::uint64_t{0} >> (64 - config_.banks);
  std::uint64_t chosen = unrefreshed_;
  if (config_.refresh == Refresh::kOneBank) {
    if ((chosen & ~busy_banks_) != 0) chosen &= ~busy_banks_;
    chosen &= -chosen;
  }
  unrefreshed_ &= ~chosen;
  for (const unsigned index : isa::each_bit(chosen)) refresh_bank(index);
}

void DramController::refresh_bank(unsigned index) {
  Bank& bank = banks_[index];
  Clock start = std::max(now_, bank.earliest[kActivate]);
  if (bank.open_row) delay(start, std::max(now_, bank.earliest[kPrecharge]) + config_.rp);
  bank.open_row.reset();
  bank.earliest[kActivate] = start + config_.rfc;
  if (!bank.waiting.empty()) choose_in(index);
}

// Row and column commands share the pins, unless the memory has a set for each.
void DramController::occupy_command_bus(Command kind, Clock clock) {
  for (const Command command : {kRead, kWrite, kActivate, kPrecharge}) {
    const bool same_pins = !config_.dual_command || (command >= kActivate) == (kind >= kActivate);
    if (same_pins) delay(channel_[command], clock + 1);
  }
}

}  // namespace warpglass::memory
