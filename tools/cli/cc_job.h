// What a command line of nvcc's asks for.
#pragma once

#include <string>

#include "tools/cli/toolchain.h"

namespace warpglass::cli {

struct CcJob {
  // If several are asked for, the first here is made.
  enum class Product {
    kHelp,
    kVersion,
    kRule,
    kPreprocessed,
    kPtx,
    kObject,
    kArchive,
    kDeviceLink,
    kExecutable
  };
  Product product = Product::kExecutable;
  Flags flags;
  Strings inputs;     // sources and objects
  Strings libraries;  // named as files; they have their places in flags.link
  std::string output, output_dir;
  bool writes_rule = false;  // for make, beside each output
  bool phony_headers = false;
  std::string rule_file, rule_target;
};

// With the words of NVCC_PREPEND_FLAGS, NVCC_APPEND_FLAGS and options files.
CcJob parse_cc_job(const Strings& words);

// Every option, by what becomes of it.
std::string cc_help();

}  // namespace warpglass::cli
