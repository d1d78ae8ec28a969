#include "tb/pins/rtl_dispatch.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <stdexcept>
#include <utility>
#include <vector>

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

// Sets a field that lies within the word at `place`, which need not be aligned.
template <typename Word>
void deposit(std::uint8_t* place, unsigned lowest, unsigned width, Word value) {
  Word word;
  std::memcpy(&word, place, sizeof word);
  word = (word & ~(((Word{1} << width) - 1) << lowest)) | value << lowest;
  std::memcpy(place, &word, sizeof word);
}

// The rest of an SM keeps each instruction's tags with it, from decode to write-back. Here they
// wait beside the pins, so that the SM can name what it releases by its registers.
class RtlDispatch final : public DispatchUnit {
 public:
  RtlDispatch(std::unique_ptr<Module> module, const DispatchShape& shape,
              std::optional<IssueChecker::Policy> check)
      : module_(std::move(module)), shape_(shape), warps_(shape.warps) {
    bind_ports();
    if (check) checker_.emplace(shape, *check);
    for (unsigned warp = 0; warp < shape.warps; ++warp) {
      Warp& state = warps_[warp];
      state.scheduler = warp % shape.schedulers;
      state.slot = warp / shape.schedulers;
      state.bit = state.scheduler * (shape.warps / shape.schedulers) + state.slot;
    }
  }

  // The pins are driven even if the warp has no room: the unit must then take nothing.
  bool decode(unsigned warp, std::span<const isa::Predecoded> instructions, bool is_new) override {
    Warp& state = warps_[warp];
    const bool is_taken = (decode_ready_.get() >> state.bit & 1) != 0;
    if (checker_) checker_->decode(warp, instructions, is_new, is_taken);
    unsigned lane = state.scheduler * shape_.issue_width;
    if ((decode_lanes_ >> lane & 1) != 0) throw std::logic_error("two decodes for one clock");
    decode_slot_.set_field(state.scheduler * pins::kSlotBits, pins::kSlotBits, state.slot);
    launches_ |= unsigned{is_new} << state.scheduler;
    for (const isa::Predecoded& instruction : instructions) {
      drive(lane, instruction);
      if (is_taken) {
        Buffered& place = state.buffer[state.tail++ % kPlaces];
        place.instruction = instruction;
        taken_[lane] = &place;
        taken_lanes_ |= 1U << lane;
      }
      decode_lanes_ |= 1U << lane++;
    }
    return is_taken;
  }

  void release(unsigned warp, const isa::Footprint& footprint, isa::Released what) override {
    Warp& state = warps_[warp];
    const unsigned lanes = shape_.releases_per_clock();
    const unsigned in_use = std::countr_one(release_lanes_ >> state.scheduler * lanes);
    if (in_use >= lanes) throw std::logic_error("too many releases for one clock");
    const unsigned lane = state.scheduler * lanes + in_use;
    const unsigned tag = what == isa::Released::kResult ? state.write_tags[name_of(footprint)]
                                                        : take_read_tag(state, footprint);
    constexpr unsigned kBits = pins::kSlotBits + pins::kTagBits;
    release_.set_field(lane * kBits, kBits, state.slot << pins::kTagBits | tag);
    release_lanes_ |= 1U << lane;
    if (checker_) checker_->release(warp, footprint, what);
  }

  void set_at_barrier(unsigned warp, bool is_waiting) override {
    at_barrier_.set_field(warps_[warp].bit, 1, is_waiting ? 1 : 0);
    if (checker_) checker_->set_at_barrier(warp, is_waiting);
  }

  std::span<const isa::Issue> clock(unsigned stalled_ports) override {
    decode_valid_.set(std::exchange(decode_lanes_, 0));
    release_valid_.set(std::exchange(release_lanes_, 0));
    *bytes(decode_launch_) = std::exchange(launches_, 0);
    *bytes(stalled_ports_) = stalled_ports & ((1U << shape_.ports) - 1);
    module_->tick();

    for (const unsigned lane : isa::each_bit(checked_lanes_)) {
      checked_[lane]->tags = tags_.field(lane * 2 * pins::kTagBits, 2 * pins::kTagBits);
    }
    checked_lanes_ = std::exchange(taken_lanes_, 0);
    for (const unsigned lane : isa::each_bit(checked_lanes_)) checked_[lane] = taken_[lane];
    std::size_t count = 0;
    for (const unsigned lane : isa::each_bit(issue_valid_.get())) issues_[count++] = read(lane);
    const std::span issues(issues_.data(), count);
    idle_ = *bytes(idle_port_) != 0;
    if (checks_waits_) [[unlikely]] {
      const isa::WarpWaits waits = {by_warp(awaits_fetch_), by_warp(awaits_result_),
                                    by_warp(awaits_load_)};
      checker_->clock(stalled_ports, issues, idle_, &waits);
    } else if (checker_) {
      checker_->clock(stalled_ports, issues, idle_);
    }
    return issues;
  }

