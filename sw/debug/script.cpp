#include "sw/debug/script.h"

#include <unistd.h>

#include <cstdio>
#include <iomanip>
#include <sstream>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/lines.h"

namespace warpglass::debug {
namespace {

constexpr std::size_t kMaxScriptBytes = 16 << 20, kMaxCommandBytes = 4096;

// Quotes keep a name with spaces together.
Words words_of(std::string line) {
  if (line.starts_with("\xef\xbb\xbf")) line.erase(0, 3);
  std::istringstream in(line);
  Words words;
  for (std::string word; (in >> std::ws).peek() != '#' && in >> std::quoted(word);) {
    words.push_back(word);
  }
  return words;
}

}  // namespace

Script::Script(const std::filesystem::path& file, const std::filesystem::path& directory)
    : is_file_(!file.empty()),
      is_interactive_(!is_file_ && isatty(STDIN_FILENO) != 0),
      name_(is_file_ ? file.string() : "standard input") {
  if (!is_file_) return;
  const std::string text = read_text(directory / file, kMaxScriptBytes);
  for (const std::string_view line : split_lines(text)) lines_.emplace_back(line);
}

std::string Script::place() const { return fmt::format("{}:{}", name_, line_); }

std::optional<std::string> Script::read_line() {
  if (is_file_) return line_ < lines_.size() ? std::optional(lines_[line_++]) : std::nullopt;
  if (is_interactive_) std::fputs("(warpglass) ", stdout);
  std::fflush(stdout);
  ++line_;
  std::string line;
  for (int letter = 0; line.size() <= kMaxCommandBytes && (letter = std::getchar()) != '\n';) {
    if (letter == EOF) return line.empty() ? std::nullopt : std::optional(line);
    line += static_cast<char>(letter);
  }
  return line;
}

std::optional<Words> Script::next(const Words& on_blank) {
  while (const std::optional<std::string> line = read_line()) {
    if (line->size() > kMaxCommandBytes) {
      throw InputError("{}: the line is over the limit of {} bytes", place(), kMaxCommandBytes);
    }
    if (is_interactive_ && line->empty() && !on_blank.empty()) return on_blank;
    if (Words words = words_of(*line); !words.empty()) return words;
  }
  return std::nullopt;
}

}  // namespace warpglass::debug
