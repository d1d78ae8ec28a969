// Yosys, at work on the very sources that are simulated.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "sc_models/units/design.h"
#include "sc_models/units/loader/sources.h"
#include "sw/support/files.h"

namespace warpglass::synthesis {

class Yosys {
 public:
  // With `formal`, it keeps the assertions that do not stand under `ifndef SYNTHESIS.
  Yosys(units::SourceTree& tree, const units::Design& design, bool formal = false);

  // Elaborates the design and runs the commands on it, in a folder of their own. Throws InputError,
  // with the user's file and line, if Yosys cannot take the source.
  void run(const std::string& commands) const;

  const std::filesystem::path& folder() const { return folder_.path(); }

  bool has_source(std::string_view name) const {
    return std::ranges::count(sources_, name, &units::Source::name) != 0;
  }

  // A file that the commands wrote.
  std::string read(const std::string& name) const { return read_file(folder_.path() / name); }

  // `text` with each source's path in place of its name.
  std::string with_paths(const std::string& text) const {
    return units::with_paths(text, sources_);
  }

 private:
  units::SourceList sources_;
  TemporaryDir folder_;
  std::string reader_, elaborate_;
};

}  // namespace warpglass::synthesis
