// The rules that IEEE 754 leaves open or that PTX adds, one directed case at a time.
// docs/units/floating-point.md and convert.md say what each rests on.
#include <map>
#include <sstream>

#include "base/support/files.h"
#include "tb/golden/atomics.h"
#include "tests/tb/golden/one_lane.h"
#include "tests/testing.h"

namespace warpglass::testing {
namespace {

using isa::Modifiers;
using isa::Type;
using enum isa::Opcode;
using enum isa::Round;
using enum isa::Type;

constexpr std::uint64_t kOne = 0x3f800000, kInf = 0x7f800000, kLargest = 0x7f7fffff,
                        kMinus = 0x80000000;
constexpr std::uint64_t kNan = 0x7fffffff, kOddNan = 0xff812345;
constexpr std::uint64_t kOne64 = 0x3ff0000000000000, kInf64 = 0x7ff0000000000000;
constexpr std::uint64_t kNanA = 0x7ff000000000000a, kNanB = 0xfff000000000000b,
                        kNanC = 0x7ff000000000000c;
constexpr std::uint64_t kQuiet64 = 0x0008000000000000;

TEST_CASE("overflow and cancellation follow the rounding mode") {
  CHECK(result(FADD, kPlain, kLargest, kLargest) == kInf);
  CHECK(result(FADD, Modifiers{.round = kZero}, kLargest, kLargest) == kLargest);
  CHECK(result(FADD, Modifiers{.round = kDown}, kLargest, kLargest) == kLargest);
  CHECK(result(FADD, Modifiers{.round = kUp}, kLargest, kLargest) == kInf);
  CHECK(result(FMUL, Modifiers{.round = kUp}, kMinus | kLargest, kLargest) == (kMinus | kLargest));
  CHECK(result(FADD, Modifiers{.round = kZero}, kInf, kOne) == kInf);
  CHECK(result(FADD, Modifiers{.round = kUp, .neg_b = 1}, kOne, kOne) == 0);
  CHECK(result(FADD, Modifiers{.round = kDown, .neg_b = 1}, kOne, kOne) == kMinus);
  CHECK(result(FMUL, kPlain, kMinus, kOne) == kMinus);
  CHECK(result(FMUL, Modifiers{.round = kDown}, 0, kOne) == 0);
}

TEST_CASE("ftz flushes operands and rounds before it flushes a result") {
  CHECK(result(FADD, Modifiers{.ftz = 1}, 0x007fffff, 0x007fffff) == 0);
  CHECK(result(FMUL, Modifiers{.ftz = 1}, 0x80000001, 0x7f000000) == kMinus);
  CHECK(result(FMUL, Modifiers{.ftz = 1}, 0x00000001, kInf) == kNan);
  // 2^-126 * (1 - 2^-24) has 24 bits and stays tiny; 2^-126 * (1 - 2^-46) rounds up to a normal.
  CHECK(result(FMUL, kPlain, 0x00800000, 0x3f7fffff) == 0x00800000);
  CHECK(result(FMUL, Modifiers{.ftz = 1}, 0x00800000, 0x3f7fffff) == 0);
  CHECK(result(FMUL, Modifiers{.ftz = 1}, 0x00800001, 0x3f7ffffe) == 0x00800000);
  CHECK(result(HADD2, Modifiers{.ftz = 1}, 0x8001'0400, 0x8001'03ff) == 0x8000'0400);
  CHECK(result(FMAX, Modifiers{.ftz = 1}, 0x00000001, kMinus) == 0);
}

TEST_CASE("sat clamps to the range from plus zero to one") {
  CHECK(result(FADD, Modifiers{.sat = 1}, kOne, kOne) == kOne);
  CHECK(result(FADD, Modifiers{.sat = 1}, 0x3e800000, 0x3e800000) == 0x3f000000);
  CHECK(result(FMUL, Modifiers{.sat = 1}, kMinus, kOne) == 0);
  CHECK(result(FMUL, Modifiers{.sat = 1}, kOddNan, kOne) == 0);
  CHECK(result(FMUL, Modifiers{.sat = 1}, kInf, kOne) == kOne);
  CHECK(result(HMUL2, Modifiers{.sat = 1}, 0x4000'bc00, 0x4000'3c00) == 0x3c00'0000);
}

TEST_CASE("FP16 and FP32 have one NaN result") {
  CHECK(result(FADD, Modifiers{.neg_a = 1}, kOddNan, kMinus) == kNan);
  CHECK(result(FADD, Modifiers{.neg_b = 1}, kInf, kInf) == kNan);
  CHECK(result(FFMA, kPlain, kOne, kOne, kOddNan) == kNan);
  CHECK(result(HMUL2, kPlain, 0xfd23'7c00, 0x3c00'0000) == 0x7fff'7fff);
}

TEST_CASE("FP64 hands on a NaN operand by priority") {
  CHECK(result(DMUL, kPlain, kInf64, 0) == 0xfff8000000000000);
  CHECK(result(DFMA, Modifiers{.neg_c = 1}, kInf64, kOne64, kInf64) == 0xfff8000000000000);
  CHECK(result(DADD, kPlain, kNanA, kNanB) == (kNanB | kQuiet64));
  CHECK(result(DMUL, kPlain, kNanA, kNanB) == (kNanB | kQuiet64));
  CHECK(result(DFMA, kPlain, kNanA, kNanB, kNanC) == (kNanB | kQuiet64));
  CHECK(result(DFMA, kPlain, kNanA, kOne64, kNanC) == (kNanC | kQuiet64));
  CHECK(result(DFMA, kPlain, kInf64, 0, kNanC) == (kNanC | kQuiet64));
  CHECK(result(DADD, Modifiers{.neg_a = 1}, kNanA, 0) == (kNanA | kQuiet64));
  CHECK(result(DADD, Modifiers{.abs_a = 1}, kNanB, 0) == (kNanB | kQuiet64));
}

TEST_CASE("min and max prefer a number and order the zeros") {
  CHECK(result(FMIN, kPlain, kOddNan, kOne) == kOne);
  CHECK(result(FMAX, kPlain, kMinus | kOne, kOddNan) == (kMinus | kOne));
  CHECK(result(FMIN, kPlain, kOddNan, kOddNan) == kNan);
  CHECK(result(DMAX, kPlain, kNanA, kNanB) == (kNanB | kQuiet64));
  CHECK(result(FMIN, kPlain, 0, kMinus) == kMinus);
  CHECK(result(FMAX, kPlain, kMinus, 0) == 0);
  CHECK(result(HMIN2, kPlain, 0x7e00'3c00, 0xfe00'bc00) == 0x7fff'bc00);
}

TEST_CASE("comparisons equate the zeros and leave a NaN unordered") {
  using enum isa::Compare;
  const auto holds = [](isa::Compare compare, std::uint64_t a, std::uint64_t b) {
    return run_lane({FSETP, Modifiers{.compare = compare}}, {a, b}, true).p;
  };
  CHECK(holds(kEq, 0, kMinus));
  CHECK_FALSE(holds(kLt, kMinus, 0));
  for (const auto compare : {kEq, kNe, kLt, kLe, kGt, kGe, kNum})
    CHECK_FALSE(holds(compare, kOddNan, kOne));
  for (const auto compare : {kEqu, kNeu, kLtu, kLeu, kGtu, kGeu, isa::Compare::kNan}) {
    CHECK(holds(compare, kOne, kOddNan));
  }
}

TEST_CASE("GT200's multiply-add truncates its product") {
  // 1.5 * (1 + 2^-23) is 1.5 + 2^-23 + 2^-24, whose last bit is the 25th.
  CHECK(result(FFMA, kPlain, 0x3fc00000, 0x3f800001, 0xbfc00000) == 0x34400000);
  CHECK(result(FMAD, kPlain, 0x3fc00000, 0x3f800001, 0xbfc00000) == 0x34000000);
  CHECK(result(FMAD, kPlain, 0x3fc00000, 0x3f800001, 0) == 0x3fc00002);
  CHECK(result(FMAD, kPlain, 0x7f000000, 0x40000000, 0xff000000) == 0x7f000000);  // 2^128 - 2^127
  CHECK(result(FMAD, kPlain, 0x00400000, 0x7f000000, kOne) == kOne);
  CHECK(result(FMAD, kPlain, 0x80800000, 0x3f000000, 0) == 0);
  CHECK(result(FMAD, kPlain, 0x80800000, 0x3f000000, kMinus) == kMinus);
}

std::uint64_t convert(isa::Opcode opcode, Type to, Type from, std::uint64_t a,
                      Modifiers mods = kPlain) {
  mods.type = to;
  mods.from = from;
  return result(opcode, mods, a);
}

TEST_CASE("a float is rounded and then clamped to an integer") {
  CHECK(convert(F2I, kS32, kF32, 0x40200000) == 2);  // 2.5
  CHECK(convert(F2I, kS32, kF32, 0xc0200000, Modifiers{.round = kDown}) == 0xfffffffd);
  CHECK(convert(F2I, kS32, kF32, 0x4f000000) == 0x7fffffff);
  CHECK(convert(F2I, kU32, kF32, kMinus | kOne) == 0);
  CHECK(convert(F2I, kS8, kF32, kMinus | kInf) == 0xffffff80);
  CHECK(convert(F2I, kU64, kF16, 0x7c00) == 0xffffffffffffffff);
  CHECK(convert(F2I, kS32, kF32, 1, Modifiers{.round = kUp}) == 1);
  CHECK(convert(F2I, kS32, kF32, 1, Modifiers{.round = kUp, .ftz = 1}) == 0);
  CHECK(convert(FRND, kF32, kF32, 0xbe800000, Modifiers{.round = kUp}) == kMinus);
}

TEST_CASE("a NaN becomes the integer zero unless either side has 64 bits") {
  CHECK(convert(F2I, kS32, kF32, kOddNan) == 0);
  CHECK(convert(F2I, kU16, kF16, 0x7e00) == 0);
  CHECK(convert(F2I, kU64, kF32, kNan) == 0x8000000000000000);
  CHECK(convert(F2I, kS64, kF16, 0x7e00) == 0x8000000000000000);
  CHECK(convert(F2I, kU32, kF64, kNanA) == 0x80000000);
  CHECK(convert(F2I, kU16, kF64, kNanB) == 0x8000);
  CHECK(convert(F2I, kS8, kF64, kNanA) == 0xffffff80);
}

TEST_CASE("a NaN keeps its payload only to or from FP64") {
  CHECK(convert(F2F, kF16, kF32, kOddNan) == 0x7fff);
  CHECK(convert(F2F, kF32, kF16, 0xfd23) == kNan);
  CHECK(convert(FRND, kF32, kF32, kOddNan) == kNan);
  CHECK(convert(F2F, kF64, kF32, kOddNan) == 0xfff82468a0000000);
  CHECK(convert(F2F, kF32, kF64, 0xfff02468bfffffff) == 0xffc12345);
  CHECK(convert(F2F, kF16, kF64, kNanA) == 0x7e00);
  CHECK(convert(FRND, kF64, kF64, kNanB) == (kNanB | kQuiet64));
}

TEST_CASE("ftz in a conversion touches only FP32 values") {
  CHECK(convert(F2F, kF64, kF32, 0x80000001, Modifiers{.ftz = 1}) == 0x8000000000000000);
  CHECK(convert(F2F, kF32, kF64, 0x3800000000000000) == 0x00400000);  // 2^-127
  CHECK(convert(F2F, kF32, kF64, 0x3800000000000000, Modifiers{.ftz = 1}) == 0);
  CHECK(convert(F2F, kF32, kF16, 0x0001, Modifiers{.ftz = 1}) == 0x33800000);
  CHECK(convert(F2F, kF16, kF32, 0x33800000, Modifiers{.ftz = 1}) == 0x0001);
  CHECK(convert(F2F, kF16, kF32, 1, Modifiers{.round = kUp, .ftz = 1}) == 0x0001);
}

TEST_CASE("atomics combine the old value with their operand") {
  using enum isa::AtomicMode;
  const auto apply = [](isa::AtomicMode mode, Type type, std::uint64_t old, std::uint64_t b,
                        isa::Space space = isa::Space::kGlobal) {
    return golden::apply_atomic(mode, type, space, old, b, 99);
  };
  CHECK(apply(kAdd, kU32, 0xffffffff, 2) == 1);
  CHECK(apply(kAdd, kU64, 0xffffffff, 2) == 0x100000001);
  CHECK(apply(kAdd, kF32, 1, 1) == 0);
  CHECK(apply(kAdd, kF32, 0x00800001, 0x80800000) == 0);
  CHECK(apply(kAdd, kF32, 1, 1, isa::Space::kShared) == 2);
  CHECK(apply(kAdd, kF64, kOne64, kOne64) == 0x4000000000000000);
  CHECK(apply(kAdd, kF16, 0x0001, 0x0001) == 0x0002);
  CHECK(apply(kAdd, kF16x2, 0x3c00'bc00, 0x3c00'bc00) == 0x4000'c000);
  CHECK(apply(kMin, kS32, 1, 0xffffffff) == 0xffffffff);
  CHECK(apply(kMin, kU32, 1, 0xffffffff) == 1);
  CHECK(apply(kMax, kS64, 1, 0xffffffff) == 0xffffffff);
  CHECK(apply(kInc, kU32, 4, 5) == 5);
  CHECK(apply(kInc, kU32, 5, 5) == 0);
  CHECK(apply(kDec, kU32, 5, 5) == 4);
  CHECK(apply(kDec, kU32, 0, 5) == 5);
  CHECK(apply(kDec, kU32, 6, 5) == 5);
  CHECK(apply(kAnd, kU32, 12, 10) == 8);
  CHECK(apply(kOr, kU32, 12, 10) == 14);
  CHECK(apply(kXor, kU32, 12, 10) == 6);
  CHECK(apply(kExch, kU32, 12, 10) == 10);
  CHECK(apply(kCas, kU32, 12, 10) == 12);
  CHECK(apply(kCas, kU32, 12, 12) == 99);
}

TEST_CASE("the cases that other FPUs got wrong come out right") {
  SKIP_WITHOUT_SHARED();
  const std::map<std::string, isa::Opcode> opcodes = {{"add.f32", FADD}, {"mul.f32", FMUL},
                                                      {"fma.f32", FFMA}, {"add.f64", DADD},
                                                      {"mul.f64", DMUL}, {"fma.f64", DFMA}};
  const std::map<std::string, isa::Round> roundings = {
      {"rn", kNearest}, {"rz", kZero}, {"rm", kDown}, {"rp", kUp}};
  std::istringstream file(read_text(shared_dir() / "data" / "reported_faults.txt"));
  unsigned count = 0;
  for (std::string name; file >> name; ++count) {  // as in "fma.rm.f32"
    const isa::Opcode opcode = opcodes.at(name.substr(0, 3) + name.substr(6));
    std::uint64_t a = 0, b = 0, c = 0, d = 0;
    file >> std::hex >> a >> b;
    if (isa::info(opcode).uses('c')) file >> c;
    file >> d;
    CAPTURE(name, a, b, c);
    CHECK(result(opcode, Modifiers{.round = roundings.at(name.substr(4, 2))}, a, b, c) == d);
  }
  CHECK(count >= 7);
}

}  // namespace
}  // namespace warpglass::testing
