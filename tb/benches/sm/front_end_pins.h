// The pins of front_end, as one struct of inputs and one of outputs for each clock.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "tb/loader/module.h"
#include "tb/pins/sm_shape.h"
#include "tb/pins/sm_types.h"

namespace warpglass::benches::front_end {

inline constexpr unsigned kMaxSchedulers = 8;

using WarpMask = std::uint64_t;

struct Fill {
  sm_pins::MemoryId id;
  isa::Row data;

  bool operator==(const Fill&) const = default;
};

struct Inputs {
  std::optional<sm_pins::Start> start;
  std::optional<sm_pins::Redirect> redirect;
  WarpMask resume = 0;
  bool memory_full = false;
  unsigned issued_ready = 0;  // a bit for each scheduler
  std::array<std::optional<sm_pins::Retired>, std::size_t{kMaxSchedulers} * sm_pins::kWritePorts>
      retired;
  bool read_ready = false;
  std::optional<Fill> fill;

  bool takes_from(unsigned scheduler) const { return (issued_ready >> scheduler & 1) != 0; }
  bool operator==(const Inputs&) const = default;
};

struct Outputs {
  std::array<std::optional<sm_pins::Issued>, kMaxSchedulers> issued;
  WarpMask done = 0;
  std::optional<sm_pins::LineRead> read;
  bool icache_miss = false, icache_fill = false, parameter_miss = false;
  bool idle = false;

  bool operator==(const Outputs&) const = default;
};

class Pins {
 public:
  Pins(std::unique_ptr<units::Module> module, const sm_pins::Shape& shape);

  // A payload that is not valid keeps its last value.
  Outputs settle(const Inputs& inputs);
  void tick() { module_->tick(); }

 private:
  std::unique_ptr<units::Module> module_;
  unsigned schedulers_;
  units::Port start_valid_, start_, redirect_valid_, redirect_, resume_, done_, memory_full_;
  units::Port issued_valid_, issued_ready_, issued_, retired_valid_, retired_;
  units::Port read_valid_, read_ready_, read_, fill_valid_, fill_, fill_data_, events_, idle_;
};

}  // namespace warpglass::benches::front_end
