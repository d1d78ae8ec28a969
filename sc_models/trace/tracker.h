// The sink that follows each warp through its events, and works out why it waits. It keeps a copy
// of the scoreboard and of the ports' timers, so it is the same for any dispatch unit.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "base/isa/issue.h"
#include "sc_models/trace/observer.h"

namespace warpglass::trace {

class Tracker final : public Sink {
 public:
  Tracker(unsigned sms, const isa::DispatchShape& shape);

  void add(Observer& observer) { observers_.push_back(&observer); }

  // Ends the waits that are under way, so that the observers have heard of every cycle so far.
  void settle();

  Chip* chip() const { return chip_; }  // null while there is none
  Cycle now() const { return now_; }
  Cycle origin() const { return origin_; }                  // the newest chip's cycle 0
  const std::string& failure() const { return failure_; }   // the first; empty if none
  Cycle failure_origin() const { return failure_origin_; }  // of the chip that it stopped
  // Over all the run's chips. Those outside the SMs are the quicker to read.
  Counters counters() const;
  Counters memory_counters() const;
  const Track& track(unsigned sm, unsigned slot) const { return sms_[sm].warps[slot]; }
  const isa::Kernel& kernel(KernelNumber number) const { return *kernels_[number]; }
  // What a resident warp is waiting for. One that is ready counts as kNotSelected.
  Wait waiting(unsigned sm, unsigned slot) const;

  void attach(Chip& chip) override;
  void detach() override;
  void launch(const simt::Launch& launch) override;
  void record(unsigned index, const Events& events) override;
  void reach(Cycle cycle) override;
  void resume(Cycle cycle) override;
  bool single_steps() const override;
  void fail(const std::string& message) override;

 private:
  template <typename Value>
  using ByPort = std::array<Value, isa::DispatchShape::kMaxPorts>;

  struct Scheduler {
    ByPort<Cycle> free_at{};
    ByPort<std::uint32_t> chances{};  // cycles in which it issued while that port was free
  };
  struct Warp : Track {
    unsigned scheduler = 0;
    Cycle told_until = 0;
    bool is_fetching = false;
    unsigned blockers = 0;            // results that `next` waits for
    ByPort<std::uint32_t> chances{};  // its scheduler's, when it became ready
  };
  struct Sm {
    std::vector<Warp> warps;
    std::array<Scheduler, isa::DispatchShape::kMaxSchedulers> schedulers;
  };

  KernelNumber number_of(const std::shared_ptr<const isa::Kernel>& kernel);
  void start(Warp& warp, const Event::Start& details, Cycle cycle);
  void forget_old_launches();
  void tell_transfers(double until);
  void fetch(Sm& sm, Warp& warp, const Event& event);
  void issue(Sm& sm, Warp& warp, const Event& event);
  void book_port(Sm& sm, const Warp& warp, const Event& event, bool is_paired) const;
  void complete(Sm& sm, Warp& warp, const Event& event);
  void wait_until(Warp& warp, Cycle cycle, Stall stall, const simt::Decoded* at,
                  const simt::Decoded* cause = nullptr);
  void end_wait(Warp& warp, Cycle cycle);
  static Wait wait_of(const Warp& warp);

  const isa::DispatchShape shape_;
  std::vector<Observer*> observers_;
  std::vector<Sm> sms_;
  std::vector<std::shared_ptr<const isa::Kernel>> kernels_;
  std::map<std::shared_ptr<const isa::Kernel>, KernelNumber> numbers_;  // of this chip's
  std::map<std::uint64_t, KernelNumber> launches_;                      // this chip's latest
  TransferLog transfers_;
  Chip* chip_ = nullptr;
  Counters earlier_sms_, earlier_memory_;  // of the chips before it
  Cycle origin_ = 0;                       // this chip's cycle 0
  Cycle now_ = 0;
  std::string failure_;
  Cycle failure_origin_ = 0;
};

}  // namespace warpglass::trace
