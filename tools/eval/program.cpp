#include "tools/eval/program.h"

#include <algorithm>

#include "base/support/errors.h"
#include "sw/ptx/module.h"

namespace warpglass::eval {
namespace {

bool is_predicate(ValueType type) { return type.width <= 2; }

// PTX has no 8-bit registers.
int register_width(ValueType type) { return std::max(type.width, 16); }

std::string load(const Form& form, std::size_t slot) {
  const ValueType type = form.operands[slot];
  if (!is_predicate(type)) {
    return fmt::format(".reg .b{0} x{1}; ld.volatile.shared.b{0} x{1}, [slots+{2}]; ",
                       register_width(type), slot, 8 * slot);
  }
  const std::string flag = fmt::format("ld.volatile.shared.b32 t, [slots+{}]; ", 8 * slot);
  if (form.takes_carry()) return flag + "add.cc.u32 t, t, 0xffffffff; ";
  return flag + fmt::format(".reg .pred x{0}; setp.ne.u32 x{0}, t, 0; ", slot);
}

std::string instruction(const Form& form) {
  std::string text = form.text + (form.result.width == 2      ? " p|q"
                                  : is_predicate(form.result) ? " p"
                                                              : " d");
  const bool has_table = form.mnemonic() == "lop3";
  const std::size_t registers = form.operands.size() - (form.takes_carry() || has_table ? 1 : 0);
  for (std::size_t i = 0; i < registers; ++i) text += fmt::format(", x{}", i);
  if (!has_table) return text + ";";

  // The truth table must be a constant, so there is one instruction for each, of which one runs.
  std::string all;
  for (unsigned table = 0; table < 256; ++table) {
    all += fmt::format("setp.eq.u16 p, x3, {0}; @p {1}, {0}; ", table, text);
  }
  return all;
}

std::string store(const Form& form) {
  const auto to_slot = [](unsigned slot, int width, std::string_view name) {
    return fmt::format("st.volatile.shared.b{} [slots+{}], {}; ", width, 8 * slot, name);
  };
  if (is_predicate(form.result)) {
    return fmt::format("selp.b32 t, 1, 0, p; {}{}",
                       form.result.width == 2 ? "@q add.u32 t, t, 2; " : "",
                       to_slot(kResultSlot, 32, "t"));
  }
  const std::string result = to_slot(kResultSlot, register_width(form.result), "d");
  return form.has("cc") ? "addc.u32 t, 0, 0; " + to_slot(kCarrySlot, 32, "t") + result : result;
}

// The lines of the kernel's text, by which its machine code is told apart.
constexpr unsigned kInstructionLine = 2;

std::string kernel_text(const Form& form) {
  std::string text = fmt::format(
      ".version 7.6 .target sm_70 .address_size 64 .visible .entry one() {{ "
      ".shared .align 8 .b8 slots[{}]; .reg .b{} d; .reg .b32 t; .reg .pred p, q; ",
      8 * kSlots, register_width(form.result));
  for (std::size_t slot = 0; slot < form.operands.size(); ++slot) text += load(form, slot);
  return fmt::format("{}\n{}\n{}ret; }}\n", text, instruction(form), store(form));
}

}  // namespace

std::vector<isa::Operation> Program::operations() const {
  if (is_dot_product()) {
    isa::Operation step = {isa::Opcode::HMMA};
    step.mods.type = form.has("f16") ? isa::Type::kF16 : isa::Type::kF32;
    return {step};
  }
  std::vector<isa::Operation> all;
  for (const auto& [instruction, wrapper] : code) {
    if (!wrapper && isa::info(instruction.opcode).unit() != isa::Unit::kNone) {
      all.push_back(instruction);
    }
  }
  return all;
}

Program compile(const Form& form, const isa::Target& target) {
  Program program = {form};
  if (program.is_dot_product()) return program;
  isa::Target without_bank = target;
  without_bank.constant_words = 0;
  const isa::Kernel kernel = ptx::Module(kernel_text(form), form.text).compile("one", without_bank);
  if (!kernel.messages.empty()) throw InputError("the compiler does not support {}", form.text);
  for (std::size_t pc = 0; pc < kernel.code.size(); ++pc) {
    program.code.push_back(
        {isa::decode(kernel.code[pc]), kernel.lines[pc].line != kInstructionLine});
  }
  return program;
}

}  // namespace warpglass::eval
