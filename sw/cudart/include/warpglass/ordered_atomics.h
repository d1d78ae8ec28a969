// The __nv_atomic_ functions: a relaxed operation, between the fences that its order asks for.
#pragma once

#include "atomics.h"
#include "threads.h"

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define WARPGLASS_ORDER int order, int scope = __NV_THREAD_SCOPE_SYSTEM

WARPGLASS_DEVICE void __nv_atomic_thread_fence(WARPGLASS_ORDER) {
  if (order == __NV_ATOMIC_RELAXED) return;
  if (scope <= __NV_THREAD_SCOPE_BLOCK) return __threadfence_block();
  return scope == __NV_THREAD_SCOPE_SYSTEM ? __threadfence_system() : __threadfence();
}

// The fences come at the two ends of its life.
struct __warpglass_fences {
  int order, scope;

  WARPGLASS_INLINE __device__ __warpglass_fences(int how, int where) : order(how), scope(where) {
    if (order >= __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
  }
  WARPGLASS_INLINE __device__ ~__warpglass_fences() {
    if (order != __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
  }
};

// Only the address decides the type.
template <class Type>
struct __warpglass_atomic {
  static_assert(sizeof(Type) <= 8, "an atomic has at most 8 bytes");
  typedef __remove_cv(Type) Value;
};
#define WARPGLASS_VALUE typename __warpglass_atomic<Type>::Value

// clang-format off
#define WARPGLASS_ORDERED_ATOMIC(Result, name, body, ...)                                          \
  template <class Type>                                                                            \
  WARPGLASS_DEVICE Result __nv_atomic_##name(__VA_ARGS__, WARPGLASS_ORDER) {                       \
    const __warpglass_fences fences(order, scope);                                                 \
    return body;                                                                                   \
  }
#define WARPGLASS_FETCH(name, builtin, operand)                                                    \
  WARPGLASS_ORDERED_ATOMIC(WARPGLASS_VALUE, fetch_##name, builtin(at, operand, __ATOMIC_RELAXED),  \
                           Type* at, WARPGLASS_VALUE x)                                            \
  WARPGLASS_ORDERED_ATOMIC(void, name, void(builtin(at, operand, __ATOMIC_RELAXED)),               \
                           Type* at, WARPGLASS_VALUE x)
WARPGLASS_FETCH(add, __atomic_fetch_add, x)
WARPGLASS_FETCH(sub, __atomic_fetch_add, -x)
WARPGLASS_FETCH(and, __atomic_fetch_and, x)
WARPGLASS_FETCH(or, __atomic_fetch_or, x)
WARPGLASS_FETCH(xor, __atomic_fetch_xor, x)
WARPGLASS_FETCH(min, __atomic_fetch_min, x)
WARPGLASS_FETCH(max, __atomic_fetch_max, x)
WARPGLASS_ORDERED_ATOMIC(void, load, __atomic_load(at, to, __ATOMIC_RELAXED),
                         Type* at, WARPGLASS_VALUE* to)
WARPGLASS_ORDERED_ATOMIC(void, store, __atomic_store(at, (WARPGLASS_VALUE*)x, __ATOMIC_RELAXED),
                         Type* at, const WARPGLASS_VALUE* x)
WARPGLASS_ORDERED_ATOMIC(void, exchange,
                         __atomic_exchange(at, (WARPGLASS_VALUE*)x, old, __ATOMIC_RELAXED),
                         Type* at, const WARPGLASS_VALUE* x, WARPGLASS_VALUE* old)
// clang-format on

template <class Type>
WARPGLASS_DEVICE WARPGLASS_VALUE __nv_atomic_load_n(Type* at, WARPGLASS_ORDER) {
  WARPGLASS_VALUE x;
  __nv_atomic_load(at, &x, order, scope);
  return x;
}
template <class Type>
WARPGLASS_DEVICE void __nv_atomic_store_n(Type* at, WARPGLASS_VALUE x, WARPGLASS_ORDER) {
  __nv_atomic_store(at, &x, order, scope);
}
template <class Type>
WARPGLASS_DEVICE WARPGLASS_VALUE __nv_atomic_exchange_n(Type* at, WARPGLASS_VALUE x,
                                                        WARPGLASS_ORDER) {
  __nv_atomic_exchange(at, &x, &x, order, scope);
  return x;
}

// It is never weak, and keeps both its orders whether it succeeds or not.
template <class Type>
WARPGLASS_DEVICE bool __nv_atomic_compare_exchange_n(Type* at, WARPGLASS_VALUE* expected,
                                                     WARPGLASS_VALUE x, bool, int on_success,
                                                     WARPGLASS_ORDER) {
  const __warpglass_fences one(on_success, scope), other(order, scope);
  if (sizeof(Type) == 2) {
    typedef unsigned short Bits;
    const Bits wanted = *(Bits*)expected;
    return (*(Bits*)expected = atomicCAS((Bits*)at, wanted, *(Bits*)&x)) == wanted;
  } else {
    return __atomic_compare_exchange(at, expected, &x, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  }
}
template <class Type>
WARPGLASS_DEVICE bool __nv_atomic_compare_exchange(Type* at, WARPGLASS_VALUE* expected,
                                                   const WARPGLASS_VALUE* x, bool is_weak,
                                                   int on_success, WARPGLASS_ORDER) {
  return __nv_atomic_compare_exchange_n(at, expected, *x, is_weak, on_success, order, scope);
}

#undef WARPGLASS_ORDER
#undef WARPGLASS_VALUE
