// Host threads that share out one quantum's work at a time.
#pragma once

#include <atomic>
#include <functional>
#include <thread>
#include <vector>

namespace warpglass::chip {

// Tells the simulator's threads from those of the program that it runs in.
inline constexpr const char* kOwnThreadName = "warpglass-sim";

class Workers {
 public:
  // `count` includes the caller's thread. `work` is given each worker's number, and must not throw.
  Workers(unsigned count, std::function<void(unsigned)> work);
  ~Workers() { stop(); }

  unsigned count() const { return threads_.size() + 1; }

  // Every worker does its share once. Returns when all have.
  void run() {
    start();
    finish();
  }
  // The other threads do theirs from start() on, and the caller does its own in finish().
  void start();
  void finish();

 private:
  void serve(unsigned worker);
  void stop();
  void avoid_callers_core();

  std::function<void(unsigned)> work_;
  std::atomic<unsigned> round_ = 0;
  std::atomic<unsigned> unfinished_ = 0;
  bool stopping_ = false;
  int callers_core_ = -1;
  std::vector<std::thread> threads_;
};

}  // namespace warpglass::chip
