#include "tools/cli/verify_report.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "base/support/text.h"
#include "tb/loader/used_files.h"

namespace warpglass::cli {
namespace {

using Outcome = VerifyReport::Outcome;

std::string name_of(Outcome outcome) {
  return std::array{"passed", "failed", "timeout"}[isa::mode(outcome)];
}

std::string wave_options(Outcome outcome, std::uint64_t cycle) {
  if (outcome != Outcome::kTimeout) return units::wave_options_for_failure(cycle);
  // A clock that hangs never comes back to finish the file, so the window closes before it.
  const std::uint64_t cycles = std::clamp<std::uint64_t>(cycle, 1, 100);
  return fmt::format("--waves failure.fst --waves-from {} --waves-cycles {}",
                     cycle - std::min(cycle, cycles), cycles);
}

}  // namespace

std::string VerifyReport::replay_command(const std::vector<std::string>& arguments,
                                         std::uint64_t seed) const {
  std::vector<std::string> words = {program_invocation_name, "verify"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  const auto option = [&](bool wanted, const std::string& name, const std::string& value) {
    if (wanted) words.insert(words.end(), {name, value});
  };
  option(true, "--seed", std::to_string(seed));
  option(request_.count != 0 && std::ranges::count(arguments, "--vectors") == 0, "--count",
         std::to_string(request_.count));
  option(!request_.gpu.empty(), "--gpu", request_.gpu);
  for (const std::string& setting : request_.settings) option(true, "--set", setting);
  option(!request_.rtl_dir.empty(), "--rtl", request_.rtl_dir);
  for (const unsigned unit : isa::each_bit(request_.approximate_units)) {
    option(true, "--approximate", std::string(isa::kUnitNames[unit]));
  }
  option(request_.timeout_seconds != 0, "--timeout", fmt::format("{}", request_.timeout_seconds));
  return shell_command(words);
}

std::string VerifyReport::summary(const Entry& entry) {
  std::string text = fmt::format("{}: {}, {} cases in {} cycles", entry.name,
                                 name_of(entry.outcome), entry.cases, entry.cycles);
  if (const std::size_t bins = entry.coverage.bin_count(); bins != 0) {
    text += fmt::format(", {} of {} bins hit", bins - entry.coverage.missed_bins().size(), bins);
  }
  return text + "\n" + lockstep::describe_errors(entry.errors);
}

void VerifyReport::add(const Task& task, const benches::Result& result, Outcome outcome,
                       const std::string& why, const std::string& reduced_file) {
  Entry entry = {task.name, outcome, result.seed, result.cases, result.cycles};
  if (outcome != Outcome::kTimeout) entry.coverage = result.coverage;
  if (outcome == Outcome::kPassed) {
    entry.errors = result.errors;
  } else {
    entry.why = why.substr(0, why.find_last_not_of('\n') + 1);
    entry.replay = replay_command(task.arguments, entry.seed);
    entry.waves = entry.replay + " " + wave_options(outcome, entry.cycles);
  }
  if (!reduced_file.empty()) {
    entry.reduced_file = reduced_file;
    entry.reduced_replay = replay_command({task.name, "--vectors", reduced_file}, entry.seed);
  }
  entries_.push_back(entry);
  if (request_.json) return;

  if (entries_.size() > 1 && entry.coverage.bin_count() != 0) fmt::print("\n");
  if (outcome != Outcome::kPassed) {
    fmt::print("{}: FAILED at cycle {}, seed {}\n{}\nto reproduce: {}\nfor waves:    {}\n",
               entry.name, entry.cycles, entry.seed, entry.why, entry.replay, entry.waves);
    if (!reduced_file.empty()) fmt::print("the small one: {}\n", entry.reduced_replay);
  } else if (entry.coverage.bin_count() != 0) {
    fmt::print("{}: functional coverage, seed {}\n{}", entry.name, entry.seed,
               entry.coverage.table());
  }
  fmt::print("{}", summary(entry));
  std::fflush(stdout);
}

std::string VerifyReport::json(Outcome overall) const {
  using Json = nlohmann::ordered_json;
  Json benches = Json::array();
  for (const Entry& entry : entries_) {
    Json bins = Json::array();
    for (const benches::CoverPoint& point : entry.coverage.points()) {
      for (std::size_t bin = 0; bin < point.hits.size(); ++bin) {
        bins.push_back({{"bin", point.bin_name(bin)}, {"hits", point.hits[bin]}});
      }
    }
    Json bench = {{"name", entry.name},   {"outcome", name_of(entry.outcome)},
                  {"cases", entry.cases}, {"cycles", entry.cycles},
                  {"bins", bins.size()},  {"bins_missed", entry.coverage.missed_bins().size()}};
    if (entry.outcome != Outcome::kPassed) {
      bench["failure"] = {{"message", entry.why},
                          {"seed", entry.seed},
                          {"reproduce", entry.replay},
                          {"waves", entry.waves}};
    }
    if (!entry.reduced_file.empty()) {
      bench["failure"]["program"] = {{"file", entry.reduced_file},
                                     {"reproduce", entry.reduced_replay}};
    }
    if (!entry.errors.empty()) bench["counters"] = entry.errors;
    bench["coverage"] = bins;
    benches.push_back(bench);
  }
  const Json all = {{"format", 1},
                    {"gpu", gpu_},
                    {"seed", request_.seed},
                    {"outcome", name_of(overall)},
                    {"files", units::used_files()},
                    {"benches", benches}};
  return all.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

int VerifyReport::finish() const {
  const Outcome worst = std::ranges::max(entries_, {}, &Entry::outcome).outcome;
  if (request_.json) {
    fmt::print("{}", json(worst));
  } else if (entries_.size() > 1) {
    fmt::print("\nsummary\n");
    for (const Entry& entry : entries_) fmt::print("{}", summary(entry));
  }
  if (std::fflush(stdout) != 0) throw InputError("cannot write the report");
  return static_cast<int>(worst == Outcome::kPassed ? ExitStatus::kOk : ExitStatus::kWrongRtl);
}

}  // namespace warpglass::cli
