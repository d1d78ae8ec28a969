#include "tools/cli/rewrite.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <regex>
#include <set>
#include <sstream>

#include "base/support/text.h"

namespace warpglass::cli {
namespace {

// Whether `line` has `hint`, and then matches. A long line would be too deep for std::regex.
bool is_instruction(const std::string& line, const char* hint, const std::regex& pattern,
                    std::smatch& parts) {
  return line.size() < 1000 && line.find(hint) != std::string::npos &&
         std::regex_match(line, parts, pattern);
}

// The parts are the result, s or u, the result's bits, and the operand's bits, type and name.
bool is_conversion(const std::string& line, std::smatch& parts) {
  static const std::regex pattern(R"(  (%\S+) = call i\d+ @llvm\.fpto([su])i\.sat\.)"
                                  R"(i(8|16|32|64)\.f(16|32|64)\((\w+) (\S+)\).*)");
  return is_instruction(line, "@llvm.fpto", pattern, parts);
}

// Each rule replaces one instruction by a few. Where LLVM's meaning and the GPU's differ, a select
// chooses between LLVM's instruction, which it can fold, and the GPU's as inline PTX.
class IrRewriter {
 public:
  using Rule = bool (IrRewriter::*)(const std::string& line);

  std::string rewrite(const std::string& ir, std::initializer_list<Rule> rules) {
    std::istringstream in(ir);
    for (std::string line; std::getline(in, line);) {
      name_ = fmt::format("%rewritten.{}", text_.size());
      const std::size_t at = line.rfind(", !dbg !");
      place_ = at == std::string::npos ? "" : line.substr(at, line.find(',', at + 1) - at);
      if (std::ranges::none_of(rules, [&](Rule rule) { return (this->*rule)(line); })) {
        (text_ += line) += '\n';
      }
    }
    for (const std::string& declaration : declarations_) {
      if (ir.find(declaration) == std::string::npos) text_ += declaration + ")\n";
    }
    return std::move(text_);
  }

  // Otherwise LLVM copies a printf into the branches around it, and a warp that the source keeps
  // together prints in pieces, out of order.
  bool print(const std::string& line) {
    if (line != "declare i32 @vprintf(ptr, ptr)") return false;
    text_ += line + " convergent\n";
    return true;
  }

  // An assignment of a structure is a memcpy, which LLVM would cut into pieces of 4 or 8 bytes.
  // nvcc moves a float4 and its like with one instruction.
  bool copy(const std::string& line) {
    static const std::regex pattern(R"(  call void @llvm\.memcpy\.p0\.p0\.i64\(ptr align (\d+) )"
                                    R"((.*), ptr align (\d+) (.*), i64 (16|32|48|64), i1 false.*)");
    std::smatch part;
    if (!is_instruction(line, "@llvm.memcpy", pattern, part) ||
        std::max(std::stoul(part[1]), std::stoul(part[3])) < 16) {
      return false;
    }
    const std::string type = fmt::format("<{} x i32>", std::stoi(part[5]) / 4);
    const std::string words =
        value("words", fmt::format("load {}, ptr {}, align {}", type, part.str(4), part.str(3)));
    emit(fmt::format("store {} {}, ptr {}, align {}", type, words, part.str(2), part.str(1)));
    return true;
  }

  // A shift by the width or more is poison to LLVM; the GPU shifts every bit out. Where LLVM cannot
  // decide the select, both sides become the same PTX, and the PTX compiler drops it.
  bool shift(const std::string& line) {
    static const std::regex pattern(
        R"(  (%\S+) = (shl|lshr|ashr)(?: nuw| nsw| exact)* (i32|i64) (\S+), ([^ ,]+)(?:, !.*)?)");
    std::smatch part;
    if (!is_instruction(line, "sh", pattern, part)) return false;
    const std::string opcode = part[2], type = part[3], x = part[4], count = part[5];
    const unsigned bits = type == "i32" ? 32 : 64;
    const auto literal = [](const std::string& text) -> std::uint64_t {
      return text[0] == '%' ? ~0ULL : std::strtoull(text.c_str(), nullptr, 10);
    };
    if (literal(count) < bits) return false;
    const std::string fits = value("fits", fmt::format("icmp ult {} {}, {}", type, count, bits));
    const std::string usual = value("usual", fmt::format("{} {} {}, {}", opcode, type, x, count));
    std::string beyond = "0";  // so LLVM still knows that to divide by 1 << n is to shift
    if (opcode != "shl" || !std::has_single_bit(literal(x))) {
      const char* ptx = opcode == "shl" ? "shl.b" : opcode == "lshr" ? "shr.u" : "shr.s";
      const std::string places =
          bits == 32 ? count : value("places", fmt::format("trunc i64 {} to i32", count));
      beyond =
          on_gpu(type, fmt::format("{}{} $0, $1, $2", ptx, bits), bits == 32 ? "r,r,r" : "l,l,r",
                 fmt::format("{} {}, i32 {}", type, x, places));
    }
    choose(part[1], fits, type, usual, beyond);
    return true;
  }

