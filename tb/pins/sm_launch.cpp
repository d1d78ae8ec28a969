#include "tb/pins/sm_launch.h"

#include <algorithm>

namespace warpglass::sm_pins {

Launch launch_of(const Job& job, const simt::Seat& seat) {
  const simt::Grid& grid = *job.grid;
  const simt::Program& program = grid.program;
  const simt::Dim3 block = grid.blocks.at(job.index);
  const std::size_t exchanged = job.exchange != nullptr ? job.exchange->shared.size() : 0;
  const std::uint64_t first_slot = std::uint64_t{seat.sm} * seat.slots;
  return {
      .block_id = {block.x, block.y, block.z},
      .grid_id = std::uint32_t(grid.id),
      .sm_id = seat.sm,
      .sms = seat.sms,
      .block_size = {.z = grid.threads.z, .y = grid.threads.y, .x = grid.threads.x},
      .threads = job.exchange != nullptr ? job.exchange->threads : unsigned(grid.threads.count()),
      .registers = (std::max(program.kernel->registers, 1U) + 1) / 2 * 2,
      .shared_bytes = grid.shared_bytes,
      .exchange_rows = std::uint32_t((exchanged + kLineBytes - 1) / kLineBytes),
      .code = line_at(program.address),
      .instructions = std::uint32_t(program.code.size()),
      .parameters = line_at(grid.bank->address),
      .parameter_bytes = program.parameter_bytes,
      .local_memory = {.base = line_at(grid.local_base + first_slot * grid.local_stride),
                       .warp_lines = std::uint32_t(grid.local_stride / kLineBytes),
                       .bytes = program.kernel->local_bytes,
                       .token_offset = grid.token_offset,
                       .token_bytes = grid.token_bytes},
      .split = job.split,
      .new_grid = false,
      .new_code = job.new_code};
}

}  // namespace warpglass::sm_pins
