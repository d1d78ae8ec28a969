#include "sw/sweep/job.h"

#include <chrono>
#include <nlohmann/json.hpp>

#include "sw/support/errors.h"
#include "sw/support/files.h"
#include "sw/support/lines.h"
#include "sw/support/process.h"

namespace warpglass::sweep {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int kRecordFormat = 1;

std::string text_of(const Json& json) {
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

// A run that was cut short may have left nothing.
Json parse_or_empty(const std::string& text) {
  const Json json = Json::parse(text, nullptr, false);
  return json.is_object() ? json : Json::object();
}

// The first line of standard error that is not news of progress.
std::string complaint(const std::string& err) {
  for (std::string_view line : split_lines(err)) {
    if (line.starts_with("warpglass: ")) line.remove_prefix(line.find(' ') + 1);
    const bool is_news = line.starts_with("using ") || line.starts_with("verilating ");
    if (!is_news && !line.empty()) return std::string(line);
  }
  return "";
}

void add_run_figures(const Json& statistics, Json& row) {
  if (statistics.value("outcome", "ok") != "ok") row["outcome"] = statistics["outcome"];
  row.update(statistics.value("totals", Json::object()));
  row.update(statistics.value("counters", Json::object()));
}

void add_verify_figures(const Json& report, Json& row) {
  for (const Json& bench : report.value("benches", Json::array())) {
    for (const char* key : {"cases", "cycles", "bins_missed"}) {
      row[key] = row.value(key, std::uint64_t{0}) + bench[key].get<std::uint64_t>();
    }
    if (!bench.contains("failure") || row.contains("reproduce")) continue;
    row["outcome"] = "wrong_rtl";
    row["message"] = complaint(bench["failure"]["message"]);
    row["reproduce"] = bench["failure"]["reproduce"];
  }
}

}  // namespace

// `timeout` ends the job's whole process group. `setpriv` has it do so when the sweep ends, too.
void Plan::run(const Job& job) const {
  const TemporaryDir scratch;
  const fs::path statistics = scratch.path() / "statistics.json";
  const bool verifies = job.arguments.front() == "verify";
  Command command{{"setpriv", "--pdeathsig", "TERM", "timeout", "--kill-after=5",
                   std::to_string(timeout_seconds), install_dir() / "bin" / "warpglass",
                   job.arguments.front(), verifies ? "--json" : "--stats=" + statistics.string()},
                  {},
                  directory};
  command.arguments.insert(command.arguments.end(), job.arguments.begin() + 1, job.arguments.end());

  const auto start = std::chrono::steady_clock::now();
  ProcessResult result;
  try {
    result = run_process(command);
  } catch (const InputError& error) {  // such as a flood of output
    result = {static_cast<int>(error.status()), "", error.what()};
  }
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;

  const bool is_bad_input = result.status == static_cast<int>(ExitStatus::kBadInput);
  Json row = {{"outcome", result.status == 0 ? "ok"
                          : is_bad_input     ? "bad_input"
                                             : "failed"},
              {"status", result.status},
              {"seconds", fmt::format("{:.2f}", time.count())},
              {"message", result.status == 0 ? "" : complaint(result.err)}};
  if (verifies) add_verify_figures(parse_or_empty(result.out), row);
  if (exists(statistics)) add_run_figures(parse_or_empty(read_file(statistics)), row);
  if (result.status != 0 && time.count() >= timeout_seconds) {
    row["outcome"] = "timeout";
    row["message"] = fmt::format("not done after {} s", timeout_seconds);
  }
  constexpr std::size_t kKeptBytes = 4096;
  const auto end_of = [&](const std::string& text) {
    return text.substr(text.size() - std::min(text.size(), kKeptBytes));
  };
  write_file(records / job.record, text_of({{"format", kRecordFormat},
                                            {"arguments", job.arguments},
                                            {"timeout_seconds", timeout_seconds},
                                            {"row", row},
                                            {"output", verifies ? "" : end_of(result.out)},
                                            {"errors", end_of(result.err)}}));
}

std::optional<Cells> Plan::result_of(const Job& job) const {
  const fs::path file = records / job.record;
  if (!exists(file)) return std::nullopt;
  try {
    const Json record = Json::parse(read_text(file));
    if (record.at("format") != kRecordFormat) {
      throw InputError("{}: a later Warpglass wrote this record", file.string());
    }
    const Json& row = record.at("row");
    if (row.at("outcome") == "timeout" && record.at("timeout_seconds") < timeout_seconds) return {};
    Cells cells;
    for (const auto& [name, value] : row.items()) {
      cells.emplace_back(name, value.is_string() ? value.get<std::string>() : value.dump());
    }
    return cells;
  } catch (const Json::exception& error) {
    throw InputError("{}: delete this damaged record to run it again: {}", file.string(),
                     error.what());
  }
}

// CBOR, since a path need not be UTF-8.
void Plan::write(const fs::path& file) const {
  Json list = Json::array();
  for (const Job& job : jobs)
    list.push_back({{"arguments", job.arguments}, {"record", job.record}});
  std::string bytes;
  Json::to_cbor(Json::array({directory.string(), records.string(), timeout_seconds, list}), bytes);
  write_file(file, bytes);
}

Plan Plan::read(const fs::path& file) try {
  const Json json = Json::from_cbor(read_file(file));
  Plan plan = {json.at(0).get<std::string>(), json.at(1).get<std::string>(), json.at(2)};
  for (const Json& job : json.at(3))
    plan.jobs.push_back({{}, job.at("arguments"), job.at("record")});
  return plan;
} catch (const Json::exception&) {
  throw InputError("{}: this is not the plan of a sweep", file.string());
}

}  // namespace warpglass::sweep
