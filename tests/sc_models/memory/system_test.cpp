// The whole memory system, driven through load/store units.
#include <tlm_utils/simple_target_socket.h>

#include <random>

#include "sc_models/memory/protocol.h"
#include "sc_models/memory/protocol_checker.h"
#include "tests/sc_models/memory/traffic.h"

namespace warpglass::memory {
namespace {

using isa::Opcode;
using isa::Space;
using isa::Type;
using testing::memory_config;
using testing::Rig;
using testing::strided;
using testing::Traffic;
using testing::transaction;

const testing::Overrides kTiny = {{"l1.size_kb", "1"},
                                  {"l1.includes_shared", "false"},
                                  {"l1.ways", "2"},
                                  {"l1.misses", "2"},
                                  {"constant.size_kb", "1"},
                                  {"constant.misses", "1"},
                                  {"icache.size_kb", "1"},
                                  {"crossbar.credits", "6"},
                                  {"crossbar.queue_entries", "1"},
                                  {"l2.slices", "4"},
                                  {"l2.slice_kb", "1"},
                                  {"l2.ways", "2"},
                                  {"l2.misses", "3"},
                                  {"l2.write_backs", "1"},
                                  {"l2.latency_cycles", "32"},
                                  {"dram.channels", "2"},
                                  {"dram.queue_entries", "2"},
                                  {"dram.latency_clocks", "3"}};

void run_traffic(const Config& config, unsigned sms, unsigned seed, unsigned accesses,
                 const MemorySystem::DramFactory& make_dram = {}) {
  Rig rig(config, sms, make_dram);
  Traffic traffic(rig, sms, seed);
  for (unsigned kernel = 0; kernel < 3; ++kernel) traffic.run_kernel(accesses);
}

Transaction words(Opcode opcode, std::uint64_t address, std::uint32_t value = 0,
                  Space space = Space::kGlobal) {
  Transaction made = transaction(opcode, Type::kU32, space, strided(address, 4));
  made.access.data[0].fill(value);
  return made;
}

Cycle time_of(Rig& rig, Transaction made, unsigned sm = 0) { return rig.execute(made, sm); }

std::uint32_t load(Rig& rig, std::uint64_t address, unsigned sm = 0) {
  Transaction made = words(Opcode::LD, address);
  rig.execute(made, sm);
  return made.access.data[0][0];
}

// Every SM takes its share of `lines` consecutive lines, as fast as it can. Returns bytes a cycle.
double stream(Rig& rig, unsigned sms, unsigned lines, Opcode opcode) {
  const Cycle start = rig.now();
  Pool<Transaction> pool;
  std::vector<unsigned> sent(sms);
  const Transaction model = words(opcode, 0);
  rig.run([&](unsigned sm, LoadStoreUnit& lsu, Cycle now) {
    while (Transaction* done = lsu.finished(now)) pool.give_back(*done);
    const unsigned line = sent[sm] * sms + sm;
    if (line < lines && !lsu.full()) {
      Transaction& next = pool.take() = model;
      for (std::uint64_t& address : next.access.address) address += line * kLineBytes;
      lsu.submit(next, now);
      ++sent[sm];
    }
    return line >= lines && pool.in_use() == 0 && lsu.drained(0, isa::FenceMode::kDevice);
  });
  return static_cast<double>(lines) * kLineBytes / static_cast<double>(rig.now() - start);
}

// A memory that answers each request at once, in whatever way it is told.
struct ScriptedDram : sc_core::sc_module {
  using Script = std::function<tlm::tlm_sync_enum(Payload&, tlm::tlm_phase&, sc_core::sc_time&)>;

  ScriptedDram(const sc_core::sc_module_name& name, tlm::tlm_initiator_socket<>& from,
               Script answer)
      : sc_module(name), script(std::move(answer)) {
    socket.register_nb_transport_fw(this, &ScriptedDram::nb_transport_fw);
    from.bind(socket);
  }
  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) {
    return script(payload, phase, delay);
  }

