#include "tb/benches/sm/l1_stimulus.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace warpglass::benches::l1 {

using sm_pins::LineOp;
using Theme = Episode::Theme;

// Often the largest L1, and often a tiny one, in which lines meet all the time.
sm_pins::Split Stimulus::next_split() {
  const unsigned most_bits = std::bit_width(std::max(shape_.l1_sets, 1U)) - 1;
  const bool largest = random_.one_in(3);
  const unsigned set_bits = largest ? most_bits : random_.below(most_bits + 1);
  const unsigned most_ways = std::min(shape_.l1_ways, (shape_.array_rows - 1) >> set_bits);
  const unsigned ways = largest ? most_ways : random_.below(most_ways + 1);
  const unsigned rest = std::min(shape_.array_rows, 2047U) - (ways << set_bits);
  return {random_.one_in(2) ? std::max(rest, 1U) : 1 + random_.below(rest), set_bits, ways};
}

Episode Stimulus::next_episode(const sm_pins::Split& split) {
  constexpr std::array kThemes = {Theme::kMixed, Theme::kLocal, Theme::kFlood, Theme::kMixed,
                                  Theme::kWarm,  Theme::kLocal, Theme::kFlood, Theme::kHotLine};
  const unsigned capacity = split.l1_ways << split.l1_set_bits;
  theme_ = kThemes[episodes_++ % kThemes.size()];
  if (theme_ >= Theme::kWarm && split.l1_ways < 2) theme_ = Theme::kMixed;
  in_turn_ = theme_ >= Theme::kFlood;
  position_ = 0;
  weights_ = {};
  weights_[kLoad] = 1;

  if (theme_ == Theme::kFlood) return flood();
  if (theme_ == Theme::kWarm) {
    choose_lines(capacity / 2, false);
    return {.theme = theme_, .requests = capacity + 200, .l2_delay = 2};
  }
  if (theme_ == Theme::kHotLine) {
    choose_lines(2 * capacity + 50, false);
    return {.theme = theme_, .requests = 4 * capacity + 98, .l2_delay = 10};
  }

  // Each kind is plentiful in some episodes, and absent from others.
  weights_ = theme_ == Theme::kMixed ? std::array<unsigned, kKinds>{60, 20, 8, 1, 12, 15, 5, 5, 4}
                                     : std::array<unsigned, kKinds>{10, 60, 0, 1, 2, 60, 0, 0, 1};
  for (unsigned& weight : weights_) weight *= random_.pick({0, 4, 4, 12});
  weights_[kLoad] += 4;
  weights_[kFlush] = random_.below(2);
  if (random_.one_in(5)) {
    choose_lines(capacity + 4, false);
  } else if (lines_.size() > 40 || lines_.empty() || random_.one_in(2)) {
    choose_lines(2 + random_.below(3 * split.l1_ways + 2), true);
  }
  return {.theme = theme_,
          .requests = 500,
          .gaps = random_.pick({0U, 0U, 30U, 80U}),
          .answer_stalls = random_.pick({0U, 0U, 30U, 85U}),
          .port_stalls = random_.pick({0U, 0U, 30U, 85U}),
          .passes = random_.pick({0U, 10U, 50U, 100U}),
          .stamps = random_.pick({2U, 30U}),
          .starts = random_.pick({0U, 2U}),
          .l2_delay = random_.pick({0U, 3U, 20U, 150U})};
}

// One kind of request and a slow L2, so that whatever holds that kind fills up.
Episode Stimulus::flood() {
  constexpr std::array kFloods = {kLoad, kLoadUncached, kStore, kFence, kLoadLocal, kAtomic};
  const Kind kind = kFloods[floods_++ % kFloods.size()];
  weights_[kLoad] = 0;
  weights_[kind] = 8;
  if (kind == kFence) weights_[kStore] = weights_[kLoad] = 2;
  choose_lines(kind == kLoadLocal ? 2 : 400, false);  // two lines, for merging
  return {.theme = theme_, .requests = 400, .passes = 2, .stamps = 1, .l2_delay = 1000};
}

