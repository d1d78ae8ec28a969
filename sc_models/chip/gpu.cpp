#include "sc_models/chip/gpu.h"

#include <algorithm>
#include <ranges>

#include "base/support/parallel.h"
#include "sc_models/chip/drawing.h"
#include "sc_models/graphics/pipeline_module.h"
#include "sc_models/memory/simulation.h"

namespace warpglass::chip {
namespace {

// A large chip's SMs do not fit the host's cache together, so each should run for long once it is
// there. That must end before a reply or a block that is not yet on its way could arrive.
unsigned turn_quanta(const Config& config) {
  constexpr unsigned kTurnsInAQuantum = 8;  // for the threads to share
  const unsigned quantum = config.memory.quantum();
  const unsigned lookahead = std::min(config.memory.l2.latency_cycles - quantum,
                                      config.sm.cycles(config.block_start_cycles) + quantum);
  return std::clamp(config.sms / kTurnsInAQuantum, 1U, lookahead / quantum);
}

}  // namespace

Gpc::Gpc(const sc_core::sc_module_name& name, const sm::Context& context, unsigned index,
         unsigned gpcs, const sc_core::sc_time& period)
    : sc_module(name) {
  for (unsigned sm = index; sm < context.sms; sm += gpcs) {
    sms.push_back(std::make_unique<sm::Sm>(fmt::format("sm{}", sm).c_str(), context, sm, period));
  }
}

Gpu::Gpu(const sc_core::sc_module_name& name, const Config& config, const sm::Context& context,
         unsigned threads, const memory::MemorySystem::DramFactory& make_dram,
         std::function<void(memory::Cycle)> on_tick)
    : sc_module(name),
      period_(memory::period_of(config.sm.hot_mhz) * config.sm.hot_clocks_per_cycle),
      memory_("memory", config.memory, config.sms, make_dram,
              graphics::links_of(config.graphics, config.sms)),
      on_tick_(std::move(on_tick)),
      turn_quanta_(turn_quanta(config)),
      reached_(config.sms),
      taken_(config.sms),
      workers_(std::min({threads, config.sms, usable_cores()}),
               [this](unsigned worker) { run_share(worker); }) {
  for (unsigned gpc = 0; gpc < config.gpcs; ++gpc) {
    gpcs_.push_back(std::make_unique<Gpc>(fmt::format("gpc{}", gpc).c_str(), context, gpc,
                                          config.gpcs, period_));
  }
  for (unsigned sm = 0; sm < config.sms; ++sm) {
    sms_.push_back(gpcs_[sm % config.gpcs]->sms[sm / config.gpcs].get());
    sms_.back()->socket().bind(memory_.socket(sm));
  }
  graphics_ = std::make_unique<graphics::PipelineModule>("graphics", config.graphics, config.memory,
                                                         graphics_shape(config), period_);
  for (unsigned i = 0; i < graphics_->sockets().size(); ++i) {
    graphics_->sockets()[i]->bind(memory_.socket(config.sms + i));
  }
  SC_METHOD(tick);
  sensitive << tick_event_;
  dont_initialize();
}

Gpu::~Gpu() = default;

memory::Cycle Gpu::next_cycle() const {
  return (sc_core::sc_time_stamp().value() + period_.value() - 1) / period_.value();
}

void Gpu::tick_at(memory::Cycle cycle) {
  tick_event_.notify(sc_core::sc_time::from_value(cycle * period_.value()) -
                     sc_core::sc_time_stamp());
}

void Gpu::run_sms(memory::Cycle begin, memory::Cycle end,
                  const std::function<void()>& before_sending) {
  start_sms(begin, end);
  finish_sms();
  if (before_sending) before_sending();
  collect_requests();
  send_requests();
}

void Gpu::start_sms(memory::Cycle begin, memory::Cycle end, memory::Cycle limit) {
  if (sink_ != nullptr && begin != end_) sink_->resume(begin);
  begin_ = begin;
  end_ = end;
  limit_ = limit;
  due_.clear();
  for (unsigned sm = 0; sm < sms_.size(); ++sm) {
    if (reached_[sm] > begin) continue;
    sms_[sm]->open();
    if (sms_[sm]->core().is_due(end)) due_.push_back(sm);
  }
  stepping_ = Stepping::kAlone;
  if (workers_.count() == 1 || due_.size() < 2 || single_steps()) return;
  stepping_ = Stepping::kShared;
  for (const unsigned sm : due_) taken_[sm].clear(std::memory_order_relaxed);
  workers_.start();
}

void Gpu::finish_sms() {
  const Stepping stepping = std::exchange(stepping_, Stepping::kDone);
  if (stepping == Stepping::kDone) return;
  if (stepping == Stepping::kShared) {
    workers_.finish();
  } else if (single_steps()) {
    single_step_sms();
  } else {
    for (const unsigned sm : due_) take_turn(sm);
  }
  if (sink_ != nullptr) pass_events(end_);
}

void Gpu::collect_requests() {
  for (unsigned sm = 0; sm < sms_.size(); ++sm) {
    memory::LinkPort& port = sms_[sm]->port();
    if (is_ahead(sm) ? port.collect_held(end_) : port.collect()) senders_.push_back(&port);
  }
}

void Gpu::send_requests() {
  for (memory::LinkPort* port : senders_) port->send();
  senders_.clear();
}

void Gpu::watch(trace::Sink& sink) {
  sink_ = &sink;
  for (sm::Sm* sm : sms_) sm->core().log().turn_on();
}

void Gpu::log_transfers(trace::TransferLog& log) {
  log.period = double(period_.value());
  memory_.log_to(log);
}

// SMs do not meet within a quantum, so the order in which they step changes nothing.
void Gpu::single_step_sms() {
  for (memory::Cycle cycle = begin_; cycle < end_; ++cycle) {
    if (cycle != begin_) pass_events(cycle);
    for (const unsigned sm : due_) {
      if (!sms_[sm]->core().outbox().error) sms_[sm]->core().run(cycle, cycle + 1);
    }
  }
}

void Gpu::pass_events(memory::Cycle until) {
  for (const unsigned sm : due_) {
    trace::Events& events = sms_[sm]->core().log().events();
    if (events.all.empty()) continue;
    sink_->record(sm, events);
    events.clear();
  }
  sink_->reach(until);
}

// The SMs' turns end in different quanta, so that each quantum has as much work as the next.
void Gpu::take_turn(unsigned sm) {
  const memory::Cycle quantum = end_ - begin_;
  const unsigned quanta = turn_quanta_ - (begin_ / quantum + sm) % turn_quanta_;
  reached_[sm] = sms_[sm]->run(begin_, end_, std::min(begin_ + quanta * quantum, limit_));
}

// An SM stays with one worker, in whose host cache it then is. Worker 0 comes late, from the memory
// system, and takes what the others have not reached.
void Gpu::run_share(unsigned worker) {
  const auto step = [this](unsigned sm) {
    if (!taken_[sm].test_and_set()) take_turn(sm);
  };
  if (worker == 0) {
    std::ranges::for_each(due_ | std::views::reverse, step);
    return;
  }
  for (const unsigned sm : due_) {
    if (sm / turn_quanta_ % (workers_.count() - 1) == worker - 1) step(sm);
  }
}

}  // namespace warpglass::chip
