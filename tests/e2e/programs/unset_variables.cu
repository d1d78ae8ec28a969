// Each line that is marked reads a variable that nothing has set. No other line does.
struct Bits {
  unsigned low : 4, high : 4;
};

__device__ void set(int* p) { *p = 1; }

template <class T>
__global__ void mistaken(T* p, int n) {
  T sum, total, best, parts[4];
  float2 pair;
  float3 force;
  force.x = force.y = 0;
  for (int i = 0; i < n; ++i) {
    sum += p[i];                   // unset
    total = total + p[i];          // unset
    if (p[i] > best) best = p[i];  // unset
    parts[i % 4] += p[i];          // unset
    pair.x += p[i];                // unset
    force.x += p[i];
    force.z += p[i];  // unset
  }
  p[0] = sum + total + best + parts[0] + pair.x + force.x + force.z;
}
template __global__ void mistaken(int*, int);
template __global__ void mistaken(float*, int);

__global__ void right(int* p, int n) {
  __shared__ int shared;
  int last, chosen, through, parts[4];
  Bits bits;
  bits.low = n;
  set(&through);
  int2 filled, indexed;
  uchar4 packed;
  int ends[2];
  filled.x = indexed.x = ends[0] = 0;
  set(&filled.x + 1);
  (&indexed.x)[1] = ends[n & 1] = n;
  *reinterpret_cast<int*>(&packed.x) = n;
  p[1] = filled.y + indexed.y + packed.w + ends[1];
  for (int i = 0; i < n; ++i) {
    if (i > 0) p[i] += last;
    last = p[i];
    parts[i % 4] = i;
  }
  switch (n) {
    case 0: chosen = 3; break;
    default: chosen = parts[0];
  }
  if (threadIdx.x == 0) shared = n;
  __syncthreads();
  p[0] = chosen + through + bits.low + shared;
}

int main(int count, char**) {
  int sum;
  for (int i = 0; i < count; ++i) sum += i;  // unset
  printf("%d\n", sum);
}
