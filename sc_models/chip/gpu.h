// The chip as SystemC modules: GPCs of SMs and the graphics pipeline, joined by TLM sockets to the
// memory system.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "sc_models/chip/config.h"
#include "sc_models/chip/workers.h"
#include "sc_models/memory/memory_system.h"
#include "sc_models/sm/sm.h"
#include "sc_models/trace/sink.h"

namespace warpglass::graphics {
class PipelineModule;
}

namespace warpglass::chip {

// A graphics processing cluster. Of n, cluster g holds SMs g, g + n, g + 2n and so on, so blocks
// that are dealt to the SMs in order go round the clusters.
class Gpc : public sc_core::sc_module {
 public:
  Gpc(const sc_core::sc_module_name& name, const sm::Context& context, unsigned index,
      unsigned gpcs, const sc_core::sc_time& period);

  std::vector<std::unique_ptr<sm::Sm>> sms;
};

class Gpu : public sc_core::sc_module {
 public:
  // `on_tick` runs at the start of each cycle that was asked for with tick_at(), and must not
  // throw.
  Gpu(const sc_core::sc_module_name& name, const Config& config, const sm::Context& context,
      unsigned threads, const memory::MemorySystem::DramFactory& make_dram,
      std::function<void(memory::Cycle)> on_tick);
  ~Gpu() override;

  graphics::PipelineModule& graphics() const { return *graphics_; }
  memory::MemorySystem& memory() { return memory_; }
  const memory::MemorySystem& memory() const { return memory_; }
  const std::vector<sm::Sm*>& sms() const { return sms_; }

  memory::Cycle this_cycle() const { return sc_core::sc_time_stamp().value() / period_.value(); }
  // The first scheduler clock that has not yet begun.
  memory::Cycle next_cycle() const;
  // Of two requests, the earlier holds.
  void tick_at(memory::Cycle cycle);

  // Steps every SM that has something to do through these cycles, of which the first is now.
  // `before_sending` comes before their requests leave, and may change any SM's.
  void run_sms(memory::Cycle begin, memory::Cycle end,
               const std::function<void()>& before_sending = {});

  // The same in parts. What the SMs ask for in one quantum reaches the crossbar only in the next,
  // so the memory system can run from start_sms() to finish_sms(), and send_requests() too. Nothing
  // else may touch an SM in that time.
  //
  // An SM may go on past `end`, though not past `limit`, as far as nothing new could reach it. The
  // chip then gets its requests and its outbox only when their quantum has come.
  void start_sms(memory::Cycle begin, memory::Cycle end, memory::Cycle limit = 0);
  void finish_sms();
  void collect_requests();
  void send_requests();
  // Whether the SM has gone past the last quantum that was started.
  bool is_ahead(unsigned sm) const { return reached_[sm] > end_; }

  // From now on, the sink is told what the SMs did.
  void watch(trace::Sink& sink);
  void log_transfers(trace::TransferLog& log);

 private:
  SC_HAS_PROCESS(Gpu);
  void tick() { on_tick_(next_cycle()); }

  void take_turn(unsigned sm);
  void run_share(unsigned worker);
  bool single_steps() const { return sink_ != nullptr && sink_->single_steps(); }
  void single_step_sms();
  void pass_events(memory::Cycle until);

  const sc_core::sc_time period_;
  memory::MemorySystem memory_;
  std::vector<std::unique_ptr<Gpc>> gpcs_;
  std::vector<sm::Sm*> sms_;
  std::unique_ptr<graphics::PipelineModule> graphics_;
  std::function<void(memory::Cycle)> on_tick_;
  sc_core::sc_event tick_event_;
  trace::Sink* sink_ = nullptr;

  const unsigned turn_quanta_;           // the most that an SM runs at a time
  memory::Cycle begin_ = 0, end_ = 0;    // the quantum that is being run
  memory::Cycle limit_ = 0;              // to running ahead of it
  std::vector<memory::Cycle> reached_;   // by SM
  std::vector<unsigned> due_;            // the SMs with something to do in it
  std::vector<std::atomic_flag> taken_;  // by SM: a thread has begun to step it
  enum class Stepping { kDone, kAlone, kShared } stepping_ = Stepping::kDone;
  std::vector<memory::LinkPort*> senders_;
  Workers workers_;
};

}  // namespace warpglass::chip
