// Which products and sums become one FMA, and how constants fold. Both follow ptxas 13.0.
#include <bit>

#include "tests/sw/ptx/gpu.h"
#include "tests/testing.h"

namespace warpglass::testing {
namespace {

// The square of 1 + 2^-12 is 1 + 2^-11 + 2^-24, and rounding loses the last term.
constexpr std::uint64_t kRoot = 0x3f800800, kSquare = 0x3f801000;
constexpr float kLost = 0x1p-24F;

float residue(const std::string& statements, const std::string& preset = "gv100") {
  CAPTURE(statements);
  const Data result = Gpu(preset).evaluate(statements, {{kRoot, kRoot, kSquare, kRoot}});
  return std::bit_cast<float>(std::uint32_t(result[0]));
}

}  // namespace

TEST_CASE("a product fuses into the sums that read it") {
  const std::string product = "mul.f32 %r9, a32, b32; ";
  CHECK(residue(product + "sub.f32 d32, %r9, c32") == kLost);
  CHECK(residue(product + "sub.f32 d32, c32, %r9") == -kLost);
  CHECK(residue(product + "neg.f32 %r9, %r9; add.f32 d32, %r9, c32") == -kLost);
  CHECK(residue(product + "neg.f32 %r8, c32; abs.f32 %r8, %r8; sub.f32 d32, %r9, %r8") == kLost);
  CHECK(residue(product + "sub.f32 %r8, c32, %r9; cvt.sat.f32.f32 d32, %r8") == 0);
  CHECK(residue(product + "sub.sat.f32 d32, %r9, c32") == kLost);
  CHECK(residue(product + "sub.f32 %r8, %r9, c32; sub.f32 %r7, c32, %r9; sub.f32 d32, %r8, %r7") ==
        2 * kLost);
  CHECK(residue("mul.f32.ftz %r9, a32, b32; sub.ftz.f32 d32, %r9, c32") == kLost);
  // Of two products, the first operand.
  CHECK(residue("mul.f32 %r8, a32, e32; " + product + "sub.f32 d32, %r9, %r8") == kLost);

  Gpu gpu;
  CHECK(gpu.evaluate("mul.f64 %d9, a64, a64; sub.f64 d64, %d9, b64",
                     {{0x3ff0000000400000, 0x3ff0000000800000}}) ==
        Data{std::bit_cast<std::uint64_t>(0x1p-60)});
  CHECK(gpu.evaluate("mul.f16x2 %r9, a32, a32; sub.f16x2 d32, %r9, b32",
                     {{0x3c003c10, 0x3c003c20}}) == Data{0x0c00});
}

TEST_CASE("a product stays rounded where ptxas leaves it so") {
  const std::string product = "mul.f32 %r9, a32, b32; ", difference = "sub.f32 d32, %r9, c32";
  CHECK(residue("mul.rn.f32 %r9, a32, b32; " + difference) == 0);
  CHECK(residue(product + "sub.rn.f32 d32, %r9, c32") == 0);
  CHECK(residue(product + "sub.ftz.f32 d32, %r9, c32") == 0);
  CHECK(residue(product + "abs.f32 %r9, %r9; " + difference) == 0);
  CHECK(residue(product + "st.f32 [mine+8], %r9; " + difference) == 0);
  CHECK(residue(".pragma \"fmad false\"; " + product + difference) == 0);
  CHECK(residue(product + difference, "gt200") == 0);
}

TEST_CASE("constant expressions are signed or unsigned as in ptxas") {
  Gpu gpu;
  const auto value = [&](const std::string& expression) {
    return std::int64_t(gpu.evaluate("mov.u64 d64, " + expression, {{}})[0]);
  };
  constexpr std::int64_t kMost = 0x7fffffffffffffff;
  for (const char* each : {"~0 >> 1", "-1U >> 1", "(1 - 2U) >> 1", "1 % 5 - 2 >> 1"}) {
    CAPTURE(each);
    CHECK(value(each) == kMost);
  }
  for (const char* each : {"-1 >> 1U", "(-1 | 0) >> 1", "(.s64)~0 >> 1", "(!0 - 2) >> 1"}) {
    CAPTURE(each);
    CHECK(value(each) == -1);
  }
  CHECK(value("-8 / 2") == -4);
  CHECK(value("-8 / 2U") == kMost - 3);
  CHECK(value("0x8000000000000000 >> 62") == 2);
  CHECK(value("1 << 65") == 2);
}

}  // namespace warpglass::testing
