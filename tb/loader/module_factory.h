// Makes running instances of the RTL's modules, each built when it is first needed.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "tb/loader/loader.h"
#include "tb/loader/rtl_module.h"

namespace warpglass::units {

// The Loader's face to the rest of the project. It must outlive what it makes, and any thread may
// use it. A design built with `probes` lets Module::probe() read its internal signals. RTL that
// cannot be built is an InputError.
class ModuleFactory {
 public:
  // The modules and packages in `users_dir` replace the project's.
  ModuleFactory(const std::filesystem::path& users_dir, Instruments instruments)
      : loader_(users_dir, instruments) {
    if (instruments != Instruments::kNone) plain_loader_.emplace(users_dir);
  }

  // At pin level, just after its reset.
  std::unique_ptr<Module> make(const Design& design, bool probes, const std::string& instance,
                               const RtlModule::Start& start);

  // Builds, several at a time, the designs that make() would otherwise build one by one.
  void prepare(std::span<const Design> designs, bool probes);
  bool is_preparing() const { return is_preparing_; }

  // The same, but into `folder`, which then holds nothing else.
  void prebuild(std::span<const Design> designs, const std::filesystem::path& folder);

  // Verilator's warnings for all of a design's files.
  std::vector<Warning> lint(const Design& design);

  // Whether a design with a file of the user's in it holds an 'x, which each instance draws once.
  bool has_unknowns(const Design& design, bool probes);

  // What a design is built from. It may take a build to fit a unit to the depth of a user's lane;
  // `unit` is the one that is measured.
  SourceList sources_of(const Design& design, const Design& unit);

  // The RTL that it builds from. Not for use beside another thread.
  SourceTree& sources() { return loader_.sources(); }

 private:
  std::mutex mutex_;
  Loader loader_;
  std::optional<Loader> plain_loader_;  // an SM's instruments leave out the units linked to it
  std::set<std::string> made_;          // the top modules
  std::atomic<bool> is_preparing_ = false;
};

}  // namespace warpglass::units
