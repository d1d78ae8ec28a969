// What a kernel runs on is in device memory, where hardware could fetch it.
#include <algorithm>

#include "sc_models/chip/config.h"
#include "sc_models/chip/device.h"
#include "sc_models/trace/sink.h"
#include "tests/testing.h"

namespace warpglass::chip {
namespace {

// Reads each kernel's code and parameters from memory, as its first warp starts.
struct MemoryReadingSink : trace::Sink, simt::Host {
  std::uint64_t serve(const simt::HostCall& /*call*/) override { return 0; }
  void warn(const std::string& /*message*/) override {}

  void attach(trace::Chip& attached) override { chip = &attached; }
  void detach() override {}
  void launch(const simt::Launch& /*launch*/) override {}
  void reach(trace::Cycle /*cycle*/) override {}
  void record(unsigned sm, const trace::Events& events) override {
    for (const trace::Event::Start& start : events.starts) {
      const simt::Grid& grid = *start.grid;
      code.resize(grid.program.code.size());
      chip->peek(sm, grid.program.address,
                 {reinterpret_cast<std::uint8_t*>(code.data()), code.size() * sizeof(isa::Word)});
      chip->peek(sm, grid.bank->address + isa::kArgumentsOffset, {&arguments.emplace_back(), 1});
      banks.push_back(grid.bank->address);
    }
  }

  trace::Chip* chip = nullptr;
  std::vector<isa::Word> code;
  std::vector<std::uint8_t> arguments;
  std::vector<std::uint64_t> banks;
};

TEST_CASE("a kernel's whole code and its parameters lie in device memory") {
  auto kernel = std::make_shared<isa::Kernel>();
  for (std::uint32_t i = 0; i < 100; ++i) {
    isa::Instruction instruction{isa::Operation{i < 99 ? isa::Opcode::NOP : isa::Opcode::EXIT}};
    instruction.immediate = i;
    kernel->code.push_back(isa::encode(instruction));
  }
  kernel->lines.resize(kernel->code.size());
  kernel->files = {"test"};
  kernel->arguments = {{0, 1}};
  kernel->registers = 1;

  for (const std::string& gpu : preset_names()) {
    CAPTURE(gpu);
    MemoryReadingSink sink;
    const auto device = Device::create({.gpu = gpu, .engine = Engine::kModel, .sink = &sink}, sink);
    device->launch({.kernel = kernel, .arguments = {7}});
    device->launch({.kernel = kernel, .arguments = {8}});
    device->run({});
    device->run({});
    device->launch({.kernel = kernel, .arguments = {9}});
    device->run({});
    CHECK(sink.code == kernel->code);
    std::ranges::sort(sink.arguments);
    CHECK(sink.arguments == std::vector<std::uint8_t>{7, 8, 9});
    CHECK(sink.banks.at(0) != sink.banks.at(1));
    CHECK((sink.banks.at(2) == sink.banks.at(0) || sink.banks.at(2) == sink.banks.at(1)));
  }
}

TEST_CASE("later launches, and kernels with a few more tokens, take no more device memory") {
  MemoryReadingSink host;
  const auto device = Device::create({.engine = Engine::kFunctional}, host);
  const auto recursive_kernel = [](unsigned tokens) {
    isa::Kernel kernel{.code = {isa::encode(isa::Instruction{isa::Operation{isa::Opcode::EXIT}})}};
    kernel.lines.resize(1);
    kernel.files = {"test"};
    kernel.registers = 1;
    kernel.local_bytes = kernel.stack_bytes = 16 << 10;
    kernel.stack_tokens = tokens;
    return std::make_shared<isa::Kernel>(kernel);
  };
  const auto first = recursive_kernel(32);
  device->launch({.kernel = first});
  const std::uint64_t free_bytes = device->free_bytes();
  for (int i = 0; i < 100; ++i) device->launch({.kernel = first});
  CHECK(device->free_bytes() == free_bytes);
  device->launch({.kernel = recursive_kernel(200)});
  CHECK(device->free_bytes() == free_bytes - sizeof(isa::Word));
}

}  // namespace
}  // namespace warpglass::chip