// Crowded lines differ in one high bit each, and so mostly share a set. The others lie in a row.
void Stimulus::choose_lines(unsigned count, bool crowded) {
  constexpr unsigned kLowBits = 13;
  const std::uint64_t base = random_.bits(sm_pins::kLineBits) & ~kLocalBit;
  lines_.resize(count);
  std::iota(lines_.begin(), lines_.end(), base & ~ones(kLowBits));
  if (!crowded) return;
  for (std::uint64_t& line : lines_) {
    line = (base ^ bit(random_.below(sm_pins::kLineBits)) ^ random_.below(2)) & ~kLocalBit;
  }
}

Request Stimulus::next_request() {
  const unsigned turn = position_++;
  if (theme_ == Theme::kHotLine) {
    last_line_ = lines_[turn % 2 == 0 ? 0 : 1 + turn / 2];
  } else if (in_turn_) {
    last_line_ = lines_[turn % lines_.size()];
  } else if (turn == 0 || !random_.one_in(4)) {
    last_line_ = random_.pick(lines_);
  }
  return make(choose_kind(), last_line_);
}

Request Stimulus::flush() { return make(kFlush, last_line_); }

Stimulus::Kind Stimulus::choose_kind() {
  unsigned draw = random_.below(std::accumulate(weights_.begin(), weights_.end(), 0U));
  unsigned kind = 0;
  while (draw >= weights_[kind]) draw -= weights_[kind++];
  return static_cast<Kind>(kind);
}

Bytes Stimulus::choose_bytes() {
  Bytes bytes{};
  const unsigned half = random_.below(2);
  switch (random_.below(6)) {
    case 0: bytes[half] = bit(random_.below(64)); return bytes;
    case 1: bytes[half] = ones(32) << 32 * random_.below(2); return bytes;
    case 2: return {random_.next() | 1, random_.next()};
    default: return {ones(64), ones(64)};
  }
}

Request Stimulus::make(Kind kind, std::uint64_t line) {
  constexpr std::array<LineOp, kKinds> kOps = {
      LineOp::kLoad,  LineOp::kLoad,       LineOp::kLoadUncached, LineOp::kLoadUncached,
      LineOp::kStore, LineOp::kStoreLocal, LineOp::kAtomic,       LineOp::kAtomic,
      LineOp::kFence, LineOp::kFlushLocal};
  const auto any = [this](unsigned bits) { return static_cast<std::uint32_t>(random_.bits(bits)); };

  sm_pins::LineRequest pins{};
  pins.op = kOps[kind];
  pins.is_local = kind == kLoadLocal || kind == kLoadLocalUncached || kind == kStoreLocal;
  pins.line = pins.is_local ? line | kLocalBit : line;
  pins.bytes = choose_bytes();
  if (is_contended(pins.line) && (pins.op == LineOp::kStore || pins.op == LineOp::kAtomic)) {
    pins.bytes[1] &= ones(kStampByte - 64);
    if (pins.bytes == Bytes{}) pins.bytes[0] = 1;
  }
  pins.atomic.mode = static_cast<isa::AtomicMode>(any(3));
  pins.atomic.data_type = static_cast<isa::Type>(any(3));
  pins.atomic.returns_old = pins.op == LineOp::kAtomic ? kind == kAtomic : random_.one_in(2);
  for (std::uint8_t& offset : pins.atomic.offsets) offset = static_cast<std::uint8_t>(any(7));

  // The serial number finds a request again, both at the memory port and in its answer.
  pins.owner = {++serial_, any(sm_pins::kWarpBits), pins.is_local ? 0 : any(32) | 1};
  pins.cookie = {any(8), serial_, any(8), random_.one_in(2), any(2)};
  return {pins, random_line(random_)};
}

sm_pins::BankRequest Stimulus::next_pass(unsigned shared_rows) {
  // Mostly the rows next to the L1's, so that a read often follows a write of its word.
  const unsigned span = random_.one_in(3) ? shared_rows : std::min(shared_rows, 2U);
  sm_pins::BankRequest pass{};
  for (std::uint16_t& row : pass.rows) {
    row = static_cast<std::uint16_t>(shared_rows - 1 - random_.below(span));
  }
  if (random_.one_in(2)) pass.write = choose_bytes();
  return pass;
}

}  // namespace warpglass::benches::l1
