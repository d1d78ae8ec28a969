// Single PTX instructions, and above all the expanded ones, against the host's arithmetic.
#include <fmt/core.h>

#include <bit>
#include <cfenv>
#include <cmath>
#include <fstream>
#include <functional>
#include <map>

#include "base/support/files.h"
#include "tb/benches/random.h"
#include "tb/golden/float_format.h"
#include "tb/golden/sfu_tables.h"
#include "tests/sw/ptx/gpu.h"
#include "tests/testing.h"

namespace warpglass::testing {
namespace {

using benches::Random;
using golden::FloatFormat;
using Bits = std::uint64_t;
using Wide = __int128;
using Oracle = std::function<Bits(const Case&)>;

void check(Gpu& gpu, const std::string& statements, const std::vector<Case>& cases,
           const Oracle& oracle) {
  const Data results = gpu.evaluate(statements, cases);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const auto [a, b, c, e] = cases[i];
    if (results[i] == oracle(cases[i])) continue;
    FAIL_CHECK(fmt::format("{} of {:x} {:x} {:x} {:x} is {:x}, not {:x}", statements, a, b, c, e,
                           results[i], oracle(cases[i])));
    return;
  }
  SUCCEED();
}

// Runs of ones and zeros, and small numbers, are where integer sequences go wrong.
Bits integer(Random& random) {
  Bits value = 0;
  switch (random.below(5)) {
    case 0: value = random.below(70); break;
    case 1:
      value = (Bits{1} << random.pick({7, 8, 15, 16, 31, 32, 63})) + random.between(-1, 1);
      break;
    case 2: value = random.bits(random.between(1, 64)); break;
    case 3: value = (Bits{1} << random.below(64)) - (Bits{1} << random.below(64)); break;
    default: value = random.next();
  }
  return random.one_in(4) ? -value : value;
}

std::vector<Case> integer_cases(unsigned count) {
  Random random(1);
  std::vector<Case> cases(count);
  for (Case& each : cases) {
    for (Bits& operand : each) operand = integer(random);
  }
  return cases;
}

struct IntegerType {
  unsigned bits;
  bool is_signed;