  bool idle() const override { return idle_; }
  void check_waits() override { checks_waits_ = checker_.has_value(); }

 private:
  static constexpr unsigned kPlaces =
      2 * DispatchShape::kBufferDepth * DispatchShape::kMaxIssueWidth;
  static constexpr unsigned kLanes = DispatchShape::kMaxSchedulers * DispatchShape::kMaxIssueWidth;
  static constexpr unsigned kRegisters = 256;

  struct Buffered {
    isa::Predecoded instruction;
    std::uint16_t tags = 0;  // a tags_t
  };
  struct Warp {
    std::uint8_t scheduler = 0, slot = 0;
    std::uint8_t bit = 0;  // in a port that has one for each scheduler and slot
    std::uint8_t head = 0, tail = 0;
    std::array<Buffered, kPlaces> buffer;
    std::array<std::uint8_t, kRegisters + pins::kPredicates> write_tags{};  // by name_of()
    std::vector<Buffered> readers;
  };

  // No two results in flight have a register or a predicate in common.
  static unsigned name_of(const isa::Footprint& footprint) {
    return footprint.write.count != 0 ? footprint.write.first
                                      : kRegisters + std::countr_zero(footprint.predicates_written);
  }

  static unsigned take_read_tag(Warp& state, const isa::Footprint& footprint) {
    const auto reader = std::ranges::find_if(state.readers, [&](const Buffered& each) {
      return golden::reads_the_same(each.instruction.footprint, footprint);
    });
    if (reader == state.readers.end()) throw std::logic_error("nothing reads these sources late");
    const unsigned tag = reader->tags >> pins::kTagBits;
    state.readers.erase(reader);
    return tag;
  }

  void drive(unsigned lane, const isa::Predecoded& instruction) const {
    const unsigned first = lane * pins::kInstructionBits, end = first + pins::kInstructionBits;
    const unsigned last_word = (end + 7) / 8 - sizeof(std::uint32_t);
    deposit<std::uint64_t>(bytes(decode_) + first / 8, first % 8, pins::kRegistersBits,
                           pins::registers(instruction.footprint));
    deposit<std::uint32_t>(bytes(decode_) + last_word, end - pins::kDemandBits - 8 * last_word,
                           pins::kDemandBits, pins::demand(instruction));
  }

  std::uint64_t by_warp(const Port& port) const {
    std::uint64_t set = 0;
    for (unsigned warp = 0; warp < shape_.warps; ++warp) {
      set |= (port.get() >> warps_[warp].bit & 1) << warp;
    }
    return set;
  }

  void bind_ports() {
    const unsigned schedulers = shape_.schedulers, lanes = schedulers * shape_.issue_width;
    const unsigned releases = schedulers * shape_.releases_per_clock();
    module_->input("round_robin_i", 1).set(shape_.policy == isa::IssuePolicy::kRoundRobin);
    stalled_ports_ = module_->input("stalled_ports_i", shape_.ports);
    decode_valid_ = module_->input("decode_valid_i", lanes);
    decode_slot_ = module_->input("decode_slot_i", schedulers * pins::kSlotBits);
    decode_launch_ = module_->input("decode_launch_i", schedulers);
    decode_ = module_->input("decode_i", lanes * pins::kInstructionBits);
    decode_ready_ = module_->output("decode_ready_o", shape_.warps);
    tags_ = module_->output("tags_o", lanes * 2 * pins::kTagBits);
    release_valid_ = module_->input("release_valid_i", releases);
    release_ = module_->input("release_i", releases * (pins::kSlotBits + pins::kTagBits));
    at_barrier_ = module_->input("at_barrier_i", shape_.warps);
    issue_valid_ = module_->output("issue_valid_o", lanes);
    issue_slot_ = module_->output("issue_slot_o", schedulers * pins::kSlotBits);
    issue_port_ = module_->output("issue_port_o", lanes * DispatchShape::kMaxPorts);
    awaits_fetch_ = module_->output("awaits_fetch_o", shape_.warps);
    awaits_result_ = module_->output("awaits_result_o", shape_.warps);
    awaits_load_ = module_->output("awaits_load_o", shape_.warps);
    idle_port_ = module_->output("idle_o", 1);
    module_->require_all_inputs_driven();
  }

