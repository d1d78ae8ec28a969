#include "tb/benches/sm/whole/random_program.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "base/isa/texture.h"
#include "tb/benches/sm/whole/kernel_writer.h"
#include "tb/benches/sm/whole/sm_limits.h"

namespace warpglass::benches {
namespace {

// About how many warp instructions a kernel runs, loops apart.
constexpr unsigned kWork = 2000;

std::array<unsigned, 3> block_of_at_most(unsigned threads, Random& random) {
  const unsigned y = random.one_in(3) ? random.between(1, int(std::min(threads, 9U))) : 1;
  const unsigned z = random.one_in(4) ? random.between(1, int(std::min(threads / y, 5U))) : 1;
  return {threads / y / z, y, z};
}

}  // namespace

KernelPlan::KernelPlan(Random& random, const sm_pins::Shape& shape)
    : registers(random.one_in(2) ? OperandPicker::kLeastRegisters + random.below(5)
                                 : random.between(OperandPicker::kLeastRegisters,
                                                  int(target_of(shape).max_registers))),
      global_bytes(random.pick({256, 1024, 8 << 10, 128 << 10})),
      table_bytes(random.pick({256, 4 << 10, 64 << 10})),
      constant_bytes(random.pick({64, 1024, 16 << 10})),
      parameter_bytes(random.pick({128, 256, 4000})),
      shared_bytes(16 * random.between(2, random.pick({8, 64, 256}))),
      local_bytes(16 * random.between(2, random.pick({2, 8, 32}))),
      barriers(random.pick({Barriers::kAnywhere, Barriers::kInStep, Barriers::kCounted})),
      barrier(random.below(16)) {
  const unsigned most_shared = most_shared_bytes(shape);
  if (random.one_in(6)) shared_bytes = most_shared / random.between(1, 3) / 16 * 16;
  shared_bytes = std::min(shared_bytes, most_shared);

  // Now and then more code than the instruction cache holds, which one warp is enough to show.
  const bool is_long = random.one_in(32);
  const unsigned room = is_long ? 1 : most_warps(shape, registers);
  const unsigned warp_count =
      std::min<unsigned>(room, random.between(1, random.pick({1, 4, 8, 40})));
  const unsigned idle_lanes = random.one_in(2) ? 0 : random.below(isa::kWarpSize);
  block = block_of_at_most(warp_count * isa::kWarpSize - idle_lanes, random);

  const unsigned blocks = is_long ? 1 : std::max(1U, (1 + random.below(shape.warps)) / warps());
  grid = block_of_at_most(std::min(blocks, 2 * shape.blocks), random);
  pieces = is_long ? 2500 : 8 + random.below(std::min(kWork / (blocks * warps()), 200U));
}

KernelWriter::KernelWriter(Random& random, const sm_pins::Shape& shape, ProgramText& text)
    : random_(random),
      shape_(shape),
      text_(text),
      plan_(random, shape),
      pick_(random, plan_.registers, shape.banks),
      pieces_left_(plan_.pieces) {}

void KernelWriter::write(const std::string& name) {
  text_.directive(".kernel {}", name);
  text_.directive(".grid {}", fmt::join(plan_.grid, " "));
  text_.directive(".block {}", fmt::join(plan_.block, " "));
  text_.directive(".registers {}", plan_.registers);
  declare_data();
  choose_mix();
  prologue();
  while (pieces_left_ != 0) one_piece({});
  epilogue();
}

// Each kernel leaves some kinds of piece out, and has many of others. A queue fills only when
// little else comes between, which an even mix would never show.
void KernelWriter::choose_mix() {
  using W = KernelWriter;
  constexpr std::pair<Piece, unsigned> kWeights[] = {
      {&W::integer, 10},       {&W::single, 5},          {&W::slow_arithmetic, 7},
      {&W::between_lanes, 3},  {&W::special, 2},         {&W::comparison, 3},
      {&W::global_access, 6},  {&W::shared_access, 5},   {&W::read_only_access, 2},
      {&W::local_access, 3},   {&W::constant_access, 1}, {&W::parameter_access, 1},
      {&W::generic_access, 3}, {&W::fence, 1},           {&W::texture, 1},
      {&W::branch, 4},         {&W::uniform_loop, 1},    {&W::divergent_loop, 2},
      {&W::call, 1},           {&W::computed_jump, 1},   {&W::leave, 2},
      {&W::barrier, 3}};
  mix_.assign(5, &W::fresh_value);
  const unsigned rarity = random_.pick({1, 2, 2, 5});
  for (const auto& [piece, weight] : kWeights) {
    if (random_.one_in(rarity)) mix_.insert(mix_.end(), weight << random_.below(3), piece);
  }
  // These two take many clocks.
  if (random_.one_in(6)) mix_.push_back(&W::deep_nest);
  if (random_.one_in(8)) mix_.push_back(&W::host_call);
}

void KernelWriter::declare_data() {
  const auto random_words = [&](const char* kind, std::string_view name, unsigned bytes) {
    text_.directive("{} {} u32[{}] = random {}", kind, name, bytes / 4, random_.below(1000));
  };
  text_.directive(".shared {}", plan_.shared_bytes);
  text_.directive(".local {}", plan_.local_bytes);
  random_words(".buffer", kContestedBuffer, plan_.global_bytes);
  random_words(".buffer", "table", plan_.table_bytes);
  random_words(".const_buffer", "constants", plan_.constant_bytes);
  declare_texture();
  random_words(".param", "words", plan_.parameter_bytes - kRandomParameters);
}

// Six slices of 4 x 4 texels, which serve as a volume, as layers and as a cube.
void KernelWriter::declare_texture() {
  const isa::TextureDescriptor texture = {.width = 4, .height = 4, .depth = 6};
  const auto words = std::bit_cast<std::array<std::uint64_t, sizeof texture / 8>>(texture);
  text_.directive(".buffer texels u32[{}] = random {}", texture.bytes() / 4, random_.below(1000));
  text_.directive(".buffer texture u64[{}] = {:#x}", words.size(), fmt::join(words, " "));
  text_.directive(".fill texture[0..0] = address texels");
}

// A register that gets no value here must read as zero.
void KernelWriter::prologue() {
  text_.instruction("S2R R0, SR.TID.X");
  if (plan_.block[0] != plan_.threads()) {
    text_.instruction("S2R R4, SR.TID.Y");
    text_.instruction("S2R R5, SR.TID.Z");
    text_.instruction("IMAD.U32 R4, R5, c[ntid.y], R4");
    text_.instruction("IMAD.U32 R0, R4, c[ntid.x], R0");
  }
  for (unsigned left = random_.below(12); left != 0; --left) text_.piece([&] { fresh_value({}); });
  for (unsigned left = random_.below(4); left != 0; --left) text_.piece([&] { comparison({}); });
}

void KernelWriter::some_pieces(Scope scope, unsigned most) {
  for (unsigned left = random_.below(most + 1); left != 0 && pieces_left_ != 0; --left) {
    one_piece(scope);
  }
}

void KernelWriter::one_piece(Scope scope) {
  --pieces_left_;
  text_.piece([&] { (this->*random_.pick(mix_))(scope); });
}

ProgramText random_program(std::uint64_t seed, const sm_pins::Shape& shape) {
  Random random(seed);
  ProgramText text;
  const int kernels = random.between(1, 4);
  for (int kernel = 0; kernel < kernels; ++kernel) {
    text.piece([&] { KernelWriter(random, shape, text).write(fmt::format("kernel_{}", kernel)); });
  }
  return text;
}

}  // namespace warpglass::benches
