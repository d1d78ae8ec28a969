#include "tb/waves/declarations.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdio>
#include <optional>
#include <set>
#include <sstream>
#include <string_view>
#include <utility>

#include "base/support/text.h"

namespace warpglass::units {
namespace {

using Words = std::set<std::string, std::less<>>;

// ---- Comments ----

// The words after the line's //, one space apart.
std::string comment_of(std::string_view line) {
  const std::size_t slashes = line.find("//");
  if (slashes == std::string_view::npos) return "";
  std::istringstream words{std::string(line.substr(slashes + 2))};
  std::string text;
  for (std::string word; words >> word;) text += text.empty() ? word : ' ' + word;
  return text;
}

// N for text that starts with "SN" or "Stage N", or else 0.
unsigned stage_named_by(const std::string& text) {
  unsigned stage = 0;
  const std::string lower = lower_case(text);
  const bool found = std::sscanf(lower.c_str(), "s%3u", &stage) == 1 ||
                     std::sscanf(lower.c_str(), "stage %3u", &stage) == 1;
  return found ? stage : 0;
}

// For each line, from 1: the stage of the last banner, which is a comment that starts with a rule.
std::vector<unsigned> stages_by_line(const std::vector<std::string_view>& lines) {
  std::vector<unsigned> stages = {0};
  for (const std::string_view line : lines) {
    const std::string comment = comment_of(line);
    const std::size_t title = comment.find_first_not_of("-= ");
    const bool is_banner = title >= 3 && title != std::string::npos && std::isalpha(comment[title]);
    stages.push_back(is_banner ? stage_named_by(comment.substr(title)) : stages.back());
    if (line.starts_with("endmodule")) stages.back() = 0;
  }
  return stages;
}

// A description starts with the stage's number, and goes on in lines that are indented further.
std::map<unsigned, std::string> stage_descriptions(const std::vector<std::string_view>& lines) {
  std::map<unsigned, std::string> descriptions;
  std::string* open = nullptr;
  std::size_t open_indent = 0;
  for (const std::string_view line : lines) {
    const std::string comment = line.starts_with("//") ? comment_of(line) : "";
    const std::size_t indent = line.find_first_not_of("/ ");
    const unsigned stage = stage_named_by(comment);
    if (stage != 0 && comment.find(':') != std::string::npos && !descriptions.contains(stage)) {
      const std::size_t number = comment.find_first_of("0123456789");
      open = &(descriptions[stage] = comment.substr(comment.find_first_of(" :", number)));
      open_indent = indent;
    } else if (open != nullptr && !comment.empty() && indent > open_indent) {
      *open += ' ' + comment;
    } else {
      open = nullptr;
    }
  }
  return descriptions;
}

// ---- Code ----

class ScopeReader {
 public:
  ScopeReader(const Source& source, const Words& modules, Words& types)
      : tokens_(tokenize(source.text, true)),
        lines_(split(source.text, '\n')),
        stages_(stages_by_line(lines_)),
        modules_(modules),
        types_(types) {}

  void read_into(std::map<std::string, Scope>& scopes) {
    while (!at_end()) {
      const std::string_view word = take();
      if (word != "module" && word != "package") continue;
      scope_ = &scopes[std::string(take())];
      scope_->stages = stage_descriptions(lines_);
      mentions_.clear();
      while (!at_end() && !accept("endmodule") && !accept("endpackage")) read_item();
      place_wires();
    }
  }

 private:
  bool at_end() const { return at_ >= tokens_.size(); }
  std::string_view word_at(std::size_t at) const {
    return at < tokens_.size() ? tokens_[at].text : " ";
  }
  std::string_view peek(std::size_t ahead = 0) const { return word_at(at_ + ahead); }
  std::string_view take() { return word_at(at_++); }
  bool accept(std::string_view word) {
    const bool is_next = peek() == word;
    if (is_next) ++at_;
    return is_next;
  }
  void skip_past(std::string_view word) {
    while (!at_end() && take() != word) {
    }
  }
  void skip_brackets(std::string_view open, std::string_view close) {
    for (int depth = 0; !at_end() && (depth != 0 || peek() == open); ++at_) {
      depth += int(peek() == open) - int(peek() == close);
    }
  }

  static bool is_name(std::string_view word) { return std::isalpha(word[0]) || word[0] == '_'; }
  static bool is_direction(std::string_view word) { return word == "input" || word == "output"; }
  bool at_package() const { return peek(1) == ":" && peek(2) == ":"; }
  bool at_type() const { return types_.contains(peek(at_package() ? 3 : 0)); }

  void read_item() {
    if (accept("function")) return skip_past("endfunction");
    if (accept("task")) return skip_past("endtask");
    if (accept("typedef")) return read_typedef();
    if (accept("import")) return read_imports();
    if (modules_.contains(peek()) && !at_package()) return read_instance();
    if (at_type() || is_direction(peek())) return read_variables(scope_->declarations);

    const std::string_view word = take();
    if (word == "begin") blocks_.emplace_back(accept(":") ? take() : "");
    if (word == "end" && !blocks_.empty()) blocks_.pop_back();
    if (word.starts_with("`if")) conditions_.push_back(word == "`ifndef" && peek() == "SYNTHESIS");
    if (word == "`else" && !conditions_.empty()) conditions_.back() = false;
    if (word == "`endif" && !conditions_.empty()) conditions_.pop_back();
    if (is_name(word) && !names_a_member(at_ - 1)) mentions_[word].push_back(at_ - 1);
  }

