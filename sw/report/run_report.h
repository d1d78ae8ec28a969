// What a run did, as the --stats file and as the summary at its end.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sc_models/chip/device.h"

namespace warpglass::report {

// In the order of chip::Engine.
inline constexpr std::array<std::string_view, 3> kEngineNames = {"rtl", "model", "functional"};

// Launches, copies and the like that the runtime refused, saying why.
inline constexpr const char* kRefusedCounter = "host.refused_calls";

void accumulate(chip::Activity& sum, const chip::Activity& more);

struct Run {
  std::string gpu;
  chip::Engine engine = chip::Engine::kRtl;
  std::string outcome = "ok";
  chip::Activity totals;
  trace::Counters counters;
  std::vector<chip::KernelRecord> kernels;
  std::optional<int> program_status;  // its own, once it has ended; 128 and its number for a signal
  std::uint64_t last_clock = 0;       // that the newest device reached

  // Adds the work of one device: a program that resets its device has several in turn.
  void add(const chip::Statistics& statistics, std::vector<chip::KernelRecord> finished);
};

// `profile` is JSON, or empty for none.
std::string to_json(const Run& run, std::string_view profile = {});

// For whoever learns the program's status only after they were written.
void set_program_status(std::string& statistics, int status);

// A few lines for the terminal. `hot_mhz` turns cycles into time.
std::string summary(const Run& run, unsigned hot_mhz);

// 1234567 as "1,234,567".
std::string grouped(std::uint64_t number);

// In quotes. Bytes that are not UTF-8 are replaced.
std::string json_string(std::string_view text);

}  // namespace warpglass::report
