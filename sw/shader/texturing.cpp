#include "sw/shader/texturing.h"

#include "base/support/errors.h"

namespace warpglass::shader {
namespace {

// The bump matrix and the luminance of each stage lie past the registers that ps.1.1 can name.
constexpr int kFirstBumpMatrix = 8, kFirstLuminance = 12;

}  // namespace

Vector Texturing::evaluate(const Instruction& in) {
  const int stage = in.destination.index;
  const auto coordinate = [&](unsigned i) { return registers_.coordinate(stage, i); };
  const auto from_colour = [&](unsigned u, unsigned v) {
    return sample(stage, [&](unsigned i) {
      return i < 2 ? registers_.read(in.sources[0], i == 0 ? u : v) : literal(0);
    });
  };
  if (name_of(in.op).starts_with("texm")) return matrix_row(in);
  finish();
  switch (in.op) {
    case Op::texkill: kill(in.destination); return {};
    case Op::tex: return sample(stage, coordinate);
    case Op::texcoord:
      return {out_.saturate(coordinate(0)), out_.saturate(coordinate(1)),
              out_.saturate(coordinate(2)), literal(1)};
    case Op::texbem:
    case Op::texbeml: return bump(in);
    case Op::texreg2ar: return from_colour(3, 0);
    case Op::texreg2gb: return from_colour(1, 2);
    default: return load(in);
  }
}

void Texturing::finish() const {
  if (!rows_.empty()) {
    throw InputError("the 3x{} matrix that t{} continues lacks a row", rows_needed_, last_stage_);
  }
}

Vector Texturing::sample(int sampler, const Place& place, const Value& bias) {
  const bool is_cube = registers_.sampler_kind(sampler) == SamplerKind::kCube;
  std::vector<Value> at = {place(0), place(1)};
  if (is_cube) at.insert(at.end(), 2, place(2));
  const Value handle = out_.uniform(offsetof(Uniforms, textures) + sizeof(Texture) * sampler, 'd');
  std::vector<Value> operands = {fmt::format("[{}, {}]", handle, braced(at))};
  if (!bias.empty()) operands.push_back(bias);
  return out_.op4(is_cube ? "tex.quad.cube.v4.f32.f32" : "tex.quad.2d.v4.f32.f32", operands);
}

// texld, texldb and texldp.
Vector Texturing::load(const Instruction& in) {
  const Source& sampler = in.sources[1];
  if (sampler.file != File::kSampler || sampler.negated) {
    throw InputError("the last operand of {} is a sampler, such as s0", name_of(in.op));
  }
  const auto source = [&](unsigned i) { return registers_.read(in.sources[0], i); };
  const Value scale = in.op == Op::texldp ? out_.sfu("rcp", source(3)) : "";
  const Vector texel = sample(
      sampler.index,
      [&](unsigned i) { return scale.empty() ? source(i) : out_.multiply(source(i), scale); },
      in.op == Op::texldb ? source(3) : "");
  const auto [x, y, z, w] = sampler.swizzle;
  return {texel[x], texel[y], texel[z], texel[w]};
}

Vector Texturing::bump(const Instruction& in) {
  const int stage = in.destination.index;
  const auto source = [&](unsigned i) { return registers_.read(in.sources[0], i); };
  Vector texel = sample(stage, [&](unsigned i) {
    Value moved = registers_.coordinate(stage, i);
    for (unsigned j = 0; j < 2 && i < 2; ++j) {
      const Value element = registers_.constant(kFirstBumpMatrix + stage, 2 * j + i);
      moved = out_.multiply_add(element, source(j), moved);
    }
    return moved;
  });
  if (in.op == Op::texbem) return texel;
  const Value luminance =
      out_.saturate(out_.multiply_add(source(2), registers_.constant(kFirstLuminance + stage, 0),
                                      registers_.constant(kFirstLuminance + stage, 1)));
  for (Value& channel : texel) channel = out_.multiply(channel, luminance);
  return texel;
}

// Each instruction multiplies one row, its stage's coordinates, by the source. The last samples.
Vector Texturing::matrix_row(const Instruction& in) {
  const int stage = in.destination.index;
  const unsigned needed = in.op == Op::texm3x2pad || in.op == Op::texm3x2tex ? 2 : 3;
  const bool is_last = in.op != Op::texm3x2pad && in.op != Op::texm3x3pad;
  const bool follows = rows_.empty() || (needed == rows_needed_ && stage == last_stage_ + 1);
  if (!follows || is_last != (rows_.size() + 1 == needed)) {
    throw InputError("a 3x{0} matrix is {1} texm3x{0}pad and then its last row, on successive t#",
                     needed, needed - 1);
  }
  rows_needed_ = needed;
  last_stage_ = stage;
  std::vector<Value> row, vector;
  for (unsigned i = 0; i < 3; ++i) {
    row.push_back(registers_.coordinate(stage, i));
    vector.push_back(registers_.read(in.sources[0], i));
  }
  rows_.push_back(out_.dot(row, vector));
  if (!is_last) return {};

  std::vector<Value> product;
  product.swap(rows_);
  product.resize(3, literal(0));
  if (in.op == Op::texm3x3spec || in.op == Op::texm3x3vspec) return reflect(in, product);
  return sample(stage, [&](unsigned i) { return product[i]; });
}

// Samples at 2 N (N . E) / (N . N) - E.
Vector Texturing::reflect(const Instruction& in, const std::vector<Value>& normal) {
  const int stage = in.destination.index;
  std::vector<Value> eye(3);
  for (int i = 0; i < 3; ++i) {
    eye[i] = in.op == Op::texm3x3spec ? registers_.read(in.sources[1], i)
                                      : registers_.coordinate(stage - 2 + i, 3);
  }
  const Value along = out_.multiply(out_.dot(normal, eye), literal(2));
  const Value scale = out_.multiply(along, out_.sfu("rcp", out_.dot(normal, normal)));
  return sample(
      stage, [&](unsigned i) { return out_.multiply_add(scale, normal[i], out_.negate(eye[i])); });
}

void Texturing::kill(const Destination& tested) {
  const bool spares_w =
      tested.mask == 0xf && (version_ == Version::kPs11 || registers_.is_unwritten(tested, 3));
  Value least;
  for (unsigned i = 0; i < 4; ++i) {
    if ((tested.mask >> i & 1) == 0 || (i == 3 && spares_w)) continue;
    const Value value = version_ == Version::kPs11 ? registers_.coordinate(tested.index, i)
                                                   : registers_.read({tested}, i);
    least = least.empty() ? value : out_.minimum(least, value);
  }
  registers_.kill_if(out_.compare("lt", least, literal(0)));
}

}  // namespace warpglass::shader