  // Checking or not, this refuses what the SM could not carry out.
  isa::Issue read(unsigned lane) {
    const bool dual = shape_.issue_width == 2;
    const unsigned scheduler = dual ? lane / 2 : lane;
    const unsigned slot = issue_slot_.field(scheduler * pins::kSlotBits, pins::kSlotBits);
    const unsigned warp = slot * shape_.schedulers + scheduler, port = bytes(issue_port_)[lane];
    if (warp >= shape_.warps) {
      throw RtlError("{} issued warp {}, but there are {}", module_->name(), warp, shape_.warps);
    }
    if (dual && lane % 2 == 1 && (issue_valid_.get() >> (lane - 1) & 1) == 0) {
      throw IssueError(warp, "issued its second instruction without its first");
    }
    Warp& state = warps_[warp];
    if (state.head == state.tail) {
      throw IssueError(warp, "issued an instruction that is not in its buffer");
    }
    const Buffered& issued = state.buffer[state.head++ % kPlaces];
    const isa::Predecoded& instruction = issued.instruction;
    if ((port & instruction.ports) == 0 || !std::has_single_bit(port)) {
      throw IssueError(warp, "issued to ports {:#b}, but its instruction needs one of {:#b}", port,
                       instruction.ports);
    }
    if (instruction.footprint.writes_anything()) {
      state.write_tags[name_of(instruction.footprint)] = issued.tags % (1U << pins::kTagBits);
    }
    if (instruction.reads_late) state.readers.push_back(issued);
    return {static_cast<std::uint8_t>(warp), static_cast<std::uint8_t>(std::countr_zero(port))};
  }

  std::unique_ptr<Module> module_;
  DispatchShape shape_;
  Port stalled_ports_, at_barrier_, release_valid_, release_;
  Port decode_valid_, decode_slot_, decode_launch_, decode_, decode_ready_, tags_;
  Port issue_valid_, issue_slot_, issue_port_, idle_port_;
  Port awaits_fetch_, awaits_result_, awaits_load_;

  // For the next clock.
  std::uint32_t decode_lanes_ = 0, taken_lanes_ = 0, launches_ = 0, release_lanes_ = 0;
  std::array<Buffered*, kLanes> taken_{};

  // What the unit is checking. Its tags come with the next clock.
  std::uint32_t checked_lanes_ = 0;
  std::array<Buffered*, kLanes> checked_{};

  bool idle_ = true, checks_waits_ = false;
  std::array<isa::Issue, kLanes> issues_{};
  std::vector<Warp> warps_;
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
  require(shape.exclusive_port >> shape.ports == 0 && std::popcount(shape.exclusive_port) <= 1,
          "has at most one port for exclusive instructions");
  require(shape.write_entries >= 4 && shape.write_entries <= DispatchShape::kMaxWriteEntries,
          "has 4 to 56 write entries in a warp's scoreboard");
  require(within(shape.issue_width, 2), "issues 1 or 2 instructions of a warp at a time");
}

}  // namespace

Design dispatch_design(const DispatchShape& shape) {
  require_possible(shape);
  return {"dispatch_unit",
          {{"Schedulers", shape.schedulers},
           {"Warps", shape.warps},
           {"Ports", shape.ports},
           {"SharedPorts", shape.shared_ports},
           {"ExclusivePort", shape.exclusive_port},
           {"IssueWidth", shape.issue_width},
           {"WriteEntries", shape.write_entries}}};
}

std::unique_ptr<DispatchUnit> make_rtl_dispatch(std::unique_ptr<Module> module,
                                                const DispatchShape& shape,
                                                std::optional<IssueChecker::Policy> check) {
  return std::make_unique<RtlDispatch>(std::move(module), shape, check);
}

}  // namespace warpglass::units
