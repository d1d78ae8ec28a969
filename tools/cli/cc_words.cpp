#include "tools/cli/cc_words.h"

#include <cctype>
#include <filesystem>

#include "base/support/errors.h"

namespace warpglass::cli {

std::vector<std::string> option_words(std::string_view text, std::string_view where) {
  std::vector<std::string> words(1);
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      quoted = !quoted;
    } else if (!quoted && std::isspace(static_cast<unsigned char>(text[i])) != 0) {
      words.emplace_back();
    } else {
      words.back() += text[i] == '\\' && i + 1 < text.size() ? text[++i] : text[i];
    }
  }
  if (quoted) throw InputError("{}: a quote is not closed", where);
  std::erase(words, "");
  return words;
}

std::vector<std::string> list_items(std::string_view list) {
  std::vector<std::string> items(1);
  bool quoted = false;
  for (std::size_t i = 0; i < list.size(); ++i) {
    quoted ^= list[i] == '"';
    if (list[i] == ',' && !quoted) {
      items.emplace_back();
    } else {
      items.back() += list.substr(i, 2) == "\\," ? list[++i] : list[i];
    }
  }
  std::erase(items, "");
  return items;
}

std::vector<std::string> listed_paths(const std::string& list) {
  std::error_code absent;
  if (std::filesystem::exists(list, absent)) return {list};
  std::vector<std::string> paths = list_items(list);
  for (std::string& path : paths) std::erase(path, '"');
  return paths;
}

std::vector<std::string> tool_words(std::string_view list) {
  std::vector<std::string> words;
  for (const std::string& item : list_items(list)) {
    const std::vector<std::string> more = option_words(item, list);
    words.insert(words.end(), more.begin(), more.end());
  }
  return words;
}

}  // namespace warpglass::cli
