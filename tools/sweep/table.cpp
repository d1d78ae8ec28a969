#include "tools/sweep/table.h"

#include <algorithm>

namespace warpglass::sweep {
namespace {

// A spreadsheet would take text that starts in one of these ways for a formula.
std::string csv_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

std::string Row::operator[](const std::string& column) const {
  for (const Cells* cells : {&labels, &results}) {
    const auto found = std::ranges::find(*cells, column, &Cells::value_type::first);
    if (found != cells->end()) return found->second;
  }
  return "";
}

std::string to_csv(const std::vector<Row>& rows) {
  std::vector<std::string> columns;
  for (const auto part : {&Row::labels, &Row::results}) {
    for (const Row& row : rows) {
      for (const auto& [name, text] : row.*part) {
        if (std::ranges::find(columns, name) == columns.end()) columns.push_back(name);
      }
    }
  }
  std::string csv;
  const auto add_line = [&](auto text_of) {
    for (const std::string& column : columns) csv += csv_cell(text_of(column)) + ',';
    csv.back() = '\n';
  };
  add_line([](const std::string& column) { return column; });
  for (const Row& row : rows) add_line([&](const std::string& column) { return row[column]; });
  return csv;
}

}  // namespace warpglass::sweep
