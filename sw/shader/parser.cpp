// Text to an Assembly, one statement a line, with the limits of its version.
#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <span>

#include "base/support/errors.h"
#include "base/support/text.h"
#include "sw/shader/assembly.h"

namespace warpglass::shader {
namespace {

constexpr std::size_t kMaxTextBytes = 1 << 20;
constexpr int kMaxIndex = 9999;
constexpr std::array<std::string_view, 3> kVersionNames = {"vs.1.1", "ps.1.1", "ps.2.0"};

// The lines, in lower case and without comments, which start with `;` or `//` or lie in `/* */`.
std::vector<std::string> lines_of(std::string_view text, const std::string& file) {
  std::vector<std::string> lines(1);
  bool to_line_end = false;
  std::size_t block_line = 0;  // where the open block comment began
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view pair = text.substr(i, 2);
    if (text[i] == '\n' || (text[i] == '\r' && pair != "\r\n")) {
      lines.emplace_back();
      to_line_end = false;
    } else if (to_line_end) {
      continue;
    } else if (block_line != 0 ? pair == "*/" : pair == "/*") {
      block_line = block_line != 0 ? 0 : lines.size();
      lines.back() += ' ';
      ++i;
    } else if (block_line == 0) {
      to_line_end = text[i] == ';' || pair == "//";
      if (!to_line_end) lines.back() += lower_case(pair.substr(0, 1));
    }
  }
  if (block_line != 0) throw InputError("{}:{}: this comment never ends", file, block_line);
  return lines;
}

// What is left of one line.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  bool at_end() { return take_while(isspace), rest_.empty(); }
  bool at_digit() { return !at_end() && isdigit(static_cast<unsigned char>(rest_[0])) != 0; }

  bool take(std::string_view text) {
    if (at_end() || !rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  void expect(std::string_view text) {
    if (!take(text)) fail(fmt::format("`{}`", text));
  }

  std::string_view letters() { return at_end(), take_while(isalpha); }

  // A mnemonic with its modifiers, or a version.
  std::string_view word() {
    at_end();
    return take_while([](int c) { return int(isalnum(c) != 0 || c == '_' || c == '.'); });
  }

  int integer() {
    if (!at_digit()) fail("a number");
    const std::string_view digits = take_while(isdigit);
    int value = kMaxIndex + 1;
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (value > kMaxIndex) throw InputError("{:.20} is too large for a register", digits);
    return value;
  }

  float real() {
    take("+");
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc() || !std::isfinite(float(value))) fail("a finite number");
    rest_.remove_prefix(end - rest_.data());
    take("f");
    return float(value);
  }

  [[noreturn]] void fail(std::string_view expected) {
    if (at_end()) throw InputError("expected {} before the end of the line", expected);
    const std::string_view found = take_while(isgraph);
    if (found.empty()) {
      throw InputError("expected {}, not the byte {:#04x}", expected, std::uint8_t(rest_[0]));
    }
    throw InputError("expected {}, not `{:.40}`", expected, found);
  }

 private:
  std::string_view take_while(int (*test)(int)) {
    const auto end = std::ranges::find_if(rest_, [test](unsigned char c) { return test(c) == 0; });
    const std::string_view taken(rest_.begin(), end);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
};

std::vector<std::string_view> split_modifiers(std::string_view word) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; at <= word.size(); at += parts.back().size() + 1) {
    parts.push_back(word.substr(at, word.find('_', at) - at));
  }
  return parts;
}

class Parser {
 public:
  Parser(const std::string& file, Origin origin) : result_{.file = file, .origin = origin} {}

  void read_line(std::string_view text, unsigned line) {
    in_ = Cursor(text);
    if (in_.at_end()) return;
    if (in_.take("#")) throw InputError("there is no preprocessor; `;` starts a comment");
    const bool paired = in_.take("+");
    const std::string_view word = in_.word();
    if (word.empty()) in_.fail("an instruction");
    const std::vector<std::string_view> parts = split_modifiers(word);
    if (!has_version_) {
      read_version(std::string(word));
    } else if (word == "def" && !paired) {
      read_definition();
    } else if (parts[0] == "dcl" && !paired) {
      is(Version::kVs11) ? read_input(parts) : read_declaration(parts);
    } else {
      read_instruction(parts, line, paired);
    }
    if (!in_.at_end()) in_.fail("the end of the line");
  }

