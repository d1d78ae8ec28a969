#include "tools/signoff/mutation.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <mutex>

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

// The ROM's rows are generated, and they would outnumber all other mutants.
constexpr std::string_view kGeneratedModule = "sfu_rom_pkg";

bool is_called(const units::Source& source, const std::string& name) {
  return source.declares(name) || source.path.filename() == std::filesystem::path(name).filename();
}

// The files whose mutants are wanted.
units::SourceList chosen_files(const std::vector<Bench>& suite, const units::SourceTree& tree,
                               const std::vector<std::string>& names) {
  units::SourceList all = subjects_of(suite, tree);
  std::erase_if(all, [](const units::Source* each) {
    return each->declares(kGeneratedModule) || each->name.ends_with("_harness.sv");
  });
  if (names.empty()) return all;
  units::SourceList chosen;
  std::vector<std::string> known;
  for (const units::Source* source : all) known.push_back(source->path.stem());
  for (const std::string& name : names) {
    const auto file = std::ranges::find_if(all, [&](auto* each) { return is_called(*each, name); });
    if (file == all.end()) {
      throw InputError("--only: these units have no file or module {:?}; the nearest is {}", name,
                       nearest(name, known));
    }
    chosen.push_back(*file);
  }
  return chosen;
}

// They are drawn by a hash of their names, so an edit to the RTL leaves most of the draw alone.
std::vector<Mutant> draw_mutants(const std::vector<Mutant>& all, const Draw& draw) {
  std::map<std::string, const Mutant*> by_lot;
  for (const Mutant& mutant : all) {
    by_lot.emplace(digest(digest(fmt::format("{} {}", draw.seed, mutant.name))), &mutant);
  }
  std::vector<Mutant> drawn;
  for (const auto& [lot, mutant] : by_lot) {
    if (drawn.size() < draw.count) drawn.push_back(*mutant);
  }
  return drawn;
}

void run_mutant(const Bench& bench, units::LibraryOptions options, unsigned number) {
  options.mutant = number;
  units::Library library(options);
  bench.run(library);
}

}  // namespace

Campaign try_mutants(const std::vector<Bench>& suite, const units::LibraryOptions& options,
                     const Draw& draw) {
  units::Library plain(options);
  const units::SourceTree& tree = plain.rtl().sources();
  const units::SourceList sources = sources_of(suite, tree);
  const units::SourceList chosen = chosen_files(suite, tree, draw.files);
  const std::string reasons = read_text(share_dir() / "signoff" / "mutants.txt");
  const std::vector<std::string_view> equivalents = split_lines(reasons);

  Campaign campaign;
  std::vector<Mutant> all;
  for (const WorkingCode& code : find_working_code(sources)) {
    if (std::ranges::count(chosen, code.source) == 0) continue;
    std::ranges::move(find_mutants(code), std::back_inserter(all));
    for (const std::string_view line : equivalents) {
      if (!code.source->is_users && line.starts_with(code.source->name + ':') &&
          std::ranges::count(all, line, &Mutant::name) == 0) {
        campaign.stale.emplace_back(line);
      }
    }
  }
  const std::vector<Mutant> mutants = draw_mutants(all, draw);
  std::vector<Fate>& fates = campaign.fates;
  for (const Mutant& mutant : mutants) {
    fates.push_back({mutant.name, mutant.source->path.filename(), mutant.line, false,
                     std::ranges::count(equivalents, mutant.name) != 0});
  }

  const auto living_in = [&](const Bench& bench) {
    const units::SourceList used = tree.used_by(bench.design.top);
    std::vector<unsigned> numbers;
    for (std::size_t i = 0; i < mutants.size(); ++i) {
      if (!fates[i].killed && std::ranges::count(used, mutants[i].source) != 0) {
        numbers.push_back(i + 1);
      }
    }
    return numbers;
  };
  // One bench's top may lie inside another's, where it must not have the port.
  std::map<std::string, units::LibraryOptions> mutated;
  for (const Bench& bench : suite) {
    auto& files = mutated.try_emplace(bench.design.top, options).first->second.mutated_files;
    for (const units::Source* source : sources) {
      files[source->name] = with_mutants(*source, mutants, bench.design.top);
    }
  }
  for_each_in_parallel(suite.size(), [&](std::size_t i) {
    const units::Design& design = suite[i].design;
    if (!living_in(suite[i]).empty()) units::Library(mutated.at(design.top)).prepare({&design, 1});
  });

  ProgressLine progress;
  std::mutex progress_mutex;
  for (const Bench& bench : suite) {
    std::vector<unsigned> numbers = living_in(bench);
    if (numbers.empty()) continue;
    numbers.insert(numbers.begin(), 0);  // which must pass, or a kill would mean nothing
    for_each_in_parallel(numbers.size(), [&](std::size_t i) {
      if (const std::lock_guard lock(progress_mutex); progress.due()) {
        progress.show(fmt::format("{}: mutant {} of {}", bench.design.top, i, numbers.size() - 1));
      }
      try {
        run_mutant(bench, mutated.at(bench.design.top), numbers[i]);
      } catch (const RtlError& error) {
        if (numbers[i] == 0) throw RtlError("with no mutant on, {}", error.what());
        fates[numbers[i] - 1].killed = true;
      }
    });
  }
  return campaign;
}

}  // namespace warpglass::signoff
