#include "tools/cli/run_outputs.h"

#include <algorithm>

#include "base/support/output_file.h"
#include "base/support/outputs.h"
#include "base/support/text.h"
#include "sc_models/chip/config.h"
#include "tools/cli/toolchain.h"

namespace warpglass::cli {
namespace {

namespace fs = std::filesystem;

// A forgotten value, as in `--stats main.cu util.cu`, names a source that nothing then reads.
void check_is_no_source(const fs::path& file, std::string_view option) {
  static const Strings kOtherSources = {".cuh", ".h",   ".hpp", ".sv",   ".v",   ".obj",
                                        ".mtl", ".vsh", ".psh", ".toml", ".sass"};
  const std::string extension = lower_case(file.extension().string());
  if ((is_source(file) || std::ranges::count(kOtherSources, extension) != 0) && fs::exists(file)) {
    throw InputError("{} {}: this would overwrite a source file; choose another name", option,
                     file.string());
  }
}

// Whatever they name, by themselves or after `=`, the program may well read.
void note_arguments(const Strings& arguments) {
  for (const std::string& argument : arguments) {
    note_input(argument);
    note_input(argument.substr(argument.find('=') + 1));
  }
}

}  // namespace

void claim_outputs(const RunRequest& request) {
  const chip::Options& options = request.options;
  note_input(chip::load_config(options.gpu, options.settings).sfu_tables);
  note_arguments(request.arguments);
  for (const auto& [file, option] : {std::pair(fs::path(request.stats_file), "--stats"),
                                     {request.watch.page_file, "--report"},
                                     {request.watch.trace_file, "--trace"},
                                     {options.l2_trace, "--l2-trace"}}) {
    if (file.empty()) continue;
    check_is_no_source(file, option);
    claim_output(file, option);
  }
  check_is_no_source(options.waves.file, "--waves");
  units::claim_outputs(options.waves);
}

bool discard_unfinished(const RunRequest& request, pid_t program) {
  bool any = false;
  for (const fs::path& file :
       {request.watch.trace_file, request.options.l2_trace, request.options.waves.file}) {
    if (file.empty() || !discard_draft(file, program)) continue;
    fmt::print(stderr,
               "warpglass: {} was not written: the program ended without its exit handlers\n",
               file.string());
    any = true;
  }
  return any;
}

}  // namespace warpglass::cli
