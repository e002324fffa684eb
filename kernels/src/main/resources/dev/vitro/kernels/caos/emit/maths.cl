// The maths functions that a CPU has instructions for. Its compiler joins the square roots of a vector's lanes.
#if defined(__has_builtin) && (defined(__aarch64__) || defined(__SSE4_1__))
#if __has_builtin(__builtin_elementwise_max) && __has_builtin(__builtin_elementwise_trunc)
#define VITRO_INSTRUCTIONS
#endif
#endif

#ifdef VITRO_INSTRUCTIONS
#define vitro_fmin __builtin_elementwise_min
#define vitro_fmax __builtin_elementwise_max
#define vitro_floor __builtin_elementwise_floor
#define vitro_ceil __builtin_elementwise_ceil
#define vitro_trunc __builtin_elementwise_trunc
#define VITRO_ROOT(type, builtin) INLINE type vitro_sqrt_##type(type v) { return builtin(v); }
#define VITRO_ROOTS(type, part) INLINE type vitro_sqrt_##type(type v) { return (type)(vitro_sqrt_##part(v.lo), vitro_sqrt_##part(v.hi)); }
#else
#define vitro_fmin(a, b) (((b) < (a)) | ((a) != (a)) ? (b) : (a))
#define vitro_fmax(a, b) (((b) > (a)) | ((a) != (a)) ? (b) : (a))
#define vitro_floor floor
#define vitro_ceil ceil
#define vitro_trunc trunc
#define VITRO_ROOT(type, builtin) INLINE type vitro_sqrt_##type(type v) { return sqrt(v); }
#define VITRO_ROOTS VITRO_ROOT
#endif

#define VITRO_ALL_ROOTS(type, builtin) VITRO_ROOT(type, builtin) VITRO_ROOTS(type##2, type) VITRO_ROOTS(type##4, type##2) \
  VITRO_ROOTS(type##8, type##4) VITRO_ROOTS(type##16, type##8)
VITRO_ALL_ROOTS(float, __builtin_sqrtf)
#ifdef cl_khr_fp64
VITRO_ALL_ROOTS(double, __builtin_sqrt)
#endif
