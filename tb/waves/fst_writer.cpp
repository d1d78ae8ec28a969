#include "tb/waves/fst_writer.h"

#include <gtkwave/fstapi.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <numeric>
#include <sstream>
#include <utility>

#include "base/support/errors.h"

namespace warpglass::units {
namespace {

std::vector<std::string> scopes_of(const std::string& name) {
  std::vector<std::string> scopes;
  std::istringstream parts(name);
  for (std::string part; std::getline(parts, part, '.');) scopes.push_back(part);
  scopes.pop_back();
  return scopes;
}

}  // namespace

std::string WaveSignal::display_name() const {
  return bits > 1 ? fmt::format("{}[{}:0]", name, bits - 1) : name;
}

FstWriter::FstWriter(const std::filesystem::path& file) : draft_(file) {
  if (!is_replaced_whole(file)) {
    throw InputError("{}: cannot write: waves need a regular file", file.string());
  }
  fst_ = fstWriterCreate(draft_.path().c_str(), 1);
  if (fst_ == nullptr) draft_.fail();
  fstWriterSetTimescale(fst_, -12);
  fstWriterSetVersion(fst_, "Warpglass");
  fstWriterSetDate(fst_, "");
}

FstWriter::~FstWriter() {
  if (fst_ != nullptr) fstWriterClose(fst_);
}

std::size_t FstWriter::declare(WaveSignal signal) {
  signals_.push_back(std::move(signal));
  return signals_.size() - 1;
}

void FstWriter::change(std::uint64_t time, std::size_t signal, std::string value) {
  waiting_[std::max(time, flushed_)].push_back({signal, std::move(value)});
}

void FstWriter::flush_before(std::uint64_t time) {
  for (; !waiting_.empty() && waiting_.begin()->first < time; waiting_.erase(waiting_.begin())) {
    const std::size_t first_new = handles_.size();
    if (first_new != signals_.size() && !try_writing([this] { write_new_signals(); })) continue;
    try_writing([&] {
      fstWriterEmitTimeChange(fst_, waiting_.begin()->first);
      // Text starts empty, where GTKWave would show it as undefined.
      for (std::size_t i = first_new; i < signals_.size(); ++i) {
        if (signals_[i].bits == 0) emit({i, ""});
      }
      for (const Change& change : waiting_.begin()->second) emit(change);
    });
  }
  flushed_ = std::max(flushed_, time);
}

void FstWriter::close() {
  flush_before(~std::uint64_t{0});
  if (!try_writing([this] { fstWriterClose(std::exchange(fst_, nullptr)); })) {
    errno = error_;
    draft_.fail();
  }
  draft_.commit();
}

// The library reports no failed write, but leaves its cause in errno. After one it is not even
// closed, since it would map a file that it could not extend.
bool FstWriter::try_writing(const std::function<void()>& write) {
  if (error_ != 0) return false;
  errno = 0;
  write();
  if (errno != ENOSPC && errno != EDQUOT && errno != EFBIG && errno != EIO) return true;
  error_ = errno;
  fst_ = nullptr;
  return false;
}

void FstWriter::emit(const Change& change) {
  const auto& [signal, value] = change;
  if (signals_[signal].bits == 0) {
    fstWriterEmitVariableLengthValueChange(fst_, handles_[signal], value.data(), value.size());
  } else {
    fstWriterEmitValueChange(fst_, handles_[signal], value.data());
  }
}

// In name order, which keeps the signals of each scope together.
void FstWriter::write_new_signals() {
  std::vector<std::size_t> order(signals_.size() - handles_.size());
  std::iota(order.begin(), order.end(), handles_.size());
  std::ranges::sort(order, {},
                    [&](std::size_t i) -> const std::string& { return signals_[i].name; });

  handles_.resize(signals_.size());
  std::vector<std::string> open;
  const auto enter = [&](const std::vector<std::string>& scopes) {
    const std::size_t common = std::ranges::mismatch(open, scopes).in1 - open.begin();
    for (std::size_t i = common; i < open.size(); ++i) fstWriterSetUpscope(fst_);
    for (std::size_t i = common; i < scopes.size(); ++i) {
      fstWriterSetScope(fst_, FST_ST_VCD_MODULE, scopes[i].c_str(), nullptr);
    }
    open = scopes;
  };
  for (std::size_t i : order) {
    const auto& [name, bits] = signals_[i];
    enter(scopes_of(name));
    std::string leaf = name.substr(name.rfind('.') + 1);
    if (bits > 1) leaf += fmt::format(" [{}:0]", bits - 1);
    handles_[i] = fstWriterCreateVar(fst_, bits == 0 ? FST_VT_GEN_STRING : FST_VT_SV_LOGIC,
                                     FST_VD_IMPLICIT, bits, leaf.c_str(), 0);
  }
  enter({});
  std::fflush(nullptr);  // the library's own files, so that a failure shows before they are mapped
}

}  // namespace warpglass::units
