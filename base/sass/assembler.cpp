// Directives and labels, and the checks that need a whole kernel.
#include "base/sass/assembler.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/isa/table.h"
#include "base/sass/numbers.h"
#include "base/sass/statement.h"
#include "base/support/lines.h"
#include "base/support/text.h"

namespace warpglass::sass {
namespace {

constexpr std::uint32_t kMaxBankBytes = 1 << 20, kMaxMemoryBytes = 1 << 30;
constexpr std::uint32_t kMaxBufferBytes = 256 << 20;  // of a kernel, together
constexpr std::uint32_t kDefaultTokens = 256, kMaxTokens = 1 << 20;

class KernelAssembler {
 public:
  // A Mistake is about `line`, which finish() sets itself.
  KernelAssembler(const std::string& name, const std::string& file, const isa::Target& target,
                  unsigned& line)
      : target_(target), line_(line) {
    kernel_.name = name;
    kernel_.files = {file};
    listing_.line = line;
  }

  void add(Tokens& tokens) {
    while (tokens.peek(1) == ":") add_label(tokens);
    if (tokens.peek().starts_with('.')) {
      add_directive(tokens);
      tokens.expect_end();
    } else if (!tokens.at_end()) {
      statements_.push_back(read_statement(tokens));
      statements_.back().line = line_;
    }
  }

  Listing finish() {
    line_ = listing_.line;
    if (statements_.empty()) throw Mistake("the kernel has no instructions");
    const std::size_t numbered_messages = kernel_.messages.size();
    for (Statement& statement : statements_) {
      line_ = statement.line;
      resolve(statement, numbered_messages);
      check(statement.instruction);
      kernel_.code.push_back(isa::encode(statement.instruction));
      kernel_.lines.push_back({.line = line_});
    }
    const isa::Instruction& last = statements_.back().instruction;
    if (!isa::form_of(last.opcode).ends_path || last.guard != isa::Predicate{}) {
      throw Mistake("lanes could run past this last instruction: end the kernel with EXIT");
    }
    kernel_.registers = std::max(kernel_.registers, 1U);
    if (!given_.contains(".TOKENS") && target_.divergence == isa::Divergence::kStack) {
      kernel_.stack_tokens = kDefaultTokens;
    }
    return std::move(listing_);
  }

 private:
  struct Name {
    std::uint32_t index;  // of the instruction, or of the variable
    unsigned line;
  };
  using Names = std::map<std::string, Name>;  // in upper case

  void define(Names& names, const std::string& name, std::uint32_t index) const {
    const auto [entry, is_new] = names.try_emplace(upper_case(name), Name{index, line_});
    if (!is_new) throw Mistake("{} is already defined, on line {}", name, entry->second.line);
  }

  static std::uint32_t look_up(const Names& names, const std::string& name, std::string_view what) {
    const auto found = names.find(upper_case(name));
    if (found == names.end()) throw Mistake("this kernel has no {} named {}", what, name);
    return found->second.index;
  }

  void add_label(Tokens& tokens) {
    if (is_reserved(tokens.peek())) tokens.expected("a label that is no register or number");
    define(labels_, tokens.name("a label"), statements_.size());
    tokens.expect(":");
  }

  // ---- Directives ----

