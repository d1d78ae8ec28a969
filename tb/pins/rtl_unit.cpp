#include "tb/pins/rtl_unit.h"

#include <algorithm>

#include "base/isa/instruction.h"
#include "base/support/errors.h"
#include "tb/pins/lane_ports.h"
#include "tb/pins/tensor_ports.h"

namespace warpglass::units {
namespace {

constexpr unsigned kMaxDepth = 64;

// The ports that every unit has are handled here, and the data ports by `DataPorts`.
template <typename DataPorts>
class RtlUnit final : public ExecutionUnit {
 public:
  RtlUnit(std::unique_ptr<Module> module, const DataPorts& data, unsigned depth)
      : module_(std::move(module)),
        data_(data),
        line_(depth),
        valid_in_(module_->input("valid_i", 1)),
        op_(module_->input("op_i", 8)),
        mods_(module_->input("mods_i", 32)),
        tag_in_(module_->input("tag_i", 8)),
        valid_out_(module_->output("valid_o", 1)),
        tag_out_(module_->output("tag_o", 8)) {
    module_->require_all_inputs_driven();
  }

  unsigned depth() const override { return line_.depth(); }
  unsigned beats(isa::Operation operation) const override { return data_.beats(operation); }
  void start(Job& job) override { line_.start(job, beats(job.operation)); }
  Module* module() override { return module_.get(); }

  Exit clock() override {
    drive(line_.entering());
    module_->tick();
    const Beat& beat = line_.advance();
    if ((valid_out_.get() != 0) != (beat.job != nullptr)) fail(beat);
    if (beat.job == nullptr) return {};
    if (tag_out_.get() != tag_of(line_.left_number())) fail(beat);
    return {beat.job, data_.collect(beat), beat.last()};
  }

 private:
  void drive(const Beat& beat) {
    valid_in_.set(beat.job != nullptr);
    if (beat.job == nullptr) return;
    op_.set(static_cast<std::uint8_t>(beat.job->operation.opcode));
    mods_.set(beat.job->operation.mods.bits());
    tag_in_.set(tag_of(line_.entering_number()));
    data_.drive(beat);
  }

  static std::uint8_t tag_of(unsigned number) { return number; }

  [[noreturn, gnu::cold]] void fail(const Beat& due) const {
    if (due.job == nullptr) {
      throw RtlError(
          "{}: an extra result: valid_o is 1, but valid_i was 0 at its depth, {} clocks ago",
          module_->name(), depth());
    }
    const std::string beat =
        fmt::format("the {} that entered {} clocks ago with tag {}",
                    isa::to_string(due.job->operation), depth(), tag_of(line_.left_number()));
    if (valid_out_.get() == 0) {
      throw RtlError("{}: a missing result: valid_o is 0 for {}", module_->name(), beat);
    }
    throw RtlError("{}: a wrong tag: tag_o is {} for {}", module_->name(), tag_out_.get(), beat);
  }

  std::unique_ptr<Module> module_;
  DataPorts data_;
  BeatLine line_;
  Port valid_in_, op_, mods_, tag_in_, valid_out_, tag_out_;
};

template <unsigned kLanes = isa::kWarpSize>
std::unique_ptr<ExecutionUnit> make_lane_unit(std::unique_ptr<Module> module, isa::Unit unit,
                                              unsigned lanes, unsigned depth) {
  if constexpr (kLanes > 1) {
    if (lanes < kLanes) return make_lane_unit<kLanes / 2>(std::move(module), unit, lanes, depth);
  }
  const LanePorts<kLanes> data(*module, unit);
  return std::make_unique<RtlUnit<LanePorts<kLanes>>>(std::move(module), data, depth);
}

}  // namespace

std::unique_ptr<ExecutionUnit> make_rtl_unit(std::unique_ptr<Module> module, isa::Unit unit,
                                             unsigned lanes, unsigned depth) {
  if (unit != isa::Unit::kTensor) return make_lane_unit(std::move(module), unit, lanes, depth);
  const TensorPorts data(*module, lanes);
  return std::make_unique<RtlUnit<TensorPorts>>(std::move(module), data, depth);
}

Design unit_design(isa::Unit unit, unsigned lanes) {
  return {fmt::format("{}_unit", isa::name(unit)),
          {{unit == isa::Unit::kTensor ? "Cores" : "Lanes", lanes}}};
}

unsigned measure_depth(Module& module, isa::Unit unit) {
  const auto opcodes = isa::all_opcodes();
  const isa::Opcode opcode = std::ranges::find(opcodes, unit, &isa::OpcodeInfo::unit)->opcode;
  const Port valid_in = module.input("valid_i", 1), valid_out = module.output("valid_o", 1);
  module.input("op_i", 8).set(static_cast<std::uint8_t>(opcode));
  for (unsigned clocks = 1; clocks <= kMaxDepth; ++clocks) {
    valid_in.set(clocks == 1);
    try {
      module.tick();
    } catch (const RtlError& error) {
      throw RtlError("{} (at cycle {} of measuring its depth)", error.what(), clocks - 1);
    }
    if (valid_out.get() != 0) return clocks;
  }
  throw RtlError("{}: a missing result: valid_o is still 0 at cycle {}, after one beat at cycle 0",
                 module.name(), kMaxDepth);
}

}  // namespace warpglass::units
