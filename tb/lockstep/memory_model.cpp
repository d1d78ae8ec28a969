#include "tb/lockstep/memory_model.h"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <utility>

#include "base/simt/allocations.h"
#include "tb/golden/atomics.h"
#include "tb/golden/sampler.h"

namespace warpglass::lockstep {
namespace {

using isa::LaneMask;

// A line keeps at least this many changes. A load that may be older than all of them is trusted.
constexpr std::size_t kChangesKept = 4096;

std::uint64_t line_of(std::uint64_t address) { return address - address % MemoryWrite::kLineBytes; }
unsigned size_of(const simt::Access& access) { return isa::bytes_of(access.operation.mods.type); }

unsigned first_byte(const MemoryWrite::Bytes& bytes) {
  unsigned byte = 0;
  while (byte + 1 < bytes.size() && !bytes[byte]) ++byte;
  return byte;
}

// Up to 8 bytes, for a message.
std::uint64_t number_at(const std::uint8_t* bytes, unsigned size) {
  std::uint64_t number = 0;
  std::memcpy(&number, bytes, std::min(size, 8U));
  return number;
}

// For a write that no instruction answers for.
[[noreturn]] void fail_stray(const MemoryWrite& arrival) {
  const unsigned byte = first_byte(arrival.bytes);
  throw Mismatch(
      RtlError("wrong RTL at cycle {}, SM {}: it wrote {:#04x} to global memory at {:#x}, "
               "which no instruction asked for, or did so twice",
               arrival.clock, *arrival.sm, arrival.data[byte],
               isa::kGlobalWindow + arrival.line + byte),
      *arrival.sm, arrival.clock);
}

}  // namespace

LaneMask MemoryModel::Write::lanes_in(std::uint64_t line) const {
  LaneMask lanes = 0;
  for (const unsigned lane : isa::each_bit(access.global)) {
    if (line_of(access.address[lane]) == line) lanes |= isa::lane_bit(lane);
  }
  return lanes;
}

MemoryWrite::Bytes MemoryModel::Write::bytes_of(LaneMask lanes) const {
  const MemoryWrite::Bytes one(isa::first_lanes(size_of(access)));
  MemoryWrite::Bytes bytes;
  for (const unsigned lane : isa::each_bit(lanes))
    bytes |= one << access.address[lane] % kLineBytes;
  return bytes;
}

// ---- What the golden simulator has executed ----

void MemoryModel::load(const Step& step, const simt::Access& access) {
  Clock oldest = step.block->caches_emptied;
  const auto mode = access.operation.mods.mode_as<isa::CacheMode>();
  if (access.constant == 0 && mode != isa::CacheMode::kReadOnly) {
    oldest = mode == isa::CacheMode::kAll
                 ? std::max({oldest, step.block->acquired, step.shadow().acquired})
                 : step.issued;
  }
  sms_[step.sm()].loads.push_back({step, access, oldest});
}

void MemoryModel::sample(const Step& step, const simt::TextureAccess& access) {
  sms_[step.sm()].samples.push_back({step, access});
}

void MemoryModel::write(const Step& step, const simt::Access& access,
                        const std::array<isa::Row, 4>& returned) {
  Write& write = sms_[step.sm()].writes[step.turn] = {step, access, returned};
  for (const unsigned lane : isa::each_bit(access.global)) {
    std::vector<Write*>& pending = lines_[line_of(access.address[lane])].pending;
    if (pending.empty() || pending.back() != &write) pending.push_back(&write);
  }
}

void MemoryModel::fence(const Step& step) {
  Sm& sm = sms_[step.sm()];
  if (const auto& last = sm.last_arrived; last && last->clock > step.retired) {
    last->step.fail(last->lane, "a write reached the L2 after a later fence had retired",
                    step.retired, last->clock);
  }
  for (auto& [turn, write] : sm.writes) write.fenced = std::min(write.fenced, step.retired);
  step.shadow().acquired = step.issued;
}

// ---- Writes ----

void MemoryModel::judge(Clock now) {
  for (; !arrivals_.empty(); arrivals_.pop_front()) {
    const MemoryWrite& arrival = arrivals_.front();
    if (arrival.sm && arrival.turn > sms_[*arrival.sm].turns_done) break;
    apply(arrival);
  }
  const Clock known_until = arrivals_.empty() ? now : arrivals_.front().clock;
  for (Sm& sm : sms_) {
    if (!sm.writes.empty()) {
      const Write& oldest = sm.writes.begin()->second;
      if (oldest.deadline() < known_until)
        fail_late(oldest, std::countr_zero(oldest.access.global));
    }
    for (; !sm.loads.empty() && sm.loads.front().step.retired < known_until; sm.loads.pop_front()) {
      Load& load = sm.loads.front();
      for (const unsigned lane : isa::each_bit(load.access.global | load.access.constant)) {
        judge(load, lane);
      }
    }
    for (; !sm.samples.empty() && sm.samples.front().step.retired < known_until;
         sm.samples.pop_front()) {
      judge(sm.samples.front());
    }
  }
}

void MemoryModel::apply(const MemoryWrite& arrival) {
  Line& line = lines_[arrival.line];
  Change change = {arrival.clock, arrival.sm.value_or(0), arrival.turn, arrival.bytes};
  std::uint8_t* const bytes = memory_.at(arrival.line);
  std::copy_n(bytes, kLineBytes, change.before.begin());
  if (arrival.sm && arrival.turn != 0) {
    complete(arrival, line, change.before);
  } else if (arrival.sm && allocations_.holds(arrival.line + first_byte(arrival.bytes), 1)) {
    fail_stray(arrival);
  }
  for (unsigned i = 0; i < kLineBytes; ++i) {
    if (arrival.bytes[i]) bytes[i] = arrival.data[i];
  }
  if (line.history.size() == 2 * kChangesKept) {
    line.history.erase(line.history.begin(), line.history.begin() + kChangesKept);
    line.is_cut = true;
  }
  line.history.push_back(change);
}

// Does the request's lanes to a copy of the line, which must then be as the L2 says.
void MemoryModel::complete(const MemoryWrite& arrival, Line& line, MemoryWrite::Line data) {
  Sm& sm = sms_[*arrival.sm];
  const auto found = sm.writes.find(arrival.turn);
  if (found == sm.writes.end() || arrival.lanes == 0) fail_stray(arrival);
  Write& write = found->second;
  simt::Access& access = write.access;
  Step step = write.step;
  step.retired = arrival.clock;
  const unsigned first = std::countr_zero(arrival.lanes), size = size_of(access);

  const LaneMask in_line = write.lanes_in(arrival.line);
  if ((arrival.lanes & ~in_line) != 0 || arrival.bytes != write.bytes_of(arrival.lanes)) {
    const LaneMask strays = arrival.lanes & ~in_line;
    const unsigned lane = strays != 0 ? std::countr_zero(strays) : first;
    step.fail(lane, "its request wrote other bytes than its lanes name, or wrote them twice",
              isa::kGlobalWindow + access.address[lane],
              isa::kGlobalWindow + arrival.line + first_byte(arrival.bytes));
  }
  if (arrival.clock > write.deadline()) fail_late(write, first);
  for (const Write* earlier : line.pending) {
    if (earlier->step.sm() != step.sm() || earlier->step.turn >= step.turn) continue;
    for (const unsigned lane : isa::each_bit(earlier->lanes_in(arrival.line))) {
      if ((earlier->bytes_of(isa::lane_bit(lane)) & arrival.bytes).none()) continue;
      fail_lost(*earlier, lane, arrival.clock, "its SM's next write to that address did");
    }
  }

  for (const unsigned lane : isa::each_bit(arrival.lanes)) {
    golden::write_lane(access, lane, isa::Space::kGlobal, &data[access.address[lane] % kLineBytes]);
  }
  for (unsigned word = 0; word < step.instruction->footprint.write.count; ++word) {
    step.expect(access.data[word], write.returned[word], arrival.lanes, [&](unsigned lane) {
      return fmt::format("the atomic did not return what memory held at {:#x}",
                         isa::kGlobalWindow + access.address[lane]);
    });
  }
  for (const unsigned lane : isa::each_bit(arrival.lanes)) {
    for (unsigned done = 0; done < size; done += 8) {
      const unsigned at = access.address[lane] % kLineBytes + done;
      const std::uint64_t expected = number_at(&data[at], size),
                          actual = number_at(&arrival.data[at], size);
      if (expected == actual) continue;
      step.fail(
          lane,
          fmt::format("it left a wrong value at {:#x}", isa::kGlobalWindow + arrival.line + at),
          expected, actual);
    }
  }

  sm.last_arrived = {write.step, first, arrival.clock};
  if (in_line == arrival.lanes) std::erase(line.pending, &write);
  if ((access.global &= ~arrival.lanes) == 0) sm.writes.erase(found);
}

void MemoryModel::fail_late(const Write& write, unsigned lane) const {
  fail_lost(write, lane, write.deadline(),
            write.deadline() == write.fenced ? "a later fence retired" : "its kernel ended");
}

void MemoryModel::fail_lost(const Write& write, unsigned lane, Clock clock,
                            const char* when) const {
  simt::Access access = write.access;
  const std::uint64_t address = access.address[lane];
  const unsigned size = size_of(access);
  std::array<std::uint8_t, 16> wanted;
  memory_.read(address, std::span(wanted).first(size));
  golden::write_lane(access, lane, isa::Space::kGlobal, wanted.data());
  Step step = write.step;
  step.retired = clock;
  step.fail(
      lane,
      fmt::format("lost {}: it issued at cycle {}, and had not reached {:#x} when {}",
                  simt::verb_of(access.operation), step.issued, isa::kGlobalWindow + address, when),
      number_at(wanted.data(), size), number_at(memory_.at(address), size));
}

void MemoryModel::expect_no_pending(Clock now) const {
  for (const Sm& sm : sms_) {
    if (sm.writes.empty()) continue;
    const Write& write = sm.writes.begin()->second;
    fail_lost(write, std::countr_zero(write.access.global), now, "the chip came to rest");
  }
}

void MemoryModel::look_for_frees(Clock now) {
  if (std::exchange(frees_seen_, allocations_.frees()) != allocations_.frees()) last_free_ = now;
}

bool MemoryModel::has_judged_all() const {
  return arrivals_.empty() && std::ranges::all_of(sms_, [](const Sm& sm) {
           return sm.writes.empty() && sm.loads.empty() && sm.samples.empty();
         });
}

// ---- Loads ----

// The bytes that one lane reads, as they are taken back through their line's history.
class MemoryModel::Value {
 public:
  Value(const simt::SparseMemory& memory, std::uint64_t address, unsigned size)
      : address_(address), size_(size) {
    memory.read(address, std::span(bytes_).first(size));
  }