  // A float converts to the nearest integer of 32 or 64 bits, and a narrower one is the low bits of
  // that. LLVM's saturating conversion is exact for a constant but NaN, and slow for a variable.
  bool conversion(const std::string& line) {
    std::smatch part;
    if (!is_conversion(line, part)) return false;
    const std::string sign = part[2], from = part[5], x = part[6];
    const int wanted = std::stoi(part[3]), bits = std::max(wanted, 32);
    const int from_bits = std::stoi(part[4]);
    const std::string type = fmt::format("i{}", bits);
    const std::string function =
        fmt::format("{0} @llvm.fpto{1}i.sat.{0}.f{2}({3}", type, sign, from_bits, from);
    declarations_.insert("declare " + function);
    const std::string known = is_known(from, from_bits, x);
    const std::string number = value("number", fmt::format("fcmp ord {} {}, 0.0", from, x));
    const std::string folds = value("folds", fmt::format("and i1 {}, {}", known, number));
    const std::string folded = value("folded", fmt::format("call {} {})", function, x));
    const std::string converted =
        on_gpu(type, fmt::format("cvt.rzi.{}{}.f{} $0, $1", sign, bits, from_bits),
               fmt::format("{},{}", bits == 32 ? 'r' : 'l', from[0]), from + " " + x);
    choose(wanted < bits ? name_ : part.str(1), folds, type, folded, converted);
    if (wanted < bits) emit(fmt::format("{} = trunc i32 {} to i{}", part.str(1), name_, wanted));
    return true;
  }

  // The program's own negations and absolute values flush, unlike those of with_exact_sign().
  bool sign(const std::string& line) {
    static const std::regex pattern(R"(  (%\S+) = ((?:fneg[a-z ]* float |)"
                                    R"([a-z ]* float @llvm\.fabs\.f32\(float )(%[^ ,)]+)\)?).*)");
    std::smatch part;
    if (!is_instruction(line, " float ", pattern, part)) return false;
    const std::string known = is_known("float", 32, part[3]);
    const std::string folded = value("folded", part[2]);
    const std::string opcode = part.str(2).starts_with("fneg") ? "neg" : "abs";
    choose(part[1], known, "float", folded,
           on_gpu("float", opcode + ".ftz.f32 $0, $1", "f,f", "float " + part.str(3)));
    return true;
  }

  // On the host, a known value saturates as g++ folds it, and any other is left to the processor.
  bool host_conversion(const std::string& line) {
    std::smatch part;
    if (!is_conversion(line, part)) return false;
    const std::string type = "i" + part.str(3), from = part[5], x = part[6];
    const std::string known = is_known(from, std::stoi(part[4]), x);
    const std::string folded =
        value("folded", fmt::format("call {0} @llvm.fpto{1}i.sat.{0}.f{2}({3} {4})", type,
                                    part.str(2), part.str(4), from, x));
    choose(part[1], known, type, folded,
           value("usual", fmt::format("fpto{}i {} {} to {}", part.str(2), from, x, type)));
    return true;
  }

 private:
  void emit(const std::string& instruction) {
    text_ += fmt::format("  {}{}\n", instruction, place_);
  }
  std::string value(const char* suffix, const std::string& instruction) {
    emit(fmt::format("{}.{} = {}", name_, suffix, instruction));
    return fmt::format("{}.{}", name_, suffix);
  }
  std::string on_gpu(const std::string& type, const std::string& ptx,
                     const std::string& constraints, const std::string& operands) {
    return value("gpu", fmt::format(R"(call {} asm "{};", "={}"({}) nounwind willreturn )"
                                    "memory(none)",
                                    type, ptx, constraints, operands));
  }
  void choose(const std::string& result, const std::string& condition, const std::string& type,
              const std::string& when_true, const std::string& when_false) {
    emit(fmt::format("{} = select i1 {}, {} {}, {} {}", result, condition, type, when_true, type,
                     when_false));
  }
  std::string is_known(const std::string& type, int bits, const std::string& x) {
    declarations_.insert(fmt::format("declare i1 @llvm.is.constant.f{}({}", bits, type));
    return value("known", fmt::format("call i1 @llvm.is.constant.f{}({} {})", bits, type, x));
  }

