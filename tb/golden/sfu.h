// The special function unit, one lane at a time, on bit patterns. docs/units/sfu.md gives the
// rules and their evidence.
#pragma once

#include <cstdint>

#include "base/isa/operation.h"
#include "tb/golden/sfu_tables.h"

namespace warpglass::golden {

// MUFU of `x`: an FP32 value, or for kRcp64 and kRsqrt64 the high word of an FP64 value.
std::uint32_t sfu_function(const SfuTables& tables, isa::SfuMode mode, std::uint32_t x);

// IPA: a.lo * b.lo + a.hi * b.hi + c, all FP32.
std::uint32_t sfu_plane(std::uint64_t a, std::uint64_t b, std::uint32_t c);

// The quadratic of one row at offset `t`, in units of 2^-shape.point.
std::uint64_t sfu_interpolate(const SfuTableShape& shape, const SfuRow& row, std::uint32_t t);

}  // namespace warpglass::golden