  const std::uint8_t* bytes() const { return bytes_.data(); }

  // Which of the bytes the change wrote, one bit each.
  unsigned overlap(const Change& change) const {
    const MemoryWrite::Bytes own(isa::first_lanes(size_));
    return (change.bytes >> address_ % kLineBytes & own).to_ulong();
  }
  void undo(const Change& change) {
    for (const unsigned i : isa::each_bit(overlap(change) & ~pinned_)) {
      bytes_[i] = change.before[address_ % kLineBytes + i];
    }
  }

  // The SM's own earlier stores cannot be undone.
  void pin(const Change& change) { pinned_ |= overlap(change); }
  void pin(const Write& store) {
    for (const unsigned lane : isa::each_bit(store.lanes_in(line_of(address_)))) {
      std::array<std::uint8_t, 16> stored;
      store.access.store_lane(lane, stored.data());
      for (unsigned i = 0; i < size_of(store.access); ++i) {
        const std::uint64_t at = store.access.address[lane] + i - address_;
        if (at >= size_) continue;
        bytes_[at] = stored[i];
        pinned_ |= 1U << at;
      }
    }
  }

 private:
  std::uint64_t address_;
  unsigned size_;
  std::array<std::uint8_t, 16> bytes_{};
  unsigned pinned_ = 0;
};

void MemoryModel::judge(Load& load, unsigned lane) const {
  const Step& step = load.step;
  simt::Access& access = load.access;
  const std::uint64_t address = access.address[lane];
  const auto words_of_lane = [&] {
    return std::array{access.data[0][lane], access.data[1][lane], access.data[2][lane],
                      access.data[3][lane]};
  };
  const auto actual = words_of_lane();
  Value value(memory_, address, size_of(access));
  const auto loaded = [&] {
    access.load_lane(lane, value.bytes());
    return words_of_lane();
  };
  // The constant cache knows nothing of stores.
  const auto is_own = [&](unsigned sm) { return sm == step.sm() && access.constant == 0; };

  static const Line kUnchanged;
  const auto found = lines_.find(line_of(address));
  const Line& line = found != lines_.end() ? found->second : kUnchanged;
  for (const Write* write : line.pending) {
    if (is_own(write->step.sm()) && write->step.turn < step.turn &&
        write->access.operation.opcode == isa::Opcode::ST) {
      value.pin(*write);
    }
  }
  auto newest = loaded();
  bool is_allowed = newest == actual;
  for (const Change& change : line.history | std::views::reverse) {
    if (change.clock < load.oldest || (is_allowed && change.clock < step.issued)) break;
    if (value.overlap(change) == 0) continue;
    const bool own = change.turn != 0 && is_own(change.sm);
    if (own && change.turn < step.turn) {
      value.pin(change);
      continue;
    }
    value.undo(change);
    if (own || change.clock > step.retired) {  // it came after the load
      newest = loaded();
      is_allowed = false;
    }
    is_allowed = is_allowed || loaded() == actual;
  }
  if (is_allowed || (line.is_cut && line.history.front().clock >= load.oldest)) return;

  const unsigned word = std::ranges::mismatch(newest, actual).in1 - newest.begin();
  step.fail(
      lane,
      fmt::format("the load of {:#x} gave a value that memory has not held since cycle {}, or "
                  "that its SM had overwritten",
                  isa::kGlobalWindow + address + 4 * word, load.oldest),
      newest.at(word), actual.at(word));
}

// CUDA leaves a sample undefined if its texels change while the kernel runs.
void MemoryModel::judge(Sample& sample) const {
  const Step& step = sample.step;
  const std::array<isa::Row, 4> actual = sample.access.result;
  bool has_changed = false;
  try {
    golden::execute_texture(sample.access, [&](std::uint64_t address) {
      const auto line = lines_.find(line_of(address));
      has_changed |= line != lines_.end() && !line->second.history.empty() &&
                     line->second.history.back().clock >= step.block->caches_emptied;
      return memory_.at(address);
    });
  } catch (const simt::Fault& fault) {
    if (has_freed_since(step)) return;
    step.fail(std::countr_zero(sample.access.lanes()), fault);
  }
  const isa::Footprint::Range result = step.instruction->footprint.write;
  for (unsigned word = 0; word < result.count && !has_changed; ++word) {
    step.expect(sample.access.result[word], actual[word], sample.access.lanes(), [&](unsigned) {
      return fmt::format("R{} differs from the golden sampler's", result.first + word);
    });
  }
}

}  // namespace warpglass::lockstep
