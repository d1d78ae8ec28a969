// The SFU's coefficient tables: their shape, their file, and their ROM in SystemVerilog.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "tb/golden/datapaths.h"

namespace warpglass::golden {

enum class SfuTable { kRcp, kRsqrt, kSqrt, kLg2, kEx2, kSin };
inline constexpr std::array kSfuTables = {SfuTable::kRcp, SfuTable::kRsqrt, SfuTable::kSqrt,
                                          SfuTable::kLg2, SfuTable::kEx2,   SfuTable::kSin};

// An argument's upper bits pick a row (C0, C1, C2), and its low bits are the offset t. With Q the
// squarer's output, the table's value is (w0*C0 + w1*C1*t + w2*C2*Q + bias) / 2^point.
struct SfuTableShape {
  std::string_view name;
  unsigned rows;
  unsigned offset_bits;
  std::array<unsigned, 3> widths;
  std::array<std::int64_t, 3> weights;
  std::int64_t bias;
  int point;
};

inline constexpr std::array<SfuTableShape, kSfuTables.size()> kSfuTableShapes = {{
    {"rcp", 128, 16, {26, 16, 10}, {1 << 13, -1, 1}, 0x67e7, 39},
    {"rsqrt", 128, 17, {26, 16, 10}, {1 << 14, -1, 4}, 0xffff, 40},
    {"sqrt", 128, 17, {26, 17, 10}, {1 << 15, 1, -2}, 0xffff, 40},
    {"lg2", 64, 17, {26, 16, 10}, {1 << 12, 1, -2}, 0x4345, 38},
    {"ex2", 64, 17, {26, 16, 10}, {1 << 13, 1, 1}, 0x37e2, 38},
    {"sin", 64, 17, {26, 16, 11}, {1 << 12, 1, -1}, 0, 37},
}};

constexpr const SfuTableShape& shape_of(SfuTable table) {
  return kSfuTableShapes[static_cast<unsigned>(table)];
}

using SfuRow = std::array<std::uint32_t, 3>;

struct SfuTables {
  static constexpr unsigned kMostRows = 128;

  SfuRow& row(SfuTable table, unsigned index) { return rows[static_cast<unsigned>(table)][index]; }
  const SfuRow& row(SfuTable table, unsigned index) const {
    return rows[static_cast<unsigned>(table)][index];
  }

  std::array<std::array<SfuRow, kMostRows>, kSfuTables.size()> rows{};
};

// The file that load_sfu_tables reads: a line `table row C0 C1 C2` for each row.
std::string sfu_tables_text(const SfuTables& tables);

// The file sfu_rom_pkg.sv with these coefficients.
std::string sfu_rom_source(const SfuTables& tables);

}  // namespace warpglass::golden
