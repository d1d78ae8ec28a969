#include "tb/pins/rtl_dispatch.h"

#include <array>
#include <bit>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "base/isa/lanes.h"
#include "tb/pins/dispatch_pins.h"

namespace warpglass::units {
namespace {

using isa::DispatchShape;
using lockstep::IssueChecker;
using lockstep::IssueError;
namespace pins = dispatch_pins;

// A port whose lanes are whole bytes is an array, at any width.
static_assert(std::endian::native == std::endian::little);
std::uint8_t* bytes(const Port& port) { return reinterpret_cast<std::uint8_t*>(port.words()); }

// Marks as used, and returns, the lowest free one of a scheduler's `count` lanes.
unsigned claim_lane(std::uint32_t& used, unsigned scheduler, unsigned count) {
  const unsigned in_use = std::countr_one(used >> scheduler * count);
  if (in_use >= count) throw std::logic_error("too many offers or releases for one clock");
  const unsigned lane = scheduler * count + in_use;
  used |= 1U << lane;
  return lane;
}

class RtlDispatch final : public DispatchUnit {
 public:
  RtlDispatch(std::unique_ptr<Module> module, const DispatchShape& shape,
              std::optional<IssueChecker::Policy> check)
      : module_(std::move(module)), shape_(shape) {
    bind_ports();
    if (check) checker_.emplace(shape, *check);
    for (unsigned warp = 0; warp < shape.warps; ++warp) {
      warps_[warp].scheduler = warp % shape.schedulers;
      warps_[warp].slot = warp / shape.schedulers;
    }
  }

  void offer(unsigned warp, std::span<const isa::Offer> window, bool is_new) override {
    Warp& state = warps_[warp];
    const unsigned lane = claim_lane(offers_, state.scheduler, DispatchShape::kOffersPerClock);
    new_offers_ |= unsigned{is_new} << lane;
    bytes(offer_slot_)[lane] = state.slot;
    for (unsigned i = 0; i < shape_.issue_width; ++i) {
      static constexpr isa::Offer kAbsent;
      const isa::Offer& offer = i < window.size() ? window[i] : kAbsent;
      const std::size_t index = lane * shape_.issue_width + i;
      const std::uint64_t footprint = pins::footprint(offer.footprint);
      std::memcpy(bytes(offer_footprint_) + index * sizeof footprint, &footprint, sizeof footprint);
      offer_demand_.set_field(index * pins::kDemandBits, pins::kDemandBits, pins::demand(offer));
      state.offered_ports[i] = offer.ports;
    }
    if (checker_) checker_->offer(warp, window, is_new);
  }

  void release(unsigned warp, const isa::Footprint& footprint) override {
    const Warp& state = warps_[warp];
    const unsigned lane = claim_lane(releases_, state.scheduler, shape_.releases_per_clock());
    bytes(release_slot_)[lane] = state.slot;
    release_writes_.set_field(lane * pins::kWritesBits, pins::kWritesBits, pins::writes(footprint));
    if (checker_) checker_->release(warp, footprint);
  }

  std::span<const isa::Issue> clock(unsigned stalled_ports) override {
    offer_valid_.set(std::exchange(offers_, 0));
    offer_new_.set(std::exchange(new_offers_, 0));
    release_valid_.set(std::exchange(releases_, 0));
    *bytes(stalled_ports_) = stalled_ports & ((1U << shape_.ports) - 1);
    module_->tick();

    std::size_t count = 0;
    for (const unsigned lane : isa::each_bit(issue_valid_.get())) issues_[count++] = read(lane);
    const std::span issues(issues_.data(), count);
    for (const isa::Issue issue : issues) warps_[issue.warp].offered_ports = {};
    idle_ = *bytes(idle_port_) != 0;
    if (checker_) checker_->clock(stalled_ports, issues, idle_);
    return issues;
  }

  bool idle() const override { return idle_; }

 private:
  struct Warp {
    std::uint8_t scheduler = 0;
    std::uint8_t slot = 0;
    std::array<std::uint8_t, 2> offered_ports{};  // of each instruction on offer
  };