  Assembly finish() {
    if (!has_version_) throw InputError("{}:1: this holds no shader", result_.file);
    return std::move(result_);
  }

 private:
  bool is(Version version) const { return result_.version == version; }
  std::string_view version() const { return name_of(result_.version); }

  void read_version(std::string word) {
    std::ranges::replace(word, '_', '.');
    if (word.ends_with("s.1.0")) word.back() = '1';  // a subset of 1.1
    const auto found = std::ranges::find(kVersionNames, word);
    if (found == kVersionNames.end()) {
      throw InputError("a shader starts with vs.1.1, ps.1.1 or ps.2.0, not `{:.40}`", word);
    }
    result_.version = Version(found - kVersionNames.begin());
    has_version_ = true;
  }

  // `c4`, and for a source also `c[4]`, `c[a0.x + 4]` or `c4[a0.x]`.
  Source read_register() {
    const std::string_view name = in_.letters();
    if (name.empty()) in_.fail("a register");
    const auto info = std::ranges::find_if(
        kFiles, [&](const FileInfo& each) { return lower_case(each.name) == name; });
    if (info == kFiles.end()) throw InputError("`{:.40}` is not a register", name);
    Source reg{{File(info - kFiles.begin())}};
    const bool has_number = info->numbered && in_.at_digit();
    if (has_number) reg.index = in_.integer();
    if (info->numbered && in_.take("[")) {
      read_subscript(reg);
    } else if (info->numbered && !has_number) {
      in_.fail("the register's number");
    }
    const int count = register_count(result_.version, reg.file);
    if (count == 0) throw InputError("{} has no register {}", version(), name_of(reg));
    if (!reg.relative && (reg.index < 0 || reg.index >= count)) {
      throw InputError("{} has no register {}; the last is {}", version(), name_of(reg),
                       name_of({reg.file, count - 1}));
    }
    return reg;
  }

  void read_subscript(Source& reg) {
    bool minus = false;
    do {
      if (!minus && !reg.relative && in_.take("a0")) {
        in_.expect(".x");
        reg.relative = true;
      } else {
        reg.index += minus ? -in_.integer() : in_.integer();
        if (std::abs(reg.index) > kMaxIndex) throw InputError("this offset is too large");
      }
      minus = in_.take("-");
    } while (minus || in_.take("+"));
    in_.expect("]");
    if (reg.relative && !(is(Version::kVs11) && reg.file == File::kConstant)) {
      throw InputError("a0.x can index only the constants of a vertex shader");
    }
  }

  // After a dot. Gives nothing without one.
  std::vector<std::uint8_t> read_components() {
    if (!in_.take(".")) return {};
    const std::string_view letters = in_.letters();
    for (const std::string_view names : {"xyzw", "rgba"}) {
      if (letters.empty() || letters.size() > 4) break;
      if (letters.find_first_not_of(names) != std::string_view::npos) continue;
      std::vector<std::uint8_t> components;
      for (const char letter : letters) components.push_back(names.find(letter));
      return components;
    }
    throw InputError("`.{:.40}` is not one to four of xyzw, or of rgba", letters);
  }

  Destination read_destination() {
    const Source reg = read_register();
    if (reg.relative) throw InputError("a0.x can index only a source");
    const std::vector<std::uint8_t> components = read_components();
    if (std::ranges::adjacent_find(components, std::greater_equal()) != components.end()) {
      throw InputError("a write mask names each component once, in the order xyzw");
    }
    Destination destination{reg, components.empty() ? 0xfU : 0};
    for (const unsigned component : components) destination.mask |= 1U << component;
    return destination;
  }

  Source read_source() {
    const bool complement = in_.take("1");
    if (complement) in_.expect("-");
    const bool negated = !complement && in_.take("-");
    Source source = read_register();
    source.negated = negated;
    if (complement) source.change = Source::Change::kComplement;
    read_change(source);
    const std::vector<std::uint8_t> components = read_components();
    for (std::size_t i = 0; i < 4 && !components.empty(); ++i) {
      source.swizzle[i] = components[std::min(i, components.size() - 1)];
    }
    read_change(source);
    if (source.change != Source::Change::kNone && !is(Version::kPs11)) {
      throw InputError("_bias, _bx2 and 1- belong to ps.1.1, not to {}", version());
    }
    if (source.file >= File::kPosition) {
      throw InputError("{} is an output, and cannot be read", name_of(source));
    }
    if (source.file == File::kAddress) throw InputError("a0.x can be read only as an index");
    return source;
  }

