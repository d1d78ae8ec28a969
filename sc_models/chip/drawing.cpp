// The part of a device that draws, on every engine. Each of a draw's shaders is loaded as a kernel,
// whose blocks the graphics pipeline starts in place of the GigaThread engine.
#include "sc_models/chip/drawing.h"

#include "sc_models/chip/driver.h"
#include "sc_models/graphics/check.h"

namespace warpglass::chip {

graphics::ChipShape graphics_shape(const Config& config) {
  return {
      config.sms,
      config.gpcs,
      {config.sm.warps, config.registers, config.register_unit, max_shared_bytes(config, true)}};
}

void add_shared_loads(graphics::Report& report, const Config& config, const trace::Counters& before,
                      const trace::Counters& after, std::uint64_t dram_clocks) {
  const auto count = [&](const std::string& name) {
    const auto now = after.find(name), then = before.find(name);
    return (now == after.end() ? 0 : now->second) - (then == before.end() ? 0 : then->second);
  };
  const sm::Config& sm = config.sm;
  const memory::Config& memory = config.memory;
  const std::uint64_t hot_clocks = report.cycles * config.sms;  // of all the SMs
  report.stages.push_back({"cores", count("sm.core_beats"), hot_clocks * sm.schedulers});
  if (after.contains("sm.int_beats")) {
    report.stages.push_back({"integer units", count("sm.int_beats"), hot_clocks * sm.schedulers});
  }
  report.stages.insert(
      report.stages.end(),
      {{"SFUs", count("sm.sfu_beats"), hot_clocks * (sm.sfu_shared ? 1 : sm.schedulers)},
       {"shared memory", count("shared.passes") * memory.shared.pass_clocks, hot_clocks},
       {"texture units", count("texture.busy_cycles"), hot_clocks / sm.hot_clocks_per_cycle},
       {"L2", std::max(count("crossbar.request_flits"), count("crossbar.response_flits")),
        report.rop_clocks * memory.l2.slices},
       {"DRAM",
        (count("dram.read_bytes") + count("dram.write_bytes")) / memory.dram.bytes_per_clock(),
        dram_clocks}});
}

// A device that only passes compute work on to another has no graphics pipeline.
graphics::Report Device::clear(const graphics::Clear& /*command*/) {
  throw InputError("this device cannot draw");
}
graphics::Report Device::draw(const graphics::Draw& /*command*/) {
  throw InputError("this device cannot draw");
}
graphics::Report Device::resolve(const graphics::Resolve& /*command*/) {
  throw InputError("this device cannot draw");
}

graphics::Report Driver::clear(const graphics::Clear& command) {
  graphics::check(command, allocations_);
  begin_drawing().start(command);
  return run_pipeline();
}

graphics::Report Driver::resolve(const graphics::Resolve& command) {
  graphics::check(command, allocations_);
  begin_drawing().start(command);
  return run_pipeline();
}

graphics::Report Driver::draw(const graphics::Draw& command) {
  graphics::check(command, allocations_);
  const graphics::DrawState state(command, graphics_shape(config_).sm);
  graphics::Pipeline& drawn_by = begin_drawing();
  for (unsigned stage = 0; stage < state.shapes.size(); ++stage) {
    const std::optional<graphics::BlockShape>& shape = state.shapes[stage];
    if (!shape) continue;
    simt::Grid& grid =
        shader_grids_[stage].emplace(load({.kernel = shape->shader().kernel,
                                           .block = {isa::kWarpSize},
                                           .dynamic_shared_bytes = shape->shared_bytes(),
                                           .arguments = shape->bound->constants,
                                           .large_shared = true}));
    grid.checks = {};  // they know nothing of what fixed-function hardware writes
    prepare_launch(grid.program);
  }
  drawn_by.start(state);
  return run_pipeline();
}

graphics::Pipeline& Driver::begin_drawing() {
  if (!giga_thread_.idle()) throw InputError("the device cannot draw while kernels are running");
  has_drawn_ = true;
  allocations_.mark_all_written();  // what the pipeline writes is not recorded
  return pipeline();
}

void Driver::note_write(isa::Address address, std::uint64_t bytes) {
  if (has_drawn_) pipeline().forget(address, bytes);
}

const simt::Grid& Driver::grid_of(const graphics::ShaderWarp& warp) const {
  return *shader_grids_.at(static_cast<unsigned>(warp.stage()));
}

void Driver::retire_shader(simt::Exchange& exchange, const simt::Work& work) {
  pipeline().warp_has_exited(exchange, work.warp_instructions);
  giga_thread_.count_shader(work);
}

}  // namespace warpglass::chip