  void add_directive(Tokens& tokens) {
    const std::string name = tokens.take();
    if (name == ".PARAM") return add_variable(tokens, isa::Space::kParam);
    if (name == ".BUFFER") return add_variable(tokens, isa::Space::kGlobal);
    if (name == ".CONST_BUFFER") return add_variable(tokens, isa::Space::kConstant);
    if (name == ".FILL" || name == ".EXPECT") return add_values(tokens, name == ".EXPECT");
    if (name == ".CONST") return add_constants(tokens);
    if (name == ".MESSAGE") return kernel_.messages.push_back(tokens.string());

    if (!given_.insert(name).second) throw Mistake("{} is given twice", lower_case(name));
    const auto bytes = [&] { return tokens.number("a number of bytes", 0, kMaxMemoryBytes); };
    if (name == ".GRID" || name == ".BLOCK") {
      read_shape(tokens, name == ".GRID" ? listing_.grid : listing_.block);
    } else if (name == ".REGISTERS") {
      kernel_.registers = tokens.number("this chip's registers", 1, target_.max_registers);
    } else if (name == ".SHARED") {
      kernel_.shared_bytes = bytes();
    } else if (name == ".DYNAMIC_SHARED") {
      listing_.dynamic_shared_bytes = bytes();
    } else if (name == ".LOCAL") {
      kernel_.local_bytes = bytes();
    } else if (name == ".STACK") {
      kernel_.stack_bytes = tokens.number("a part of the .local before it", 0, kernel_.local_bytes);
    } else if (name == ".TOKENS") {
      kernel_.stack_tokens = tokens.number("a number of tokens", 0, kMaxTokens);
    } else if (name == ".MAX_THREADS") {
      kernel_.max_threads = tokens.number("a number of threads", 1, ~0U);
    } else {
      throw Mistake("there is no directive {}; the nearest is {}", lower_case(name),
                    nearest(lower_case(name),
                            {".kernel", ".param", ".buffer", ".const_buffer", ".fill", ".expect",
                             ".const", ".message", ".grid", ".block", ".registers", ".shared",
                             ".dynamic_shared", ".local", ".stack", ".tokens", ".max_threads"}));
    }
  }

  void read_shape(Tokens& tokens, std::array<std::uint32_t, 3>& shape) {
    listing_.has_shape = true;
    for (std::uint32_t& size : shape) {
      size = tokens.number("a size", 1, ~0U >> 1);
      tokens.accept(",");
      if (tokens.at_end()) return;
    }
  }

  static isa::Type read_type(Tokens& tokens) {
    const auto& types =
        std::ranges::find(isa::all_enumerations(), "Type", &isa::Enumeration::name)->values;
    for (unsigned type = 0; type <= isa::mode(isa::Type::kF64); ++type) {
      if (tokens.accept(types[type].suffix)) return isa::Type{type};
    }
    tokens.expected("a type: u8 to u64, s8 to s64, f16, f32 or f64");
  }

  void add_variable(Tokens& tokens, isa::Space space) {
    if (kernel_.constants_offset != 0) throw Mistake("arguments must come before every .const");
    Variable variable{tokens.name("a name"), line_, space, read_type(tokens)};
    if (shape_word(variable.name)) throw Mistake("{} is the launch's own", variable.name);
    define(variables_, variable.name, listing_.variables.size());
    const unsigned size = isa::bytes_of(variable.type);
    if (tokens.accept("[")) {
      const std::uint32_t room =
          variable.is_buffer() ? kMaxBufferBytes - buffer_bytes_ : kMaxBankBytes;
      variable.count =
          tokens.number("a count that fits", variable.is_buffer() ? 1 : 0, room / size);
      tokens.expect("]");
    }
    if (variable.is_buffer()) {
      buffer_bytes_ = std::min<std::size_t>(buffer_bytes_ + variable.bytes(), kMaxBufferBytes);
    }

    const std::uint32_t alignment = variable.is_buffer() ? sizeof(isa::Address) : size;
    std::uint32_t place = (bank_bytes_ + alignment - 1) / alignment * alignment;
    if (tokens.accept("AT"))
      place = tokens.number("a free place in the bank", place, kMaxBankBytes);
    if (place % alignment != 0) throw Mistake("its place must be a multiple of {}", alignment);
    const std::uint32_t bytes = variable.is_buffer() ? sizeof(isa::Address) : variable.bytes();
    grow_bank(place + bytes);
    kernel_.arguments.push_back({place - isa::kArgumentsOffset, bytes});

    Variable& added = listing_.variables.emplace_back(std::move(variable));
    if (tokens.at_end()) return;
    added.fills.push_back(read_fill(tokens, added.type, 0, added.count, false));
    find_buffer(added.fills.back());
  }

  void find_buffer(Fill& fill) const {
    if (fill.kind != Fill::Kind::kAddress) return;
    fill.numbers = {look_up(variables_, fill.buffer, "earlier buffer")};
    if (listing_.variables[fill.numbers[0]].is_buffer()) return;
    throw Mistake("{} is no buffer", fill.buffer);
  }

