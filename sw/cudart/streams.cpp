#include "sw/cudart/streams.h"

#include <unistd.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "base/support/signals.h"
#include "sw/cudart/host_threads.h"

namespace warpglass::cudart {
namespace {

constexpr std::size_t kMaxUnfinished = 4096;
constexpr double kPollSeconds = 10e-6;
constexpr std::chrono::milliseconds kGlance{1};
constexpr const char* kThreadsOverlap = "several threads of the host use the device at once";

constexpr const char* kHostSpins =
    "the host makes no CUDA call but may be waiting, so the device runs by itself";

// A host that calls again this soon after the device's work has ended was waiting for it.
constexpr std::chrono::milliseconds kPromptly{100};

// A callback may need a lock that the caller holds.
constexpr std::chrono::seconds kTimeForCallbacks{2};

// Null on the main thread, and on one that is ending.
std::shared_ptr<void> life_of_thread() {
  thread_local bool has_none = gettid() == getpid();
  struct Life {
    std::shared_ptr<void> token = std::make_shared<char>();
    ~Life() { has_none = true; }
  };
  if (has_none) return nullptr;
  thread_local const Life life;
  return life.token;
}

std::shared_future<void> start_host_function(Action run) {
  const auto task = std::make_shared<std::packaged_task<void()>>([run = std::move(run)]() noexcept {
    is_in_host_function = true;
    run();
  });
  std::shared_future<void> done = task->get_future();
  start_own_thread([task] { (*task)(); });
  return done;
}

StreamId own_stream_id() {
  static StreamId next = StreamId{1} << 62;
  thread_local const StreamId own = next++;
  return own;
}

}  // namespace

cudaStream_t Streams::create(bool blocking) {
  streams_[next_id_].blocking = blocking;
  return reinterpret_cast<cudaStream_t>(next_id_++);
}

StreamId Streams::id_of(cudaStream_t handle) {
  if (handle == cudaStreamPerThread || (handle == nullptr && default_is_per_thread)) {
    return streams_.try_emplace(own_stream_id()).first->first;
  }
  const StreamId id = handle == cudaStreamLegacy ? kLegacy : reinterpret_cast<StreamId>(handle);
  require(streams_.contains(id), cudaErrorInvalidResourceHandle);
  return id;
}

StreamId Streams::use(cudaStream_t handle) {
  const StreamId id = id_of(handle);
  if (id == kLegacy) captures.forbid_legacy_stream();
  return id;
}

void Streams::destroy(cudaStream_t handle) {
  const StreamId id = id_of(handle);
  require(id != kLegacy && id < next_id_, cudaErrorInvalidResourceHandle);
  captures.forget(id);
  streams_.erase(id);
}

Streams::Tickets Streams::outstanding(StreamId id) const {
  Tickets tickets = {streams_.at(id).last};
  if (id == kLegacy)
    tickets.insert(tickets.end(), ahead_of_legacy_.begin(), ahead_of_legacy_.end());
  return tickets;
}

// A thread that has ended, and the main thread, which starts the others, usually come first anyway.
void Streams::note_caller() {
  const std::shared_ptr<void> caller = life_of_thread();
  const std::shared_ptr<void> last = std::exchange(last_caller_, caller).lock();
  if (last && last != caller && !unfinished_.empty()) note_race(kThreadsOverlap);
}

void Streams::run_unasked() {
  if (has_host_functions()) note_race(kHostSpins);
  is_ahead_ = true;
  advance(std::nullopt, true);
  last_unasked_ = std::chrono::steady_clock::now();
}

// Whether waiting for these would have brought the device at least as far as it has run by itself.
bool Streams::reaches_present(const Tickets& tickets) {
  if (!is_ahead_) return true;
  if (unfinished_.empty() && std::chrono::steady_clock::now() - last_unasked_ < kPromptly) {
    note_race(kHostSpins);
  }
  return !finished(tickets) ||
         (just_finished_ != 0 && std::ranges::count(tickets, just_finished_) != 0);
}

Streams::Ticket Streams::enqueue(cudaStream_t handle, Work work, Ticket after) {
  if (const StreamId id = use(handle); captures.holds(id)) {
    captures.add(id, std::move(work));
    return 0;
  }
  note_caller();
  while (unfinished_.size() >= kMaxUnfinished) advance(std::nullopt);

  const StreamId id = id_of(handle);
  Stream& stream = streams_[id];
  Tickets awaited = outstanding(id);
  awaited.push_back(after);
  if (stream.blocking) awaited.push_back(streams_[kLegacy].last);
  if (!reaches_present(awaited)) note_race(kHostSpins);

  const Ticket ticket = next_ticket_++;
  if (std::holds_alternative<HostFunction>(work)) ++host_functions_;
  Command& command = unfinished_[ticket] = {id, std::move(work)};
  for (const Ticket earlier : awaited) {
    const auto found = unfinished_.find(earlier);
    if (found == unfinished_.end()) continue;
    found->second.followers.push_back(ticket);
    ++command.awaited;
  }
  if (id == kLegacy) {
    ahead_of_legacy_.clear();
  } else if (stream.blocking) {
    ahead_of_legacy_.erase(stream.last);
    ahead_of_legacy_.insert(ticket);
  }
  stream.last = ticket;
  if (command.awaited == 0) ready_[id] = ticket;
  start_ready_commands();
  return ticket;
}

bool Streams::finished(const Tickets& tickets) const {
  return std::ranges::none_of(tickets, [&](Ticket ticket) { return unfinished_.contains(ticket); });
}

void Streams::wait(const Tickets& tickets) {
  is_ahead_ = !reaches_present(tickets);
  if (is_ahead_) flush_output_();
  for (const Ticket ticket : tickets) {
    while (unfinished_.contains(ticket)) advance(std::nullopt);
  }
}

void Streams::wait_for_all() {
  reaches_present({});
  is_ahead_ = false;
  const Ticket later = next_ticket_;  // from other threads
  while (!unfinished_.empty() && unfinished_.begin()->first < later) advance(std::nullopt);
}

bool Streams::poll(const Tickets& tickets) {
  if (std::exchange(is_ahead_, false)) note_race(kHostSpins);
  if (!unfinished_.empty()) advance(kPollSeconds);
  return finished(tickets);
}

bool Streams::may_be_awaited() const {
  return has_host_functions() || (!unfinished_.empty() && !mirrors_.empty());
}

void Streams::abandon(cudaError_t error) {
  failure_ = error;
  std::vector<std::function<void(cudaError_t)>> callbacks;
  for (const auto& [ticket, command] : unfinished_) {
    const auto* function = std::get_if<HostFunction>(&command.work);
    if (function != nullptr && function->after_fault && !running_functions_.contains(ticket)) {
      callbacks.push_back(function->after_fault);
    }
  }
  if (callbacks.empty()) return;
  const std::shared_future<void> done = start_host_function([callbacks, error] {
    for (const auto& callback : callbacks) callback(error);
  });
  ++waiters_;
  CallLock::step_aside([&] { done.wait_for(kTimeForCallbacks); });
  --waiters_;
}

void Streams::retire(Ticket ticket) {
  const auto command = unfinished_.extract(ticket);
  ahead_of_legacy_.erase(ticket);
  just_finished_ = ticket;
  for (const Ticket next : command.mapped().followers) {
    Command& follower = unfinished_.at(next);
    if (--follower.awaited == 0) ready_[follower.stream] = next;
  }
}

void Streams::start(Ticket ticket) {
  Work& work = unfinished_.at(ticket).work;
  if (auto* launch = std::get_if<simt::Launch>(&work)) {
    kernels_[device_.launch(std::move(*launch))] = ticket;
    return;
  }
  if (!kernels_.empty()) pauses.note_host_action();
  if (const auto* transfer = std::get_if<Transfer>(&work)) {
    try {
      transfers_.emplace(transfer->run(), ticket);
    } catch (const Failure&) {
      retire(ticket);
      throw;
    }
  } else if (std::holds_alternative<HostFunction>(work)) {
    due_functions_.insert(ticket);
  } else {
    const Action action = std::get<Action>(std::move(work));
    retire(ticket);
    action();
  }
}

// Round the streams in the order of their making, each as far as it can go.
void Streams::start_ready_commands() {
  for (StreamId id = kLegacy; !ready_.empty();) {
    const auto next = ready_.lower_bound(id);
    const auto entry = ready_.extract(next != ready_.end() ? next : ready_.begin());
    id = entry.key();
    start(entry.mapped());
  }
}

void Streams::step_aside(const Action& idle) {
  ++waiters_;
  CallLock::step_aside(idle);
  --waiters_;
  if (ending_signal() != 0) throw Interrupted();
  require(failure_ == cudaSuccess, failure_);
}

// They run while the host waits, and the device waits for them, so that their order and its cycles
// are the same on every run. One that takes long may need the device or the host to go on, though.
bool Streams::serve_host_functions() {
  while (!due_functions_.empty()) {
    const Ticket ticket = due_functions_.extract(due_functions_.begin()).value();
    flush_output_();
    const std::shared_future<void> done = running_functions_[ticket] =
        start_host_function(std::get<HostFunction>(unfinished_.at(ticket).work).run);
    step_aside([&] { done.wait_for(host_patience()); });
  }
  return 0 != std::erase_if(running_functions_, [&](const auto& entry) {
           if (entry.second.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
             return false;
           --host_functions_;
           if (!kernels_.empty()) pauses.note_host_action();
           retire(entry.first);
           return true;
         });
}

void Streams::advance(std::optional<double> seconds, bool unasked) {
  // Other threads' calls may end this wait while a host function runs.
  const bool had_due = !due_functions_.empty();
  if (!serve_host_functions() && !had_due && ready_.empty()) {
    if (seconds || !kernels_.empty() || !transfers_.empty()) {
      if (!running_functions_.empty()) note_race("the device goes on beside a slow host function");
      simulate(seconds, unasked);
    } else {
      step_aside([] { std::this_thread::sleep_for(kGlance); });
    }
  }
  start_ready_commands();
  const bool lets_in = !unasked && CallLock::is_wanted();
  if (lets_in) note_race(kThreadsOverlap);
  const std::chrono::milliseconds rest = was_paused_ ? pauses.rest() : kGlance.zero();
  if (lets_in || rest.count() != 0) {
    step_aside([rest] { std::this_thread::sleep_for(rest); });
  }
}

// To the end of a kernel or of a transfer, if that comes sooner than `seconds`, or to a pause.
void Streams::simulate(std::optional<double> seconds, bool unasked) {
  const double now = device_.seconds();
  const double transfer_ends = transfers_.empty() ? 0 : transfers_.begin()->first;
  const bool awaits_transfer = !transfers_.empty() && (!seconds || transfer_ends - now <= *seconds);
  if (awaits_transfer) seconds = std::max(0.0, transfer_ends - now);

  if (mirrors_.send_host_changes()) {
    pauses.note_host_action();
    if (was_paused_) note_race("a thread of the host writes to memory that a kernel is using");
  }
  // Kernels start in order, so only the oldest can be running, or start before this returns.
  auto youngest = kernels_.begin();
  std::ranges::advance(youngest, 2 * device_.properties().concurrent_kernels, kernels_.end());
  if (!kernels_.empty()) mirrors_.expect_kernels_to(std::prev(youngest)->first);

  pauses.resume(unasked, !running_functions_.empty());
  std::optional<chip::KernelRecord> record = device_.run(seconds);
  was_paused_ = !record && !seconds;
  just_finished_ = 0;
  mirrors_.fetch_device_changes();
  if (record) {
    retire(kernels_.extract(record->id).mapped());
    finished_kernels_.add(std::move(*record));
    pauses.note_progress();
  } else if (awaits_transfer) {
    retire(transfers_.extract(transfers_.begin()).mapped());
  }
  mirrors_.forget_kernels_before(kernels_.empty() ? ~chip::KernelId{0} : kernels_.begin()->first);
}

}  // namespace warpglass::cudart