  tlm_utils::simple_target_socket<ScriptedDram> socket{"socket"};
  Script script;
};

// Another author's memory. It completes some requests at once, and the rest late and out of order.
struct ShufflingDram : sc_core::sc_module {
  ShufflingDram(const sc_core::sc_module_name& name, tlm::tlm_initiator_socket<>& from)
      : sc_module(name) {
    socket.register_nb_transport_fw(this, &ShufflingDram::nb_transport_fw);
    socket.register_b_transport(this, &ShufflingDram::b_transport);
    socket.register_transport_dbg(this, &ShufflingDram::access);
    from.bind(socket);
  }

  unsigned access(Payload& payload) {
    for (unsigned i = 0; i < payload.get_data_length(); ++i) {
      if (payload.get_byte_enable_ptr() != nullptr && payload.get_byte_enable_ptr()[i] == 0)
        continue;
      std::uint8_t &cell = cells.at(payload.get_address() + i), &data = payload.get_data_ptr()[i];
      payload.is_read() ? data = cell : cell = data;
    }
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    return payload.get_data_length();
  }
  void b_transport(Payload& payload, sc_core::sc_time&) { access(payload); }
  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) {
    if (random() % 2 == 0) {
      access(payload);
      return tlm::TLM_COMPLETED;
    }
    late.push(time_after(delay) + random() % 300 * period_of(1000).value(), &payload);
    alarm.set(late.next_time());
    phase = tlm::END_REQ;
    return tlm::TLM_UPDATED;
  }
  void answer() {
    Payload& payload = *late.pop();
    access(payload);
    tlm::tlm_phase phase = tlm::BEGIN_RESP;
    sc_core::sc_time delay;
    socket->nb_transport_bw(payload, phase, delay);
    alarm.set(late.next_time());
  }

  tlm_utils::simple_target_socket<ShufflingDram> socket{"socket"};
  Alarm alarm{"alarm", [this] { answer(); }};
  std::vector<std::uint8_t> cells = std::vector<std::uint8_t>(1 << 16);
  std::mt19937 random;
  TimedQueue<Payload*> late;
};

TEST_CASE("random traffic agrees with a flat memory on each preset") {
  const std::string preset = GENERATE("gt200", "gf100", "gp100", "gv100");
  INFO(preset);
  run_traffic(memory_config(preset), 1, 1, 300);
  run_traffic(memory_config(preset), 4, 2, 100);
}

TEST_CASE("random traffic agrees with a flat memory through tiny caches and queues") {
  const std::string preset = GENERATE("gt200", "gf100", "gp100", "gv100");
  INFO(preset);
  run_traffic(memory_config(preset, kTiny), 3, 3, 80);
}

TEST_CASE("in the tests a protocol checker sits before every target socket") {
  const Config config = memory_config("gf100");
  Rig rig(config, 3);
  const auto checkers = std::ranges::count_if(rig.memory().get_child_objects(), [](auto* child) {
    return dynamic_cast<ProtocolChecker*>(child) != nullptr;
  });
  CHECK(checkers == 3 + config.l2.slices + config.dram.channels);
}

TEST_CASE("the protocol checker names the rule that a target breaks") {
  using Phase = tlm::tlm_phase;
  using Delay = sc_core::sc_time;
  const auto fault = [](const ScriptedDram::Script& script) -> std::string {
    Rig rig(memory_config("gf100"), 1, [&](const char* name, std::uint64_t, auto& from) {
      return std::make_unique<ScriptedDram>(name, from, script);
    });
    try {
      load(rig, 0);
    } catch (const sc_core::sc_report& report) {
      return report.get_msg();
    }
    return "";
  };
  const auto complete = [](Payload& payload, Phase&, Delay&) {
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    return tlm::TLM_COMPLETED;
  };
  CHECK(fault(complete).empty());
  CHECK_THAT(fault([](Payload&, Phase&, Delay&) { return tlm::TLM_COMPLETED; }),
             testing::mentions("set no response status"));
  CHECK_THAT(fault([](Payload&, Phase&, Delay&) { return tlm::TLM_UPDATED; }),
             testing::mentions("out of turn"));
  CHECK_THAT(fault([](Payload&, Phase& phase, Delay&) {
               phase = tlm::END_REQ;
               return tlm::TLM_ACCEPTED;
             }),
             testing::mentions("TLM_ACCEPTED came with a new phase"));
  CHECK_THAT(fault([&](Payload& payload, Phase& phase, Delay& delay) {
               payload.set_data_length(4);
               return complete(payload, phase, delay);
             }),
             testing::mentions("the target changed"));
  CHECK_THAT(fault([&](Payload& payload, Phase& phase, Delay& delay) {
               delay = sc_core::SC_ZERO_TIME;
               return complete(payload, phase, delay);
             }),
             testing::mentions("back in time"));
}

