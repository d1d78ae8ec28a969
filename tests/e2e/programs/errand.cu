// usage: errand [COMMAND [before|after|refused]]
// Runs a shell command and a kernel. It may leave by _exit(0), before or after the kernel has
// ended, or ignore a launch that is refused.
#include <unistd.h>

#include <cstdlib>
#include <string>

__global__ void copy(int* words) { words[0] = words[999]; }

int main(int argc, char** argv) {
  const std::string leaves = argc > 2 ? argv[2] : "";
  if (argc > 1 && std::system(argv[1]) != 0) return 1;
  int* words = nullptr;
  cudaMalloc(&words, 1000 * sizeof(int));
  copy<<<1, 1>>>(words);
  if (leaves == "refused") copy<<<1, 4096>>>(words);
  if (leaves == "before") _exit(0);
  const cudaError_t error = cudaDeviceSynchronize();
  if (leaves == "after") _exit(0);
  return error;
}
