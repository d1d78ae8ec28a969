#include "sw/shader/registers.h"

#include <algorithm>

#include "base/support/errors.h"

namespace warpglass::shader {
namespace {

constexpr std::string_view kComponents = "xyzw";

// Without `dcl`, an input has the meaning that Direct3D 8 gave its number.
std::optional<Usage> customary_usage(int index) {
  switch (index) {
    case 0: return Usage::kPosition;
    case 3: return Usage::kNormal;
    case 5: return Usage::kColour;
    case 7: return Usage::kTexcoord;
    default: return std::nullopt;
  }
}

}  // namespace

Value Registers::read(const Source& source, unsigned component, int row) {
  const Register reg{source.file, source.index + row};
  if (!source.relative && reg.index >= register_count(assembly_.version, reg.file)) {
    throw InputError("the matrix needs {}, which {} does not have", name_of(reg),
                     name_of(assembly_.version));
  }
  component = source.swizzle[component];
  Value value = source.relative ? indexed_constant(reg.index, component) : stored(reg, component);
  switch (source.change) {
    case Source::Change::kNone: break;
    case Source::Change::kBias: value = out_.add(value, literal(-0.5F)); break;
    case Source::Change::kSignedScale:
      value = out_.multiply_add(value, literal(2), literal(-1));
      break;
    case Source::Change::kComplement: value = out_.subtract(literal(1), value); break;
  }
  return source.negated ? out_.negate(value) : value;
}

Value Registers::stored(Register reg, unsigned component) {
  if (reg.file == File::kConstant) {
    const Value value = constant(reg.index, component);
    return is(Version::kPs11) ? out_.clamp(value, 1) : value;
  }
  if (reg.file == File::kInput) {
    // A mesh's NaN is left to spread, so that its triangles are dropped.
    if (is(Version::kVs11)) return out_.finite(attribute(reg.index, component));
    return out_.saturate(varying(reg, 4 * (kColourSlot + reg.index) + component));
  }
  if (reg.file == File::kTexture && is(Version::kPs20)) return coordinate(reg.index, component);
  if (reg.file == File::kFace) {
    const Value is_front = out_.op("setp.ne.u32", {plane(isa::kDepthPlane)[3], "0"}, 'p');
    return out_.select(is_front, literal(1), literal(-1));
  }
  if (reg.file == File::kSampler) throw InputError("{} is not a number", name_of(reg));
  const Value& value = written_[reg][component];
  if (value.empty()) {
    throw InputError("{}.{} is read before it is written", name_of(reg), kComponents[component]);
  }
  return value;
}

bool Registers::is_unwritten(Register reg, unsigned component) {
  return reg.file == File::kTemporary && written_[reg][component].empty();
}

void Registers::write(Register reg, unsigned component, const Value& value) {
  written_[reg][component] =
      reg.file == File::kAddress ? out_.op("cvt.rmi.ftz.s32.f32", {value}) : value;
}

Value Registers::constant(int index, unsigned component) {
  if (const auto found = assembly_.definitions.find(index); found != assembly_.definitions.end()) {
    return literal(found->second[component]);
  }
  if (bindings_.constants && !bindings_.constants->test(index)) {
    throw InputError("c{} has no value: `def` it, or give it in the scene", index);
  }
  return out_.uniform(offsetof(Uniforms, c) + sizeof(vec4) * index + sizeof(float) * component);
}

// Past either end of the constants lie zeros.
Value Registers::indexed_constant(int index, unsigned component) {
  const Value number = out_.op("add.s32", {stored({File::kAddress}, 0), std::to_string(index)});
  const Value inside = out_.op("setp.lt.u32", {number, std::to_string(kConstants)}, 'p');
  const Value safe = out_.op("selp.b32", {number, "0", inside});
  const Value bytes = out_.op("mul.wide.u32", {safe, std::to_string(sizeof(vec4))}, 'd');
  const Value value = out_.uniform(offsetof(Uniforms, c) + sizeof(float) * component, 'r', bytes);
  return out_.select(inside, value, literal(0));
}

const Vector& Registers::load(const Value& base, unsigned offset) {
  const auto [entry, is_new] = loaded_.try_emplace({base, offset});
  if (is_new) entry->second = out_.load_shared(base, offset);
  return entry->second;
}

// Only the attributes that the shader reads are fetched, in the order that it first does.
Value Registers::attribute(int index, unsigned component) {
  std::optional<Usage> usage;
  if (assembly_.inputs.empty()) usage = customary_usage(index);
  if (assembly_.inputs.contains(index)) usage = assembly_.inputs.at(index);
  if (!usage) throw InputError("v{0} needs a declaration, such as `dcl_normal v{0}`", index);
  const unsigned slot = std::ranges::find(attributes_, *usage) - attributes_.begin();
  if (slot == attributes_.size()) attributes_.push_back(*usage);
  return load(Emitter::record(), sizeof(isa::VertexHeader) + slot * isa::kSlotBytes)[component];
}

Vector Registers::plane(unsigned index) {
  return load(load(Emitter::record(), 0)[offsetof(isa::PixelHeader, planes) / 4],
              index * sizeof(isa::Plane));
}

Value Registers::interpolate(unsigned index, bool at_centroid) {
  const Vector values = plane(index);
  const Vector& point =
      load(Emitter::record(), at_centroid ? offsetof(isa::PixelHeader, centroid_x) : 0);
  return out_.op("ipa.f32", {braced(std::span(values).first(2)), braced(std::span(point).first(2)),
                             values[2]});
}

Value Registers::varying(Register reg, unsigned word) {
  Value& value = varyings_[word];
  if (!value.empty()) return value;
  const bool is_flat = bindings_.flat_colours && reg.file == File::kInput;
  const unsigned index = isa::kFirstVaryingPlane + shader_.varyings.size();
  shader_.varyings.push_back(
      {word, is_flat ? isa::Interpolation::kFlat : isa::Interpolation::kPerspective});
  if (is_flat) {  // one word takes a fifth of the passes over shared memory that a plane does
    const Value planes = load(Emitter::record(), 0)[offsetof(isa::PixelHeader, planes) / 4];
    const std::size_t offset = index * sizeof(isa::Plane) + offsetof(isa::Plane, at_origin);
    return value = out_.op("ld.shared.b32", {fmt::format("[{}+{}]", planes, offset)});
  }
  const bool at_centroid = std::ranges::count(assembly_.centroid, reg) != 0;
  Value& w = w_[at_centroid ? 1 : 0];
  if (w.empty()) w = out_.sfu("rcp", interpolate(isa::kInverseWPlane, at_centroid));
  return value = out_.ieee_multiply(interpolate(index, at_centroid), w);
}

Value Registers::coordinate(int index, unsigned component) {
  return varying({File::kTexture, index}, 4 * (kCoordinatesSlot + index) + component);
}

SamplerKind Registers::sampler_kind(int index) const {
  const auto declared = assembly_.samplers.find(index);
  const bool is_declared = declared != assembly_.samplers.end();
  if (!bindings_.textures) return is_declared ? declared->second : SamplerKind::k2d;
  if (index >= std::ssize(*bindings_.textures)) {
    throw InputError("this reads texture {}, counted from 0, but the draw has {}", index,
                     bindings_.textures->size());
  }
  const SamplerKind bound = (*bindings_.textures)[index];
  if (is_declared && declared->second != bound) {
    throw InputError("s{} is declared {}", index,
                     bound == SamplerKind::kCube ? "2d, but its texture is a cube"
                                                 : "a cube, but its texture is not one");
  }
  return bound;
}

void Registers::kill_if(const Value& condition) {
  shader_.kills = true;
  out_.statement(fmt::format("@{} st.shared.u32 [{}+{}], 0", condition, Emitter::record(),
                             offsetof(isa::PixelHeader, coverage)));
}

// Components that were not written are 0, 0, 0, 1.
Vector Registers::output(Register reg, bool required) {
  Vector values = written_[reg];
  for (unsigned i = 0; i < 4; ++i) {
    if (!values[i].empty()) continue;
    if (required) throw InputError("{}.{} is never written", name_of(reg), kComponents[i]);
    values[i] = literal(i == 3 ? 1 : 0);
  }
  return values;
}

void Registers::store_vertex() {
  std::map<unsigned, Vector> slots = {{0, output({File::kPosition}, true)}};
  for (const auto& [reg, values] : written_) {
    if (reg.file == File::kCoordinates) {
      slots[kCoordinatesSlot + reg.index] = output(reg, false);
    } else if (reg.file == File::kColour) {
      Vector& colour = slots[kColourSlot + reg.index] = output(reg, false);
      for (unsigned i = 0; i < 4; ++i) {
        if (!values[i].empty()) colour[i] = out_.saturate(values[i]);
      }
    } else if (reg.file == File::kFog || reg.file == File::kPointSize) {
      const unsigned word = reg.file == File::kFog ? kFogWord : kPointSizeWord;
      const Value zero = literal(0);
      slots.try_emplace(word / 4, Vector{zero, zero, zero, zero}).first->second[word % 4] =
          values[0];
    }
  }
  shader_.inputs = attributes_.size();
  shader_.outputs = slots.rbegin()->first + 1;
  for (const auto& [slot, values] : slots) {
    out_.store_shared(Emitter::record(), shader_.outputs_offset() + slot * isa::kSlotBytes, values);
  }
}

void Registers::store_pixel() {
  shader_.stage = isa::Stage::kPixel;
  const File file = is(Version::kPs11) ? File::kTemporary : File::kTarget;
  shader_.outputs = 1;
  for (const auto& [reg, values] : written_) {
    if (reg.file == File::kTarget) shader_.outputs = reg.index + 1;
  }
  for (unsigned target = 0; target < shader_.outputs; ++target) {
    Vector colour = output({file, int(target)}, true);
    for (unsigned i = 0; i < 3 && target == 0 && bindings_.fog; ++i) {
      const Value fog = out_.uniform(offsetof(Uniforms, fog) + sizeof(float) * i);
      const Value clearness = out_.saturate(varying({File::kFog}, kFogWord));
      colour[i] = out_.multiply_add(clearness, out_.subtract(colour[i], fog), fog);
    }
    out_.store_shared(Emitter::record(), shader_.outputs_offset() + target * isa::kSlotBytes,
                      colour);
  }
  shader_.writes_depth = written_.contains({File::kDepth});
  if (shader_.writes_depth) {
    out_.statement(fmt::format("st.shared.f32 [{}+{}], {}", Emitter::record(),
                               shader_.depth_offset(), written_[{File::kDepth}][0]));
  }
}

Program Registers::finish() {
  is(Version::kVs11) ? store_vertex() : store_pixel();
  const std::string& file = assembly_.file;
  return {.name = file,
          .file = file,
          .module = {out_.finish(file, shader_.record_bytes()), file + ".ptx"},
          .entry = std::string(Emitter::kEntry),
          .shader = shader_,
          .attributes = attributes_,
          .definitions = assembly_.definitions,
          .writes_fog = written_.contains({File::kFog}),
          .writes_point_size = written_.contains({File::kPointSize})};
}

}  // namespace warpglass::shader
