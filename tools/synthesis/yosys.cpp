#include "tools/synthesis/yosys.h"

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "base/support/errors.h"
#include "base/support/text.h"
#include "tb/loader/recipe.h"
#include "tools/synthesis/circuit_text.h"
#include "tools/synthesis/tools.h"

namespace warpglass::synthesis {
namespace {

// One thread, as the WebAssembly build has no more. The rest is what Verilator allows too.
constexpr const char* kReadSlang =
    "read_slang -j 1 --compat vcs --allow-use-before-declare --relax-enum-conversions "
    "--allow-dup-initial-drivers --allow-multi-driven-locals --timescale 1ns/1ps --ignore-timing "
    "--unroll-limit 100000 --max-constexpr-steps 100000000 --max-generate-steps 1000000";

std::string lines_with(std::string_view log, std::string_view mark) {
  constexpr int kMostLines = 10;
  std::string lines;
  for (int count = 0; const std::string_view line : split(log, '\n')) {
    if (line.find(mark) == std::string_view::npos || ++count > kMostLines) continue;
    lines += fmt::format("{} {}", lines.empty() ? "" : "\n", line);
  }
  return lines;
}

// slang ties what nothing drives to x. This marks what the source itself ties so, as in
// `assign name = 'x` or `.name('x)`.
std::string mark_tied_wires(const std::string& text) {
  const std::vector<units::Token> tokens = units::tokenize(text, true);
  std::string commands;
  std::string_view name;
  for (std::size_t at = 2; at < tokens.size(); ++at) {
    const std::string_view word = tokens[at].text, before = tokens[at - 1].text;
    if (before == "assign") name = word;
    if (word == "(" && tokens[at - 2].text == ".") name = before;
    if (word == ";") name = {};
    if (name.empty() || before != "'" || word.find_first_of("xXzZ") == std::string_view::npos) {
      continue;
    }
    if (std::isalpha(name[0]) != 0 || name[0] == '_')
      commands += fmt::format("setattr -set tied 1 w:{0} w:*.{0}\n", name);
  }
  return commands;
}

const units::Source* source_of(const std::string& module, const units::SourceList& sources) {
  const auto found =
      std::ranges::find_if(sources, [&](const auto* source) { return source->declares(module); });
  return found != sources.end() ? *found : nullptr;
}

// And no localparam, which slang lists too.
bool is_parameter(std::string_view name, const units::Source& source) {
  const std::vector<units::Token> tokens = units::tokenize(source.text, true);
  std::string_view keyword;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const std::string_view word = tokens[at].text;
    if (word == "parameter" || word == "localparam") keyword = word;
    if (word == name && tokens[at + 1].text == "=") return keyword != "localparam";
  }
  return false;
}

}  // namespace

// slang gets the text that the guard has seen, after Verilator's preprocessor.
Yosys::Yosys(const units::SourceTree& tree, units::SourceList sources, units::Design design,
             bool proof, const std::vector<std::string>& cut_at)
    : sources_(std::move(sources)), design_(std::move(design)) {
  std::vector<std::string> flags = {"-UVERILATOR", "-Uverilator", "-Uverilator3", "-USYSTEMVERILOG",
                                    "-DYOSYS",     "-DSYNTHESIS", "-Wno-fatal",   "--pp-comments"};
  if (proof) flags.emplace_back("-DFORMAL");
  const std::string expansion = stage_sources(sources_, TemporaryDir().path(), flags).expansion;
  const auto copy_table = [&](const std::string& name) {
    const std::string contents = read_text(tree.memory_file(name));
    write_file(folder() / digest(name), contents);
    return digest(name);
  };
  const std::string text = circuit_text(expansion, sources_, proof, copy_table);
  write_file(folder() / "circuit.sv", text);
  for (const auto& file : std::filesystem::directory_iterator(share_dir() / "synthesis")) {
    copy_file(file.path(), folder() / file.path().filename());
  }

  std::string boxes, cells;
  for (const std::string& module : cut_at) {
    if (module == design_.top || source_of(module, sources_) == nullptr) continue;
    boxes += " --blackboxed-module " + module;
    cells += " t:" + module;
  }
  const std::string cut = cells.empty() ? "" : fmt::format("json -o parts.json{}\n", cells);
  const std::string log = run_script(read_command("circuit.sv") + boxes + '\n' + cut +
                                     mark_tied_wires(text) + "write_rtlil design.il");
  if (!cells.empty()) cut_out_parts("parts.json");
  for (const units::Source* source : sources_) {
    if (!source->is_users) continue;
    const std::string lines = lines_with(lines_with(log, ": warning: "), ' ' + source->name + ':');
    for (const std::string_view line : split(lines, '\n')) {
      warnings_ += fmt::format("warpglass:{}\n", with_paths(std::string(line.substr(1)), sources_));
    }
  }
}

