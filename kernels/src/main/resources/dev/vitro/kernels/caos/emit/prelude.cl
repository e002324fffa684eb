// Some drivers make a call of every built-in function, so the kernels keep to operators.
#ifndef INLINE
#define INLINE static inline __attribute__((always_inline))
#endif
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#ifdef __clang__
#define CONVERT(type, vector) __builtin_convertvector(vector, type)
#else
#define CONVERT(type, vector) convert_##type(vector)
#endif
#if defined(__aarch64__) || defined(__x86_64__)
#define PREFETCH(element) __builtin_prefetch((const void*)(size_t)&(element), 0, 2)
#else
#define PREFETCH(element)
#endif
// The vector that starts at an element, which need not be aligned.
#define AT(type, element) (*(global type##_anywhere*)&(element))
#define ANYWHERE(type) typedef type type##_anywhere __attribute__((aligned(1), may_alias))
ANYWHERE(uchar16);
ANYWHERE(ulong);

// Where a draw is made, apart from its position along the first axis.
typedef struct {
  ulong key;
  uint y, timestep, deep;
} vitro_spot;

INLINE vitro_spot vitro_spot_at(ulong key, int y, int timestep, uint deep) {
  const vitro_spot spot = {key, y, timestep, deep};
  return spot;
}

// Keeps the fault of the earliest stage. Only the work item that lowers the stage writes its record.
static void vitro_fault(global int* faults, int stage, int fault, int timestep, const int* cell) {
  if (atomic_min(faults, stage) > stage) {
    global int* const record = faults + 1 + stage % FAULT_RECORDS * (2 + RANK);
    record[0] = fault;
    record[1] = timestep;
    for (int axis = 0; axis < RANK; axis++) record[2 + axis] = cell[axis];
  }
}

INLINE void vitro_copy(global void* to, global const void* from, long bytes) {
  global uchar* const target = to;
  global const uchar* const source = from;
  long done = 0;
  for (; done + 16 <= bytes; done += 16) AT(uchar16, target[done]) = AT(uchar16, source[done]);
  if (done + 8 <= bytes) {
    AT(ulong, target[done]) = AT(ulong, source[done]);
    done += 8;
  }
  for (; done < bytes; done++) target[done] = source[done];
}

// The 32 bits that start at a bit, counted from the word at `words`.
INLINE uint vitro_window(global const uint* words, long bit) {
  const int shift = bit & 31;
  return shift == 0 ? words[bit >> 5] : words[bit >> 5] >> shift | words[(bit >> 5) + 1] << (32 - shift);
}
