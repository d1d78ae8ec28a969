// Pieces that form an address and use it. An address is masked as it is formed, so it is in bounds
// and aligned whatever the registers hold.
#include <algorithm>
#include <bit>

#include "tb/benches/sm/whole/kernel_writer.h"
#include "tb/benches/sm/whole/random_program.h"

namespace warpglass::benches {
namespace {

using isa::Opcode;
using isa::Space;

constexpr unsigned kLine = 128;

constexpr std::initializer_list<Opcode> kLoads = {Opcode::LD};
constexpr std::initializer_list<Opcode> kLoadsAndStores = {Opcode::LD, Opcode::ST};
constexpr std::initializer_list<Opcode> kAllAccesses = {
    Opcode::LD, Opcode::LD, Opcode::LD, Opcode::ST, Opcode::ST, Opcode::ATOM, Opcode::RED};

}  // namespace

// ---- Addresses ----

KernelWriter::Span KernelWriter::span_within(unsigned bytes, unsigned alignment) {
  const unsigned reach = std::max(std::bit_floor(bytes) >> random_.pick({0, 0, 1, 4}), alignment);
  // Accesses meet each other more often if they all keep to the start.
  return {reach, random_.one_in(2) ? bytes - reach : std::min(bytes - reach, 2 * alignment)};
}

// Gives the register that holds them.
unsigned KernelWriter::lane_offsets(unsigned reach, unsigned alignment) {
  unsigned pattern = pick_.source();  // scattered
  const unsigned offsets = pick_.destination();
  if (!random_.one_in(4)) {
    const unsigned stride = random_.pick({
        alignment, alignment, alignment,  // coalesced, and free of bank conflicts
        0U, alignment / 2,                // lanes share an address
        2 * alignment, 8 * alignment,     // a few lines, or a few lanes to a bank
        kLine, kLine + alignment,         // a line for each lane, in one bank or in all
        shape_.l1_sets * kLine            // all in one set of the L1
    });
    text_.instruction("IMAD.U32 R{}, R0, {}, RZ", offsets, stride);
    pattern = offsets;
  }
  text_.instruction("LOP.AND R{}, R{}, {:#x}", offsets, pattern, reach - alignment);
  return offsets;
}

// Gives a pair of registers, and leaves `offsets` as it is.
unsigned KernelWriter::pointer_into(const char* buffer, unsigned offsets) {
  const unsigned pointer = pick_.destination_apart_from({offsets}, 2);
  const unsigned carry = pick_.predicate_destination();
  text_.instruction("IADD R{}, P{}, R{}, c[{}]", pointer, carry, offsets, buffer);
  text_.instruction("IADD.X R{}, RZ, c[{}+4], P{}", pointer + 1, buffer, carry);
  return pointer;
}

void KernelWriter::move_some_lanes(unsigned pointer, unsigned offsets, isa::Address window) {
  std::string guard = text_of(pick_.predicate_source());
  if (random_.one_in(2)) {  // few predicates differ within a warp
    guard = fmt::format("P{}", pick_.predicate_destination());
    text_.instruction("ISETP.GT.U32 {}, R{}, {}", guard, offsets, 1U << random_.below(8));
  }
  text_.instruction("@{} MOV R{}, R{}", guard, pointer, offsets);
  text_.instruction("@{} MOV R{}, {:#x}", guard, pointer + 1, window >> 32);
}

// ---- Accesses ----

// Mostly as wide as it may be.
isa::Operation KernelWriter::access_to(Space space, std::initializer_list<Opcode> opcodes,
                                       unsigned most_bytes, bool is_read_only) {
  while (true) {
    const isa::Operation operation = any_form_of(random_.pick(opcodes), random_);
    const unsigned bytes = isa::bytes_of(operation.mods.type);
    if (operation.mods.space != space || bytes > most_bytes) continue;
    if (bytes < most_bytes && !random_.one_in(8)) continue;
    if (operation.opcode != Opcode::LD && operation.opcode != Opcode::ST) return operation;
    const auto mode = operation.mods.mode_as<isa::CacheMode>();
    if (mode == isa::CacheMode::kReadOnly && !is_read_only) continue;
    if (mode == isa::CacheMode::kAll || random_.one_in(3)) return operation;
  }
}

// A few through one address, until one of them overwrites it.
void KernelWriter::accesses(Space space, std::initializer_list<Opcode> opcodes, unsigned address,
                            unsigned alignment, unsigned slack, bool is_read_only) {
  // A register that points further on makes for offsets below zero. A pair would need a carry.
  const bool is_pair = space == Space::kGlobal || space == Space::kGeneric;
  const unsigned bias = !is_pair && random_.one_in(4) ? random_.below(4 * kLine) : 0;
  if (bias != 0) text_.instruction("IADD R{0}, R{0}, {1}", address, bias);

  for (unsigned left = random_.pick({1, 1, 2, 3, 6}); left != 0; --left) {
    isa::Instruction access =
        with_random_operands(access_to(space, opcodes, alignment, is_read_only));
    const unsigned bytes = isa::bytes_of(access.mods.type);
    access.sources[0].index = address;
    access.immediate = random_.one_in(2) ? -bias : random_.below(slack / bytes + 1) * bytes - bias;
    text_.piece([&] { emit(access); });
    const isa::Footprint::Range written = isa::footprint(access).write;
    if (written.count != 0 && written.first / 4 == address / 4) return;
  }
}

// Of a space whose addresses count from 0.
void KernelWriter::in_window(Space space, std::initializer_list<Opcode> opcodes, unsigned bytes) {
  const unsigned alignment = any_alignment();
  const auto [reach, slack] = span_within(bytes, alignment);
  accesses(space, opcodes, lane_offsets(reach, alignment), alignment, slack);
}

void KernelWriter::shared_access(Scope /*scope*/) {
  in_window(Space::kShared, kAllAccesses, plan_.shared_bytes);
}

void KernelWriter::local_access(Scope /*scope*/) {
  in_window(Space::kLocal, kLoadsAndStores, plan_.local_bytes);
}

void KernelWriter::parameter_access(Scope /*scope*/) {
  in_window(Space::kParam, kLoads, plan_.parameter_bytes);
}

void KernelWriter::constant_access(Scope /*scope*/) {
  const unsigned alignment = any_alignment();
  const auto [reach, slack] = span_within(plan_.constant_bytes, alignment);
  const unsigned address = lane_offsets(reach, alignment);
  text_.instruction("IADD R{0}, R{0}, c[constants]", address);
  accesses(Space::kConstant, kLoads, address, alignment, slack);
}

void KernelWriter::global_access(Scope /*scope*/) {
  const unsigned alignment = any_alignment();
  const auto [reach, slack] = span_within(plan_.global_bytes, alignment);
  const unsigned pointer = pointer_into(kContestedBuffer.data(), lane_offsets(reach, alignment));
  accesses(Space::kGlobal, kAllAccesses, pointer, alignment, slack);
}

void KernelWriter::read_only_access(Scope /*scope*/) {
  const unsigned alignment = any_alignment();
  const auto [reach, slack] = span_within(plan_.table_bytes, alignment);
  const unsigned pointer = pointer_into("table", lane_offsets(reach, alignment));
  accesses(Space::kGlobal, kLoads, pointer, alignment, slack, true);
}

// The lanes of one instruction go to as many as four spaces. The fewer, the more they allow.
void KernelWriter::generic_access(Scope /*scope*/) {
  const bool has_local = random_.one_in(2), has_parameters = has_local && random_.one_in(2);
  unsigned bytes = std::min(plan_.global_bytes, plan_.shared_bytes);
  if (has_local) bytes = std::min(bytes, plan_.local_bytes);
  if (has_parameters) bytes = std::min(bytes, plan_.parameter_bytes);

  const unsigned alignment = any_alignment();
  const auto [reach, slack] = span_within(bytes, alignment);
  const unsigned offsets = lane_offsets(reach, alignment);
  const unsigned pointer = pointer_into(kContestedBuffer.data(), offsets);
  move_some_lanes(pointer, offsets, isa::kSharedWindow);
  if (has_local) move_some_lanes(pointer, offsets, isa::kLocalWindow);
  if (has_parameters) move_some_lanes(pointer, offsets, isa::kParamWindow);
  const auto opcodes = has_parameters ? kLoads : has_local ? kLoadsAndStores : kAllAccesses;
  accesses(Space::kGeneric, opcodes, pointer, alignment, slack);
}

// ---- Fences, and what is served from outside the SM ----

void KernelWriter::fence(Scope /*scope*/) { emit_one_of(std::array{Opcode::MEMBAR}); }

void KernelWriter::texture(Scope /*scope*/) {
  isa::Instruction sample = with_random_operands(any_form_of(Opcode::TEX, random_));
  const unsigned handle = pick_.destination(isa::widths(sample).sources[1]);
  sample.sources[1].index = handle;
  text_.instruction("MOV R{}, c[texture]", handle);
  text_.instruction("MOV R{}, c[texture+4]", handle + 1);
  emit(sample);
}

// Any host can free a null pointer.
void KernelWriter::host_call(Scope /*scope*/) {
  text_.instruction("ST.LOCAL.U64 [RZ], RZ");
  text_.instruction("@{} SYS.FREE", text_of(pick_.guard()));
}

}  // namespace warpglass::benches
