// Reads cases, one a line, as fields with blanks between them. It keeps only the current line, so a
// file may be of any length.
#pragma once

#include <array>
#include <cstdint>
#include <istream>
#include <string>
#include <string_view>
#include <vector>

#include "base/support/errors.h"

namespace warpglass::eval {

class CaseReader {
 public:
  using Fields = std::vector<std::string_view>;

  CaseReader(std::istream& in, std::string name) : in_(in), name_(std::move(name)) {}

  // Moves to the next line that has any fields; # starts a comment. False at the end.
  bool next();

  const Fields& fields() const { return fields_; }
  const std::string& name() const { return name_; }
  std::uint64_t line() const { return line_; }

  // "FILE:LINE"
  std::string place(std::uint64_t line) const { return name_ + ":" + std::to_string(line); }

  // Calls `parse`, and puts the current line's place before any InputError from it.
  template <typename Parse>
  auto parse_line(Parse parse) const {
    try {
      return parse(fields_);
    } catch (const InputError& error) {
      throw InputError("{}: {}", place(line_), error.what());
    }
  }

 private:
  static constexpr std::size_t kLongestLine = 4096;

  std::istream& in_;
  std::string name_;
  std::uint64_t line_ = 0;
  std::array<char, kLongestLine + 1> text_{};
  Fields fields_;
};

}  // namespace warpglass::eval
