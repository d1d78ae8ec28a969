// Rules for textures, which become TEX, and for surfaces, which become ordinary loads and stores.
#include <cstddef>

#include "base/isa/texture.h"
#include "sw/ptx/context.h"

namespace warpglass::ptx {
namespace {

using isa::Geometry;
using isa::mode;
using isa::TextureMode;
using syntax::Operand;

constexpr std::string_view kGeometries = "1d 2d 3d cube a1d a2d acube";

std::span<const Operand> parts_of(const Operand& operand) {
  return operand.kind == Operand::kVector ? operand.parts : std::span(&operand, 1);
}

// The first `count` elements of a vector, which PTX pads to a power of two.
Value read_first(Context& c, std::span<const Operand> parts, unsigned count, Type type) {
  require(parts.size() >= count && parts.size() <= 4);
  return c.pack(parts.first(count), type);
}

// `[handle, {layer, x, y, z}]`
struct ImagePlace {
  Value handle, coordinates, layer;
};

ImagePlace read_place(Context& c, unsigned index, Geometry geometry, Type type) {
  const Operand& address = c.operand(index);
  require(address.kind == Operand::kAddress && address.parts.size() == 2);
  ImagePlace place{c.read(address.parts[0], kB64)};
  std::span<const Operand> parts = parts_of(address.parts[1]);
  if (is_layered(geometry)) {
    place.layer = read_first(c, parts, 1, kB32);
    parts = parts.subspan(1);
  }
  place.coordinates = read_first(c, parts, coordinates_of(geometry), type);
  return place;
}

// tex and tld4. `tex.quad` is this project's own: it takes derivatives as a pixel shader does.
void sample(Context& c) {
  auto how = c.opcode() == "tld4" ? TextureMode(mode(TextureMode::kGatherR) + c.take_one("r g b a"))
                                  : TextureMode(c.take_any("base level quad grad").value_or(0));
  const auto geometry = Geometry(c.take_one(kGeometries));
  require(how < TextureMode::kGatherR || is_cube(geometry) || coordinates_of(geometry) == 2);
  c.take_one("v4");
  const Type result = c.take_type(), coordinate = c.take_type();
  require(result.bits == 32 && coordinate.bits == 32);
  ImagePlace place = read_place(c, 1, geometry, coordinate);

  Value level;
  if (how == TextureMode::kLevel || (how == TextureMode::kQuad && c.operands() > 2)) {
    level = c.source(2, coordinate);
  } else if (how == TextureMode::kGradient) {
    for (const unsigned operand : {2, 3}) {
      const Value change =
          read_first(c, parts_of(c.operand(operand)), place.coordinates.size, kF32);
      level.append(change.resized(2));
      if (change.size == 3) place.handle.append(change[2]);
    }
  }
  if (!coordinate.is_float()) {
    require(how <= TextureMode::kLevel && !is_cube(geometry));
    how = TextureMode::kFetch;
  }
  place.coordinates.append(place.layer);
  const Modifiers mods{.mode = mode(how), .type = isa::Type::kB128, .from = isa::Type(geometry)};
  c.unpack(c.builder().op(Opcode::TEX, mods, place.coordinates, place.handle, level),
           c.elements(0, 4), result, false);
  c.second_result(kTrue);  // every texel is resident
}

Value load_descriptor(Builder& b, const Value& handle, std::size_t offset, unsigned words) {
  const Modifiers mods{.mode = mode(isa::CacheMode::kReadOnly),
                       .type = type_of_words(words),
                       .space = isa::Space::kGlobal};
  return b.load(mods, handle, static_cast<std::int32_t>(offset));
}

void query_texture(Context& c) {
  const unsigned side = c.take_one("width height depth");
  c.take_one("b32");
  const Operand& address = c.operand(1);
  require(address.kind == Operand::kAddress && address.parts.size() == 1);
  c.result(load_descriptor(c.builder(), c.read(address.parts[0], kB64),
                           offsetof(isa::TextureDescriptor, width) + 4 * side, 1),
           kB32);
}

// The arithmetic of TextureLevel::byte_at().
Value offset_in_slice(Builder& b, const Value& x, const Value& y, Word row_bytes) {
  const Word is_tiled = b.compare(Compare::kNe, row_bytes, 0);
  const auto bits = [&b](const Value& value, std::uint64_t mask, std::uint64_t shift) {
    return b.shift_left(b.bit_and(value, mask), shift);
  };
  const Value column = b.bit_or(b.bit_or(bits(x, ~31U, 2), bits(x, 16, 1)), b.bit_and(x, 15));
  const Value tiled = b.bit_or(column, b.bit_or(bits(y, 2, 5), bits(y, 1, 4)));
  return b.multiply_wide(b.bit_and(y, ~3U), row_bytes, b.select(is_tiled, tiled, x).resized(2),
                         false);
}

// suld.b and sust.b, whose x counts bytes.
void access_surface(Context& c) {
  enum Boundary { kTrap, kClamp, kZero };
  Builder& b = c.builder();
  const bool is_store = c.opcode() == "sust";
  c.take_one("b");
  const auto geometry = Geometry(c.take_one(kGeometries));
  const unsigned count = 1U << c.take_any("- v2 v4").value_or(0);
  const Type type = c.take_integer_type(8), whole{Type::kBits, count * type.bits};
  const unsigned boundary = c.take_any("trap clamp zero").value_or(kTrap);
  const auto cache = c.take("cg") ? isa::CacheMode::kL2Only : isa::CacheMode::kAll;
  c.take_any("ca cs wb wt");
  require(whole.bits <= 128 && !is_cube(geometry));
  const std::span<const Operand> data = c.elements(is_store ? 1 : 0, count);
  const ImagePlace place = read_place(c, is_store ? 0 : 1, geometry, kB32);

  const Value sizes = load_descriptor(b, place.handle, offsetof(isa::SurfaceDescriptor, width), 4);
  const Value start =
      load_descriptor(b, place.handle, offsetof(isa::SurfaceDescriptor, address), 4);
  std::array<Value, 3> at = {place.coordinates[0], place.coordinates[1],
                             is_layered(geometry) ? place.layer[0] : place.coordinates[2]};
  Word inside = kTrue;
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (at[axis].is_zero()) continue;
    const Value last = b.subtract(sizes[axis], axis == 0 ? whole.bits / 8 : 1);
    if (boundary == kClamp) {
      at[axis] = b.maximum(b.minimum(at[axis], last, true), 0, true);
    } else {
      inside = b.combine(isa::Combine::kAnd, inside, b.compare(Compare::kLe, at[axis], last));
    }
  }
  if (boundary == kTrap) {
    b.when(!inside, [&] {
      b.stop(Opcode::TRAP, Modifiers{},
             c.frame().linkage().message("a surface was accessed out of bounds"));
      b.start(b.new_block());
    });
  }

  const Value slice = b.multiply_add(at[2].resized(2), start.slice(2, 2), start.slice(0, 2));
  const Value address = b.add(slice, offset_in_slice(b, at[0], at[1], sizes[3]));
  const Modifiers mods{
      .mode = mode(cache), .type = machine_type(whole), .space = isa::Space::kGlobal};
  const auto move = [&] {
    if (!is_store) return b.load(mods, address, 0);
    b.store(mods, address, 0, c.pack(data, type));
    return Value();
  };
  const Value zeros = Value().resized(is_store ? 0 : whole.words());
  const Value loaded = boundary == kZero ? b.unless(inside, zeros, move) : move();
  if (!is_store) c.unpack(loaded, data, type, count > 1);
}

}  // namespace

Rules texture_rules() {
  return {{"tex", sample},
          {"tld4", sample},
          {"txq", query_texture},
          {"suld", access_surface},
          {"sust", access_surface}};
}

}  // namespace warpglass::ptx
