#include "tools/claims/meter.h"

#include <nlohmann/json.hpp>
#include <sstream>

#include "base/support/errors.h"
#include "base/support/text.h"

namespace warpglass::claims {
namespace {

constexpr const char* kStatsFile = "stats.json";

std::optional<Value> from_statistics(const std::filesystem::path& file, const std::string& key) {
  if (!exists(file)) return std::nullopt;
  const auto all = nlohmann::json::parse(read_file(file)).flatten();
  const auto found = all.find(key);
  if (found == all.end()) return std::nullopt;
  return found->is_number() ? Value(found->get<double>()) : Value(found->get<std::string>());
}

std::optional<Value> from_output(const std::string& output, const std::string& key) {
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string name;
    if (double number = 0; words >> name >> number && name == key) return number;
  }
  return std::nullopt;
}

}  // namespace

Value Meter::measure(const Figure& figure) {
  Value value = read(figure.measure);
  const Value divisor = figure.over.empty() ? Value(1.0) : read(figure.over);
  if (std::holds_alternative<double>(value) && std::holds_alternative<double>(divisor)) {
    return figure.scale * std::get<double>(value) / std::get<double>(divisor);
  }
  if (figure.over.empty()) return value;
  return value == divisor ? "same" : "different";
}

Value Meter::read(const std::string& quantity) {
  const std::size_t colon = quantity.find(": ");
  const std::string key = quantity.substr(0, colon), command = quantity.substr(colon + 2);
  if (const std::size_t minus = key.find(" - "); minus != std::string::npos) {
    const Value first = read(key.substr(0, minus) + ": " + command);
    const Value second = read(quantity.substr(minus + 3));
    if (first.index() + second.index() != 0) throw InputError("{}: only numbers subtract", key);
    return std::get<double>(first) - std::get<double>(second);
  }
  const auto& [result, outputs] = run(command);
  std::optional<Value> value;
  if (result.status == 0 || key == "/outcome") {
    value = key.starts_with('/')   ? from_statistics(outputs / kStatsFile, key)
            : key.starts_with('@') ? digest(read_file(outputs / key.substr(1)))
                                   : from_output(result.out, key);
  }
  if (value) return *value;
  throw InputError("`warpglass {}` gave no {}, and status {}\n{}", command, key, result.status,
                   result.err);
}

const Meter::Run& Meter::run(const std::string& command) {
  if (const auto found = runs_.find(command); found != runs_.end()) return found->second;
  const std::filesystem::path outputs = scratch_.path() / std::to_string(runs_.size());
  create_directories(outputs);
  std::istringstream words(command);
  std::string word;
  words >> word;
  Command process{{install_dir() / "bin" / "warpglass", word, "--engine", "model", "--stats",
                   outputs / kStatsFile},
                  {},
                  folder_};
  for (const std::string& setting : settings_) process.arguments.push_back("--set=" + setting);
  while (words >> word) {
    if (const std::size_t at = word.find('@'); at != std::string::npos) {
      word.replace(at, 1, outputs / "");
    }
    process.arguments.push_back(word);
  }
  return runs_[command] = {run_process(process), outputs};
}

}  // namespace warpglass::claims
