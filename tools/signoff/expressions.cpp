#include "tools/signoff/expressions.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

namespace warpglass::signoff {
namespace {

using Role = Expression::Role;
using Words = std::initializer_list<std::string_view>;

bool is_among(std::string_view token, Words words) { return std::ranges::count(words, token) != 0; }

int nesting_of(std::string_view token) {
  return int{is_among(token, {"(", "[", "{"})} - int{is_among(token, {")", "]", "}"})};
}

bool is_name(std::string_view token) {
  return !token.empty() && (std::isalpha(token.front()) != 0 || token.front() == '_');
}

// Whether two tokens that touch are one: an operator, a literal such as 8'hff, 3'b1?0 or '0, or a
// cast's width and its apostrophe.
bool is_one_token(std::string_view first, std::string_view both) {
  const bool goes_on = std::isalnum(both.back()) != 0;
  if (first.ends_with('\'')) return goes_on;
  if (first.find("'b") != std::string_view::npos) return goes_on || both.back() == '?';
  return (std::isdigit(first.front()) != 0 && both.ends_with('\'')) ||
         is_among(both, {"<=", ">=", "==", "!=", "===", "!==", "==?", "!=?", "&&", "||",
                         "<<", ">>", "**", "::", "<<<", ">>>", "+:",  "-:",  "++", "--",
                         "|=", "&=", "^=", "+=", "-=",  "<<=", ">>=", "->"});
}

// One file's expressions, and the calls in it.
class Finder {
 public:
  struct Call {
    std::string_view caller, called;  // with no caller, it is made for a constant
  };

  explicit Finder(const Tokens& tokens) : tokens_(tokens) {
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (tokens_[at] == "begin" && tokens_[at + 1] == ":") labels_.insert(tokens_[at + 2]);
    }
    for (std::size_t at = 0; at < tokens_.size(); ++at) at = read_item(at);
  }

  std::vector<std::pair<std::string_view, Expression>> found;  // each with its function, if any
  std::vector<Call> calls;
  std::multimap<std::string_view, unsigned> function_lines;

 private:
  // Reads what starts here, and returns its last token.
  std::size_t read_item(std::size_t at) {
    const std::string_view token = tokens_[at];
    const bool is_procedural = at < procedure_end_;
    if (!is_procedural) function_ = {};
    if (token == "module") {
      std::size_t header = at + 2;
      while (tokens_[header] == "import") header = tokens_.find(header, {";"}) + 1;
      return constant(at, tokens_.find(header, {";"}));
    }
    if (is_among(token, {"parameter", "localparam", "typedef", "enum"})) {
      return constant(at, tokens_.find(at, {";"}));
    }
    if (is_among(token, {"assert", "assume", "cover"})) return tokens_.find(at, {";"});
    if (token.starts_with("unused_") && tokens_[at + 1] == "=") return tokens_.find(at, {";"});
    if (token == "property") return tokens_.find(at, {"endproperty"});
    if (token == "initial") return statement_end(at + 1);
    if (token == "function" || token == "task") {
      procedure_end_ = tokens_.find(at, {"endfunction", "endtask"});
      const std::size_t name = tokens_.find(at, {"(", ";"}) - 1;
      function_ = tokens_[name];
      for (std::size_t each = at; each < procedure_end_; ++each) {
        function_lines.emplace(function_, tokens_.line_of(each));
      }
      return constant(name + 2, tokens_.find(at, {";"}));
    }
    if (is_among(token, {"always", "always_comb", "always_ff", "always_latch"})) {
      procedure_end_ = statement_end(at + 1);
      if (token == "always_ff") clocked_body_ = tokens_.closer_of(at + 2) + 1;
    } else if (token == "[") {
      return is_procedural ? tokens_.closer_of(at) : constant(at, tokens_.closer_of(at));
    } else if (is_among(token, {"for", "#", "if", "case", "casez"}) && tokens_[at + 1] == "(") {
      const std::size_t end = tokens_.closer_of(at + 1);
      if (!is_procedural) return constant(at, end);
      if (token == "if") {
        const bool enables = at == clocked_body_ && statement_end(end + 1) == procedure_end_;
        split(enables ? Role::kEnable : Role::kCondition, at + 2, end, end);
      } else if (token.starts_with("case") && end > at + 3) {
        split(Role::kValue, at + 2, end, end);
      }
      return end;
    } else if (is_among(token, {"=", "<=", "|=", "&=", "^=", "+=", "-=", "return"})) {
      return value(at + 1);
    } else if (token == "." && tokens_[at + 1].ends_with("_i") && tokens_[at + 2] == "(") {
      return value(at + 3);
    }
    return at;
  }

