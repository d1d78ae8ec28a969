#include "tb/pins/blocks.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace warpglass::units {
namespace {

unsigned count_bits(unsigned width) { return std::bit_width(width); }

BlockShape multiplier(unsigned a, unsigned b, bool is_signed, unsigned product) {
  return {
      {{"WidthA", a}, {"WidthB", b}, {"Signed", is_signed ? 1U : 0U}, {"ProductWidth", product}},
      {{"a_i", a}, {"b_i", b}},
      {{"product_o", product}}};
}

BlockShape adder(unsigned width) {
  return {{{"Width", width}},
          {{"a_i", width}, {"b_i", width}, {"carry_i", 1}},
          {{"sum_o", width}, {"carry_o", 1}}};
}

BlockShape align_shifter(unsigned width, unsigned distance) {
  return {{{"Width", width}, {"DistanceBits", distance}},
          {{"value_i", width}, {"distance_i", distance}},
          {{"shifted_o", width}, {"sticky_o", 1}}};
}

BlockShape leading_zeros(unsigned width) {
  return {{{"Width", width}}, {{"value_i", width}}, {{"count_o", count_bits(width)}}};
}

BlockShape magnitude_adder(unsigned width) {
  return {{{"Width", width}},
          {{"a_i", width}, {"b_i", width}, {"subtract_i", 1}},
          {{"magnitude_o", width}, {"negative_o", 1}, {"zeros_o", count_bits(width)}}};
}

std::string harness_port(std::size_t shape, std::string_view port) {
  return fmt::format("u{}_{}", shape, port);
}

}  // namespace

// First come shapes that are small enough to try every input, and to debug by hand. The rest are
// those that the units instantiate, as a test checks.
const std::vector<ArithmeticBlock>& blocks() {
  static const std::vector<ArithmeticBlock> all = {
      {"wg_multiplier",
       false,
       {multiplier(4, 4, false, 8), multiplier(4, 4, true, 8), multiplier(6, 7, false, 9),
        multiplier(7, 5, true, 14), multiplier(11, 11, false, 22), multiplier(11, 15, false, 26),
        multiplier(17, 17, false, 34), multiplier(24, 24, false, 48), multiplier(33, 33, true, 64),
        multiplier(53, 53, false, 106)}},
      {"wg_adder",
       false,
       {adder(4), adder(6), adder(15), adder(26), adder(29), adder(32), adder(42), adder(51),
        adder(52), adder(110)}},
      {"wg_align_shifter",
       false,
       {align_shifter(5, 3), align_shifter(8, 5), align_shifter(25, 8), align_shifter(26, 5),
        align_shifter(48, 9), align_shifter(52, 6), align_shifter(57, 12), align_shifter(64, 13),
        align_shifter(110, 7)}},
      {"wg_leading_zeros",
       false,
       {leading_zeros(8), leading_zeros(13), leading_zeros(26), leading_zeros(29),
        leading_zeros(32), leading_zeros(50), leading_zeros(52), leading_zeros(64),
        leading_zeros(110)}},
      {"wg_magnitude_adder",
       true,
       {magnitude_adder(4), magnitude_adder(7), magnitude_adder(26), magnitude_adder(52),
        magnitude_adder(110)}}};
  return all;
}

const ArithmeticBlock* block_named(std::string_view name) {
  const auto found = std::ranges::find_if(blocks(), [&](const ArithmeticBlock& block) {
    return block.module == name || block.module == "wg_" + std::string(name);
  });
  return found == blocks().end() ? nullptr : &*found;
}

std::string BlockShape::overrides() const {
  std::string text;
  for (const auto& [name, value] : parameters) {
    text += fmt::format("{}.{}({})", text.empty() ? "" : ", ", name, value);
  }
  return text;
}

std::string ArithmeticBlock::harness_text() const {
  std::string ports = is_clocked ? "  input logic clk_i, valid_i" : "", instances;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    std::string pins = is_clocked ? ".clk_i, .valid_i" : "";
    const auto bring_out = [&](const char* direction, const BlockShape::Named& port) {
      const std::string outside = harness_port(i, port.name);
      ports += fmt::format("{}  {} logic [{}:0] {}", ports.empty() ? "" : ",\n", direction,
                           port.number - 1, outside);
      pins += fmt::format("{}.{}({})", pins.empty() ? "" : ", ", port.name, outside);
    };
    for (const auto& port : shapes[i].inputs) bring_out("input", port);
    for (const auto& port : shapes[i].outputs) bring_out("output", port);
    instances += fmt::format("  {} #({}) u{} ({});\n", module, shapes[i].overrides(), i, pins);
  }
  return fmt::format("module {} (\n{}\n);\n{}endmodule\n", harness().top, ports, instances);
}

BlockPins::BlockPins(Module& harness, const ArithmeticBlock& block, std::size_t shape) {
  for (const auto& [name, width] : block.shapes[shape].inputs) {
    inputs_.push_back(harness.input(harness_port(shape, name), width));
  }
  for (const auto& [name, width] : block.shapes[shape].outputs) {
    outputs_.push_back(harness.output(harness_port(shape, name), width));
  }
}

void BlockPins::drive(const BlockValues& inputs) const {
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const Port& port = inputs_[i];
    for (unsigned low = 0; low < port.bits(); low += 32) {
      port.set_field(low, std::min(32U, port.bits() - low), std::uint32_t(inputs[i] >> low));
    }
  }
}

BlockValues BlockPins::read() const {
  BlockValues outputs{};
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const Port& port = outputs_[i];
    for (unsigned low = 0; low < port.bits(); low += 32) {
      outputs[i] |= Wide{port.field(low, std::min(32U, port.bits() - low))} << low;
    }
  }
  return outputs;
}

}  // namespace warpglass::units
