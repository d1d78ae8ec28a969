// Reads and writes the SFU's coefficients.
#include "tb/golden/sfu_tables.h"

#include <cctype>
#include <charconv>
#include <iterator>
#include <sstream>
#include <vector>

#include "base/support/errors.h"
#include "base/support/files.h"

namespace warpglass::golden {
namespace {

constexpr std::size_t kMaxTableFileBytes = 1 << 20;  // a clean file has 15 KB

class TableReader {
 public:
  explicit TableReader(const std::filesystem::path& file) : file_(file.string()) {}

  SfuTables read() {
    std::istringstream text(read_text(file_, kMaxTableFileBytes));
    for (std::string line; std::getline(text, line);) {
      ++line_;
      std::istringstream words(line);
      const std::vector<std::string> fields(std::istream_iterator<std::string>(words), {});
      if (!fields.empty()) read_row(fields);
    }
    require_every_row();
    return tables_;
  }

 private:
  void read_row(const std::vector<std::string>& fields) {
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
      tables_.row(table, index)[i] = number(fields[2 + i], 16, fmt::format("C{}", i), most);
    }
  }

  SfuTable table_named(const std::string& name) const {
    for (const SfuTable table : kSfuTables) {
      if (shape_of(table).name == name) return table;
    }
    fail(fmt::format("unknown table '{:.20}': expected rcp, rsqrt, sqrt, lg2, ex2 or sin", name));
  }

  std::uint32_t number(const std::string& text, int base, const std::string& what,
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

constexpr std::string_view kRomHead =
    R"(// The SFU's coefficient ROM: one row (C0, C1, C2) for each segment of each function.
// Latency 1. sfu_interpolate says how a row is used.
// Generated: `sfu_fitter fit rtl/sfu` writes this file and sfu_tables.txt. tools/fitter is its source.
module sfu_rom (
  input  logic            clk_i,
  input  logic            read_i,
  input  sfu_pkg::table_e table_i,
  input  logic [6:0]      index_i,
  output sfu_pkg::row_t   row_o
);
  always_ff @(posedge clk_i) if (read_i) begin
    case (table_i)
)";

constexpr std::string_view kRomTail = R"(    endcase
  end
endmodule
)";

// A case statement with every row of one table.
std::string rom_rows(const SfuTables& tables, SfuTable table) {
  const SfuTableShape& shape = shape_of(table);
  const unsigned index_bits = std::countr_zero(shape.rows);
  const std::string name =
      fmt::format("Table{:c}{}", std::toupper(shape.name[0]), shape.name.substr(1));
  const std::string rows = fmt::format("case (index_i[{}:0])", index_bits - 1);
  std::string text = table == kSfuTables.back()
                         ? fmt::format("      default: {}  // {}\n", rows, name)
                         : fmt::format("      sfu_pkg::{}: {}\n", name, rows);
  for (unsigned index = 0; index < shape.rows; ++index) {
    const auto [c0, c1, c2] = tables.row(table, index);
    text += fmt::format("        {:<7} row_o <= {{26'h{:07x}, 17'h{:05x}, 11'h{:03x}}};\n",
                        fmt::format("{}'d{}:", index_bits, index), c0, c1, c2);
  }
  return text + "      endcase\n";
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
  std::string text(kRomHead);
  for (const SfuTable table : kSfuTables) text += rom_rows(tables, table);
  return text.append(kRomTail);
}

}  // namespace warpglass::golden
