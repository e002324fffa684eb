// Some drivers make a call of every built-in function, so the kernels keep to operators and these macros.
#ifndef INLINE
#define INLINE static inline __attribute__((always_inline))
#endif
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#ifdef __has_builtin
#if __has_builtin(__builtin_convertvector)
#define CONVERT_LANES(type, vector) __builtin_convertvector(vector, type)
#endif
#endif
#ifndef CONVERT_LANES
#define CONVERT_LANES(type, vector) convert_##type(vector)
#endif

// The vector that starts at an element, which need not be aligned.
#define AT(space, type, element) (*(space type##_unaligned*)&(element))
#define UNALIGNED(type) typedef type type##_unaligned __attribute__((aligned(1), may_alias));
#define UNALIGNED_VECTORS(type) UNALIGNED(type##2) UNALIGNED(type##4) UNALIGNED(type##8) UNALIGNED(type##16)
UNALIGNED_VECTORS(char) UNALIGNED_VECTORS(short) UNALIGNED_VECTORS(int) UNALIGNED_VECTORS(long) UNALIGNED_VECTORS(float)
UNALIGNED_VECTORS(uchar) UNALIGNED_VECTORS(ushort) UNALIGNED_VECTORS(uint) UNALIGNED_VECTORS(ulong) UNALIGNED(ulong)
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
UNALIGNED_VECTORS(double)
#endif
