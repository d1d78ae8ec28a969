#include "sw/ptx/listing.h"

namespace warpglass::ptx {

Label Listing::new_labels(std::size_t count) {
  labels_.resize(labels_.size() + count);
  return labels_.size() - count;
}

isa::Instruction& Listing::add(Opcode opcode, Modifiers mods) {
  lines_.push_back(line);
  return code_.emplace_back(isa::Instruction{{opcode, mods}});
}

isa::Instruction& Listing::jump(Opcode opcode, Label target, isa::Predicate guard) {
  isa::Instruction& out = add(opcode);
  out.immediate = target;
  out.guard = guard;
  return out;
}

void Listing::store(Slot slot, std::uint8_t from) {
  isa::Instruction& out = add(Opcode::ST, kLocalWord);
  out.sources[0].index = slot.base;
  out.sources[1].index = from;
  out.immediate = slot.offset;
}

void Listing::load(std::uint8_t to, Slot slot) {
  isa::Instruction& out = add(Opcode::LD, kLocalWord);
  out.d = to;
  out.sources[0].index = slot.base;
  out.immediate = slot.offset;
}

void Listing::store_predicate(Slot slot, isa::Predicate from, std::uint8_t scratch) {
  isa::Instruction& select = add(Opcode::SEL);
  select.d = scratch;
  select.sources[0].kind = isa::Source::Kind::kImmediate;
  select.immediate = 1;
  select.predicate_in = from;
  store(slot, scratch);
}

void Listing::load_predicate(std::uint8_t to, Slot slot, std::uint8_t scratch) {
  load(scratch, slot);
  isa::Instruction& test = add(Opcode::ISETP, Modifiers{.compare = Compare::kNe});
  test.predicate_out = to;
  test.sources[0].index = scratch;
}

void Listing::encode(isa::Kernel& kernel) {
  kernel.registers = 1;
  for (isa::Instruction& instruction : code_) {
    if (isa::has_target(instruction)) {
      // A constant that is no pointer was checked before the call, which is never reached.
      instruction.immediate =
          labels_[instruction.immediate < labels_.size() ? instruction.immediate : 0];
    }
    kernel.code.push_back(isa::encode(instruction));
    const isa::Footprint used = isa::footprint(instruction);
    for (const auto range : {used.write, used.reads[0], used.reads[1], used.reads[2]}) {
      kernel.registers = std::max<unsigned>(kernel.registers, range.first + range.count);
    }
  }
  kernel.lines = std::move(lines_);
}

}  // namespace warpglass::ptx
