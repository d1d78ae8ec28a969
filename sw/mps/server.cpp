#include "sw/mps/server.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "base/support/signals.h"

namespace warpglass::mps {
namespace {

using isa::Address;

constexpr std::size_t kMostStores = 1 << 17;  // only the order of the latest matters
constexpr std::chrono::milliseconds kBetweenQuestions{5};

// Braces read the values in order.
template <typename... Values>
std::tuple<Values...> take(Reader& in) {
  return {in.take<Values>()...};
}

}  // namespace

Server::Server(const chip::Options& options, const chip::Config::Mps& config,
               const std::vector<Connection>& connections)
    : has_address_spaces_(config.mode != chip::MpsMode::kPascal),
      device_(chip::Device::create(options, *this)),
      turns_(config, connections.size()) {
  for (const auto [socket, sms] : connections) {
    const auto index = unsigned(clients_.size());
    clients_.push_back(
        {index, Channel(socket, std::bind_front(&Server::handle, this, index)), sms});
  }
}

// ---- The order of events ----

void Server::serve_all() {
  for (;;) {
    for (Client& client : clients_) hear(client);
    if (std::ranges::count(clients_, State::kGone, &Client::state) == std::ssize(clients_)) return;
    try {
      start_kernels();
      advance();
    } catch (const Error&) {
      failure_ = std::current_exception();
      now_ = std::max(now_, device_->seconds());
    }
  }
}

void Server::hear(Client& client) {
  try {
    while (client.state == State::kOnHost || (client.state == State::kWaiting && wake(client))) {
      client.channel.take_one_call();
    }
  } catch (const HungUp&) {
    lose(client);
  }
  if (client.state == State::kGone) release_memory(client);
}

void Server::lose(Client& client) {
  if (std::exchange(client.state, State::kGone) != State::kGone) client.ended_at = now_;
  turns_.drop_queued(client.index);
}

// Answers its kRun, if what it waits for has come.
bool Server::wake(Client& client) {
  const bool is_due = client.deadline && *client.deadline <= now_;
  if (client.finished.empty() && !failure_ && !is_due) return false;
  client.state = State::kOnHost;
  if (!client.finished.empty()) {
    client.channel.send(Message::kAnswer, now_, std::exchange(client.stores, {}), true,
                        client.finished.front());
    client.finished.pop_front();
  } else if (!failure_) {
    client.channel.send(Message::kAnswer, now_, std::exchange(client.stores, {}), false);
  } else {
    const std::string text = "the shared chip has stopped";
    try {
      std::rethrow_exception(failure_);
    } catch (const simt::Fault& fault) {
      client.channel.send_error(simt::Fault(fault.kind(), text));
    } catch (const Error& error) {
      client.channel.send_error(Error(error.status(), text));
    }
  }
  return true;
}

void Server::start_kernels() {
  while (std::optional<Turns::Queued> queued = turns_.take(now_)) {
    const unsigned client = queued->launch.client;
    enter_address_space(client);
    running_[device_->launch(std::move(queued->launch))] = {client, queued->id};
  }
}

// To the end of a kernel, or else to the first time that anyone waits for.
void Server::advance() {
  std::optional<double> until = turns_.next_time(now_);
  for (const Client& client : clients_) {
    if (client.state != State::kWaiting || !client.deadline) continue;
    until = std::min(until.value_or(*client.deadline), *client.deadline);
  }
  if (!until && running_.empty()) throw InputError("a program waits, though it has no kernel");
  std::optional<chip::KernelRecord> record =
      device_->run(until ? std::optional(*until - now_) : std::nullopt);
  now_ = std::max(record ? now_ : until.value_or(now_), device_->seconds());
  if (!record) return;

  const auto [client, id] = running_.extract(record->id).mapped();
  turns_.finish(client);
  finished_.push_back(*record);
  record->id = id;
  clients_[client].finished.push_back(std::move(*record));
}

// ---- What programs ask ----

void Server::handle(unsigned index, Message message, Reader& in) {
  Client& client = clients_[index];
  const auto answer = [&](const auto&... values) {
    client.channel.send(Message::kAnswer, values...);
  };
  switch (message) {
    case Message::kAttach: return answer(now_);
    case Message::kDetach: release_memory(client); return answer();
    case Message::kLoadKernel:
      client.kernels.push_back(std::make_shared<isa::Kernel>(in.take<isa::Kernel>()));
      return answer(client.kernels.size() - 1);
    case Message::kBlocksPerSm: return answer(device_->blocks_per_sm(take_launch(client, in)));
    case Message::kCheck: device_->check(take_launch(client, in)); return answer();
    case Message::kLaunch: {
      simt::Launch launch = take_launch(client, in);
      device_->check(launch);
      turns_.submit(std::move(launch), client.launches, now_);
      return answer(client.launches++);
    }
    case Message::kRun:
      in(client.deadline);
      if (client.deadline) *client.deadline += now_;
      client.state = State::kWaiting;
      return;
    case Message::kTimeCopy: {
      const auto [direction, bytes] = take<chip::Direction, std::uint64_t>(in);
      return answer(device_->time_copy(direction, bytes));
    }
    case Message::kFreeBytes: return answer(device_->free_bytes());
    case Message::kAllocate: {
      const auto [bytes, space, label] = take<std::uint64_t, isa::Space, std::string>(in);
      enter_address_space(index);
      const std::optional<Address> start = device_->allocate(bytes, space, label);
      if (start) allocations_[*start] = {index, bytes};
      return answer(start);
    }
    default: return handle_memory(client, message, in);
  }
}

// The calls that begin with an address.
void Server::handle_memory(Client& client, Message message, Reader& in) {
  const auto answer = [&](const auto&... values) {
    client.channel.send(Message::kAnswer, values...);
  };
  const auto address = in.take<Address>();
  switch (message) {
    case Message::kFree: return answer(allocations_.erase(address) != 0 && device_->free(address));
    case Message::kWatch: device_->watch(address, in.take<Address>()); return answer();
    case Message::kWrite: return answer(device_->write(address, in.take<Bytes>()));
    case Message::kRead:
    case Message::kReadAsThread: {
      Bytes bytes(in.take<std::size_t>());
      return answer(message == Message::kRead
                        ? device_->read(address, bytes)
                        : host_call_ != nullptr && host_call_->read(address, bytes),
                    bytes);
    }
    case Message::kShare: {
      const auto [bytes, how] = take<std::uint64_t, chip::Sharing>(in);
      device_->share(address, bytes, how);
      return answer();
    }
    case Message::kHostTouch:
      device_->host_touch(address, in.take<std::uint64_t>());
      return answer();
    case Message::kPrefetch: {
      const auto [bytes, to_device] = take<std::uint64_t, bool>(in);
      return answer(device_->prefetch(address, bytes, to_device));
    }
    default: throw InputError("{} is not a command of `warpglass mps`", unsigned(message));
  }
}

simt::Launch Server::take_launch(const Client& client, Reader& in) const {
  auto [kernel, launch] = take<std::size_t, simt::Launch>(in);
  launch.kernel = client.kernels.at(kernel);
  launch.client = client.index;
  launch.max_sms = client.sms < device_->properties().sms ? client.sms : 0;
  return launch;
}

void Server::enter_address_space(unsigned client) {
  device_->set_address_space(has_address_spaces_ ? client + 1 : 0);
}

// A program that crashed may have left kernels running, which still need it.
void Server::release_memory(const Client& client) {
  if (turns_.is_running(client.index)) return;
  std::erase_if(allocations_, [&](const auto& entry) {
    return entry.second.client == client.index && device_->free(entry.first);
  });
}

// ---- What kernels ask. Their programs are all waiting, and so can answer, unless they have gone.

std::uint64_t Server::serve(const simt::HostCall& call) {
  host_call_ = &call;
  std::uint64_t result = 0;
  try {
    clients_[call.client].channel.call(Message::kServe, call)(result);
  } catch (const HungUp&) {
    lose(clients_[call.client]);
  }
  host_call_ = nullptr;
  return result;
}

void Server::touch(Address page, bool writes) {
  std::vector<unsigned> owners;
  for (auto at = allocations_.lower_bound(page + simt::kWatchedPageBytes);
       at != allocations_.begin() && (--at, at->first + at->second.bytes > page);) {
    if (std::ranges::count(owners, at->second.client) == 0) owners.push_back(at->second.client);
  }
  for (const unsigned owner : owners) {
    try {
      clients_[owner].channel.call(Message::kTouch, page, writes);
    } catch (const HungUp&) {
      lose(clients_[owner]);
    }
  }
}

void Server::poll() {
  if (ending_signal() != 0) throw Interrupted();
}

void Server::note_store(Address address, unsigned bytes) {
  const auto next = allocations_.upper_bound(address);
  if (next == allocations_.begin()) return;
  std::vector<Store>& stores = clients_[std::prev(next)->second.client].stores;
  if (stores.size() == kMostStores) stores.erase(stores.begin(), stores.begin() + kMostStores / 2);
  stores.push_back({address, bytes});
}

// A program that wants a pause is woken, and no time passes until it waits again.
bool Server::pauses(const simt::Fault* deadlock) {
  const auto now = std::chrono::steady_clock::now();
  if (deadlock == nullptr && now < next_question_) return false;
  next_question_ = now + kBetweenQuestions;
  const std::string text = deadlock != nullptr ? deadlock->what() : "";
  bool any = false;
  for (Client& client : clients_) {
    try {
      if (client.state != State::kWaiting) continue;
      if (!client.channel.call(Message::kPauses, text).take<bool>()) continue;
      client.deadline = now_;
      any = true;
    } catch (const HungUp&) {
      lose(client);
    }
  }
  return any;
}

chip::Statistics Server::statistics() const {
  chip::Statistics result = device_->statistics();
  turns_.report(result.counters);
  result.counters["mps.elapsed_ns"] = std::llround(1e9 * now_);
  for (const Client& client : clients_) {
    result.counters[fmt::format("mps.program{}.ended_ns", client.index + 1)] =
        std::llround(1e9 * client.ended_at);
  }
  return result;
}

}  // namespace warpglass::mps
