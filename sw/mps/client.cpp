// A chip::Device that passes each command to the server.
#include "sw/mps/client.h"

#include <cmath>
#include <cstdlib>
#include <map>

#include "sw/mps/channel.h"

namespace warpglass::mps {
namespace {

using isa::Address;

class RemoteDevice final : public chip::Device {
 public:
  RemoteDevice(int socket, const chip::Options& options, simt::Host& host)
      : host_(host),
        is_timed_(options.engine != chip::Engine::kFunctional),
        properties_(chip::properties_of(options)),
        channel_(socket, std::bind_front(&RemoteDevice::handle, this)) {
    channel_.call(Message::kAttach)(now_);
  }
  ~RemoteDevice() override {
    try {
      channel_.call(Message::kDetach);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): then nothing is left to free
    }
  }

  const chip::Properties& properties() const override { return properties_; }

  std::optional<Address> allocate(std::uint64_t bytes, isa::Space space,
                                  const std::string& label) override {
    return channel_.call(Message::kAllocate, bytes, space, label).take<std::optional<Address>>();
  }
  bool free(Address address) override {
    return channel_.call(Message::kFree, address).take<bool>();
  }
  std::uint64_t free_bytes() const override {
    return channel_.call(Message::kFreeBytes).take<std::uint64_t>();
  }
  void watch(Address address, Address alias) override {
    channel_.call(Message::kWatch, address, alias);
  }

  bool write(Address to, std::span<const std::uint8_t> bytes) override {
    return channel_.call(Message::kWrite, to, Bytes(bytes.begin(), bytes.end())).take<bool>();
  }
  bool read(Address from, std::span<std::uint8_t> bytes) override {
    return read_by(Message::kRead, from, bytes);
  }

  double time_copy(chip::Direction direction, std::uint64_t bytes) override {
    return channel_.call(Message::kTimeCopy, direction, bytes).take<double>();
  }
  void share(Address address, std::uint64_t bytes, chip::Sharing how) override {
    channel_.call(Message::kShare, address, bytes, how);
  }
  void host_touch(Address address, std::uint64_t bytes) override {
    channel_.call(Message::kHostTouch, address, bytes);
  }
  double prefetch(Address address, std::uint64_t bytes, bool to_device) override {
    return channel_.call(Message::kPrefetch, address, bytes, to_device).take<double>();
  }

  unsigned blocks_per_sm(const simt::Launch& launch) const override {
    return call_with(Message::kBlocksPerSm, launch).take<unsigned>();
  }
  void check(const simt::Launch& launch) const override { call_with(Message::kCheck, launch); }
  chip::KernelId launch(simt::Launch launch) override {
    const auto id = call_with(Message::kLaunch, launch).take<chip::KernelId>();
    if (unfinished_++ == 0) busy_since_ = now_;
    return id;
  }

  std::optional<chip::KernelRecord> run(std::optional<double> seconds) override {
    Reader answer = channel_.call(Message::kRun, seconds);
    answer(now_);
    for (const Store& store : answer.take<std::vector<Store>>()) {
      host_.note_store(store.address, store.bytes);
    }
    if (!answer.take<bool>()) return std::nullopt;
    auto record = answer.take<chip::KernelRecord>();
    count(record);
    return record;
  }

  double seconds() const override { return now_; }
  chip::Statistics statistics() const override { return {totals_}; }

 private:
  bool read_by(Message message, Address from, std::span<std::uint8_t> bytes) {
    Reader answer = channel_.call(message, from, bytes.size());
    if (!answer.take<bool>()) return false;
    std::ranges::copy(answer.take<Bytes>(), bytes.begin());
    return true;
  }

  // A kernel's code crosses once, and is then known by its number.
  Reader call_with(Message message, const simt::Launch& launch) const {
    auto loaded = kernels_.find(launch.kernel);
    if (loaded == kernels_.end()) {
      const auto number = channel_.call(Message::kLoadKernel, *launch.kernel).take<std::size_t>();
      loaded = kernels_.emplace(launch.kernel, number).first;
    }
    return channel_.call(message, loaded->second, launch);
  }

  // The program's cycles are those in which it has a kernel unfinished, waiting for its turn too.
  void count(const chip::KernelRecord& record) {
    totals_.warp_instructions += record.warp_instructions;
    totals_.thread_instructions += record.thread_instructions;
    totals_.lane_ops += record.lane_ops;
    totals_.rtl_lane_ops += record.rtl_lane_ops;
    totals_.checked_lane_ops += record.checked_lane_ops;
    if (--unfinished_ == 0 && is_timed_) {
      totals_.cycles += std::llround((now_ - busy_since_) * 1e6 * properties_.hot_mhz);
    }
  }

  void handle(Message message, Reader& in) {
    if (message == Message::kServe) {
      auto call = in.take<simt::HostCall>();
      call.read = std::bind_front(&RemoteDevice::read_by, this, Message::kReadAsThread);
      return channel_.send(Message::kAnswer, host_.serve(call));
    }
    if (message == Message::kPauses) {
      const auto text = in.take<std::string>();
      const simt::Fault deadlock(simt::FaultKind::kDeadlock, text);
      return channel_.send(Message::kAnswer, host_.pauses(text.empty() ? nullptr : &deadlock));
    }
    const auto page = in.take<Address>();
    host_.touch(page, in.take<bool>());
    channel_.send(Message::kAnswer);
  }

  simt::Host& host_;
  const bool is_timed_;
  const chip::Properties properties_;
  mutable Channel channel_;
  mutable std::map<std::shared_ptr<const isa::Kernel>, std::size_t> kernels_;
  double now_ = 0;  // the chip's time passes only while this program is in run()
  chip::Activity totals_;
  std::uint64_t unfinished_ = 0;
  double busy_since_ = 0;
};

}  // namespace

std::unique_ptr<chip::Device> open_device(const chip::Options& options, simt::Host& host) {
  const char* socket = std::getenv(kSocketVariable);
  if (socket == nullptr) return chip::Device::create(options, host);
  return std::make_unique<RemoteDevice>(int(std::strtol(socket, nullptr, 10)), options, host);
}

}  // namespace warpglass::mps
