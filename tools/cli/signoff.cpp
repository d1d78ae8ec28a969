#include "tools/cli/signoff.h"

#include <algorithm>
#include <cstdio>
#include <map>
#include <mutex>
#include <tuple>

#include "base/support/parallel.h"
#include "tb/benches/sm/sm_runner.h"
#include "tb/loader/module_factory.h"
#include "tb/pins/blocks.h"
#include "tools/cli/testbed.h"
#include "tools/signoff/code_coverage.h"
#include "tools/signoff/mutation.h"
#include "tools/signoff/prover.h"

namespace warpglass::cli {
namespace {

// So many of so many.
struct Score {
  std::size_t good = 0, all = 0;

  void add(bool is_good) { good += is_good ? 1 : 0, ++all; }
  std::string text() const {
    if (all == 0) return "-";
    const std::size_t thousandths = 1000 * good / all;  // rounded down, so that 100% means all
    return fmt::format("{}/{} {:>3}.{}%", good, all, thousandths / 10, thousandths % 10);
  }
};

// `subjects` are proofs or benches.
units::LibraryOptions options_for(const SignoffRequest& request, const auto& subjects) {
  units::LibraryOptions options{.rtl_dir = request.rtl_dir};
  units::Library library(options);
  signoff::add_properties(library);
  std::vector<units::Design> designs;
  designs.reserve(subjects.size());
  for (const auto& subject : subjects) designs.push_back(subject.design);
  announce_users_files(library, designs);
  return options;
}

// No unit uses all that a block can do, so the block's own bench stands by it.
std::vector<std::string> with_their_blocks(const SignoffRequest& request) {
  std::vector<std::string> names = named_benches(request.names);
  units::Library library({.rtl_dir = request.rtl_dir});
  std::vector<std::string> inner_first;  // they are the quickest to kill a mutant
  for (const units::Source* source :
       subjects_of(signoff::suite(names, 1, {}), library.rtl().sources())) {
    for (const units::Token& module : source->declared) {
      const std::string name(module.text);
      const bool is_arithmetic =
          std::ranges::count(units::blocks(), name, &units::ArithmeticBlock::module) != 0;
      if (!is_arithmetic && benches::sm_bench_named(name) == nullptr) continue;
      inner_first.push_back(name);
      std::erase(names, name);
    }
  }
  names.insert(names.begin(), inner_first.begin(), inner_first.end());
  return names;
}

}  // namespace

int prove(const SignoffRequest& request) {
  const std::vector<signoff::Proof> proofs = signoff::named_proofs(request.names);
  const units::LibraryOptions options = options_for(request, proofs);
  bool all_hold = true;
  std::mutex mutex;
  for_each_in_parallel(proofs.size(), [&](std::size_t i) {
    units::Library library(options);
    signoff::add_properties(library);
    const signoff::Verdict verdict = signoff::prove(proofs[i], library);
    const std::lock_guard lock(mutex);
    fmt::print("{}: {}\n", proofs[i].name, verdict.text);
    std::fflush(stdout);
    all_hold &= verdict.holds;
  });
  return static_cast<int>(all_hold ? ExitStatus::kOk : ExitStatus::kWrongRtl);
}

int mutate(const SignoffRequest& request) {
  constexpr unsigned kLanes = 2;  // so that one lane can be mistaken for another
  const std::vector<signoff::Bench> suite =
      signoff::suite(with_their_blocks(request), kLanes, {1, request.cases});
  const std::size_t usual = request.only.empty() ? kUsualMutants : kMostMutants;
  auto [fates, stale] =
      try_mutants(suite, options_for(request, suite),
                  {request.only, request.mutants != 0 ? request.mutants : usual, request.seed});
  for (const std::string& line : stale) fmt::print("listed as equivalent, but gone: {}\n", line);
  std::ranges::sort(fates, {}, [](const signoff::Fate& fate) {
    return std::tie(fate.file, fate.line, fate.name);
  });

  std::map<std::string, Score> kills;
  std::map<std::string, std::size_t> equivalents;
  Score total;
  for (const signoff::Fate& fate : fates) {
    const bool is_excused = fate.equivalent && !fate.killed;
    if (fate.killed == fate.equivalent || request.lists_all) {
      const char* const word = is_excused        ? "equivalent"
                               : !fate.killed    ? "SURVIVED"
                               : fate.equivalent ? "killed, though listed as equivalent"
                                                 : "killed";
      fmt::print("{}, line {} of {}\n", word, fate.line, fate.name);
    }
    equivalents[fate.file] += is_excused ? 1 : 0;
    if (!is_excused) kills[fate.file].add(fate.killed), total.add(fate.killed);
  }
  constexpr auto kRow = "{:<24} {:>18} {:>11}\n";
  fmt::print(kRow, "file", "killed", "equivalent");
  for (const auto& [file, count] : equivalents) fmt::print(kRow, file, kills[file].text(), count);
  fmt::print(kRow, "all", total.text(), fates.size() - total.all);
  constexpr std::size_t kGoalPercent = 98;
  return 100 * total.good >= kGoalPercent * total.all ? 0 : 1;
}

int coverage(const SignoffRequest& request) {
  constexpr std::uint64_t kCases = 100'000;  // counting toggles is slow
  const benches::Plan plan = {request.seed, request.cases != 0 ? request.cases : kCases};
  std::map<std::string, std::array<Score, 2>> scores;  // of lines and of toggles
  std::array<Score, 2> total;
  const std::vector<signoff::Bench> suite = signoff::suite(named_benches(request.names), 1, plan);
  for (const auto& [point, hits] : measure_coverage(suite, options_for(request, suite))) {
    scores[point.file][point.is_toggle ? 1 : 0].add(hits != 0);
    total[point.is_toggle ? 1 : 0].add(hits != 0);
    if (hits != 0 || (point.is_toggle && !request.lists_all)) continue;
    fmt::print("{}:{}: {} never {}\n", point.file, point.line, point.what,
               point.is_toggle ? "toggled" : "ran");
  }
  constexpr auto kRow = "{:<24} {:>18} {:>20}\n";
  fmt::print(kRow, "file", "lines", "toggles");
  for (const auto& [file, both] : scores) fmt::print(kRow, file, both[0].text(), both[1].text());
  fmt::print(kRow, "all", total[0].text(), total[1].text());
  return total[0].good == total[0].all ? 0 : 1;
}

}  // namespace warpglass::cli
