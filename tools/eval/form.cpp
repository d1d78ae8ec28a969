#include "tools/eval/form.h"

#include <algorithm>
#include <utility>

#include "base/support/errors.h"
#include "base/support/text.h"

namespace warpglass::eval {
namespace {

// A syntax is a row of choices; one that starts with ? may be left out. A signature gives the
// result's type, then each operand's:
//   T the last type named   D the first   W twice as wide as T   u u32   p a predicate   h f16
//   l a byte   2 two predicates, as bits 0 and 1
struct Family {
  std::string_view signature;
  std::string_view syntax;
};

#define INTEGER " u16|u32|u64|s16|s32|s64"
#define ANY_INTEGER " u8|s8|u16|u32|u64|s16|s32|s64"
#define BITS " b16|b32|b64"
#define SCALAR " b16|b32|b64|u16|u32|u64|s16|s32|s64|f32|f64"
#define ROUND "rn|rz|rm|rp"
#define TO_WHOLE "rni|rzi|rmi|rpi"
#define ORDER " eq|ne|lt|le|gt|ge"
#define FLOAT_ORDER ORDER "|equ|neu|ltu|leu|gtu|geu|num|nan"
#define COMPARE(signature, mnemonic, results)                                               \
  {signature, mnemonic " eq|ne" results BITS}, {signature, mnemonic ORDER results INTEGER}, \
      {signature, mnemonic " lo|ls|hi|hs" results " u16|u32|u64"},                          \
      {signature, mnemonic FLOAT_ORDER " ?ftz" results " f16|f32"},                         \
      {signature, mnemonic FLOAT_ORDER results " f64"}

constexpr Family kFamilies[] = {
    // Integer arithmetic
    {"T TT", "add|sub|div|rem|min|max" INTEGER},
    {"T TT", "add|sub sat s32"},
    {"T TT", "mul lo|hi" INTEGER},
    {"T TTT", "mad lo|hi" INTEGER},
    {"W TT", "mul wide u16|u32|s16|s32"},
    {"W TTW", "mad wide u16|u32|s16|s32"},
    {"T TT", "mul24 lo|hi u32|s32"},
    {"T TTT", "mad24 lo|hi u32|s32"},
    {"T TTT", "mad|mad24 hi sat s32"},
    {"T TTT", "sad" INTEGER},
    {"T T", "abs|neg s16|s32|s64"},
    {"D DTD", "dp4a u32|s32 u32|s32"},
    {"D DTD", "dp2a lo|hi u32|s32 u32|s32"},
    // With a carry: the carry in is one more operand
    {"T TT", "add|sub cc u32|s32|u64|s64"},
    {"T TTp", "addc|subc ?cc u32|s32|u64|s64"},
    {"T TTT", "mad lo|hi cc u32|s32|u64|s64"},
    {"T TTTp", "madc lo|hi ?cc u32|s32|u64|s64"},
    // Logic, shifts and bits
    {"T TT", "and|or|xor" BITS "|pred"},
    {"T T", "not" BITS "|pred"},
    {"T T", "cnot" BITS},
    {"T T", "mov" SCALAR "|pred"},
    {"T TTTl", "lop3 b32"},
    {"T Tu", "shl" BITS},
    {"T Tu", "shr" INTEGER "|b16|b32|b64"},
    {"T TTu", "shf l|r clamp|wrap b32"},
    {"T T", "brev b32|b64"},
    {"u T", "popc|clz b32|b64"},
    {"u T", "bfind ?shiftamt u32|s32|u64|s64"},
    {"T Tuu", "bfe u32|s32|u64|s64"},
    {"T TTuu", "bfi b32|b64"},
    {"T TTT", "prmt b32 ?f4e|b4e|rc8|ecl|ecr|rc16"},
    {"T uu", "bmsk clamp|wrap b32"},
    {"T Tu", "szext clamp|wrap u32|s32"},
    // Floating point
    {"T TT", "add|sub|mul ?" ROUND " ?ftz ?sat f32"},
    {"T TT", "add|sub|mul ?" ROUND " f64"},
    {"T TT", "add|sub|mul ?rn ?ftz ?sat f16|f16x2"},
    {"T TTT", "fma " ROUND " ?ftz ?sat f32"},
    {"T TTT", "mad ?" ROUND " ?ftz ?sat f32"},
    {"T TTT", "fma|mad " ROUND " f64"},
    {"T TTT", "fma rn ?ftz ?sat f16|f16x2"},
    {"T TT", "min|max ?ftz f16|f16x2|f32"},
    {"T TT", "min|max f64"},
    {"T TT", "copysign f32|f64"},
    {"T T", "abs|neg ?ftz f16|f16x2|f32"},
    {"T T", "abs|neg f64"},
    {"p T", "testp finite|infinite|number|notanumber|normal|subnormal f32|f64"},
    {"T TT", "div approx|full|" ROUND " ?ftz f32"},
    {"T TT", "div " ROUND " f64"},
    {"T T", "rcp|sqrt " ROUND " ?ftz f32"},
    {"T T", "rcp|sqrt " ROUND " f64"},
    {"T T", "rcp|rsqrt|sqrt|lg2|ex2|sin|cos approx ?ftz f32"},
    {"T T", "rcp approx ftz f64"},
    {"T T", "rsqrt approx ?ftz f64"},
    // Comparison and selection
    COMPARE("p TT", "setp", ""),
    COMPARE("p TTp", "setp", " and|or|xor"),
    COMPARE("D TT", "set", " u32|s32|f32|f16"),
    COMPARE("D TTp", "set", " and|or|xor u32|s32|f32|f16"),
    {"2 TT", "setp" FLOAT_ORDER " ?ftz f16x2"},
    {"2 TTp", "setp" FLOAT_ORDER " and|or|xor ?ftz f16x2"},
    {"D TT", "set" FLOAT_ORDER " ?ftz u16|s16 f16"},
    {"D TTp", "set" FLOAT_ORDER " and|or|xor ?ftz u16|s16 f16"},
    {"D TT", "set" FLOAT_ORDER " ?ftz u32|s32|f16x2 f16x2"},
    {"D TTp", "set" FLOAT_ORDER " and|or|xor ?ftz u32|s32|f16x2 f16x2"},
    {"T TTp", "selp" SCALAR},
    {"D DDT", "slct" SCALAR " s32"},
    {"D DDT", "slct ?ftz" SCALAR " f32"},
    // Conversion
    {"D T", "cvt ?sat" ANY_INTEGER ANY_INTEGER},
    {"D T", "cvt " ROUND " ?ftz ?sat f32" ANY_INTEGER "|f64"},
    {"D T", "cvt " ROUND " ?sat f16|f64" ANY_INTEGER},
    {"D T", "cvt " TO_WHOLE " ?ftz ?sat" ANY_INTEGER " f32"},
    {"D T", "cvt " TO_WHOLE " ?sat" ANY_INTEGER " f16|f64"},
    {"D T", "cvt " ROUND " ?ftz ?sat f16 f32"},
    {"D T", "cvt " ROUND " ?sat f16 f64"},
    {"D T", "cvt ?" TO_WHOLE " ?sat f16 f16"},
    {"D T", "cvt ?" TO_WHOLE " ?ftz ?sat f32 f32"},
    {"D T", "cvt ?" TO_WHOLE " ?sat f64 f64"},
    {"D T", "cvt ?ftz ?sat f32 f16"},
    {"D T", "cvt ?ftz ?sat f64 f32"},
    {"D T", "cvt ?sat f64 f16"},
    {"D TT", "cvt rn|rz f16x2 f32"},
    // Not PTX: one dot product of the tensor core
    {"T hhhhhhhhT", "dot4 f32|f16"},
};

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char c : text) {
    if (c == separator) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

std::vector<std::string> spellings(std::string_view syntax) {
  std::vector<std::string> all(1);
  for (const std::string& choice : split(syntax, ' ')) {
    const bool optional = choice.starts_with('?');
    const std::vector<std::string> words = split(choice.substr(optional ? 1 : 0), '|');
    for (const std::string& start : std::exchange(all, {})) {
      if (optional) all.push_back(start);
      for (const std::string& word : words) {
        all.push_back(start.empty() ? word : fmt::format("{}.{}", start, word));
      }
    }
  }
  return all;
}

// The mnemonic, the modifiers sorted, then the types as they came.
std::vector<std::string> normalised(std::string_view text) {
  std::vector<std::string> words, types;
  for (const std::string& word : split(text, '.')) {
    (!words.empty() && ValueType::named(word) ? types : words).push_back(word);
  }
  std::sort(words.begin() + 1, words.end());
  words.insert(words.end(), types.begin(), types.end());
  return words;
}

ValueType type_for(char letter, const std::vector<std::string>& words) {
  using Kind = ValueType::Kind;
  const ValueType last = *ValueType::named(words.back());
  switch (letter) {
    case 'T': return last;
    case 'D': return *ValueType::named(words[words.size() - 2]);
    case 'W': return {last.kind, 2 * last.width};
    case 'u': return {Kind::kUnsigned, 32};
    case 'h': return {Kind::kFloat, 16};
    case 'l': return {Kind::kBits, 8};
    case '2': return {Kind::kBits, 2};
    default: return {Kind::kPredicate, 1};
  }
}

Form form_of(const std::string& spelling, std::string_view signature) {
  const std::vector<std::string> words = normalised(spelling);
  Form form = {spelling, words, type_for(signature[0], words)};
  for (const char letter : signature.substr(2)) form.operands.push_back(type_for(letter, words));
  return form;
}

}  // namespace

bool Form::has(std::string_view modifier) const {
  return std::find(words.begin() + 1, words.end(), modifier) != words.end();
}

Inputs Form::parse(std::span<const std::string_view> texts,
                   std::uint64_t (*parse_one)(std::string_view, ValueType)) const {
  if (texts.size() != operands.size()) {
    std::string types;
    for (const ValueType type : operands) types += type.name() + ' ';
    types.pop_back();
    throw InputError("{} takes {} operands ({}), not {}", text, operands.size(), types,
                     texts.size());
  }
  Inputs inputs{};
  for (std::size_t i = 0; i < texts.size(); ++i) inputs[i] = parse_one(texts[i], operands[i]);
  return inputs;
}

std::string Form::operand_text(const Inputs& inputs) const {
  std::string line;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    line += bits_text(inputs[i], operands[i]) + ' ';
  }
  line.pop_back();
  return line;
}

