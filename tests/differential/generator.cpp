// A grammar, expanded at random. In a rule, a dollar sign and a letter stand for:
//
//   e  an expression of the current type     T  that type
//   x  one of any integer type               U  the unsigned type in which it is computed
//   y  one of either floating-point type     B  its number of bits
//   c  a condition                           k  a constant
//   s  statements                            f  a function
//   v  a variable of the current type        b  a flag
//   m  a Memory                              n  a number that is this rule's own
//   p  a place in a Memory                   o  that of a statement round this one
//
// Only statements have effects, so the order of evaluation never matters.
#include "tests/differential/generator.h"

#include <fmt/core.h>

#include <array>
#include <random>
#include <vector>

namespace warpglass::testing {
namespace {

using Rules = std::vector<std::string>;

const Rules kIntegers = {"i8", "u8", "i16", "u16", "i32", "u32", "i32", "u32", "i64", "u64"};
const Rules kFloats = {"f32", "f64"};
const Rules kMemories = {"local", "shared", "global", "(*pointer)"};
const Rules kConstants = {"0",          "1",          "2",           "3",
                          "8",          "10",         "31",          "127",
                          "255",        "-1",         "-4",          "-128",
                          "0x8000",     "0xffff",     "0x10000",     "0x7fffffff",
                          "0x80000000", "0xffffff00", "0x100000000", "0x9e3779b97f4a7c15"};

const Rules kIntegerRules = {"$U($e) + $e",
                             "$U($e) - $e",
                             "$U($e) * $e",
                             "$U($e) * $e + $e",
                             "$U($T($x)) * $U($T($x))",
                             "$e & $e",
                             "$e | $e",
                             "$e ^ $e",
                             "$e & ~$e",
                             "-$U($e)",
                             "$e / divisor($e)",
                             "$e % divisor($e)",
                             "$U($e) << ($x & ($B - 1))",
                             "$e >> ($x & ($B - 1))",
                             "$U($e) << $n % $B",
                             "$e >> $n % $B",
                             "$e >> $n % $B & $k",
                             "rotated($U($e), $x)",
                             "high($U($e), $U($e))",
                             "ones($U($e))",
                             "zeros($U($e))",
                             "least($e, $e)",
                             "greatest($e, $e)",
                             "magnitude($e)",
                             "$x",
                             "$x",
                             "$c",
                             "$c ? $e : $e",
                             "converted<$T>($y)",
                             "converted<$T>($y * $y)",
                             "converted_half<$T>(f32($y))",
                             "left($U($e), u32($x) % 80)",
                             "left($U(1), $n % 80) - 1",
                             "left($U(1), $x & 127) - $n % 2",
                             "right($e, u32($x) % 80)",
                             "right($e, $n % 2 ? $n % 80 : u32($x))",
                             "masked_as_float($U($e), $n % 3)",
                             "bits($y)",
                             "$p",
                             "$p",
                             "table.$T_[$n % 4]",
                             "table.$T_[u32($x) % (256 / $B)]",
                             "$U($e) << 4 | $n % 16",
                             "$e / $T($n % 9 + 2)",
                             "called($c, $e, $e)"};

const Rules kFloatRules = {"$e + $e",
                           "$e - $e",
                           "$e * $e",
                           "$e / $e",
                           "-$e",
                           "fabs($e)",
                           "fma($e, $e, $e)",
                           "sqrt($e)",
                           "floor($e)",
                           "ceil($e)",
                           "trunc($e)",
                           "rint($e)",
                           "fmin($e, $e) + 0",
                           "fmax($e, $e) + 0",
                           "least($e, $e)",
                           "$x",
                           "$x",
                           "$y",
                           "$c ? $e : $e",
                           "$T(0.$n1) * $e",
                           "reinterpret<$T>($U($x))",
                           "masked<$U>($e, $n % 3)",
                           "called($c, $e, $e)"};

const Rules kConditions = {"$e < $e",  "$e <= $e",    "$e > $e",       "$e == $e",
                           "$e != $e", "!($e >= $e)", "($x & 1) != 0", "$c && $c",
                           "$c || $c", "$c != $c",    "!$c",           "$c ? $c : $c"};

const Rules kSimpleStatements = {"$v = $e;",
                                 "$v = $e;",
                                 "$v = $e;",
                                 "$v = $e;",
                                 "$b = $c;",
                                 "$b = $c;",
                                 "if ($c) $v = $e;",
                                 "if ($c) $b = $c;",
                                 "if ($c) goto end$o;",
                                 "pointer = $c ? &$m : &$m;",
                                 "$T& a = $v; $T& b = $v; $T old = a; a = b; b = old;"};

const Rules kIntegerStatements = {
    "$p = $e;",
    "$p = $e;",
    "$T* at = $m.$T_ + u32($x) % (128 / $B - 1) * 2; $v = at[$n % 2]; at[$n / 2 % 4] = $e; $v ^= "
    "at[1 - $n % 2] ^ at[2] ^ at[3];",
    "$T* at = $m.$T_; at[1] = $e; $v = at[0]; at[0] = $e; $v ^= $p; at[3] = $v; at[2] = $v;",
    "for (int i = $x & 7, n = $x & 31; i < n; i += $n % 3 + 1) $v = $U($m.$T_[i % (256 / $B)]) + "
    "$U($v) * 3;",
    "for (u32 i = 0, n = u32($x) % (256 / $B + 1); i != n; ++i) $m.$T_[i] ^= $v;",
    "for (i64 i = $x & 63; i > 0; i -= 2) $v = $U($v) * 5 + i;",
    "$m.$T_vectors[u32($x) % (64 / $B)] = Vector<$T>{$e, $v, $k, $v};",
    "Vector<$T> q = $m.$T_vectors[u32($x) % (64 / $B)]; $v = q.x; $v = q.y ^ q.z; $v = q.w;"};

const Rules kCompoundStatements = {
    "if ($c) {$s}",
    "if ($c) {$s} else {$s}",
    "switch ($x & 7) { case 0: $s case 1: $s break; case 2: case 5: $s break; default: $s }",
    "for (int i = $x & 3; i > 0; --i) {$s v.u32_[0] ^= i;}",
    "for (int i = 0; i < 3; ++i) {$s if ($c) continue; $s if ($c) break;}",
    "for (int i = $x & 3; i >= 0; --i) { if ($c) {$s if ($c) {$s break;}} v.u32_[0] += i; }",
    "do {$s} while (fuel-- > 0 && $c);",
    "if ($c) goto middle$n; top$n: $s middle$n: $s if (fuel-- > 0 && $c) goto top$n;",
    "Argument a = {{i8($x)}, {1}, {i16($x)}, {2}, {3}, {u32($x)}, {i64($x)}, {4}, {f32($y)}, {5}};"
    "a.$T_[0] = $e; a.flags[1] = $c; if (depth > 0) a = ($n % 2 || $b ? $f : $f)(a, &$m, depth - "
    "1);"
    "$v = a.$T_[0]; $b = a.flags[0]; v.u16_[0] ^= a.u8_[0] ^ a.i16_[0] ^ a.u64_[0];"};

constexpr unsigned kFunctions = 3;
// Variables of each type. Six of each take 78 registers and 18 predicates.
constexpr std::array<unsigned, 12> kWidths = {1, 1, 2, 1, 1, 1, 1, 1, 3, 1, 1, 6};

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  // Statements on the first `width` variables of each type.
  std::string body(unsigned width, unsigned count, int depth) {
    width_ = width;
    std::string rule = "int fuel = 5;";
    for (unsigned i = 0; i < count; ++i) rule += "$s";
    return statement(rule, "", depth);
  }