// All instances of a black box share the widths of its ports, so each gets a box of its own.
void Yosys::cut_out_parts(const std::string& file) {
  const nlohmann::json modules = nlohmann::json::parse(read(file)).at("modules");
  if (!modules.contains(design_.top)) return;
  std::string boxes, commands = "read_rtlil boxes.il\n";
  for (const auto& [instance, cell] : modules[design_.top].at("cells").items()) {
    boxes += fmt::format("attribute \\blackbox 1\nmodule \\cut_{}\n", parts_.size());
    for (unsigned position = 0;
         const auto& [port, direction] : cell.at("port_directions").items()) {
      boxes += fmt::format("wire width {} {} {} \\{}\n", cell.at("connections").at(port).size(),
                           direction.get<std::string>(), ++position, port);
    }
    boxes += "end\n";
    commands += fmt::format("chtype -set cut_{} c:{}\n", parts_.size(), instance);
    units::Design part = {cell.at("type")};
    for (const auto& [name, bits] : cell.at("parameters").items()) {
      if (!is_parameter(name, *source_of(part.top, sources_))) continue;
      const std::string digits = bits;
      if (digits.empty() || digits.size() > 32 || digits.find_first_not_of("01") != digits.npos) {
        throw InputError("{}: to synthesize {} apart, its parameter {} must be a number of 32 bits",
                         place(cell.at("attributes").value("src", "")), part.top, name);
      }
      part.parameters[name] = std::stoul(digits, nullptr, 2);
    }
    parts_[instance] = part;
  }
  write_file(folder() / "boxes.il", boxes);
  run(commands + "expose -evert t:cut_*\nwrite_rtlil design.il");
}

void Yosys::run(const std::string& commands, const std::string& start) const {
  run_script(fmt::format("read_rtlil {}\n{}", start, commands));
}

// slang itself is asked, by a line at the end of the module. It answers "logic[7:0]$[0:3]".
std::vector<std::string> Yosys::dimensions_of(const std::vector<std::string>& ports) const {
  std::string text = read("circuit.sv"), questions;
  for (std::size_t at = 0; at < ports.size(); ++at) {
    questions += fmt::format(R"($info("port %0d: %s", {}, $typename(\{} )); )", at, ports[at]);
  }
  const std::vector<units::Token> tokens = units::tokenize(text), modules = declarations(tokens);
  const auto top = std::ranges::find(modules, design_.top, &units::Token::text);
  const auto end = std::ranges::find_if(tokens, [&](const units::Token& token) {
    return token.text == "endmodule" && top != modules.end() &&
           token.text.data() > top->text.data();
  });
  if (end != tokens.end()) text.insert(end->text.data() - text.data(), '\n' + questions + '\n');
  write_file(folder() / "ports.sv", text);
  const std::string log = run_script(read_command("ports.sv") + " --ast-compilation-only");

  std::vector<std::string> dimensions;
  for (std::size_t at = 0; at < ports.size(); ++at) {
    const std::string answer = lines_with(log, fmt::format(": port {}: ", at));
    const std::size_t first = answer.rfind("$[");
    dimensions.push_back(
        first == std::string::npos ? "" : answer.substr(first + 1, answer.rfind(']') - first));
  }
  return dimensions;
}

std::string Yosys::read_command(const std::string& file) const {
  std::string command = fmt::format("{} {} --top {}", kReadSlang, file, design_.top);
  for (const auto& [name, value] : design_.parameters) {
    command += fmt::format(" -G {}={}", name, value);
  }
  return command;
}

// Names are relative and the log is a file, since the WebAssembly build has a /tmp of its own and
// loses its standard output.
std::string Yosys::run_script(const std::string& commands) const {
  const std::string script = digest(commands) + ".ys", log_file = digest(commands) + ".log";
  write_file(folder() / script, commands + '\n');
  const ProcessResult result = run_tool({"yosys", "-q", "-l", log_file, "-s", script}, folder());
  std::string log = exists(folder() / log_file) ? read(log_file) : result.err;
  if (result.status == 0) return log;
  if (log.find("No such command: read_slang") != std::string::npos) {
    refuse_without("a Yosys that has read_slang");
  }
  std::string errors = lines_with(log, "error: ");
  if (errors.empty()) errors = lines_with(log, "ERROR: ");
  if (errors.empty())
    errors = fmt::format(
        " it ended with status {}: {}", result.status,
        result.err.substr(result.err.size() - std::min<std::size_t>(result.err.size(), 200)));
  throw InputError("Yosys cannot take {}:\n{}", design_.top, with_paths(errors, sources_));
}

// The attribute is a list, as in "mine.sv:7.24-7.28|techmap.v:12.3-12.9".
std::string Yosys::place(std::string_view src) const {
  for (const std::string_view part : split(src, '|')) {
    const std::size_t colon = part.rfind(':');
    const auto source = std::ranges::find(sources_, part.substr(0, colon), &units::Source::name);
    if (source == sources_.end()) continue;
    return (*source)->path.string().append(part.substr(colon, part.find('.', colon) - colon));
  }
  return "";
}

}  // namespace warpglass::synthesis
