#include "tb/benches/sm/l1_checker.h"

#include <algorithm>
#include <cstring>

#include "base/support/errors.h"

namespace warpglass::benches::l1 {
namespace {

using sm_pins::LineOp;
using sm_pins::MemoryOp;

constexpr std::array kOpNames = {"LineLoad",       "LineLoadUncached", "LineStore",
                                 "LineStoreLocal", "LineAtomic",       "LineFence",
                                 "LineFlushLocal"};

enum Case {
  kStaleHit,
  kOutOfOrder,
  kPartialWriteBack,
  kFenceBeforeLaterWrite,
  kLoadPastFence,
  kFlushChecked,
  kAllMshrs,
  kManyReads,
  kManyWrites,
  kManyFences
};

bool is_load(const sm_pins::LineRequest& request) {
  return request.op == LineOp::kLoad || request.op == LineOp::kLoadUncached;
}
bool writes_global(const sm_pins::LineRequest& request) {
  return request.op == LineOp::kStore || request.op == LineOp::kAtomic;
}
bool is_fence(const sm_pins::LineRequest& request) { return request.op >= LineOp::kFence; }

std::string describe(const sm_pins::LineRequest& request, Clock taken) {
  return fmt::format("the {} of {} line {:#x} that was taken in cycle {} (cookie.lanes {:#x})",
                     kOpNames[static_cast<unsigned>(request.op)],
                     request.is_local ? "local" : "global", request.line, taken,
                     request.cookie.lanes);
}

}  // namespace

Checker::Checker(MockL2& l2, std::uint64_t seed, unsigned mshrs, Coverage& coverage)
    : l2_(l2),
      flat_(seed),
      mshrs_(mshrs),
      answers_(coverage.add("answer", {kOpNames.begin(), kOpNames.end()})),
      cases_(coverage.add(
          "case", {"a hit on data that the other SM has changed", "an answer overtakes a load",
                   "a write-back of part of a line", "a fence ends before a later write",
                   "a load ends while a fence waits", "the host reads what was flushed",
                   "as many reads in flight as MSHRs", "128 reads or atomics in flight",
                   "128 writes in flight", "32 fences waiting"})) {}

void Checker::request(const Request& request, Clock now) {
  const sm_pins::LineRequest& pins = request.pins;
  const std::uint32_t serial = pins.cookie.lanes;
  if (pins.op != LineOp::kLoad && !is_fence(pins)) dropped_[pins.line] = now;
  unanswered_[serial] = {request, now, flat_.at(pins.line),
                         std::max(fresh_since_, dropped_[pins.line]), false};

  if (pins.op == LineOp::kAtomic) {
    flat_.add(pins.line, pins.bytes, request.data);
  } else if (pins.op == LineOp::kStore || pins.op == LineOp::kStoreLocal) {
    flat_.write(pins.line, pins.bytes, request.data);
  }
  if (pins.op == LineOp::kStoreLocal) last_local_store_ = serial;
  if (writes_global(pins)) unacknowledged_.insert(serial);
  if (is_fence(pins)) cases_.hit_if(++fences_ == 32, kManyFences);
}

// Reads and write-backs are the L1's own affair, and are judged by what loads see. A global write
// must leave once, and as it came.
void Checker::sent(const sm_pins::MemoryRequest& request, const Line& data, Clock now) {
  if (request.id.client != sm_pins::Client::kL1) throw RtlError("a request's id is not ClientL1's");
  if (request.op != MemoryOp::kWrite) {
    cases_.hit_if(++reads_ == mshrs_, kAllMshrs);
    cases_.hit_if(reads_ == 128, kManyReads);
  }
  if (request.op == MemoryOp::kRead) return;
  if (request.op == MemoryOp::kWrite && is_local(request.line)) {
    if (request.owner.lanes != 0) throw RtlError("a write-back has lanes in its owner");
    write_backs_.insert(now);
    return cases_.hit_if(request.bytes != Bytes{ones(64), ones(64)}, kPartialWriteBack);
  }

  const auto found = unanswered_.find(request.owner.order);
  if (found == unanswered_.end() || !writes_global(found->second.request.pins) ||
      found->second.was_sent) {
    throw RtlError("it writes global line {:#x}, for which no unanswered store or atomic asked",
                   request.line);
  }
  found->second.was_sent = true;
  const auto& [pins, given] = found->second.request;
  const auto require = [&, &pins = pins](bool is_right, const char* field) {
    if (is_right) return;
    throw RtlError("{} left with the wrong {}", describe(pins, found->second.taken), field);
  };
  const bool is_atomic = pins.op == LineOp::kAtomic;
  require(request.op == (is_atomic ? MemoryOp::kAtomic : MemoryOp::kWrite), "op");
  require(request.line == pins.line, "line");
  require(request.bytes == pins.bytes, "bytes");
  require(request.owner == pins.owner, "owner");
  require(!is_atomic || request.atomic == pins.atomic, "atomic");
  for (unsigned byte = 0; byte < kLineBytes; ++byte) {
    require(data[byte] == given[byte] || (!is_atomic && !has(pins.bytes, byte)), "data");
  }
  cases_.hit_if(std::distance(unacknowledged_.begin(), unacknowledged_.find(found->first)) == 127,
                kManyWrites);
}

void Checker::replied(const MockL2::Transaction& transaction) {
  const sm_pins::MemoryRequest& request = transaction.request;
  if (request.op != MemoryOp::kWrite) --reads_;
  if (request.op == MemoryOp::kRead) return;
  if (is_local(request.line)) {
    write_backs_.erase(write_backs_.find(transaction.taken));
  } else {
    unacknowledged_.erase(request.owner.order);
    written_[request.owner.order] = transaction.done;
  }
}

void Checker::answer(const sm_pins::Cookie& cookie, const Line& data, Clock now) {
  const auto found = unanswered_.find(cookie.lanes);
  if (found == unanswered_.end() || found->second.request.pins.cookie != cookie) {
    throw RtlError("it answers with cookie (entry {:#x}, lanes {:#x}), which no request waits with",
                   cookie.entry, cookie.lanes);
  }
  const Unanswered& answered = found->second;
  const sm_pins::LineRequest& pins = answered.request.pins;
  if (writes_global(pins) && !answered.was_sent) {
    throw RtlError("{} is answered in cycle {}, before it has left the SM",
                   describe(pins, answered.taken), now);
  }
  if (is_load(pins) || (pins.op == LineOp::kAtomic && pins.atomic.returns_old)) {
    check_data(answered, data);
  }
  if (is_fence(pins)) check_fence(answered);
  if (pins.op == LineOp::kFlushLocal) check_flush(answered);

  const sm_pins::LineRequest& oldest = unanswered_.begin()->second.request.pins;
  answers_.hit(pins.op);
  cases_.hit_if(found != unanswered_.begin() && is_load(oldest), kOutOfOrder);
  cases_.hit_if(is_load(pins) && is_fence(oldest), kLoadPastFence);
  unanswered_.erase(found);
}

void Checker::check_data(const Unanswered& load, const Line& data) {
  const sm_pins::LineRequest& pins = load.request.pins;
  const unsigned own_bytes = is_contended(pins.line) ? kStampByte : kLineBytes;
  for (unsigned byte = 0; byte < own_bytes; ++byte) {
    if (!has(pins.bytes, byte) || data[byte] == load.expected[byte]) continue;
    throw RtlError(
        "byte {} is wrong in the answer to {}\n  expected   {:#04x}\n  actual     {:#04x}", byte,
        describe(pins, load.taken), load.expected[byte], data[byte]);
  }
  if (own_bytes == kStampByte && pins.bytes[1] >> (kStampByte - 64) == 0xf) check_stamp(load, data);
}

void Checker::check_stamp(const Unanswered& load, const Line& data) {
  const sm_pins::LineRequest& pins = load.request.pins;
  std::uint32_t seen = 0;
  std::memcpy(&seen, &data[kStampByte], sizeof seen);
  const std::vector<std::uint32_t>& stamps = l2_.stamps(pins.line);
  if (seen != 0 && !std::ranges::binary_search(stamps, seen)) {
    throw RtlError("the last word of the answer to {} is {:#x}, which nobody wrote",
                   describe(pins, load.taken), seen);
  }
  const auto newer = std::ranges::upper_bound(stamps, seen);
  if (newer == stamps.end()) return;
  if (*newer < load.fresh_since) {
    throw RtlError(
        "the answer to {} is stale: it lacks what another SM wrote in cycle {}, though a fence, a "
        "new grid or an access past the L1 made all from before cycle {} visible",
        describe(pins, load.taken), *newer, load.fresh_since);
  }
  cases_.hit_if(*newer < load.taken, kStaleHit);
}

// Loads after it must see all that was written before the last of its own writes was done.
void Checker::check_fence(const Unanswered& fence) {
  const sm_pins::LineRequest& pins = fence.request.pins;
  const std::uint32_t serial = pins.cookie.lanes;
  if (!unacknowledged_.empty() && *unacknowledged_.begin() < serial) {
    throw RtlError("{} is answered before the write with cookie.lanes {:#x} is acknowledged",
                   describe(pins, fence.taken), *unacknowledged_.begin());
  }
  if (!write_backs_.empty() && *write_backs_.begin() < fence.taken) {
    throw RtlError("{} is answered before the write-back of cycle {} is acknowledged",
                   describe(pins, fence.taken), *write_backs_.begin());
  }
  fresh_since_ = std::max(fresh_since_, fence.taken);
  for (auto write = written_.begin(); write != written_.end() && write->first < serial;) {
    fresh_since_ = std::max(fresh_since_, write->second);
    write = written_.erase(write);
  }
  --fences_;
  cases_.hit_if(!unacknowledged_.empty(), kFenceBeforeLaterWrite);
}

void Checker::check_flush(const Unanswered& flush) {
  if (last_local_store_ > flush.request.pins.cookie.lanes) return;
  for (const auto& [line, expected] : flat_.local_lines()) {
    if (l2_.memory().at(line) != expected) {
      throw RtlError("the L2 has old data in local line {:#x} after {}", line,
                     describe(flush.request.pins, flush.taken));
    }
    cases_.hit(kFlushChecked);
  }
}

void Checker::rewrite_local(std::uint64_t seed) {
  flat_.rewrite_local(seed);
  l2_.memory().rewrite_local(seed);
}

std::string Checker::describe_oldest() const {
  const Unanswered& oldest = unanswered_.begin()->second;
  return describe(oldest.request.pins, oldest.taken);
}

}  // namespace warpglass::benches::l1
