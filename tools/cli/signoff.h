// warpglass prove, mutate and coverage: how far the RTL is verified.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace warpglass::cli {

inline constexpr std::size_t kUsualMutants = 600, kMostMutants = 65535;

struct SignoffRequest {
  std::vector<std::string> names;  // of proofs or of units; none: all
  std::filesystem::path rtl_dir;
  std::uint64_t cases = 0;  // for each bench; 0: the usual number
  std::uint64_t seed = 1;
  std::vector<std::string> only;  // the files or modules to mutate; none: all
  std::size_t mutants = 0;        // 0: the usual number, or all those of `only`
  bool lists_all = false;
};

int prove(const SignoffRequest& request);
int mutate(const SignoffRequest& request);
int coverage(const SignoffRequest& request);

}  // namespace warpglass::cli