Form parse_form(std::string_view text) {
  const std::vector<std::string> words = normalised(text);
  for (const auto& [signature, syntax] : kFamilies) {
    const std::vector<std::string> mnemonics = split(syntax.substr(0, syntax.find(' ')), '|');
    if (std::ranges::count(mnemonics, words.front()) == 0) continue;
    for (const std::string& spelling : spellings(syntax)) {
      if (spelling.size() == text.size() && normalised(spelling) == words) {
        return form_of(spelling, signature);
      }
    }
  }
  // The mistake is most often in a modifier: div.f32 means div.rn.f32, and not div.u32.
  std::vector<std::string> valid, alike;
  for (const Form& form : all_forms()) {
    valid.push_back(form.text);
    if (form.mnemonic() == words.front() && form.words.back() == words.back())
      alike.push_back(form.text);
  }
  constexpr std::size_t kLongest = 64;
  text = text.substr(0, kLongest);
  throw InputError("unknown operation {:?}; the nearest is {}", text,
                   nearest(text, alike.empty() ? valid : alike));
}

std::vector<Form> all_forms() {
  std::vector<Form> all;
  for (const auto& [signature, syntax] : kFamilies) {
    for (const std::string& spelling : spellings(syntax)) {
      all.push_back(form_of(spelling, signature));
    }
  }
  return all;
}

}  // namespace warpglass::eval
