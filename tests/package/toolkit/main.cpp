#include <cuda_runtime.h>

#include <cstdio>

void launch(int* p);

int main() {
  int *p = nullptr, value = 21;
  cudaMalloc(&p, sizeof value);
  cudaMemcpy(p, &value, sizeof value, cudaMemcpyHostToDevice);
  launch(p);
  cudaMemcpy(&value, p, sizeof value, cudaMemcpyDeviceToHost);
  std::printf("%d\n", value);
}