TEST_CASE("any standard target can stand in for the DRAM") {
  run_traffic(memory_config(GENERATE("gt200", "gv100"), kTiny), 3, 4, 80,
              [](const char* name, std::uint64_t, auto& from) {
                return std::make_unique<ShufflingDram>(name, from);
              });
}

TEST_CASE("random legal configurations neither deadlock nor lose a byte") {
  const std::map<std::string, std::vector<std::string>> choices = {
      {"l1.size_kb", {"0", "1", "3"}},
      {"l1.ways", {"1", "5", "64"}},
      {"l1.misses", {"1", "64"}},
      {"l1.stores", {"evict", "read_only", "update", "allocate"}},
      {"l1.lines_per_pass", {"1", "4"}},
      {"l2.writes", {"write_back", "write_through", "write_around"}},
      {"l2.fill_bytes", {"32", "64", "128"}},
      {"tlb.page_kb", {"4", "2048"}},
      {"tlb.sm_entries", {"1", "4"}},
      {"tlb.entries", {"1", "64"}},
      {"tlb.walk_clocks", {"0", "90"}},
      {"dram.refresh", {"none", "all_banks", "one_bank"}},
      {"dram.timing.refi", {"400", "3000"}},
      {"l1.coalescing", {"segments", "lines", "sectors"}},
      {"l1.replacement", {"lru", "fifo", "random"}},
      {"l1.queue_entries", {"1", "8"}},
      {"crossbar.quantum_cycles", {"1", "7", "16"}},
      {"crossbar.credits", {"1", "100"}},
      {"crossbar.sms_per_port", {"1", "2"}},
      {"crossbar.port_bytes", {"8", "128"}},
      {"crossbar.queue_entries", {"1", "32"}},
      {"l2.slices", {"2", "6"}},
      {"l2.ways", {"1", "8"}},
      {"l2.misses", {"1", "64"}},
      {"l2.write_backs", {"1", "16"}},
      {"l2.interleave_bytes", {"128", "1024"}},
      {"l2.mapping", {"modulo", "hashed"}},
      {"l2.replacement", {"lru", "random", "srrip"}},
      {"l2.keeps_global", {"true", "true", "false"}},
      {"l2.keeps_copies", {"true", "false"}},
      {"dram.queue_entries", {"1", "64"}},
      {"dram.write_batch", {"0", "3", "64"}},
      {"dram.write_wait_clocks", {"0", "200"}},
      {"dram.latency_clocks", {"1", "50"}},
      {"dram.burst_bytes", {"32", "128"}},
      {"dram.scheduler", {"fr_fcfs", "fcfs"}},
      {"clock.dram_mhz", {"500", "5000"}}};
  for (unsigned seed = 0; seed < 40; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    testing::Overrides overrides = kTiny;
    for (const auto& [key, values] : choices) overrides[key] = values[random() % values.size()];
    run_traffic(memory_config("gf100", overrides), 1 + seed % 3, seed, 25);
  }
}

TEST_CASE("a load's latency steps up from the L1 to the L2 to DRAM") {
  struct Published {
    const char* preset;
    double l1, l2, dram;  // in core clocks
  };
  const Published expected =
      GENERATE(Published{"gf100", 22, 155, 270}, Published{"gv100", 30, 215, 432});
  Rig rig(memory_config(expected.preset), 2);
  const auto near = [&](unsigned sm, double published) {
    const double in_sm = 1, cycles = in_sm + time_of(rig, words(Opcode::LD, 0), sm);
    INFO(expected.preset << ": " << cycles << " against " << published);
    CHECK(std::abs(cycles / published - 1) < 0.1);
  };
  for (const unsigned sm : {0, 1}) load(rig, 1 << 20, sm);  // fills the TLBs
  near(0, expected.dram);
  near(0, expected.l1);
  near(1, expected.l2);
}

