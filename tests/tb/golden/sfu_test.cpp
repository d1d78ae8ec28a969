// The golden SFU, its table files, and the fitter that makes the project's own.
#include "tb/golden/sfu.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>
#include <map>
#include <random>

#include "base/support/files.h"
#include "tests/testing.h"
#include "tools/fitter/accuracy.h"
#include "tools/fitter/fit.h"
#include "tools/fitter/remez.h"

namespace warpglass::golden {
namespace {

using enum isa::SfuMode;
using testing::mentions;

constexpr std::uint32_t kOne = 0x3f800000, kInf = 0x7f800000, kNan = 0x7fffffff, kSign = 1U << 31;

const SfuTables& own_tables() {
  static const auto tables = load_sfu_tables();
  return *tables;
}

std::uint32_t mufu(isa::SfuMode mode, std::uint32_t x) {
  return sfu_function(own_tables(), mode, x);
}

std::uint32_t bits(float x) { return std::bit_cast<std::uint32_t>(x); }
std::uint32_t power_of_two(int exponent) { return bits(std::ldexp(1.0F, exponent)); }

double from_high_word(std::uint64_t word) { return std::bit_cast<double>(word << 32); }

std::uint32_t plane(float a0, float b0, float a1, float b1, float c) {
  const auto pair = [](float low, float high) {
    return std::uint64_t{bits(high)} << 32 | bits(low);
  };
  return sfu_plane(pair(a0, a1), pair(b0, b1), bits(c));
}

SfuTables load_text(const std::string& text) {
  const TemporaryDir folder;
  write_file(folder.path() / "my tables.txt", text);
  return *load_sfu_tables(folder.path() / "my tables.txt");
}

TEST_CASE("with the silicon's tables the SFU gives the published model's bits") {
  SKIP_WITHOUT_SHARED();
  const auto silicon = load_sfu_tables(testing::shared_dir() / "data/sfu_tables.txt");
  const std::map<std::string, isa::SfuMode> modes = {
      {"rcp", kRcp}, {"rsqrt", kRsqrt}, {"sqrt", kSqrt}, {"lg2", kLg2},
      {"ex2", kEx2}, {"sin", kSin},     {"cos", kCos}};
  std::ifstream vectors(testing::shared_dir() / "data/sfu_vectors.txt");
  std::string op;
  unsigned checked = 0;
  for (std::uint32_t x = 0, d = 0; vectors >> op >> std::hex >> x >> d;) {
    if (!op.ends_with(".ftz.f32")) continue;  // the compiler builds the other forms around these
    CAPTURE(op, x);
    const isa::SfuMode mode = modes.at(op.substr(0, op.find('.')));
    REQUIRE(sfu_function(*silicon, mode, x) == d);
    if (mode >= kSin && (x & ~kSign) < bits(3.14F)) {
      REQUIRE(sfu_function(*silicon, mode == kSin ? kSinFixed : kCosFixed, x) == d);
    }
    ++checked;
  }
  CHECK(checked == 7 * 420);

  const SfuRow& row_of_pi = silicon->row(SfuTable::kRcp, 73);
  CHECK(sfu_interpolate(shape_of(SfuTable::kRcp), row_of_pi, 0xfdb) == 0x517cc1d672);
  CHECK(sfu_function(*silicon, kRcp, 0x40490fdb) == 0x3ea2f983);
  CHECK(sfu_function(*silicon, kLg2, bits(0.5F)) == 0xbf7ffffe);
}

TEST_CASE("the SFU's special values") {
  constexpr std::array kModes = {kRcp, kRsqrt, kSqrt, kLg2, kEx2, kSin, kCos, kSinFixed, kCosFixed};
  using Results = std::array<std::uint32_t, kModes.size()>;
  const auto results = [&](std::uint32_t x) {
    Results all;
    std::ranges::transform(kModes, all.begin(), [&](isa::SfuMode mode) { return mufu(mode, x); });
    return all;
  };
  for (const std::uint32_t s : {0U, kSign}) {
    for (const std::uint32_t tiny : {0U, 1U, 0x7fffffU}) {
      CHECK(results(s | tiny) ==
            Results{s | kInf, s | kInf, s, kSign | kInf, kOne, s, kOne, s, kOne});
    }
    CHECK(std::ranges::count(results(s | 0x7f800001), kNan) == std::ssize(kModes));
  }
  CHECK(results(kInf) == Results{0, 0, kInf, kInf, kInf, kNan, kNan, kNan, kNan});
  CHECK(results(kSign | kInf) == Results{kSign, kNan, kNan, kNan, 0, kNan, kNan, kNan, kNan});
  for (const isa::SfuMode mode : {kRsqrt, kSqrt, kLg2}) CHECK(mufu(mode, bits(-4)) == kNan);

  CHECK(mufu(kRcp, bits(-0x1.000002p126F)) == kSign);
  CHECK(mufu(kEx2, bits(128)) == kInf);
  CHECK(mufu(kEx2, bits(128) - 1) < kInf);
  CHECK(mufu(kEx2, bits(-126) + 1) == 0);
  CHECK(mufu(kSin, bits(1e-7F)) == 0);
  CHECK(mufu(kCos, bits(1e-7F)) == kOne);
}

TEST_CASE("the project's tables are exact at the natural points") {
  for (int e = -126; e <= 126; ++e) {
    CAPTURE(e);
    CHECK(mufu(kRcp, kSign | power_of_two(e)) == (kSign | power_of_two(-e)));
    CHECK(mufu(kEx2, bits(e)) == power_of_two(e));
    if (e >= 0) CHECK(mufu(kLg2, power_of_two(e)) == bits(e));
    if (e % 2 != 0) continue;
    CHECK(mufu(kSqrt, power_of_two(e)) == power_of_two(e / 2));
    CHECK(mufu(kRsqrt, power_of_two(e)) == power_of_two(-e / 2));
  }
}

TEST_CASE("the project's tables keep sampled errors inside PTX's bounds") {
  for (const fitter::Sweep& sweep : fitter::sweeps()) {
    CAPTURE(sweep.name, sweep.first);
    const double error = fitter::worst_error(own_tables(), sweep, 101);
    CHECK(error <= sweep.bound);
    CHECK(error > sweep.bound / 4);
  }
}

TEST_CASE("the FP64 seeds cover the whole exponent range") {
  double worst = 0;
  for (std::uint32_t word = 0x00100000; word < 0x7fd00000; word += 10007) {
    const double x = from_high_word(word);
    worst = std::max({worst, std::abs(from_high_word(mufu(kRcp64, word)) * x - 1),
                      std::abs(from_high_word(mufu(kRsqrt64, word)) * std::sqrt(x) - 1)});
  }
  CHECK(worst < 0x1.2p-20);  // the last of 20 fraction bits, and the table's own error

  constexpr std::uint32_t kInf64 = 0x7ff00000;
  for (const isa::SfuMode mode : {kRcp64, kRsqrt64}) {
    CHECK(mufu(mode, 0x3ff00000) == 0x3ff00000);
    CHECK(mufu(mode, kSign | 0xfffff) == (kSign | kInf64));
    CHECK(mufu(mode, kInf64) == 0);
    CHECK(mufu(mode, kInf64 + 1) == kNan);
  }
  CHECK(mufu(kRcp64, 0xffd00000) == 0x80100000);
  CHECK(mufu(kRcp64, 0xffd00001) == kSign);
  CHECK(mufu(kRsqrt64, 0xbff00000) == kNan);
}

TEST_CASE("MUFU takes the absolute value and then negates") {
  isa::Operands in{};
  isa::Results out{};
  in.sources[0][0][0] = bits(3);
  in.sources[0][0][31] = bits(-3);
  const auto run = [&](isa::Modifiers mods) {
    mods.mode = isa::mode(kEx2);
    evaluate_sfu(own_tables(), {isa::Opcode::MUFU, mods}, 0x80000001, in, out);
    return std::pair(out.d[0][0], out.d[0][31]);
  };
  CHECK(run(isa::Modifiers{.neg_a = 1}) == std::pair(bits(0.125F), bits(8)));
  CHECK(run(isa::Modifiers{.abs_a = 1}) == std::pair(bits(8), bits(8)));
  CHECK(run(isa::Modifiers{.neg_a = 1, .abs_a = 1}) == std::pair(bits(0.125F), bits(0.125F)));
}

TEST_CASE("IPA sums exact products and truncates once") {
  CHECK(plane(2, 3, -4, 0.5F, 1) == bits(5));
  CHECK(plane(0, 1e30F, 0, 7, 1e-30F) == bits(1e-30F));                      // a flat attribute
  CHECK(plane(0x1.000002p0F, 0x1.fffffcp-1F, 0, 0, -1) == bits(-0x1p-46F));  // no rounded product
  CHECK(plane(0x1p100F, 0x1p100F, -0x1p100F, 0x1p100F, 1) == 0);             // c is shifted away
  CHECK(plane(-1, 0x1.fp-24F, 0, 0, -1) == bits(-1));
  CHECK(plane(1e-40F, 1e30F, 0, 0, 0) == 0);
  CHECK(plane(-1e-30F, 1e-10F, 0, 0, 0) == kSign);
  CHECK(plane(-1e30F, 1e30F, 0, 0, 0) == (kSign | kInf));
  CHECK(plane(1, 1, -1, INFINITY, 1) == (kSign | kInf));
  CHECK(plane(INFINITY, 1e-40F, 1, 1, 1) == kNan);
  CHECK(plane(INFINITY, 1, 1, 1, -INFINITY) == kNan);
  CHECK(plane(1, 1, 1, 1, NAN) == kNan);

  std::mt19937 random(1);
  const auto value = [&] {
    return std::bit_cast<float, std::uint32_t>(bits(0x1p-7F) ^ (random() & 0x87ffffffU));
  };
  for (int i = 0; i < 5000; ++i) {
    const std::array<double, 5> v = {value(), value(), value(), value(), value()};
    const double exact = v[0] * v[1] + v[2] * v[3] + v[4];
    const double largest = std::max({std::abs(v[0] * v[1]), std::abs(v[2] * v[3]), std::abs(v[4])});
    const double d = std::bit_cast<float>(plane(v[0], v[1], v[2], v[3], v[4]));
    REQUIRE(std::abs(d - exact) <= std::abs(exact) * 0x1p-23 + largest * 0x1p-44);
  }
}

TEST_CASE("the committed ROM is the committed table") {
  const std::filesystem::path folder = testing::source_dir() / "rtl/sfu";
  CHECK(read_file(folder / "sfu_tables.txt") == sfu_tables_text(own_tables()));
  CHECK(read_file(folder / "sfu_rom_pkg.sv") == sfu_rom_source(own_tables()));
}

TEST_CASE("the fitter reproduces the committed table") {
  for (const SfuTable table : kSfuTables) {
    for (const unsigned index : {0U, 37U, shape_of(table).rows - 1}) {
      CAPTURE(shape_of(table).name, index);
      CHECK(fitter::fit_row(table, index) == own_tables().row(table, index));
    }
  }
}

TEST_CASE("Remez's algorithm levels the error") {
  const auto f = [](double s) { return std::exp(3 * s); };
  const auto p = fitter::minimax_quadratic(f);
  const auto error = [&](double s) { return f(s) - (p[0] + s * (p[1] + s * p[2])); };
  double high = 0, low = 0;
  for (int i = 1; i < 1000; ++i) {
    high = std::max(high, error(i / 1000.0));
    low = std::min(low, error(i / 1000.0));
  }
  for (const double peak : {-error(0), high, -low}) CHECK(std::abs(peak - error(1)) < 1e-4);
}

TEST_CASE("a table file may come from any editor and in any order") {
  std::string text = "\xef\xbb\xbf\r\n";
  for (const SfuTable table : kSfuTables) {
    for (unsigned index = shape_of(table).rows; index-- > 0;) {
      const auto [c0, c1, c2] = own_tables().row(table, index);
      text +=
          fmt::format(" {}\t{}  {:X} {:X} {:X} \r\n\r\n", shape_of(table).name, index, c0, c1, c2);
    }
  }
  text.resize(text.size() - 4);
  CHECK(load_text(text).rows == own_tables().rows);
}

TEST_CASE("a fault in a table file is named with its line") {
  const std::string good = sfu_tables_text(own_tables());
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", ":1: the file ends without rcp row 0"},
      {good.substr(0, good.rfind("sin")), ":575: the file ends without sin row 63"},
      {good + "rcp 2 0 0 0", ":577: rcp row 2 is repeated from line 3"},
      {"\nrcp 0 1 2", ":2: expected 5 fields"},
      {"cos 0 1 2 3", ":1: unknown table 'cos'"},
      {"sin 64 1 2 3", ":1: row 64 is too large: this table's limit is 63"},
      {"sin -1 1 2 3", ":1: row '-1' is not a decimal number"},
      {"rcp 0 0x1 2 3", ":1: C0 '0x1' is not a bare hexadecimal number"},
      {"rcp 0 100000000 2 3", ":1: C0 100000000 is too large"},
      {"rcp 0 1 10000 3", ":1: C1 10000 is too large: this table's limit is ffff"},
      {"sqrt 0 1 10000 400", ":1: C2 400 is too large"},
  };
  for (const auto& [text, message] : cases) {
    CHECK_THROWS_WITH(load_text(text), mentions("my tables.txt" + message));
  }
  CHECK_THROWS_WITH(load_text(std::string(2 << 20, '\n')), mentions("my tables.txt"));
}

}  // namespace
}  // namespace warpglass::golden
