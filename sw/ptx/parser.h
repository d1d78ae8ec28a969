// Reads PTX text into a syntax::Program.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "sw/ptx/lexer.h"
#include "sw/ptx/syntax.h"

namespace warpglass::ptx {

// parser.cpp reads directives and declarations, parser_body.cpp the bodies of functions, and
// parser_expression.cpp constants.
class Parser {
 public:
  explicit Parser(syntax::Program& program);

  // Fills in the program from its text. Throws InputError.
  void parse();

 private:
  using Operand = syntax::Operand;
  using Symbol = syntax::Symbol;
  using SymbolId = syntax::SymbolId;

  static constexpr unsigned kMaxNesting = 256;

  struct Scope {
    std::unordered_map<std::string_view, SymbolId> names;
    std::unordered_map<std::string_view, SymbolId> ranges;  // `%r<8>`, by its prefix
    std::size_t first_statement = 0;
  };

  void begin_unit();
  void directive();
  void file();
  bool pragma();
  void function(bool is_kernel);
  void attributes(syntax::Function& function);
  std::vector<SymbolId> parameters();
  std::vector<SymbolId> variables(bool is_extern);
  Symbol declaration_type();
  std::vector<std::uint64_t> declarator(Symbol& symbol);
  SymbolId declare(const Symbol& symbol);
  void define_data(SymbolId id, const std::vector<std::uint64_t>& strides);
  std::uint64_t initialise(syntax::Data& data, std::uint64_t offset,
                           const std::vector<std::uint64_t>& strides, unsigned depth);
  void initial_value(syntax::Data& data, std::uint64_t offset);
  void take_address(SymbolId id);

  void body(syntax::Function& function);
  void close_scope(syntax::Function& function);
  void location();
  void label(syntax::Function& function, std::string_view name);
  void statement(syntax::Function& function);
  void note_references(syntax::Function& function, const Operand& operand, bool as_value);
  Operand operand(unsigned depth = 0, bool takes_lists = false);
  Operand named_operand();
  void resolve(Operand& operand) const;

  struct Integer {
    std::uint64_t bits = 0;
    bool is_unsigned = false;
  };
  static Integer apply(char operation, Integer left, Integer right);
  Integer factor(unsigned depth);
  // Goes on from its `first` operand, through the operators that bind at least so tightly.
  Integer expression(Integer first, unsigned loosest, unsigned depth);
  std::uint64_t offset();
  Operand constant(bool negative);

  syntax::Program& program_;
  Lexer lexer_;
  std::vector<Scope> scopes_{1};
  bool keeps_rolled_ = false;  // for the next statement
  std::unordered_set<SymbolId> public_;
  bool is_public_ = false, is_weak_ = false;  // the declaration that is being read
  std::uint32_t first_file_ = 0;              // each unit numbers its files anew
  std::uint32_t location_ = syntax::kNone;
  std::map<std::array<std::uint64_t, 3>, std::uint32_t> locations_;  // by file, line and column
};

}  // namespace warpglass::ptx
