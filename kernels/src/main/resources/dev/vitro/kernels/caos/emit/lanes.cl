// The numbers of a word's highest and lowest bits that are set, or -1.
#if defined(__aarch64__) || defined(__x86_64__)
INLINE int vitro_highest(uint word) { return word != 0 ? 31 - __builtin_clz(word) : -1; }
#else
INLINE int vitro_highest(uint word) { return 31 - (int)clz(word); }
#endif

INLINE int vitro_lowest(uint word) { return vitro_highest(word & -word); }

// The bits from `first` up to `end`, as far as a word has them.
INLINE uint vitro_bits_between(int first, int end) {
  return first >= 32 || end <= 0 ? 0 : ~0u << MAX(first, 0) & ~0u >> (32 - MIN(end, 32));
}

// Between a bit for each cell and a lane for each. A lane's truth is 0 or -1.
#if LANES == 16
#define LANE_BITS (ushort16)(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768)
INLINE short16 vitro_spread(uint bits) { return ((ushort16)((ushort)bits) & LANE_BITS) != (ushort16)(0); }

INLINE uint vitro_gather(short16 truth) {
  const ulong4 bits = as_ulong4(as_ushort16(truth) & LANE_BITS);
  ulong all = (bits.lo | bits.hi).x | (bits.lo | bits.hi).y;
  all |= all >> 32;
  return (all | all >> 16) & 0xFFFF;
}

INLINE bool vitro_any(short16 truth) {
  const ulong2 halves = as_ulong2(truth.lo | truth.hi);
  return (halves.x | halves.y) != 0;
}
#else
INLINE short vitro_spread(uint bits) { return -(bits & 1); }

INLINE uint vitro_gather(short truth) { return truth != 0; }

INLINE bool vitro_any(short truth) { return truth != 0; }
#endif

// Stores the lanes' truths in the word that holds the cell at x.
INLINE void vitro_insert(global uint* word, int x, short$N truth) {
  *word = (*word & ~(((1u << LANES) - 1) << (x & 31))) | vitro_gather(truth) << (x & 31);
}
