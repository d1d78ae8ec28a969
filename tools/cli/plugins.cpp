#include "tools/cli/plugins.h"

#include <iomanip>
#include <sstream>

#include "base/support/cache.h"
#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/lines.h"
#include "base/support/outputs.h"
#include "base/support/process.h"
#include "base/support/text.h"

namespace warpglass::cli {
namespace {

namespace fs = std::filesystem;

const std::vector<std::string> kPluginCommand = {WARPGLASS_PLUGIN_COMPILER, "-std=c++20", "-O2",
                                                 "-fPIC"};

std::string compile_plugin(const fs::path& source, const std::vector<std::string>& more) {
  Command command{kPluginCommand};
  command.arguments.insert(command.arguments.end(), more.begin(), more.end());
  const ProcessResult result = run_process(command);
  if (result.status != 0) throw InputError("{}: cannot compile:\n{}", source.string(), result.err);
  return result.out;
}

// The preprocessor writes `# 1 "FILE" 1` as it enters a header, and more flags for the system's.
void note_plugin_headers(const std::string& preprocessed) {
  for (const std::string_view line : split_lines(preprocessed)) {
    if (!line.starts_with("# 1 \"") || !line.ends_with("\" 1")) continue;
    std::string header;
    std::istringstream(std::string(line.substr(4))) >> std::quoted(header);
    note_input(header);
  }
}

}  // namespace

fs::path plugin_library(const fs::path& file) {
  if (read_file(file).starts_with("\177ELF")) return fs::absolute(file);
  // This text holds the source and every header. It is what is compiled, since they may change.
  const std::string text =
      compile_plugin(file, {"-I", share_dir() / "headers", "-E", "-xc++", fs::absolute(file)});
  note_plugin_headers(text);
  const fs::path folder =
      cache_dir() / "plugins" /
      digest(shell_command(kPluginCommand) + compile_plugin(file, {"--version"}) + text);
  fs::path library = folder / file.filename().replace_extension(".so");
  if (!fs::exists(library)) {
    fs::create_directories(folder);
    const TemporaryDir draft(folder);
    write_file(draft.path() / "text.ii", text);
    compile_plugin(file, {draft.path() / "text.ii", "-shared", "-o", draft.path() / "draft"});
    fs::rename(draft.path() / "draft", library);
    trim_cache();
  }
  note_cache_use(folder);
  return library;
}

}  // namespace warpglass::cli
