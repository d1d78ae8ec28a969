#include "tools/eval/case_reader.h"

namespace warpglass::eval {

bool CaseReader::next() {
  constexpr std::string_view kBlanks = " \t\r", kByteOrderMark = "\xef\xbb\xbf";
  fields_.clear();
  while (fields_.empty()) {
    ++line_;
    if (!in_.getline(text_.data(), static_cast<std::streamsize>(text_.size()))) {
      if (in_.bad()) throw InputError("cannot read {}", name_);
      if (in_.eof()) return false;
      throw InputError("{}: a line may hold at most {} characters", place(line_), kLongestLine);
    }
    std::string_view rest(text_.data(), in_.gcount() - (in_.eof() ? 0 : 1));
    if (line_ == 1 && rest.starts_with(kByteOrderMark)) rest.remove_prefix(kByteOrderMark.size());
    if (rest.find_first_not_of(kBlanks, rest.find('\r')) != std::string_view::npos) {
      throw InputError("{}: lines must end in LF or CRLF, not in CR alone", place(line_));
    }
    rest = rest.substr(0, rest.find('#'));
    for (std::size_t start = rest.find_first_not_of(kBlanks); start != std::string_view::npos;) {
      const std::size_t end = rest.find_first_of(kBlanks, start);
      fields_.push_back(rest.substr(start, end - start));
      start = rest.find_first_not_of(kBlanks, end);
    }
  }
  return true;
}

}  // namespace warpglass::eval
