#include "tb/benches/sm/whole/program_text.h"

#include <algorithm>
#include <span>

namespace warpglass::benches {

bool ProgramText::holds(Piece piece) const {
  return std::ranges::any_of(std::span(lines_).subspan(piece.begin, piece.size()),
                             [](const std::string& line) { return !line.empty(); });
}

void ProgramText::cut(Piece piece) {
  for (std::size_t line = piece.begin; line != piece.end; ++line) lines_[line].clear();
}

void ProgramText::replace_directive(const std::string& name, const std::string& values) {
  for (std::string& line : lines_) {
    if (line.starts_with(name + ' ')) line = fmt::format("{} {}", name, values);
  }
}

std::size_t ProgramText::instructions() const {
  return std::ranges::count_if(lines_,
                               [](const std::string& line) { return line.starts_with(kIndent); });
}

std::string ProgramText::text() const {
  std::string text;
  for (const std::string& line : lines_) {
    if (line.starts_with(".kernel") && !text.empty()) text += '\n';
    if (!line.empty()) text += line + '\n';
  }
  return text;
}

}  // namespace warpglass::benches
