#include "tools/signoff/code_coverage.h"

#include <algorithm>
#include <mutex>
#include <sstream>

#include "base/support/files.h"
#include "base/support/lines.h"
#include "base/support/parallel.h"
#include "tb/loader/module_factory.h"
#include "tb/loader/sources.h"
#include "tools/signoff/probes.h"

namespace warpglass::signoff {
namespace {

// The lines of a block are written as in "12-14,17".
bool is_hidden(const Probes& probes, const std::string& file, const std::string& lines) {
  std::istringstream ranges(lines);
  for (unsigned first = 0; ranges >> first; ranges.ignore()) {
    unsigned last = first;
    if (ranges.peek() == '-') ranges.ignore() >> last;
    for (unsigned line = first; line <= last; ++line) {
      if (probes.hides(file, line)) return true;
    }
  }
  return false;
}

// A record is "C '", its fields, "' " and the count. A field is \1, a name, \2 and a value.
void add_records(std::string_view text, const units::SourceList& sources, const Probes& probes,
                 Hits& hits) {
  for (const std::string_view record : split_lines(text)) {
    if (!record.starts_with("C '")) continue;
    const std::size_t end = record.rfind('\'');
    const auto field = [&](const std::string& name) {
      const std::size_t key = record.find('\1' + name + '\2'), start = key + name.size() + 2;
      if (key == std::string_view::npos) return std::string();
      return std::string(record.substr(start, std::min(record.find('\1', start), end) - start));
    };
    const auto source = std::ranges::find(sources, field("f"), &units::Source::name);
    if (source == sources.end()) continue;  // it is one of Verilator's own
    if ((*source)->name.ends_with("_harness.sv")) continue;
    const CodePoint point = {(*source)->path.filename(), unsigned(std::stoul(field("l"))),
                             unsigned(std::stoul(field("n"))),
                             field("page").starts_with("v_toggle"), field("o")};
    if (!point.is_toggle && is_hidden(probes, point.file, field("S"))) continue;
    hits[point] += std::stoull(std::string(record.substr(end + 1)));
  }
}

}  // namespace

Hits measure_coverage(const std::vector<Bench>& suite, units::LibraryOptions options) {
  units::Library plain(options);
  units::SourceList sources = subjects_of(suite, plain.rtl().sources());
  const units::Source* const home_of_probes = plain.rtl().sources().used_by("isa_pkg").back();
  if (std::ranges::count(sources, home_of_probes) == 0) sources.push_back(home_of_probes);
  const Probes probes(sources, options.mutated_files);
  Hits hits;
  std::mutex mutex;
  for_each_in_parallel(suite.size(), [&](std::size_t i) {
    const TemporaryDir folder;
    units::LibraryOptions counting = options;
    counting.coverage_dir = folder.path();
    units::Library library(counting);
    suite[i].run(library);

    const std::lock_guard lock(mutex);
    for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
      add_records(read_file(file), sources, probes, hits);
    }
  });
  return probes.moved_home(hits);
}

}  // namespace warpglass::signoff
