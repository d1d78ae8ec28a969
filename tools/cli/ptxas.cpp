#include "tools/cli/ptxas.h"

#include <fmt/core.h>

#include <regex>

namespace warpglass::cli {
namespace {

// As in ptxas, volatile, ordered and read-only accesses keep their own ways.
std::string with_cache_operator(const std::string& ptx, const char* opcode,
                                const CacheOperator& cache) {
  const auto apply = [&](const char* present, const std::string& wanted) {
    const std::regex access(fmt::format(
        R"(([\s;{{]{}(?:\.weak)?(?:\.global)?){}(?=(?:\.v\d)?\.[bsuf]\d+\s))", opcode, present));
    return std::regex_replace(ptx, access, "$1." + wanted);
  };
  if (!cache.forced.empty()) return apply(R"((?:\.(?:ca|cg|cs|lu|cv|wb|wt))?)", cache.forced);
  return cache.usual.empty() ? ptx : apply("", cache.usual);
}

}  // namespace

std::string with_ptxas_options(std::string ptx, const PtxasOptions& options) {
  const std::string target = "\n.target sm_70";
  ptx.replace(ptx.find(target), target.size(),
              fmt::format("\n.target sm_{}", options.architecture));
  ptx = with_cache_operator(ptx, "ld", options.loads);
  ptx = with_cache_operator(ptx, "st", options.stores);
  if (!options.optimises) {
    static const std::regex access(
        R"(([\s;{](?:ld|st))(?=(?:\.global|\.shared)?(?:\.v\d)?\.[bsuf]\d+\s))");
    ptx = std::regex_replace(ptx, access, "$1.volatile");
  }
  if (!options.fuses || !options.optimises) {
    // A multiply that names its rounding is never fused.
    static const std::regex multiply(R"(([\s;{]mul)(?=(?:\.ftz)?(?:\.sat)?\.f\d))");
    ptx = std::regex_replace(ptx, multiply, "$1.rn");
  }
  if (options.max_registers != 0) {
    ptx += fmt::format("\n.pragma \"maxrregcount {}\";\n", options.max_registers);
  }
  return ptx;
}

}  // namespace warpglass::cli
