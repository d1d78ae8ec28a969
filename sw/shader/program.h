// One stage's shader, from assembly or from CUDA, ready to be compiled for a chip.
#pragma once

#include <bitset>
#include <optional>
#include <span>

#include "base/isa/shader.h"
#include "sw/ptx/module.h"
#include "sw/shader/assembly.h"
#include "sw/shader/include/warpglass/uniforms.h"

namespace warpglass::shader {

// Where assembly keeps its outputs in a vertex.
inline constexpr unsigned kColourSlot = 1, kCoordinatesSlot = 3;
inline constexpr unsigned kFogWord = 44, kPointSizeWord = 45;

struct Program {
  std::string name;  // of its function, or else of its file
  std::string file;
  ptx::Module module;
  std::string entry;
  isa::Shader shader;  // without its kernel

  std::vector<Usage> attributes;        // vertex: what each input slot holds
  std::map<int, Constant> definitions;  // that replace the scene's constants
  bool writes_fog = false, writes_point_size = false;
  Domain domain = Domain::kTriangle;  // hull
  Spacing spacing = Spacing::kInteger;
  unsigned corners = 0;  // geometry: of each primitive that it makes; domain: of its patch

  // `addresses` are those of the module's variables.
  isa::Shader compile(const isa::Target& target,
                      std::span<const isa::Address> addresses = {}) const;
};

// What a draw gives a shader in assembly.
struct Bindings {
  std::optional<std::bitset<kConstants>> constants;  // that have values; if unknown, all
  std::optional<std::vector<SamplerKind>> textures;  // if unknown, as declared
  bool flat_colours = false;                         // v0 and v1 are the first vertex's
  bool fog = false;                                  // mix the fog's colour into oC0, by oFog

  bool operator==(const Bindings&) const = default;
};

// Throws InputError, naming the file and the line, for a register that is read before it has a
// value, an output that is missing, or texture instructions out of order.
Program translate(const Assembly& assembly, const Bindings& bindings = {});

// From text to machine code, in one call. Throws only InputError.
isa::Shader compile_assembly(std::string_view text, const std::string& file,
                             const isa::Target& target);

// The shaders in the PTX of a CUDA file that includes warpglass/shader.h.
std::vector<Program> cuda_programs(std::string_view ptx, const std::string& file);

// The name of a stage, in lower case.
std::string_view name_of(isa::Stage stage);

}  // namespace warpglass::shader