  std::string name() const { return (is_signed ? "s" : "u") + std::to_string(bits); }
  Bits wrap(Wide value) const { return Bits(value) & ~Bits{0} >> (64 - bits); }
  Wide read(Bits word) const {
    return Wide{wrap(word)} - (is_signed && (word >> (bits - 1) & 1) != 0 ? Wide{1} << bits : 0);
  }
  Wide least() const { return is_signed ? -(Wide{1} << (bits - 1)) : 0; }
  Wide clamp(Wide value) const { return std::clamp(value, least(), least() + wrap(-1)); }
  Wide high_product(Wide a, Wide b) const {
    return Wide(static_cast<unsigned __int128>(a) * b >> bits);
  }
};

// In `pattern`, T stands for the type, B for its bit type, and # for its width.
void check_integer(Gpu& gpu, IntegerType type, const std::string& pattern,
                   const std::function<Wide(Wide, Wide, Wide, const Case&)>& oracle) {
  static const std::vector<Case> cases = integer_cases(4096);
  const std::string bits = std::to_string(type.bits);
  std::string text;
  for (const char c : pattern) {
    text += c == 'T' ? type.name() : c == 'B' ? "b" + bits : c == '#' ? bits : std::string(1, c);
  }
  const IntegerType result{pattern.find("d32") != std::string::npos ? 32 : type.bits, false};
  check(gpu, text, cases, [&](const Case& x) {
    return result.wrap(oracle(type.read(x[0]), type.read(x[1]), type.read(x[2]), x));
  });
}

#define INTEGER(pattern, expression)                                                           \
  check_integer(gpu, type, pattern,                                                            \
                [&]([[maybe_unused]] Wide a, [[maybe_unused]] Wide b, [[maybe_unused]] Wide c, \
                    [[maybe_unused]] const Case& x) -> Wide { return expression; })

unsigned count_of(Bits operand) { return std::min<std::uint32_t>(operand, 100); }

Wide extract_field(IntegerType type, Bits a, std::uint64_t position, std::uint64_t length) {
  const bool fill = type.is_signed && length != 0 &&
                    (a >> std::min<Bits>(position + length - 1, type.bits - 1) & 1) != 0;
  Bits result = 0;
  for (unsigned i = 0; i < type.bits; ++i) {
    result |= (i < length && position + i < type.bits ? a >> (position + i) & 1 : fill) << i;
  }
  return result;
}

Wide insert_field(IntegerType type, Bits a, Bits b, std::uint64_t position, std::uint64_t length) {
  for (Bits i = 0; i < length && position + i < type.bits; ++i) {
    b ^= ((b >> (position + i) ^ a >> i) & 1) << (position + i);
  }
  return b;
}

int nth_bit(Bits mask, int base, std::int64_t n) {
  if (n == 0) return (mask >> base & 1) != 0 ? base : -1;
  for (std::int64_t at = base, left = std::abs(n); at >= 0 && at < 32; at += n > 0 ? 1 : -1) {
    if ((mask >> at & 1) != 0 && --left == 0) return at;
  }
  return -1;
}

Bits reversed(Bits a, unsigned bits) {
  return bits == 0 ? 0 : (a & 1) << (bits - 1) | reversed(a >> 1, bits - 1);
}

Bits float_operand(Random& random, const FloatFormat& format) {
  const int top = 2 * format.bias() + 1;
  const int near = random.pick({0, 0, format.fraction_bits + 5, format.bias(), format.bias(), top});
  const int exponent =
      random.one_in(3) ? random.between(0, top) : std::clamp(near + random.between(-3, 3), 0, top);
  return format.zero(random.one_in(3)) | exponent * format.min_normal() |
         format.fraction(random.one_in(8) ? 0 : integer(random));
}

// Every third case has a quotient, and the next a root, that is exact or nearly a tie.
template <typename Float, typename Word>
std::vector<Case> float_cases(const FloatFormat& format, unsigned count) {
  Random random(2);
  std::vector<Case> cases(count);
  for (unsigned i = 0; i < count; ++i) {
    cases[i] = {float_operand(random, format), float_operand(random, format)};
    if (i % 3 == 2) continue;
    const long double result = std::bit_cast<Float>(Word(cases[i][0]));
    const long double tie =
        (result + std::bit_cast<Float>(Word(cases[i][0] + random.below(2)))) / 2;
    const long double factor = i % 3 == 0 ? std::bit_cast<Float>(Word(cases[i][1])) : tie;
    cases[i][0] = std::bit_cast<Word>(Float(tie * factor));
  }
  return cases;
}

template <typename Float, typename Word>
Bits host_result(const FloatFormat& format, int rounding, bool ftz, bool is_root, Bits a, Bits b) {
  if (ftz) a = format.flush(a), b = format.flush(b);
  std::fesetround(rounding);
  const Float x = std::bit_cast<Float>(Word(a));
  const Float y = std::bit_cast<Float>(Word(b));
  const volatile Float result = is_root ? std::sqrt(x) : x / y;
  const volatile Float scaled = x * Float(0x1p64) / y;  // rounded as if it could not underflow
  std::fesetround(FE_TONEAREST);
  const Bits bits = std::bit_cast<Word>(Float(result));
  if (ftz && !is_root && std::abs(scaled) < 0x1p-62) return bits & format.sign_bit();
  if (!format.is_nan(bits)) return bits;
  if (sizeof(Float) == 4) return 0x7fffffff;
  if (format.is_nan(a) || format.is_nan(b)) return (format.is_nan(a) ? a : b) | format.quiet_bit();
  return 0xfff8000000000000;
}

template <typename Float, typename Word>
void check_division(Gpu& gpu, const FloatFormat& format, bool ftz) {
  const std::vector<Case> cases = float_cases<Float, Word>(format, 12288);
  const std::map<std::string, int> roundings = {
      {"rn", FE_TONEAREST}, {"rz", FE_TOWARDZERO}, {"rm", FE_DOWNWARD}, {"rp", FE_UPWARD}};
  for (const auto& rounding : roundings) {
    const auto host = [&](bool is_root, Bits a, Bits b) {
      return host_result<Float, Word>(format, rounding.second, ftz, is_root, a, b);
    };
    const unsigned bits = 8 * sizeof(Float);
    const std::string rest =
        fmt::format(".{0}{1}.f{2} d{2}, a{2}", rounding.first, ftz ? ".ftz" : "", bits);
    check(gpu, fmt::format("div{}, b{}", rest, bits), cases,
          [&](const Case& x) { return host(false, x[0], x[1]); });
    check(gpu, "rcp" + rest, cases, [&](const Case& x) { return host(false, format.one(), x[0]); });
    check(gpu, "sqrt" + rest, cases, [&](const Case& x) { return host(true, x[0], 0); });
  }
}

void check_all_division(Gpu& gpu) {
  check_division<float, std::uint32_t>(gpu, golden::kFp32, false);
  check_division<float, std::uint32_t>(gpu, golden::kFp32, true);
  check_division<double, std::uint64_t>(gpu, golden::kFp64, false);
  for (const unsigned bits : {16, 32, 64}) {
    for (const IntegerType type : {IntegerType{bits, false}, IntegerType{bits, true}}) {
      INTEGER("div.T d#, a#, b#", b == 0 ? -1 : a / b);
      INTEGER("rem.T d#, a#, b#", b == 0 ? -1 : a % b);
    }
  }
}

std::string silicon_tables() {
  return "sfu.tables=" + (shared_dir() / "data/sfu_tables.txt").string();
}

}  // namespace

