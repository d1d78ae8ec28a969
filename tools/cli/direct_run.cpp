#include "tools/cli/direct_run.h"

#include <fmt/core.h>

#include <cstdio>

#include "base/support/files.h"
#include "sw/cudart/device_printf.h"
#include "tb/loader/used_files.h"

namespace warpglass::cli {
namespace {

// The device's code may print and assert. It has no heap.
class PrintingHost : public simt::Host {
  std::uint64_t serve(const simt::HostCall& call) override {
    if (call.service == isa::Service::kAssertFail) {
      fmt::print(stderr, "{}:{}: Assertion `{}` failed.\n",
                 cudart::read_string(call, call.arguments[1]), unsigned(call.arguments[2]),
                 cudart::read_string(call, call.arguments[0]));
    }
    if (call.service != isa::Service::kPrintf) return 0;
    std::string text;
    const int result = cudart::format_printf(call, text);
    std::fwrite(text.data(), 1, text.size(), stdout);
    return result;
  }
  void warn(const std::string& message) override { print_warning(message); }
  void poll() override {
    if (ending_signal() != 0) throw Interrupted();
  }
};

}  // namespace

void print_warning(const std::string& message) {
  fmt::print(stderr, "warpglass: warning: {}\n", message);
}

report::Watch watch_of(const RunRequest& request) {
  report::Watch watch = report::Recorder::prepare(request.watch, request.options);
  watch.statistics = !request.stats_file.empty();
  watch.title = std::filesystem::path(request.files.at(0)).filename();
  return watch;
}

DirectRun::DirectRun(const RunRequest& request, const report::Watch& watch)
    : request_(request),
      watch_(watch),
      recorder_(watch, request.options),
      host_(std::make_unique<PrintingHost>()) {
  chip::Options options = request.options;
  options.sink = recorder_.sink();
  device_ = chip::Device::create(options, *host_);
  run_ = {.gpu = device_->properties().name, .engine = options.engine};
}

std::optional<std::string> DirectRun::simulate(const std::function<void()>& work) {
  const auto stopped = [this](const Error& error, std::string_view outcome) {
    std::fflush(stdout);
    fmt::print(stderr, "warpglass: {}\n", error.what());
    status_ = error.status();
    run_.outcome = outcome;
    return error.what();
  };
  try {
    work();
    return std::nullopt;
  } catch (const simt::Fault& fault) {
    return stopped(fault, name(fault.kind()));
  } catch (const chip::WrongRtl& wrong) {
    wave_options_ =
        fmt::format("{} --waves-sm {}", units::wave_options_for_failure(wrong.cycle), wrong.sm);
    return stopped(wrong, "wrong_rtl");
  } catch (const RtlError& error) {
    return stopped(error, "wrong_rtl");
  } catch (const Interrupted& interrupted) {
    return stopped(interrupted, "interrupted");
  } catch (const InputError&) {
    recorder_.abandon();
    throw;
  }
}

void DirectRun::summarise(std::vector<chip::KernelRecord> kernels, std::optional<int> own_status) {
  run_.add(device_->statistics(), std::move(kernels));
  run_.program_status = own_status;
  if (run_.outcome == "ok") units::require_users_rtl(request_.options.rtl_dir, run_.totals.cycles);
  fmt::print(stderr, "{}", summary(run_, device_->properties().hot_mhz));
}

int DirectRun::finish(const report::Frame& frame,
                      const std::function<std::string(std::string)>& amend) {
  if (watch_.statistics) write_file(request_.stats_file, amend(recorder_.statistics(run_)));
  if (watch_.has_page()) write_file(watch_.page_file, recorder_.page(run_, frame));
  recorder_.finish();
  device_->finish();
  if (!wave_options_.empty()) show_capture_command(request_, wave_options_);
  return status_ != ExitStatus::kOk ? static_cast<int>(status_) : run_.program_status.value_or(0);
}

}  // namespace warpglass::cli
