#include "tools/sweep/capture.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "base/support/errors.h"

namespace warpglass::sweep {
namespace {

class Pipe {
 public:
  Pipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) {
      throw InputError("cannot make a pipe: {}", std::strerror(errno));
    }
    fcntl(reader(), F_SETFL, O_NONBLOCK);
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() { std::ranges::for_each(ends_, close); }

  int reader() const { return ends_[0]; }
  int writer() const { return ends_[1]; }

  // Takes as much as a pipe can hold.
  void empty_into(Excerpt& excerpt) {
    const ssize_t count = read(reader(), buffer_.data(), buffer_.size());
    if (count > 0) excerpt.append({buffer_.data(), std::size_t(count)});
  }

 private:
  std::array<int, 2> ends_{};
  std::vector<char> buffer_ = std::vector<char>(1 << 20);
};

pid_t spawn(const std::vector<std::string>& arguments, const std::filesystem::path& directory,
            const Pipe& out, const Pipe& err) {
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(),
                         [](const std::string& word) { return const_cast<char*>(word.c_str()); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, out.writer(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.writer(), STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw InputError("cannot run {}: {}", argv[0], std::strerror(error));
  return child;
}

}  // namespace

void Excerpt::append(std::string_view text) {
  const std::string_view first = text.substr(0, bytes_ - start_.size());
  start_ += first;
  end_ += text.substr(first.size());
  if (end_.size() <= 2 * bytes_) return;
  end_.erase(0, end_.size() - bytes_);
  has_gap_ = true;
}

std::string Excerpt::text() const { return start_ + (has_gap_ ? "\n...\n" : "") + end_; }

// It waits for the process, not for the pipes, which something that it left running may hold open.
ProcessResult run_for_excerpts(const std::vector<std::string>& arguments,
                               const std::filesystem::path& directory, Excerpt out, Excerpt err) {
  constexpr int kPollMilliseconds = 10;
  Pipe out_pipe, err_pipe;
  const pid_t child = spawn(arguments, directory, out_pipe, err_pipe);
  int status = 0;
  for (pid_t ended = 0; ended == 0;) {
    std::array<pollfd, 2> pipes = {{{out_pipe.reader(), POLLIN}, {err_pipe.reader(), POLLIN}}};
    poll(pipes.data(), pipes.size(), kPollMilliseconds);
    ended = waitpid(child, &status, WNOHANG);
    if (ended < 0) throw InputError("cannot wait for a run: {}", std::strerror(errno));
    out_pipe.empty_into(out);
    err_pipe.empty_into(err);
  }
  return {shell_status(status), out.text(), err.text()};
}

}  // namespace warpglass::sweep
