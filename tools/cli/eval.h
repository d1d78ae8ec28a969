// warpglass eval: one PTX instruction on given operands.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpglass::cli {

struct EvalRequest {
  std::string op;
  std::vector<std::string> operands;  // none: cases come from standard input
  std::string gpu = "gv100";
  std::vector<std::string> settings;
  std::string engine = "rtl";
  std::filesystem::path rtl_dir;
  bool explain = false;
};

int eval_command(const EvalRequest& request);

}  // namespace warpglass::cli
