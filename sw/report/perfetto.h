// The pipeline trace, in the JSON trace-event format that ui.perfetto.dev opens. It is written as
// the run goes, and compressed if its name ends in .gz. A cycle is shown as a microsecond.
#pragma once

#include <fmt/format.h>

#include <array>
#include <map>
#include <string>
#include <vector>

#include "base/support/output_file.h"
#include "sc_models/chip/config.h"
#include "sc_models/trace/tracker.h"
#include "sw/report/watch.h"

struct gzFile_s;

namespace warpglass::report {

class PerfettoTrace final : public trace::Observer {
 public:
  // Throws InputError, as does any later call that cannot write.
  PerfettoTrace(const Watch& watch, const chip::Config& config, const trace::Tracker& tracker);
  PerfettoTrace(const PerfettoTrace&) = delete;
  PerfettoTrace& operator=(const PerfettoTrace&) = delete;
  ~PerfettoTrace() override;

  // Only now does the file get its name.
  void finish();
  void discard();

  void started(const trace::Track& warp, trace::Cycle cycle) override;
  void waited(const trace::Track& warp, const trace::Wait& wait) override;
  void issued(const trace::Track& warp, const trace::Event& issue, bool is_paired) override;
  void exited(const trace::Track& warp, trace::Cycle cycle) override;
  void carried(const trace::Transfer& transfer, std::optional<trace::KernelNumber> kernel) override;
  void reached(trace::Cycle cycle) override;
  void resumed(trace::Cycle cycle) override;
  void settled(trace::Cycle cycle) override;

 private:
  // JSON strings.
  struct Texts {
    std::string name, instruction, place;
  };
  using LaunchKey = std::pair<std::uint64_t, trace::KernelNumber>;  // a reset starts the ids again
  struct Launch {
    trace::Cycle begin, end;
    unsigned warps = 0;
    unsigned row;
  };

  const Texts& texts(const trace::Track& warp, const simt::Decoded& instruction);
  bool shows(trace::Cycle begin, trace::Cycle cycles) const;
  void name(const char* what, unsigned process, unsigned row, const std::string& text);
  void open_slice(unsigned process, unsigned row, trace::Cycle from, trace::Cycle cycles);
  void end_launches();
  void write_rate(std::string_view counter, trace::Cycle from, double count, trace::Cycle cycles);
  void write_counters(trace::Cycle cycle);
  void write_dram(std::size_t windows_left);
  void flush();
  [[noreturn]] void give_up();

  const Watch& watch_;
  const chip::Config& config_;
  const trace::Tracker& tracker_;
  Draft draft_;
  gzFile_s* file_ = nullptr;
  fmt::memory_buffer pending_;

  std::vector<bool> shows_sm_;
  std::vector<std::vector<Texts>> texts_;  // by kernel and pc
  std::map<LaunchKey, Launch> running_;
  unsigned launch_rows_ = 0;
  trace::Counters counted_;
  trace::Cycle counted_until_ = 0, reached_ = 0;
  std::map<trace::Cycle, std::array<double, 2>> dram_;  // bytes read and written, by window's start
};

}  // namespace warpglass::report
