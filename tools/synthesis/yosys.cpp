#include "tools/synthesis/yosys.h"

#include <algorithm>
#include <utility>

#include "base/support/errors.h"
#include "base/support/process.h"
#include "tb/loader/recipe.h"
#include "tools/synthesis/misreadings.h"

namespace warpglass::synthesis {

// Yosys works on copies, and gets their names as arguments, so that none is taken for a command.
Yosys::Yosys(const units::SourceTree& tree, units::SourceList sources, const units::Design& design,
             bool formal)
    : sources_(std::move(sources)),
      reader_(formal ? "verilog -sv -defer -formal -DSYNTHESIS" : "verilog -sv -defer") {
  // The guard must see the text that Yosys will see.
  std::vector<std::string> macros = {"-UVERILATOR",     "-Uverilator", "-Uverilator3",
                                     "-USYSTEMVERILOG", "-DYOSYS",     "-DSYNTHESIS",
                                     "-Wno-fatal"};
  if (formal) macros.emplace_back("-DFORMAL");
  const units::Staged staged = units::stage_sources(sources_, folder_.path(), macros);
  files_ = staged.files;
  copy_memory_files(tree, staged.expansion);
  refuse_misreadings(staged.expansion, sources_);
  // `hierarchy -chparam` can crash Yosys 0.23.
  std::string values;
  for (const auto& [name, value] : design.parameters) {
    values += fmt::format(" -set {} {}", name, value);
  }
  if (!values.empty()) elaborate_ = fmt::format("chparam{} $abstract\\{}; ", values, design.top);
  elaborate_ += fmt::format("hierarchy -check -top {0}; rename -top {0}", design.top);
}

// Yosys opens these itself, so their names must be known before it starts.
void Yosys::copy_memory_files(const units::SourceTree& tree, const std::string& expansion) const {
  const std::vector<units::Token> tokens = units::tokenize(expansion, true);
  for (std::size_t at = 0; at + 3 < tokens.size(); ++at) {
    if (!tokens[at].text.starts_with("$readmem")) continue;
    const std::string name(unquoted(tokens[at + 2]));
    if (name.empty() || name.starts_with('/') || name.find("..") != std::string::npos ||
        name.find('\\') != std::string::npos || tokens[at + 3].text != ",") {
      throw InputError(
          "for synthesis, {} needs a file's name in quotes, relative to the RTL's folder",
          tokens[at].text);
    }
    const std::string contents = read_file(tree.memory_file(name));
    std::filesystem::create_directories((folder_.path() / name).parent_path());
    write_file(folder_.path() / name, contents);
  }
}

// "PATH:LINE: " for "Wire top.\u_lane.sum [3] is used but …" or "Identifier `\sum' is implicitly
// …", if a file of the user's has that name.
std::string Yosys::place_of_wire(const std::string& message) const {
  const std::size_t last = std::min(message.find(" is used but"), message.find("' is implicitly"));
  if (last == std::string::npos) return "";
  const std::size_t end = std::min(last, message.find(" ["));
  const std::size_t start = message.find_last_of(".\\", end) + 1;
  const std::string wire = message.substr(start, end - start);
  for (const units::Source* source : sources_) {
    const auto token = std::ranges::find(source->tokens, wire, &units::Token::text);
    if (!source->is_users || token == source->tokens.end()) continue;
    return fmt::format("{}:{}: ", source->path.string(), token->line);
  }
  return "";
}

std::string Yosys::run(const std::string& commands) const {
  // In a file, since some versions cut an option's value at its commas.
  write_file(folder_.path() / "commands.ys", elaborate_ + "\n" + commands + "\n");
  // After this warning, what is left of the circuit is not what the source describes.
  Command command = {.arguments = {"yosys", "-q", "-e", "is implicitly declared", "-f", reader_,
                                   "-s", "commands.ys"},
                     .directory = folder_.path()};
  command.arguments.insert(command.arguments.end(), files_.begin(), files_.end());
  const ProcessResult result = run_process(command);
  if (result.status == 0) return result.err;
  const std::size_t error = std::min(result.err.find("ERROR"), result.err.size());
  const std::string message = result.err.substr(result.err.rfind('\n', error) + 1);
  throw InputError("{}Yosys: {}", place_of_wire(message),
                   with_paths(message.substr(0, message.find_last_not_of('\n') + 1)));
}

}  // namespace warpglass::synthesis