  void add_values(Tokens& tokens, bool are_expected) {
    Variable& variable =
        listing_.variables[look_up(variables_, tokens.name("a buffer"), "earlier buffer")];
    if (are_expected && !variable.is_buffer()) throw Mistake("{} is no buffer", variable.name);
    if (variable.count == 0) throw Mistake("{} has no elements", variable.name);
    std::uint32_t first = 0, last = variable.count - 1;
    bool may_end_sooner = false;
    if (tokens.accept("[")) {
      first = tokens.number("an index", 0, last);
      may_end_sooner = !tokens.accept("..");
      if (!may_end_sooner) last = tokens.number("the last index", first, last);
      tokens.expect("]");
    }
    Fill fill = read_fill(tokens, variable.type, first, last - first + 1, may_end_sooner);
    fill.line = line_;
    if (are_expected && fill.kind == Fill::Kind::kAddress) {
      throw Mistake("an address cannot be expected");
    }
    find_buffer(fill);
    if (are_expected && isa::is_float(variable.type) && tokens.accept("WITHIN")) {
      fill.tolerance = float_value(bits_of(tokens.literal(), isa::Type::kF64), isa::Type::kF64);
      if (!(fill.tolerance > 0)) throw Mistake("a tolerance must be above 0");
    }
    (are_expected ? variable.expected : variable.fills).push_back(std::move(fill));
  }

  void add_constants(Tokens& tokens) {
    const std::uint32_t place =
        tokens.number("a free place in the bank", bank_bytes_, kMaxBankBytes);
    if (kernel_.constants.empty()) kernel_.constants_offset = place;
    if (place % 4 != 0 || place != kernel_.constants_offset + 4 * kernel_.constants.size()) {
      throw Mistake("constants are consecutive words, from a multiple of 4");
    }
    for (tokens.accept(","); !tokens.at_end(); tokens.accept(",")) {
      const bool is_address = tokens.accept("[");
      kernel_.constants.push_back(
          {static_cast<std::uint32_t>(bits_of(tokens.literal(), isa::Type::kU32)), is_address});
      if (is_address) tokens.expect("]");
    }
    grow_bank(kernel_.constants_offset + 4 * kernel_.constants.size());
  }

  void grow_bank(std::size_t end) {
    if (end > kMaxBankBytes) throw Mistake("the parameter bank is over {} bytes", kMaxBankBytes);
    bank_bytes_ = end;
  }

  // ---- Instructions ----

  static std::optional<std::uint32_t> shape_word(const std::string& name) {
    static const std::map<std::string, std::uint32_t> kWords = {
        {"ntid.x", isa::kBlockDimOffset},      {"ntid.y", isa::kBlockDimOffset + 4},
        {"ntid.z", isa::kBlockDimOffset + 8},  {"nctaid.x", isa::kGridDimOffset},
        {"nctaid.y", isa::kGridDimOffset + 4}, {"nctaid.z", isa::kGridDimOffset + 8}};
    const auto found = kWords.find(lower_case(name));
    return found != kWords.end() ? std::optional(found->second) : std::nullopt;
  }

  std::uint32_t place_of(const std::string& parameter) const {
    if (const auto word = shape_word(parameter)) return *word;
    return isa::kArgumentsOffset +
           kernel_.arguments[look_up(variables_, parameter, "parameter or buffer")].offset;
  }

  void resolve(Statement& statement, std::size_t numbered_messages) {
    std::uint32_t& immediate = statement.instruction.immediate;
    if (!statement.parameter.empty()) immediate += place_of(statement.parameter);
    if (!statement.label.empty()) {
      immediate = look_up(labels_, statement.label, "label");
      if (immediate == statements_.size())
        throw Mistake("no instruction follows {}", statement.label);
    }
    if (statement.message) {
      immediate = kernel_.messages.size();
      kernel_.messages.push_back(*statement.message);
    } else if (isa::info(statement.instruction.opcode).uses('M') &&
               immediate >= numbered_messages) {
      throw Mistake("there is no .message {}: they count from 0", immediate);
    }
  }