TEST_CASE("division and square root are exact with the default ROM") {
  Gpu gpu;
  check_all_division(gpu);
}

TEST_CASE("division and square root are exact with the ROM of silicon") {
  SKIP_WITHOUT_SHARED();
  Gpu gpu("gv100", {silicon_tables()});
  check_all_division(gpu);
}

TEST_CASE("division and square root are exact with a ROM that is two ulps too high") {
  golden::SfuTables tables = *golden::load_sfu_tables();
  for (unsigned row = 0; row < golden::SfuTables::kMostRows; ++row) {
    for (const auto table : {golden::SfuTable::kRcp, golden::SfuTable::kRsqrt}) {
      tables.row(table, row)[0] = std::min(tables.row(table, row)[0] + 8, (1U << 26) - 1);
    }
  }
  const TemporaryDir folder;
  write_file(folder.path() / "rom.txt", golden::sfu_tables_text(tables));
  Gpu gpu("gv100", {"sfu.tables=" + (folder.path() / "rom.txt").string()});
  check_all_division(gpu);
}

TEST_CASE("the approximate functions give the bits of silicon with its ROM") {
  SKIP_WITHOUT_SHARED();
  std::map<std::string, std::vector<Case>> cases;
  std::ifstream file(shared_dir() / "data/sfu_vectors.txt");
  std::string name;
  for (Case each{}; file >> name >> std::hex >> each[0] >> each[1];) cases[name].push_back(each);
  REQUIRE(cases.size() == 14);
  Gpu gpu("gv100", {silicon_tables()});
  for (const auto& [op, list] : cases)
    check(gpu, op + " d32, a32", list, [](const Case& x) { return x[1]; });
}

