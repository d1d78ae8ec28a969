// The signals that end a program, caught so that the run can first say what it has done.
#pragma once

#include <stdexcept>

namespace warpglass::cudart {

// Stops a simulation after such a signal.
struct Interrupted : std::runtime_error {
  Interrupted() : runtime_error("interrupted") {}
};

// Catches those that the program neither handles nor ignores. `on_signal` runs in the handler;
// after a crash it must not return. If the process lives on for long, it is ended without more ado.
void catch_ending_signals(void (*on_signal)(bool crashed));

// A detached thread that leaves every signal but its own crashes to the program's threads.
void start_background_thread(void (*function)());

int ending_signal();  // the first that came, or 0

// Ends the process as that signal would have.
[[noreturn]] void die_of_signal();

}  // namespace warpglass::cudart
