// Sends one warp's multiply-add through the RTL of a GF100's FP32 unit, and checks it.
#include <fmt/core.h>

#include <bit>

#include "sc_models/chip/config.h"
#include "sc_models/units/library.h"

using namespace warpglass;

int main() {
  const unsigned lanes = chip::load_config("gf100").sm.unit(isa::Unit::kFp32).lanes;
  units::Library library({});
  const auto unit = library.make_unit(isa::Unit::kFp32, lanes, "fp32");

  units::Job job;
  job.operation = isa::Operation{isa::Opcode::FFMA};
  job.widths = isa::widths(job.operation);
  job.active = isa::kAllLanes;
  for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
    job.in.sources[0][0][lane] = std::bit_cast<std::uint32_t>(float(lane));
    job.in.sources[1][0][lane] = std::bit_cast<std::uint32_t>(2.0f);
    job.in.sources[2][0][lane] = std::bit_cast<std::uint32_t>(0.5f);
  }

  unit->start(job);
  unsigned clocks = 1;
  while (!unit->clock().last) ++clocks;
  fmt::print("31 * 2 + 0.5 = {}, after {} clocks\n", std::bit_cast<float>(job.out.d[0][31]),
             clocks);
  return library.check(job) ? 1 : 0;
}
