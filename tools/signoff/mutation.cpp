#include "tools/signoff/mutation.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/lines.h"
#include "base/support/parallel.h"
#include "base/support/progress.h"
#include "base/support/text.h"
#include "tb/loader/module_factory.h"
#include "tools/signoff/mutants.h"

namespace warpglass::signoff {
namespace {

// The ROM is generated, and its constants would outnumber all other mutants.
constexpr std::string_view kGeneratedModule = "sfu_rom";

// They are drawn by a hash of their names, so an edit to the RTL leaves most of the draw alone.
std::vector<Mutant> draw_mutants(const std::set<const units::Source*>& sources, std::size_t count,
                                 std::uint64_t seed) {
  std::map<std::string, Mutant> by_lot;
  for (const units::Source* source : sources) {
    if (source->declares(kGeneratedModule)) continue;
    for (Mutant& mutant : find_mutants(*source)) {
      const std::string lot = digest(digest(fmt::format("{} {}", seed, mutant.name)));
      by_lot.emplace(lot, std::move(mutant));
    }
  }
  std::vector<Mutant> drawn;
  for (const auto& [lot, mutant] : by_lot) {
    if (drawn.size() < count) drawn.push_back(mutant);
  }
  return drawn;
}

void run_mutant(const Bench& bench, units::LibraryOptions options, unsigned number) {
  options.mutant = number;
  units::Library library(options);
  bench.run(library);
}

}  // namespace

std::vector<Fate> try_mutants(const std::vector<Bench>& suite, units::LibraryOptions options,
                              std::size_t count, std::uint64_t seed) {
  units::Library plain(options);
  units::SourceTree& tree = plain.rtl().sources();
  std::set<const units::Source*> sources;
  std::vector<units::Design> designs;
  for (const Bench& bench : suite) {
    designs.push_back(bench.design);
    for (const units::Source* source : tree.used_by(bench.design.top)) sources.insert(source);
  }
  sources.insert(tree.used_by("isa_pkg").back());

  const std::vector<Mutant> mutants = draw_mutants(sources, count, seed);
  for (const units::Source* source : sources) {
    options.mutated_files[source->name] = with_mutants(*source, mutants);
  }
  units::Library(options).prepare(designs);

  const std::string reasons = read_text(share_dir() / "signoff" / "mutants.txt");
  const std::vector<std::string_view> equivalents = split_lines(reasons);
  std::vector<Fate> fates;
  for (const Mutant& mutant : mutants) {
    fates.push_back({mutant.name, mutant.source->path.filename(), mutant.line, false,
                     std::ranges::count(equivalents, mutant.name) != 0});
  }

  ProgressLine progress;
  std::mutex progress_mutex;
  for (const Bench& bench : suite) {
    const units::SourceList used = tree.used_by(bench.design.top);
    std::vector<unsigned> numbers = {0};  // which must pass, or a kill would mean nothing
    for (std::size_t i = 0; i < mutants.size(); ++i) {
      if (!fates[i].killed && std::ranges::count(used, mutants[i].source) != 0) {
        numbers.push_back(i + 1);
      }
    }
    for_each_in_parallel(numbers.size(), [&](std::size_t i) {
      if (const std::lock_guard lock(progress_mutex); progress.due()) {
        progress.show(fmt::format("{}: mutant {} of {}", bench.design.top, i, numbers.size() - 1));
      }
      try {
        run_mutant(bench, options, numbers[i]);
      } catch (const RtlError& error) {
        if (numbers[i] == 0) throw RtlError("with no mutant on, {}", error.what());
        fates[numbers[i] - 1].killed = true;
      }
    });
  }
  return fates;
}

}  // namespace warpglass::signoff
