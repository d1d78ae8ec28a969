// warpglass verify: the units' benches, vector files and exhaustive sweeps.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "tb/waves/waves.h"

namespace warpglass::cli {

struct VerifyRequest {
  std::vector<std::string> units;  // none: all that the chip has
  std::string gpu;                 // empty: load_testbed() chooses
  std::vector<std::string> settings;
  std::filesystem::path rtl_dir;
  std::uint64_t count = 0;  // 0: each bench's own
  std::uint64_t seed = 1;
  std::string op;
  std::string vectors;
  bool exhaustive = false;
  bool json = false;
  double timeout_seconds = 0;  // 0: none
  units::WaveOptions waves;
  unsigned approximate_units = 0;
};

int verify(const VerifyRequest& request);

}  // namespace warpglass::cli
