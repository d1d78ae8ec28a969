// CUDA's ordering of work. A stream's commands run one after another; the legacy stream also waits
// for every blocking stream, and they for it. The device's time passes only while the host waits.
#pragma once

#include <chrono>
#include <cstdint>
#include <future>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "sw/cudart/captures.h"
#include "sw/cudart/kernel_log.h"
#include "sw/cudart/pauses.h"

namespace warpglass::cudart {

// A function that is given an unknown stream throws Failure. Any that lets time pass throws what
// Device::run does, and may let other threads' calls in meanwhile.
class Streams {
 public:
  using Ticket = std::uint64_t;  // names a command; 0 names one that finished long ago
  using Tickets = std::vector<Ticket>;

  static constexpr StreamId kLegacy = 0;

  // Whether stream 0 is this thread's own, as in a call by a name that ends in _ptds or _ptsz.
  static inline thread_local bool default_is_per_thread = false;

  Streams(chip::Device& device, Mirrors& mirrors, Action flush_output)
      : pauses(mirrors),
        device_(device),
        mirrors_(mirrors),
        flush_output_(std::move(flush_output)) {
    streams_[kLegacy];
  }

  cudaStream_t create(bool blocking);
  void destroy(cudaStream_t handle);  // its commands still run
  StreamId id_of(cudaStream_t handle);
  StreamId use(cudaStream_t handle);  // the same, for a call that orders something in it
  bool is_blocking(cudaStream_t handle) { return streams_[id_of(handle)].blocking; }
  bool is_captured(cudaStream_t handle) { return captures.holds(id_of(handle)); }

  // `after` is one more command to wait for. Waits for room if very many are unfinished. What a
  // stream is given while it is captured does not run.
  Ticket enqueue(cudaStream_t handle, Work work, Ticket after = 0);

  // What must finish for the stream to count as idle.
  Tickets outstanding(StreamId id) const;

  bool finished(const Tickets& tickets) const;
  void wait(const Tickets& tickets);
  void wait_for_all();
  bool is_idle() const { return unfinished_.empty(); }

  // Lets a fixed step of time pass first, so that a host that polls gets to the end.
  bool poll(const Tickets& tickets);

  // Whether the host could be waiting for what is unfinished, without a call.
  bool may_be_awaited() const;
  bool has_host_functions() const { return host_functions_ != 0; }  // that have yet to end

  // Waits for a while in the host's place. That changes no cycle as long as the host's next calls
  // wait for the same work, or queue behind it; any other is noted as a race.
  void run_unasked();
  bool is_ahead() const { return is_ahead_; }  // of where the host's own waits have brought it

  // The device has failed: other threads' waits end with this error, and queued callbacks get it.
  void abandon(cudaError_t error);
  bool has_waiters() const { return waiters_ != 0; }  // in other threads

  const KernelLog& finished_kernels() const { return finished_kernels_; }

  Captures captures;
  Pauses pauses;

 private:
  struct Command {
    StreamId stream;
    Work work;
    std::size_t awaited = 0;  // commands that have yet to finish before it starts
    Tickets followers;
  };
  struct Stream {
    bool blocking = true;
    Ticket last = 0;
  };

  void note_caller();
  bool reaches_present(const Tickets& tickets);
  void retire(Ticket ticket);
  void start(Ticket ticket);
  void start_ready_commands();
  bool serve_host_functions();
  void advance(std::optional<double> seconds, bool unasked = false);
  void simulate(std::optional<double> seconds, bool unasked);
  void step_aside(const Action& idle);

  chip::Device& device_;
  Mirrors& mirrors_;
  const Action flush_output_;
  std::map<StreamId, Stream> streams_;
  std::map<Ticket, Command> unfinished_;
  std::set<Ticket> ahead_of_legacy_;  // blocking streams' last, unless it waits for them already
  std::map<StreamId, Ticket> ready_;
  std::map<chip::KernelId, Ticket> kernels_;
  std::multimap<double, Ticket> transfers_;  // by when they end
  std::set<Ticket> due_functions_;
  std::map<Ticket, std::shared_future<void>> running_functions_;
  KernelLog finished_kernels_;
  std::weak_ptr<void> last_caller_;
  std::size_t host_functions_ = 0, waiters_ = 0;
  bool was_paused_ = false, is_ahead_ = false;
  Ticket just_finished_ = 0;  // with no time having passed since
  std::chrono::steady_clock::time_point last_unasked_;
  cudaError_t failure_ = cudaSuccess;
  Ticket next_ticket_ = 1;
  StreamId next_id_ = 16;  // past the handles that CUDA reserves
};

}  // namespace warpglass::cudart
