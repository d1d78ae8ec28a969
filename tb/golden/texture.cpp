#include "tb/golden/texture.h"

#include "tb/golden/execute.h"

namespace warpglass::simt {
namespace {

// Keeps every size and offset far inside 64 bits.
constexpr std::uint32_t kMaxTextureWidth = 1 << 30, kMaxTextureSide = 1 << 17;
constexpr std::uint64_t kMaxTexels = std::uint64_t{1} << 40;

bool is_sound(const isa::TextureDescriptor& texture) {
  const auto in_range = [](std::uint32_t value, std::uint32_t most) { return value - 1 < most; };
  const auto is_wrap = [](isa::Wrap wrap) { return wrap <= isa::Wrap::kBorder; };
  return in_range(texture.width, kMaxTextureWidth) && in_range(texture.height, kMaxTextureSide) &&
         in_range(texture.depth, kMaxTextureSide) &&
         std::uint64_t{std::max(texture.width, texture.pitch)} * texture.height <=
             kMaxTexels / texture.depth &&
         in_range(texture.levels, isa::kMaxTextureLevels) &&
         in_range(texture.anisotropy, isa::kMaxAnisotropy) &&
         texture.channel <= isa::Channel::kF32 && std::has_single_bit(texture.channels) &&
         texture.channels <= 4 && std::ranges::all_of(texture.wrap, is_wrap) &&
         (texture.address | texture.pitch) % texture.texel_bytes() == 0 &&
         (texture.pitch == 0 || texture.pitch / texture.texel_bytes() >= texture.width);
}

}  // namespace

void TextureAccess::prepare(Warp& warp, const Decoded& instruction, isa::LaneMask lanes,
                            const Allocations& allocations) {
  warp.read(instruction, 0, a_.data());
  warp.read(instruction, 1, b_.data());
  warp.read(instruction, 2, c_.data());
  begin(warp, instruction, lanes, allocations);
}

void TextureAccess::prepare(Warp& warp, const Decoded& instruction, isa::LaneMask lanes,
                            const Allocations& allocations,
                            const std::array<std::array<isa::Row, 4>, 3>& sources) {
  a_ = sources[0];
  b_ = sources[1];
  c_ = sources[2];
  begin(warp, instruction, lanes, allocations);
}

void TextureAccess::begin(Warp& warp, const Decoded& instruction, isa::LaneMask lanes,
                          const Allocations& allocations) {
  warp_ = &warp;
  instruction_ = &instruction;
  allocations_ = &allocations;
  mods_ = instruction.mods;
  lanes_ = lanes;
  for (isa::LaneMask left = lanes; left != 0; left &= ~lanes_like(std::countr_zero(left))) {
    const unsigned lane = std::countr_zero(left);
    constexpr unsigned kBytes = sizeof(isa::TextureDescriptor);
    if (descriptor(lane) % kBytes == 0 && holds(descriptor(lane), kBytes)) continue;
    const std::uint64_t handle = isa::pair_at(b_.data(), lane);
    throw Fault(FaultKind::kBadAddress,
                warp.report(instruction, lane,
                            fmt::format("{:#x} is not a texture: {}", handle,
                                        handle == 0 ? "it was never created or bound"
                                                    : allocations.describe(descriptor(lane)))));
  }
}

void TextureAccess::check(unsigned lane, const isa::TextureDescriptor& texture) const {
  const std::uint64_t start = texture.address - isa::kGlobalWindow;
  const bool sound = is_sound(texture);
  if (sound && holds(start, texture.bytes())) {
    return warp_->observer().on_texture({warp_, instruction_, isa::lane_bit(lane)}, texture);
  }
  const std::string what =
      sound ? fmt::format("a texture's {} bytes at {:#x} are out of bounds: {}", texture.bytes(),
                          texture.address, allocations_->describe(start))
      : texture.width == 0 ? "the texture is not bound"
                           : fmt::format("{:#x} is not a texture", isa::pair_at(b_.data(), lane));
  throw Fault(FaultKind::kBadAddress, warp_->report(*instruction_, lane, what));
}

bool TextureAccess::holds(std::uint64_t address, std::uint64_t bytes) const {
  return allocations_->holds(address, bytes) &&
         !allocations_->is_foreign(address, warp_->grid().address_space);
}

bool TextureAccess::is_watched(const isa::TextureDescriptor& texture) const {
  return allocations_->is_watched(texture.address - isa::kGlobalWindow);
}

void TextureAccess::touch(unsigned lane, std::uint64_t address) const {
  warp_->observer().on_watched_texel({warp_, instruction_, isa::lane_bit(lane)}, address);
}

void TextureAccess::write_back() const { warp_->write(*instruction_, lanes_, result.data(), 0); }

std::uint64_t TextureAccess::descriptor(unsigned lane) const {
  return isa::pair_at(b_.data(), lane) - isa::kGlobalWindow;
}

isa::LaneMask TextureAccess::lanes_like(unsigned lane) const {
  isa::LaneMask same = 0;
  for (unsigned other = 0; other < isa::kWarpSize; ++other) {
    same |= isa::LaneMask{b_[0][other] == b_[0][lane] && b_[1][other] == b_[1][lane]} << other;
  }
  return same & lanes_;
}

}  // namespace warpglass::simt
