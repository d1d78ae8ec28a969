// Builds and wires the crossbar, the L2 and the DRAM.
#include "sc_models/memory/memory_system.h"

#include <cstdlib>

#include "sc_models/memory/crossbar.h"
#include "sc_models/memory/dram_channel.h"
#include "sc_models/memory/l2_slice.h"
#include "sc_models/memory/protocol_checker.h"

namespace warpglass::memory {
namespace {

void host_access(Crossbar& crossbar, tlm::tlm_command command, std::uint64_t offset,
                 std::span<std::uint8_t> bytes) {
  // Sockets work only once elaboration has ended.
  if (sc_core::sc_get_status() == sc_core::SC_ELABORATION) sc_core::sc_start(sc_core::SC_ZERO_TIME);
  for_each_line(offset, bytes.size(), [&](std::uint64_t at, std::uint64_t done, unsigned count) {
    crossbar.debug(command, at, bytes.subspan(done, count));
  });
}

}  // namespace

MemorySystem::MemorySystem(const sc_core::sc_module_name& name, const Config& config, unsigned sms,
                           const DramFactory& make_dram, unsigned graphics_sockets)
    : sc_module(name),
      checks_every_socket_(std::getenv(kCheckTlmVariable) != nullptr),
      ledger_(config.l2.slices),
      crossbar_(std::make_unique<Crossbar>("crossbar", config, sms, graphics_sockets)) {
  for (auto& socket : crossbar_->from_sms) sockets_.push_back(&watched(socket, "to_crossbar"));
  const std::uint64_t bytes = AddressMap(config).channel_bytes();
  for (unsigned channel = 0; channel < config.dram.channels; ++channel) {
    L2Partition& l2 = *partitions_.emplace_back(
        std::make_unique<L2Partition>(sc_core::sc_gen_unique_name("l2"), config, channel, ledger_));
    for (unsigned position = 0; position < l2.slices().size(); ++position) {
      crossbar_->to_slices[position * config.dram.channels + channel].bind(
          watched(l2.slices()[position]->socket, "to_slice"));
    }
    const std::string dram_name = sc_core::sc_gen_unique_name("dram");
    if (make_dram) {
      ProtocolChecker& checker = add_checker("to_dram");
      l2.to_dram.bind(checker.in);
      stand_ins_.push_back(make_dram(dram_name.c_str(), bytes, checker.out));
    } else {
      channels_.push_back(std::make_unique<DramChannel>(dram_name.c_str(), config, bytes));
      l2.to_dram.bind(watched(channels_.back()->socket, "to_dram"));
    }
  }
}

MemorySystem::~MemorySystem() = default;

ProtocolChecker& MemorySystem::add_checker(const char* name) {
  return *checkers_.emplace_back(
      std::make_unique<ProtocolChecker>(sc_core::sc_gen_unique_name(name)));
}

tlm::tlm_target_socket<>& MemorySystem::watched(tlm::tlm_target_socket<>& target,
                                                const char* name) {
  if (!checks_every_socket_) return target;
  ProtocolChecker& checker = add_checker(name);
  checker.out.bind(target);
  return checker.in;
}

tlm::tlm_target_socket<>& MemorySystem::socket(unsigned sm) { return *sockets_[sm]; }

void MemorySystem::read(std::uint64_t offset, std::span<std::uint8_t> bytes) {
  host_access(*crossbar_, tlm::TLM_READ_COMMAND, offset, bytes);
}

void MemorySystem::write(std::uint64_t offset, std::span<const std::uint8_t> bytes) {
  if (ledger_.on_host_write) ledger_.on_host_write(offset, bytes);
  // A payload's data is never const, though a write leaves it alone.
  host_access(*crossbar_, tlm::TLM_WRITE_COMMAND, offset,
              {const_cast<std::uint8_t*>(bytes.data()), bytes.size()});
}

std::uint64_t MemorySystem::changes() const {
  std::uint64_t total = 0;
  for (const auto& partition : partitions_) {
    for (const auto& slice : partition->slices()) total += slice->changes();
  }
  return total;
}

std::uint64_t MemorySystem::dram_clocks() const {
  std::uint64_t total = 0;
  for (const auto& channel : channels_) total += channel->counted_clocks();
  return total;
}

void MemorySystem::log_to(trace::TransferLog& log) {
  crossbar_->log_to(log);
  for (const auto& channel : channels_) channel->log_to(log);
}

void MemorySystem::report(trace::Counters& counters) const {
  crossbar_->report(counters);
  for (const auto& partition : partitions_) {
    for (const auto& slice : partition->slices()) slice->report(counters);
  }
  for (const auto& channel : channels_) channel->report(counters);
}

}  // namespace warpglass::memory