  // The last token of the statement that starts here.
  std::size_t statement_end(std::size_t at) const {
    const std::string_view token = tokens_[at];
    if (token == "begin") {
      const std::size_t end = block_end(at, {"begin"}, "end");
      return tokens_[end + 1] == ":" ? end + 2 : end;
    }
    if (is_among(token, {"case", "casez", "casex"})) {
      return block_end(at, {"case", "casez", "casex"}, "endcase");
    }
    if (is_among(token, {"unique", "unique0", "priority"})) return statement_end(at + 1);
    if (!is_among(token, {"if", "for", "foreach", "while", "repeat", "@"})) {
      return tokens_.find(at, {";"});
    }
    const std::size_t end =
        statement_end(tokens_[at + 1] == "(" ? tokens_.closer_of(at + 1) + 1 : at + 2);
    return token == "if" && tokens_[end + 1] == "else" ? statement_end(end + 2) : end;
  }

  std::size_t block_end(std::size_t at, Words openers, std::string_view closer) const {
    for (int depth = 1; depth != 0 && ++at < tokens_.size();) {
      depth += int{is_among(tokens_[at], openers)} - int{tokens_[at] == closer};
    }
    return at;
  }

  std::size_t constant(std::size_t first, std::size_t last) {
    for (std::size_t at = first; at <= last; ++at) {
      if (tokens_[at] == "(") calls.push_back({{}, tokens_[at - 1]});
    }
    return last;
  }

  std::size_t value(std::size_t first) {
    const std::size_t end = tokens_.find(first, {";", ","});
    split(Role::kValue, first, end, end);
    return end;
  }

  void split(Role role, std::size_t first, std::size_t end, std::size_t whole_end) {
    if (first >= end || end >= tokens_.size()) return;
    if (role != Role::kValue) return add(role, first, end, whole_end);
    if (tokens_[first] == "(" && tokens_.closer_of(first) == end - 1) {
      return split(role, first + 1, end - 1, whole_end);
    }
    if (const std::size_t query = tokens_.find(first, {"?", ":", ",", ";"});
        query < end && tokens_[query] == "?") {
      const std::size_t colon = colon_of(query);
      split(Role::kCondition, first, query, whole_end);
      split(role, query + 1, colon, whole_end);
      return split(role, colon + 1, end, whole_end);
    }
    std::size_t open = first;  // of a pattern, which may name its type
    while (is_name(tokens_[open]) || tokens_[open] == "::") ++open;
    if (tokens_[open] != "'" || tokens_[++open] != "{" || tokens_.closer_of(open) != end - 1) {
      return add(role, first, end, whole_end);
    }
    if (copies_end(open) != open) return;
    for (std::size_t member = open + 1, next = 0; member < end - 1; member = next + 1) {
      next = tokens_.find(member, {","});
      if (tokens_[member] == "default") continue;
      const std::size_t key_end = tokens_.find(member, {":", "?", ","});
      split(role, tokens_[key_end] == ":" ? key_end + 1 : member, next, whole_end);
    }
  }

  std::size_t colon_of(std::size_t query) const {
    const std::size_t next = tokens_.find(query + 1, {"?", ":", ";"});
    return tokens_[next] == "?" ? colon_of(colon_of(next)) : next;
  }

  void add(Role role, std::size_t first, std::size_t end, std::size_t whole_end) {
    Expression expression{role, first, end, whole_end, {}};
    for (std::size_t at = first; at < end; ++at) {
      if (const std::size_t last = width_end(at); last != at) {
        at = constant(at, last);
        continue;
      }
      if (tokens_[at] == "(" && !function_.empty()) calls.push_back({function_, tokens_[at - 1]});
      expression.working.push_back(at);
    }
    found.emplace_back(function_, std::move(expression));
  }

