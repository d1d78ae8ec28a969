// The signals that end a program, caught so that the run can first say what it has done.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <vector>

#include "base/support/errors.h"

namespace warpglass {

// Catches those that the program neither handles nor ignores. `on_signal` runs in the handler;
// after a crash it must not return. If the process lives on for long, it is ended without more ado.
void catch_ending_signals(void (*on_signal)(bool crashed));

// While `on_signal` runs: what the handler was told. `machine` is a ucontext_t.
struct SignalDetails {
  const siginfo_t* info;
  const void* machine;
};
SignalDetails signal_details();

int ending_signal();  // the first that came, or 0

// Stops a simulation after such a signal.
struct Interrupted : Error {
  Interrupted() : Error(ExitStatus(128 + ending_signal()), "interrupted") {}
};

// Removes the scratch files, and ends the process as that signal would have.
[[noreturn]] void die_of_signal();

// For a command: a signal ends it at once, except while a SignalDelay lives.
void end_on_signals();

// Leaves a request to end to the code that polls ending_signal(), and passes it on to `children`.
class SignalDelay {
 public:
  explicit SignalDelay(std::vector<pid_t> children = {});
  SignalDelay(const SignalDelay&) = delete;
  SignalDelay& operator=(const SignalDelay&) = delete;
  ~SignalDelay();

 private:
  friend void end_on_signals();
  const std::vector<pid_t> children_;
};

}  // namespace warpglass
