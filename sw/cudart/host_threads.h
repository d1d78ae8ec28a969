// The program's threads, as far as the runtime must know of them.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <string>

namespace warpglass::cudart {

// Lets one call at a time into the runtime, in the order in which they came. A thread may take it
// again, also in a signal's handler.
class CallLock {
 public:
  static void lock();
  static void unlock();
  static bool is_wanted() { return next_ - serving_ > 1; }  // by another thread than its holder

  // Lets other calls in while `idle` runs, and those that wait already in any case.
  static void step_aside(const std::function<void()>& idle = [] {});

 private:
  static inline std::atomic<unsigned> next_ = 0, serving_ = 0;
  static inline thread_local unsigned depth_ = 0;
};

// Besides this one and the simulator's.
bool program_has_other_threads();

// A detached thread that does not count as the program's.
void start_own_thread(std::function<void()> function);

inline thread_local bool is_in_host_function = false;

// Says, once, that real time has come to decide what the device does.
void note_race(const std::string& how);

// How long the host must stand still to be taken as waiting for the device. Once the run is no
// longer repeatable, there is no more reason to hold back.
std::chrono::milliseconds host_patience();

}  // namespace warpglass::cudart
