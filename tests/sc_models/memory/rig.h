// A memory system with load/store units in place of SMs, stepped by quanta as the chip does.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>

#include "sc_models/memory/link_port.h"
#include "sc_models/memory/memory_system.h"
#include "sc_models/memory/simulation.h"
#include "sc_models/sm/load_store_unit.h"
#include "tests/testing.h"

namespace warpglass::testing {

class Rig {
 public:
  struct Sm {
    Sm(unsigned index, const memory::Config& config, const sc_core::sc_time& period)
        : port(("port" + std::to_string(index)).c_str(), config, period),
          lsu(config, 1, port.link()) {}

    memory::LinkPort port;
    memory::LoadStoreUnit lsu;
  };
  // One SM's part of a cycle. True once it has nothing more to do.
  using Step = std::function<bool(unsigned sm, memory::LoadStoreUnit&, memory::Cycle)>;

  // The scheduler clock is the core clock.
  Rig(const memory::Config& config, unsigned sms,
      const memory::MemorySystem::DramFactory& make_dram = {})
      : quantum_(config.quantum()),
        period_(memory::period_of(config.core_mhz)),
        memory_("memory", config, sms, make_dram) {
    for (unsigned i = 0; i < sms; ++i) {
      Sm& sm = sms_.emplace_back(i, config, period_);
      sm.port.socket.bind(memory_.socket(i));
    }
  }

  memory::MemorySystem& memory() { return memory_; }
  memory::LoadStoreUnit& lsu(unsigned sm) { return sms_[sm].lsu; }
  memory::Cycle now() const { return now_; }

  // Runs whole quanta until every SM is done. The units are clocked only when they ask to be.
  void run(const Step& step) {
    const memory::Cycle limit = now_ + 3'000'000;
    for (bool done = false; !done; now_ += quantum_) {
      if (now_ > limit) throw std::runtime_error("deadlock");
      done = true;
      for (unsigned i = 0; i < sms_.size(); ++i) done &= step_quantum(i, step);
      sc_core::sc_start(sc_core::sc_time::from_value(period_.value() * quantum_));
    }
  }

  // Runs one transaction and waits until it is visible. Returns the cycles until it finished.
  memory::Cycle execute(memory::Transaction& transaction, unsigned on_sm = 0) {
    const memory::Cycle start = now_;
    memory::Cycle end = 0;
    run([&](unsigned sm, memory::LoadStoreUnit& unit, memory::Cycle now) {
      if (sm != on_sm) return true;
      if (now == start) unit.submit(transaction, now);
      if (unit.finished(now) != nullptr) end = now;
      return end != 0 && unit.drained(transaction.warp, isa::FenceMode::kDevice);
    });
    return end - start;
  }

  std::uint64_t counter(const std::string& name) const {
    trace::Counters counters;
    memory_.report(counters);
    for (const Sm& sm : sms_) sm.lsu.report(counters);
    return counters.at(name);
  }

 private:
  bool step_quantum(unsigned index, const Step& step) {
    Sm& sm = sms_[index];
    sm.port.deliver();
    bool done = false;
    for (memory::Cycle now = now_; now < now_ + quantum_; ++now) {
      if (now > 0 && sm.lsu.next_event(now - 1) == now) sm.lsu.clock(now);
      done = step(index, sm.lsu, now);
    }
    sm.port.drain();
    return done;
  }

  memory::Simulation simulation_;
  unsigned quantum_;
  sc_core::sc_time period_;
  memory::MemorySystem memory_;
  std::deque<Sm> sms_;
  memory::Cycle now_ = 0;
};

}  // namespace warpglass::testing
