// The monitor sees a spin however the machine code closes its loop.
#include "sc_models/chip/device.h"
#include "tests/testing.h"

namespace warpglass::chip {
namespace {

struct AbsentHost : simt::Host {
  std::uint64_t serve(const simt::HostCall& /*call*/) override { return 0; }
  void warn(const std::string& /*message*/) override {}
};

TEST_CASE("a loop that a token closes is seen to spin") {
  using enum isa::Opcode;
  const bool breaks = GENERATE(false, true);
  auto kernel = std::make_shared<isa::Kernel>();
  for (const isa::Opcode opcode : {breaks ? PBK : SSY, breaks ? BRK : SYNC, EXIT}) {
    kernel->code.push_back(isa::encode(isa::Instruction{isa::Operation{opcode}}));  // to PC 0
  }
  kernel->lines.resize(kernel->code.size());
  kernel->files = {"test"};
  kernel->registers = 1;

  AbsentHost host;
  const Engine engine = GENERATE(Engine::kModel, Engine::kFunctional);
  const auto device = Device::create({.engine = engine, .max_cycles = 1'000'000}, host);
  device->launch({.kernel = kernel});
  CHECK_THROWS_WITH(device->run({}), testing::mentions("spinning"));
}

}  // namespace
}  // namespace warpglass::chip
