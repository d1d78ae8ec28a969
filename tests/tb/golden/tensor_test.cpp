// The golden tensor core: its dot product, and HMMA's fragment layouts.
#include "tb/golden/tensor.h"

#include <bit>
#include <fstream>
#include <random>

#include "tb/golden/datapaths.h"
#include "tests/testing.h"

namespace warpglass::golden {
namespace {

constexpr std::uint16_t kHalfOne = 0x3c00, kHalfInf = 0x7c00, kHalfSign = 0x8000;
constexpr std::uint16_t kTiny = 0x0001;  // 2^-24
constexpr Half4 kOnes = {kHalfOne, kHalfOne, kHalfOne, kHalfOne};

template <typename Dot4>
unsigned replay(const char* name, Dot4 dot4) {
  std::ifstream file(testing::shared_dir() / "data" / name);
  Half4 a, b;
  unsigned line = 0;
  for (std::uint32_t c = 0, d = 0; file >> std::hex >> a[0] >> a[1] >> a[2] >> a[3] >> b[0] >>
                                   b[1] >> b[2] >> b[3] >> c >> d;) {
    ++line;
    CAPTURE(name, line);
    REQUIRE(dot4(a, b, c) == d);
  }
  return line;
}

TEST_CASE("the dot product gives the bits captured on a V100") {
  SKIP_WITHOUT_SHARED();
  CHECK(replay("v100_dot4_f32.txt", dot4_f32) == 1000);
  CHECK(replay("v100_dot4_f16.txt", dot4_f16) == 1000);
}

TEST_CASE("the dot product truncates each term and then the FP32 sum") {
  CHECK(dot4_f32({0xb863, 0xbcbb, 0x3716, 0x3fab}, {0xb748, 0xbd31, 0x3b88, 0x3938}, 0x3eab6396) ==
        0x407257b2);
  // With no guard bit, 1 - (1 - 2^-24) is twice the true answer.
  CHECK(dot4_f32({kHalfOne}, {kHalfOne}, 0xbf7fffff) == 0x34000000);
  // Small terms vanish one by one, so a smaller c can give a larger d.
  CHECK(dot4_f32(kOnes, {kTiny, kTiny, kTiny, kTiny}, 0x3f800000) == 0x3f800000);
  CHECK(dot4_f32(kOnes, {kTiny, kTiny, kTiny, kTiny}, 0x3f7fffff) == 0x3f800001);
  // A product is not normalised: 1.5 * 1.5 aligns one place lower than 2.25 * 1.
  CHECK(dot4_f32({0x3e00, kHalfOne, kHalfOne}, {0x3e00, 2, 2}, 0) == 0x40100001);
  CHECK(dot4_f32({0x4080, kHalfOne, kHalfOne}, {kHalfOne, 2, 2}, 0) == 0x40100000);
  // A zero product has no exponent, and a subnormal c is kept.
  CHECK(dot4_f32({0x7bff}, {0}, 0x80000001) == 0x80000001);
  CHECK(dot4_f32({0x7bff}, {0x7bff}, 0x7f7fffff) == 0x7f7fffff);
}

TEST_CASE("the dot product rounds an FP16 sum to nearest") {
  CHECK(dot4_f16({kTiny, kTiny}, {0x3800, 0x3400}, 0) == kTiny);
  CHECK(dot4_f16(kOnes, {kHalfOne, 0x1000, kTiny}, 0) ==
        kHalfOne);  // 2^-24 is lost first, leaving a tie
  CHECK(dot4_f16(kOnes, {kHalfOne + 1, 0x1000}, 0) == kHalfOne + 2);
  CHECK(dot4_f16({kHalfOne}, {0x4bff}, 0x7bff) == 0x7bff);
  CHECK(dot4_f16({kHalfOne}, {0x4c00}, 0x7bff) == kHalfInf);
  CHECK(dot4_f16({0xfbff}, {0x7bff}, 0) == (kHalfSign | kHalfInf));
  // Terms align no lower than 2^-19, so 2^-42 breaks the tie at 2^-25, but 2^-43 does not.
  CHECK(dot4_f16({0x0800, kTiny}, {0x0c00, 0x0040}, 0) == kTiny);
  CHECK(dot4_f16({0x0800, kTiny}, {0x0c00, 0x0020}, 0) == 0);
}

TEST_CASE("the dot product's zeros and special values") {
  CHECK(dot4_f32(kOnes, {kHalfSign, kHalfSign, kHalfSign, kHalfSign}, 0x80000000) == 0);
  CHECK(dot4_f16({kHalfSign | kTiny}, {kTiny}, 0) == 0);
  CHECK(dot4_f32({kHalfInf}, {kHalfSign | kTiny}, 0x7f7fffff) == 0xff800000);
  CHECK(dot4_f32({kHalfInf}, {0}, 0) == 0x7fffffff);
  CHECK(dot4_f32({kHalfInf}, {kHalfOne}, 0xff800000) == 0x7fffffff);
  CHECK(dot4_f32({}, {}, 0xff800001) == 0x7fffffff);
  CHECK(dot4_f16(kOnes, kOnes, kHalfSign | kHalfInf) == (kHalfSign | kHalfInf));
  CHECK(dot4_f16(kOnes, {0, kHalfInf, 0, kHalfSign | kHalfInf}, 0) == 0x7fff);
  CHECK(dot4_f16({0, 0, 0, 0xfe00}, {}, kHalfInf) == 0x7fff);
}

// One of a warp's four 8x8x4 problems, as plain matrices. `b` is indexed by column, then by k.
struct Problem {
  std::array<Half4, 8> a, b;
  std::array<std::array<std::uint32_t, 8>, 8> c;
};

// Where element `i` of a lane's accumulator lies, as in the PTX manual.
std::pair<unsigned, unsigned> row_and_column(bool f16, unsigned lane, unsigned i) {
  const unsigned upper = lane < 16 ? 0 : 4;
  if (f16) return {lane % 4 + upper, i};
  return {(lane & 1) + (i & 2) + upper, (i & 4) + (lane & 2) + (i & 1)};
}

std::uint64_t factor_fragment(const std::array<Half4, 8>& vectors, bool transposed, unsigned lane) {
  const unsigned upper = lane < 16 ? 0 : 4;
  if (!transposed) return std::bit_cast<std::uint64_t>(vectors[lane % 4 + upper]);
  Half4 fragment;
  for (unsigned i = 0; i < 4; ++i) fragment[i] = vectors[i + upper][lane % 4];
  return std::bit_cast<std::uint64_t>(fragment);
}

// Runs one step, and compares each element that it makes with the matrices' product.
void check_step(const std::array<Problem, 4>& problems, bool f16, unsigned layouts, unsigned step) {
  const unsigned count = f16 ? 4 : 2, width = 64 / count;
  isa::Operands in;
  std::array<std::uint64_t, isa::kWarpSize> expected{};
  for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
    const auto& [a, b, c] = problems[lane / 4 % 4];
    std::uint64_t accumulator = 0;
    for (unsigned n = 0; n < count; ++n) {
      const auto [i, j] = row_and_column(f16, lane, count * step + n);
      const std::uint64_t old = f16 ? c[i][j] >> 16 : c[i][j];
      const std::uint64_t sum = f16 ? dot4_f16(a[i], b[j], old) : dot4_f32(a[i], b[j], old);
      accumulator |= old << (width * n);
      expected[lane] |= sum << (width * n);
    }
    const std::array sources = {factor_fragment(a, (layouts & isa::kMmaAColumnMajor) != 0, lane),
                                factor_fragment(b, (layouts & isa::kMmaBRowMajor) != 0, lane),
                                accumulator};
    for (unsigned s = 0; s < 3; ++s) isa::set_pair_at(in.sources[s].data(), lane, sources[s]);
  }

