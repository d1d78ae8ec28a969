#include "base/support/outputs.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <mutex>
#include <set>
#include <vector>

#include "base/support/errors.h"
#include "base/support/output_file.h"

namespace warpglass {
namespace {

namespace fs = std::filesystem;

struct ClaimedOutput {
  fs::path file;
  std::string claim;  // as the user wrote it
};

struct UsedFiles {
  std::mutex mutex;
  std::set<fs::path> inputs = {"/dev/stdin"};
  std::vector<ClaimedOutput> outputs;
};

UsedFiles& used_files() {
  static UsedFiles files;
  return files;
}

// Through links and other spellings, whether or not it exists yet.
bool is_same_file(const fs::path& output, const fs::path& other) {
  std::error_code absent;
  if (fs::exists(other, absent)) return fs::equivalent(output, other, absent);
  return !fs::exists(output, absent) && link_target(output) == link_target(other);
}

void check_is_not_input(const ClaimedOutput& output, const fs::path& input) {
  if (!is_same_file(output.file, input)) return;
  throw InputError("{}: this would overwrite {}, which the command reads; choose another name",
                   output.claim, input.lexically_proximate(fs::current_path()).string());
}

void check_can_write(const fs::path& file) {
  std::error_code absent;
  const bool exists = fs::exists(file, absent);
  const fs::path folder = link_target(file).parent_path() / "";
  errno = EISDIR;
  if (fs::is_directory(file, absent) || (exists && access(file.c_str(), W_OK) != 0) ||
      (is_replaced_whole(file) && access(folder.c_str(), W_OK) != 0)) {
    throw InputError("{}: cannot write: {}", file.string(), std::strerror(errno));
  }
}

}  // namespace

void claim_output(const fs::path& file, std::string_view option) {
  check_can_write(file);
  if (!is_replaced_whole(file)) return;
  const ClaimedOutput output{fs::absolute(file), fmt::format("{} {}", option, file.string())};
  UsedFiles& used = used_files();
  const std::lock_guard lock(used.mutex);
  for (const fs::path& input : used.inputs) check_is_not_input(output, input);
  for (const ClaimedOutput& other : used.outputs) {
    if (!is_same_file(output.file, other.file)) continue;
    throw InputError("{} and {} are the same file; give each its own", other.claim, output.claim);
  }
  used.outputs.push_back(output);
}

void note_input(const fs::path& file) {
  if (file.empty()) return;
  const fs::path input = fs::absolute(file);
  UsedFiles& used = used_files();
  const std::lock_guard lock(used.mutex);
  for (const ClaimedOutput& output : used.outputs) check_is_not_input(output, input);
  used.inputs.insert(input);
}

}  // namespace warpglass