TEST_CASE("integer arithmetic of every width") {
  Gpu gpu;
  const IntegerType type{unsigned(GENERATE(16, 32, 64)), GENERATE(false, true)};
  INTEGER("add.T d#, a#, b#", a + b);
  INTEGER("sub.T d#, a#, b#", a - b);
  INTEGER("sub.T d#, a#, -7", a + 7);
  INTEGER("mad.lo.T d#, a#, b#, c#", Bits(a) * Bits(b) + c);
  INTEGER("mul.lo.u64 %d9, a64, 24; cvt.u#.u64 d#, %d9", a * 24);
  INTEGER("mad.hi.T d#, a#, b#, c#", type.high_product(a, b) + c);
  INTEGER("min.T d#, a#, b#", std::min(a, b));
  INTEGER("max.T d#, a#, b#", std::max(a, b));
  INTEGER("sad.T d#, a#, b#, c#", c + std::max(a, b) - std::min(a, b));
  INTEGER("shl.B d#, a#, b32", count_of(x[1]) >= 64 ? 0 : Bits(a) << count_of(x[1]));
  INTEGER("shr.T d#, a#, b32", a >> count_of(x[1]));
  for (const unsigned places : {0, 5, 31, 32, 45, 64}) {
    INTEGER(fmt::format("shl.B d#, a#, {}; add.T d#, d#, b#", places),
            places == 64 ? b : Wide(Bits(a) << places) + b);
    INTEGER(fmt::format("shr.T d#, a#, {}", places), a >> places);
  }
  INTEGER("not.B d#, a#; xor.B d#, d#, b#; and.B d#, d#, c#", (~a ^ b) & c);
  INTEGER("cnot.B d#, a#", a == 0);
  INTEGER("set.le.u32.T d32, a#, b#", -(a <= b));
  INTEGER("setp.gt.T %p0, c#, 9; setp.lt.xor.T %p1|%p2, a#, b#, !%p0; selp.B d#, 1, 2, %p2",
          (a >= b) != (c <= 9) ? 1 : 2);
  INTEGER(
      "setp.eq.T %p0, a#, b#; setp.ge.T %p1, a#, c#; not.pred %p1, %p1; or.pred %p0, %p0, %p1;"
      "selp.B d#, a#, c#, %p0",
      a == b || a < c ? a : c);
  INTEGER("slct.T.s32 d#, a#, b#, c32", std::int32_t(x[2]) >= 0 ? a : b);
  if (type.is_signed) {
    INTEGER("abs.T d#, a#", a < 0 ? -a : a);
    INTEGER("neg.T d#, a#", -a);
  }
  if (type.bits == 16) INTEGER("mad.wide.T d32, a#, b#, c32", a * b + x[2]);
}

TEST_CASE("bit operations and carry chains of 32 and 64 bits") {
  Gpu gpu;
  const IntegerType type{unsigned(GENERATE(32, 64)), GENERATE(false, true)};
  const auto field = [&](Bits operand) {
    return type.bits == 32 ? operand & 0xff : operand & 0xffffffff;
  };
  const auto top_bit = [&](Wide a) { return int(std::bit_width(Bits(a < 0 ? ~a : a))) - 1; };
  const auto carry = [&](Wide a, Wide b) {
    return (Wide{type.wrap(a)} + type.wrap(b)) >> type.bits;
  };
  INTEGER("bfe.T d#, a#, b32, c32", extract_field(type, a, field(x[1]), field(x[2])));
  INTEGER("bfe.T d#, a#, 3, 17", extract_field(type, a, 3, 17));
  INTEGER("bfi.B d#, a#, b#, c32, e32", insert_field(type, a, b, field(x[2]), field(x[3])));
  INTEGER("popc.B d32, a#", std::popcount(type.wrap(a)));
  INTEGER("clz.B d32, a#", type.bits - std::bit_width(type.wrap(a)));
  INTEGER("brev.B d#, a#", reversed(a, type.bits));
  INTEGER("bfind.T d32, a#", top_bit(a));
  INTEGER("bfind.shiftamt.T d32, a#", top_bit(a) < 0 ? -1 : int(type.bits) - 1 - top_bit(a));
  INTEGER("add.cc.T d#, a#, b#; addc.T d#, c#, 0", c + carry(a, b));
  INTEGER("sub.cc.T d#, a#, b#; subc.T d#, c#, a#", c - a - (type.wrap(a) < type.wrap(b)));
  INTEGER("mad.lo.cc.T d#, a#, b#, c#; madc.hi.T d#, a#, b#, 5",
          type.high_product(a, b) + 5 + carry(Bits(a) * Bits(b), c));
}

