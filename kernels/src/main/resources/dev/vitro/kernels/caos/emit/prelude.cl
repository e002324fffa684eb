#if FAST_MATH
#pragma OPENCL FP_CONTRACT ON
#else
#pragma OPENCL FP_CONTRACT OFF
#endif

// For the files that are written for any number of lanes.
#define CONVERT(type, scalar) (type)(scalar)
#define CONVERT4 CONVERT_LANES
#define CONVERT8 CONVERT_LANES
#define CONVERT16 CONVERT_LANES

#if defined(__aarch64__) || defined(__x86_64__)
#define PREFETCH(element) __builtin_prefetch((const void*)(size_t)&(element), 0, 2)
#else
#define PREFETCH(element)
#endif

// SplitMix64's output function.
INLINE ulong vitro_mix(ulong value) {
  ulong z = value + 0x9E3779B97F4A7C15ul;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ul;
  z = (z ^ z >> 27) * 0x94D049BB133111EBul;
  return z ^ z >> 31;
}

// The draws of scalar code. AgentStream.java defines them.
INLINE ulong vitro_bits(ulong key, ulong drawer, uint timestep, uint salt) {
  return vitro_mix(vitro_mix(key + ((ulong)timestep << 32 | salt)) + drawer * 0x9E3779B97F4A7C15ul);
}

// Where a draw is made, apart from its position along the first axis.
typedef struct {
  ulong key;
  uint y, timestep, deep;
} vitro_draw;

INLINE vitro_draw vitro_draw_at(ulong key, int y, int timestep, uint deep) {
  const vitro_draw draw = {key, y, timestep, deep};
  return draw;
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

// Looks now and then whether a fault has already decided how the run ends.
INLINE int vitro_may_go_on(volatile global int* faults, int stage, int turn) {
    return turn % 1024 != 0 || *faults > stage;
}

INLINE void vitro_copy(global void* to, global const void* from, long bytes) {
  global uchar* const target = to;
  global const uchar* const source = from;
  long done = 0;
  for (; done + 16 <= bytes; done += 16) AT(global, uchar16, target[done]) = AT(global, uchar16, source[done]);
  if (done + 8 <= bytes) {
    AT(global, ulong, target[done]) = AT(global, ulong, source[done]);
    done += 8;
  }
  for (; done < bytes; done++) target[done] = source[done];
}

// A bit, counted from the word at `words`.
INLINE uint vitro_bit(global const uint* words, long bit) { return words[bit >> 5] >> (bit & 31) & 1; }

// The 32 bits that start there.
INLINE uint vitro_window(global const uint* words, long bit) {
  const int shift = bit & 31;
  return shift == 0 ? words[bit >> 5] : words[bit >> 5] >> shift | words[(bit >> 5) + 1] << (32 - shift);
}