 private:
  static constexpr int kExpressionDepth = 2;

  unsigned below(unsigned limit) { return random_() % limit; }
  const std::string& pick(const Rules& rules) { return rules[below(rules.size())]; }
  const std::string& any_type() { return pick(below(5) == 0 ? kFloats : kIntegers); }

  std::string expression(const std::string& type, int depth) {
    const Rules& rules = type[0] == 'f' ? kFloatRules : kIntegerRules;
    const std::string leaf = below(4) == 0 ? "$k" : "$v";
    return type + "(" + expand(depth > 0 && below(4) != 0 ? pick(rules) : leaf, type, depth - 1) +
           ")";
  }

  std::string condition(int depth) {
    if (depth <= 0 || below(4) == 0) return expand("$b", "", 0);
    const std::string& type = any_type();
    return "(" + expand(pick(kConditions), type, depth - 1) + ")";
  }

  std::string statement(const std::string& rule, const std::string& type, int depth) {
    const unsigned label = ++numbers_;
    labels_.push_back(label);
    const std::string text = expand(rule, type, kExpressionDepth, depth - 1);
    labels_.pop_back();
    return fmt::format("\n{{ {} }} end{}:;", text, label);
  }

  std::string statements(int depth) {
    std::string text;
    do {
      const std::string& type = any_type();
      const Rules& simple =
          type[0] != 'f' && below(4) == 0 ? kIntegerStatements : kSimpleStatements;
      text +=
          statement(pick(depth > 0 && below(3) == 0 ? kCompoundStatements : simple), type, depth);
    } while (below(3) == 0);
    return text;
  }