  void bind_ports() {
    const unsigned offers = shape_.schedulers * DispatchShape::kOffersPerClock;
    const unsigned offered = offers * shape_.issue_width;
    const unsigned releases = shape_.schedulers * shape_.releases_per_clock();
    const unsigned issues = shape_.schedulers * shape_.issue_width;
    module_->input("round_robin_i", 1).set(shape_.policy == isa::IssuePolicy::kRoundRobin);
    stalled_ports_ = module_->input("stalled_ports_i", shape_.ports);
    offer_valid_ = module_->input("offer_valid_i", offers);
    offer_new_ = module_->input("offer_new_i", offers);
    offer_slot_ = module_->input("offer_slot_i", offers * 8);
    offer_footprint_ = module_->input("offer_footprint_i", offered * pins::kFootprintBits);
    offer_demand_ = module_->input("offer_demand_i", offered * pins::kDemandBits);
    release_valid_ = module_->input("release_valid_i", releases);
    release_slot_ = module_->input("release_slot_i", releases * 8);
    release_writes_ = module_->input("release_writes_i", releases * pins::kWritesBits);
    issue_valid_ = module_->output("issue_valid_o", issues);
    issue_slot_ = module_->output("issue_slot_o", shape_.schedulers * 8);
    issue_port_ = module_->output("issue_port_o", issues * 8);
    idle_port_ = module_->output("idle_o", 1);
    module_->require_all_inputs_driven();
  }

  // Checking or not, this refuses what the SM could not carry out.
  isa::Issue read(unsigned lane) const {
    const bool dual = shape_.issue_width == 2;
    const unsigned scheduler = dual ? lane / 2 : lane, i = dual ? lane % 2 : 0;
    const unsigned warp = bytes(issue_slot_)[scheduler] * shape_.schedulers + scheduler;
    const unsigned port = bytes(issue_port_)[lane];
    if (warp >= shape_.warps) {
      throw RtlError("{} issued warp {}, but there are {}", module_->name(), warp, shape_.warps);
    }
    if (i == 1 && (issue_valid_.get() >> (lane - 1) & 1) == 0) {
      throw IssueError(warp, "issued its second instruction without its first");
    }
    const unsigned allowed = warps_[warp].offered_ports[i];
    if (allowed == 0) throw IssueError(warp, "issued an instruction that it has not offered");
    if ((port & allowed) == 0 || (port & (port - 1)) != 0) {
      throw IssueError(warp, "issued to ports {:#b}, but its instruction needs one of {:#b}", port,
                       allowed);
    }
    return {static_cast<std::uint8_t>(warp), static_cast<std::uint8_t>(std::countr_zero(port))};
  }

  std::unique_ptr<Module> module_;
  DispatchShape shape_;
  Port stalled_ports_, offer_valid_, offer_new_, offer_slot_, offer_footprint_, offer_demand_;
  Port release_valid_, release_slot_, release_writes_;
  Port issue_valid_, issue_slot_, issue_port_, idle_port_;

  std::uint32_t offers_ = 0, new_offers_ = 0, releases_ = 0;  // lanes used for the next clock
  bool idle_ = true;
  std::array<isa::Issue, std::size_t{2} * DispatchShape::kMaxSchedulers> issues_{};
  std::array<Warp, DispatchShape::kMaxWarps> warps_;
  std::optional<IssueChecker> checker_;
};

void require_possible(const DispatchShape& shape) {
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw InputError("a dispatch unit {}", rule);
  };
  const auto within = [](unsigned value, unsigned most) { return value >= 1 && value <= most; };
  require(within(shape.schedulers, DispatchShape::kMaxSchedulers), "has 1 to 8 schedulers");
  require(within(shape.warps, DispatchShape::kMaxWarps), "has 1 to 64 warps");
  require(shape.warps % shape.schedulers == 0, "needs the same number of warps for each scheduler");
  require(within(shape.registers, 256) && shape.registers % 4 == 0,
          "tracks 4 to 256 registers a warp, in fours");
  require(within(shape.ports, DispatchShape::kMaxPorts), "has 1 to 8 ports");
  require(shape.shared_ports >> shape.ports == 0, "can share only ports that it has");
  require(within(shape.issue_width, 2), "issues 1 or 2 instructions of a warp at a time");
}

}  // namespace

Design dispatch_design(const DispatchShape& shape) {
  require_possible(shape);
  return {"dispatch_unit",
          {{"Schedulers", shape.schedulers},
           {"Warps", shape.warps},
           {"Registers", shape.registers},
           {"Ports", shape.ports},
           {"SharedPorts", shape.shared_ports},
           {"IssueWidth", shape.issue_width}}};
}

std::unique_ptr<DispatchUnit> make_rtl_dispatch(std::unique_ptr<Module> module,
                                                const DispatchShape& shape,
                                                std::optional<IssueChecker::Policy> check) {
  return std::make_unique<RtlDispatch>(std::move(module), shape, check);
}

}  // namespace warpglass::units
