#include "tools/cli/advice.h"

#include <fmt/core.h>

#include <array>
#include <regex>

namespace warpglass::cli {
namespace {

struct Advice {
  const char* complaint;  // a pattern
  const char* text;
};

// Names are matched where an error quotes them. NVIDIA's own headers may be on the system's path,
// and then the errors lie in those.
constexpr std::array<Advice, 7> kAdvice = {{
    {R"(__global__ function '[^']{1,200}' in __(global|device)__ )",
     "kernels that launch kernels are not supported; launch each from the host"},
    {R"('(thrust|cub)/[\w./]{1,80}' file not found)",
     "Thrust and CUB are not included; build with NVIDIA's `nvcc -cudart shared`, and give the "
     "executable to `warpglass run`"},
    {R"('cuda(/[\w./]{1,80}|_pipeline\w{0,20}\.h|_awbarrier\.h)' file not found)",
     "the <cuda/...> headers, pipelines and barrier objects are not included; use atomicAdd and "
     "its like, __syncthreads or cooperative groups, or build with NVIDIA's `nvcc -cudart shared`"},
    {"[`']main'", "no file defines main(); add the one that does, or compile with -c"},
    {R"(['`/](cuda_bf16\.h|cuda_fp[468]\.h|(__)?nv_bfloat16|__\w{0,20}bfloat16))",
     "bfloat16 and other types newer than Volta are not supported; use half, from <cuda_fp16.h>, "
     "or float"},
    {R"(['`/](cublas|cufft|cusparse|cusolver|cudnn|curand(Create|Generat)|nvrtc|npp|nccl|nvjpeg|nvml))",
     "NVIDIA's libraries are not supported; write the kernel yourself (examples/workloads has a "
     "matrix multiply), or compute that step on the host"},
    {R"(['`/](cu(Init|Device|Ctx|Module|Mem|Launch|Stream|Event|Func|Get|Link|Library)|CU[a-z]{4}|CUDA_SUCCESS))",
     "the driver API is not supported; use the runtime's, such as cudaMalloc, cudaMemcpy and "
     "<<<...>>>"},
}};

}  // namespace

std::string advice_on(const std::string& messages, unsigned architecture) {
  for (const Advice& advice : kAdvice) {
    const std::regex error(fmt::format(
        "((error: |undefined reference).{{0,200}}(?!/)|included from .{{0,200}}/include){}",
        advice.complaint));
    if (std::regex_search(messages, error)) return fmt::format(": {}", advice.text);
  }
  if (architecture > 70 && messages.find("undeclared identifier '__") != std::string::npos) {
    return fmt::format(
        ": the code for sm_{} may use what is newer than Volta; with -arch=sm_70, tests of "
        "__CUDA_ARCH__ choose older code",
        architecture);
  }
  return "";
}

}  // namespace warpglass::cli
