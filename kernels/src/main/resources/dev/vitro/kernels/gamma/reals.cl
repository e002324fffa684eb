// Only programs that compute with doubles have this file.

#pragma OPENCL FP_CONTRACT OFF

// Adding zero turns -0.0 into 0.0, so that equal doubles have equal bits.
INLINE double finite_real(double x, int* fault) { fail_if(!(x - x == 0), UNDEFINED, fault); return x + 0.0; }
INLINE double real_magnitude(double a) { return a < 0 ? -a : a; }
INLINE double real_lesser(double a, double b) { return MIN(a, b); }
INLINE double real_greater(double a, double b) { return MAX(a, b); }

INLINE double real_of(Value v, int* fault) {
  fail_if(v.kind == NAME, UNDEFINED, fault);
  return v.kind == REAL ? as_double(v.bits) : (double)v.bits;
}

// An integer that grows with the number.
INLINE long real_rank(Value v) {
  const long bits = v.kind == INTEGER ? as_long((double)v.bits) : v.bits;
  return bits < 0 ? bits ^ LONG_MAX : bits;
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
    return value(REAL, as_long(finite_real(on_reals, fault)));                 \
  }
MIXED(mixed_add, add(a, b, fault), a + b)
MIXED(mixed_subtract, subtract(a, b, fault), a - b)
MIXED(mixed_multiply, multiply(a, b, fault), a * b)
MIXED(mixed_divide, quotient(a, b, fault), a / b)
MIXED(mixed_negate, negate(a, fault), -a)
MIXED(mixed_abs, magnitude(a, fault), real_magnitude(a))
MIXED(mixed_min, MIN(a, b), MIN(a, b))
MIXED(mixed_max, MAX(a, b), MAX(a, b))

INLINE int order_exactly(long whole, double real) {
  if ((double)whole != real) return (double)whole < real ? -1 : 1;
  return real >= 0x1p63 ? -1 : (whole > (long)real) - (whole < (long)real);
}

INLINE int order_with_reals(Value a, Value b) {
  if ((a.kind == NAME) != (b.kind == NAME)) return UNORDERED;
  const double x = as_double(a.bits), y = as_double(b.bits);
  if (a.kind == REAL) return b.kind == REAL ? (x > y) - (x < y) : -order_exactly(b.bits, x);
  return b.kind == REAL ? order_exactly(a.bits, y) : order(a, b);
}
