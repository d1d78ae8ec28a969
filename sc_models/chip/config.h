// A chip is data: every figure that the models use, and how it is read from presets and chip files.
#pragma once

#include <string>
#include <vector>

#include "base/isa/target.h"
#include "sc_models/graphics/config.h"
#include "sc_models/memory/config.h"
#include "sc_models/sm/config.h"
#include "tb/loader/design.h"

namespace warpglass::chip {

enum class RegisterAllocation { kByWarp, kByBlock };
enum class SharedDefault { kLargest, kFitted };

// How programs share the chip under `warpglass mps`.
enum class MpsMode { kTimeSlices, kPascal, kVolta };

struct Config {
  std::string name;  // of the preset or file
  std::string description;
  unsigned compute_capability = 0;
  unsigned sms = 0;
  unsigned gpcs = 0;
  unsigned concurrent_kernels = 0;
  unsigned launch_latency_cycles = 0;
  unsigned block_start_cycles = 0;
  bool core_is_hot = false;

  // What limits occupancy.
  unsigned blocks_per_sm = 0;
  unsigned threads_per_block = 0;
  unsigned grid_width = 0;
  unsigned registers = 0;
  unsigned register_unit = 0;
  RegisterAllocation register_allocation = RegisterAllocation::kByWarp;
  unsigned shared_unit_bytes = 0;
  unsigned shared_per_block_kb = 0;
  SharedDefault shared_default = SharedDefault::kLargest;

  bool fused_fp32 = true;
  bool sfu_sqrt = true;
  bool sfu_fixed_angle = false;
  std::string sfu_tables;

  struct Mps {
    MpsMode mode;
    unsigned clients, slice_us, switch_us, server_us;
  } mps{};

  sm::Config sm;
  memory::Config memory;
  graphics::Config graphics;
};

// Every key. The Settings refer to `config`, which must outlive them.
Settings keys_of(Config& config);

std::vector<std::string> preset_names();

// `gpu` is a preset's name or a chip file; `settings` are KEY=VALUE. Throws InputError, naming the
// file, the line and the key.
Config load_config(const std::string& gpu, const std::vector<std::string>& settings = {});

isa::Target target_of(const Config& config);
isa::DispatchShape dispatch_shape(const Config& config);

// The verilated units that the chip can ask for.
std::vector<units::Design> designs_of(const Config& config);

}  // namespace warpglass::chip
