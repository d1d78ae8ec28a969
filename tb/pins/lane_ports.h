// The data ports of a unit that works lane by lane, and how a beat's lanes get on and off them.
#pragma once

#include <algorithm>
#include <array>
#include <stdexcept>

#include "tb/loader/module.h"
#include "tb/pins/beat_line.h"

namespace warpglass::units {

// The 32-bit words that a lane has on each data port; 0 where the unit has no such port.
struct LaneWords {
  std::array<unsigned, 3> sources;
  unsigned d;
  bool predicates;
};

constexpr LaneWords lane_words(isa::Unit unit) {
  switch (unit) {
    case isa::Unit::kInt32: return {{1, 1, 2}, 2, true};
    case isa::Unit::kFp64: return {{2, 2, 2}, 2, true};
    case isa::Unit::kConvert: return {{2, 0, 0}, 2, false};
    case isa::Unit::kSfu: return {{2, 2, 1}, 1, false};
    case isa::Unit::kFp32:
    case isa::Unit::kFp16: return {{1, 1, 1}, 1, true};
    case isa::Unit::kTensor:
    case isa::Unit::kNone: break;
  }
  throw std::invalid_argument("this unit does not work lane by lane");
}

// With the lane count fixed, each copy compiles to a few vector moves.
template <unsigned kLanes>
class LanePorts {
 public:
  LanePorts(Module& module, isa::Unit unit)
      : words_(lane_words(unit)), active_(module.input("active_i", kLanes)) {
    constexpr std::array kNames = {"a_i", "b_i", "c_i"};
    for (unsigned i = 0; i < kNames.size(); ++i) {
      if (words_.sources[i] == 0) continue;
      sources_[i] = module.input(kNames[i], 32 * words_.sources[i] * kLanes).words();
    }
    d_ = module.output("d_o", 32 * words_.d * kLanes).words();
    if (!words_.predicates) return;
    p_in_ = module.input("p_i", kLanes);
    p_out_ = module.output("p_o", kLanes);
  }

  static unsigned beats(isa::Operation) { return isa::kWarpSize / kLanes; }

  // An operand that the operation does not use keeps whatever was on its port.
  void drive(const Beat& beat) const {
    const Job& job = *beat.job;
    const unsigned first = beat.index * kLanes;
    for (unsigned i = 0; i < sources_.size(); ++i) {
      if (job.widths.sources[i] == 0) continue;
      const isa::RowPair& rows = job.in.sources[i];
      if (words_.sources[i] == 1) {
        copy(&rows[0][first], sources_[i]);
      } else {
        interleave(&rows[0][first], job.widths.sources[i] == 2 ? &rows[1][first] : kZeros.data(),
                   sources_[i]);
      }
    }
    active_.set(job.active >> first & kMask);
    if (words_.predicates) p_in_.set(job.in.p >> first & kMask);
  }

  // Returns the lanes of the job's results that it has completed.
  isa::LaneMask collect(const Beat& beat) const {
    isa::Results& out = beat.job->out;
    const unsigned first = beat.index * kLanes;
    if (words_.d == 1) {
      copy(d_, &out.d[0][first]);
    } else {
      separate(d_, &out.d[0][first], &out.d[1][first]);
    }
    if (words_.predicates) out.p = (out.p & isa::first_lanes(first)) | p_out_.get() << first;
    return kMask << first;
  }

 private:
  using Word = std::uint32_t;
  static constexpr isa::LaneMask kMask = isa::first_lanes(kLanes);
  static constexpr std::array<Word, kLanes> kZeros{};

  static void copy(const Word* from, Word* to) { std::memcpy(to, from, sizeof(Word) * kLanes); }

  static void interleave(const Word* low, const Word* high, Word* __restrict pairs) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      pairs[2 * lane] = low[lane];
      pairs[2 * lane + 1] = high[lane];
    }
  }

  static void separate(const Word* pairs, Word* __restrict low, Word* __restrict high) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      low[lane] = pairs[2 * lane];
      high[lane] = pairs[2 * lane + 1];
    }
  }

  LaneWords words_;
  Port active_, p_in_, p_out_;
  std::array<Word*, 3> sources_{};
  const Word* d_ = nullptr;
};

}  // namespace warpglass::units
