// The expressions that do a module's work, found without a full parser.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tb/loader/sources.h"

namespace warpglass::signoff {

// Words, whole operators and whole literals, pointing into the text. What stands under `ifdef or
// `ifndef is left out: it is for simulation only.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  std::size_t size() const { return tokens_.size(); }
  std::string_view operator[](std::size_t at) const { return at < size() ? tokens_[at].text : ""; }
  unsigned line_of(std::size_t at) const { return tokens_[at].line; }

  // Places in the text.
  std::size_t begin_of(std::size_t at) const { return tokens_[at].text.data() - text_.data(); }
  std::size_t end_of(std::size_t at) const { return begin_of(at) + tokens_[at].text.size(); }

  // The bracket that closes the one at `open`.
  std::size_t closer_of(std::size_t open) const;

  // From `at` on, by steps of 1 or -1 and over whole brackets: the first of `words`, or else the
  // bracket that holds `at`.
  std::size_t find(std::size_t at, std::initializer_list<std::string_view> words,
                   int step = 1) const;

  // Whether an operand ends here, so that an operator after it is a binary one.
  bool ends_operand(std::size_t at) const;

 private:
  std::string_view text_;
  std::vector<units::Token> tokens_;
};

// The tokens from `first` up to `end`. Any expression of the same type can stand in their place, so
// the parts of a ?: and the members of a '{...} are each one of these.
struct Expression {
  enum class Role {
    kValue,      // what is assigned or returned, or given to an instance's input
    kCondition,  // of an `if` or a ?:
    kEnable      // of an `if`, with no `else`, that guards a whole clocked block
  };
  Role role;
  std::size_t first, end;
  std::size_t whole_end;             // of the expression that it is a part of
  std::vector<std::size_t> working;  // its tokens, less widths, counts of copies and the like

  // The first token of the operand that ends before `at`, if nothing binds looser than `words`.
  std::size_t start_before(const Tokens& tokens, std::size_t at,
                           std::initializer_list<std::string_view> words) const;
};

struct WorkingCode {
  const units::Source* source;
  Tokens tokens;
  std::vector<Expression> expressions;  // in the order of the text
  std::set<unsigned> constant_lines;    // of the functions that are left out
};

// Leaves out assertions, and all that must be constant: parameters, the conditions of generate
// blocks, and each function that any of those call.
std::vector<WorkingCode> find_working_code(const units::SourceList& sources);

// What to add to a text, by place.
using Insertions = std::map<std::size_t, std::string>;

// The place of the first `word` in the module or package that `unit` names.
std::size_t place_in(const units::Source& source, std::string_view unit, std::string_view word);

std::string with_insertions(std::string text, const Insertions& insertions);

}  // namespace warpglass::signoff
