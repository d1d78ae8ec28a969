// The golden INT32 model: directed cases for each rule, and PTX's definitions bit by bit.
#include <algorithm>

#include "tb/benches/values.h"
#include "tests/tb/golden/one_lane.h"
#include "tests/testing.h"

namespace warpglass::testing {
namespace {

using isa::mode;
using isa::Modifiers;
using enum isa::Opcode;

constexpr std::uint64_t kMin = 0x80000000, kMax = 0x7fffffff, kOnes = 0xffffffff;
constexpr Modifiers kSigned{.is_signed = 1};

template <typename Mode>
Modifiers with(Mode value, Modifiers mods = kPlain) {
  mods.mode = mode(value);
  return mods;
}

TEST_CASE("integers wrap unless they saturate") {
  CHECK(result(IADD, kPlain, kMax, 1) == kMin);
  CHECK(result(IADD, Modifiers{.neg_a = 1}, kMin, 0) == kMin);
  CHECK(result(IABS, kPlain, kMin) == kMin);
  CHECK(result(IABS, kPlain, 0xfffffffb) == 5);
  CHECK(result(IADD, Modifiers{.sat = 1}, kMax, 1) == kMax);
  CHECK(result(IADD, Modifiers{.sat = 1, .neg_b = 1}, kMin, 1) == kMin);
  CHECK(result(IADD, Modifiers{.sat = 1, .neg_b = 1}, 0, kMin) == kMax);
  CHECK(result(IADD, Modifiers{.sat = 1, .neg_b = 1}, kOnes, kMin) == kMax);  // exact: -1 - -2^31
  CHECK(result(ISCADD, Modifiers{.mode = 4}, 0x10000001, 2) == 0x12);
}

TEST_CASE("a multiplication gives the part of the product that is asked for") {
  using enum isa::MultiplyMode;
  CHECK(result(IMAD, with(kLow), kOnes, kOnes, 5) == 6);
  CHECK(result(IMAD, with(kHigh), kOnes, kOnes, 1) == kOnes);
  CHECK(result(IMAD, with(kHigh, kSigned), kOnes, 1, 0) == kOnes);
  CHECK(result(IMAD, with(kHigh, Modifiers{.sat = 1, .is_signed = 1}), kMin, kMin, kMax) == kMax);
  CHECK(result(IMAD, with(kWide), kOnes, kOnes, kOnes) == 0xffffffff00000000);
  CHECK(result(IMAD, with(kWide, kSigned), 0xfffffffe, 3, 1) == 0xfffffffffffffffb);
  CHECK(result(IMAD, with(kLow24), 0xab800000, 2, 0) == 0x01000000);
  CHECK(result(IMAD, with(kLow24, kSigned), 0x00800000, 2, 0) == 0xff000000);
  CHECK(result(IMAD, with(kHigh24), 0xffffff, 0xffffff, 0) == 0xfffffe00);
  CHECK(result(IMAD, with(kHigh24, kSigned), 0xffffff, 0x010000, 0) == kOnes);
}

TEST_CASE("carries and comparisons chain into 64-bit arithmetic") {
  benches::Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const std::uint64_t x = benches::random_integer(random, 64);
    const std::uint64_t y =
        random.one_in(2) ? benches::close_to(random, x, 64) : benches::random_integer(random, 64);
    const benches::Case lows{x & kOnes, y & kOnes}, highs{x >> 32, y >> 32};
    CAPTURE(x, y);

    const bool subtract = random.one_in(2);
    const auto low = run_lane({IADD, Modifiers{.neg_b = subtract}}, lows, random.one_in(2));
    const auto high = run_lane({IADD, Modifiers{.neg_b = subtract, .carry = 1}}, highs, low.p);
    REQUIRE((high.d << 32 | low.d) == (subtract ? x - y : x + y));
    REQUIRE(high.p == (subtract ? x >= y : x + y < x));  // after a subtraction: no borrow

    const std::uint64_t mad = lows.a * highs.a + y;
    const auto mad_low = run_lane({IMAD, kPlain}, {lows.a, highs.a, lows.b});
    const auto mad_high = run_lane({IMAD, with(isa::MultiplyMode::kHigh, Modifiers{.carry = 1})},
                                   {lows.a, highs.a, highs.b}, mad_low.p);
    REQUIRE((mad_high.d << 32 | mad_low.d) == mad);
    REQUIRE(mad_high.p == (mad < y));

    const unsigned compare = random.below(8);
    const Modifiers unsigned_low{.compare = isa::Compare{compare}};
    const Modifiers signed_high{
        .is_signed = 1, .compare = isa::Compare{compare}, .combine = isa::Combine::kChain};
    const auto s = std::int64_t(x), t = std::int64_t(y);
    const std::array<bool, 8> outcomes = {false, s < t,  s == t, s <= t,
                                          s > t, s != t, s >= t, true};
    REQUIRE(
        run_lane({ISETP, signed_high}, highs, run_lane({ISETP, unsigned_low}, lows, true).p).p ==
        outcomes[compare]);
  }
}

TEST_CASE("selection and logic read their modifiers") {
  CHECK(result(MOV, kPlain, 7) == 7);
  CHECK(run_lane({SEL, kPlain}, {1, 2}, true).d == 1);
  CHECK(run_lane({SEL, kPlain}, {1, 2}, false).d == 2);
  CHECK(result(IMIN, kPlain, kOnes, 1) == 1);
  CHECK(result(IMIN, kSigned, kOnes, 1) == kOnes);
  CHECK(result(IMAX, kSigned, kMin, kOnes) == kOnes);
  CHECK(result(LOP, with(isa::LogicMode::kAnd, Modifiers{.neg_b = 1}), 12, 10) == 4);
  CHECK(result(LOP, with(isa::LogicMode::kOr), 12, 10) == 14);
  CHECK(result(LOP, with(isa::LogicMode::kXor, Modifiers{.neg_a = 1}), 12, 10) == 0xfffffff9);
  CHECK(run_lane({PSETP, Modifiers{.neg_a = 1, .combine = isa::Combine::kOr}}, {0}, false).p);
  CHECK_FALSE(run_lane({PSETP, Modifiers{.combine = isa::Combine::kXor}}, {1}, true).p);
  CHECK_FALSE(run_lane({PSETP, Modifiers{.combine = isa::Combine::kAnd}}, {1}, false).p);
}

TEST_CASE("a shift count is not taken modulo the width") {
  CHECK(result(SHL, kPlain, 3, 31) == kMin);
  CHECK(result(SHL, kPlain, 3, 32) == 0);
  CHECK(result(SHL, kPlain, 3, 0x100) == 0);
  CHECK(result(SHR, kPlain, kMin, 33) == 0);
  CHECK(result(SHR, kSigned, kMin, 4) == 0xf8000000);
  CHECK(result(SHR, kSigned, kMin, kOnes) == kOnes);
}

TEST_CASE("a funnel shift wraps or clamps its count") {
  using enum isa::FunnelMode;
  const auto shift = [](Modifiers mods, std::uint64_t count) {
    return result(SHF, mods, 0x01234567, 0x89abcdef, count);
  };
  CHECK(shift(with(kLeftWrap), 40) == 0xabcdef01);
  CHECK(shift(with(kLeftClamp), 40) == 0x01234567);
  CHECK(shift(with(kLeft64), 40) == 0x23456700);
  CHECK(shift(with(kLeft64), 64) == 0);
  CHECK(shift(with(kRightWrap), 40) == 0xef012345);
  CHECK(shift(with(kRightClamp), 40) == 0x89abcdef);
  CHECK(shift(with(kRight64), 40) == 0x0089abcd);
  CHECK(shift(with(kRight64), 64) == 0);
  CHECK(shift(with(kRight64, kSigned), 40) == 0xff89abcd);
  CHECK(shift(with(kRight64, kSigned), 1000) == kOnes);
}

TEST_CASE("bit fields follow their definition bit by bit") {
  benches::Random random(2);
  const auto counts = {0U, 1U, 2U, 7U, 16U, 30U, 31U, 32U, 33U, 64U, 200U, 255U};
  for (const unsigned position : counts) {
    for (const unsigned length : counts) {
      const std::uint64_t a = random.bits(32), base = random.bits(32);
      const std::uint64_t field = random.bits(16) << 16 | length << 8 | position;
      const std::uint64_t sign = length == 0 ? 0 : a >> std::min(position + length - 1, 31U) & 1;
      std::uint64_t zero_filled = 0, sign_filled = 0, inserted = base;
      for (unsigned i = 0; i < 32; ++i) {
        const bool inside = i < length && position + i < 32;
        sign_filled |= (inside ? a >> (position + i) & 1 : sign) << i;
        if (!inside) continue;
        zero_filled |= (a >> (position + i) & 1) << i;
        inserted = (inserted & ~benches::bit(position + i)) | (a >> i & 1) << (position + i);
      }
      CAPTURE(a, base, position, length);
      CHECK(result(BFE, kPlain, a, field) == zero_filled);
      CHECK(result(BFE, kSigned, a, field) == sign_filled);
      CHECK(result(BFI, kPlain, a, field, base) == inserted);
    }
  }
}

TEST_CASE("a permutation picks bytes or their signs") {
  using enum isa::PermuteMode;
  CHECK(result(PRMT, with(kIndex), 0x83027100, 0x77665544, 0xffff7430) == 0x77448300);
  CHECK(result(PRMT, with(kIndex), 0x83027100, 0x77665544, 0x39b1) == 0x8300ff71);

  // Each byte holds its own number, so that a result spells out its sources.
  const auto all_four = [](isa::PermuteMode how) {
    std::array<std::uint64_t, 4> results{};
    for (unsigned c = 0; c < 4; ++c)
      results[c] = result(PRMT, with(how), 0x03020100, 0x07060504, 0xfc | c);
    return results;
  };
  using Four = std::array<std::uint64_t, 4>;
  CHECK(all_four(kF4e) == Four{0x03020100, 0x04030201, 0x05040302, 0x06050403});
  CHECK(all_four(kB4e) == Four{0x05060700, 0x06070001, 0x07000102, 0x00010203});
  CHECK(all_four(kRc8) == Four{0x00000000, 0x01010101, 0x02020202, 0x03030303});
  CHECK(all_four(kEcl) == Four{0x03020100, 0x03020101, 0x03020202, 0x03030303});
  CHECK(all_four(kEcr) == Four{0x00000000, 0x01010100, 0x02020100, 0x03020100});
  CHECK(all_four(kRc16) == Four{0x01000100, 0x03020302, 0x01000100, 0x03020302});
}

TEST_CASE("bits are counted and found") {
  using enum isa::FindMode;
  CHECK(result(BREV, kPlain, 0x12345678) == 0x1e6a2c48);
  CHECK(result(POPC, kPlain, kOnes) == 32);
  CHECK(result(POPC, kPlain, 0x12345678) == 13);
  CHECK(result(FLO, with(kLeadingZeros), 0) == 32);
  CHECK(result(FLO, with(kLeadingZeros), 0x100) == 23);
  CHECK(result(FLO, with(kPosition), 0x1ff) == 8);
  CHECK(result(FLO, with(kPosition), kOnes) == 31);
  CHECK(result(FLO, with(kPosition), 0) == kOnes);
  CHECK(result(FLO, with(kPosition, kSigned), kOnes) == kOnes);
  CHECK(result(FLO, with(kPosition, kSigned), 0xffffff00) == 7);
  CHECK(result(FLO, with(kShiftAmount), 0x1ff) == 23);
  CHECK(result(FLO, with(kShiftAmount), 0) == kOnes);
}

}  // namespace
}  // namespace warpglass::testing
