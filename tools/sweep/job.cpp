#include "tools/sweep/job.h"

#include <algorithm>
#include <chrono>
#include <iterator>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/text.h"
#include "tools/sweep/capture.h"
#include "tools/sweep/verdict.h"

namespace warpglass::sweep {
namespace {

namespace fs = std::filesystem;

constexpr int kRecordFormat = 1;
constexpr std::size_t kRecordedBytes = 4096, kExcerptBytes = 64 << 10, kMaxReportBytes = 4 << 20;

std::string with_originals(std::string text, const Job& job) {
  for (const auto& [copy, original] : job.copies) {
    if (original.ends_with('/')) text = replace_all(std::move(text), copy + '/', original);
    text = replace_all(std::move(text), copy, original);
  }
  return text;
}

// The same for a shell's command, in which a name is quoted as its word needs.
std::string command_with_originals(std::string command, const Job& job) {
  for (const std::string& argument : job.arguments) {
    const std::string value = argument.substr(argument.find('=') + 1);
    const std::string original = with_originals(value, job);
    if (original == value) continue;
    command = replace_all(std::move(command), shell_command({value}), shell_command({original}));
  }
  return command;
}

bool is_full(const fs::path& folder) {
  constexpr std::uintmax_t kLeastBytes = 1 << 20;
  std::error_code unknown;  // then it counts as endless
  const fs::space_info room = space(folder, unknown);
  return room.capacity != 0 && room.available < kLeastBytes;
}

fs::path cache_if_any() try {
  return cache_dir();
} catch (const InputError&) {  // not every run needs one
  return {};
}

// It leaves out the files that the plan watches already, Warpglass's own, and the kernel's.
Stamps other_inputs(const Plan& plan, const fs::path& list) {
  const fs::path scratch = list.parent_path();
  const std::vector<fs::path> folders = {plan.records,   scratch,
                                         cache_if_any(), install_dir() / "lib",
                                         share_dir(),    weakly_canonical(share_dir() / "rtl"),
                                         "/proc",        "/sys",
                                         "/dev"};
  const std::string others_scratch = (scratch.parent_path() / "warpglass-").lexically_normal();
  std::error_code absent;
  return opened_files(list, plan.directory, [&](const std::string& file) {
    const auto holds_it = [&](const fs::path& folder) {
      return !folder.empty() && (file + '/').starts_with((folder.lexically_normal() / "").string());
    };
    const bool was_scratch =
        file.starts_with(others_scratch) &&
        !fs::exists(file.substr(0, file.find('/', others_scratch.size())), absent);
    return !was_scratch && !plan.fixed.contains(file) && !plan.named.contains(file) &&
           std::ranges::none_of(folders, holds_it);
  });
}

// An ordered object would take quadratic time to fill.
Cells listed(const Stamps& stamps) { return {stamps.begin(), stamps.end()}; }

Stamps stamps_in(const Cells& list) { return {list.begin(), list.end()}; }

// `timeout` ends the job's whole process group. `setpriv` has it do so when the sweep ends, too.
Ending execute(const Plan& plan, const Job& job) {
  if (!job.refusal.empty()) return {{static_cast<int>(ExitStatus::kBadInput), "", job.refusal}};
  const TemporaryDir scratch;
  const fs::path statistics = scratch.path() / "statistics.json";
  const bool verifies = job.arguments.front() == "verify";
  const fs::path opens = scratch.path() / "opens";
  std::vector<std::string> words = {"setpriv", "--pdeathsig", "TERM", "env"};
  if (!verifies) std::ranges::copy(settings_to_list_opens(opens), std::back_inserter(words));
  words.insert(words.end(), {"timeout", "--kill-after=5", std::to_string(plan.timeout_seconds),
                             install_dir() / "bin" / "warpglass", job.arguments.front(),
                             verifies ? "--json" : "--stats=" + statistics.string()});
  words.insert(words.end(), job.arguments.begin() + 1, job.arguments.end());

  const auto start = std::chrono::steady_clock::now();
  Ending ending{
      run_for_excerpts(words, plan.directory, Excerpt(verifies ? kMaxReportBytes : kRecordedBytes),
                       Excerpt(kExcerptBytes)),
      verifies};
  ending.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  ending.has_own_rtl = std::ranges::any_of(
      job.arguments, [](const std::string& word) { return word.starts_with("--rtl="); });
  ending.is_disk_full =
      is_full(scratch.path()) || is_full(plan.directory) || is_full(cache_if_any());
  if (!verifies) ending.opened = other_inputs(plan, opens);
  if (exists(statistics)) ending.statistics = read_file(statistics);
  return ending;
}

}  // namespace

void Plan::run(const Job& job) const {
  const auto changed = [&](const std::string& file) {
    return (directory / file).lexically_proximate(directory).string() + " changed during the sweep";
  };
  const bool starts = !first_changed(fixed);
  const Ending ending = starts ? execute(*this, job) : Ending{};
  Json row = row_of(ending);
  if (ending.status != 0 && ending.seconds >= timeout_seconds) {
    row["outcome"] = "timeout";
    row["message"] = fmt::format("not done after {} s", timeout_seconds);
  }
  if (const auto file = first_changed(fixed); file || !starts) {
    row = {{"outcome", kLost}, {"message", changed(file.value_or("a file"))}};
  }
  // Whether the program wrote it or the user did, no later sweep may take this row for its own.
  auto touched = job.arguments.front() == "run" ? first_changed(named) : std::nullopt;
  if (!touched) touched = first_changed(ending.opened, directory);
  if (touched && row["message"] == "") row["message"] = changed(*touched);

  for (const auto& [name, value] : row.items()) {
    if (!value.is_string()) continue;
    value = name == "reproduce" ? command_with_originals(value, job) : with_originals(value, job);
  }
  const auto end_of = [&](const std::string& stream) {
    const std::string text = with_originals(stream, job);
    return text.substr(text.size() - std::min(text.size(), kRecordedBytes));
  };
  Json arguments = Json::array();
  for (const std::string& word : job.arguments) arguments.push_back(with_originals(word, job));
  const Json record = {{"format", kRecordFormat},
                       {"arguments", arguments},
                       {"timeout_seconds", timeout_seconds},
                       {"final", row["outcome"] != kLost && !touched},
                       {"opened", listed(ending.opened)},
                       {"row", row},
                       {"output", ending.verifies ? "" : end_of(ending.out)},
                       {"errors", end_of(ending.err)}};
  write_file(records / job.record,
             record.dump(1, ' ', false, Json::error_handler_t::replace) + "\n");
}

std::optional<Result> Plan::result_of(const Job& job) const try {
  const fs::path file = records / job.record;
  if (!exists(file)) return std::nullopt;
  const Json record = Json::parse(read_text(file));
  if (record.at("format") != kRecordFormat) {
    throw InputError("{}: a later Warpglass wrote this record", file.string());
  }
  const Json& row = record.at("row");
  const bool has_longer =
      row.at("outcome") == "timeout" && record.at("timeout_seconds") < timeout_seconds;
  const bool is_stale =
      first_changed(stamps_in(record.value("opened", Cells())), directory).has_value();
  Result result{{}, record.value("final", true) && !has_longer && !is_stale};
  for (const auto& [name, value] : row.items()) {
    result.cells.emplace_back(name, value.is_string() ? value.get<std::string>() : value.dump());
  }
  return result;
} catch (const Json::exception&) {  // as a crash or a full disk leaves it
  return std::nullopt;
}

bool Plan::is_done(const Job& job) const {
  const std::optional<Result> result = result_of(job);
  return result && result->is_final;
}

// CBOR, since a path need not be UTF-8.
void Plan::write(const fs::path& file) const {
  Json list = Json::array();
  for (const Job& job : jobs) {
    list.push_back({{"arguments", job.arguments},
                    {"record", job.record},
                    {"copies", job.copies},
                    {"refusal", job.refusal}});
  }
  std::string bytes;
  Json::to_cbor(Json::array({directory.string(), records.string(), timeout_seconds, list,
                             listed(fixed), listed(named)}),
                bytes);
  write_file(file, bytes);
}

Plan Plan::read(const fs::path& file) try {
  const Json json = Json::from_cbor(read_file(file));
  Plan plan = {
      json.at(0).get<std::string>(),      json.at(1).get<std::string>(),     json.at(2), {},
      stamps_in(json.at(4).get<Cells>()), stamps_in(json.at(5).get<Cells>())};
  for (const Json& job : json.at(3)) {
    plan.jobs.push_back(
        {{}, job.at("arguments"), job.at("record"), job.at("copies"), job.at("refusal")});
  }
  return plan;
} catch (const Json::exception&) {
  throw InputError("{}: this is not the plan of a sweep by this Warpglass", file.string());
}

}  // namespace warpglass::sweep
