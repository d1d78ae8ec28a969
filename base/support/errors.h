// The ways in which a command fails, each with its exit status.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace warpglass {

enum class ExitStatus { kOk = 0, kBadInput = 2, kDeviceFault = 3, kWrongRtl = 4 };

// The message is complete and is shown to the user as it is.
class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const std::string& message) : runtime_error(message), status_(status) {}
  ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

template <ExitStatus kStatus>
class FormattedError : public Error {
 public:
  template <typename... Args>
  explicit FormattedError(fmt::format_string<Args...> format, Args&&... args)
      : Error(kStatus, fmt::format(format, std::forward<Args>(args)...)) {}
};

// Bad usage, or a file that cannot be read, understood or written.
using InputError = FormattedError<ExitStatus::kBadInput>;

// A difference from the golden model, a failed assertion, or a missing or extra result.
using RtlError = FormattedError<ExitStatus::kWrongRtl>;

}  // namespace warpglass
