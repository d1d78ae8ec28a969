#include "sw/cudart/host_threads.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>
#include <utility>

#include "sc_models/chip/workers.h"
#include "sw/cudart/failure.h"

namespace warpglass::cudart {
namespace {

std::atomic<bool> has_raced = false;

}  // namespace

void CallLock::lock() {
  if (depth_ == 0) {
    const unsigned mine = next_++;
    for (unsigned now = serving_; now != mine; now = serving_) serving_.wait(now);
  }
  ++depth_;
}

void CallLock::unlock() {
  if (--depth_ != 0) return;
  ++serving_;
  serving_.notify_all();
}

void CallLock::step_aside(const std::function<void()>& idle) {
  const unsigned depth = std::exchange(depth_, 1);
  unlock();
  idle();
  lock();
  depth_ = depth;
}

bool program_has_other_threads() {
  const std::string self = std::to_string(gettid());
  std::error_code ignored;
  return std::ranges::any_of(std::filesystem::directory_iterator("/proc/self/task", ignored),
                             [&](const auto& task) {
                               std::string name;
                               return task.path().filename() != self &&
                                      std::getline(std::ifstream(task.path() / "comm"), name) &&
                                      name != chip::kOwnThreadName;
                             });
}

// It leaves every signal but its own crashes to the program's threads.
void start_own_thread(std::function<void()> function) {
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (const int crash : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigdelset(&blocked, crash);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  std::thread thread(std::move(function));
  pthread_setname_np(thread.native_handle(), chip::kOwnThreadName);
  thread.detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void note_race(const std::string& how) {
  if (!has_raced.exchange(true))
    tell_user("warning: " + how + "; cycles may differ from run to run");
}

std::chrono::milliseconds host_patience() {
  return std::chrono::milliseconds(has_raced ? 5 : 2000);
}

}  // namespace warpglass::cudart
