// Where a chip or a bench gets its units: verilated RTL, or the C++ twins of it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tb/loader/design.h"
#include "tb/loader/module.h"
#include "tb/lockstep/datapath_check.h"
#include "tb/lockstep/error_tally.h"
#include "tb/pins/dispatch_unit.h"
#include "tb/pins/execution_unit.h"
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

  // For repeating a failed run: each bit of that state gets this value, whatever the seed, and what
  // the RTL prints is dropped.
  std::optional<bool> uniform_state;

  // For sign-off.
  std::filesystem::path coverage_dir;                // each instance leaves Verilator's counts here
  std::map<std::string, std::string> mutated_files;  // by name, as signoff::with_mutants makes them
  unsigned mutant = 0;                               // the one of them that is on
};

class SourceTree;
struct Source;
struct Warning;

// The RTL of an execution unit of that many lanes (for the tensor unit, cores).
Design unit_design(isa::Unit unit, unsigned lanes);

// It must outlive what it makes, and any thread may use it. An `instance` names a unit in messages
// and waves, as in "sm0.fp32_1". RTL that cannot be built, or whose ports do not fit, is an
// InputError.
class Library {
 public:
  explicit Library(const LibraryOptions& options);
  ~Library();

  const LibraryOptions& options() const { return options_; }
  const golden::Datapaths& datapaths() const { return datapaths_; }

  // Holds a finished job against the golden model. What an approximate unit gets wrong goes to
  // errors(), and is no difference.
  std::optional<lockstep::Difference> check(const Job& job);
  lockstep::ErrorTally& errors() { return errors_; }
  const lockstep::ErrorTally& errors() const { return errors_; }

  // For the instances that are made from now on.
  void set_random_state(std::uint32_t seed) { options_.random_state = seed; }

  // Null without waves, or with waves that leave that instance out. Whoever clocks a recorded
  // instance tells them the cycle.
  Waves* waves() const { return waves_.get(); }
  Waves* waves_of(const std::string& instance) const {
    return waves_ && waves_->covers(instance) ? waves_.get() : nullptr;
  }

  // The RTL that it builds from. Not for use beside another thread.
  SourceTree& sources();

  // The files of `rtl_dir` that stand in for the project's, whether or not anything uses them.
  std::vector<std::string> replaced_files() const;

  // The files of a user's that are part of an instance that this process has made, in name order.
  // It spans libraries, since a program that resets its device has several in turn.
  static std::vector<std::string> used_files();

  // Whether a design with a file of the user's in it holds an 'x, which each instance draws once.
  bool has_unknowns(const Design& design);

  // What a design is built from. It may take a build to fit a unit to the depth of a user's lane;
  // `unit` is the one that is measured.
  std::vector<const Source*> sources_of(const Design& design, const Design& unit);

  // Verilator's warnings for all of a design's files.
  std::vector<Warning> lint(const Design& design);

  // `lanes` is a power of two up to 32; for the tensor unit it counts cores.
  std::unique_ptr<ExecutionUnit> make_unit(isa::Unit unit, unsigned lanes,
                                           const std::string& instance);
  std::unique_ptr<DispatchUnit> make_dispatch(const isa::DispatchShape& shape,
                                              const std::string& instance);

  // Any module of the RTL, at pin level, just after its reset.
  std::unique_ptr<Module> load(const Design& design, const std::string& instance);

  // Builds, several at a time, the designs that load() would otherwise build one by one.
  void prepare(std::span<const Design> designs);

  // The same, but into `folder`, which then holds nothing else.
  void prebuild(std::span<const Design> designs, const std::filesystem::path& folder);

 private:
  struct Rtl;

  void note_use(const Design& design);
  bool has_users_policy() const;
  unsigned depth_of(const Design& design, isa::Unit unit, const std::string& instance);

  LibraryOptions options_;
  golden::Datapaths datapaths_;
  lockstep::ErrorTally errors_;
  std::unique_ptr<Rtl> rtl_;
  std::shared_ptr<Waves> waves_;
};

// For the end of a run: throws InputError if `rtl_dir` is given, and none of its files took part.
// A dispatch unit is made with its chip, so it counts only if the chip has run for some `cycles`.
void require_users_rtl(const std::filesystem::path& rtl_dir, std::uint64_t cycles);

}  // namespace warpglass::units
