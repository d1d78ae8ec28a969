#include "sw/cli/plugins.h"

#include "sw/support/cache.h"
#include "sw/support/errors.h"
#include "sw/support/files.h"
#include "sw/support/process.h"
#include "sw/support/text.h"

namespace warpglass::cli {
namespace {

namespace fs = std::filesystem;

std::string compile_plugin(const fs::path& source, const std::vector<std::string>& more) {
  Command command{{WARPGLASS_PLUGIN_COMPILER, "-std=c++20", "-O2", "-fPIC", "-I",
                   share_dir() / "headers", "-xc++", fs::absolute(source)}};
  command.arguments.insert(command.arguments.end(), more.begin(), more.end());
  const ProcessResult result = run_process(command);
  if (result.status != 0) throw InputError("{}: cannot compile:\n{}", source.string(), result.err);
  return result.out;
}

}  // namespace

fs::path plugin_library(const fs::path& file) {
  if (read_file(file).starts_with("\177ELF")) return fs::absolute(file);
  // The preprocessed text names the source and every header.
  const fs::path folder = cache_dir() / "plugins" / digest(compile_plugin(file, {"-E"}));
  fs::path library = folder / file.filename().replace_extension(".so");
  if (!fs::exists(library)) {
    fs::create_directories(folder);
    const TemporaryDir draft(folder);
    compile_plugin(file, {"-shared", "-o", draft.path() / "draft"});
    fs::rename(draft.path() / "draft", library);
    trim_cache();
  }
  note_cache_use(folder);
  return library;
}

}  // namespace warpglass::cli
