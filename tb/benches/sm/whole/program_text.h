// A program as lines of assembly (docs/assembler.md), made of pieces that nest. Any piece can be
// cut out, and what is left still assembles, stays within its memory, and ends.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace warpglass::benches {

class ProgramText {
 public:
  struct Piece {
    std::size_t begin, end;  // lines

    std::size_t size() const { return end - begin; }
  };

  template <typename... Arguments>
  void directive(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    lines_.push_back(fmt::format(format, std::forward<Arguments>(arguments)...));
  }
  template <typename... Arguments>
  void instruction(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    lines_.push_back(kIndent + fmt::format(format, std::forward<Arguments>(arguments)...));
  }
  void label(const std::string& name) { lines_.push_back(name + ":"); }

  // The lines that `write` adds are a piece.
  template <typename Write>
  void piece(const Write& write) {
    const std::size_t begin = lines_.size();
    write();
    if (lines_.size() != begin) pieces_.push_back({begin, lines_.size()});
  }

  const std::vector<Piece>& pieces() const { return pieces_; }
  std::size_t lines() const { return lines_.size(); }
  bool holds(Piece piece) const;  // any of it still
  void cut(Piece piece);

  // Gives that directive other values, in every kernel.
  void replace_directive(const std::string& name, const std::string& values);

  std::size_t instructions() const;
  std::string text() const;

 private:
  static constexpr const char* kIndent = "        ";

  std::vector<std::string> lines_;  // one that was cut is empty
  std::vector<Piece> pieces_;
};

}  // namespace warpglass::benches
