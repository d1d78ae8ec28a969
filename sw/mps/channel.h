// One end of the socket between a program and the server. Either end may call the other, also while
// it waits for the answer to a call of its own: a kernel's printf comes in the middle of a kRun.
#pragma once

#include <functional>

#include "sw/mps/wire.h"

namespace warpglass::mps {

// Holds the number of the program's end.
inline constexpr const char* kSocketVariable = "WARPGLASS_MPS";

using Bytes = std::vector<std::uint8_t>;

// As simt::Host::note_store hears of it.
struct Store {
  isa::Address address;
  std::uint64_t bytes;
};

enum class Message : std::uint8_t {
  kAnswer,
  kFault,
  kError,
  // To the server. Most are the functions of chip::Device.
  kAttach,
  kDetach,
  kAllocate,
  kFree,
  kFreeBytes,
  kWatch,
  kWrite,
  kRead,
  kTimeCopy,
  kShare,
  kHostTouch,
  kPrefetch,
  kLoadKernel,
  kBlocksPerSm,
  kCheck,
  kLaunch,
  kRun,
  kReadAsThread,
  // To a program: the functions of simt::Host.
  kServe,
  kTouch,
  kPauses,
};

// The other process has ended.
struct HungUp : Error {
  HungUp() : Error(ExitStatus::kBadInput, "the other end of `warpglass mps` has gone") {}
};

// Its functions throw HungUp.
class Channel {
 public:
  // Takes a call from the other end. It must send one kAnswer, at once or later, or throw Error.
  using Handler = std::function<void(Message, Reader&)>;

  Channel(int socket, Handler handler) : socket_(socket), handler_(std::move(handler)) {}

  template <typename... Values>
  void send(Message message, const Values&... values) {
    Writer writer;
    writer(std::size_t{0}, message, values...);
    send_bytes(writer.bytes);
  }
  void send_error(const Error& error);

  // Throws the simt::Fault or Error that the other end did.
  template <typename... Values>
  Reader call(Message message, const Values&... values) {
    send(message, values...);
    return await_answer();
  }

  void take_one_call();

 private:
  void send_bytes(std::string& bytes) const;
  Reader receive() const;
  Reader await_answer();
  void handle(Message message, Reader& reader);

  int socket_;
  Handler handler_;
};

}  // namespace warpglass::mps
