#include "tools/signoff/mutants.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

namespace warpglass::signoff {
namespace {

using Replacements = std::map<std::string_view, std::string_view>;

const Replacements kBinary = {
    {"+", "-"},  {"-", "+"},   {"*", "+"},   {"<", "<="},  {"<=", "<"},    {">", ">="},
    {">=", ">"}, {"==", "!="}, {"!=", "=="}, {"&&", "||"}, {"||", "&&"},   {"&", "|"},
    {"|", "&"},  {"^", "|"},   {"<<", ">>"}, {">>", "<<"}, {"<<<", ">>>"}, {">>>", ">>"}};
const Replacements kUnaryAndFills = {{"!", ""},  {"~", ""},    {"-", ""},   {"|", "&"},
                                     {"&", "|"}, {"'0", "'1"}, {"'1", "'0"}};

class Mutator {
 public:
  explicit Mutator(const WorkingCode& code) : source_(*code.source), tokens_(code.tokens) {
    for (const Expression& expression : code.expressions) {
      expression_ = &expression;
      // A stage that is always enabled only wastes power, which no bench can see.
      if (expression.role == Expression::Role::kCondition) {
        add(expression.first, expression.end, "1'b1");
      }
      if (expression.role != Expression::Role::kValue) {
        add(expression.first, expression.end, "1'b0");
      }
      for (const std::size_t at : expression.working) {
        change_token(at);
        if (tokens_[at] == "&&" || tokens_[at] == "||") drop_operands(at);
        if (tokens_[at] == "inside") drop_members(at + 1);
        if (tokens_[at] == "?") fix_choice(at);
      }
    }
  }

  std::vector<Mutant> mutants;

 private:
  void change_token(std::size_t at) {
    const std::string_view token = tokens_[at];
    const Replacements& replacements = tokens_.ends_operand(at - 1) ? kBinary : kUnaryAndFills;
    if (const auto found = replacements.find(token); found != replacements.end()) {
      return add(at, at + 1, found->second);
    }
    if (std::isdigit(token.front()) == 0 || token.ends_with('\'') ||
        token.find_first_of("?xz") != std::string_view::npos) {
      return;
    }
    const std::size_t apostrophe = token.find('\'');
    if (apostrophe == std::string_view::npos)
      return add(at, at + 1, fmt::format("({} + 1)", token));
    const std::size_t base = apostrophe + (token[apostrophe + 1] == 's' ? 2 : 1);
    add(at, at + 1, fmt::format("({} ^ {}d1)", token, token.substr(0, base)));
  }

  // A forgotten term: of a && b, each in turn.
  void drop_operands(std::size_t at) {
    const std::string_view joint = tokens_[at];
    const std::initializer_list<std::string_view> edges = {joint, "||", "?", ":", ",", ";"};
    const std::size_t left = expression_->start_before(tokens_, at, edges);
    if (tokens_[left - 1] != joint) add(left, at + 1, "");
    add(at, tokens_.find(at + 1, edges), "");
  }

  // The same, of the set after `inside`.
  void drop_members(std::size_t open) {
    std::size_t comma = tokens_.find(open + 1, {","});
    if (tokens_[comma] == ",") add(open + 1, comma + 1, "");
    while (tokens_[comma] == ",") {
      const std::size_t next = tokens_.find(comma + 1, {","});
      add(std::exchange(comma, next), next, "");
    }
  }

  // Of a ?: that is an operand.
  void fix_choice(std::size_t query) {
    const std::size_t first = expression_->start_before(tokens_, query, {"?", ":", ","});
    add(first, query, "1'b1");
    add(first, query, "1'b0");
  }

  // With a space for whatever stands between two tokens.
  std::string spelling(std::size_t first, std::size_t end) const {
    std::string text;
    for (std::size_t at = first; at < end; ++at) {
      text += at == first ? "" : gap_before(at);
      text += tokens_[at];
    }
    return text;
  }
  const char* gap_before(std::size_t at) const {
    return tokens_.end_of(at - 1) == tokens_.begin_of(at) ? "" : " ";
  }

  void add(std::size_t first, std::size_t end, std::string_view replacement) {
    constexpr std::size_t kNeighbours = 4;
    std::string name =
        fmt::format("{}: {}{}[-{}-]{{+{}+}}{}{}", source_.name,
                    spelling(first - std::min(first, kNeighbours), first), gap_before(first),
                    spelling(first, end), replacement, gap_before(end),
                    spelling(end, std::min(end + kNeighbours, expression_->whole_end + 1)));
    if (const unsigned number = ++uses_[name]; number > 1) name += fmt::format(" #{}", number);
    mutants.push_back({name, &source_, tokens_.line_of(first), tokens_.begin_of(expression_->first),
                       tokens_.end_of(expression_->end - 1),
                       fmt::format("{} {} {}", spelling(expression_->first, first), replacement,
                                   spelling(end, expression_->end))});
  }

  const units::Source& source_;
  const Tokens& tokens_;
  const Expression* expression_ = nullptr;
  std::map<std::string, unsigned> uses_;  // of each name
};

}  // namespace

std::vector<Mutant> find_mutants(const WorkingCode& code) { return Mutator(code).mutants; }

std::string with_mutants(const units::Source& source, const std::vector<Mutant>& mutants,
                         std::string_view top) {
  Insertions insertions;
  for (std::size_t i = 0; i < mutants.size(); ++i) {
    const Mutant& mutant = mutants[i];
    if (mutant.source != &source) continue;
    insertions.try_emplace(mutant.begin, " (").first->second +=
        fmt::format("isa_pkg::mutant == {} ? ({}) : ", i + 1, mutant.expression);
    insertions[mutant.end] = ")";
  }
  if (source.declares("isa_pkg")) {
    insertions[place_in(source, "isa_pkg", "endpackage")] = "logic [15:0] mutant; ";
  }
  // It is read once: logic that followed an input would be worked out anew on every change of one.
  if (source.declares(top)) {
    insertions[place_in(source, top, "input")] = "input logic [15:0] mutant_i, ";
    insertions[place_in(source, top, "endmodule")] = "initial isa_pkg::mutant = mutant_i; ";
  }
  return with_insertions(source.text, insertions);
}

}  // namespace warpglass::signoff