TEST_CASE("streams come near the bandwidth of the DRAM and of the crossbar") {
  const Config config = memory_config("gf100");
  Rig rig(config, 16);
  const double dram_peak = 1.0 * config.dram.channels * config.dram.bytes_per_clock() *
                           config.dram_mhz / config.core_mhz;
  const double cold = stream(rig, 16, 6144, Opcode::LD) / dram_peak;
  CHECK((cold > 0.75 && cold < 1));

  for (unsigned sm = 0; sm < 16; ++sm) rig.lsu(sm).invalidate();
  const double warm = stream(rig, 16, 6144, Opcode::LD) / (12 * 32);
  CHECK((warm > 0.75 && warm < 1));
  CHECK(rig.counter("dram.read_bytes") == config.l2_bytes());
}

TEST_CASE("a write-back L2 keeps stores from the DRAM and a bypassed one does not") {
  const auto dram_bytes = [](const char* preset) {
    Rig rig(memory_config(preset), 2);
    for (unsigned round = 0; round < 2; ++round) stream(rig, 2, 100, Opcode::ST);
    load(rig, 0);
    return rig.counter("dram.write_bytes") + rig.counter("dram.read_bytes");
  };
  CHECK(dram_bytes("gf100") == 0);
  CHECK(dram_bytes("gt200") >= 200 * kLineBytes);
}

TEST_CASE("the L2's write policy decides what reaches DRAM and what is left to hit") {
  const auto [policy, written, hits] =
      GENERATE(std::tuple{"write_back", 0U, 1U}, std::tuple{"write_through", 2U, 1U},
               std::tuple{"write_around", 2U, 0U});
  Rig rig(memory_config("gf100", {{"l2.writes", policy}}), 1);
  for (const unsigned value : {6, 7}) time_of(rig, words(Opcode::ST, 0, value));
  CHECK(load(rig, 0) == 7);
  CHECK(rig.counter("l2.write_backs") == written);
  CHECK(rig.counter("l2.read_hits") == hits);
}

TEST_CASE("a store that misses allocates in the L1 only under that policy") {
  const auto [policy, hits] = GENERATE(std::pair{"allocate", 1U}, std::pair{"update", 0U});
  Rig rig(memory_config("gv100", {{"l1.stores", policy}}), 1);
  time_of(rig, words(Opcode::ST, 0, 7));
  CHECK(load(rig, 0) == 7);
  CHECK(rig.counter("l1.hits") == hits);
}

TEST_CASE("a miss brings the sector beside it where fills are 64 bytes") {
  Rig rig(memory_config("gv100"), 1);
  for (const unsigned sector : {1, 0, 2}) {
    time_of(rig, transaction(Opcode::LD, Type::kU32, Space::kGlobal, strided(32 * sector, 0)));
  }
  CHECK(rig.counter("l2.read_hits") == 1);
  CHECK(rig.counter("dram.read_bytes") == kLineBytes);
}

TEST_CASE("each kernel is charged for its own hits and misses and for the lines it evicts") {
  Rig rig(memory_config("gf100", {{"l2.slices", "6"}, {"l2.slice_kb", "1"}}), 1);
  const auto run = [&](std::uint64_t kernel, Opcode opcode, unsigned line) {
    Transaction made = words(opcode, line * kLineBytes);
    made.kernel = kernel;
    rig.execute(made);
  };
  constexpr unsigned kLines = 48;  // fill the L2
  for (unsigned line = 0; line < kLines; ++line) run(1, Opcode::ST, line);
  for (unsigned i = 0; i < 3; ++i) {
    run(2, Opcode::LD, kLines);
    run(1, Opcode::LD, kLines - 1);
  }
  trace::KernelCaches first, second;
  rig.memory().ledger().count(1, first);
  rig.memory().ledger().count(2, second);
  CHECK((first.l2_slices.at(5) == trace::CacheCounts{.hits = 1, .misses = 8}));
  CHECK(second.l2_slices.size() == 1);
  CHECK((second.l2_slices.at(0) == trace::CacheCounts{0, 1, 1, 1}));
  for (const unsigned kernel : {1, 2}) {
    CHECK((rig.lsu(0).l1_counts(kernel) == trace::CacheCounts{.hits = 2, .misses = 1}));
  }
}