  std::string text_;
  std::string name_, place_;            // for the instructions that replace this one
  std::set<std::string> declarations_;  // each up to its closing bracket
};

// In relocatable code, a static variable that the host uses gets a name of its own file's. Device
// code that clang met before the host's use keeps the plain name, which nothing defines.
std::string with_one_name_for_statics(const std::string& ir) {
  std::string text = ir;
  for (std::size_t at = 0; (at = ir.find("\n@", at)) != std::string::npos;) {
    const std::string name = ir.substr(at + 1, ir.find(' ', at) - at - 1);
    at += name.size();
    const std::string plain = name.substr(0, name.rfind("__static__"));
    if (plain == name) continue;
    const std::size_t declaration = text.find('\n' + plain + " = external ");
    if (declaration == std::string::npos) continue;
    text.erase(declaration, text.find('\n', declaration + 1) - declaration);
    for (const char next : {' ', ',', ')', ']', '\n'}) {
      text = replace_all(std::move(text), plain + next, name + next);
    }
  }
  return text;
}

// To LLVM, neg and abs change one bit, and so it makes them of integer masks too. On the GPU they
// are arithmetic, which changes a NaN and may flush.
std::string with_exact_sign(const std::string& line) {
  static const std::regex pattern(R"(\t(neg|abs)(?:\.ftz)?\.f(16x2|16|32|64) \t(%\w+, %\w+);)");
  std::smatch part;
  if (!is_instruction(line, ".f", pattern, part)) return line;
  const bool is_pair = part[2] == "16x2", negates = part[1] == "neg";
  const int bits = is_pair ? 32 : std::stoi(part[2]);
  const std::uint64_t sign = is_pair ? 0x80008000 : 1ULL << (bits - 1);
  return fmt::format("\t{}.b{} \t{}, {:#x};", negates ? "xor" : "and", bits, part.str(3),
                     negates ? sign : ~sign & ~0ULL >> (64 - bits));
}

}  // namespace

std::vector<std::string> options_for_rewriting(std::vector<std::string> options) {
  // -w would also silence the warnings that the headers make errors of.
  std::ranges::replace(options, std::string("-w"), std::string("-Wno-everything"));
  // Otherwise clang itself folds the conversion of a literal that is out of range to poison.
  options.emplace_back("-fno-strict-float-cast-overflow");
  return options;
}

std::string rewritten_ir(const std::string& clangs_ir) {
  using R = IrRewriter;
  const std::string ir = with_one_name_for_statics(clangs_ir);
  if (ir.find(R"("denormal-fp-math-f32"="preserve-sign)") != std::string::npos) {
    return R().rewrite(ir, {&R::print, &R::copy, &R::shift, &R::conversion, &R::sign});
  }
  std::string text = R().rewrite(ir, {&R::print, &R::copy, &R::shift, &R::conversion});
  // The chip may flush all the same, so LLVM must not test a float's bits by comparing floats.
  return replace_all(std::move(text), R"( "no-trapping-math")",
                     R"( "denormal-fp-math-f32"="dynamic,dynamic" "no-trapping-math")");
}

std::string rewritten_host_ir(const std::string& ir) {
  return IrRewriter().rewrite(ir, {&IrRewriter::host_conversion});
}

std::string rewritten_ptx(std::string ptx, bool flushes) {
  // libclc reads this table 16 bytes at a time, which would be two bytes out of bounds.
  std::istringstream in(
      replace_all(std::move(ptx), ".align 1 .b8 PIBITS_TBL[158]", ".align 16 .b8 PIBITS_TBL[160]"));
  std::string result;
  bool is_inline = false;
  for (std::string line; std::getline(in, line); (result += line) += '\n') {
    if (line.ends_with(" inline asm")) is_inline = line.ends_with("// begin inline asm");
    // A program's own inline PTX stays as it is. The headers' has a mark where nvcc's gets .ftz.
    if (is_inline) {
      line = replace_all(line, "/*ftz*/", flushes ? ".ftz" : "");
    } else {
      line = with_exact_sign(flushes ? replace_all(line, ".approx.f32", ".approx.ftz.f32") : line);
    }
  }
  return result;
}

}  // namespace warpglass::cli
