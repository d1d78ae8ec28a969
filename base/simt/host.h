// What a running kernel may ask of the host.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "base/simt/fault.h"
#include "base/simt/launch.h"

namespace warpglass::simt {

// One thread's SYS instruction.
struct HostCall {
  isa::Service service;
  // printf: format, arguments. Assertion: message, file, line, function. malloc: bytes. free:
  // address.
  std::array<std::uint64_t, 4> arguments;
  Dim3 block;
  Dim3 thread;
  // Reads a generic address as that thread sees it. Returns false if it is not the thread's to
  // read.
  std::function<bool(isa::Address, std::span<std::uint8_t>)> read;
  unsigned client = 0;  // the launch's
};

inline constexpr std::uint64_t kWatchedPageBytes = 4096;

class Host {
 public:
  virtual ~Host() = default;

  // Returns the instruction's result. After an assertion the engine itself stops the kernel.
  virtual std::uint64_t serve(const HostCall& call) = 0;

  // A complete message about something that does not stop the run.
  virtual void warn(const std::string& message) = 0;

  // A kernel is about to read or write a page that holds watched memory, for the first time since
  // a kernel was last launched or ended. The host may still read and write device memory here.
  virtual void touch(isa::Address /*page*/, bool /*writes*/) {}

  // A thread issues a store or an atomic to such a page.
  virtual void note_store(isa::Address /*address*/, unsigned /*bytes*/) {}

  // Asked now and then while the host waits for a kernel: whether it wants the device to stand
  // still, which changes no cycle. With a `deadlock` only the host could release the kernels, and
  // that is thrown unless it pauses.
  virtual bool pauses(const Fault* /*deadlock*/) { return false; }

  // Called often while kernels run. What it throws stops them.
  virtual void poll() {}
};

}  // namespace warpglass::simt