  void read_change(Source& source) {
    if (!in_.take("_")) return;
    if (source.change != Source::Change::kNone) {
      throw InputError("a source takes only one of _bias, _bx2 and 1-");
    }
    source.change = in_.take("bias") ? Source::Change::kBias : Source::Change::kSignedScale;
    if (source.change == Source::Change::kSignedScale && !in_.take("bx2")) in_.fail("bias or bx2");
  }

  Register read_declared(File file, std::string_view what) {
    const Destination reg = read_destination();
    if (reg.file != file) throw InputError("expected {}, not {}", what, name_of(reg));
    return reg;
  }

  void read_definition() {
    const Register reg = read_declared(File::kConstant, "a constant register");
    if (result_.definitions.contains(reg.index)) {
      throw InputError("{} is defined twice", name_of(reg));
    }
    for (float& value : result_.definitions[reg.index]) {
      in_.expect(",");
      in_.at_end();
      value = in_.real();
    }
  }

  void read_input(const std::vector<std::string_view>& parts) {
    constexpr std::array<std::string_view, 5> kUsages = {"position", "normal", "color", "texcoord",
                                                         "tangent"};
    std::string_view name = parts.size() == 2 ? parts[1] : "";
    if (name.ends_with('0')) name.remove_suffix(1);
    const auto usage = std::ranges::find(kUsages, name);
    if (usage == kUsages.end()) {
      throw InputError(
          "a mesh offers dcl_position, dcl_normal, dcl_color, dcl_texcoord and dcl_tangent");
    }
    const Register reg = read_declared(File::kInput, "an input register");
    if (!result_.inputs.emplace(reg.index, Usage(usage - kUsages.begin())).second) {
      throw InputError("{} is declared twice", name_of(reg));
    }
  }

  void read_declaration(const std::vector<std::string_view>& parts) {
    if (is(Version::kPs11)) throw InputError("ps.1.1 declares nothing");
    if (parts.size() == 2 && (parts[1] == "2d" || parts[1] == "cube")) {
      const Register reg = read_declared(File::kSampler, "a sampler");
      result_.samplers[reg.index] = parts[1] == "2d" ? SamplerKind::k2d : SamplerKind::kCube;
      return;
    }
    const Register reg = read_destination();
    for (const std::string_view modifier : std::span(parts).subspan(1)) {
      if (modifier == "centroid") {
        result_.centroid.push_back(reg);
      } else if (modifier != "pp") {
        throw InputError("ps.2.0 has dcl, dcl_centroid, dcl_pp, dcl_2d and dcl_cube");
      }
    }
    if (reg.file != File::kInput && reg.file != File::kTexture && reg.file != File::kFace) {
      throw InputError("dcl names an input, not {}; a sampler takes dcl_2d or dcl_cube",
                       name_of(reg));
    }
  }

  const OpInfo& find_op(std::string_view name) const {
    const auto found = std::ranges::find(kOps, name, &OpInfo::name);
    if (found != kOps.end()) {
      if (found->exists_in(result_.version)) return *found;
      throw InputError("{} has no instruction {}", version(), name);
    }
    std::vector<std::string> names;
    for (const OpInfo& op : kOps) {
      if (op.exists_in(result_.version)) names.emplace_back(op.name);
    }
    name = name.substr(0, 40);
    throw InputError("unknown instruction `{}`; the nearest in {} is {}", name, version(),
                     nearest(name, names));
  }

  void apply_modifier(std::string_view modifier, Instruction& instruction) const {
    const bool is_arithmetic = !kOps[int(instruction.op)].is_texture();
    const float scale = modifier == "x2" ? 2 : modifier == "x4" ? 4 : modifier == "d2" ? 0.5F : 1;
    if (scale != 1 && is(Version::kPs11) && is_arithmetic && instruction.scale == 1) {
      instruction.scale = scale;
    } else if (modifier == "sat" && !is(Version::kVs11) && is_arithmetic) {
      instruction.saturate = true;
    } else if (modifier != "pp" || !is(Version::kPs20)) {  // full precision is always allowed
      throw InputError("{} cannot take _{:.40} in {}", name_of(instruction.op), modifier,
                       version());
    }
  }

