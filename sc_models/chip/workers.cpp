#include "sc_models/chip/workers.h"

#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>

#include <chrono>
#include <system_error>
#include <utility>

#include "base/support/errors.h"

namespace warpglass::chip {
namespace {

// A quantum takes less time than waking a thread does, so a thread stays up for a while.
constexpr std::chrono::microseconds kStayAwake{500};

constexpr int kArenasUnderLimit = 4;

unsigned wait_for_change(const std::atomic<unsigned>& value, unsigned old) {
  const auto bedtime = std::chrono::steady_clock::now() + kStayAwake;
  while (value == old && std::chrono::steady_clock::now() < bedtime) std::this_thread::yield();
  value.wait(old);
  return value;
}

}  // namespace

Workers::Workers(unsigned count, std::function<void(unsigned)> work) : work_(std::move(work)) {
  // Each of malloc's arenas takes 64 MB of addresses, and it makes one for every thread.
  if (rlimit limit{};
      count > 1 && getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    mallopt(M_ARENA_MAX, kArenasUnderLimit);
  }
  try {
    for (unsigned worker = 1; worker < count; ++worker) {
      threads_.emplace_back(&Workers::serve, this, worker);
      pthread_setname_np(threads_.back().native_handle(), kOwnThreadName);
    }
  } catch (const std::system_error& error) {
    stop();
    throw InputError("cannot start {} threads ({}); use fewer --threads", count, error.what());
  }
}

void Workers::stop() {
  stopping_ = true;
  ++round_;
  round_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

// Linux is apt to wake a thread on the core of its waker, and to leave the two taking turns there.
void Workers::avoid_callers_core() {
  const int core = sched_getcpu();
  cpu_set_t others;
  if (std::exchange(callers_core_, core) == core) return;
  if (sched_getaffinity(0, sizeof others, &others) != 0) return;
  CPU_CLR(core, &others);
  for (std::thread& thread : threads_) {
    pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
  }
}

void Workers::start() {
  avoid_callers_core();
  unfinished_ = threads_.size();
  ++round_;
  round_.notify_all();
}

void Workers::finish() {
  work_(0);
  for (unsigned left = unfinished_; left != 0;) left = wait_for_change(unfinished_, left);
}

void Workers::serve(unsigned worker) {
  for (unsigned round = wait_for_change(round_, 0); !stopping_;
       round = wait_for_change(round_, round)) {
    work_(worker);
    --unfinished_;
    unfinished_.notify_one();
  }
}

}  // namespace warpglass::chip