  isa::Results out;
  const isa::Type type = f16 ? isa::Type::kF16 : isa::Type::kF32;
  evaluate_tensor({isa::Opcode::HMMA, isa::Modifiers{.mode = layouts | step, .type = type}}, in,
                  out);
  for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
    CAPTURE(f16, layouts, step, lane);
    REQUIRE(isa::pair_at(out.d.data(), lane) == expected[lane]);
  }
}

TEST_CASE("HMMA's steps make the matrix product in every layout") {
  std::mt19937 random(1);
  std::array<Problem, 4> problems;
  for (auto& [a, b, c] : problems) {
    for (unsigned i = 0; i < 8; ++i) {
      for (std::uint16_t& x : a[i]) x = 0x3800 ^ (random() & 0x87ff);
      for (std::uint16_t& x : b[i]) x = 0x3800 ^ (random() & 0x87ff);
      for (std::uint32_t& x : c[i]) x = 0x3f000000 ^ (random() & 0x80ffffff);
    }
  }
  for (const unsigned a_layout : {0U, isa::kMmaAColumnMajor}) {
    for (const unsigned b_layout : {0U, isa::kMmaBRowMajor}) {
      for (unsigned step = 0; step < 4; ++step) {
        check_step(problems, false, a_layout | b_layout, step);
        if (step < 2) check_step(problems, true, a_layout | b_layout, step);
      }
    }
  }
}

}  // namespace
}  // namespace warpglass::golden
