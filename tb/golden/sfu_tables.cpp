// Reads and writes the SFU's coefficients.
#include "tb/golden/sfu_tables.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/text.h"

namespace warpglass::golden {
namespace {

constexpr std::size_t kMaxTableFileBytes = 1 << 20;  // a clean file has 15 KB

constexpr std::array kCoefficientNames = {"C0", "C1", "C2"};

class TableReader {
 public:
  explicit TableReader(const std::filesystem::path& file) : file_(file.string()) {}

  SfuTables read() {
    std::string text = read_text(file_, kMaxTableFileBytes);
    const auto is_blank = [](char c) { return c == '\t' || c == '\v' || c == '\f' || c == '\r'; };
    std::ranges::replace_if(text, is_blank, ' ');
    for (const std::string_view line : split(text, '\n')) {
      ++line_;
      std::vector<std::string_view> fields = split(line, ' ');
      std::erase(fields, "");
      if (!fields.empty()) read_row(fields);
    }
    require_every_row();
    return tables_;
  }

 private:
  void read_row(const std::vector<std::string_view>& fields) {
    if (fields.size() != 5) {
      fail(fmt::format("expected 5 fields (table row C0 C1 C2), found {}", fields.size()));
    }
    const SfuTable table = table_named(fields[0]);
    const SfuTableShape& shape = shape_of(table);
    const unsigned index = number(fields[1], 10, "row", shape.rows - 1);
    unsigned& first_line = line_of(table, index);
    if (first_line != 0) {
      fail(fmt::format("{} row {} is repeated from line {}", shape.name, index, first_line));
    }
    first_line = line_;
    for (unsigned i = 0; i < 3; ++i) {
      const std::uint32_t most = (1U << shape.widths[i]) - 1;
      tables_.row(table, index)[i] = number(fields[2 + i], 16, kCoefficientNames[i], most);
    }
  }

  SfuTable table_named(std::string_view name) const {
    for (const SfuTable table : kSfuTables) {
      if (shape_of(table).name == name) return table;
    }
    fail(fmt::format("unknown table '{:.20}': expected rcp, rsqrt, sqrt, lg2, ex2 or sin", name));
  }

  std::uint32_t number(std::string_view text, int base, std::string_view what,
                       std::uint32_t most) const {
    std::uint32_t value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value, base);
    if (stop != end) {
      const char* kind = base == 10 ? "decimal" : "bare hexadecimal";
      fail(fmt::format("{} '{:.20}' is not a {} number", what, text, kind));
    }
    if (error != std::errc() || value > most) {
      const std::string limit = base == 10 ? std::to_string(most) : fmt::format("{:x}", most);
      fail(fmt::format("{} {:.20} is too large: this table's limit is {}", what, text, limit));
    }
    return value;
  }

  void require_every_row() {
    for (const SfuTable table : kSfuTables) {
      for (unsigned index = 0; index < shape_of(table).rows; ++index) {
        if (line_of(table, index) != 0) continue;
        fail(fmt::format("the file ends without {} row {}", shape_of(table).name, index));
      }
    }
  }

  unsigned& line_of(SfuTable table, unsigned index) {
    return lines_[static_cast<unsigned>(table)][index];
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError("{}:{}: {}", file_, std::max(line_, 1U), cause);
  }

  std::string file_;
  unsigned line_ = 0;
  SfuTables tables_;
  std::array<std::array<unsigned, SfuTables::kMostRows>, kSfuTables.size()> lines_{};
};

constexpr std::string_view kRomPackage =
    R"(// The contents of sfu_rom. `sfu_fitter fit rtl/sfu` generates this file and sfu_tables.txt.
package sfu_rom_pkg;

  localparam int Rows     = {rows};
  localparam int MostRows = {most_rows};  // in one table

  typedef logic [$clog2(Rows)-1:0] address_t;

  localparam address_t FirstRow [{tables}] = '{{{first_rows}}};  // for each table_e

  localparam sfu_pkg::row_t Coefficients [Rows] = '{{
{lines}  }};

endpackage
)";

// One table's part of that array.
std::string rom_lines(const SfuTables& tables, SfuTable table) {
  constexpr unsigned kRowsInLine = 2;
  const SfuTableShape& shape = shape_of(table);
  std::string text;
  for (unsigned first = 0; first < shape.rows; first += kRowsInLine) {
    text += "   ";
    for (unsigned index = first; index < first + kRowsInLine; ++index) {
      const auto [c0, c1, c2] = tables.row(table, index);
      text += fmt::format(" '{{'h{:07x}, 'h{:05x}, 'h{:03x}}},", c0, c1, c2);
    }
    if (table == kSfuTables.back() && first + kRowsInLine == shape.rows) text.back() = ' ';
    text += fmt::format("  // {} {}\n", shape.name, first);
  }
  return text;
}

}  // namespace

std::shared_ptr<const SfuTables> load_sfu_tables(const std::filesystem::path& file) {
  TableReader reader(file.empty() ? share_dir() / "rtl" / "sfu" / "sfu_tables.txt" : file);
  return std::make_shared<const SfuTables>(reader.read());
}

std::string sfu_tables_text(const SfuTables& tables) {
  std::string text;
  for (const SfuTable table : kSfuTables) {
    for (unsigned index = 0; index < shape_of(table).rows; ++index) {
      const auto [c0, c1, c2] = tables.row(table, index);
      text += fmt::format("{} {} {:07x} {:05x} {:03x}\n", shape_of(table).name, index, c0, c1, c2);
    }
  }
  return text;
}

std::string sfu_rom_source(const SfuTables& tables) {
  std::string lines;
  std::vector<unsigned> first_rows;
  unsigned rows = 0;
  for (const SfuTable table : kSfuTables) {
    first_rows.push_back(rows);
    rows += shape_of(table).rows;
    lines += rom_lines(tables, table);
  }
  return fmt::format(kRomPackage, fmt::arg("rows", rows),
                     fmt::arg("most_rows", SfuTables::kMostRows),
                     fmt::arg("tables", kSfuTables.size()),
                     fmt::arg("first_rows", fmt::join(first_rows, ", ")), fmt::arg("lines", lines));
}

}  // namespace warpglass::golden
