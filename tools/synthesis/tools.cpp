#include "tools/synthesis/tools.h"

#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/text.h"

namespace warpglass::synthesis {
namespace {

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::filesystem::path find_tool(const std::string& name) {
  std::string data = variable("XDG_DATA_HOME");
  if (data.empty()) data = variable("HOME") + "/.local/share";
  const std::string path = variable("PATH");
  std::vector<std::filesystem::path> folders = {data + "/warpglass/tools/bin"};
  for (const std::string_view folder : split(path, ':')) folders.emplace_back(folder);
  for (const std::filesystem::path& folder : folders) {
    const std::filesystem::path tool = folder / name;
    std::error_code unreadable;
    if (is_regular_file(tool, unreadable) && access(tool.c_str(), X_OK) == 0) return absolute(tool);
  }
  refuse_without(name);
}

}  // namespace

void refuse_without(std::string_view what) {
  const auto script = std::filesystem::weakly_canonical(share_dir() / "scripts/install-tools.sh");
  throw InputError("this needs {}; to install it, run {}", what, shell_command({script}));
}

ProcessResult run_tool(std::vector<std::string> arguments, const std::filesystem::path& folder) {
  arguments.front() = find_tool(arguments.front());
  return run_process({.arguments = std::move(arguments), .directory = folder});
}

std::string version_of(const std::string& tool, const std::string& option) {
  constexpr std::string_view kDigits = "0123456789", kNumber = ".0123456789";
  const ProcessResult result = run_tool({tool, option}, {});
  const std::string text = result.out + result.err + '\n';
  for (std::size_t at = 0; (at = text.find_first_of(kDigits, at)) != std::string::npos;) {
    std::string number = text.substr(at, text.find_first_not_of(kNumber, at) - at);
    if (number.find('.') != std::string::npos) return number;
    at += number.size();
  }
  return "of an unknown version";
}

}  // namespace warpglass::synthesis
