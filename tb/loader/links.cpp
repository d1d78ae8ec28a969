#include "tb/loader/links.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <ranges>

namespace warpglass::units {
namespace {

// Bits a lane, as docs/units/README.md has them; 0 for no such port.
struct UnitPorts {
  std::string_view module;
  unsigned a, b, c, d, p;
};

constexpr std::array<UnitPorts, 6> kUnits = {{{"int32_unit", 32, 32, 64, 64, 1},
                                              {"fp32_unit", 32, 32, 32, 32, 1},
                                              {"fp16_unit", 32, 32, 32, 32, 1},
                                              {"fp64_unit", 64, 64, 64, 64, 1},
                                              {"convert_unit", 64, 0, 0, 64, 0},
                                              {"sfu_unit", 64, 64, 32, 32, 0}}};

struct Pin {
  std::string name;
  unsigned bits, bits_a_lane;

  bool is_input() const { return name.ends_with("_i"); }
};

std::vector<Pin> pins_of(const UnitPorts& unit) {
  std::vector<Pin> pins = {{"valid_i", 1, 0},  {"op_i", 8, 0},     {"mods_i", 32, 0},
                           {"tag_i", 8, 0},    {"active_i", 0, 1}, {"a_i", 0, unit.a},
                           {"b_i", 0, unit.b}, {"c_i", 0, unit.c}, {"p_i", 0, unit.p},
                           {"valid_o", 1, 0},  {"tag_o", 8, 0},    {"d_o", 0, unit.d},
                           {"p_o", 0, unit.p}};
  std::erase_if(pins, [](const Pin& pin) { return pin.bits + pin.bits_a_lane == 0; });
  return pins;
}

std::string stub_of(const UnitPorts& unit) {
  std::string ports, body;
  for (const Pin& pin : pins_of(unit)) {
    const std::string type = fmt::format("logic [{}+{}*Lanes-1:0]", pin.bits, pin.bits_a_lane);
    ports += fmt::format(", {} {} {}", pin.is_input() ? "input" : "output", type, pin.name);
    body += fmt::format("{} stub_{} /*verilator public_flat_{}*/ = '0;\n", type, pin.name,
                        pin.is_input() ? "rd" : "rw");
    body += pin.name == "valid_i" ? "always @(posedge clk_i) stub_valid_i <= rst_ni && valid_i;\n"
            : pin.is_input()
                ? fmt::format("always @(posedge clk_i) if (valid_i) stub_{0} <= {0};\n", pin.name)
                : fmt::format("assign {0} = stub_{0};\n", pin.name);
  }
  return fmt::format(
      "module stub_{0} #(parameter int Lanes = 1) (input logic clk_i, rst_ni{1});\n"
      "int stub_lanes /*verilator public_flat_rd*/ = Lanes;\n"
      "int stub_kind /*verilator public_flat_rd*/ = {3};\n{2}endmodule\n",
      unit.module, ports, body, &unit - kUnits.data());
}

// As Verilator stores so many bits.
std::size_t bytes_for(unsigned bits) {
  return bits > 64 ? std::size_t{4} * ((bits + 31) / 32) : std::bit_ceil((bits + 7) / 8);
}

}  // namespace

bool is_of_the_sm(const SourceList& sources) {
  return std::ranges::any_of(sources, [](const Source* one) { return one->declares("sm_pkg"); });
}

std::string with_stubs(const std::string& text) {
  const std::vector<Token> tokens = tokenize(text);
  std::string result = text;
  for (std::size_t i = tokens.size(); i-- > 1;) {
    const auto follows = [&](std::size_t back, std::string_view word) {
      return i >= back && tokens[i - back].text.ends_with(word);
    };
    const bool is_declaration =
        follows(1, "module") || (follows(1, ":") && follows(2, "endmodule"));
    if (!is_declaration && std::ranges::count(kUnits, tokens[i].text, &UnitPorts::module) != 0) {
      result.insert(tokens[i].text.data() - text.data(), "stub_");
    }
  }
  return result;
}

std::string stub_modules() {
  std::string text;
  for (const UnitPorts& unit : kUnits) text += stub_of(unit);
  return text;
}

std::vector<Link> Link::all_of(std::span<const shim::StubPin> pins, const MakeUnit& make_unit) {
  std::map<std::string, std::map<std::string, void*>> stubs;
  for (const shim::StubPin& pin : pins) stubs[pin.instance][pin.name] = pin.data;

  std::vector<Link> links;
  for (const auto& [path, stub] : stubs) {
    const UnitPorts& unit = kUnits.at(Port(stub.at("kind"), 32).get());
    const auto lanes = static_cast<std::uint32_t>(Port(stub.at("lanes"), 32).get());
    Link& link = links.emplace_back();
    link.unit_ = make_unit({std::string(unit.module), {{"Lanes", lanes}}}, path);
    for (const Pin& pin : pins_of(unit)) {
      const unsigned bits = pin.bits + pin.bits_a_lane * lanes;
      if (pin.is_input()) {
        const Port port = link.unit_->input(pin.name, bits);
        link.inputs_.push_back({port.words(), stub.at(pin.name), bytes_for(bits)});
      } else {
        const Port port = link.unit_->output(pin.name, bits);
        link.outputs_.push_back({stub.at(pin.name), port.words(), bytes_for(bits)});
        if (pin.name == "valid_o") link.valid_out_ = port;
      }
    }
    link.unit_->require_all_inputs_driven();
    link.valid_ = static_cast<const std::uint8_t*>(stub.at("valid_i"));
  }
  return links;
}

// A beat is inside until the edge after the one that brought it out.
void Link::clock_unit() {
  const auto move = [](const std::vector<Wire>& wires, bool is_valid) {
    for (const Wire& wire : std::span(wires).first(is_valid ? wires.size() : 1))
      std::memcpy(wire.to, wire.from, wire.bytes);
  };
  move(inputs_, *valid_ != 0);
  beats_inside_ += *valid_;
  beats_inside_ -= beats_inside_ != 0 ? valid_out_.get() : 0;
  unit_->tick();
  move(outputs_, valid_out_.get() != 0);
}

}  // namespace warpglass::units