TEST_CASE("a store evicts or updates its own L1 and leaves another's stale until it acquires") {
  const auto [preset, hits] =
      GENERATE(std::pair{"gf100", 0U}, std::pair{"gp100", 0U}, std::pair{"gv100", 1U});
  Rig rig(memory_config(preset), 2);
  CHECK(load(rig, 0, 0) + load(rig, 0, 1) == 0);
  time_of(rig, words(Opcode::ST, 0, 7));
  CHECK(load(rig, 0, 0) == 7);
  CHECK(rig.counter("l1.hits") == hits);
  CHECK(load(rig, 0, 1) == 0);
  rig.lsu(1).acquire();
  CHECK(load(rig, 0, 1) == 7);
}

TEST_CASE("the L1 is what shared memory leaves") {
  const auto [shared_kb, fits] = GENERATE(std::pair{16U, true}, std::pair{48U, false});
  Rig rig(memory_config("gf100"), 1);
  rig.lsu(0).set_shared_kb(shared_kb);
  for (unsigned round = 0; round < 2; ++round) stream(rig, 1, 384, Opcode::LD);
  CHECK(rig.counter("l1.hits") == (fits ? 384 : 0));
}

TEST_CASE("a fence waits for the stores of the SM's other warps") {
  Rig rig(memory_config("gf100"), 1);
  Transaction store = transaction(Opcode::ST, Type::kU32, Space::kGlobal, strided(0, 128));
  std::array<Transaction, 2> stores = {store, store};
  rig.run([&](unsigned, LoadStoreUnit& lsu, Cycle now) {
    if (now == 0) {
      for (Transaction& each : stores) lsu.submit(each, now);
      lsu.start_fence(1);
      CHECK_FALSE(lsu.drained(1, isa::FenceMode::kBlock));
    }
    return lsu.drained(1, isa::FenceMode::kDevice);
  });
  CHECK(rig.counter("l2.writes") == 64);
}

TEST_CASE("a copy from the host warms the L2 where the chip says so") {
  const auto [preset, hits] = GENERATE(std::pair{"gf100", 0U}, std::pair{"gv100", 1U});
  Rig rig(memory_config(preset), 1);
  rig.memory().write(0, std::vector<std::uint8_t>(kLineBytes, 1));
  CHECK(load(rig, 0) == 0x01010101);
  CHECK(rig.counter("l2.read_hits") == hits);
}

TEST_CASE("only an access that changes a byte counts as a change") {
  const Space space = GENERATE(Space::kGlobal, Space::kShared, Space::kLocal);
  Rig rig(memory_config("gf100"), 1);
  LineData shared{};
  const auto changes = [&](Opcode opcode, std::uint32_t value) {
    const std::uint64_t before = rig.memory().changes() + rig.lsu(0).changes();
    Transaction made = words(opcode, 0, value, space);
    made.shared = shared.data();
    rig.execute(made);
    return rig.memory().changes() + rig.lsu(0).changes() != before;
  };
  CHECK(changes(Opcode::ST, 5));
  CHECK_FALSE(changes(Opcode::ST, 5));
  CHECK(changes(Opcode::ST, 6));
  if (space == Space::kLocal) return;
  CHECK_FALSE(changes(Opcode::RED, 0));
  CHECK(changes(Opcode::RED, 1));
}

TEST_CASE("an instruction miss asks once and brings the next lines too") {
  const Config config = memory_config("gf100");
  Rig rig(config, 1);
  const unsigned lines = 1 + config.icache.prefetch_lines;
  rig.run([&](unsigned, LoadStoreUnit& lsu, Cycle now) {
    return lsu.fetch(16, now) && lsu.fetch_fills() == lines;
  });
  CHECK(rig.lsu(0).fetch((lines - 1) * kLineBytes, rig.now()));
  CHECK(rig.counter("icache.misses") == 1);
  CHECK(rig.counter("l2.read_misses") == lines);
}

TEST_CASE("prefetches that evict the line that missed do not stop the fetch") {
  Rig rig(memory_config("gf100", {{"icache.size_kb", "1"}, {"icache.prefetch_lines", "30"}}), 1);
  CHECK_FALSE(rig.lsu(0).fetch(0, 0));
  rig.run([](unsigned, LoadStoreUnit& lsu, Cycle) { return lsu.fetch_fills() == 31; });
  CHECK(rig.lsu(0).fetch(0, rig.now()));
}

}  // namespace
}  // namespace warpglass::memory