  // Another width or count of copies is seldom legal, nor is another generate block or another part
  // of a parameter. Returns the last token of such a thing, if one starts here.
  std::size_t width_end(std::size_t at) const {
    const std::string_view token = tokens_[at], before = tokens_[at - 1];
    if (token == "+:" || token == "-:") return tokens_.closer_of(at);
    if (token == "{") return copies_end(at);
    if (token != "(" && token != "[") return at;
    const std::size_t end = tokens_.closer_of(at);
    if (token == "(")
      return tokens_[end + 1] == "'" || is_among(before, {"$bits", "$clog2"}) ? end : at;
    const bool is_range = tokens_[tokens_.find(at + 1, {":", "?"})] == ":";
    return is_range || labels_.contains(before) || std::isupper(before.front()) != 0 ? end : at;
  }

  // The last token of the N in {N{x}} or {<<N{x}}, or else `open` itself.
  std::size_t copies_end(std::size_t open) const {
    const std::size_t inner = tokens_.find(open + 1, {"{", ","});
    const bool repeats =
        tokens_.ends_operand(inner - 1) || is_among(tokens_[open + 1], {"<<", ">>"});
    return tokens_[inner] == "{" && repeats ? inner - 1 : open;
  }

  const Tokens& tokens_;
  std::set<std::string_view> labels_;  // of blocks
  std::size_t procedure_end_ = 0;      // of the latest `always` or function
  std::size_t clocked_body_ = 0;       // where the statement of the latest always_ff starts
  std::string_view function_;
};

}  // namespace

Tokens::Tokens(std::string_view text) : text_(text) {
  int hidden = 0;
  for (const units::Token& token : units::tokenize(text, true)) {
    hidden += token.text.starts_with("`if") ? 1 : 0;
    if (hidden > 0) {
      hidden -= token.text == "`endif" ? 1 : 0;
      continue;
    }
    if (!tokens_.empty() && tokens_.back().text.end() == token.text.begin()) {
      const std::string_view both(tokens_.back().text.begin(), token.text.end());
      if (is_one_token(tokens_.back().text, both)) {
        tokens_.back().text = both;
        continue;
      }
    }
    tokens_.push_back(token);
  }
}

std::size_t Tokens::closer_of(std::size_t open) const { return find(open + 1, {}); }

std::size_t Tokens::find(std::size_t at, Words words, int step) const {
  for (int depth = 0; at < size(); at += step) {
    if (depth == 0 && is_among(tokens_[at].text, words)) break;
    depth += step * nesting_of(tokens_[at].text);
    if (depth < 0) break;
  }
  return at;
}

bool Tokens::ends_operand(std::size_t at) const {
  const std::string_view token = (*this)[at];
  if (token.empty() || token == "return" || token == "inside") return false;
  return nesting_of(token) < 0 || is_name(token) || std::isalnum(token.back()) != 0;
}

std::size_t Expression::start_before(const Tokens& tokens, std::size_t at, Words words) const {
  return std::max(first, tokens.find(at - 1, words, -1) + 1);
}

std::vector<WorkingCode> find_working_code(const units::SourceList& sources) {
  std::vector<WorkingCode> files;
  for (const units::Source* source : sources) files.push_back({source, Tokens(source->text)});
  std::vector<Finder> finders;
  finders.reserve(files.size());
  for (const WorkingCode& file : files) finders.emplace_back(file.tokens);

  std::set<std::string_view> constant_functions;
  for (bool grows = true; std::exchange(grows, false);) {
    for (const Finder& finder : finders) {
      for (const auto& [caller, called] : finder.calls) {
        if (!caller.empty() && !constant_functions.contains(caller)) continue;
        grows |= constant_functions.insert(called).second;
      }
    }
  }
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (const auto& [function, line] : finders[i].function_lines) {
      if (constant_functions.contains(function)) files[i].constant_lines.insert(line);
    }
    for (auto& [function, expression] : finders[i].found) {
      if (!constant_functions.contains(function))
        files[i].expressions.push_back(std::move(expression));
    }
  }
  return files;
}

std::size_t place_in(const units::Source& source, std::string_view unit, std::string_view word) {
  const char* const start =
      std::ranges::find(source.declared, unit, &units::Token::text)->text.data();
  const auto token = std::ranges::find_if(source.tokens, [&](const units::Token& each) {
    return each.text.data() > start && each.text == word;
  });
  return token == source.tokens.end() ? source.text.size()
                                      : token->text.data() - source.text.data();
}

std::string with_insertions(std::string text, const Insertions& insertions) {
  for (auto each = insertions.rbegin(); each != insertions.rend(); ++each) {
    text.insert(each->first, each->second);
  }
  return text;
}

}  // namespace warpglass::signoff
