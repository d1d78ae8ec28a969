// Arrays, texture objects, surfaces and, where the compiler has them, texture references.
#include <algorithm>

#include "check.h"

constexpr int kWidth = 37, kHeight = 11, kDepth = 6;

__host__ __device__ float value_at(float x, float y, float z = 0) { return x + 64 * y + 1024 * z; }

std::vector<float> ramp(int depth = 1) {
  std::vector<float> values;
  for (int i = 0; i < kWidth * kHeight * depth; ++i) {
    values.push_back(value_at(i % kWidth, i / kWidth % kHeight, i / kWidth / kHeight));
  }
  return values;
}

template <class Texel>
void upload(cudaArray_t array, const std::vector<Texel>& texels, cudaExtent size) {
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = {(void*)texels.data(), size.width * sizeof(Texel), size.width, size.height};
  copy.dstArray = array;
  copy.extent = size;
  copy.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3D(&copy));
}

template <class Texel>
cudaResourceDesc array_of(const std::vector<Texel>& texels, cudaExtent size, unsigned flags = 0) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  cudaResourceDesc resource = {cudaResourceTypeArray};
  OK(cudaMalloc3DArray(&resource.res.array.array, &format, size, flags));
  upload(resource.res.array.array, texels,
         {size.width, size.height + !size.height, size.depth + !size.depth});
  return resource;
}

cudaTextureDesc linear(cudaTextureAddressMode mode = cudaAddressModeClamp) {
  return {{mode, mode, mode}, cudaFilterModeLinear};
}

cudaTextureObject_t object_of(const cudaResourceDesc& resource, const cudaTextureDesc& how = {}) {
  cudaTextureObject_t object = 0;
  OK(cudaCreateTextureObject(&object, &resource, &how, nullptr));
  return object;
}

struct Objects {
  cudaTextureObject_t row, pitched, plane, bordered, wrapped, volume, layers, cube, colours, levels;
};

__global__ void sample(Objects t) {
  const int i = threadIdx.x, j = blockIdx.x;
  const float x = i + 0.75f, y = j + 1.0f, expected = value_at(i + 0.25f, j + 0.5f);
  EXPECT(tex1Dfetch<float>(t.row, j * kWidth + i) == value_at(i, j));
  EXPECT(tex1Dfetch<float>(t.row, -1) == 0);
  EXPECT(tex2D<float>(t.pitched, x, y) == expected);
  EXPECT(tex2D<float>(t.plane, x, y) == expected);
  EXPECT(tex2D<float>(t.plane, -5, 1e9f) == value_at(0, kHeight - 1));
  EXPECT(tex2D<float>(t.bordered, 0, j + 0.5f) == (value_at(0, j) + 8) / 2);
  EXPECT(tex2D<float>(t.wrapped, (i + 0.5f) / kWidth - 2, (j + 0.5f) / kHeight + 1) ==
         value_at(i, j));
  EXPECT(tex3D<float>(t.volume, x, y, 2.25f) == expected + 1024 * 1.75f);
  EXPECT(tex2DLayered<float>(t.layers, x, y, 4) == expected + 1024 * 4);
  EXPECT(texCubemap<int>(t.cube, 0.1f, -1, 0.1f) == 3);
  const float4 corners = tex2Dgather<float4>(t.plane, x, y);
  EXPECT(corners.w == value_at(i, j) && corners.y == value_at(i + 1, j + 1));
  const float4 colour = tex1D<float4>(t.colours, 1);
  EXPECT(colour.x == 0.5f && colour.y == 0 && colour.z == 1 && colour.w == 0.2f);
  EXPECT(tex2DLod<float>(t.levels, 0.3f, 0.3f, 1.25f) == 1.25f);
  EXPECT(tex2DGrad<float>(t.levels, 0.3f, 0.3f, make_float2(0.5f, 0), make_float2(0, 0)) == 2);
}

