#include "sw/scene/wavefront.h"

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/support/errors.h"
#include "base/support/files.h"

namespace warpglass::scene {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBlanks = " \t\f\v\x1a";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(kBlanks));
  text = trimmed(text.substr(word.size()));
  return word;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
  return trimmed(line);
}

fs::path in_any_case(fs::path folder, const fs::path& relative) {
  std::error_code absent;
  for (const fs::path& part : relative) {
    fs::path next = folder / part;
    if (!fs::exists(next, absent)) {
      for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, absent)) {
        const fs::path name = entry.path().filename();
        if (strcasecmp(name.c_str(), part.c_str()) == 0) next = folder / name;
      }
    }
    folder = next;
  }
  return folder;
}

}  // namespace

double number_in(std::string_view word) {
  // What Microsoft's C library prints for these.
  if (word.find(".#INF") != word.npos) return word.starts_with('-') ? -INFINITY : INFINITY;
  if (word.find(".#IND") != word.npos || word.find(".#QNAN") != word.npos) return NAN;
  const char* const end = word.data() + word.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(word.data() + (word[0] == '+' ? 1 : 0), end, value);
  if (stop != end || error == std::errc::invalid_argument) {
    throw InputError("`{:.40}` is not a number{}", word,
                     word.find(',') != word.npos ? "; decimals take a point, not a comma" : "");
  }
  return error == std::errc() ? value : std::strtod(std::string(word).c_str(), nullptr);
}

std::vector<float> Statement::numbers(std::size_t least) const {
  std::vector<float> values(words.size());
  std::ranges::transform(words, values.begin(),
                         [](std::string_view word) { return float(number_in(word)); });
  if (values.size() < least) {
    throw InputError("{} takes {} or more numbers, not {}", keyword, least, values.size());
  }
  return values;
}

std::string_view Statement::name() const {
  return trimmed(text.substr(0, std::min(text.find(" # "), text.find("\t# "))));
}

void for_each_statement(const fs::path& file, const std::function<void(const Statement&)>& visit) {
  const std::string contents = read_text(file);
  if (contents.find('\0') < contents.find_last_not_of('\0')) {
    throw InputError("{}: this is not text in UTF-8 or ASCII", file.string());
  }
  std::string_view rest = contents.c_str();
  std::string joined;
  Statement statement;
  for (unsigned lines = 0; !rest.empty();) {
    statement.line = ++lines;
    std::string_view text = take_line(rest);
    if (text.empty() || text[0] == '#') continue;
    if (text.ends_with('\\')) {
      for (joined = text; joined.ends_with('\\'); ++lines) {
        joined.back() = ' ';
        joined += take_line(rest);
      }
      text = trimmed(joined);
    }
    statement.keyword = take_word(text);
    statement.text = text;
    statement.words.clear();
    while (!text.empty() && text[0] != '#') statement.words.push_back(take_word(text));
    try {
      visit(statement);
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", file.string(), statement.line, error.what());
    }
  }
}

fs::path find_named_file(const fs::path& folder, std::string_view name) {
  if (name.size() > 1 && name.starts_with('"') && name.ends_with('"')) {
    name = name.substr(1, name.size() - 2);
  }
  std::string path(name);
  std::ranges::replace(path, '\\', '/');
  std::error_code absent;
  for (std::size_t from = 0;;) {
    fs::path found = in_any_case(folder, path.substr(from));
    if (fs::is_regular_file(found, absent)) return found;
    if ((from = path.find('/', from) + 1) == 0) return folder / path;
  }
}

}  // namespace warpglass::scene
