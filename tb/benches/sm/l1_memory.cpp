#include "tb/benches/sm/l1_memory.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>

namespace warpglass::benches::l1 {

Line random_line(Random& random) {
  std::array<std::uint64_t, kLineBytes / 8> words{};
  for (std::uint64_t& word : words) word = random.next();
  return std::bit_cast<Line>(words);
}

Line& Memory::at(std::uint64_t line) {
  const auto [place, is_new] = (is_local(line) ? local_ : global_).try_emplace(line);
  if (is_new) {
    Random random(Random(line).next() ^ (is_local(line) ? local_seed_ : global_seed_));
    place->second = random_line(random);
    if (is_contended(line)) std::fill(place->second.begin() + kStampByte, place->second.end(), 0);
  }
  return place->second;
}

void Memory::write(std::uint64_t line, const Bytes& bytes, const Line& data) {
  Line& held = at(line);
  for (unsigned byte = 0; byte < kLineBytes; ++byte) {
    if (has(bytes, byte)) held[byte] = data[byte];
  }
}

Line Memory::add(std::uint64_t line, const Bytes& bytes, const Line& data) {
  const Line old = at(line);
  Line sum;
  std::ranges::transform(old, data, sum.begin(), std::plus<std::uint8_t>());
  write(line, bytes, sum);
  return old;
}

void Memory::rewrite_local(std::uint64_t seed) {
  local_seed_ = seed;
  local_.clear();
}

void MockL2::take(const sm_pins::MemoryRequest& request, const Line& data, unsigned delay,
                  Clock now) {
  delay_ = delay;
  Clock& due = last_due_[request.line];
  due = std::max(due, now + 1 + random_.below(delay + 1));
  waiting_.insert({due, {request, data, now, due}});
}

void MockL2::work(Clock now) {
  while (!waiting_.empty() && waiting_.begin()->first <= now) {
    auto node = waiting_.extract(waiting_.begin());
    const sm_pins::MemoryRequest& request = node.mapped().request;
    Line& data = node.mapped().data;
    const Line old = memory_.at(request.line);
    if (request.op == sm_pins::MemoryOp::kWrite) memory_.write(request.line, request.bytes, data);
    if (request.op == sm_pins::MemoryOp::kAtomic) memory_.add(request.line, request.bytes, data);

    // What was not asked for is rubbish.
    data = random_line(random_);
    for (unsigned byte = 0; request.op != sm_pins::MemoryOp::kWrite && byte < kLineBytes; ++byte) {
      if (has(request.bytes, byte)) data[byte] = old[byte];
    }
    node.key() = now + random_.below(delay_ + 1);
    replies_.insert(std::move(node));
  }
}

const MockL2::Transaction* MockL2::reply(Clock now) const {
  return !replies_.empty() && replies_.begin()->first <= now ? &replies_.begin()->second : nullptr;
}

void MockL2::stamp(std::uint64_t line, Clock now) {
  const auto time = static_cast<std::uint32_t>(now);
  std::memcpy(&memory_.at(line)[kStampByte], &time, sizeof time);
  stamps_[line].push_back(time);
}

}  // namespace warpglass::benches::l1
