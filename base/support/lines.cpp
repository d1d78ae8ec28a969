#include "base/support/lines.h"

#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/text.h"

namespace warpglass {

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  for (std::string_view& line : lines) {
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

const std::vector<std::string_view>& SourceFiles::lines(const std::string& name) {
  constexpr std::size_t kMaxSourceBytes = 64 << 20;
  const auto [entry, is_new] = files_.try_emplace(name);
  File& file = entry->second;
  std::error_code absent;
  if (is_new && std::filesystem::is_regular_file(directory_ / name, absent)) {
    try {
      file.text = read_text(directory_ / name, kMaxSourceBytes);
    } catch (const InputError&) {
      return file.lines;
    }
    file.lines = split_lines(file.text);
  }
  return file.lines;
}

}  // namespace warpglass
