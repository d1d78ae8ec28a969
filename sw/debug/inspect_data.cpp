// Views of registers, arguments and memory.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "sw/debug/inspector.h"
#include "sw/debug/values.h"
#include "tb/golden/block.h"

namespace warpglass::debug {
namespace {

constexpr std::uint64_t kMaxValues = 1 << 16;

// Rows that fit a terminal, each after the label of its first value.
template <typename Label>
void print_rows(const std::vector<std::string>& values, Label label) {
  const std::size_t width = std::ranges::max(values, {}, &std::string::size).size();
  const std::size_t per_row = width <= 10 ? 8 : 4;
  for (std::size_t first = 0; first < values.size(); first += per_row) {
    fmt::print("  {}:", label(first));
    for (std::size_t i = first; i < std::min(first + per_row, values.size()); ++i) {
      fmt::print(" {:>{}}", values[i], width);
    }
    fmt::print("\n");
  }
}

std::uint64_t little_endian(const std::uint8_t* from, std::size_t bytes) {
  std::uint64_t value = 0;
  std::memcpy(&value, from, std::min(bytes, sizeof value));
  return value;
}

std::uint64_t argument_value(const simt::Grid& grid, const isa::Kernel::Argument& argument) {
  return little_endian(&grid.parameters[isa::kArgumentsOffset + argument.offset], argument.bytes);
}

// A small integer is hardly ever meant as a subnormal float.
std::string readings_of(std::uint64_t bits, unsigned bytes) {
  const bool may_be_float = bytes >= 4 && bits >> (bytes == 4 ? 23 : 52) != 0;
  return fmt::format("{}  {:>11}{}", Format{'x', bytes}.show(bits), Format{'s', bytes}.show(bits),
                     may_be_float ? "  " + Format{'f', bytes}.show(bits) : "");
}

}  // namespace

void Inspector::mention_writer(const isa::Footprint& used) const {
  simt::Decoded reader = *warp().code;
  reader.footprint = used;
  for (const simt::Decoded* pending : warp().scoreboard) {
    if (trace::depends_on(reader, *pending)) {
      fmt::print("  A new value is on its way from {}\n", describe(warp(), *pending));
    }
  }
}

std::uint64_t Inspector::register_value(unsigned index, unsigned bytes, unsigned lane) const {
  const std::vector<isa::Row>& rows = warp().warp->registers();
  const unsigned last = bytes == 8 ? index + 1 : index;
  if (last >= rows.size()) {
    throw InputError("there is no R{}: this kernel has {} registers", last, rows.size());
  }
  return bytes == 8 ? isa::pair_at(&rows[index], lane) : rows[index][lane];
}

// Lanes that are not active are in brackets.
void Inspector::print(Arguments words) {
  const isa::LaneMask active = position_of(warp()).lanes;
  const auto predicate = index_after("p", words[0]), index = index_after("r", words[0]);
  if (!index && predicate.value_or(isa::kTruePredicate) >= isa::kTruePredicate) {
    throw InputError("'{}' is neither a register, such as R4, nor a predicate from P0 to P6",
                     words[0]);
  }
  const Format format = words.size() > 1 ? Format::parse(words[1]) : Format{};
  std::vector<std::string> values;
  for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
    const std::string value =
        index ? format.show(register_value(*index, format.bytes, lane))
              : std::to_string(warp().warp->predicates()[*predicate] >> lane & 1);
    values.push_back(isa::has_lane(active, lane) ? value : "(" + value + ")");
  }
  print_rows(values, [](std::size_t lane) { return fmt::format("lane {:>2}", lane); });
  isa::Footprint used;
  if (index) used.reads[0] = {std::uint8_t(*index), std::uint8_t((format.bytes + 3) / 4)};
  if (predicate) used.predicates_read = 1U << *predicate;
  mention_writer(used);
}

void Inspector::registers(Arguments /*none*/) {
  const trace::Track& track = warp();
  fmt::print("  Lane {}, as bits, an integer and a float; * marks a pending result:\n", focus.lane);
  for (unsigned index = 0; index < track.warp->registers().size(); ++index) {
    const bool is_pending = std::ranges::any_of(track.scoreboard, [index](const auto* pending) {
      return index - pending->footprint.write.first < pending->footprint.write.count;
    });
    fmt::print("{} R{:<3} {}\n", is_pending ? '*' : ' ', index,
               readings_of(register_value(index, 4, focus.lane), 4));
  }
  for (unsigned index = 0; index < isa::kTruePredicate; ++index) {
    fmt::print("  P{}={}", index, track.warp->predicates()[index] >> focus.lane & 1);
  }
  fmt::print("\n");
}

