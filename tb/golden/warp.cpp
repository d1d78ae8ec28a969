#include "tb/golden/warp.h"

#include <algorithm>
#include <cstring>

#include "tb/golden/block.h"

namespace warpglass::simt {
namespace {

// A table, so that the loops over it vectorise.
constexpr isa::Row kLaneBits = [] {
  isa::Row bits{};
  for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) bits[lane] = isa::lane_bit(lane);
  return bits;
}();

void merge(isa::Row& __restrict to, const isa::Row& __restrict from, LaneMask lanes) {
  for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
    const std::uint32_t keep = -std::uint32_t{(lanes & kLaneBits[lane]) == 0};
    to[lane] = (to[lane] & keep) | (from[lane] & ~keep);
  }
}

}  // namespace

void Warp::start(Block& block, const Grid& grid, unsigned index, Seat seat) {
  block_ = &block;
  grid_ = &grid;
  code_ = grid.program.code.data();
  index_ = index;
  seat_ = seat;
  registers_.assign(grid.program.kernel->registers, {});
  predicates_ = {};
  predicates_[isa::kTruePredicate] = isa::kAllLanes;
  rendezvous_.at_collective = 0;
  barrier_votes_ = {};
  issued_ = 0;
  observer_ = &block.observer();
  is_traced_ = false;
  const std::uint64_t threads = grid.threads.count() - index * isa::kWarpSize;
  flow_->start(isa::first_lanes(std::min<std::uint64_t>(threads, isa::kWarpSize)));
}

void Warp::read(const Decoded& instruction, unsigned source, isa::Row* rows) const {
  const isa::Source& from = instruction.sources[source];
  const unsigned width = instruction.widths.sources[source];
  for (unsigned word = 0; word < width; ++word) {
    std::uint32_t uniform = 0;
    switch (from.kind) {
      case isa::Source::Kind::kRegister:
        if (from.index == isa::kZeroRegister) break;
        rows[word] = registers_[from.index + word];
        continue;
      case isa::Source::Kind::kImmediate:
        if (word ==
            (instruction.unit == isa::Unit::kFp64 || (instruction.unit == isa::Unit::kConvert &&
                                                      instruction.mods.from == isa::Type::kF64))) {
          uniform = instruction.immediate;
        }
        break;
      case isa::Source::Kind::kParam:
        std::memcpy(&uniform, &grid_->parameters[instruction.immediate + 4 * word], 4);
        break;
      case isa::Source::Kind::kPredicate:
        for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
          rows[word][lane] = word == 0 && (predicates_[from.index] & kLaneBits[lane]) != 0;
        }
        continue;
    }
    rows[word].fill(uniform);
  }
}

void Warp::read(const Decoded& instruction, isa::Operands& operands) const {
  for (unsigned source = 0; source < 3; ++source) {
    read(instruction, source, operands.sources[source].data());
  }
  operands.p = predicate(instruction.predicate_in);
  if (is_traced_) [[unlikely]]
    observer_->on_operands(*this, instruction, operands);
}

void Warp::write(const Decoded& instruction, LaneMask lanes, const isa::Row* rows,
                 LaneMask predicate) {
  const isa::Footprint::Range range = instruction.footprint.write;
  for (unsigned word = 0; word < range.count; ++word) {
    if (lanes == isa::kAllLanes) {
      registers_[range.first + word] = rows[word];
    } else {
      merge(registers_[range.first + word], rows[word], lanes);
    }
  }
  if (instruction.predicate_out != isa::kTruePredicate) {
    LaneMask& out = predicates_[instruction.predicate_out];
    out = (out & ~lanes) | (predicate & lanes);
  }
}

std::string Warp::who(unsigned lane) const {
  return fmt::format("in kernel {}, block {}, thread {}", grid_->program.kernel->name,
                     to_string(block_->coordinates()), to_string(thread(lane)));
}

std::string Warp::report(const Decoded& instruction, unsigned lane, const std::string& what) const {
  return fmt::format("{}: {}\n  {}", grid_->program.place(instruction), what, who(lane));
}

std::string to_string(Dim3 coordinates) {
  return fmt::format("({},{},{})", coordinates.x, coordinates.y, coordinates.z);
}

}  // namespace warpglass::simt