TEST_CASE("operations of 32 bits only") {
  Gpu gpu;
  const IntegerType type{32, GENERATE(false, true)};
  const IntegerType bits24{24, type.is_signed}, bits16{16, type.is_signed}, bits8{8, true};
  const auto bytes = [&](Bits a, Bits b, unsigned i) {
    return IntegerType{8, type.is_signed}.read(a >> 8 * i) * bits8.read(b >> 8 * i);
  };
  INTEGER("mad.wide.T %d9, a32, b32, c64; mov.b64 {_, d32}, %d9", (a * b + x[2]) >> 32);
  INTEGER("mad24.lo.T d32, a32, b32, c32", bits24.read(a) * bits24.read(b) + c);
  INTEGER("mul24.hi.T d32, a32, b32", bits24.read(a) * bits24.read(b) >> 16);
  INTEGER("dp4a.T.s32 d32, a32, b32, c32",
          c + bytes(a, b, 0) + bytes(a, b, 1) + bytes(a, b, 2) + bytes(a, b, 3));
  INTEGER("dp2a.hi.T.s32 d32, a32, b32, c32",
          c + bits16.read(a) * bits8.read(b >> 16) + bits16.read(a >> 16) * bits8.read(b >> 24));
  INTEGER("lop3.b32 d32, a32, b32, c32, 0xca", (a & b) | (~a & c));
  INTEGER("lop3.b32 d32, a32, b32, c32, 0x17", ~((a & b) | (a & c) | (b & c)));
  INTEGER("shf.l.wrap.b32 d32, a32, b32, c32", (Bits(b) << 32 | type.wrap(a)) << (c & 31) >> 32);
  INTEGER("shf.r.clamp.b32 d32, a32, b32, c32",
          (Bits(b) << 32 | type.wrap(a)) >> std::min(count_of(c), 32U));
  INTEGER("prmt.b32.rc8 d32, a32, b32, c32", (a >> 8 * (c & 3) & 0xff) * 0x01010101);
  INTEGER("szext.wrap.T d32, a32, b32", extract_field(type, a, 0, b & 31));
  INTEGER("bmsk.clamp.b32 d32, a32, b32",
          insert_field(type, ~Bits{0}, 0, type.wrap(a), type.wrap(b)));
  INTEGER("vabsdiff2.T.T.T.add d32, a32, b32, c32",
          c + std::abs(int(bits16.read(a) - bits16.read(b))) +
              std::abs(int(bits16.read(a >> 16) - bits16.read(b >> 16))));
  INTEGER("vsub2.T.T.T.sat d32, a32, b32, c32",
          bits16.wrap(bits16.clamp(bits16.read(a) - bits16.read(b))) |
              bits16.clamp(bits16.read(a >> 16) - bits16.read(b >> 16)) << 16);
  if (!type.is_signed) return;
  INTEGER("and.b32 b32, b32, 31; fns.b32 d32, a32, b32, c32", nth_bit(a, b & 31, c));
  INTEGER("sub.sat.s32 d32, a32, b32", type.clamp(a - b));
  INTEGER("mad.hi.sat.s32 d32, a32, b32, c32", type.clamp((a * b >> 32) + c));
}

TEST_CASE("video instructions select and clamp and merge") {
  Gpu gpu;
  const IntegerType type{32, GENERATE(false, true)};
  const IntegerType bits16{16, type.is_signed}, bits8{8, type.is_signed}, s32{32, true};
  const auto byte = [&](Wide word, unsigned i) { return bits8.read(word >> 8 * i); };
  const auto average = [](Wide sum) { return (sum + (sum >= 0 ? 1 : 0)) >> 1; };
  INTEGER("vadd.T.T.T.sat d32, a32, b32", type.clamp(a + b));
  INTEGER("vsub.s32.T.T.sat.max d32, a32, b32.h1, c32",
          std::max(s32.clamp(a - bits16.read(b >> 16)), s32.read(c)));
  INTEGER("vabsdiff.T.T.T.sat d32.b2, a32.b1, b32.b3, c32",
          (c & ~0xff0000) | bits8.clamp(std::abs(int(byte(a, 1) - byte(b, 3)))) << 16);
  INTEGER("vset.T.T.lt.add d32, a32, b32, c32", (a < b) + c);
  INTEGER("vshl.T.T.u32.sat.clamp d32, a32, b32.b0", type.clamp(a << std::min<int>(b & 255, 32)));
  INTEGER("vshr.T.T.u32.wrap.add d32, a32, b32, c32", (a >> (b & 31)) + c);
  INTEGER("vmad.s32.T.T.sat d32, -a32, b32, c32", s32.clamp(s32.read(c) - a * b));
  INTEGER("vmad.T.T.T.po.sat.shr7 d32, a32, b32, c32", type.clamp((a * b + c + 1) >> 7));
  INTEGER("vavrg4.T.T.T.add d32.b20, a32.b0127, b32, c32",
          c + average(byte(b, 3) + byte(b, 0)) + average(byte(a, 1) + byte(b, 2)));
  INTEGER("vset2.T.T.ge d32.h1, a32, b32, c32",
          (c & 0xffff) | (bits16.read(a >> 16) >= bits16.read(b >> 16)) << 16);
  INTEGER(
      "cvt.pack.sat.u8.s32.b32 d32, a32, b32, c32",
      c << 16 | std::clamp<Wide>(s32.read(a), 0, 255) << 8 | std::clamp<Wide>(s32.read(b), 0, 255));
  INTEGER("lop3.or.b32 _|%p0, a32, b32, c32, 0xf0 & 0xcc & ~0xaa, 0; selp.b32 d32, 5, 6, %p0",
          type.wrap(a & b & ~c) != 0 ? 5 : 6);
}

