// Shader assembly (vs.1.1, ps.1.1 and ps.2.0) as it is written.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass::shader {

enum class Version { kVs11, kPs11, kPs20 };

enum class Op {
#define INSTRUCTION(name, versions, sources, slots) name,
#include "sw/shader/instructions.def"
#undef INSTRUCTION
};

enum class File {
  kTemporary,    // r
  kInput,        // v
  kConstant,     // c
  kAddress,      // a
  kTexture,      // t
  kSampler,      // s
  kFace,         // vFace
  kPosition,     // oPos; this and all that follow are outputs
  kColour,       // oD
  kCoordinates,  // oT
  kFog,          // oFog
  kPointSize,    // oPts
  kTarget,       // oC
  kDepth,        // oDepth
};

struct Register {
  File file = File::kTemporary;
  int index = 0;

  auto operator<=>(const Register&) const = default;
};

struct Source : Register {
  enum class Change { kNone, kBias, kSignedScale, kComplement };  // _bias, _bx2, 1-

  bool relative = false;  // c[a0.x + index]
  bool negated = false;
  Change change = Change::kNone;
  std::array<std::uint8_t, 4> swizzle = {0, 1, 2, 3};
};

struct Destination : Register {
  unsigned mask = 0xf;  // bit 0 for x
};

struct Instruction {
  Op op = Op::nop;
  unsigned line = 0;
  bool paired = false;  // after `+`: it reads its sources before the one above writes
  bool saturate = false;
  float scale = 1;
  Destination destination;
  std::vector<Source> sources;
};

// What a mesh gives a vertex shader, in the order of its input slots.
enum class Usage { kPosition, kNormal, kColour, kTexcoord, kTangent };

enum class SamplerKind { k2d, kCube };

using Constant = std::array<float, 4>;

// A generated shader may be longer than its version allows.
enum class Origin { kUser, kGenerated };

struct Assembly {
  std::string file;
  Origin origin = Origin::kUser;
  Version version = Version::kVs11;
  std::vector<Instruction> code;
  std::map<int, Constant> definitions;
  std::map<int, Usage> inputs;          // of a vertex shader, by register
  std::map<int, SamplerKind> samplers;  // those that it declares
  std::vector<Register> centroid;       // the inputs declared with _centroid
};

// Throws InputError, naming `file` and the line.
Assembly parse_assembly(std::string_view text, const std::string& file,
                        Origin origin = Origin::kUser);

// ---- What each version has ----

std::string_view name_of(Version version);
std::string_view name_of(Op op);
std::string name_of(Register reg);
int register_count(Version version, File file);  // 0 where the version has no such register

struct OpInfo {
  Op op;
  std::string_view name;
  std::string_view versions;
  unsigned sources;
  unsigned slots;

  bool exists_in(Version version) const {
    return versions.find("V12"[int(version)]) != std::string_view::npos;
  }
  bool is_texture() const { return name.starts_with("tex"); }
};

inline constexpr std::array kOps = {
#define INSTRUCTION(name, versions, sources, slots) \
  OpInfo{Op::name, #name, versions, sources, slots},
#include "sw/shader/instructions.def"
#undef INSTRUCTION
};

// In the order of File. A file whose name has no number holds one register.
struct FileInfo {
  std::string_view name;
  bool numbered;
  std::array<int, 3> counts;  // by Version
};

inline constexpr std::array<FileInfo, 14> kFiles = {{
    {"r", true, {12, 2, 12}},
    {"v", true, {16, 2, 2}},
    {"c", true, {96, 8, 32}},
    {"a", true, {1, 0, 0}},
    {"t", true, {0, 4, 8}},
    {"s", true, {0, 0, 16}},
    {"vFace", false, {0, 0, 1}},
    {"oPos", false, {1, 0, 0}},
    {"oD", true, {2, 0, 0}},
    {"oT", true, {8, 0, 0}},
    {"oFog", false, {1, 0, 0}},
    {"oPts", false, {1, 0, 0}},
    {"oC", true, {0, 0, 4}},
    {"oDepth", false, {0, 0, 1}},
}};

}  // namespace warpglass::shader