  // As in "s1_q.sign", ".port(wire)" and "'{sign: x}", but not the connection ".wire".
  bool names_a_member(std::size_t at) const {
    const std::string_view before = word_at(at - 1), after = word_at(at + 1);
    if (before != ".") return after == ":" && (before == "{" || before == ",");
    return after == "(" || (word_at(at - 2) != "(" && word_at(at - 2) != ",");
  }

  void read_imports() {
    for (; at_package(); accept(",")) {
      scope_->imports.emplace_back(peek());
      at_ += 4;
    }
  }

  Declaration declare(Declaration declaration) {
    const unsigned line = tokens_[at_].line;
    const auto label = std::find_if(blocks_.rbegin(), blocks_.rend(),
                                    [](const std::string& block) { return !block.empty(); });
    declaration.block = label != blocks_.rend() ? *label : "";
    declaration.stage = stages_[line];
    declaration.is_for_checks = std::ranges::count(conditions_, true) != 0;
    declaration.place = at_;
    declaration.name = take();
    return declaration;
  }

  void read_instance() {
    Declaration instance;
    instance.type = take();
    if (accept("#")) skip_brackets("(", ")");
    if (is_name(peek())) scope_->declarations.push_back(declare(instance));
  }

  Declaration read_type() {
    Declaration declaration;
    while (at_type() || peek() == "signed" || peek() == "unsigned") {
      if (at_package()) {
        declaration.package = peek();
        at_ += 3;
      }
      declaration.type = take();
    }
    skip_brackets("[", "]");
    return declaration;
  }

  void read_variables(std::vector<Declaration>& list) {
    const bool is_port = accept("input") || accept("output");
    Declaration common = read_type();
    common.is_port = is_port;
    const std::size_t first = list.size();
    while (is_name(peek()) && !at_type() && !is_direction(peek())) {
      list.push_back(declare(common));
      skip_brackets("[", "]");
      if (!accept(",")) break;
    }
    if (list.size() == first + 1) {
      list.back().remark = comment_of(lines_[tokens_[list.back().place].line - 1]);
    }
  }

  void read_typedef() {
    Typedef type;
    if (accept("struct") || accept("union")) {
      skip_past("{");
      while (!at_end() && !accept("}")) {
        read_variables(type.members);
        skip_past(";");
      }
    } else if (accept("enum")) {
      read_type();
      type.names = read_enum_names();
    } else {
      type.base = read_type();
    }
    const std::string name(take());
    if (!is_name(name)) return;
    types_.insert(name);
    scope_->typedefs[name] = std::move(type);
  }

  // None, unless each value is left to count up or is a plain number.
  EnumNames read_enum_names() {
    EnumNames names;
    std::optional<std::uint64_t> value = 0;
    for (accept("{"); value && is_name(peek()); accept(",")) {
      const std::string_view name = take();
      if (accept("=")) value = read_number();
      if (value && (peek() == "," || peek() == "}")) names.emplace((*value)++, name);
    }
    if (accept("}")) return names;
    skip_past("}");
    return {};
  }

  std::optional<std::uint64_t> read_number() {
    if (peek(1) == "'") ++at_;  // the width
    const bool has_base = accept("'");
    const std::string digits = replace_all(lower_case(take()), "_", "");
    const char letter = has_base && !digits.empty() ? digits[0] : 'd';
    const int base = letter == 'h' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
    std::uint64_t value = 0;
    const char* end = digits.data() + digits.size();
    const char* start = std::min(digits.data() + int(has_base), end);
    const auto [stop, error] = std::from_chars(start, end, value, base);
    return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
  }

  // A wire may be declared far from its logic. After that it is first driven and then read, and it
  // is of the stage that reads it.
  void place_wires() {
    for (Declaration& declaration : scope_->declarations) {
      const std::vector<std::size_t>& all = mentions_[declaration.name];
      const auto driven = std::ranges::upper_bound(all, declaration.place);
      if (driven == all.end()) continue;
      const std::size_t read = driven + 1 != all.end() ? driven[1] : *driven;
      if (word_at(declaration.place + 1) != "=") declaration.place = *driven;
      if (stages_[tokens_[*driven].line] != 0) declaration.stage = stages_[tokens_[*driven].line];
      if (declaration.stage != 0 && stages_[tokens_[read].line] == declaration.stage + 1) {
        ++declaration.stage;
      }
    }
  }

  std::vector<Token> tokens_;
  std::vector<std::string_view> lines_;
  std::vector<unsigned> stages_;
  const Words& modules_;
  Words& types_;

  std::size_t at_ = 0;
  Scope* scope_ = nullptr;
  std::vector<std::string> blocks_;  // the labels of those that are open
  std::vector<bool> conditions_;     // for each open `ifdef: whether it leaves out synthesis
  std::map<std::string_view, std::vector<std::size_t>> mentions_;
};

}  // namespace

std::map<std::string, Scope> read_scopes(const SourceList& sources) {
  Words modules, types = {"logic", "wire", "reg", "bit", "var", "int", "integer"};
  for (const Source* source : sources) {
    for (const Token& name : source->declared) modules.emplace(name.text);
  }
  std::map<std::string, Scope> scopes;
  for (const Source* source : sources) ScopeReader(*source, modules, types).read_into(scopes);
  return scopes;
}

}  // namespace warpglass::units
