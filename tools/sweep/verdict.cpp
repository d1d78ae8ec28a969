#include "tools/sweep/verdict.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/support/errors.h"
#include "base/support/lines.h"

namespace warpglass::sweep {
namespace {

constexpr std::size_t kMaxMessageBytes = 1000;
constexpr std::string_view kOwnPrefix = "warpglass: ";
constexpr std::array kNews = {"using ", "verilating ", "your lane changes ",
                              "there are more warnings"};

// The first line that is not news of progress. With `is_ours`, the first of Warpglass's own.
std::string complaint(const std::string& err, bool is_ours = false) {
  for (std::string_view line : split_lines(err)) {
    const bool has_prefix = line.starts_with(kOwnPrefix);
    if (has_prefix) line.remove_prefix(kOwnPrefix.size());
    const auto starts_it = [&](std::string_view words) { return line.starts_with(words); };
    const bool is_news = std::ranges::any_of(kNews, starts_it) ||
                         line.ends_with(" is no part of what is tested") ||
                         (is_ours && (!has_prefix || line.starts_with("warning")));
    if (!is_news && !line.empty()) return std::string(line.substr(0, kMaxMessageBytes));
  }
  return is_ours ? complaint(err) : "";
}

// Empty unless the host, not the work, ended it.
std::string host_trouble(const Ending& ending) {
  for (const int signal : {SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGXCPU, SIGXFSZ}) {
    if (ending.status == 128 + signal)
      return fmt::format("ended from outside: {}", strsignal(signal));
  }
  if (ending.is_disk_full) return "a disk is full";
  std::vector<std::string> signs = {"host is out of memory", "std::bad_alloc", "memory exhausted",
                                    "out of memory allocating", "signal terminated program"};
  for (const int error : {ENOSPC, EDQUOT, EFBIG, ENOMEM, EIO, EAGAIN, EMFILE, ENFILE, ESTALE}) {
    signs.emplace_back(std::strerror(error));
  }
  for (const std::string_view line : split_lines(ending.err)) {
    const auto is_there = [&](const std::string& sign) { return line.find(sign) != line.npos; };
    if (std::ranges::any_of(signs, is_there)) return complaint(std::string(line));
  }
  return "";
}

// Each of these returns the report's verdict, and throws unless the report is whole.
std::string add_run_figures(const Ending& ending, Json& row) {
  const Json statistics = Json::parse(ending.statistics);
  row.update(statistics.at("totals"));
  row.update(statistics.value("counters", Json::object()));
  const bool went_on = statistics.at("outcome") == "ok" && ending.status == 0;
  if (!went_on || !row.contains("host.refused_calls")) return statistics.at("outcome");
  row["message"] = complaint(ending.err);
  return "refused";
}

std::string add_verify_figures(const Ending& ending, Json& row) {
  const Json report = Json::parse(ending.out);
  std::string files, verdict = "ok";
  for (const std::string file : report.at("files")) files += (files.empty() ? "" : "; ") + file;
  if (ending.has_own_rtl) row["files"] = files;
  for (const Json& bench : report.at("benches")) {
    for (const char* key : {"cases", "cycles", "bins_missed"}) {
      row[key] = row.value(key, std::uint64_t{0}) + bench.at(key).get<std::uint64_t>();
    }
    if (bench.at("outcome") == "passed" || verdict != "ok") continue;
    verdict = "wrong_rtl";
    row["message"] = complaint(bench.at("failure").at("message"));
    row["reproduce"] = bench.at("failure").at("reproduce");
  }
  if (verdict != "ok") return verdict;
  if (report.at("outcome") != "passed" || row.at("cases") == 0) return "interrupted";
  if (!ending.has_own_rtl || !files.empty()) return verdict;
  row["message"] = "none of the folder's files was tested";
  return "bad_input";
}

}  // namespace

Json row_of(const Ending& ending) {
  const auto is = [&](ExitStatus status) { return ending.status == static_cast<int>(status); };
  const bool is_ours = ending.verifies || is(ExitStatus::kBadInput) ||
                       is(ExitStatus::kDeviceFault) || is(ExitStatus::kWrongRtl);
  Json row = {{"outcome", ""},
              {"status", ending.status},
              {"seconds", fmt::format("{:.2f}", ending.seconds)},
              {"message", ending.status == 0 ? "" : complaint(ending.err, is_ours)}};
  std::string verdict;  // none without a whole report
  try {
    Json figures = row;
    verdict =
        ending.verifies ? add_verify_figures(ending, figures) : add_run_figures(ending, figures);
    row = figures;
  } catch (const Json::exception&) {
    verdict.clear();
  }

  const bool found_fault = !verdict.empty() && verdict != "ok" && verdict != "interrupted";
  if (found_fault || (verdict == "ok" && ending.status == 0)) {
    row["outcome"] = verdict;
  } else if (const std::string trouble = host_trouble(ending); !trouble.empty()) {
    row["outcome"] = kLost;
    row["message"] = trouble;
  } else if (verdict == "interrupted" || ending.status == 0) {
    row["outcome"] = "interrupted";
    if (ending.status == 0) row["message"] = "it ended with status 0 before its report was whole";
  } else {
    row["outcome"] = is(ExitStatus::kBadInput) && verdict.empty() ? "bad_input" : "failed";
  }
  return row;
}

}  // namespace warpglass::sweep
