#include "tools/synthesis/source_model.h"

#include <fmt/core.h>

#include <cstdlib>
#include <string>
#include <utility>

#include "base/support/text.h"

namespace warpglass::synthesis {
namespace {

constexpr const char* kWrapper = "wg_synthesis_check";

// Random inputs break contracts, and that must not end the run.
std::string without_stops(const units::Source& source) {
  std::string text = source.text;
  for (auto token = source.tokens.rbegin(); token != source.tokens.rend(); ++token) {
    const std::string_view word = token->text;
    if (word != "$error" && word != "$fatal" && word != "$stop" && word != "$finish") continue;
    text.replace(word.data() - source.text.data(), word.size(), "$info");
  }
  return text;
}

// "[1][0]" and so on, in the order of their bits in a netlist: from the right bound to the left.
std::vector<std::string> elements_of(std::string_view dimensions) {
  std::vector<std::string> elements = {""};
  for (const std::string_view range : split(dimensions, ']')) {
    const int left = std::stoi(std::string(range.substr(1)));
    const int right = std::stoi(std::string(range.substr(range.find(':') + 1)));
    std::vector<std::string> longer;
    for (const std::string& element : elements) {
      for (int step = 0; step <= std::abs(left - right); ++step) {
        longer.push_back(fmt::format("{}[{}]", element, right + (left > right ? step : -step)));
      }
    }
    elements = std::move(longer);
  }
  return elements;
}

unsigned count_bits(const std::map<std::string, Bus>& ports) {
  unsigned bits = 0;
  for (const auto& [name, nets] : ports) bits += nets.size();
  return bits;
}

// All inputs become one vector and all outputs another, so that clocks of any name and arrays can
// be driven. Each has a bit to spare, as it may have no other.
std::string wrapper_text(const Yosys& yosys, const Netlist& netlist) {
  std::vector<std::string> names;
  for (const auto& [name, bits] : netlist.inputs) names.push_back(name);
  for (const auto& [name, bits] : netlist.outputs) names.push_back(name);
  const std::vector<std::string> dimensions = yosys.dimensions_of(names);

  std::string wires, parameters, pins;
  for (std::size_t port = 0, lowest = 0; port < names.size(); ++port) {
    const bool is_input = port < netlist.inputs.size();
    if (port == netlist.inputs.size()) lowest = 0;
    const std::vector<std::string> elements = elements_of(dimensions[port]);
    const std::size_t width =
        (is_input ? netlist.inputs : netlist.outputs).at(names[port]).size() / elements.size();
    wires += fmt::format("wire [{}:0] p{} {};\n", width - 1, port, dimensions[port]);
    for (const std::string& element : elements) {
      wires += fmt::format(fmt::runtime(is_input ? "assign p{0}{1} = in[{2} +: {3}];\n"
                                                 : "assign out[{2} +: {3}] = p{0}{1};\n"),
                           port, element, lowest, width);
      lowest += width;
    }
    pins += fmt::format("{}.\\{} (p{})", port == 0 ? "" : ",\n", names[port], port);
  }
  for (const auto& [name, value] : yosys.design().parameters) {
    parameters += fmt::format("{}.{}({})", parameters.empty() ? "" : ", ", name, value);
  }
  return fmt::format(
      "/* verilator lint_off ENUMVALUE */\n"
      "module {}(input wire [{}:0] in, output wire [{}:0] out);\n"
      "{}{} #({}) u_source({});\nendmodule\n",
      kWrapper, count_bits(netlist.inputs), count_bits(netlist.outputs), wires, yosys.design().top,
      parameters, pins);
}

}  // namespace

SourceModel::SourceModel(units::SourceTree& tree, const Yosys& yosys, const Netlist& elaborated)
    : design_{{{kWrapper}, false, {}, units::Instruments::kReference}, nullptr, &tree},
      top_(yosys.design().top),
      input_bits_(count_bits(elaborated.inputs)),
      output_bits_(count_bits(elaborated.outputs)) {
  for (const units::Source* source : yosys.sources()) {
    std::string text = without_stops(*source);
    if (source == yosys.sources().back()) text += '\n' + wrapper_text(yosys, elaborated);
    design_.recipe.sources.push_back(tree.variant(*source, std::move(text)));
  }
  design_.object = object_of(design_.recipe);
  restart(true);
}

void SourceModel::restart(bool at_zero) {
  copies_.clear();
  for (unsigned run = 0; run < kRuns; ++run) {
    units::RtlModule::Start start = {.quiet = true};
    if (!at_zero) start.seed = std::int32_t(run + 1);
    auto module = std::make_unique<units::RtlModule>(design_, top_, start);
    const units::Port in = module->input("in", input_bits_ + 1);
    const units::Port out = module->output("out", output_bits_ + 1);
    copies_.push_back({std::move(module), in, out});
  }
}

void SourceModel::drive(const Stimulus& stimulus) {
  for (unsigned run = 0; run < kRuns; ++run) {
    unsigned at = 0;
    for (const auto& [name, bits] : stimulus.values()) {
      for (const Runs bit : bits) copies_[run].in.set_field(at++, 1, bit >> run & 1);
    }
    copies_[run].module->settle();
  }
}

std::vector<Runs> SourceModel::outputs() const {
  std::vector<Runs> bits(output_bits_);
  for (unsigned run = 0; run < kRuns; ++run) {
    for (unsigned at = 0; at < output_bits_; ++at)
      bits[at] |= Runs{copies_[run].out.field(at, 1)} << run;
  }
  return bits;
}

}  // namespace warpglass::synthesis
