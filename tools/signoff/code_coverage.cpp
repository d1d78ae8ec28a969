#include "tools/signoff/code_coverage.h"

#include <algorithm>
#include <mutex>

#include "base/support/files.h"
#include "base/support/lines.h"
#include "base/support/parallel.h"
#include "tb/loader/module_factory.h"
#include "tb/loader/sources.h"

namespace warpglass::signoff {
namespace {

// A record is "C '", its fields, "' " and the count. A field is \1, a name, \2 and a value.
void add_records(std::string_view text, const units::SourceList& sources,
                 std::map<CodePoint, std::uint64_t>& hits) {
  for (const std::string_view record : split_lines(text)) {
    if (!record.starts_with("C '")) continue;
    const std::size_t end = record.rfind('\'');
    const auto field = [&](const std::string& name) {
      const std::size_t start = record.find('\1' + name + '\2') + name.size() + 2;
      return std::string(record.substr(start, std::min(record.find('\1', start), end) - start));
    };
    const auto source = std::ranges::find(sources, field("f"), &units::Source::name);
    if (source == sources.end()) continue;  // it is one of Verilator's own
    const CodePoint point = {(*source)->path.filename(), unsigned(std::stoul(field("l"))),
                             unsigned(std::stoul(field("n"))),
                             field("page").starts_with("v_toggle"), field("o")};
    hits[point] += std::stoull(std::string(record.substr(end + 1)));
  }
}

}  // namespace

std::map<CodePoint, std::uint64_t> measure_coverage(const std::vector<Bench>& suite,
                                                    const units::LibraryOptions& options) {
  std::map<CodePoint, std::uint64_t> hits;
  std::mutex mutex;
  for_each_in_parallel(suite.size(), [&](std::size_t i) {
    const TemporaryDir folder;
    units::LibraryOptions counting = options;
    counting.coverage_dir = folder.path();
    units::Library library(counting);
    suite[i].run(library);

    const units::SourceList sources = library.rtl().sources().used_by(suite[i].design.top);
    const std::lock_guard lock(mutex);
    for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
      add_records(read_file(file), sources, hits);
    }
  });
  return hits;
}

}  // namespace warpglass::signoff
