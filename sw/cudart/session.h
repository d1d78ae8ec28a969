// The runtime's state in a process: the run's options, the current context, and how the run ends.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "sc_models/chip/recordings.h"
#include "sw/cudart/context.h"
#include "sw/cudart/handover.h"
#include "sw/report/recorder.h"

namespace warpglass::cudart {

class Session {
 public:
  // Runs one API function, while other host threads wait or it waits for the device, and returns
  // its error. A fault on the device becomes CUDA's sticky error. Wrong RTL and bad input end the
  // process.
  static cudaError_t call(const std::function<void(Session&)>& function);

  // The calling thread's last error, or the sticky one.
  static cudaError_t last_error(bool clear);

  // Writes the summary and the statistics. After a fault it also sets the exit status.
  static void finish();

  // The same for _exit, which does not wait for queued work. Returns the status to exit with.
  static int finish_at_once(int status);

  const chip::Properties& properties();  // does not build the chip
  Context& context();                    // builds it at first use; throws the sticky error
  void reset();

  Registry registry;
  unsigned device_flags = 0;

 private:
  static Session& instance();
  static void drain();
  static void on_signal(bool crashed);

  const chip::Options& options();
  void fail(const simt::Fault& fault);
  [[noreturn]] void stop(const Error& error);
  report::Run report() const;
  void send_verdict(const report::Run& run) const;
  void checkpoint();
  bool may_be_awaited() const;
  void attend_silent_host();
  void conclude();
  [[noreturn]] void end_by_signal();

  std::atomic<unsigned> calls_ = 0;  // that have begun and not ended, on any thread
  std::atomic<std::uint64_t> calls_begun_ = 0;
  bool has_attendant_ = false;  // a thread in attend_silent_host
  bool is_forked_ = false;      // from a process that had a device
  std::optional<Handover> handover_;
  std::optional<chip::Properties> properties_;
  std::unique_ptr<report::Recorder> recorder_;  // from the first context on
  chip::Recordings recordings_;
  std::unique_ptr<Context> context_;
  pid_t owner_ = 0;      // the process that built the first context, and so reports on the run
  report::Run history_;  // the outcome, and the work of contexts that have been reset
  ExitStatus status_ = ExitStatus::kOk;
  std::string wave_options_;
  std::atomic<cudaError_t> sticky_error_ = cudaSuccess;
  unsigned refused_calls_ = 0;
  std::uint64_t next_checkpoint_ = 0;  // in launches
  bool concluded_ = false;
  std::vector<char> spare_memory_;  // for the last words, should the rest run out
};

// For the many API functions that need the device.
inline cudaError_t with_context(const std::function<void(Context&)>& function) {
  return Session::call([&](Session& session) { function(session.context()); });
}

// For those that CUDA forbids while a capture is under way, unless its mode allows them.
inline cudaError_t outside_capture(const char* name,
                                   const std::function<void(Context&)>& function) {
  return with_context([&](Context& context) {
    context.streams.captures.forbid_unsafe(name);
    function(context);
  });
}

}  // namespace warpglass::cudart
