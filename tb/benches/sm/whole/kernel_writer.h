// Writes one random kernel, as a tree of pieces:
//
//   random_program.cpp       the launch, the data, and which piece comes next
//   random_instructions.cpp  pieces of one instruction
//   random_accesses.cpp      pieces that form an address and use it
//   random_control.cpp       pieces that hold other pieces: branches, loops, calls; and barriers
//
// R0 holds the thread's index in its block. R1 to R3 are lent to loops and calls. Any piece may
// overwrite any other register, and any predicate.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "base/isa/instruction.h"
#include "base/isa/kernel.h"
#include "base/isa/lanes.h"
#include "tb/benches/sm/whole/operand_picker.h"
#include "tb/benches/sm/whole/program_text.h"
#include "tb/pins/sm_shape.h"

namespace warpglass::benches {

// The sizes of a kernel, which are drawn before its code.
struct KernelPlan {
  enum class Barriers {
    kAnywhere,  // all have one number and wait for every warp, so none can wait for another
    kInStep,    // of any number, where all warps come in the same order
    kCounted,   // the same, also for some of the warps; so no warp may exit early
  };

  KernelPlan(Random& random, const sm_pins::Shape& shape);

  unsigned threads() const { return block[0] * block[1] * block[2]; }
  unsigned warps() const { return (threads() + isa::kWarpSize - 1) / isa::kWarpSize; }

  std::array<unsigned, 3> grid{}, block{};
  unsigned registers, pieces;
  unsigned global_bytes, table_bytes, constant_bytes, parameter_bytes, shared_bytes, local_bytes;
  Barriers barriers;
  unsigned barrier;  // the one of kAnywhere
};

class KernelWriter {
 public:
  KernelWriter(Random& random, const sm_pins::Shape& shape, ProgramText& text);

  void write(const std::string& name);

 private:
  // What the code around a piece allows it.
  struct Scope {
    unsigned depth = 0;
    unsigned next_lent = 1;  // register
    bool is_in_step = true;  // every thread that lives comes here, and as often
    bool may_sync = false;   // the top token but for divergence is an SSY's
    bool may_break = false;  // there is a PBK's

    bool can_lend() const { return next_lent < OperandPicker::kFirstFree; }
  };
  using Piece = void (KernelWriter::*)(Scope);

  // The parameter bank: the launch's shape, five addresses, and then random words.
  static constexpr unsigned kRandomParameters = isa::kArgumentsOffset + 5 * sizeof(isa::Address);

  // ---- random_program.cpp ----
  void choose_mix();
  void declare_data();
  void declare_texture();
  void prologue();
  void some_pieces(Scope scope, unsigned most);
  void one_piece(Scope scope);

  // ---- random_instructions.cpp ----
  static isa::Operation any_form_of(isa::Opcode opcode, Random& random);
  isa::Instruction with_random_operands(isa::Operation operation);
  isa::Source random_source(isa::Instruction& instruction, unsigned words, bool& has_immediate);
  void emit(const isa::Instruction& instruction);
  void emit_one_of(std::span<const isa::Opcode> opcodes);
  void fresh_value(Scope scope);
  void integer(Scope scope);
  void single(Scope scope);
  void slow_arithmetic(Scope scope);
  void between_lanes(Scope scope);
  void special(Scope scope);
  void comparison(Scope scope);
  void set_predicate(unsigned predicate);
  std::string condition();       // "P3", newly set
  std::string rare_condition();  // one that few threads meet

  // ---- random_accesses.cpp ----
  // Lanes' addresses lie in `reach` bytes from the start, and an offset of `slack` more is safe.
  struct Span {
    unsigned reach, slack;
  };
  Span span_within(unsigned bytes, unsigned alignment);
  unsigned lane_offsets(unsigned reach, unsigned alignment);
  unsigned pointer_into(const char* buffer, unsigned offsets);
  void move_some_lanes(unsigned pointer, unsigned offsets, isa::Address window);
  isa::Operation access_to(isa::Space space, std::initializer_list<isa::Opcode> opcodes,
                           unsigned most_bytes, bool is_read_only = false);
  void accesses(isa::Space space, std::initializer_list<isa::Opcode> opcodes, unsigned address,
                unsigned alignment, unsigned slack, bool is_read_only = false);
  void in_window(isa::Space space, std::initializer_list<isa::Opcode> opcodes, unsigned bytes);
  unsigned any_alignment() { return random_.pick({1, 2, 4, 4, 4, 4, 8, 8, 16}); }
  void global_access(Scope scope);
  void read_only_access(Scope scope);
  void shared_access(Scope scope);
  void local_access(Scope scope);
  void constant_access(Scope scope);
  void parameter_access(Scope scope);
  void generic_access(Scope scope);
  void fence(Scope scope);
  void texture(Scope scope);
  void host_call(Scope scope);

  // ---- random_control.cpp ----
  std::string new_label(const char* kind) { return fmt::format("{}_{}", kind, ++labels_); }
  static Scope inside_ssy(Scope scope);
  void branch(Scope scope);
  void uniform_loop(Scope scope);
  void divergent_loop(Scope scope);
  void call(Scope scope);
  void computed_jump(Scope scope);
  void deep_nest(Scope scope);
  void leave(Scope scope);
  void barrier(Scope scope);
  void counted_barrier();
  void epilogue();

  Random& random_;
  const sm_pins::Shape& shape_;
  ProgramText& text_;
  const KernelPlan plan_;
  OperandPicker pick_;
  std::vector<Piece> mix_;  // each as often as it is to be chosen
  unsigned pieces_left_ = 0, labels_ = 0;
};

}  // namespace warpglass::benches
