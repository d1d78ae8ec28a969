// The one chip that several programs share.
//
// The server hears the programs strictly in turn, each until it waits for the chip or ends, and
// lets simulated time pass only when all of them wait. So how the host schedules the processes
// changes no address and no cycle.
#pragma once

#include <chrono>
#include <deque>
#include <exception>
#include <map>

#include "sw/mps/channel.h"
#include "sw/mps/turns.h"

namespace warpglass::mps {

class Server : simt::Host {
 public:
  struct Connection {
    int socket;    // the server's end
    unsigned sms;  // that its blocks may occupy at once
  };

  Server(const chip::Options& options, const chip::Config::Mps& config,
         const std::vector<Connection>& connections);

  // Until every program has ended.
  void serve_all();

  // Completes the chip's files.
  void finish() { device_->finish(); }

  // What stopped the chip, and with it every program's kernels; null if nothing did.
  std::exception_ptr failure() const { return failure_; }
  chip::Statistics statistics() const;
  const std::vector<chip::KernelRecord>& finished_kernels() const { return finished_; }
  const std::vector<std::string>& warnings() const { return warnings_; }
  double ended_at(unsigned client) const { return clients_[client].ended_at; }

 private:
  enum class State { kOnHost, kWaiting, kGone };
  struct Client {
    unsigned index;
    Channel channel;
    unsigned sms;
    State state = State::kOnHost;
    std::optional<double> deadline;
    std::deque<chip::KernelRecord> finished;
    std::vector<std::shared_ptr<const isa::Kernel>> kernels;
    chip::KernelId launches = 0;
    double ended_at = 0;
    std::vector<Store> stores;  // since it last woke
  };
  struct Owned {
    unsigned client;
    std::uint64_t bytes;
  };

  std::uint64_t serve(const simt::HostCall& call) override;
  void warn(const std::string& message) override { warnings_.push_back(message); }
  void touch(isa::Address page, bool writes) override;
  void poll() override;
  void note_store(isa::Address address, unsigned bytes) override;
  bool pauses(const simt::Fault* deadlock) override;

  void hear(Client& client);
  void lose(Client& client);
  void handle(unsigned index, Message message, Reader& in);
  void handle_memory(Client& client, Message message, Reader& in);
  simt::Launch take_launch(const Client& client, Reader& in) const;
  bool wake(Client& client);
  void start_kernels();
  void advance();
  void release_memory(const Client& client);
  void enter_address_space(unsigned client);

  const bool has_address_spaces_;
  const std::unique_ptr<chip::Device> device_;
  Turns turns_;
  std::vector<Client> clients_;
  std::map<isa::Address, Owned> allocations_;
  std::map<chip::KernelId, std::pair<unsigned, chip::KernelId>>
      running_;  // whose, and its id there
  std::vector<chip::KernelRecord> finished_;
  std::vector<std::string> warnings_;
  const simt::HostCall* host_call_ = nullptr;            // that a program is serving
  std::chrono::steady_clock::time_point next_question_;  // of whether to pause
  double now_ = 0;
  std::exception_ptr failure_;
};

}  // namespace warpglass::mps
