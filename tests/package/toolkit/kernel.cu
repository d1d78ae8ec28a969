__device__ int twice(int x);

__global__ void kernel(int* p) { *p = twice(*p); }

void launch(int* p) { kernel<<<1, 1>>>(p); }
