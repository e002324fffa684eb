// Helpers for circuits, whose values are vectors of words with a bit for each cell.
#if defined(__aarch64__) && WORDS == 4
// LLVM rewrites the plain forms below into ones that miss these two instructions, which costs a circuit a third.
#define FUNNEL(low, high, shift) \
  ({ uint4 joined = (low) >> (shift); __asm__("sli %0.4s, %1.4s, %2" : "+w"(joined) : "w"(high), "i"(32 - (shift))); joined; })
INLINE uint4 vitro_choose(uint4 condition, uint4 then, uint4 otherwise) {
  __asm__("bsl %0.16b, %1.16b, %2.16b" : "+w"(condition) : "w"(then), "w"(otherwise));
  return condition;
}
#else
// The 32 bits that start `shift` bits into `low` and go on in `high`.
#define FUNNEL(low, high, shift) ((low) >> (shift) | (high) << (32 - (shift)))
INLINE uint$N vitro_choose(uint$N condition, uint$N then, uint$N otherwise) {
#if defined(__AMDGCN__) && WORDS == 1
  // LLVM misses this instruction wherever the two choices are also combined in another way.
  __asm__("v_bfi_b32 %0, %1, %2, %3" : "=v"(condition) : "v"(condition), "v"(then), "v"(otherwise));
  return condition;
#else
  return otherwise ^ (condition & (then ^ otherwise));
#endif
}
#endif

// NVIDIA's instruction for any function of three words. It leaves its result in `a`.
#define LOP3(table, a, b, c) __asm__("lop3.b32 %0, %1, %2, %3, " #table ";" : "=r"(a) : "r"(a), "r"(b), "r"(c))

INLINE bool vitro_any_bit(uint$N words) {
#if WORDS == 1
  return words != 0;
#elif WORDS == 4
  return (as_ulong2(words).x | as_ulong2(words).y) != 0;
#elif WORDS == 8
  const ulong2 halves = as_ulong2(words.lo | words.hi);
  return (halves.x | halves.y) != 0;
#else
  const ulong2 quarters = as_ulong2((words.lo | words.hi).lo | (words.lo | words.hi).hi);
  return (quarters.x | quarters.y) != 0;
#endif
}

// A bit for each word that is not 0.
INLINE uint vitro_busy_words(uint$N words) {
  uint busy = 0;
#pragma unroll
  for (int i = 0; i < WORDS; i++) busy |= (uint)(((const uint*)&words)[i] != 0) << i;
  return busy;
}

// Some bit must be set.
INLINE int vitro_first_bit(uint$N words) {
  const int i = vitro_lowest(vitro_busy_words(words));
  return 32 * i + vitro_lowest(((const uint*)&words)[i & (WORDS - 1)]);
}

INLINE int vitro_last_bit(uint$N words) {
  const int i = vitro_highest(vitro_busy_words(words));
  return 32 * i + vitro_highest(((const uint*)&words)[i & (WORDS - 1)]);
}

// The first `count` bits of each word.
INLINE uint$N vitro_low_bits(int$N count) {
  return count >= 32 ? (uint$N)(~0u) : count <= 0 ? (uint$N)(0) : ((uint$N)(1) << as_uint$N(count)) - 1u;
}

INLINE int$N vitro_count(uint$N words) {
#if WORDS == 1
  return popcount(words);
#else
  uint$N pairs = words - (words >> 1 & 0x55555555u);
  pairs = (pairs & 0x33333333u) + (pairs >> 2 & 0x33333333u);
  return as_int$N(((pairs + (pairs >> 4)) & 0x0F0F0F0Fu) * 0x01010101u >> 24);
#endif
}