  void read_instruction(const std::vector<std::string_view>& parts, unsigned line, bool paired) {
    const OpInfo& op = find_op(parts[0]);
    Instruction instruction{.op = op.op, .line = line, .paired = paired};
    for (const std::string_view modifier : std::span(parts).subspan(1)) {
      apply_modifier(modifier, instruction);
    }
    if (op.op == Op::nop) return;
    instruction.destination = read_destination();
    while (in_.take(",")) instruction.sources.push_back(read_source());
    if (!in_.at_end()) in_.fail("`,` or the end of the line");
    // The two constants of sincos were for a Taylor series. The SFU needs neither.
    const bool is_short_sincos = op.op == Op::sincos && instruction.sources.size() == 1;
    if (instruction.sources.size() != op.sources && !is_short_sincos) {
      throw InputError("{} takes {} operands, not {}", op.name, op.sources + 1,
                       instruction.sources.size() + 1);
    }
    check_destination(instruction);
    if (paired) {
      check_pair(instruction);
    } else if (result_.origin == Origin::kUser) {
      count_slots(op);
    }
    result_.code.push_back(std::move(instruction));
  }

  void check_destination(const Instruction& instruction) const {
    const Destination& to = instruction.destination;
    const bool is_texture = kOps[int(instruction.op)].is_texture();
    bool allowed = to.file == File::kTemporary || to.file >= File::kPosition;
    if (to.file == File::kTexture) allowed = is(Version::kPs11) || instruction.op == Op::texkill;
    if (to.file == File::kAddress) allowed = instruction.op == Op::mov;
    if (is_texture && is(Version::kPs11)) allowed = to.file == File::kTexture;
    if (instruction.op == Op::texkill && to.file >= File::kPosition) allowed = false;
    if (!allowed) {
      throw InputError("{} cannot be the first operand of {}", name_of(to),
                       name_of(instruction.op));
    }
  }

  // ps.1.1 has a colour pipe and an alpha pipe, which can each take an instruction at once.
  void check_pair(const Instruction& second) const {
    const Instruction* first = result_.code.empty() ? nullptr : &result_.code.back();
    if (!is(Version::kPs11) || first == nullptr || first->paired ||
        kOps[int(first->op)].is_texture() || kOps[int(second.op)].is_texture() ||
        std::max(first->destination.mask, second.destination.mask) != 8 ||
        first->destination.mask == second.destination.mask) {
      throw InputError("`+` pairs two arithmetic instructions of ps.1.1: one for .rgb, one for .a");
    }
  }

  void count_slots(const OpInfo& op) {
    constexpr std::array<std::array<unsigned, 2>, 3> kLimits = {{{128, 0}, {8, 4}, {64, 32}}};
    const unsigned kind = op.is_texture() ? 1 : 0;
    const unsigned limit = kLimits[int(result_.version)][kind];
    if ((slots_[kind] += op.slots) > limit) {
      throw InputError("this passes the {} {} slots of {}", limit,
                       op.is_texture() ? "texture" : "arithmetic", version());
    }
  }

  Assembly result_;
  Cursor in_{""};
  bool has_version_ = false;
  std::array<unsigned, 2> slots_{};  // arithmetic, texture
};

}  // namespace

Assembly parse_assembly(std::string_view text, const std::string& file, Origin origin) {
  if (text.size() > kMaxTextBytes) throw InputError("{}: a shader may have at most 1 MiB", file);
  Parser parser(file, origin);
  unsigned number = 0;
  for (const std::string& line : lines_of(text, file)) {
    try {
      parser.read_line(line, ++number);
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", file, number, error.what());
    }
  }
  return parser.finish();
}

std::string_view name_of(Version version) { return kVersionNames[int(version)]; }

std::string_view name_of(Op op) { return kOps[int(op)].name; }

std::string name_of(Register reg) {
  const FileInfo& info = kFiles[int(reg.file)];
  return fmt::format("{}{}", info.name, info.numbered ? std::to_string(reg.index) : "");
}

int register_count(Version version, File file) { return kFiles[int(file)].counts[int(version)]; }

}  // namespace warpglass::shader
