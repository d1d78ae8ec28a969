#include "sw/ptx/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "base/isa/texture.h"

namespace warpglass::ptx {
namespace {

using syntax::kNone;

constexpr std::uint64_t kMaxVariableBytes = std::uint64_t{1} << 40;
constexpr std::uint64_t kMaxInitialBytes = std::uint64_t{1} << 28;
constexpr std::uint64_t kMaxParamBytes = 1 << 16;
constexpr std::uint64_t kMaxCount = 1 << 24;  // of registers, threads, and bytes of alignment

}  // namespace

Parser::Parser(syntax::Program& program) : program_(program), lexer_(program.text, program.name) {}

void Parser::parse() {
  while (lexer_.peek().kind != Token::kEnd) {
    if (lexer_.peek().text == ".version") begin_unit();
    directive();
  }
}

// Texts that follow one another are linked: each sees only the public names of those before it.
void Parser::begin_unit() {
  std::erase_if(scopes_.front().names,
                [&](const auto& name) { return !public_.contains(name.second); });
  first_file_ = program_.files.empty() ? 0 : program_.files.rbegin()->first + 1;
}

void Parser::directive() {
  const std::uint32_t line = lexer_.peek().line;
  if (lexer_.accept(".version")) {
    lexer_.literal(false);
  } else if (lexer_.accept(".target")) {
    do lexer_.name();
    while (lexer_.accept(","));
  } else if (lexer_.accept(".address_size")) {
    if (lexer_.integer() != 64) lexer_.fail("only 64-bit addresses are supported", line);
  } else if (lexer_.accept(".file")) {
    file();
  } else if (lexer_.accept(".section")) {
    lexer_.skip_past("}");
  } else if (lexer_.accept(".pragma")) {
    pragma();
  } else if (lexer_.accept(".alias")) {
    Operand alias = named_operand();
    lexer_.expect(",");
    const Operand function = named_operand();
    for (const SymbolId id : {alias.symbol, function.symbol}) {
      if (id == kNone || program_.symbols[id].kind != Symbol::kFunction) {
        lexer_.fail(".alias needs two declared functions", line);
      }
    }
    program_.symbols[alias.symbol].index = program_.symbols[function.symbol].index;
    lexer_.expect(";");
  } else {
    const bool is_extern = lexer_.accept(".extern");
    is_weak_ = lexer_.accept(".weak") || lexer_.accept(".common");
    is_public_ = lexer_.accept(".visible") || is_weak_ || is_extern;
    if (lexer_.accept(".entry")) return function(true);
    if (lexer_.accept(".func")) return function(false);
    variables(is_extern);
  }
}

// `.file 1 "name"`, with a folder before the name or a time and a size after it.
void Parser::file() {
  const std::uint32_t line = lexer_.peek().line;
  std::string& path = program_.files[first_file_ + lexer_.integer(kNone)];
  path = lexer_.string();
  if (lexer_.peek().kind == Token::kString) {
    const std::string name = lexer_.string();
    path = name.starts_with('/') || path.empty() ? name : path + "/" + name;
  }
  if (path.starts_with("./")) path.erase(0, 2);
  lexer_.skip_line(line);
}

// Returns true for "nounroll". Pragmas that it does not know mean nothing.
bool Parser::pragma() {
  constexpr std::string_view kRegisters = "maxrregcount ";
  bool keeps_rolled = false;
  do {
    const std::string text = lexer_.string();
    keeps_rolled |= text == "nounroll";
    program_.fuses &= text != "fmad false";
    if (text.starts_with(kRegisters)) {
      std::from_chars(&text[kRegisters.size()], text.data() + text.size(), program_.max_registers);
    }
  } while (lexer_.accept(","));
  lexer_.expect(";");
  return keeps_rolled;
}

void Parser::function(bool is_kernel) {
  syntax::Function function{.is_kernel = is_kernel, .line = lexer_.peek().line};
  scopes_.emplace_back();
  function.results = parameters();
  const std::string_view name = lexer_.name();
  const auto [entry, is_new] = scopes_.front().names.emplace(name, program_.symbols.size());
  if (is_new) program_.symbols.push_back({.name = name, .kind = Symbol::kFunction});
  function.symbol = entry->second;
  function.parameters = parameters();
  attributes(function);
  const Symbol& symbol = program_.symbols[function.symbol];
  if (is_public_) public_.insert(function.symbol);
  const bool is_repeat = symbol.index != kNone && lexer_.peek().text == "{";
  if (symbol.kind != Symbol::kFunction || (is_repeat && !is_weak_)) {
    lexer_.fail(fmt::format("{} is defined twice", name), function.line);
  }
  if (is_repeat) {
    body(function);
  } else if (!lexer_.accept(";")) {
    body(function);
    program_.symbols[function.symbol].index = program_.functions.size();
    program_.functions.push_back(std::move(function));
  }
  scopes_.pop_back();
}

void Parser::attributes(syntax::Function& function) {
  while (lexer_.peek().kind == Token::kDirective) {
    const std::string_view name = lexer_.next().text;
    if (name == ".pragma") lexer_.skip_past(";");
    std::uint64_t product = 1;
    while (lexer_.peek().kind == Token::kNumber) {
      product = std::min(product * lexer_.integer(kMaxCount), kMaxCount);
      lexer_.accept(",");
    }
    if (name == ".maxntid" || name == ".reqntid") function.max_threads = product;
    if (name == ".minnctapersm") function.min_blocks = std::max<std::uint64_t>(product, 1);
    if (name == ".maxnreg") function.max_registers = product;
  }
}

std::vector<syntax::SymbolId> Parser::parameters() {
  std::vector<SymbolId> list;
  if (!lexer_.accept("(") || lexer_.accept(")")) return list;
  do {
    Symbol symbol = declaration_type();
    if (symbol.kind > Symbol::kParam) lexer_.fail("a parameter must be .param or .reg");
    declarator(symbol);
    list.push_back(declare(symbol));
  } while (lexer_.accept(","));
  lexer_.expect(")");
  return list;
}

std::vector<syntax::SymbolId> Parser::variables(bool is_extern) {
  const Symbol common = declaration_type();
  std::vector<SymbolId> list;
  do {
    Symbol symbol = common;
    symbol.is_extern = is_extern;
    const std::vector<std::uint64_t> strides = declarator(symbol);
    const bool is_outer = scopes_.size() == 1;
    const auto old = scopes_.front().names.find(symbol.name);
    if (is_outer && is_weak_ && old != scopes_.front().names.end() &&
        !program_.symbols[old->second].is_extern) {
      list.push_back(program_.symbols.size());  // a repeat, which no name leads to
      program_.symbols.push_back(symbol);
    } else {
      list.push_back(declare(symbol));
    }
    if (is_outer && is_public_) public_.insert(list.back());
    const bool is_data = symbol.kind == Symbol::kGlobal || symbol.kind == Symbol::kConstant;
    if (is_data && !is_extern) define_data(list.back(), strides);
  } while (lexer_.accept(","));
  lexer_.expect(";");
  return list;
}

// All that comes before the name: `.param .align 8 .v2 .b32`.
syntax::Symbol Parser::declaration_type() {
  constexpr std::array<std::string_view, 6> kSpaces = {".reg",    ".param",  ".local",
                                                       ".shared", ".global", ".const"};
  const auto* const space = std::ranges::find(kSpaces, lexer_.peek().text);
  if (space == kSpaces.end()) lexer_.fail_expecting("a declaration");
  lexer_.next();
  Symbol symbol{.kind = static_cast<Symbol::Kind>(space - kSpaces.begin()), .alignment = 0};
  std::optional<syntax::Type> type;
  while (lexer_.peek().kind == Token::kDirective) {
    const std::string_view word = lexer_.peek().text.substr(1);
    if (lexer_.accept(".align")) {
      symbol.alignment = lexer_.integer(kMaxCount);
      if (!std::has_single_bit(symbol.alignment)) lexer_.fail(".align needs a power of two");
    } else if (lexer_.accept(".attribute")) {
      lexer_.skip_past(")");
    } else if (lexer_.accept(".ptr")) {  // what follows describes the data pointed to
      while (lexer_.peek().kind == Token::kDirective || lexer_.peek().kind == Token::kNumber) {
        lexer_.next();
      }
    } else if (lexer_.accept(".v2") || lexer_.accept(".v4")) {
      symbol.lanes = word[1] - '0';
    } else {
      const bool is_handle = word == "texref" || word == "samplerref" || word == "surfref";
      type = syntax::type_named(is_handle ? "b64" : word);
      if (!type) lexer_.fail_expecting("a type");
      lexer_.next();
      // A texture or surface reference is its descriptor, so its address is its handle.
      if (is_handle) symbol.lanes = sizeof(isa::TextureDescriptor) / 8;
    }
  }
  if (!type) lexer_.fail_expecting("a type");
  symbol.type = *type;
  symbol.bytes = (type->bits + 7) / 8 * symbol.lanes;
  if (symbol.alignment == 0) symbol.alignment = symbol.bytes;
  return symbol;
}

// The name and what follows it. Returns the bytes between the elements of each dimension.
std::vector<std::uint64_t> Parser::declarator(Symbol& symbol) {
  symbol.name = lexer_.name();
  if (symbol.kind == Symbol::kRegister && lexer_.accept("<")) {
    symbol.count = lexer_.integer(kMaxCount);
    lexer_.expect(">");
  }
  const std::uint64_t limit = symbol.kind == Symbol::kParam ? kMaxParamBytes : kMaxVariableBytes;
  std::vector<std::uint64_t> strides;
  const std::uint64_t element_bytes = symbol.bytes;
  bool is_open = false;
  while (symbol.kind != Symbol::kRegister && lexer_.accept("[")) {
    is_open |= lexer_.peek().text == "]";
    const std::uint64_t length = lexer_.peek().text == "]" ? 1 : expression(factor(0), 1, 0).bits;
    if (length > limit / std::max<std::uint64_t>(symbol.bytes, 1) || strides.size() > kMaxNesting) {
      lexer_.fail(fmt::format("{} is larger than the limit of {} bytes", symbol.name, limit));
    }
    lexer_.expect("]");
    symbol.bytes *= length;
    for (std::uint64_t& stride : strides) stride *= length;
    strides.push_back(element_bytes);
  }
  if (symbol.lanes > 1) strides.push_back(element_bytes / symbol.lanes);
  if (is_open) symbol.bytes = 0;
  return strides;
}

syntax::SymbolId Parser::declare(const Symbol& symbol) {
  auto& names = symbol.count != 0 ? scopes_.back().ranges : scopes_.back().names;
  const auto [entry, is_new] = names.emplace(symbol.name, program_.symbols.size());
  if (is_new) {
    program_.symbols.push_back(symbol);
  } else if (Symbol& old = program_.symbols[entry->second]; old.is_extern) {
    old = symbol;
  } else if (!symbol.is_extern) {
    lexer_.fail(fmt::format("{} is defined twice", symbol.name));
  }
  return entry->second;
}

void Parser::define_data(SymbolId id, const std::vector<std::uint64_t>& strides) {
  syntax::Data data{.symbol = id};
  if (lexer_.accept("=")) {
    const std::uint64_t end = initialise(data, 0, strides, 0);
    Symbol& symbol = program_.symbols[id];
    if (symbol.bytes == 0) symbol.bytes = end;
    if (data.bytes.size() > symbol.bytes) {
      lexer_.fail(fmt::format("{} has more initial values than elements", symbol.name));
    }
  }
  program_.symbols[id].index = program_.data.size();
  program_.data.push_back(std::move(data));
}

// Reads one value, or one list in braces. Returns the offset after it.
std::uint64_t Parser::initialise(syntax::Data& data, std::uint64_t offset,
                                 const std::vector<std::uint64_t>& strides, unsigned depth) {
  if (depth == strides.size()) {
    initial_value(data, offset);
    return data.bytes.size();
  }
  lexer_.expect("{");
  if (lexer_.accept("}")) return offset;
  do {
    initialise(data, offset, strides, depth + 1);
    offset += strides[depth];
  } while (lexer_.accept(","));
  lexer_.expect("}");
  return offset;
}

// A number, `name+4`, `generic(name)+4`, or one byte of an address: `0xFF00(name)`.
void Parser::initial_value(syntax::Data& data, std::uint64_t offset) {
  const syntax::Type type = program_.symbols[data.symbol].type;
  const unsigned bytes = std::min((type.bits + 7) / 8, 8U);
  if (offset >= kMaxInitialBytes) lexer_.fail("the initial values exceed the limit of 256 MiB");
  data.bytes.resize(offset + bytes);
  std::uint64_t mask = 0;
  if (lexer_.peek().kind != Token::kName) {
    mask = constant(lexer_.accept("-")).bits_as(type);
    if (mask == 0 || !lexer_.accept("(")) {
      for (unsigned i = 0; i < bytes; ++i) data.bytes[offset + i] = mask >> 8 * i;
      return;
    }
  }
  const bool generic = lexer_.accept("generic");
  if (generic) lexer_.expect("(");
  const Operand target = named_operand();
  if (generic) lexer_.expect(")");
  if (target.symbol == kNone || program_.symbols[target.symbol].kind < Symbol::kGlobal) {
    lexer_.fail(fmt::format("{} is not a declared function, .global or .const", target.name));
  }
  take_address(target.symbol);
  const unsigned first_byte = mask == 0 ? 0 : std::countr_zero(mask) / 8;
  data.relocations.push_back({offset, bytes, first_byte, target.symbol,
                              target.value + this->offset(), generic, lexer_.peek().line});
  if (mask != 0) lexer_.expect(")");
}

void Parser::take_address(SymbolId id) {
  Symbol& symbol = program_.symbols[id];
  if (symbol.kind == Symbol::kFunction && !symbol.address_taken) program_.pointed_to.push_back(id);
  symbol.address_taken = true;
}

}  // namespace warpglass::ptx
