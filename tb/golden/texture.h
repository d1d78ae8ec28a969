// One warp's TEX: its operands by name, and the checks of what they point at.
#pragma once

#include <array>
#include <bit>

#include "base/isa/lanes.h"
#include "base/isa/texture.h"

namespace warpglass::simt {

class Allocations;
class Warp;
struct Decoded;

class TextureAccess {
 public:
  // Reads the operands of every lane, since a quad's idle lanes still give derivatives. Throws a
  // Fault unless each handle points at allocated memory.
  void prepare(Warp& warp, const Decoded& instruction, isa::LaneMask lanes,
               const Allocations& allocations);
  // The same, with operands that were read elsewhere.
  void prepare(Warp& warp, const Decoded& instruction, isa::LaneMask lanes,
               const Allocations& allocations,
               const std::array<std::array<isa::Row, 4>, 3>& sources);
  // Throws a Fault unless the descriptor is sound, and one allocation holds all its texels.
  void check(unsigned lane, const isa::TextureDescriptor& texture) const;
  // The texels of a texture in watched memory must be touched before they are read.
  bool is_watched(const isa::TextureDescriptor& texture) const;
  void touch(unsigned lane, std::uint64_t address) const;
  // Puts `result` into the warp's registers.
  void write_back() const;

  Warp& warp() const { return *warp_; }
  const Decoded& instruction() const { return *instruction_; }
  isa::LaneMask lanes() const { return lanes_; }
  isa::TextureMode mode() const { return mods_.mode_as<isa::TextureMode>(); }
  isa::Geometry geometry() const { return mods_.geometry(); }

  // The descriptor's address, from the start of device memory.
  std::uint64_t descriptor(unsigned lane) const;
  // The lanes that use the same texture as this one.
  isa::LaneMask lanes_like(unsigned lane) const;

  // Each is an integer for TextureMode::kFetch, and otherwise a float.
  template <typename Number>
  Number coordinate(unsigned lane, unsigned axis) const {
    return std::bit_cast<Number>(axis < coordinates_of(geometry()) ? a_[axis][lane] : 0);
  }
  template <typename Number>
  Number level(unsigned lane) const {
    return std::bit_cast<Number>(c_[0][lane]);
  }

  std::uint32_t layer(unsigned lane) const {
    return is_layered(geometry()) ? a_[coordinates_of(geometry())][lane] : 0;
  }
  // `direction` is 0 across the screen, and 1 down it.
  float gradient(unsigned lane, unsigned direction, unsigned axis) const {
    if (axis >= coordinates_of(geometry())) return 0;
    return std::bit_cast<float>((axis < 2 ? c_[2 * direction + axis] : b_[2 + direction])[lane]);
  }

  std::array<isa::Row, 4> result;

 private:
  void begin(Warp& warp, const Decoded& instruction, isa::LaneMask lanes,
             const Allocations& allocations);
  bool holds(std::uint64_t address, std::uint64_t bytes) const;

  Warp* warp_ = nullptr;
  const Decoded* instruction_ = nullptr;
  const Allocations* allocations_ = nullptr;
  isa::Modifiers mods_;
  isa::LaneMask lanes_ = 0;
  std::array<isa::Row, 4> a_, b_, c_;
};

}  // namespace warpglass::simt
