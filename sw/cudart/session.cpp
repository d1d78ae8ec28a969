#include "sw/cudart/session.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <mutex>
#include <new>
#include <system_error>
#include <thread>
#include <utility>

#include "base/simt/sparse_memory.h"
#include "base/support/signals.h"
#include "sc_models/units/library.h"
#include "sw/cudart/host_threads.h"
#include "sw/cudart/stray_access.h"
#include "tb/loader/used_files.h"

namespace warpglass::cudart {
namespace {

// A host that loops until a kernel gives some answer, and ignores errors, would never end.
constexpr unsigned kMaxRefusedCalls = 1'000'000;

// How long a host may stay silent after the device has failed, if it could be waiting for it.
constexpr std::chrono::seconds kSilenceForFunction{2}, kSilenceForMemory{10};

constexpr std::size_t kSpareBytes = 32 << 20;

thread_local cudaError_t thread_error = cudaSuccess;
thread_local bool thread_has_crashed = false;

cudaError_t sticky_error_of(simt::FaultKind kind) {
  switch (kind) {
    case simt::FaultKind::kBadAddress: return cudaErrorIllegalAddress;
    case simt::FaultKind::kMisalignedAddress: return cudaErrorMisalignedAddress;
    case simt::FaultKind::kDeadlock:
    case simt::FaultKind::kCycleLimit: return cudaErrorLaunchTimeout;
    case simt::FaultKind::kUnsupportedInstruction: return cudaErrorIllegalInstruction;
    case simt::FaultKind::kAssertion: return cudaErrorAssert;
    default: return cudaErrorLaunchFailure;
  }
}

// Runs after the program's own exit handlers and static destructors, which may still call CUDA.
[[gnu::destructor]] void at_unload() { Session::finish(); }

}  // namespace

Session& Session::instance() {
  static Session session;
  return session;
}

cudaError_t Session::call(const std::function<void(Session&)>& function) {
  Session& session = instance();
  if (session.is_forked_) {
    // Not by tell_user, which would write out the parent's buffered output a second time.
    if (static std::atomic_flag told; !told.test_and_set()) {
      std::fputs(
          "warpglass: warning: a child of fork() cannot use its parent's device; fork before the "
          "first CUDA call, or exec a program\n",
          stderr);
    }
    return thread_error = cudaErrorInitializationError;
  }
  ++session.calls_;
  ++session.calls_begun_;
  CallLock calls;
  const std::lock_guard lock(calls);
  cudaError_t error = cudaSuccess;
  try {
    try {
      function(session);
      session.checkpoint();
      if (session.may_be_awaited() && !std::exchange(session.has_attendant_, true)) {
        start_own_thread([] { instance().attend_silent_host(); });
      }
    } catch (const Interrupted&) {
      session.end_by_signal();
    } catch (const Failure& failure) {
      error = failure.code;
      if (failure.was_explained) ++session.history_.counters[report::kRefusedCounter];
    } catch (const simt::Fault& fault) {
      session.fail(fault);
      error = session.sticky_error_;
    }
  } catch (const Error& fatal) {
    session.stop(fatal);
  } catch (const std::system_error& failed) {
    session.stop(
        InputError("{}{}", std::ferror(stdout) != 0 ? "standard output: " : "", failed.what()));
  } catch (const std::bad_alloc&) {
    session.spare_memory_ = std::vector<char>();
    session.stop(simt::OutOfMemory());
  }
  if (session.context_ && !session.context_->streams.is_ahead()) session.context_->flush_output();
  if (error != cudaSuccess && error != cudaErrorNotReady) thread_error = error;
  --session.calls_;
  if (ending_signal() != 0) session.end_by_signal();
  return error;
}

bool Session::may_be_awaited() const {
  return context_ && context_->streams.may_be_awaited() && sticky_error_ == cudaSuccess &&
         !concluded_;
}

// The host may wait for a host function on a lock of its own, or spin on memory that the device
// writes. So when it has fallen silent, this thread waits for the device in its place, until the
// host calls again or no such work is left.
void Session::attend_silent_host() {
  bool attending = true, failed = false, for_function = false;
  const auto step = [&](Session&) {
    if (failed && sticky_error_ != cudaSuccess) {
      throw Error(ExitStatus::kDeviceFault,
                  fmt::format("stopping the program, which {} after the device has failed",
                              for_function ? "waits for a host function" : "makes no CUDA call"));
    }
    attending = has_attendant_ = may_be_awaited();
    if (!attending) return;
    for_function = context_->streams.has_host_functions();
    context_->streams.run_unasked();
  };
  while (attending) {
    std::uint64_t seen = calls_begun_;
    const bool was_in_call = calls_ != 0;
    std::this_thread::sleep_for(!failed        ? host_patience()
                                : for_function ? kSilenceForFunction
                                               : kSilenceForMemory);
    if (was_in_call || calls_begun_ != seen) {
      failed = false;
      continue;
    }
    do {
      failed = call(step) != cudaSuccess;
    } while (attending && !failed && calls_begun_ == ++seen);
  }
}

// A call that is under way sees the signal soon, and at a moment when the counts are whole.
void Session::on_signal(bool crashed) {
  Session& session = instance();
  if (crashed && !session.is_forked_) {
    thread_has_crashed = true;
    CallLock::lock();
    explain_stray_access(signal_details(), session.context_ ? &session.context_->memory : nullptr);
  }
  if (crashed || session.is_forked_ || session.calls_ == 0) session.end_by_signal();
}

void Session::end_by_signal() {
  if (owner_ == getpid()) {
    CallLock::lock();
    // The thread that crashed ends the run, since only it can say where.
    while (ending_signal() == SIGSEGV && !thread_has_crashed) CallLock::step_aside(pause);
    if (history_.outcome == "ok") history_.outcome = "interrupted";
    if (context_) context_->flush_output();
    conclude();
  }
  die_of_signal();
}

// For an end that cannot be caught, such as SIGKILL: after each of the first launches, and
// then whenever their number has doubled.
void Session::checkpoint() {
  constexpr std::uint64_t kFirstLaunches = 16;
  if (!context_ || concluded_) return;
  const std::uint64_t launches = context_->streams.finished_kernels().launches();
  const report::Watch& watch = handover_->watch;
  if (launches < next_checkpoint_ || (!watch.statistics && !watch.has_page())) return;
  next_checkpoint_ = launches < kFirstLaunches ? launches + 1 : 2 * launches;
  if (watch.has_page()) next_checkpoint_ = 8 * launches + 1;  // a page takes longer to make
  report::Run run = report();
  if (run.outcome == "ok") run.outcome = "interrupted";
  send_verdict(run);
}

cudaError_t Session::last_error(bool clear) {
  Session& session = instance();
  const cudaError_t error = clear ? std::exchange(thread_error, cudaSuccess) : thread_error;
  return session.sticky_error_ != cudaSuccess ? session.sticky_error_.load() : error;
}

const chip::Options& Session::options() {
  if (!handover_) handover_ = Handover::from_environment();
  return handover_->options;
}

const chip::Properties& Session::properties() {
  if (!properties_) properties_ = chip::properties_of(options());
  return *properties_;
}

Context& Session::context() {
  if (is_in_host_function) {
    refuse("a CUDA call", "a host function or callback may make none", cudaErrorNotPermitted);
  }
  if (sticky_error_ != cudaSuccess) {
    if (++refused_calls_ < kMaxRefusedCalls) throw Failure{sticky_error_};
    throw Error(ExitStatus::kDeviceFault,
                "stopping the program, which keeps calling CUDA after the device has failed");
  }
  if (context_) {
    context_->loader.load_managed();
    return *context_;
  }

  if (owner_ == 0) {
    owner_ = getpid();
    history_.gpu = properties().name;
    history_.engine = options().engine;
    recorder_ = std::make_unique<report::Recorder>(handover_->watch, options());
    handover_->options.sink = recorder_->sink();
    handover_->options.recordings = &recordings_;
    spare_memory_.reserve(kSpareBytes);
    pthread_atfork(nullptr, nullptr, [] { instance().is_forked_ = true; });
    catch_ending_signals(on_signal);
  }
  context_ = std::make_unique<Context>(options(), registry);
  context_->loader.load_managed();
  // Registered now, so that it runs while the static objects made so far still exist.
  on_exit(
      [](int status, void*) {
        if (instance().is_forked_) return;
        call([status](Session& session) { session.history_.program_status = status & 0xff; });
        drain();
      },
      nullptr);
  return *context_;
}

// Kernels that are still queued run to their end.
void Session::drain() {
  if (instance().is_forked_ || is_in_host_function) return;
  call([](Session& session) {
    if (session.context_ && session.sticky_error_ == cudaSuccess) {
      session.context_->streams.wait_for_all();
    }
  });
}

void Session::reset() {
  require(!is_in_host_function, cudaErrorNotPermitted);
  drain();
  while (context_ && context_->streams.has_waiters()) CallLock::step_aside(std::this_thread::yield);
  history_ = report();
  context_.reset();
  next_checkpoint_ = 0;
  sticky_error_ = thread_error = cudaSuccess;
}

void Session::fail(const simt::Fault& fault) {
  context_->flush_output();
  sticky_error_ = sticky_error_of(fault.kind());
  if (status_ == ExitStatus::kOk) history_.outcome = name(fault.kind());
  if (fault.kind() != simt::FaultKind::kAssertion) {
    tell_user(fault.what());
    status_ = fault.status();
  }
  send_verdict(report());
  context_->streams.abandon(sticky_error_);
}

void Session::stop(const Error& error) {
  spare_memory_ = std::vector<char>();
  if (context_) context_->flush_output();
  tell_user(error.what());
  if (error.status() != ExitStatus::kOk) status_ = error.status();
  if (status_ == ExitStatus::kOk) history_.outcome = "interrupted";  // by the debugger
  if (status_ == ExitStatus::kWrongRtl) history_.outcome = "wrong_rtl";
  if (const auto* wrong = dynamic_cast<const chip::WrongRtl*>(&error)) {
    wave_options_ = fmt::format(
        "{} --waves-sm {}", units::wave_options_for_failure(recordings_.hot_clocks + wrong->cycle),
        wrong->sm);
  }
  conclude();
  _exit(static_cast<int>(status_));
}

report::Run Session::report() const {
  report::Run run = history_;
  if (context_)
    run.add(context_->device->statistics(), context_->streams.finished_kernels().records());
  return run;
}

void Session::send_verdict(const report::Run& run) const {
  if (!handover_ || handover_->verdict_file.empty()) return;
  Verdict verdict{status_, "", wave_options_};
  if (recorder_)
    verdict = {status_, recorder_->statistics(run), wave_options_, recorder_->page(run)};
  verdict.write(handover_->verdict_file);
}

void Session::conclude() {
  if (std::exchange(concluded_, true)) return;
  std::fflush(nullptr);
  const report::Run run = report();
  try {
    // Without a verdict file the chip may be another process's.
    if (status_ == ExitStatus::kOk && run.outcome == "ok" && handover_ &&
        !handover_->verdict_file.empty()) {
      units::require_users_rtl(handover_->options.rtl_dir, run.totals.cycles);
    }
  } catch (const InputError& error) {
    tell_user(error.what());
    status_ = error.status();
  }
  if (status_ != ExitStatus::kBadInput)
    std::fputs(summary(run, properties().hot_mhz).c_str(), stderr);
  try {
    send_verdict(run);
    if (recorder_) status_ == ExitStatus::kBadInput ? recorder_->abandon() : recorder_->finish();
    recordings_.finish();
  } catch (const InputError& error) {
    tell_user(error.what());
    if (status_ == ExitStatus::kOk) status_ = error.status();
  }
}

void Session::finish() {
  if (instance().is_forked_) return;
  drain();
  call([](Session& session) {
    if (session.owner_ != getpid()) return;
    session.conclude();
    if (session.status_ != ExitStatus::kOk) _exit(static_cast<int>(session.status_));
  });
}

// From within a call, as by a signal's handler, the counts may not be whole.
int Session::finish_at_once(int status) {
  Session& session = instance();
  if (session.owner_ != getpid() || session.calls_ != 0 || session.concluded_) return status;
  call([status](Session& ended) {
    report::Run& run = ended.history_;
    run.program_status = status & 0xff;
    const bool is_busy = ended.context_ && !ended.context_->streams.is_idle();
    if (run.outcome == "ok" && is_busy) run.outcome = "interrupted";
    ended.conclude();
  });
  return session.status_ != ExitStatus::kOk ? static_cast<int>(session.status_) : status;
}

}  // namespace warpglass::cudart

// These stand in for the C library's, which would leave the run's files unwritten.
extern "C" void _exit(int status) {
  status = warpglass::cudart::Session::finish_at_once(status);
  while (true) syscall(SYS_exit_group, status);
}
extern "C" void _Exit(int status) noexcept { _exit(status); }

// Static objects of this library are never destroyed, since a program may use CUDA from any of its
// own destructors. The linker sends their registration here.
extern "C" int __wrap___cxa_atexit(void (*)(void*), void*, void*) { return 0; }