void Inspector::arguments(Arguments /*none*/) {
  const simt::Grid& grid = *warp().grid;
  fmt::print("  {}, launch {}, grid {}, block {}\n", grid.program.kernel->name, grid.id + 1,
             simt::to_string(grid.blocks), simt::to_string(grid.threads));
  unsigned index = 0;
  for (const isa::Kernel::Argument& argument : grid.program.kernel->arguments) {
    const std::uint64_t value = argument_value(grid, argument);
    const std::uint64_t offset = isa::kArgumentsOffset + argument.offset;
    std::string text = fmt::format("{} bytes; see `memory param {:#x}`", argument.bytes, offset);
    if (argument.bytes == 8 &&
        tracker_.chip()->allocations().holds(value - isa::kGlobalWindow, 1)) {
      text = fmt::format("{:016x}  a pointer to device memory", value);
    } else if (argument.bytes <= 8 && std::has_single_bit(argument.bytes)) {
      text = readings_of(value, argument.bytes);
    }
    fmt::print("  arg{:<2} c[{:#x}]  {}\n", index++, offset, text);
  }
}

// A sum of numbers, registers of the focused lane, and arguments.
isa::Address Inspector::address_of(const std::string& word, unsigned register_bytes) const {
  if (const std::size_t plus = word.find('+'); plus != std::string::npos) {
    return address_of(word.substr(0, plus), register_bytes) +
           address_of(word.substr(plus + 1), register_bytes);
  }
  if (const auto index = index_after("r", word)) {
    return register_value(*index, register_bytes, focus.lane);
  }
  if (const auto index = index_after("arg", word)) {
    const auto& all = warp().grid->program.kernel->arguments;
    if (*index < all.size()) return argument_value(*warp().grid, all[*index]);
    throw InputError("there is no {}: this kernel has {} arguments, from arg0", word, all.size());
  }
  return parse_number(word, "an address, such as 0x100, R4 or arg0+16");
}

void Inspector::read(isa::Address address, std::span<std::uint8_t> bytes) const {
  const std::uint32_t offset = address;
  const auto check = [&](std::uint64_t size, const char* whose) {
    if (offset + bytes.size() <= size) return;
    throw InputError("{} has {} bytes, and this would read up to byte {}", whose, size,
                     offset + bytes.size());
  };
  trace::Chip& chip = *tracker_.chip();
  if (address - offset == isa::kSharedWindow) {
    check(warp().grid->shared_bytes, "the block's shared memory");
    std::copy_n(warp().warp->block().shared() + offset, bytes.size(), bytes.begin());
  } else if (address - offset == isa::kParamWindow) {
    check(warp().grid->program.parameter_bytes, "the parameter bank");
    std::copy_n(&warp().grid->parameters[offset], bytes.size(), bytes.begin());
  } else if (address - offset == isa::kLocalWindow) {
    if (warp().is_rtl) {
      throw InputError("SM {} is RTL, and only --waves shows the local memory in its L1", focus.sm);
    }
    check(warp().grid->program.kernel->local_bytes, "the thread's local memory");
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      chip.peek(focus.sm, warp().warp->local_address(focus.lane, offset + i), bytes.subspan(i, 1));
    }
  } else if (const std::uint64_t start = address - isa::kGlobalWindow;
             chip.allocations().holds(start, bytes.size())) {
    chip.peek(focus.sm, start, bytes);
  } else {
    const std::uint64_t outside = chip.allocations().holds(start, 1) ? bytes.size() - 1 : 0;
    throw InputError("cannot read {:#x}: it is {}", address + outside,
                     chip.allocations().describe(start + outside));
  }
}

void Inspector::memory(Arguments words) {
  constexpr std::array<std::pair<std::string_view, isa::Address>, 4> kSpaces = {{
      {"shared", isa::kSharedWindow},
      {"local", isa::kLocalWindow},
      {"param", isa::kParamWindow},
      {"const", isa::kGlobalWindow},
  }};
  isa::Address window = 0;
  for (const auto& [name, start] : kSpaces) window = words[0] == name ? start : window;
  if (window != 0 || words[0] == "global") words = words.subspan(1);
  if (words.empty()) throw InputError("an address must follow the space");

  const isa::Address address = address_of(words[0], window != 0 ? 4 : 8);
  std::uint64_t count = 1;
  Format format;
  for (const std::string& word : words.subspan(1)) {
    if (std::isdigit(static_cast<unsigned char>(word[0])) != 0) {
      count = parse_number(word, "a count", 1, kMaxValues);
    } else {
      format = Format::parse(word);
    }
  }
  std::vector<std::uint8_t> bytes(count * format.bytes);
  read(window != 0 ? window + std::uint32_t(address) : address, bytes);

  std::vector<std::string> values;
  for (std::size_t at = 0; at < bytes.size(); at += format.bytes) {
    values.push_back(format.show(little_endian(&bytes[at], format.bytes)));
  }
  print_rows(values, [&](std::size_t index) {
    return fmt::format("{:#06x}", address + index * format.bytes);
  });
}

}  // namespace warpglass::debug