  void check(const isa::Instruction& instruction) {
    const std::string_view name = isa::info(instruction.opcode).name;
    if (const auto needed = isa::form_of(instruction.opcode).mechanism;
        needed && needed != target_.divergence) {
      constexpr std::array kNames = {"a stack of tokens", "barrier registers"};
      throw Mistake("{} needs {}, and this chip has {}: see --gpu and sm.divergence", name,
                    kNames[isa::mode(*needed)], kNames[isa::mode(target_.divergence)]);
    }
    if (isa::has_target(instruction) && instruction.immediate >= statements_.size()) {
      throw Mistake("the target {:#x} is past the last instruction", instruction.immediate);
    }
    if (instruction.opcode == isa::Opcode::SYS && kernel_.local_bytes < isa::kMailboxBytes) {
      throw Mistake("SYS needs its mailbox: a .local of at least {}", isa::kMailboxBytes);
    }
    const isa::Widths widths = isa::widths(instruction);
    for (unsigned slot = 0; slot < 3; ++slot) {
      if (instruction.sources[slot].kind != isa::Source::Kind::kParam) continue;
      check_parameter(instruction.immediate, 4 * widths.sources[slot]);
    }
    const isa::Footprint used = isa::footprint(instruction);
    for (const auto range : {used.write, used.reads[0], used.reads[1], used.reads[2]}) {
      const unsigned end = range.first + range.count;
      const bool is_given = given_.contains(".REGISTERS");
      if (const unsigned limit = is_given ? kernel_.registers : target_.max_registers;
          end > limit) {
        throw Mistake("this uses R{}, but {} {} registers a thread", end - 1,
                      is_given ? "the kernel declares" : "the chip allows", limit);
      }
      kernel_.registers = std::max(kernel_.registers, end);
    }
  }

  void check_parameter(std::uint32_t place, unsigned bytes) const {
    if (place % bytes != 0) {
      throw Mistake("c[{:#x}] is misaligned: this operand takes {} bytes", place, bytes);
    }
    if (std::uint64_t{place} + bytes - 4 >= bank_bytes_) {
      throw Mistake("c[{:#x}] reads past the parameter bank, which ends at {:#x}", place,
                    bank_bytes_);
    }
  }

  const isa::Target& target_;
  unsigned& line_;
  Listing listing_;
  isa::Kernel& kernel_ = listing_.kernel;
  std::vector<Statement> statements_;
  Names labels_, variables_;
  std::set<std::string> given_;  // the directives that may stand only once
  std::uint32_t bank_bytes_ = isa::kArgumentsOffset, buffer_bytes_ = 0;
};

}  // namespace

std::vector<Listing> assemble(std::string_view text, const std::string& file,
                              const isa::Target& target) {
  unsigned line = 1;
  try {
    std::vector<Listing> listings;
    std::optional<KernelAssembler> kernel;
    unsigned number = 0, comment_line = 0;
    bool in_comment = false;
    for (const std::string_view line_text : split_lines(text)) {
      line = ++number;
      if (!in_comment) comment_line = number;
      Tokens tokens(line_text, in_comment);
      if (tokens.accept(".KERNEL")) {
        const std::string name = tokens.at_string() ? tokens.string() : tokens.name("a name");
        tokens.expect_end();
        if (kernel) listings.push_back(kernel->finish());
        line = number;
        kernel.emplace(name, file, target, line);
      } else if (!tokens.at_end()) {
        if (!kernel) kernel.emplace(std::filesystem::path(file).stem(), file, target, line);
        kernel->add(tokens);
      }
    }
    line = std::max(comment_line, 1U);
    if (in_comment) throw Mistake("this comment never ends");
    if (!kernel) throw Mistake("the file has no instructions");
    listings.push_back(kernel->finish());
    return listings;
  } catch (const Mistake& mistake) {
    throw InputError("{}:{}: {}", file, line, mistake.what());
  }
}

}  // namespace warpglass::sass
