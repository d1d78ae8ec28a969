#include "sw/cli/rewrite.h"

#include <fmt/core.h>

#include <algorithm>
#include <regex>
#include <sstream>

namespace warpglass::cli {
namespace {

// An assignment of a structure is a memcpy, which LLVM would cut into pieces of 4 or 8 bytes. nvcc
// moves a float4 and its like with one instruction.
std::string with_vector_copies(const std::string& ir) {
  constexpr std::size_t kLongestCall = 1000;  // a longer one would be too deep for std::regex
  static const std::regex copy(
      R"(  call void @llvm\.memcpy\.p0\.p0\.i64\(ptr align (\d+) (.*), )"
      R"(ptr align (\d+) (.*), i64 (16|32|48|64), i1 false\)(, !dbg !\d+)?.*)");
  std::string result;
  std::istringstream in(ir);
  std::smatch part;
  for (std::string line; std::getline(in, line);) {
    if (line.starts_with("  call void @llvm.memcpy") && line.size() < kLongestCall &&
        std::regex_match(line, part, copy) &&
        std::max(std::stoul(part[1]), std::stoul(part[3])) >= 16) {
      line = fmt::format(
          "  %copy.{0} = load <{1} x i32>, ptr {2}, align {3}{6}\n"
          "  store <{1} x i32> %copy.{0}, ptr {4}, align {5}{6}",
          result.size(), std::stoi(part[5]) / 4, part.str(4), part.str(3), part.str(2), part.str(1),
          part.str(6));
    }
    (result += line) += '\n';
  }
  return result;
}

// libclc reads this table 16 bytes at a time, which would be two bytes out of bounds.
std::string with_padded_table(std::string ptx) {
  const std::string declared = ".align 1 .b8 PIBITS_TBL[158]";
  const std::size_t at = ptx.find(declared);
  if (at != std::string::npos) ptx.replace(at, declared.size(), ".align 16 .b8 PIBITS_TBL[160]");
  return ptx;
}

// Otherwise LLVM copies a printf into the branches around it, and a warp that the source keeps
// together prints in pieces, out of order.
std::string with_convergent_printf(std::string ir) {
  const std::string declared = "\ndeclare i32 @vprintf(ptr, ptr)";
  const std::size_t at = ir.find(declared);
  return at == std::string::npos ? ir : ir.insert(at + declared.size(), " convergent");
}

}  // namespace

std::vector<std::string> options_for_rewriting(std::vector<std::string> options) {
  // -w would also silence the warnings that the headers make errors of.
  std::ranges::replace(options, std::string("-w"), std::string("-Wno-everything"));
  return options;
}

std::string rewritten_ir(const std::string& ir) {
  return with_convergent_printf(with_vector_copies(ir));
}

std::string rewritten_ptx(std::string ptx, bool /*flushes*/) {
  return with_padded_table(std::move(ptx));
}

}  // namespace warpglass::cli
