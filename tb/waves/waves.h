// Records RTL instances into one FST file, on the caller's time axis, with a GTKWave save file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tb/loader/module.h"
#include "tb/loader/sources.h"
#include "tb/pins/execution_unit.h"

namespace warpglass::units {

class FstWriter;
struct RecordedInstance;
class Waves;

struct WaveOptions {
  std::filesystem::path file;  // empty: no waves
  std::string scope;           // "sm0" records the instances "sm0.*"; empty records all
  // The window opens at the first cycle from `from` on in which one of them is clocked.
  std::uint64_t from = 0;
  std::uint64_t cycles = 2000;
  unsigned cycle_ps = 1000;     // how long a cycle is drawn
  std::shared_ptr<Waves> open;  // to go on with, in place of a new file
};

// The waves and their save file, as base/support/outputs.h asks of a command.
void claim_outputs(const WaveOptions& options);

// The command-line options that capture the cycles up to a failure.
std::string wave_options_for_failure(std::uint64_t cycle);

// One thread at a time may use it and the instances that it records.
class Waves {
 public:
  // Throws InputError if the file cannot be written.
  explicit Waves(const WaveOptions& options);
  ~Waves();

  bool covers(const std::string& instance) const;

  // The clocks that follow belong to this cycle. It may step back by a few, but no more.
  void set_cycle(std::uint64_t cycle) { cycle_ = first_cycle_ + cycle; }

  // The instances so far are gone. New ones of the same names take over their signals, and their
  // cycle 0 is drawn at `cycle`.
  void begin_chip(std::uint64_t cycle);

  // Completes the files, as the window's end and the destructor also do.
  void finish();

  // A signal of text, on which an instruction can be shown from the present cycle on.
  std::size_t add_track(const std::string& name);
  void show(std::size_t track, const Origin& origin, unsigned cycles);

  // Each returns the same thing, recorded unless its name is taken. A module needs probes, and a
  // unit a recorded module. The module's sources give the layout, and the names of enums' values.
  std::unique_ptr<Module> record(std::unique_ptr<Module> module, const std::string& instance,
                                 const SourceList& sources, const std::string& top);
  std::unique_ptr<ExecutionUnit> record(std::unique_ptr<ExecutionUnit> unit,
                                        const std::string& instance);

 private:
  class RecordedModule;
  class RecordedUnit;
  class Tracks;

  std::size_t declare(const std::string& name, unsigned bits);

  // Whether the present cycle is in the window, which this opens and closes.
  bool in_window();
  std::uint64_t time() const { return cycle_ * options_.cycle_ps; }
  std::uint64_t edge_time() const { return time() + options_.cycle_ps / 2; }

  WaveOptions options_;
  std::unique_ptr<FstWriter> fst_;  // null once finished
  std::vector<RecordedInstance> instances_;
  std::set<std::string> taken_;  // by the present chip
  std::vector<RecordedModule*> modules_;
  std::size_t cycle_signal_;
  std::map<std::string, std::size_t> signals_;  // by name
  std::uint64_t first_cycle_ = 0, cycle_ = 0;
  std::optional<std::uint64_t> opened_;       // the first cycle that was recorded
  std::optional<std::uint64_t> shown_cycle_;  // the latest
  std::uint64_t end_ = 0;                     // the cycle after the highest
};

}  // namespace warpglass::units