cudaTextureObject_t mipmapped() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
  OK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, {8, 8, 0}, 4));
  for (size_t level = 0, side = 8; side != 0; ++level, side /= 2) {
    cudaArray_t array;
    OK(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
    upload(array, std::vector<float>(side * side, level), {side, side, 1});
  }
  cudaTextureDesc how = linear();
  how.normalizedCoords = 1;
  how.mipmapFilterMode = cudaFilterModeLinear;
  how.maxMipmapLevelClamp = 3;
  return object_of(resource, how);
}

void test_objects() {
  const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
  const cudaResourceDesc plane = array_of(ramp(), {kWidth, kHeight, 0});
  Objects t;
  cudaResourceDesc memory = {cudaResourceTypeLinear};
  memory.res.linear = {to_device(ramp()), floats, kWidth * kHeight * sizeof(float)};
  t.row = object_of(memory);
  memory.resType = cudaResourceTypePitch2D;
  auto& rows = memory.res.pitch2D;
  rows = {nullptr, floats, kWidth, kHeight};
  OK(cudaMallocPitch(&rows.devPtr, &rows.pitchInBytes, 4 * kWidth, kHeight));
  OK(cudaMemcpy2DFromArray(rows.devPtr, rows.pitchInBytes, plane.res.array.array, 0, 0, 4 * kWidth,
                           kHeight, cudaMemcpyDeviceToDevice));
  t.pitched = object_of(memory, linear());
  t.plane = object_of(plane, linear(cudaAddressModeWrap));  // which needs normalised coordinates
  cudaTextureDesc how = linear(cudaAddressModeBorder);
  how.borderColor[0] = 8;
  t.bordered = object_of(plane, how);
  how = {};
  how.normalizedCoords = 1;
  t.wrapped = object_of(plane, how);
  t.volume = object_of(array_of(ramp(kDepth), {kWidth, kHeight, kDepth}), linear());
  t.layers =
      object_of(array_of(ramp(kDepth), {kWidth, kHeight, kDepth}, cudaArrayLayered), linear());
  t.cube = object_of(array_of<int>({0, 1, 2, 3, 4, 5}, {1, 1, 6}, cudaArrayCubemap));
  how = linear();
  how.readMode = cudaReadModeNormalizedFloat;
  const cudaResourceDesc bytes = array_of<uchar4>({{0, 0, 255, 51}, {255, 0, 255, 51}}, {2, 0, 0});
  t.colours = object_of(bytes, how);
  t.levels = mipmapped();
  sample<<<kHeight - 1, kWidth - 1>>>(t);
  OK(cudaDestroyTextureObject(t.plane));
  OK(cudaFreeArray(plane.res.array.array));

  how = linear();
  EXPECT(cudaCreateTextureObject(&t.row, &bytes, &how, nullptr) == cudaErrorInvalidFilterSetting);
  EXPECT(cudaCreateTextureObject(&t.row, &plane, &how, nullptr) == cudaErrorInvalidResourceHandle);
  const cudaResourceDesc cube = array_of<float>({0, 1, 2, 3, 4, 5}, {1, 1, 6}, cudaArrayCubemap);
  how.seamlessCubemap = 1;
  EXPECT(cudaCreateTextureObject(&t.row, &cube, &how, nullptr) == cudaErrorNotSupported);
  cudaArray_t array;
  const cudaChannelFormatDesc three =
      cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindSigned);
  EXPECT(cudaMallocArray(&array, &three, 4, 4) == cudaErrorInvalidChannelDescriptor);
  EXPECT(cudaMallocArray(&array, &floats, 1 << 20, 4) == cudaErrorInvalidValue);
  cudaGetLastError();
}

void test_copies() {
  const cudaArray_t array = array_of(ramp(), {kWidth, kHeight, 0}).res.array.array;
  std::vector<float> expected = ramp(), run(3 * kWidth, -1), found(expected.size());
  OK(cudaMemcpyToArray(array, 4 * 5, 2, run.data(), 4 * run.size(), cudaMemcpyHostToDevice));
  std::copy(run.begin(), run.end(), &expected[2 * kWidth + 5]);
  OK(cudaMemcpy2DArrayToArray(array, 4 * 30, 9, array, 4, 0, 4 * 7, 1));
  std::copy_n(&expected[1], 7, &expected[9 * kWidth + 30]);
  OK(cudaMemcpyFromArray(found.data(), array, 0, 0, 4 * found.size(), cudaMemcpyDeviceToHost));
  EXPECT(found == expected);
  EXPECT(cudaMemcpy2DToArray(array, 0, kHeight, run.data(), 4, 4, 1, cudaMemcpyHostToDevice) ==
         cudaErrorInvalidValue);
  cudaGetLastError();
}

