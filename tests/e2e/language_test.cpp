// CUDA's language and headers give NVIDIA's answers.
#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

void check_functionally(const std::string& program, const std::string& gpu) {
  CAPTURE(program, gpu);
  run_to_pass({"--engine", "functional", "--gpu", gpu, program});
}

TEST_CASE("conversions, shifts and masks are the GPU's, known to the compiler or not") {
  const std::string source = "tests/e2e/programs/defined_arithmetic.cu";
  check_functionally(source, "gv100");
  check_functionally(source, "gt200");
  const TemporaryDir dir;
  const std::string fast = dir.path() / "fast";
  REQUIRE(warpglass({"cc", "-w", "--use_fast_math", "-DFLUSHES", source, "-o", fast}).status == 0);
  check_functionally(fast, "gv100");
}

TEST_CASE("the corners of the headers give NVIDIA's answers") {
  check_functionally("tests/e2e/programs/headers.cu", "gv100");
}

TEST_CASE("the random numbers are cuRAND's") {
  check_functionally("tests/e2e/programs/random_numbers.cu", "gv100");
}

TEST_CASE("a use of one of NVIDIA's libraries says what to do instead") {
  const TemporaryDir dir;
  const std::string source = dir.path() / "libraries.cu";
  write_file(source, R"(#include <cublas_v2.h>
#include <cufft.h>
#include <curand_kernel.h>
curandStateSobol32* states;
void f(cublasHandle_t* blas, cufftHandle* plan, curandGenerator_t* generator) {
  cublasCreate(blas);
  cufftPlan1d(plan, 8, CUFFT_C2C, 1);
  curandCreateGenerator(generator, CURAND_RNG_PSEUDO_DEFAULT);
})");
  const ProcessResult result = warpglass({"cc", "-c", source, "-o", dir.path() / "libraries.o"});
  CHECK(result.status != 0);
  for (const char* advice : {"use curandState", "a BLAS on the host", "FFTW", "with curand_init"}) {
    CHECK_THAT(result.err, mentions(advice));
  }
}

}  // namespace
}  // namespace warpglass::testing
