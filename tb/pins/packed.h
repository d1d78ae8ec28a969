// Moves C++ structs to and from ports whose type is a packed struct.
//
// Such a struct has a member `fields(f)` that calls f(member, bits) for each number and f(member)
// for each struct, in the order of the SystemVerilog. A std::array stands for a packed array.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <ranges>
#include <span>

#include "base/isa/lanes.h"
#include "tb/loader/port.h"

namespace warpglass::units {

// Calls visit(number, bits) for each number in `value`, from the highest bits down.
template <typename Value, typename Visit>
constexpr void each_field(Value& value, unsigned bits, Visit& visit) {
  if constexpr (std::ranges::range<Value>) {
    for (auto& element : value | std::views::reverse) each_field(element, bits, visit);
  } else if constexpr (std::is_class_v<Value>) {
    value.fields([&visit](auto& member, unsigned width = 0) { each_field(member, width, visit); });
  } else {
    visit(value, bits);
  }
}

template <typename Struct>
inline constexpr unsigned kBitsOf = [] {
  unsigned total = 0;
  auto add = [&total](auto& /*number*/, unsigned bits) { total += bits; };
  Struct value{};
  each_field(value, 0, add);
  return total;
}();

// `index` chooses among a packed array of such structs.
template <typename Struct>
void put(Port port, Struct value, unsigned index = 0) {
  unsigned lowest = (index + 1) * kBitsOf<Struct>;
  auto write = [&](auto& number, unsigned bits) {
    const auto wide = static_cast<std::uint64_t>(number);
    lowest -= bits;
    port.set_field(lowest, std::min(bits, 32U), static_cast<std::uint32_t>(wide));
    if (bits > 32) port.set_field(lowest + 32, bits - 32, static_cast<std::uint32_t>(wide >> 32));
  };
  each_field(value, 0, write);
}

template <typename Struct>
Struct get(Port port, unsigned index = 0) {
  unsigned lowest = (index + 1) * kBitsOf<Struct>;
  auto read = [&]<typename Number>(Number& number, unsigned bits) {
    lowest -= bits;
    const std::uint64_t high = bits > 32 ? port.field(lowest + 32, bits - 32) : 0;
    number = static_cast<Number>(high << 32 | port.field(lowest, std::min(bits, 32U)));
  };
  Struct value{};
  each_field(value, 0, read);
  return value;
}

// Ports of whole rows, from row `first` on.
inline constexpr unsigned kRowBits = 8 * sizeof(isa::Row);

inline void put_rows(Port port, std::span<const isa::Row> rows, unsigned first = 0) {
  std::memcpy(port.words() + std::size_t{first} * isa::kWarpSize, rows.data(), rows.size_bytes());
}
inline void get_rows(Port port, std::span<isa::Row> rows, unsigned first = 0) {
  std::memcpy(rows.data(), port.words() + std::size_t{first} * isa::kWarpSize, rows.size_bytes());
}
inline void put_row(Port port, const isa::Row& row, unsigned index = 0) {
  put_rows(port, {&row, 1}, index);
}
inline isa::Row get_row(Port port, unsigned index = 0) {
  isa::Row row;
  get_rows(port, {&row, 1}, index);
  return row;
}

}  // namespace warpglass::units
