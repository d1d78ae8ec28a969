#include "base/simt/program.h"

#include <algorithm>

#include "base/support/errors.h"

namespace warpglass::simt {
namespace {

using isa::Opcode;

Decoded::Kind kind_of(Opcode opcode) {
  switch (opcode) {
    case Opcode::LD:
    case Opcode::ST:
    case Opcode::ATOM:
    case Opcode::RED: return Decoded::Kind::kAccess;
    case Opcode::TEX: return Decoded::Kind::kTexture;
    case Opcode::SHFL:
    case Opcode::VOTE:
    case Opcode::MATCH: return Decoded::Kind::kCollective;
    case Opcode::NOP:
    case Opcode::B2R:
    case Opcode::BMOV:
    case Opcode::S2R: return Decoded::Kind::kSpecial;
    default:
      return isa::info(opcode).unit() == isa::Unit::kNone ? Decoded::Kind::kFlow
                                                          : Decoded::Kind::kArithmetic;
  }
}

bool is_well_formed(const Program& program, const Decoded& instruction) {
  const auto exists = [&](isa::Footprint::Range range) {
    return range.count == 0 || (range.first % range.count == 0 &&
                                range.first + range.count <= int(program.kernel->registers));
  };
  for (unsigned i = 0; i < 3; ++i) {
    if (instruction.sources[i].kind == isa::Source::Kind::kParam &&
        instruction.immediate >= program.parameter_bytes) {
      return false;
    }
  }
  return exists(instruction.footprint.write) &&
         std::ranges::all_of(instruction.footprint.reads, exists) &&
         (!isa::has_target(instruction) || instruction.immediate < program.code.size());
}

}  // namespace

Decoded::Decoded(const isa::Instruction& instruction)
    : Instruction(instruction),
      kind(kind_of(opcode)),
      op_class(isa::info(opcode).op_class),
      unit(isa::unit_of(op_class)),
      widths(isa::widths(instruction)),
      footprint(isa::footprint(instruction)) {}

Program::Program(std::shared_ptr<const isa::Kernel> compiled) : kernel(std::move(compiled)) {
  for (const isa::Kernel::Argument& argument : kernel->arguments) {
    parameter_bytes =
        std::max(parameter_bytes, isa::kArgumentsOffset + argument.offset + argument.bytes);
  }
  parameter_bytes = std::max<std::uint32_t>(
      parameter_bytes, kernel->constants_offset + 4 * kernel->constants.size());
  code.reserve(kernel->code.size());
  for (const isa::Word& word : kernel->code) code.emplace_back(isa::decode(word));
  for (const Decoded& instruction : code) {
    if (!is_well_formed(*this, instruction)) {
      throw InputError("{}: malformed machine code in {}: {}", place(instruction), kernel->name,
                       isa::to_string(instruction));
    }
  }
}

}  // namespace warpglass::simt
