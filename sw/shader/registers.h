// The registers of one shader in assembly, as PTX values: where its inputs come from, what its
// temporaries hold so far, and where its outputs go.
#pragma once

#include <optional>

#include "sw/shader/emitter.h"
#include "sw/shader/program.h"

namespace warpglass::shader {

// Whatever has no value is an InputError, without a place.
class Registers {
 public:
  Registers(const Assembly& assembly, const Bindings& bindings, Emitter& out)
      : assembly_(assembly), bindings_(bindings), out_(out) {}

  // One component, after the swizzle and the modifiers; of a later register for a matrix's `row`.
  Value read(const Source& source, unsigned component, int row = 0);
  bool is_unwritten(Register reg, unsigned component);
  void write(Register reg, unsigned component, const Value& value);

  Value constant(int index, unsigned component);
  Value coordinate(int index, unsigned component);  // as interpolated

  SamplerKind sampler_kind(int index) const;
  void kill_if(const Value& condition);

  // Stores the outputs.
  Program finish();

 private:
  bool is(Version version) const { return assembly_.version == version; }
  Value stored(Register reg, unsigned component);
  Value indexed_constant(int index, unsigned component);
  Value attribute(int index, unsigned component);
  Value varying(Register reg, unsigned word);
  Value interpolate(unsigned plane, bool at_centroid);
  Vector plane(unsigned index);
  Vector output(Register reg, bool required);
  void store_vertex();
  void store_pixel();

  const Assembly& assembly_;
  const Bindings& bindings_;
  Emitter& out_;
  isa::Shader shader_;
  std::vector<Usage> attributes_;
  std::map<Register, Vector> written_;  // a component that is not is empty
  std::map<std::pair<Value, unsigned>, Vector> loaded_;
  std::map<unsigned, Value> varyings_;  // by word
  std::array<Value, 2> w_;              // at the centre and the centroid

  const Vector& load(const Value& base, unsigned offset);
};

}  // namespace warpglass::shader
