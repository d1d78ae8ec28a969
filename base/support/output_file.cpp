#include "base/support/output_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/support/errors.h"

namespace warpglass {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxLinks = 40;  // as in Linux

bool is_standard_stream(const fs::path& file) {
  std::error_code absent;
  return fs::equivalent(file, "/dev/stdout", absent) || fs::equivalent(file, "/dev/stderr", absent);
}

fs::path draft_folder(const fs::path& file, pid_t writer) {
  return fmt::format("{}.{}.part", link_target(file).string(), writer);
}

}  // namespace

fs::path link_target(const fs::path& file) {
  std::error_code absent;
  fs::path target = fs::absolute(file);
  for (int links = 0; links < kMaxLinks && fs::is_symlink(target, absent); ++links) {
    target = target.parent_path() / fs::read_symlink(target, absent);
  }
  return fs::weakly_canonical(target.parent_path(), absent) / target.filename();
}

bool is_replaced_whole(const fs::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return true;
  return S_ISREG(status.st_mode) && status.st_nlink != 0 && !is_standard_stream(file);
}

bool discard_draft(const fs::path& file, pid_t writer) {
  std::error_code absent;
  return fs::remove_all(draft_folder(file, writer), absent) != 0 && !absent;
}

Draft::Draft(const fs::path& file) : file_(file), target_(link_target(file)), path_(file) {
  if (!is_replaced_whole(file)) return;
  folder_.emplace(draft_folder(file, getpid()));
  if (mkdir(folder_->path().c_str(), 0700) != 0 && errno != EEXIST) fail();
  path_ = folder_->path() / "draft";
}

bool Draft::appends() const { return is_standard_stream(path()); }

void Draft::commit() {
  // A file that was kept from others, such as a table of marks, stays so.
  constexpr mode_t kOthers = S_IRWXG | S_IRWXO;
  if (struct stat old{}, next{};
      folder_ && stat(target_.c_str(), &old) == 0 && stat(path_.c_str(), &next) == 0) {
    chmod(path_.c_str(), next.st_mode & (old.st_mode | ~kOthers));
  }
  if (folder_ && std::rename(path_.c_str(), target_.c_str()) != 0) fail();
  discard();
}

void Draft::fail() const {
  throw InputError("{}: cannot write: {}", file_.string(), std::strerror(errno));
}

OutputFile::OutputFile(const fs::path& file)
    : draft_(file), out_(draft_.path(), draft_.appends() ? std::ios::app : std::ios::trunc) {
  if (!out_) draft_.fail();
}

void OutputFile::write(std::string_view text) {
  if (error_ == 0 && !(out_ << text)) error_ = errno;
}

void OutputFile::finish() {
  out_.close();
  if (error_ != 0) errno = error_;
  if (!out_) draft_.fail();
  draft_.commit();
}

}  // namespace warpglass