TEST_CASE("tanh.approx and ex2 of halves keep to PTX's bounds") {
  Gpu gpu;
  std::vector<Case> cases;
  for (std::uint32_t bits = 0; bits <= 0x7f800000; bits += 0x20000) {
    cases.insert(cases.end(), {{bits}, {bits | 1U << 31}});
  }
  const Data results = gpu.evaluate("tanh.approx.f32 d32, a32", cases);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const double wanted = std::tanh(double{std::bit_cast<float>(std::uint32_t(cases[i][0]))});
    const double found = std::bit_cast<float>(std::uint32_t(results[i]));
    REQUIRE(std::abs(found - wanted) <= std::ldexp(std::abs(wanted), -11));
    REQUIRE(std::signbit(found) == std::signbit(wanted));
  }
  CHECK(gpu.evaluate("ex2.approx.f16x2 d32, a32", {{0xbc004200}}) == Data{0x38004800});
}

TEST_CASE("conversions between all the integer types") {
  Gpu gpu;
  const std::vector<Case> cases = integer_cases(512);
  for (unsigned pair = 0; pair < 64; ++pair) {
    const IntegerType to{8U << pair % 4, (pair & 4) != 0}, from{8U << pair / 8 % 4, pair >= 32};
    const std::string rest = fmt::format(".{}.{} d64, a64", to.name(), from.name());
    check(gpu, "cvt" + rest, cases, [&](const Case& x) { return to.read(from.read(x[0])); });
    check(gpu, "cvt.sat" + rest, cases, [&](const Case& x) { return to.clamp(from.read(x[0])); });
  }
}