__global__ void paint(cudaSurfaceObject_t volume, cudaSurfaceObject_t row) {
  const int x = threadIdx.x, y = threadIdx.y;
  EXPECT(surf3Dread<float>(volume, 4 * x, y, 1) == value_at(x, y, 1));
  EXPECT(surf3Dread<float>(volume, 4 * x, -1, 9, cudaBoundaryModeClamp) ==
         value_at(x, 0, kDepth - 1));
  EXPECT(surf3Dread<float>(volume, 4 * kWidth, y, 0, cudaBoundaryModeZero) == 0);
  surf3Dwrite(-value_at(x, y), volume, 4 * x, y, 2);
  surf3Dwrite(1.0f, volume, 4 * x, kHeight, 0, cudaBoundaryModeZero);
  if (y == 0) surf1Dwrite(make_uchar2(x, 7), row, 2 * x);
}

__global__ void inspect(cudaTextureObject_t volume, cudaTextureObject_t row) {
  const int x = threadIdx.x, y = threadIdx.y;
  EXPECT(tex3D<float>(volume, x, y, 2) == -value_at(x, y));
  const uchar2 pair = tex1D<uchar2>(row, x);
  EXPECT(pair.x == x && pair.y == 7);
}

void test_surfaces() {
  const cudaResourceDesc arrays[] = {
      array_of(ramp(kDepth), {kWidth, kHeight, kDepth}, cudaArraySurfaceLoadStore),
      array_of(std::vector<uchar2>(kWidth), {kWidth, 0, 0}, cudaArraySurfaceLoadStore)};
  cudaSurfaceObject_t volume, row;
  OK(cudaCreateSurfaceObject(&volume, &arrays[0]));
  OK(cudaCreateSurfaceObject(&row, &arrays[1]));
  paint<<<1, dim3(kWidth, kHeight)>>>(volume, row);
  inspect<<<1, dim3(kWidth, kHeight)>>>(object_of(arrays[0]), object_of(arrays[1]));
  OK(cudaDestroySurfaceObject(row));
}

#ifdef __clang__
texture<short2> pairs;
static texture<float, 2> image;
texture<unsigned char, cudaTextureType1D, cudaReadModeNormalizedFloat> shades;

__device__ __noinline__ float fetch_from(texture<float, 2> any, float x) {
  return tex2D(any, x, 0.5f);
}

__global__ void use_references(int first, float between) {
  EXPECT(tex1Dfetch(pairs, 0).x == first && tex1Dfetch(pairs, 0).y == -first);
  EXPECT(fetch_from(image, 2.25f) == between);
  EXPECT(tex1Dfetch(shades, 1) == 0.2f);
}

void test_references() {
  short2* managed;
  OK(cudaMallocManaged(&managed, 2 * sizeof(short2)));
  managed[0] = {1, -1}, managed[1] = {2, -2};
  OK(cudaBindTexture(0, pairs, managed));
  OK(cudaBindTexture(nullptr, shades, to_device<unsigned char>({0, 51}), 2));
  OK(cudaBindTextureToArray(image, array_of(ramp(), {kWidth, kHeight, 0}).res.array.array));
  use_references<<<1, 1>>>(1, 2);
  // Neither may reach the launch above.
  image.filterMode = cudaFilterModeLinear;
  OK(cudaBindTexture(0, pairs, managed + 1));
  use_references<<<1, 1>>>(2, 1.75f);
  OK(cudaUnbindTexture(pairs));
}
#endif

int main() {
  test_objects();
  test_copies();
  test_surfaces();
#ifdef __clang__
  test_references();
#endif
  OK(cudaDeviceSynchronize());
  return verdict();
}
