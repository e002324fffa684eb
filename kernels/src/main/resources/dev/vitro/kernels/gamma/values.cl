// Arithmetic that can fail. The first failure is kept in *fault, and what is computed after it means nothing.

#ifndef INLINE
#define INLINE static inline __attribute__((always_inline))
#endif
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define MOST(a, b) ((a) > (b) ? (a) : (b))

enum { UNDEFINED = 1, OVERFLOW = 2, UNORDERED = 2 };

// A value whose kind is not known until it is read.
typedef struct { long bits; int kind; } Value;

INLINE Value value(int kind, long bits) { Value v = {bits, kind}; return v; }
INLINE void fail_if(bool failed, int cause, int* fault) { if (failed && !*fault) *fault = cause; }
INLINE long undefined(long a, long b, int* fault) { fail_if(true, UNDEFINED, fault); return 0; }
INLINE long integer_of(Value v, int* fault) { fail_if(v.kind != INTEGER, UNDEFINED, fault); return v.bits; }
INLINE bool identical(Value a, Value b) { return a.bits == b.bits && a.kind == b.kind; }

INLINE long add(long a, long b, int* fault) {
  const long sum = (ulong)a + b;
  fail_if(((a ^ sum) & (b ^ sum)) < 0, OVERFLOW, fault);
  return sum;
}

INLINE long subtract(long a, long b, int* fault) {
  const long difference = (ulong)a - b;
  fail_if(((a ^ b) & (a ^ difference)) < 0, OVERFLOW, fault);
  return difference;
}

INLINE long multiply(long a, long b, int* fault) {
  const long product = (ulong)a * b;
#ifdef POCL_DEVICE_ADDRESS_BITS
  long unused;
  fail_if(__builtin_mul_overflow(a, b, &unused), OVERFLOW, fault);
#else
  fail_if(mul_hi(a, b) != product >> 63, OVERFLOW, fault);
#endif
  return product;
}

INLINE long negate(long a, int* fault) { return subtract(0, a, fault); }
INLINE long magnitude(long a, int* fault) { return a < 0 ? negate(a, fault) : a; }
INLINE long lesser(long a, long b) { return LEAST(a, b); }
INLINE long greater(long a, long b) { return MOST(a, b); }
INLINE long divisor(long b, int* fault) { fail_if(b == 0, UNDEFINED, fault); return b == 0 ? 1 : b; }
INLINE long quotient(long a, long b, int* fault) { return b == -1 ? negate(a, fault) : a / divisor(b, fault); }
INLINE long modulo(long a, long b, int* fault) { return b == -1 ? 0 : a % divisor(b, fault); }

// For the bounds of runs of rows, which stop at the ends of the range.
INLINE long saturated(long result, int fault, bool negative) { return !fault ? result : negative ? LONG_MIN : LONG_MAX; }
INLINE long bound_add(long a, long b) { int f = 0; const long r = add(a, b, &f); return saturated(r, f, a < 0); }
INLINE long bound_subtract(long a, long b) { int f = 0; const long r = subtract(a, b, &f); return saturated(r, f, a < 0); }
INLINE long bound_multiply(long a, long b) { int f = 0; const long r = multiply(a, b, &f); return saturated(r, f, (a ^ b) < 0); }

#if USES_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

// Adding zero turns -0.0 into 0.0, so that equal doubles have equal bits.
INLINE double checked(double x, int* fault) { fail_if(!(x - x == 0), UNDEFINED, fault); return x + 0.0; }
INLINE double real_magnitude(double a) { return a < 0 ? -a : a; }
INLINE double real_lesser(double a, double b) { return LEAST(a, b); }
INLINE double real_greater(double a, double b) { return MOST(a, b); }

INLINE double real_of(Value v, int* fault) {
  fail_if(v.kind == NAME, UNDEFINED, fault);
  return v.kind == REAL ? as_double(v.bits) : (double)v.bits;
}

INLINE long floor_of(Value v, int* fault) {
  if (v.kind != REAL) return integer_of(v, fault);
  const double x = as_double(v.bits);
  const bool fits = x >= -0x1p63 && x < 0x1p63;
  fail_if(!fits, OVERFLOW, fault);
  const long truncated = fits ? (long)x : 0;
  return truncated - (truncated > x);
}

// Defines an operator on values that may be integers or doubles.
#define MIXED(name, on_integers, on_reals)                                     \
  INLINE Value name(Value x, Value y, int* fault) {                            \
    if (x.kind == INTEGER && y.kind == INTEGER) {                              \
      const long a = x.bits, b = y.bits;                                       \
      return value(INTEGER, on_integers);                                      \
    }                                                                          \
    const double a = real_of(x, fault), b = real_of(y, fault);                 \
    return value(REAL, as_long(checked(on_reals, fault)));                     \
  }
MIXED(mixed_add, add(a, b, fault), a + b)
MIXED(mixed_subtract, subtract(a, b, fault), a - b)
MIXED(mixed_multiply, multiply(a, b, fault), a * b)
MIXED(mixed_divide, quotient(a, b, fault), a / b)
MIXED(mixed_negate, negate(a, fault), -a)
MIXED(mixed_abs, magnitude(a, fault), real_magnitude(a))
MIXED(mixed_min, LEAST(a, b), LEAST(a, b))
MIXED(mixed_max, MOST(a, b), MOST(a, b))

INLINE int order_exactly(long whole, double real) {
  if ((double)whole != real) return (double)whole < real ? -1 : 1;
  return real >= 0x1p63 ? -1 : (whole > (long)real) - (whole < (long)real);
}
#endif

// -1, 0 or 1, or UNORDERED for a name and a number.
INLINE int order(Value a, Value b) {
  if ((a.kind == NAME) != (b.kind == NAME)) return UNORDERED;
#if USES_DOUBLE
  const double x = as_double(a.bits), y = as_double(b.bits);
  if (a.kind == REAL) return b.kind == REAL ? (x > y) - (x < y) : -order_exactly(b.bits, x);
  if (b.kind == REAL) return order_exactly(a.bits, y);
#endif
  return (a.bits > b.bits) - (a.bits < b.bits);
}
