// CUDA's ordering of work. A stream's commands run one after another; the default stream also waits
// for every blocking stream, and they for it. The device's time passes only while the host waits.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <variant>
#include <vector>

#include "sw/cudart/failure.h"
#include "sw/cudart/kernel_log.h"
#include "sw/cudart/mirrors.h"

namespace warpglass::cudart {

// A function that is given an unknown stream throws Failure. Any that lets time pass throws what
// Device::run does.
class Streams {
 public:
  using Ticket = std::uint64_t;  // names a command; 0 names one that finished long ago
  using Tickets = std::vector<Ticket>;
  using Action = std::function<void()>;  // takes no simulated time
  // Moves its bytes at once, and keeps its stream busy until the time that `run` returns.
  struct Transfer {
    std::function<double()> run;
  };
  struct HostFunction {  // an action of the program's own, for which its threads may be waiting
    Action run;
  };
  using Work = std::variant<Action, HostFunction, Transfer, simt::Launch>;

  using Capture = std::shared_ptr<std::vector<Work>>;  // in an order in which it can run

  Streams(chip::Device& device, Mirrors& mirrors) : device_(device), mirrors_(mirrors) {
    streams_[kDefault];
  }

  cudaStream_t create(bool blocking);
  void destroy(cudaStream_t handle);  // its commands still run
  bool is_blocking(cudaStream_t handle) const { return streams_.at(id_of(handle)).blocking; }

  // Until the capture ends, what the stream is given is kept in it, and does not run.
  void begin_capture(cudaStream_t handle, const Capture& capture);
  void end_capture(const Capture& capture);
  bool is_open(const Capture& capture) const;
  Capture capture_of(cudaStream_t handle) const { return streams_.at(id_of(handle)).capture; }
  void require_live(cudaStream_t handle) const;  // for what cannot be captured

  // `after` is one more command to wait for. Waits for room if very many are unfinished.
  Ticket enqueue(cudaStream_t handle, Work work, Ticket after = 0);

  // What must finish for the stream to count as idle.
  Tickets outstanding(cudaStream_t handle);

  bool finished(const Tickets& tickets) const;
  void wait(const Tickets& tickets);
  void wait_for_all();

  // Lets a fixed step of time pass first, so that a host that polls gets to the end.
  bool poll(const Tickets& tickets);

  void step();                                                      // that step by itself
  bool has_host_functions() const { return host_functions_ != 0; }  // that have yet to run

  const KernelLog& finished_kernels() const { return finished_kernels_; }

 private:
  using Id = std::uintptr_t;
  static constexpr Id kDefault = 0;

  struct Command {
    Ticket ticket;
    Tickets after;
    Work work;
  };
  struct Stream {
    bool blocking = true;
    bool destroyed = false;
    bool running = false;  // its first command is a kernel or a transfer that has begun
    std::deque<Command> commands;
    Capture capture;

    Ticket last() const { return commands.empty() ? 0 : commands.back().ticket; }
  };

  Id id_of(cudaStream_t handle) const;
  void retire_first(Stream& stream);
  void start_ready_commands();
  void simulate(std::optional<double> seconds);

  chip::Device& device_;
  Mirrors& mirrors_;
  std::map<Id, Stream> streams_;
  std::set<Ticket> unfinished_;
  std::map<chip::KernelId, Id> running_;
  std::multimap<double, Id> transfers_;  // by when they end
  KernelLog finished_kernels_;
  std::size_t host_functions_ = 0;
  Ticket next_ticket_ = 1;
  Id next_id_ = 16;  // past the handles that CUDA reserves
};

}  // namespace warpglass::cudart
