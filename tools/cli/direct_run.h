// A run in which this process drives the device itself, as `render` and `run FILE.sass` do.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/support/signals.h"
#include "sw/report/recorder.h"
#include "tools/cli/run.h"

namespace warpglass::cli {

void print_warning(const std::string& message);

// What the request wants watched. Throws InputError if that cannot be done.
report::Watch watch_of(const RunRequest& request);

// Its steps come in this order. Until the last, an ending signal only stops the simulation.
class DirectRun {
 public:
  DirectRun(const RunRequest& request, const report::Watch& watch);

  chip::Device& device() { return *device_; }

  // Returns what stopped the work, having printed it; nothing if it ran to its end.
  std::optional<std::string> simulate(const std::function<void()>& work);

  // Prints the summary.
  void summarise(std::vector<chip::KernelRecord> kernels = {}, std::optional<int> own_status = {});

  // Writes the files that were asked for, and returns the exit status. `amend` adds to --stats.
  int finish(const report::Frame& frame = {},
             const std::function<std::string(std::string)>& amend = std::identity());

 private:
  const RunRequest& request_;
  const report::Watch watch_;
  const SignalDelay until_all_is_written_;
  report::Recorder recorder_;
  const std::unique_ptr<simt::Host> host_;
  std::unique_ptr<chip::Device> device_;
  report::Run run_;
  ExitStatus status_ = ExitStatus::kOk;
  std::string wave_options_;  // that capture wrong RTL
};

}  // namespace warpglass::cli
