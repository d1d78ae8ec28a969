// Requests, fills, evictions and the host's access in an L2 slice.
#include "sc_models/memory/l2_slice.h"

#include <algorithm>
#include <cstring>

#include "sc_models/memory/simulation.h"

namespace warpglass::memory {

L2Slice::L2Slice(const sc_core::sc_module_name& name, const Config& config, Initiator& dram,
                 unsigned index, L2Ledger& ledger)
    : sc_module(name),
      config_(config.l2),
      map_(config),
      index_(index),
      position_(index / config.dram.channels),
      ledger_(ledger),
      write_policy_(L2Writes::create(config_.writes)),
      period_(period_of(config.core_mhz).value()),
      dram_(dram),
      port_(socket, map_.slice_bytes(),
            {std::bind_front(&L2Slice::receive, this),
             [this] { alarm_.set(stalled_ != nullptr ? time_now() : kNever); }},
            [this](tlm::tlm_command command, std::uint64_t address, std::span<std::uint8_t> bytes) {
              command == tlm::TLM_READ_COMMAND ? debug_read(address, bytes)
                                               : debug_write(address, bytes);
            }),
      alarm_("alarm", [this] { run(); }),
      tags_(config_.slice_kb, config_.ways, config_.replacement),
      lines_(std::make_unique_for_overwrite<Line[]>(tags_.lines())) {}

Time L2Slice::receive(Payload& payload, Time time) {
  busy_until_ = std::max(busy_until_, time);
  if (admit(payload)) return busy_until_;
  stalled_ = &payload;
  ++counts_.stalls;
  return kNever;
}

// False if it must be tried again, after a response has left or DRAM has answered.
bool L2Slice::admit(Payload& payload) {
  prefetch(*payload.get_data_ptr(), payload.get_data_length());
  const Request request{&payload, bytes_of(payload), nullptr};
  const std::uint64_t address = line_of(payload.get_address());
  const L2Extension& route = L2Extension::of(payload);
  if (!port_.ready() || is_writing_back(address, request.bytes.sectors())) return false;
  const bool can_write_back = write_backs_.size() < config_.write_backs;
  if (!can_write_back && !payload.is_read() && config_.writes != WritePolicy::kWriteBack)
    return false;

  TagArray::Slot slot = tags_.find(address);
  const bool present = static_cast<bool>(slot);
  if (present) prefetch(lines_[slot.index]);
  const bool must_wait =
      present ? lines_[slot.index].first != nullptr || lacks(request, slot) : !payload.is_write();
  if (must_wait && waiting_.in_use() >= config_.misses) return false;
  if (present) {
    tags_.touch(slot);
  } else {
    if (!can_write_back) return false;
    slot = tags_.make_room(slot.set);
    if (!slot) return false;
    if (tags_.occupied(slot)) {
      write_back(slot, route.kernel);
      ++counts_.evictions;
      ++ledger_.of(route.kernel, index_).evictions;
    }
    install(slot, address);
  }

  Line& line = lines_[slot.index];
  line.keep = line.keep || route.is_read_only;
  line.kernel = route.kernel;
  if (!payload.is_read()) {
    const L2Writes::Action action = write_policy_->on_store({address, request.bytes, present});
    line.is_drawn = route.kernel == kNoKernel;
    line.write_through |= action == L2Writes::Action::kKeepClean;
    line.keep &= action != L2Writes::Action::kEvict;
  }
  note(request, route, present && !must_wait);
  if (must_wait) {
    wait(request, slot);
  } else {
    serve(request, line);
    settle(slot);
  }
  return true;
}

void L2Slice::note(const Request& request, const L2Extension& route, bool hit) {
  const Payload& payload = *request.payload;
  trace::CacheCounts& counts = ledger_.of(route.kernel, index_);
  ++(hit ? counts.hits : counts.misses);
  if (payload.is_read()) ++(hit ? counts_.read_hits : counts_.read_misses);
  if (!ledger_.is_tracing()) return;
  const char* kind = payload.is_write()   ? "write"
                     : !payload.is_read() ? "atomic"
                     : route.is_read_only ? "fetch"
                                          : "read";
  ledger_.trace({next_edge(busy_until_, period_), route.kernel, route.sm, index_, kind,
                 line_of(route.address), request.bytes.sectors(), request.bytes.count(), hit});
}

// A fill brings the sectors beside those that were asked for, up to l2.fill_bytes.
SectorMask L2Slice::widened(SectorMask sectors, TagArray::Slot slot) const {
  if (config_.fill_bytes == kSectorBytes || sectors == kAllSectors) return sectors;
  const SectorMask near = config_.fill_bytes == kLineBytes
                              ? kAllSectors
                              : (sectors & 0b0101) << 1 | (sectors & 0b1010) >> 1;
  const Line& line = lines_[slot.index];
  const SectorMask more = near & (~line.valid).sectors() & ~line.filling;
  return is_writing_back(tags_.line_in(slot), more) ? sectors : sectors | more;
}

bool L2Slice::is_writing_back(std::uint64_t line, SectorMask sectors) const {
  return std::ranges::any_of(write_backs_, [=](const WriteBack& write) {
    return write.line == line && (write.transfer->bytes.sectors() & sectors) != 0;
  });
}

bool L2Slice::lacks(const Request& request, TagArray::Slot slot) const {
  return !request.payload->is_write() && !lines_[slot.index].valid.covers(request.bytes);
}

void L2Slice::wait(const Request& request, TagArray::Slot slot) {
  Line& line = lines_[slot.index];
  Request* waiting = &(waiting_.take() = request);
  (line.first == nullptr ? line.first : line.last->next) = waiting;
  line.last = waiting;
  busy_until_ += period_;

  const SectorMask missing = (request.bytes & ~line.valid).sectors() & ~line.filling;
  if (request.payload->is_write() || missing == 0) return;
  const SectorMask sectors = widened(missing, slot);
  line.filling |= sectors;
  tags_.pin(slot);
  dram_.send(
      prepare_transfer(tlm::TLM_READ_COMMAND, slot, ByteMask::of_sectors(sectors), line.kernel),
      busy_until_);
}

// The data array takes a clock for each sector.
void L2Slice::serve(const Request& request, Line& line) {
  Payload& payload = *request.payload;
  const SectorMask sectors = request.bytes.sectors();
  unsigned clocks = count_sectors(sectors);
  if (config_.gap_sectors != 0) {
    for (since_gap_ += clocks; since_gap_ >= config_.gap_sectors; ++clocks) {
      since_gap_ -= config_.gap_sectors;
    }
  }
  if (payload.is_read()) {
    read_from_line(payload, request.bytes, line.data.data());
  } else if (payload.is_write()) {
    const LineData before = line.data;
    write_to_line(payload, request.bytes, line.data.data());
    const bool known = line.valid.covers(request.bytes);
    changes_ += !known || request.bytes.differ(before.data(), line.data.data()) ? 1 : 0;
    line.valid |= request.bytes;
    line.dirty |= sectors;
    ++counts_.writes;
  } else if (AtomicBatch* atomics = atomics_of(payload)) {
    for (AtomicLane& lane : std::span(atomics->lanes.data(), atomics->count)) {
      changes_ += lane.apply(atomics->mods, isa::Space::kGlobal, line.data.data()) ? 1 : 0;
    }
    line.dirty |= sectors;
    const bool combined = config_.combines_adds && atomics->is_one_sum();
    clocks = std::max(clocks, (combined ? 1 : atomics->most_on_one_word()) * config_.atomic_clocks);
    L2Extension::of(payload).late += config_.atomic_latency_clocks * period_;
    counts_.atomics += atomics->count;
  }
  if (ledger_.on_write && !payload.is_read()) {
    const L2Extension& route = L2Extension::of(payload);
    ledger_.on_write({route.sm, route.tag, line_of(route.address), request.bytes, line.data});
  }
  busy_until_ += clocks * period_;
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
  port_.send(payload, busy_until_);
}

void L2Slice::install(TagArray::Slot slot, std::uint64_t address) {
  tags_.insert(slot, address);
  Line& line = lines_[slot.index];
  line.valid = ByteMask{};
  line.dirty = line.filling = 0;
  line.keep = config_.keeps_global;
  line.write_through = line.is_drawn = false;
  line.first = nullptr;
}

void L2Slice::write_back(TagArray::Slot slot, std::uint64_t kernel) {
  Line& line = lines_[slot.index];
  if (line.dirty == 0) return;
  Transfer& transfer = prepare_transfer(tlm::TLM_WRITE_COMMAND, slot, line.dirty_bytes(),
                                        line.is_drawn ? kNoKernel : kernel);
  transfer.data = line.data;
  line.dirty = 0;
  write_backs_.push_back({tags_.line_in(slot), &transfer});
  dram_.send(transfer, busy_until_);
  ++counts_.write_backs;
  ++ledger_.of(kernel, index_).write_backs;
}

// Requests wait only while a fill is in flight.
void L2Slice::settle(TagArray::Slot slot) {
  Line& line = lines_[slot.index];
  if (line.filling != 0) return;
  tags_.unpin(slot);
  if (std::exchange(line.write_through, false) || !line.keep) write_back(slot, line.kernel);
  if (!line.keep) tags_.erase(slot);
}

L2Slice::Transfer& L2Slice::prepare_transfer(tlm::tlm_command command, TagArray::Slot slot,
                                             ByteMask bytes, std::uint64_t kernel) {
  Transfer& transfer = transfers_.take();
  transfer.acquire();
  transfer.slice = this;
  transfer.slot = slot;
  transfer.bytes = bytes;
  transfer.prepare(command, map_.in_channel(position_, tags_.line_in(slot)), bytes, transfer.data);
  L2Extension::of(transfer).kernel = kernel;
  return transfer;
}

Time L2Slice::on_dram_response(Payload& payload, Time time) {
  auto& transfer = static_cast<Transfer&>(payload);
  L2Slice& slice = *transfer.slice;
  const Time edge = next_edge(time, slice.period_) * slice.period_;
  slice.returned_.push(edge, &transfer);
  slice.alarm_.set(edge);
  return time;
}

void L2Slice::run() {
  const Time now = time_now();
  busy_until_ = std::max(busy_until_, now);
  while (returned_.next_time() <= now) {
    Transfer& transfer = *returned_.pop();
    if (transfer.is_read()) {
      fill(transfer);
    } else {
      write_backs_.erase(std::ranges::find(write_backs_, &transfer, &WriteBack::transfer));
    }
    transfer.release();
  }
  if (stalled_ != nullptr && admit(*stalled_)) {
    stalled_ = nullptr;
    port_.release(busy_until_);
  }
  alarm_.set(returned_.next_time());
}

void L2Slice::fill(const Transfer& transfer) {
  Line& line = lines_[transfer.slot.index];
  prefetch(line);
  prefetch(transfer.data);
  (transfer.bytes & ~line.valid).copy(line.data.data(), transfer.data.data());  // keeps stores
  line.valid |= transfer.bytes;
  line.filling &= ~transfer.bytes.sectors();
  while (line.first != nullptr && !lacks(*line.first, transfer.slot)) {
    Request& request = *std::exchange(line.first, line.first->next);
    serve(request, line);
    waiting_.give_back(request);
  }
  settle(transfer.slot);
}

// ---- The host's access ----

// Each source is newer than the one before: DRAM, write-backs in flight, the cache.
void L2Slice::debug_read(std::uint64_t address, std::span<std::uint8_t> bytes) {
  LineData data;
  const std::span<std::uint8_t> part(&data[offset_in_line(address)], bytes.size());
  const TagArray::Slot slot = tags_.find(address);
  const ByteMask cached = slot ? lines_[slot.index].valid : ByteMask{};
  if (!cached.covers(ByteMask::range(offset_in_line(address), bytes.size()))) {
    dram_.debug(tlm::TLM_READ_COMMAND, map_.in_channel(position_, address), part);
    for (const auto& [line, transfer] : write_backs_) {
      if (line == line_of(address)) transfer->bytes.copy(data.data(), transfer->data.data());
    }
  }
  if (slot) cached.copy(data.data(), lines_[slot.index].data.data());
  std::ranges::copy(part, bytes.begin());
}

// Every copy is written, so no line becomes dirty.
void L2Slice::debug_write(std::uint64_t address, std::span<std::uint8_t> bytes) {
  const unsigned offset = offset_in_line(address);
  dram_.debug(tlm::TLM_WRITE_COMMAND, map_.in_channel(position_, address), bytes);
  for (const auto& [line, transfer] : write_backs_) {
    if (line == line_of(address)) std::ranges::copy(bytes, &transfer->data[offset]);
  }
  TagArray::Slot slot = tags_.find(address);
  if (!slot && config_.keeps_copies && config_.keeps_global) {
    slot = make_room_untimed(slot.set);
    if (slot) install(slot, address);
  }
  if (!slot) return;
  tags_.touch(slot);
  std::ranges::copy(bytes, &lines_[slot.index].data[offset]);
  lines_[slot.index].valid |= ByteMask::range(offset, bytes.size());
}

TagArray::Slot L2Slice::make_room_untimed(unsigned set) {
  const TagArray::Slot slot = tags_.make_room(set);
  if (slot && tags_.occupied(slot)) {
    Line& victim = lines_[slot.index];
    const std::uint64_t address = map_.in_channel(position_, tags_.line_in(slot));
    victim.dirty_bytes().for_each_run([&](unsigned at, unsigned count) {
      dram_.debug(tlm::TLM_WRITE_COMMAND, address + at, {&victim.data[at], count});
    });
  }
  return slot;
}

void L2Slice::report(trace::Counters& counters) const {
  counters["l2.read_hits"] += counts_.read_hits;
  counters["l2.read_misses"] += counts_.read_misses;
  counters["l2.writes"] += counts_.writes;
  counters["l2.atomics"] += counts_.atomics;
  counters["l2.evictions"] += counts_.evictions;
  counters["l2.write_backs"] += counts_.write_backs;
  counters["l2.stalls"] += counts_.stalls;
}

L2Partition::L2Partition(const sc_core::sc_module_name& name, const Config& config,
                         unsigned channel, L2Ledger& ledger)
    : sc_module(name), dram_(to_dram, {&L2Slice::on_dram_response}) {
  for (unsigned i = channel; i < config.l2.slices; i += config.dram.channels) {
    slices_.push_back(
        std::make_unique<L2Slice>(sc_core::sc_gen_unique_name("slice"), config, dram_, i, ledger));
  }
}

}  // namespace warpglass::memory
