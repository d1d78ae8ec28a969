#include "tb/golden/simulator.h"

#include <algorithm>
#include <cstring>

#include "tb/golden/atomics.h"
#include "tb/golden/sampler.h"
#include "tb/golden/texture.h"

namespace warpglass::golden {
namespace {

// Instructions in one turn of a warp. Short, so that a warp that spins holds up no other for long.
constexpr unsigned kTurn = 256;

}  // namespace

void Simulator::run(simt::Block& block, std::uint64_t budget) {
  const std::uint64_t end = instructions_ + budget;
  while (!block.has_exited() && instructions_ < end) {
    const std::uint64_t changes = changes_;
    for (simt::Warp& warp : block.warps()) {
      for (unsigned i = 0; i < kTurn && warp.flow().active() != 0; ++i) step(warp);
    }
    if (changes_ == changes) break;  // it may be waiting for another block
  }
}

void Simulator::step(simt::Warp& warp) {
  using Kind = simt::Decoded::Kind;
  const simt::Decoded& instruction = warp.next();
  const isa::LaneMask active = warp.flow().active();
  const isa::LaneMask lanes = active & warp.predicate(instruction.guard);
  simt::Work& work = warp.block().work;
  warp.issue(work);
  ++instructions_;

  switch (instruction.kind) {
    case Kind::kArithmetic:
      warp.read(instruction, operands_);
      datapaths_.evaluate(instruction, lanes, operands_, results_);
      warp.write(instruction, lanes, results_.d.data(), results_.p);
      work.lane_ops += std::popcount(lanes);
      break;
    case Kind::kAccess: access_memory(warp, instruction, lanes); break;
    case Kind::kTexture: {
      simt::TextureAccess texture;
      texture.prepare(warp, instruction, lanes, allocations_);
      execute_texture(texture, [this](std::uint64_t address) { return memory_.at(address); });
      texture.write_back();
      break;
    }
    case Kind::kCollective:
      simt::execute_collective(warp, instruction, lanes, results_);
      warp.write(instruction, lanes, results_.d.data(), results_.p);
      break;
    case Kind::kSpecial:
      simt::execute_special(warp, instruction, active, {instructions_, mhz_});
      break;
    case Kind::kFlow:
      if (instruction.opcode == isa::Opcode::SYS) {
        simt::call_host({&warp, &instruction, lanes}, host_, allocations_,
                        std::bind_front(&simt::SparseMemory::read, &memory_),
                        std::bind_front(&simt::SparseMemory::write, &memory_));
        ++changes_;
      }
      simt::execute_flow(warp, instruction);
      while (warp.flow().transfer()) {
        simt::prepare_token_access(warp, instruction, access_);
        for (const unsigned lane : isa::each_bit(access_.local)) access_local(warp, lane);
        simt::finish_token_access(warp, instruction, access_);
      }
      break;
  }
}

void Simulator::access_memory(simt::Warp& warp, const simt::Decoded& instruction,
                              isa::LaneMask lanes) {
  simt::prepare_access(warp, instruction, lanes, allocations_, access_);
  for (const unsigned lane : isa::each_bit(access_.global | access_.constant)) {
    access_lane(lane, memory_.at(access_.address[lane]), isa::Space::kGlobal);
  }
  std::uint8_t* const shared = warp.block().shared();
  const unsigned whole_words = isa::bytes_of(access_.operation.mods.type) / 4;
  if (access_.operation.opcode == isa::Opcode::LD && whole_words != 0) {  // tiled code's inner loop
    for (unsigned word = 0; word < whole_words; ++word) {
      for (const unsigned lane : isa::each_bit(access_.shared)) {
        std::memcpy(&access_.data[word][lane], shared + access_.address[lane] + 4 * word, 4);
      }
    }
  } else {
    for (const unsigned lane : isa::each_bit(access_.shared)) {
      access_lane(lane, shared + access_.address[lane], isa::Space::kShared);
    }
  }
  for (const unsigned lane : isa::each_bit(access_.local)) access_local(warp, lane);
  warp.write(instruction, lanes, access_.data.data(), 0);
}

void Simulator::access_lane(unsigned lane, std::uint8_t* bytes, isa::Space space) {
  if (access_.operation.opcode == isa::Opcode::LD) return access_.load_lane(lane, bytes);
  if (write_lane(access_, lane, space, bytes)) ++changes_;
}

// A lane's words are not next to each other, so they are gathered, accessed and put back.
void Simulator::access_local(simt::Warp& warp, unsigned lane) {
  const std::uint64_t offset = access_.address[lane];
  const unsigned words = isa::words_of(access_.operation.mods.type);
  const auto word_at = [&](unsigned i) {
    return memory_.at(warp.local_address(lane, (offset / 4 + i) * 4));
  };
  std::array<std::uint8_t, 16> bytes;
  for (unsigned i = 0; i < words; ++i) std::memcpy(&bytes[4 * i], word_at(i), 4);
  access_lane(lane, &bytes[offset % 4], isa::Space::kLocal);
  for (unsigned i = 0; i < words; ++i) std::memcpy(word_at(i), &bytes[4 * i], 4);
}

}  // namespace warpglass::golden