  std::string expand(const std::string& rule, const std::string& type, int depth,
                     int statement_depth = 0) {
    const unsigned number = ++numbers_;
    const auto symbol = [&](char letter) -> std::string {
      switch (letter) {
        case 'e': return expression(type, depth);
        case 'x': return expression(pick(kIntegers), depth);
        case 'y': return expression(pick(kFloats), depth);
        case 'c': return condition(depth);
        case 's': return statements(statement_depth);
        case 'v': return fmt::format("v.{}_[{}]", type, below(width_));
        case 'm': return pick(kMemories);
        case 'p':
          return expand(below(2) == 0 ? "$m.$T_[u32($x) % (256 / $B)]" : "$m.$T_[$n % 4]", type, 0);
        case 'T': return type;
        case 'U': return type.ends_with("64") ? "u64" : "u32";
        case 'B': return type.substr(1);
        case 'k': return fmt::format("{}({})", type, pick(kConstants));
        case 'f': return fmt::format("function{}", below(kFunctions));
        case 'b': return fmt::format("v.flags[{}]", below(3 * width_));
        case 'n': return std::to_string(number);
        default: return std::to_string(labels_[below(labels_.size())]);
      }
    };
    std::string text;
    for (std::size_t i = 0; i < rule.size(); ++i) {
      text += rule[i] == '$' ? symbol(rule[++i]) : rule.substr(i, 1);
    }
    return text;
  }

  std::mt19937_64 random_;
  unsigned width_ = 1;
  unsigned numbers_ = 0;
  std::vector<unsigned> labels_;
};

}  // namespace

std::string random_program(std::uint64_t seed, unsigned kernels) {
  Generator generator(seed);
  std::string text = "#include \"harness.cuh\"\n";
  std::string functions, checks;
  for (unsigned i = 0; i < kFunctions; ++i) {
    const std::string head = fmt::format(
        "BOTH __noinline__ Argument function{}(Argument v, Memory* pointer, int depth)", i);
    text += head + ";\n";
    functions += fmt::format(
        "{} {{\nMemory local = *pointer, &shared = *pointer, &global = local;{}\nreturn v;\n}}\n",
        head, generator.body(1, 2, 2));
  }
  text += functions;
  for (unsigned i = 0; i < kernels; ++i) {
    const unsigned width = kWidths[i % kWidths.size()];
    text += fmt::format(
        "INLINE void step{}(Variables<{}>& v, Memory& local, Memory& shared, Memory& global) "
        "{{\nMemory* pointer = &shared; const int depth = 2;{}\n}}\n",
        i, width, generator.body(width, 1 + (width + 1) / 2, 3));
    checks += fmt::format("wrong += !agree({0}, step{0}, kernel<{1}, step{0}>);\n", i, width);
  }
  return text + "int main() {\nint wrong = 0;\nfill_table();\n" + checks +
         "printf(\"%d agree\\n\", agreed);\nreturn wrong != 0;\n}\n";
}

}  // namespace warpglass::testing
