#include "sw/cudart/fat_binary.h"

#include <lz4.h>
#include <zstd.h>

#include <cstdint>
#include <cstring>

#include "base/support/errors.h"

namespace warpglass::cudart {
namespace {

struct Wrapper {
  std::uint32_t magic, version;
  const char* image;          // PTX text from `warpglass cc`; a Container from nvcc
  const char* const* linked;  // in version 2, the Containers that nvcc linked it from, then null
};

struct Container {
  static constexpr char kMagic[] = "\x50\xed\x55\xba";
  std::uint32_t magic;
  std::uint16_t version, header_bytes;
  std::uint64_t body_bytes;  // a series of Entry, each followed by its payload
};

struct Entry {
  static constexpr std::uint16_t kPtx = 1;
  static constexpr std::uint64_t kLz4 = 0x2000, kZstd = 0x8000;
  std::uint16_t kind, version;
  std::uint32_t header_bytes;
  std::uint64_t payload_bytes;
  std::uint32_t compressed_bytes, unused[2], architecture, name[2];
  std::uint64_t flags, unused_too, plain_bytes;
};

template <typename T>
T load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

std::string unpack(const Entry& entry, const char* payload) {
  if ((entry.flags & (Entry::kLz4 | Entry::kZstd)) == 0) return {payload, entry.payload_bytes};
  std::string text(entry.plain_bytes, '\0');
  const bool failed = (entry.flags & Entry::kLz4) != 0
                          ? LZ4_decompress_safe(payload, text.data(), int(entry.compressed_bytes),
                                                int(text.size())) < 0
                          : ZSTD_isError(ZSTD_decompress(text.data(), text.size(), payload,
                                                         entry.compressed_bytes)) != 0;
  if (failed) throw InputError("cannot unpack the program's PTX");
  return text;
}

// That for the oldest chip, whose instructions are the likeliest to be supported. Empty if none.
std::string ptx_in(const char* image) {
  const auto container = load<Container>(image);
  const char* body = image + container.header_bytes;
  const char* best = nullptr;
  for (const char* at = body; at < body + container.body_bytes;) {
    const auto entry = load<Entry>(at);
    if (entry.kind == Entry::kPtx &&
        (best == nullptr || entry.architecture < load<Entry>(best).architecture)) {
      best = at;
    }
    at += entry.header_bytes + entry.payload_bytes;
  }
  if (best == nullptr) return "";
  const std::string padded = unpack(load<Entry>(best), best + load<Entry>(best).header_bytes);
  // The entry's header has nvcc's options for ptxas.
  const std::string_view header(best, load<Entry>(best).header_bytes);
  const bool fuses = header.find("fmad false") == std::string_view::npos &&
                     header.find("fmad=false") == std::string_view::npos;
  return padded.substr(0, padded.find('\0')) + (fuses ? "" : "\n.pragma \"fmad false\";\n");
}

}  // namespace

std::string embedded_ptx(const void* fat_binary) {
  const auto* wrapper = static_cast<const Wrapper*>(fat_binary);
  if (std::strncmp(wrapper->image, Container::kMagic, sizeof Container::magic) != 0) {
    return wrapper->image;
  }
  std::string text = ptx_in(wrapper->image);
  if (text.empty() && wrapper->version == 2) {
    for (const char* const* part = wrapper->linked; *part != nullptr; ++part) text += ptx_in(*part);
  }
  if (text.empty()) {
    throw InputError(
        "the program holds machine code but no PTX: add -gencode arch=compute_75,code=compute_75 "
        "to nvcc's options");
  }
  return text;
}

}  // namespace warpglass::cudart
