#include "tools/cli/mps.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <iomanip>
#include <sstream>

#include "base/support/files.h"
#include "base/support/outputs.h"
#include "base/support/process.h"
#include "base/support/signals.h"
#include "sw/cudart/handover.h"
#include "sw/mps/server.h"
#include "sw/report/run_report.h"
#include "tb/loader/used_files.h"

namespace warpglass::cli {
namespace {

constexpr std::size_t kMaxPrograms = 256;

struct SharingProgram {
  std::string title;
  std::vector<std::string> words;  // the executable, and its arguments
  unsigned sms;
  std::string handover;
  pid_t process = 0;
  int out = -1, err = -1;  // files without names
};

int checked_call(int result) {
  if (result < 0) throw InputError("cannot start a program: {}", std::strerror(errno));
  return result;
}

// A file's name is taken whole, spaces and all; anything else is split into words.
std::vector<std::string> words_of_program(const std::string& text) {
  std::error_code ignored;
  if (std::filesystem::exists(text, ignored)) return {text};
  std::vector<std::string> words;
  std::istringstream in(text);
  for (std::string word; in >> std::quoted(word);) words.push_back(word);
  if (words.empty()) throw InputError("a PROGRAM is empty");
  return words;
}

void check_sharing(const MpsRequest& request, const chip::Config::Mps& mps) {
  const std::size_t count = request.files.size() * request.copies;
  if (count > kMaxPrograms)
    throw InputError("{} programs are over the limit of {}", count, kMaxPrograms);
  if (mps.mode != chip::MpsMode::kTimeSlices && count > mps.clients) {
    throw InputError("{} programs are too many: {} takes {} clients (mps.clients)", count,
                     request.options.gpu, mps.clients);
  }
  if (!request.shares.empty() && mps.mode != chip::MpsMode::kVolta) {
    throw InputError("--share needs --mode volta");
  }
  if (request.shares.size() > 1 && request.shares.size() != request.files.size()) {
    throw InputError("--share has {} percentages for {} programs", request.shares.size(),
                     request.files.size());
  }
}

std::vector<SharingProgram> programs_of(const MpsRequest& request, unsigned all_sms) {
  std::vector<SharingProgram> programs;
  for (std::size_t i = 0; i < request.files.size(); ++i) {
    std::vector<std::string> words = words_of_program(request.files[i]);
    const unsigned percent =
        request.shares.empty() ? 100 : request.shares[i % request.shares.size()];
    const unsigned sms = (all_sms * percent + 99) / 100;
    RunRequest alone = request;
    alone.files = {words.front()};
    alone.stats_file.clear();
    alone.options.settings.push_back(fmt::format("chip.sms={}", sms));  // what it is told
    std::ranges::for_each(words, note_input);
    words.front() = prepare_program(alone);
    words.insert(words.end(), request.arguments.begin(), request.arguments.end());
    programs.insert(programs.end(), request.copies,
                    {request.files[i], words, sms, std::getenv(cudart::kHandoverVariable)});
  }
  return programs;
}

// Returns the server's end of its socket.
int start_sharing(SharingProgram& program) {
  std::array<int, 2> ends{};
  checked_call(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()));
  program.out = checked_call(memfd_create("out", MFD_CLOEXEC));
  program.err = checked_call(memfd_create("err", MFD_CLOEXEC));
  std::vector<char*> argv;
  for (std::string& word : program.words) argv.push_back(word.data());
  argv.push_back(nullptr);

  program.process = checked_call(fork());
  if (program.process == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(program.out, STDOUT_FILENO);
    dup2(program.err, STDERR_FILENO);
    setenv(mps::kSocketVariable, std::to_string(dup(ends[1])).c_str(), 1);
    setenv(cudart::kHandoverVariable, program.handover.c_str(), 1);
    execv(argv.front(), argv.data());
    fmt::print(stderr, "warpglass: cannot run {}: {}\n", argv.front(), std::strerror(errno));
    _exit(static_cast<int>(ExitStatus::kBadInput));
  }
  close(ends[1]);
  return ends[0];
}

void pass_output(int file, std::FILE* to) {
  const std::string text = read_file(fmt::format("/proc/self/fd/{}", file));
  std::fwrite(text.data(), 1, text.size(), to);
  std::fflush(to);
}

// Shows what the program printed, and returns its exit status.
int conclude_sharing(const SharingProgram& program, std::size_t index, double ended_at) {
  int status = 0;
  while (waitpid(program.process, &status, 0) < 0 && errno == EINTR) {
  }
  status = shell_status(status);
  fmt::print(stderr, "warpglass: program {}, {}: status {} after {:.1f} us\n", index + 1,
             program.title, status, 1e6 * ended_at);
  pass_output(program.out, stdout);
  pass_output(program.err, stderr);
  return status;
}

// Says what stopped the chip. Returns the exit status, which a failed assertion leaves to the
// programs.
int explain_failure(const std::exception_ptr& failure, report::Run& run) {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    fmt::print(stderr, "warpglass: {}\n", error.what());
    const auto* fault = dynamic_cast<const simt::Fault*>(&error);
    if (error.status() == ExitStatus::kWrongRtl) run.outcome = "wrong_rtl";
    if (fault != nullptr) run.outcome = name(fault->kind());
    if (fault != nullptr && fault->kind() == simt::FaultKind::kAssertion) return 0;
    return static_cast<int>(error.status());
  }
}

}  // namespace

int share_chip(const MpsRequest& request) {
  chip::Options options = request.options;
  if (!request.mode.empty()) options.settings.push_back("mps.mode=" + request.mode);
  const chip::Config config = chip::load_config(options.gpu, options.settings);
  check_sharing(request, config.mps);
  check_run_options(request);

  std::vector<SharingProgram> programs = programs_of(request, config.sms);
  std::vector<mps::Server::Connection> connections;
  std::vector<pid_t> processes;
  for (SharingProgram& program : programs) {
    connections.push_back({start_sharing(program), program.sms});
    processes.push_back(program.process);
  }
  mps::Server server(options, config.mps, connections);
  const SignalDelay until_all_is_written(processes);
  server.serve_all();

  int status = 0;
  for (std::size_t i = 0; i < programs.size(); ++i) {
    const int own = conclude_sharing(programs[i], i, server.ended_at(i));
    if (status == 0) status = own;
  }
  fmt::print(stderr, "warpglass: the chip that they shared:\n");
  for (const std::string& warning : server.warnings()) {
    fmt::print(stderr, "warpglass: warning: {}\n", warning);
  }
  report::Run run{config.name, options.engine, ending_signal() != 0 ? "interrupted" : "ok"};
  run.program_status = status;
  run.add(server.statistics(), server.finished_kernels());
  const int failed = server.failure() ? explain_failure(server.failure(), run) : 0;
  if (failed == 0 && run.outcome == "ok")
    units::require_users_rtl(options.rtl_dir, run.totals.cycles);
  fmt::print(stderr, "{}", summary(run, config.sm.hot_mhz));
  if (!request.stats_file.empty() && failed != static_cast<int>(ExitStatus::kBadInput)) {
    write_file(request.stats_file, to_json(run));
  }
  server.finish();
  return failed != 0 ? failed : status;
}

}  // namespace warpglass::cli
