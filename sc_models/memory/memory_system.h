// All memory outside the SMs: the crossbar, the L2 and the DRAM channels.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <systemc>
#include <tlm>
#include <vector>

#include "base/support/counters.h"
#include "sc_models/memory/config.h"
#include "sc_models/memory/l2_ledger.h"
#include "sc_models/trace/transfer.h"

namespace warpglass::memory {

class Crossbar;
class DramChannel;
class L2Partition;
class ProtocolChecker;

class MemorySystem : public sc_core::sc_module {
 public:
  // Builds a stand-in for one DRAM channel, and binds `from` to it. It may be any base-protocol
  // target that holds `bytes` zeros from address 0, and takes byte enables and debug transport. A
  // protocol checker watches it.
  using DramFactory = std::function<std::unique_ptr<sc_core::sc_module>(
      const char* name, std::uint64_t bytes, tlm::tlm_initiator_socket<>& from)>;

  MemorySystem(const sc_core::sc_module_name& name, const Config& config, unsigned sms,
               const DramFactory& make_dram = {}, unsigned graphics_sockets = 0);
  ~MemorySystem() override;

  // Bind each to an SM's LinkPort::socket. Those for graphics follow the SMs': first one that
  // shares each SM's crossbar port, and then the rest, with ports of their own.
  tlm::tlm_target_socket<>& socket(unsigned sm);

  // The host's view of device memory, dirty lines included. These take no simulated time, and may
  // be called before the simulation starts, once the whole design has been built.
  void read(std::uint64_t offset, std::span<std::uint8_t> bytes);
  void write(std::uint64_t offset, std::span<const std::uint8_t> bytes);

  // Grows whenever a store or atomic changes a byte, or writes one that the L2 did not hold.
  std::uint64_t changes() const;
  void report(trace::Counters& counters) const;
  // The clocks that the DRAM's counters cover, summed over its channels.
  std::uint64_t dram_clocks() const;
  void log_to(trace::TransferLog& log);

  L2Ledger& ledger() { return ledger_; }
  const L2Ledger& ledger() const { return ledger_; }

 private:
  ProtocolChecker& add_checker(const char* name);
  // The socket to bind in place of `target`: that of a checker before it, if all are checked.
  tlm::tlm_target_socket<>& watched(tlm::tlm_target_socket<>& target, const char* name);

  const bool checks_every_socket_;
  L2Ledger ledger_;
  std::vector<std::unique_ptr<ProtocolChecker>> checkers_;
  std::vector<tlm::tlm_target_socket<>*> sockets_;
  std::unique_ptr<Crossbar> crossbar_;
  std::vector<std::unique_ptr<L2Partition>> partitions_;
  std::vector<std::unique_ptr<DramChannel>> channels_;
  std::vector<std::unique_ptr<sc_core::sc_module>> stand_ins_;
};

}  // namespace warpglass::memory
