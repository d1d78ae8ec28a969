#include "tb/synthesis/yosys.h"

#include <algorithm>

#include "sw/support/errors.h"
#include "sw/support/process.h"

namespace warpglass::synthesis {

// Yosys works on copies, and gets their names as arguments, so that none is taken for a command.
Yosys::Yosys(units::SourceTree& tree, const units::Design& design, bool formal)
    : sources_(tree.used_by(design.top)),
      reader_(formal ? "verilog -sv -defer -formal -DSYNTHESIS" : "verilog -sv -defer") {
  for (const units::Source* source : sources_) {
    write_file(folder_.path() / source->name, source->text);
  }
  // `hierarchy -chparam` can crash Yosys 0.23.
  std::string values;
  for (const auto& [name, value] : design.parameters) {
    values += fmt::format(" -set {} {}", name, value);
  }
  if (!values.empty()) elaborate_ = fmt::format("chparam{} $abstract\\{}; ", values, design.top);
  elaborate_ += fmt::format("hierarchy -check -top {0}; rename -top {0}", design.top);
}

void Yosys::run(const std::string& commands) const {
  Command command = {.arguments = {"yosys", "-q", "-f", reader_, "-p", elaborate_, "-p", commands},
                     .directory = folder_.path()};
  for (const units::Source* source : sources_) {
    if (source->is_header()) continue;
    command.arguments.push_back(source->name.starts_with('-') ? "./" + source->name : source->name);
  }
  const ProcessResult result = run_process(command);
  if (result.status == 0) return;
  const std::size_t error = std::min(result.err.find("ERROR"), result.err.size());
  const std::string message = result.err.substr(result.err.rfind('\n', error) + 1);
  throw InputError("Yosys: {}", with_paths(message.substr(0, message.find_last_not_of('\n') + 1)));
}

}  // namespace warpglass::synthesis
