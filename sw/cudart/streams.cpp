#include "sw/cudart/streams.h"

#include <algorithm>
#include <utility>

namespace warpglass::cudart {
namespace {

constexpr std::size_t kMaxUnfinished = 4096;
constexpr double kPollSeconds = 10e-6;

}  // namespace

cudaStream_t Streams::create(bool blocking) {
  streams_[next_id_].blocking = blocking;
  return reinterpret_cast<cudaStream_t>(next_id_++);
}

Streams::Id Streams::id_of(cudaStream_t handle) const {
  if (handle == cudaStreamLegacy || handle == cudaStreamPerThread) return kDefault;
  const auto found = streams_.find(reinterpret_cast<Id>(handle));
  require(found != streams_.end() && !found->second.destroyed, cudaErrorInvalidResourceHandle);
  return found->first;
}

void Streams::destroy(cudaStream_t handle) {
  const Id id = id_of(handle);
  require(id != kDefault, cudaErrorInvalidResourceHandle);
  streams_[id].destroyed = true;
  std::erase_if(streams_, [](const auto& entry) {
    return entry.second.destroyed && entry.second.commands.empty();
  });
}

void Streams::begin_capture(cudaStream_t handle, const Capture& capture) {
  Stream& stream = streams_[id_of(handle)];
  require(!stream.capture || stream.capture == capture, cudaErrorIllegalState);
  stream.capture = capture;
}

void Streams::end_capture(const Capture& capture) {
  for (auto& [id, stream] : streams_) {
    if (stream.capture == capture) stream.capture = nullptr;
  }
}

bool Streams::is_open(const Capture& capture) const {
  return capture && std::ranges::any_of(streams_, [&](const auto& entry) {
           return entry.second.capture == capture;
         });
}

void Streams::require_live(cudaStream_t handle) const {
  require(!capture_of(handle), cudaErrorStreamCaptureUnsupported);
}

Streams::Tickets Streams::outstanding(cudaStream_t handle) {
  require_live(handle);
  const Id id = id_of(handle);
  if (id != kDefault) return {streams_[id].last()};
  Tickets tickets;
  for (const auto& [other, stream] : streams_) {
    if (stream.blocking && !stream.commands.empty()) tickets.push_back(stream.last());
  }
  return tickets;
}

Streams::Ticket Streams::enqueue(cudaStream_t handle, Work work, Ticket after) {
  Stream& stream = streams_[id_of(handle)];
  if (stream.capture) {
    stream.capture->push_back(std::move(work));
    return 0;
  }
  while (unfinished_.size() >= kMaxUnfinished) simulate(std::nullopt);

  Command command{next_ticket_++, outstanding(handle), std::move(work)};
  command.after.push_back(after);
  if (stream.blocking) command.after.push_back(streams_[kDefault].last());
  const Ticket ticket = command.ticket;
  unfinished_.insert(ticket);
  if (std::holds_alternative<HostFunction>(command.work)) ++host_functions_;
  stream.commands.push_back(std::move(command));
  start_ready_commands();
  return ticket;
}

bool Streams::finished(const Tickets& tickets) const {
  return std::ranges::none_of(tickets, [&](Ticket ticket) { return unfinished_.contains(ticket); });
}

void Streams::wait(const Tickets& tickets) {
  while (!finished(tickets)) simulate(std::nullopt);
}

void Streams::wait_for_all() {
  while (!unfinished_.empty()) simulate(std::nullopt);
}

bool Streams::poll(const Tickets& tickets) {
  if (!finished(tickets)) step();
  return finished(tickets);
}

void Streams::step() { simulate(kPollSeconds); }

void Streams::retire_first(Stream& stream) {
  unfinished_.erase(stream.commands.front().ticket);
  stream.commands.pop_front();
  stream.running = false;
}

// Afterwards the oldest unfinished command, which can wait for no other, is running.
void Streams::start_ready_commands() {
  for (bool progress = true; std::exchange(progress, false);) {
    for (auto& [id, stream] : streams_) {
      while (!stream.running && !stream.commands.empty() &&
             finished(stream.commands.front().after)) {
        Work work = std::move(stream.commands.front().work);
        if (auto* launch = std::get_if<simt::Launch>(&work)) {
          running_[device_.launch(std::move(*launch))] = id;
          stream.running = true;
        } else if (const auto* transfer = std::get_if<Transfer>(&work)) {
          stream.commands.front().work = Action([] {});  // all that is left of it if it throws
          transfers_.emplace(transfer->run(), id);
          stream.running = true;
        } else {
          retire_first(stream);
          progress = true;
          const auto* function = std::get_if<HostFunction>(&work);
          if (function != nullptr) --host_functions_;
          (function != nullptr ? function->run : std::get<Action>(work))();
        }
      }
    }
  }
}

// To the end of a kernel or of a transfer, if that comes sooner than `seconds`.
void Streams::simulate(std::optional<double> seconds) {
  const double now = device_.seconds();
  const double transfer_ends = transfers_.empty() ? 0 : transfers_.begin()->first;
  const bool awaits_transfer = !transfers_.empty() && (!seconds || transfer_ends - now <= *seconds);
  if (awaits_transfer) seconds = std::max(0.0, transfer_ends - now);

  mirrors_.send_host_changes();
  std::optional<chip::KernelRecord> record = device_.run(seconds);
  mirrors_.fetch_device_changes(running_.size() == (record ? 1 : 0));
  if (record) {
    retire_first(streams_[running_.extract(record->id).mapped()]);
    finished_kernels_.add(std::move(*record));
  } else if (awaits_transfer) {
    retire_first(streams_[transfers_.extract(transfers_.begin()).mapped()]);
  }
  start_ready_commands();
}

}  // namespace warpglass::cudart
