// Later Verilators no longer come with GTKWave's library, and their own cannot write text. This
// stands in for the part of it that FstWriter uses: it writes VCD, which `vcd2fst` then converts.
#pragma once

#include <cstdint>
#include <cstdio>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/process.h"

enum FstKind { FST_ST_VCD_MODULE, FST_VD_IMPLICIT, FST_VT_GEN_STRING, FST_VT_SV_LOGIC };

// Signals may be declared after others have changed, so the header is written last.
struct VcdDraft {
  std::string fst_file;
  warpglass::TemporaryDir folder = warpglass::TemporaryDir();
  std::ofstream changes{folder.path() / "changes"};
  std::string header;
  std::uint32_t signals = 0;

  static VcdDraft& of(void* draft) { return *static_cast<VcdDraft*>(draft); }

  // vcd2fst reads a signal's code as a number in base 94, without zeros.
  static std::string code(std::uint32_t signal) {
    std::string digits;
    for (; signal != 0; signal = (signal - 1) / 94) digits += char('!' + (signal - 1) % 94);
    return digits;
  }
};

inline void* fstWriterCreate(const char* file, int /*compresses*/) {
  warpglass::run_process({{"vcd2fst", "--help"}});  // throws now, if GTKWave is not installed
  return std::ofstream(file) ? new VcdDraft{file} : nullptr;
}

inline void fstWriterSetTimescale(void* draft, int exponent) {
  VcdDraft::of(draft).header += fmt::format("$timescale 1{}s $end\n", "munpf"[-exponent / 3 - 1]);
}
inline void fstWriterSetVersion(void* draft, const char* version) {
  VcdDraft::of(draft).header += fmt::format("$version {} $end\n", version);
}
inline void fstWriterSetDate(void* draft, const char* date) {
  VcdDraft::of(draft).header += fmt::format("$date {} $end\n", date);
}
inline void fstWriterSetScope(void* draft, FstKind, const char* name, const char*) {
  VcdDraft::of(draft).header += fmt::format("$scope module {} $end\n", name);
}
inline void fstWriterSetUpscope(void* draft) { VcdDraft::of(draft).header += "$upscope $end\n"; }

inline std::uint32_t fstWriterCreateVar(void* draft, FstKind kind, FstKind, unsigned bits,
                                        const char* name, unsigned /*alias*/) {
  VcdDraft& vcd = VcdDraft::of(draft);
  vcd.header +=
      fmt::format("$var {} {} {} {} $end\n", kind == FST_VT_GEN_STRING ? "string" : "logic", bits,
                  VcdDraft::code(++vcd.signals), name);
  return vcd.signals;
}

inline void fstWriterEmitTimeChange(void* draft, std::uint64_t time) {
  VcdDraft::of(draft).changes << '#' << time << '\n';
}
inline void fstWriterEmitValueChange(void* draft, std::uint32_t signal, const char* bits) {
  VcdDraft::of(draft).changes << 'b' << bits << ' ' << VcdDraft::code(signal) << '\n';
}
inline void fstWriterEmitVariableLengthValueChange(void* draft, std::uint32_t signal,
                                                   const char* text, std::size_t length) {
  std::string line = "s";
  for (const unsigned char letter : std::string_view(text, length)) {
    line += letter > ' ' && letter != '\\' ? std::string(1, char(letter))
                                           : fmt::format("\\{:03o}", letter);
  }
  VcdDraft::of(draft).changes << line << ' ' << VcdDraft::code(signal) << '\n';
}

// If anything fails, it leaves no file.
inline void fstWriterClose(void* draft) {
  const std::unique_ptr<VcdDraft> vcd(&VcdDraft::of(draft));
  const std::filesystem::path whole = vcd->folder.path() / "whole.vcd";
  vcd->changes.close();
  std::ofstream out(whole);
  out << vcd->header << "$enddefinitions $end\n";
  if (std::ifstream changes(vcd->folder.path() / "changes"); changes.peek() != EOF)
    out << changes.rdbuf();
  out.close();
  if (!out || !vcd->changes ||
      warpglass::run_process({{"vcd2fst", whole, vcd->fst_file}}).status != 0) {
    std::remove(vcd->fst_file.c_str());
  }
}
