#include "tb/benches/sm/whole/device_image.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "tb/benches/sm/whole/sm_limits.h"
#include "tb/golden/simulator.h"

namespace warpglass::benches {
namespace {

// Of a thread's local memory: its own bytes, and then its share of its warp's spilled tokens.
unsigned frame_bytes(const isa::Kernel& kernel) { return (kernel.local_bytes + 15) / 16 * 16; }
unsigned token_bytes(const isa::Kernel& kernel) {
  constexpr unsigned kTokensInRow = isa::kWarpSize / simt::TokenTransfer::kWordsPerToken;
  return (kernel.stack_tokens / kTokensInRow + 1) * sizeof(std::uint32_t);
}

struct SilentHost : simt::Host {
  std::uint64_t serve(const simt::HostCall& /*call*/) override { return 0; }
  void warn(const std::string& /*message*/) override {}
};

}  // namespace

DeviceImage::DeviceImage(const Assembly& program, const sm_pins::Shape& shape)
    : name_(program.name),
      warps_(shape.warps),
      listings_(sass::kernels_to_run(program.text, program.name, target_of(shape))) {
  const auto allocate_buffer = [&](const sass::Variable& buffer) {
    return isa::kGlobalWindow + allocate(buffer.bytes(), buffer.space, "buffer " + buffer.name);
  };
  const auto write = [&](isa::Address address, std::span<const std::uint8_t> bytes) {
    memory_.write(address - isa::kGlobalWindow, bytes);
  };
  std::uint64_t code_bytes = 0, parameter_bytes = 0, local_bytes = 0;
  for (const sass::Listing& listing : listings_) {
    require_fit(listing, shape);
    loaded_.push_back(sass::load(listing, allocate_buffer, write));
    const simt::Program& code = programs_.emplace_back(loaded_.back().launch.kernel);
    code_bytes = std::max(code_bytes, code.code.size() * sizeof(isa::Word));
    parameter_bytes = std::max<std::uint64_t>(parameter_bytes, code.parameter_bytes);
    local_bytes = std::max<std::uint64_t>(
        local_bytes, frame_bytes(listing.kernel) + token_bytes(listing.kernel));
  }
  while (places_.size() < listings_.size()) {
    places_.push_back({allocate(code_bytes, isa::Space::kLocal, "code"),
                       allocate(parameter_bytes, isa::Space::kLocal, "parameters")});
  }
  local_stride_ = local_bytes * isa::kWarpSize;
  local_base_ = allocate(local_stride_ * shape.warps, isa::Space::kLocal, "local memory");
}

std::uint64_t DeviceImage::allocate(std::uint64_t bytes, isa::Space space,
                                    const std::string& what) {
  if (const auto start = allocations_.allocate(bytes, space, what)) return *start;
  throw InputError("{}: the bench has no room for the {} bytes of its {}", name_, bytes, what);
}

const simt::Grid& DeviceImage::place(std::size_t kernel, std::size_t where) {
  simt::Program& program = programs_[kernel];
  const std::vector<isa::Word>& code = program.kernel->code;
  program.address = places_[where].code;
  memory_.write(program.address, {reinterpret_cast<const std::uint8_t*>(code.data()),
                                  code.size() * sizeof(isa::Word)});

  const auto read_constant = [&](std::uint32_t address) {
    std::uint32_t word = 0;
    memory_.read(address % kBytes / sizeof word * sizeof word,
                 {reinterpret_cast<std::uint8_t*>(&word), sizeof word});
    return word;
  };
  simt::Grid& grid =
      grids_.emplace_back(grids_.size(), program, loaded_[kernel].launch, read_constant);
  grid.bank = std::make_shared<simt::ParameterBank>(
      simt::ParameterBank{places_[where].parameters, grid.parameters.size()});
  memory_.write(grid.bank->address, grid.parameters);
  grid.local_base = local_base_;
  grid.local_stride = local_stride_;
  grid.token_offset = frame_bytes(*program.kernel);
  grid.token_bytes = token_bytes(*program.kernel);
  return grid;
}

bool DeviceImage::run_on_golden(std::uint64_t instructions) {
  static const golden::Datapaths datapaths;
  SilentHost host;
  golden::Simulator simulator(datapaths, allocations_, memory_, host, 1000);
  simt::Block block(isa::Divergence::kStack);
  for (std::size_t kernel = 0; kernel < kernels(); ++kernel) {
    const simt::Grid& grid = place(kernel, 0);
    for (std::uint64_t index = 0; index < grid.blocks.count(); ++index) {
      block.start(grid, index, {0, 1, 0, warps_}, ~std::uint64_t{0});
      while (!block.has_exited()) {
        const std::uint64_t before = simulator.instructions();
        if (before >= instructions) return false;
        simulator.run(block, instructions - before);
        if (simulator.instructions() != before) continue;
        throw simt::Fault(simt::FaultKind::kDeadlock,
                          fmt::format("{}:{}: deadlock: every warp of a block waits at a barrier",
                                      name_, listings_[kernel].line));
      }
    }
  }
  return true;
}

}  // namespace warpglass::benches