TEST_CASE("floating-point corners") {
  struct Row {
    const char* statements;
    Case operands;
    Bits result;
  };
  const std::vector<Row> rows = {
      {"neg.f32 d32, a32", {0}, 0x80000000},
      {"abs.f32 d32, a32", {0xffc00001}, 0x7fffffff},
      {"neg.f64 d64, a64", {0x7ff0000000000001}, 0x7ff8000000000001},
      {"neg.f16x2 d32, a32", {0x80003c00}, 0x0000bc00},
      {"abs.ftz.f32 %r9, a32; add.f32 d32, %r9, b32", {0x80000001, 0}, 0},
      {"neg.f32 %r9, a32; abs.f32 %r9, %r9; neg.f32 %r9, %r9; mul.f32 d32, b32, %r9",
       {0x40000000, 0x40000000},
       0xc0800000},
      {"neg.f32 %r9, c32; fma.rn.f32 d32, a32, b32, %r9",
       {0x40000000, 0x40000000, 0x3f800000},
       0x40400000},
      {"sub.rm.f32 d32, a32, a32", {0x3f800000}, 0x80000000},
      {"mul.ftz.f32 d32, a32, b32", {0x00800000, 0x3f7fffff}, 0},
      {"add.sat.f16 d16, a16, b16", {0xffff3c00, 0x3c00}, 0x3c00},
      {"add.f64 d64, a64, 0.1", {0}, 0x3fb999999999999a},
      {"mul.f32 d32, a32, -1.5e0", {0x40000000}, 0xc0400000},
      {"min.f32 d32, a32, b32", {0x7fc00000, 0x3f800000}, 0x3f800000},
      {"copysign.f64 d64, a64, b64", {0x8000000000000000, 0x7ff0000000000001}, 0xfff0000000000001},
      {"testp.normal.f32 %p0, a32; selp.u32 d32, 1, 2, %p0", {0}, 1},
      {"testp.subnormal.f64 %p0, a64; selp.u32 d32, 1, 2, %p0", {0x8000000000000001}, 1},
      {"testp.finite.f32 %p0, a32; selp.u32 d32, 1, 2, %p0", {0x7fc00000}, 2},
      {"setp.lt.f32 %p0, a32, b32; not.pred %p0, %p0; setp.eq.u32 %p1, c32, 0; and.pred %p0, %p0, "
       "%p1;"
       "selp.u32 d32, 1, 2, %p0",
       {0x7fc00000, 0},
       1},
      {"set.ltu.f32.f64 d32, a64, b64", {0x7ff8000000000000, 0}, 0x3f800000},
      {"set.gt.f16x2.f16x2 d32, a32, b32", {0x40000000, 0x3c003c00}, 0x3c000000},
      {"slct.ftz.u32.f32 d32, 1, 2, a32", {0x80000001}, 1},
      {"cvt.rni.s8.f32 d32, a32", {0xc3480000}, 0xffffff80},
      {"cvt.rzi.u32.f64 d32, a64", {0x7ff8000000000000}, 0x80000000},
      {"cvt.rpi.ftz.s32.f32 d32, a32", {1}, 0},
      {"cvt.rp.ftz.f16.f32 d16, a32", {1}, 1},
      {"cvt.rmi.f64.f64 d64, a64", {0xbfe0000000000000}, 0xbff0000000000000},
      {"cvt.sat.f32.f32 d32, a32", {0x7fc00000}, 0},
      {"cvt.sat.f64.f64 d64, a64", {0x4000000000000000}, 0x3ff0000000000000},
      {"cvt.rz.f32.u64 d32, a64", {~Bits{0}}, 0x5f7fffff},
      {"cvt.rn.f16.s8 d16, a16", {0x12ff}, 0xbc00},
      {"cvt.f64.f16 d64, a16", {0x12343c00}, 0x3ff0000000000000},
      {"cvt.rn.f16x2.f32 d32, a32, b32", {0x3f800000, 0x40000000}, 0x3c004000},
      {"div.approx.f32 d32, a32, b32", {0x00000004, 0x00000002}, 0x40000000},
      {"div.approx.f32 d32, a32, b32", {0x7f000000, 0x7f000000}, 0},
      {"div.full.ftz.f32 d32, a32, b32", {0x7f000000, 0x7f000000}, 0x3f800000},
      {"rcp.approx.ftz.f64 d64, a64", {0x4000000000000001}, 0x3fe0000000000000},
      {"rsqrt.approx.f64 d64, a64", {1}, 0x6180000000000000},
      {"rsqrt.approx.f64 d64, a64", {0x8000000000000000}, 0xfff0000000000000},
      {"rsqrt.approx.f64 d64, a64", {0x4022000000000000}, 0x3fd5555555555555},
  };
  Gpu gpu;
  for (const Row& row : rows)
    check(gpu, row.statements, {row.operands}, [&](const Case&) { return row.result; });
}

TEST_CASE("a chip without fused FP32 truncates and flushes outside library math") {
  Gpu gpu("gt200");
  const Case operands = {0x3f800001, 0x3f800001, 0xbf800002};  // the exact result is 2^-46
  CHECK(gpu.evaluate("fma.rn.f32 d32, a32, b32, c32", {operands})[0] == 0);
  CHECK(gpu.evaluate("add.f32 d32, a32, a32", {{1}})[0] == 0);
  CHECK(gpu.evaluate("div.rn.f32 d32, a32, b32", {{0x3f800000, 0x40400000}})[0] == 0x3eaaaaab);
  const std::string library = R"(.func (.reg .f32 d) __library_f(.reg .f32 a) {
    fma.rn.f32 d, a, a, 0fbf800002; })";
  const std::string body =
      "ld.f32 %r0, [mine]; call (%r0), __library_f, (%r0); st.f32 [mine], %r0;";
  CHECK(gpu.run(kernel_text(body, 1, library), 1, {0x3f800001})[0] == 0x28800000);
}

}  // namespace warpglass::testing
