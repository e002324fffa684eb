// Arithmetic that can fail. The first failure is kept in *fault, and what is computed after it means nothing.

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
INLINE long lesser(long a, long b) { return MIN(a, b); }
INLINE long greater(long a, long b) { return MAX(a, b); }
INLINE long divisor(long b, int* fault) { fail_if(b == 0, UNDEFINED, fault); return b == 0 ? 1 : b; }
INLINE long quotient(long a, long b, int* fault) { return b == -1 ? negate(a, fault) : a / divisor(b, fault); }
INLINE long modulo(long a, long b, int* fault) { return b == -1 ? 0 : a % divisor(b, fault); }

INLINE long shift_right(long a, long count, int* fault) {
  fail_if(count < 0, UNDEFINED, fault);
  return a >> MIN(count, 63);
}

INLINE long shift_left(long a, long count, int* fault) {
  const long shifted = (ulong)a << (count & 63);
  fail_if(count < 0, UNDEFINED, fault);
  fail_if(a != 0 && (count > 63 || shifted >> (count & 63) != a), OVERFLOW, fault);
  return shifted;
}

// For the bounds of runs of rows, which stop at the ends of the range.
#define SATURATING(name, operation, is_negative)                   \
  INLINE long name(long a, long b) {                               \
    int fault = 0;                                                 \
    const long result = operation(a, b, &fault);                   \
    return !fault ? result : (is_negative) ? LONG_MIN : LONG_MAX;  \
  }
SATURATING(bound_add, add, a < 0)
SATURATING(bound_subtract, subtract, a < 0)
SATURATING(bound_multiply, multiply, (a ^ b) < 0)

// -1, 0 or 1, or UNORDERED for a name and a number.
INLINE int order(Value a, Value b) {
  return (a.kind == NAME) != (b.kind == NAME) ? UNORDERED : (a.bits > b.bits) - (a.bits < b.bits);
}

// Whether a comes first in a run's output, given their order by value.
INLINE bool precedes(Value a, Value b, int by_value) {
  return by_value == UNORDERED ? b.kind == NAME : by_value != 0 ? by_value < 0 : a.kind < b.kind;
}
