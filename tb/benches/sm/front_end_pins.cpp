#include "tb/benches/sm/front_end_pins.h"

#include <utility>

namespace warpglass::benches::front_end {

using units::kBitsOf;

Pins::Pins(std::unique_ptr<units::Module> module, const sm_pins::Shape& shape)
    : module_(std::move(module)), schedulers_(shape.schedulers) {
  units::Module& m = *module_;
  const unsigned write_ports = schedulers_ * sm_pins::kWritePorts;
  start_valid_ = m.input("start_valid_i", 1);
  start_ = m.input("start_i", kBitsOf<sm_pins::Start>);
  redirect_valid_ = m.input("redirect_valid_i", 1);
  redirect_ = m.input("redirect_i", kBitsOf<sm_pins::Redirect>);
  resume_ = m.input("resume_i", shape.warps);
  done_ = m.output("warp_done_o", shape.warps);
  memory_full_ = m.input("memory_full_i", 1);
  issued_valid_ = m.output("issued_valid_o", schedulers_);
  issued_ready_ = m.input("issued_ready_i", schedulers_);
  issued_ = m.output("issued_o", schedulers_ * kBitsOf<sm_pins::Issued>);
  retired_valid_ = m.input("retired_valid_i", write_ports);
  retired_ = m.input("retired_i", write_ports * kBitsOf<sm_pins::Retired>);
  read_valid_ = m.output("read_valid_o", 1);
  read_ready_ = m.input("read_ready_i", 1);
  read_ = m.output("read_o", kBitsOf<sm_pins::LineRead>);
  fill_valid_ = m.input("fill_valid_i", 1);
  fill_ = m.input("fill_i", kBitsOf<sm_pins::MemoryId>);
  fill_data_ = m.input("fill_data_i", units::kRowBits);
  events_ = m.output("events_o", 3);
  idle_ = m.output("idle_o", 1);
  m.require_all_inputs_driven();
}

Outputs Pins::settle(const Inputs& inputs) {
  start_valid_.set(inputs.start ? 1 : 0);
  if (inputs.start) units::put(start_, *inputs.start);
  redirect_valid_.set(inputs.redirect ? 1 : 0);
  if (inputs.redirect) units::put(redirect_, *inputs.redirect);
  resume_.set(inputs.resume);
  memory_full_.set(inputs.memory_full ? 1 : 0);
  issued_ready_.set(inputs.issued_ready);
  for (unsigned port = 0; port < retired_valid_.bits(); ++port) {
    const auto& retired = inputs.retired[port];
    retired_valid_.set_field(port, 1, retired ? 1 : 0);
    if (retired) units::put(retired_, *retired, port);
  }
  read_ready_.set(inputs.read_ready ? 1 : 0);
  fill_valid_.set(inputs.fill ? 1 : 0);
  if (inputs.fill) {
    units::put(fill_, inputs.fill->id);
    units::put_row(fill_data_, inputs.fill->data);
  }

  module_->settle();

  Outputs outputs;
  for (unsigned s = 0; s < schedulers_; ++s) {
    if (issued_valid_.field(s, 1) != 0) outputs.issued[s] = units::get<sm_pins::Issued>(issued_, s);
  }
  outputs.done = done_.get();
  if (read_valid_.get() != 0) outputs.read = units::get<sm_pins::LineRead>(read_);
  outputs.icache_miss = events_.field(2, 1) != 0;
  outputs.icache_fill = events_.field(1, 1) != 0;
  outputs.parameter_miss = events_.field(0, 1) != 0;
  outputs.idle = idle_.get() != 0;
  return outputs;
}

}  // namespace warpglass::benches::front_end
