// Yosys, at work on the very sources that are simulated.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/support/files.h"
#include "tb/loader/design.h"
#include "tb/loader/sources.h"

namespace warpglass::synthesis {

class Yosys {
 public:
  // With `formal`, it keeps the assertions that do not stand under `ifndef SYNTHESIS.
  Yosys(const units::SourceTree& tree, units::SourceList sources, const units::Design& design,
        bool formal = false);

  // Elaborates the design and runs the commands on it, in a folder of their own. Returns Yosys's
  // warnings. Throws InputError, with the user's file and line, if Yosys cannot take the source or
  // finds a name that is not declared.
  std::string run(const std::string& commands) const;

  const std::filesystem::path& folder() const { return folder_.path(); }

  bool has_package(std::string_view name) const {
    return std::ranges::any_of(sources_,
                               [&](const auto* source) { return source->declares(name); });
  }

  // A file that the commands wrote.
  std::string read(const std::string& name) const { return read_file(folder_.path() / name); }

  // `text` with each source's path in place of its name.
  std::string with_paths(const std::string& text) const {
    return units::with_paths(text, sources_);
  }

 private:
  void copy_memory_files(const units::SourceTree& tree, const std::string& expansion) const;
  std::string place_of_wire(const std::string& message) const;

  units::SourceList sources_;
  TemporaryDir folder_;
  std::vector<std::string> files_;
  std::string reader_, elaborate_;
};

}  // namespace warpglass::synthesis
