// Published figures, each with the command that measures it. examples/microbenchmarks/claims.toml
// says what the keys mean.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace warpglass::claims {

using Value = std::variant<double, std::string>;

struct Figure {
  std::string what, published;
  std::string measure, over;  // "KEY: COMMAND"
  double scale = 1;
  std::optional<Value> expected;
  double within_percent = 0;
  std::optional<double> at_least, at_most;
  bool is_checked = true;

  bool is_met_by(const Value& measured) const;
  std::string expectation() const;
};

struct Claim {
  std::string id, title, size, erratum, note;
  std::vector<Figure> figures;
};

// Throws InputError, naming the file and the line.
std::vector<Claim> read_table(const std::filesystem::path& file);

std::string to_text(const Value& value);

}  // namespace warpglass::claims
