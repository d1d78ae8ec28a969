// The very RTL that the presets simulate is fit for synthesis.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/support/process.h"
#include "sc_models/chip/config.h"
#include "tests/testing.h"

namespace warpglass::chip {
namespace {

namespace fs = std::filesystem;

// Relative to rtl/, in the order that Yosys needs: the ISA's package, the other packages, modules.
std::string rtl_files() {
  std::vector<std::pair<int, std::string>> files;
  const fs::path root = testing::source_dir() / "rtl";
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    const std::string name = entry.path().lexically_relative(root);
    if (!name.ends_with(".sv") || name.starts_with("sm/")) continue;  // no unit imports those
    files.emplace_back(name.ends_with("isa_pkg.sv") ? 0 : name.ends_with("_pkg.sv") ? 1 : 2, name);
  }
  std::ranges::sort(files);
  std::string list;
  for (const auto& [rank, name] : files) list += " " + name;
  return list;
}

}  // namespace

TEST_CASE("Yosys elaborates every simulated top with no latch") {
  std::set<units::Design> designs;
  for (const std::string& preset : preset_names()) {
    for (units::Design design : designs_of(load_config(preset))) {
      if (design.parameters.contains("Lanes")) design.parameters["Lanes"] = 2;  // more are copies
      designs.insert(design);
    }
  }
  for (const units::Design& design : designs) {
    std::string top = design.top;
    for (const auto& [name, value] : design.parameters)
      top += fmt::format(" -chparam {} {}", name, value);
    const std::string script = fmt::format(
        "read_verilog -sv -defer {}; hierarchy -check -top {}; proc; opt_clean; check -assert; "
        "select -assert-none t:$*latch* t:$sr; select -assert-any t:$dff",
        rtl_files(), top);
    const ProcessResult result = run_process(
        {.arguments = {"yosys", "-q", "-p", script}, .directory = testing::source_dir() / "rtl"});
    CAPTURE(top, result.out, result.err);
    CHECK(result.status == 0);
  }
}

}  // namespace warpglass::chip
