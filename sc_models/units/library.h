// Where a chip gets its units: verilated RTL, or the C++ twins of it.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "tb/loader/design.h"
#include "tb/loader/module.h"
#include "tb/lockstep/result_checker.h"
#include "tb/pins/dispatch_unit.h"
#include "tb/pins/execution_unit.h"
#include "tb/pins/rtl_unit.h"
#include "tb/waves/waves.h"

namespace warpglass::units {

struct LibraryOptions {
  bool rtl = true;                   // false: the twins
  bool check = true;                 // false: RTL assertions are off
  std::filesystem::path rtl_dir;     // its modules and packages replace the project's
  std::filesystem::path sfu_tables;  // empty: the project's own coefficients
  // Seeds the state that has no reset, and each 'x, which otherwise are zero.
  std::optional<std::uint32_t> random_state;
  bool probes = false;  // lets Module::probe() read the RTL's internal signals
  WaveOptions waves;
  unsigned approximate_units = 0;  // one bit an isa::Unit: its errors are counted, and stop nothing
  bool has_harnesses = true;       // of the arithmetic blocks, which only their benches need

  // For repeating a failed run: each bit of that state gets this value, whatever the seed, and what
  // the RTL prints is dropped.
  std::optional<bool> uniform_state;

  // For sign-off.
  std::filesystem::path coverage_dir;                // each instance leaves Verilator's counts here
  std::map<std::string, std::string> mutated_files;  // by name, as signoff::with_mutants makes them
  unsigned mutant = 0;                               // the one of them that is on
};

class ModuleFactory;

// It must outlive what it makes, and any thread may use it. An `instance` names a unit in messages
// and waves, as in "sm0.fp32_1". RTL that cannot be built, or whose ports do not fit, is an
// InputError.
class Library {
 public:
  explicit Library(const LibraryOptions& options);
  ~Library();

  const LibraryOptions& options() const { return options_; }

  // Holds a finished job against the golden model.
  std::optional<lockstep::Difference> check(const Job& job) {
    return checker_.check(job.operation, job.active, job.in, job.out);
  }
  lockstep::ResultChecker& checker() { return checker_; }
  const golden::Datapaths& datapaths() const { return checker_.datapaths(); }
  lockstep::ErrorTally& errors() { return checker_.errors(); }
  const lockstep::ErrorTally& errors() const { return checker_.errors(); }

  // For the instances that are made from now on.
  void set_random_state(std::uint32_t seed) { options_.random_state = seed; }

  // Null without waves, or with waves that leave that instance out. Whoever clocks a recorded
  // instance tells them the cycle.
  Waves* waves() const { return waves_.get(); }
  Waves* waves_of(const std::string& instance) const {
    return waves_ && waves_->covers(instance) ? waves_.get() : nullptr;
  }

  // `lanes` is a power of two up to 32; for the tensor unit it counts cores.
  std::unique_ptr<ExecutionUnit> make_unit(isa::Unit unit, unsigned lanes,
                                           const std::string& instance);
  std::unique_ptr<DispatchUnit> make_dispatch(const isa::DispatchShape& shape,
                                              const std::string& instance);

  // Any module of the RTL, at pin level, just after its reset.
  std::unique_ptr<Module> load(const Design& design, const std::string& instance);

  // Builds, several at a time, the designs that load() would otherwise build one by one.
  void prepare(std::span<const Design> designs);

  // Whether the design holds an 'x of the user's, which each instance draws once.
  bool has_unknowns(const Design& design);

  // What builds its RTL, and knows the source files.
  ModuleFactory& rtl() { return *rtl_; }

 private:
  bool has_users_policy() const;
  unsigned depth_of(const Design& design, isa::Unit unit, const std::string& instance);

  LibraryOptions options_;
  lockstep::ResultChecker checker_;
  std::unique_ptr<ModuleFactory> rtl_;
  std::shared_ptr<Waves> waves_;
  std::atomic<unsigned> coverage_files_ = 0;
  std::mutex depths_mutex_;
  std::map<Design, unsigned> depths_;
};

}  // namespace warpglass::units
