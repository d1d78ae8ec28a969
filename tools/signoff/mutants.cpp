#include "tools/signoff/mutants.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "tools/signoff/expressions.h"

namespace warpglass::signoff {
namespace {

using Replacements = std::map<std::string_view, std::string_view>;

const Replacements kBinary = {{"+", "-"},   {"-", "+"},   {"*", "+"},   {"<", "<="},
                              {"<=", "<"},  {">", ">="},  {">=", ">"},  {"==", "!="},
                              {"!=", "=="}, {"&&", "||"}, {"||", "&&"}, {"&", "|"},
                              {"|", "&"},   {"^", "|"},   {"<<", ">>"}, {">>", "<<"}};
const Replacements kUnaryAndFills = {{"!", ""},  {"~", ""},    {"-", ""},   {"|", "&"},
                                     {"&", "|"}, {"'0", "'1"}, {"'1", "'0"}};

class Mutator {
 public:
  explicit Mutator(const units::Source& source)
      : source_(source), tokens_(design_tokens(source.text)) {}

  std::vector<Mutant> run() {
    for (const Expression& expression : find_expressions(tokens_)) {
      expression_ = expression;
      // A stage that is always enabled only wastes power, which no bench can see.
      if (expression.role == Expression::Role::kCondition) {
        add(expression.first, expression.end, "1'b1");
      }
      if (expression.role != Expression::Role::kValue)
        add(expression.first, expression.end, "1'b0");
      for (std::size_t at = expression.first; at < expression.end; ++at) {
        at = skip_widths(at);
        change_token(at);
        drop_operands(at);
      }
    }
    return std::move(mutants_);
  }

 private:
  std::string_view word(std::size_t at) const {
    return at < tokens_.size() ? tokens_[at].text : "";
  }
  std::size_t begin_of(std::size_t at) const { return word(at).data() - source_.text.data(); }
  std::size_t end_of(std::size_t at) const { return begin_of(at) + word(at).size(); }
  std::string text(std::size_t begin, std::size_t end) const {
    return source_.text.substr(begin, end - begin);
  }

  // Another width or count of copies is seldom legal, nor is another generate block or another part
  // of a parameter. Returns the last token of such a thing, if one starts here.
  std::size_t skip_widths(std::size_t at) const {
    if (word(at) == "[" && std::isupper(word(at - 1).front()) != 0) return closer_of(tokens_, at);
    if (word(at) == "+:" || word(at) == "-:") return closer_of(tokens_, at);
    if (!opens(word(at))) return at;
    const std::size_t end = closer_of(tokens_, at);
    const bool is_range =
        word(at) == "[" &&
        std::any_of(&tokens_[at], &tokens_[end], [](auto each) { return each.text == ":"; });
    return is_range || word(end + 1) == "'" || word(end + 1) == "." ? end : at;
  }

  void change_token(std::size_t at) {
    const std::string_view token = word(at), before = word(at - 1);
    const bool follows_operand = closes(before) || std::isalnum(before.back()) != 0;
    const Replacements& replacements = follows_operand ? kBinary : kUnaryAndFills;
    if (const auto found = replacements.find(token); found != replacements.end()) {
      return add(at, at + 1, found->second);
    }
    if (std::isdigit(token.front()) == 0 || token.ends_with('\'') || word(at + 1) == "{") return;
    const std::size_t apostrophe = token.find('\'');
    add(at, at + 1,
        apostrophe == std::string_view::npos
            ? fmt::format("({} + 1)", token)
            : fmt::format("({} ^ {}'d1)", token, token.substr(0, apostrophe)));
  }

  // A forgotten term: of a && b, each in turn.
  void drop_operands(std::size_t at) {
    const std::string_view joint = word(at);
    if (joint != "&&" && joint != "||") return;
    const auto edge = [&](int step) {
      std::size_t place = at + step;
      for (int depth = 0; place >= expression_.first && place < expression_.end; place += step) {
        const std::string_view token = word(place);
        depth += step * (int{opens(token)} - int{closes(token)});
        const bool binds_looser =
            token == joint || token == "||" || token == "?" || token == ":" || token == ",";
        if (depth < 0 || (depth == 0 && binds_looser)) break;
      }
      return place;
    };
    if (const std::size_t left = edge(-1); word(left) != joint) add(left + 1, at + 1, "");
    add(at, edge(1), "");
  }

  void add(std::size_t first, std::size_t end, std::string_view replacement) {
    constexpr std::size_t kNeighbours = 4;
    const std::size_t from = begin_of(first), to = end_of(end - 1);
    const std::size_t begin = begin_of(expression_.first), last = end_of(expression_.end - 1);
    std::string name;
    for (const char letter :
         fmt::format("{}: {}[-{}-]{{+{}+}}{}", source_.name,
                     text(begin_of(first - std::min(first, kNeighbours)), from), text(from, to),
                     replacement,
                     text(to, end_of(std::min({end - 1 + kNeighbours, expression_.end,
                                               tokens_.size() - 1}))))) {
      if (std::isspace(letter) == 0 || name.back() != ' ') name += letter == '\n' ? ' ' : letter;
    }
    if (const unsigned number = ++uses_[name]; number > 1) name += fmt::format(" #{}", number);
    mutants_.push_back({name, &source_, tokens_[first].line, begin, last,
                        fmt::format("{} {} {}", text(begin, from), replacement, text(to, last))});
  }

  const units::Source& source_;
  const Tokens tokens_;
  Expression expression_{};
  std::map<std::string, unsigned> uses_;  // of each name
  std::vector<Mutant> mutants_;
};

}  // namespace

std::vector<Mutant> find_mutants(const units::Source& source) { return Mutator(source).run(); }

std::string with_mutants(const units::Source& source, const std::vector<Mutant>& mutants) {
  std::map<std::size_t, std::string, std::greater<>> insertions;  // by place, the last first
  for (std::size_t i = 0; i < mutants.size(); ++i) {
    const Mutant& mutant = mutants[i];
    if (mutant.source != &source) continue;
    std::string& choices = insertions.try_emplace(mutant.begin, "(").first->second;
    choices.insert(0, fmt::format("isa_pkg::mutant == {} ? ({}) : ", i + 1, mutant.expression));
    insertions[mutant.end] = ")";
  }
  // Before the first such word of a module or package.
  const auto insert_before = [&](const units::Token& unit, std::string_view word,
                                 const char* text) {
    const auto token = std::ranges::find_if(source.tokens, [&](const units::Token& each) {
      return each.text.data() > unit.text.data() && each.text == word;
    });
    if (token != source.tokens.end()) insertions[token->text.data() - source.text.data()] = text;
  };
  for (const units::Token& role : source.roles) {
    if (role.text == "isa_pkg") insert_before(role, "endpackage", "logic [15:0] mutant; ");
    if (!role.text.ends_with("_unit")) continue;
    insert_before(role, "input", "input logic [15:0] mutant_i, ");
    insert_before(role, "endmodule", "always_comb isa_pkg::mutant = mutant_i; ");
  }

  std::string text = source.text;
  for (const auto& [place, insertion] : insertions) text.insert(place, insertion);
  return text;
}

}  // namespace warpglass::signoff
