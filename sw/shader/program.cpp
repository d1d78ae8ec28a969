#include "sw/shader/program.h"

#include <algorithm>
#include <cstring>

#include "base/support/errors.h"

namespace warpglass::shader {
namespace {

constexpr std::string_view kInterfaceSuffix = "_interface", kEntrySuffix = "_shader";

Program program_of(const ptx::Module& module, const std::string& name, const Interface& about) {
  Program program{.name = name,
                  .module = module,
                  .entry = name + std::string(kEntrySuffix),
                  .shader = {.stage = isa::Stage(about.stage),
                             .inputs = about.inputs,
                             .outputs = about.outputs,
                             .input_vertices = about.input_vertices,
                             .output_vertices = about.output_vertices,
                             .patch_slots = about.patch_slots,
                             .writes_depth = about.writes_depth != 0},
                  .domain = about.domain,
                  .spacing = about.spacing,
                  .corners = about.corners};
  if (program.shader.stage == isa::Stage::kVertex) {
    program.attributes = {Usage::kPosition, Usage::kNormal, Usage::kColour, Usage::kTexcoord,
                          Usage::kTangent};
  }
  for (unsigned word = 4; word < std::min(about.words, 64U); ++word) {
    using enum isa::Interpolation;
    const bool flat = (about.flat_words >> word & 1) != 0;
    const bool linear = (about.linear_words >> word & 1) != 0;
    program.shader.varyings.push_back({word, flat ? kFlat : linear ? kLinear : kPerspective});
  }
  return program;
}

}  // namespace

isa::Shader Program::compile(const isa::Target& target,
                             std::span<const isa::Address> addresses) const {
  isa::Kernel kernel = module.compile(entry, target, addresses);
  kernel.name = name;
  isa::Shader result = shader;
  result.kernel = std::make_shared<isa::Kernel>(std::move(kernel));
  return result;
}

isa::Shader compile_assembly(std::string_view text, const std::string& file,
                             const isa::Target& target) {
  return translate(parse_assembly(text, file)).compile(target);
}

std::vector<Program> cuda_programs(std::string_view ptx, const std::string& file) {
  const ptx::Module module(ptx, file + ".ptx");
  const std::vector<ptx::Variable> variables = module.variables();
  const std::vector<std::string> kernels = module.kernels();
  const std::vector<isa::Address> nowhere(variables.size());
  std::vector<Program> programs;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    std::string name = variables[i].name;
    if (!name.ends_with(kInterfaceSuffix) || variables[i].bytes != sizeof(Interface)) continue;
    name.resize(name.size() - kInterfaceSuffix.size());
    if (std::ranges::count(kernels, name + std::string(kEntrySuffix)) == 0) continue;
    std::vector<std::uint8_t> bytes = module.initial_bytes(i, nowhere);
    bytes.resize(sizeof(Interface));
    Interface about;
    std::memcpy(&about, bytes.data(), sizeof about);
    programs.push_back(program_of(module, name, about));
    programs.back().file = file;
    isa::Shader& shader = programs.back().shader;
    shader.kills = shader.stage == isa::Stage::kPixel && ptx.find(WARPGLASS_KILL_MARK) != ptx.npos;
  }
  return programs;
}

std::string_view name_of(isa::Stage stage) {
  return std::array{"vertex", "hull", "domain", "geometry", "pixel"}.at(std::size_t(stage));
}

}  // namespace warpglass::shader
