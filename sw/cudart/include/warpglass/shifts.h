// Shifts by a constant of the width or more. clang folds these before any pass could mend them, so
// its warning is made an error, on which the compiler rewords `x << n` as
// `x << __warpglass_places{} + n`, and `x <<= n` as `x <<= __warpglass_places{} = n`.
#pragma once

#include "../host_defines.h"

#ifdef __CUDA_ARCH__
#pragma clang diagnostic error "-Wshift-count-overflow"
#pragma clang diagnostic error "-Wshift-count-negative"
#endif

struct __warpglass_places {
  unsigned count;

  constexpr __warpglass_places operator+(long long more) const { return {unsigned(count + more)}; }
  constexpr __warpglass_places operator-(long long less) const { return *this + -less; }
  WARPGLASS_INLINE __host__ __device__ __warpglass_places operator=(long long places) const {
    return *this + places;
  }

  template <class Type>
  friend constexpr auto operator<<(Type x, __warpglass_places n) -> decltype(+x) {
    return n.count < 8 * sizeof(+x) ? x << n.count : 0;
  }
  template <class Type>
  friend constexpr auto operator>>(Type x, __warpglass_places n) -> decltype(+x) {
    return n.count < 8 * sizeof(+x) ? x >> n.count : x >> (8 * sizeof(+x) - 1) >> 1;
  }
  template <class Type>
  friend WARPGLASS_INLINE __host__ __device__ Type& operator<<=(Type& x, __warpglass_places n) {
    return x = Type(x << n), x;
  }
  template <class Type>
  friend WARPGLASS_INLINE __host__ __device__ Type& operator>>=(Type& x, __warpglass_places n) {
    return x = Type(x >> n), x;
  }
};
