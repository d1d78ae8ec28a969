#include "tools/cli/lint.h"

#include <functional>
#include <set>

#include "tb/loader/diagnostics.h"
#include "tb/loader/module_factory.h"
#include "tools/cli/testbed.h"

namespace warpglass::cli {

int lint(const LintRequest& request) {
  const Testbed testbed =
      load_testbed(request.gpu, request.settings, request.rtl_dir, request.units);
  units::Library library(testbed.options);
  const std::vector<units::Design> designs = testbed.designs(named_benches(request.units, testbed));
  announce_users_files(library, designs);

  const auto is_asked_for = [&](const units::Source* source) {
    return source->in_users_folder || request.rtl_dir.empty();
  };
  std::set<const units::Source*> files;
  std::set<std::string> shown;
  for (const units::Design& design : designs) {
    units::SourceList sources = library.rtl().sources().used_by(design.top);
    std::erase_if(sources, std::not_fn(is_asked_for));
    if (sources.empty()) continue;
    files.insert(sources.begin(), sources.end());
    for (const units::Warning& warning : library.rtl().lint(design)) {
      if (!is_asked_for(warning.source) || !shown.insert(warning.key).second) continue;
      fmt::print("{}\n", warning.text);
    }
  }
  const auto count_of = [](std::size_t count, const char* noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
  };
  fmt::print("{} in {}\n", count_of(shown.size(), "warning"), count_of(files.size(), "file"));
  return shown.empty() ? 0 : 1;
}

}  // namespace warpglass::cli
