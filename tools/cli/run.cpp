#include "tools/cli/run.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "base/support/process.h"
#include "base/support/text.h"
#include "sc_models/chip/config.h"
#include "sc_models/chip/rtl_sms.h"
#include "sc_models/units/library.h"
#include "sw/cudart/handover.h"
#include "sw/report/recorder.h"
#include "tb/loader/used_files.h"
#include "tools/cli/direct_run.h"
#include "tools/cli/program_cache.h"
#include "tools/cli/run_outputs.h"
#include "tools/cli/run_sass.h"
#include "tools/cli/testbed.h"

namespace warpglass::cli {
namespace {

namespace fs = std::filesystem;

void check_rtl(const chip::Options& options) {
  if (options.rtl_dir.empty() && options.rtl_sms == 0) return;
  if (options.engine != chip::Engine::kRtl) {
    throw InputError("{} needs --engine rtl", options.rtl_dir.empty() ? "--rtl-sms" : "--rtl");
  }
  const chip::Config config = chip::load_config(options.gpu, options.settings);
  units::Library library({.rtl_dir = options.rtl_dir, .sfu_tables = config.sfu_tables});
  const unsigned rtl_sms = chip::rtl_sms_of(config, options, library);
  if (rtl_sms != 0 && options.rtl_sms == 0) {
    fmt::print(stderr,
               "warpglass: only a whole SM uses {}, so SM 0 runs as RTL, as with --rtl-sms 1\n",
               chip::users_file_of_sm(library));
  }
  std::vector<units::Design> designs;
  if (rtl_sms < config.sms) designs = chip::designs_of(config);
  if (rtl_sms != 0) designs.push_back(chip::rtl_sm_shape(config).design());
  announce_users_files(library, designs);
}

void check_waves(const chip::Options& options, const chip::Properties& chip) {
  if (options.waves.file.empty()) return;
  if (options.engine != chip::Engine::kRtl) throw InputError("--waves needs --engine rtl");
  if (options.waves_sm >= chip.sms) {
    throw InputError("--waves-sm {}: the last SM of {} is {}", options.waves_sm, chip.name,
                     chip.sms - 1);
  }
}

void check_l2_trace(const chip::Options& options) {
  if (options.l2_trace.empty()) return;
  if (options.engine == chip::Engine::kFunctional) {
    throw InputError("--l2-trace needs --engine rtl or model");
  }
}

void check_launch_choice(const chip::Options& options) {
  for (const auto& items : {options.launches.fast_forward, options.launches.detail}) {
    for (const std::string& item : items) {
      const std::optional<NumberRange> range = parse_range(item);
      const bool is_name = !item.empty() && item.find_first_of("-0123456789") != 0;
      if (is_name || (range && range->first != 0)) continue;
      throw InputError(
          "{:?} names no launch: give a number from 1, a range such as 3-7 or 3-, or part of a "
          "kernel's name",
          item);
    }
  }
}

fs::path checked_executable(const fs::path& file) {
  const std::string image = read_file(file);
  if (access(file.c_str(), X_OK) != 0) {
    throw InputError("{}: this is neither CUDA source (.cu) nor an executable", file.string());
  }
  const auto mentions = [&](const char* text) { return image.find(text) != std::string::npos; };
  if (image.starts_with("\177ELF") && mentions(".nv_fatbin") && !mentions("libcudart.so.13") &&
      !mentions("libcudart.so.12")) {
    throw InputError(
        "{}: this has another CUDA runtime in it; build it with `warpglass cc`, or "
        "with nvcc 12 or 13 and `-cudart shared`",
        file.string());
  }
  return fs::absolute(file);
}

fs::path executable_of(const RunRequest& request) {
  const auto other = std::ranges::find_if_not(request.files, is_source);
  if (other == request.files.end()) {
    return cached_executable(request.files,
                             Flags::preprocessor(request.include_dirs, request.definitions));
  }
  if (request.files.size() > 1) {
    throw InputError("{}: give sources, or one executable; the program's own arguments follow `--`",
                     other == request.files.begin() ? request.files[1] : *other);
  }
  return checked_executable(*other);
}

// The program may change its folder before it first calls CUDA, so paths are made absolute.
cudart::Handover handover_of(const RunRequest& request) {
  cudart::Handover handover{request.options, {}, watch_of(request)};
  chip::Options& options = handover.options;
  if (options.gpu.ends_with(".toml")) options.gpu = fs::absolute(options.gpu);
  if (!options.rtl_dir.empty()) options.rtl_dir = fs::absolute(options.rtl_dir);
  if (!options.l2_trace.empty()) options.l2_trace = fs::absolute(options.l2_trace);
  if (!options.waves.file.empty()) options.waves.file = fs::absolute(options.waves.file);
  // A file without a name, which nothing can leave behind.
  const int file = memfd_create("verdict", MFD_CLOEXEC);
  if (file < 0) throw InputError("cannot make a temporary file: {}", std::strerror(errno));
  handover.verdict_file = fmt::format("/proc/{}/fd/{}", getpid(), file);
  return handover;
}

void export_environment(const cudart::Handover& handover) {
  setenv(cudart::kHandoverVariable, handover.encode().c_str(), 1);
  const char* others = std::getenv("LD_LIBRARY_PATH");
  std::string path = install_dir() / "lib";
  if (others != nullptr && *others != '\0') path += std::string(":") + others;
  setenv("LD_LIBRARY_PATH", path.c_str(), 1);
  // A large chip's state is spread over many pages, so huge ones save the host TLB misses.
  setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", 0);
}

volatile std::sig_atomic_t running_program = 0;

// The program ends first, so that it leaves its statistics. What the terminal sends, it has too.
void forward_ending_signals(pid_t program) {
  running_program = program;
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO;
  action.sa_sigaction = [](int number, siginfo_t* sent, void*) {
    if (running_program != 0 && (number != SIGINT || sent->si_code != SI_KERNEL)) {
      kill(running_program, number);
    }
  };
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) sigaction(number, &action, nullptr);
}

// Runs the program on this process's own streams. Returns its process and its wait status.
std::pair<pid_t, int> run_to_end(const fs::path& program, const Strings& arguments) {
  std::vector<const char*> argv = {program.c_str()};
  for (const std::string& argument : arguments) argv.push_back(argument.c_str());
  argv.push_back(nullptr);

  const pid_t child = fork();
  if (child < 0) throw InputError("cannot start a process: {}", std::strerror(errno));
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // whatever ends this command ends the simulation too
    execv(program.c_str(), const_cast<char**>(argv.data()));
    fmt::print(stderr, "warpglass: cannot run {}: {}\n", program.string(), std::strerror(errno));
    _exit(static_cast<int>(ExitStatus::kBadInput));
  }
  forward_ending_signals(child);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  running_program = 0;
  return {child, status};
}

}  // namespace

