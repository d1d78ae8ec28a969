// Yosys, at work on the very sources that are simulated, which it reads through slang.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/support/files.h"
#include "tb/loader/design.h"
#include "tb/loader/sources.h"

namespace warpglass::synthesis {

// Its work is in a folder of its own. Any thread may use it.
class Yosys {
 public:
  // Elaborates the design, as one flat module. For a `proof`, it keeps the assertions that are to
  // be proved. Throws InputError, with the user's file and line, for source that it cannot take.
  // Instances of the modules `cut_at` are left out, and their pins become ports.
  Yosys(const units::SourceTree& tree, units::SourceList sources, units::Design design,
        bool proof = false, const std::vector<std::string>& cut_at = {});

  const units::Design& design() const { return design_; }
  const units::SourceList& sources() const { return sources_; }

  // Those that were left out, by the name of the instance.
  const std::map<std::string, units::Design>& parts() const { return parts_; }

  // What slang warned of in the user's files.
  const std::string& warnings() const { return warnings_; }

  // Runs the commands on the design as it was elaborated, or as `write_rtlil` left it in `start`.
  // They find share/warpglass/synthesis's files beside them.
  void run(const std::string& commands, const std::string& start = "design.il") const;

  // The unpacked dimensions of each of these ports, as in "[0:3][1:0]". Netlists have none.
  std::vector<std::string> dimensions_of(const std::vector<std::string>& ports) const;

  const std::filesystem::path& folder() const { return folder_.path(); }

  // A file that the commands wrote.
  std::string read(const std::string& name) const { return read_file(folder_.path() / name); }

  // "PATH:LINE" for a cell's `src` attribute; empty if that names none of the sources.
  std::string place(std::string_view src) const;

 private:
  void cut_out_parts(const std::string& file);
  std::string read_command(const std::string& file) const;
  std::string run_script(const std::string& commands) const;

  units::SourceList sources_;
  units::Design design_;
  TemporaryDir folder_;
  std::string warnings_;
  std::map<std::string, units::Design> parts_;
};

}  // namespace warpglass::synthesis
