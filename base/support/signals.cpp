#include "base/support/signals.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>

#include "base/support/scratch.h"

namespace warpglass {
namespace {

constexpr std::array kCrashes = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
constexpr std::array kRequests = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};

// A crash may leave the heap or a lock in a state in which the last words never end.
constexpr unsigned kPatienceSeconds = 20;

std::atomic<int> first_signal = 0;
std::atomic<const SignalDelay*> signal_delay = nullptr;
SignalDetails first_details{};
void (*signal_listener)(bool) = nullptr;

void handle_signal(int number, siginfo_t* info, void* machine) {
  const bool crashed = std::ranges::count(kCrashes, number) != 0;
  if (int none = 0; !first_signal.compare_exchange_strong(none, number)) {
    if (crashed) die_of_signal();
    return;
  }
  std::signal(SIGALRM, [](int) { die_of_signal(); });
  alarm(kPatienceSeconds);
  first_details = {info, machine};
  signal_listener(crashed);
}

}  // namespace

void catch_ending_signals(void (*on_signal)(bool crashed)) {
  signal_listener = on_signal;
  // The crash may be that this thread's stack is full.
  static std::array<char, 1 << 20> spare;
  if (stack_t stack{}; sigaltstack(nullptr, &stack) == 0 && stack.ss_flags == SS_DISABLE) {
    stack = {.ss_sp = spare.data(), .ss_size = spare.size()};
    sigaltstack(&stack, nullptr);
  }
  const auto catch_if_free = [](int number) {
    struct sigaction action{};
    if (sigaction(number, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
    action.sa_sigaction = handle_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    sigaction(number, &action, nullptr);
  };
  std::ranges::for_each(kCrashes, catch_if_free);
  std::ranges::for_each(kRequests, catch_if_free);
}

SignalDetails signal_details() { return first_details; }

int ending_signal() { return first_signal; }

void die_of_signal() {
  Scratch::remove_all();
  std::signal(first_signal, SIG_DFL);
  std::raise(first_signal);
  _exit(128 + first_signal);  // this thread has it blocked
}

void end_on_signals() {
  catch_ending_signals([](bool crashed) {
    const SignalDelay* const delay = signal_delay;
    if (crashed || delay == nullptr) die_of_signal();
    for (const pid_t child : delay->children_) kill(child, first_signal);
  });
}

SignalDelay::SignalDelay(std::vector<pid_t> children) : children_(std::move(children)) {
  signal_delay = this;
}

SignalDelay::~SignalDelay() { signal_delay = nullptr; }

}  // namespace warpglass
