// sfu_fitter: makes the SFU's coefficients from the functions' definitions, and measures them.
#include <fmt/core.h>

#include <cstdio>
#include <filesystem>
#include <string_view>
#include <vector>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "tools/fitter/accuracy.h"
#include "tools/fitter/fit.h"

namespace warpglass::fitter {
namespace {

constexpr std::string_view kUsage = R"(usage:
  sfu_fitter fit DIR        fit every table, and write DIR/sfu_tables.txt and DIR/sfu_rom_pkg.sv
  sfu_fitter errors [FILE]  sweep every function, with the project's tables or those in FILE
)";

void fit(const std::filesystem::path& folder) {
  if (!std::filesystem::is_directory(folder))
    throw InputError("{}: no such folder", folder.string());
  golden::SfuTables tables;
  for (const golden::SfuTable table : golden::kSfuTables) {
    const golden::SfuTableShape& shape = shape_of(table);
    fmt::print(stderr, "fitting the {} rows of {}\n", shape.rows, shape.name);
    for (unsigned row = 0; row < shape.rows; ++row) tables.row(table, row) = fit_row(table, row);
  }
  write_file(folder / "sfu_tables.txt", sfu_tables_text(tables));
  write_file(folder / "sfu_rom_pkg.sv", sfu_rom_source(tables));
}

void print_errors(const std::filesystem::path& file) {
  const auto tables = golden::load_sfu_tables(file);
  constexpr std::string_view kRow = "{:<10} {:<20} {:<30} {}{}\n";
  fmt::print(kRow, "function", "operands", "worst error", "PTX's bound", "");
  for (const Sweep& sweep : sweeps()) {
    const double error = worst_error(*tables, sweep);
    fmt::print(kRow, sweep.name, fmt::format("{:.4g} to {:.4g}", sweep.first, sweep.end),
               describe_error(sweep.measure, error), describe_error(sweep.measure, sweep.bound),
               error <= sweep.bound ? "" : " (exceeded)");
    std::fflush(stdout);
  }
}

ExitStatus run(const std::vector<std::string_view>& words) {
  if (words.size() == 2 && words[0] == "fit") {
    fit(words[1]);
  } else if (!words.empty() && words.size() <= 2 && words[0] == "errors") {
    print_errors(words.size() == 2 ? words[1] : "");
  } else if (words.size() == 1 && (words[0] == "--help" || words[0] == "-h")) {
    fmt::print("{}", kUsage);
  } else {
    fmt::print(stderr, "{}", kUsage);
    return ExitStatus::kBadInput;
  }
  return ExitStatus::kOk;
}

}  // namespace
}  // namespace warpglass::fitter

int main(int argc, char** argv) {
  try {
    return static_cast<int>(warpglass::fitter::run({argv + 1, argv + argc}));
  } catch (const warpglass::Error& error) {
    fmt::print(stderr, "sfu_fitter: {}\n", error.what());
    return static_cast<int>(error.status());
  }
}