fs::path prepare_program(const RunRequest& request) {
  cudart::Handover handover = handover_of(request);
  handover.verdict_file.clear();
  export_environment(handover);
  return executable_of(request);
}

void show_capture_command(const RunRequest& request, const std::string& wave_options) {
  fmt::print(stderr, "warpglass: to see the cycles around it in GTKWave:\n  {} {}{}{}\n",
             shell_command(request.own_words), wave_options,
             request.arguments.empty() ? "" : " -- ", shell_command(request.arguments));
}

chip::Properties check_run_options(const RunRequest& request) {
  chip::Properties chip = chip::properties_of(request.options);
  check_rtl(request.options);
  check_waves(request.options, chip);
  check_l2_trace(request.options);
  check_launch_choice(request.options);
  claim_outputs(request);
  return chip;
}

int run(const RunRequest& request) {
  if (std::ranges::any_of(request.files, is_sass)) return run_sass(request);
  const chip::Properties chip = check_run_options(request);
  const cudart::Handover handover = handover_of(request);
  const fs::path program = executable_of(request);

  export_environment(handover);
  const auto [process, status] = run_to_end(program, request.arguments);
  const bool lost_output = discard_unfinished(request, process);
  const bool crashed = WIFSIGNALED(status);
  if (crashed) {
    fmt::print(stderr, "warpglass: the program was ended by signal {} ({})\n", WTERMSIG(status),
               strsignal(WTERMSIG(status)));
  }

  cudart::Verdict verdict = cudart::Verdict::read(handover.verdict_file);
  if (!verdict.was_sent) {  // the program never used the device
    if (!crashed) units::require_users_rtl(request.options.rtl_dir, 0);
    report::Recorder recorder(handover.watch, request.options);
    const report::Run nothing = {chip.name, request.options.engine, crashed ? "interrupted" : "ok"};
    verdict.statistics = recorder.statistics(nothing);
    verdict.page = recorder.page(nothing);
    recorder.finish();
  }
  verdict.add_ending(status);
  if (verdict.status != ExitStatus::kBadInput) {
    if (handover.watch.statistics) write_file(request.stats_file, verdict.statistics);
    if (handover.watch.has_page()) write_file(request.watch.page_file, verdict.page);
  }
  if (!verdict.wave_options.empty()) show_capture_command(request, verdict.wave_options);
  if (verdict.status != ExitStatus::kOk) return static_cast<int>(verdict.status);
  if (lost_output && status == 0) return static_cast<int>(ExitStatus::kBadInput);
  return shell_status(status);
}

}  // namespace warpglass::cli
