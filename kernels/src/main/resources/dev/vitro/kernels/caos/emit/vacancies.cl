// The image of an index under a random permutation of those below a size. AgentStream.java defines it.
static long vitro_shuffled(long index, long size, ulong key, uint timestep) {
  int half_bits = 4;
  while ((size - 1) >> 2 * half_bits != 0) half_bits++;
  const ulong mask = (1ul << half_bits) - 1;
  ulong image = index;
  do {
    ulong left = image >> half_bits, right = image & mask;
    for (ulong turn = 0; turn < 6; turn++) {
      const ulong mixed = left ^ (vitro_bits(key, turn << 32 | right, timestep, 1) & mask);
      left = right;
      right = mixed;
    }
    image = left << half_bits | right;
  } while (image >= (ulong)size);
  return (image + vitro_bits(key, ~0ul, timestep, 1) % (ulong)size) % (ulong)size;
}

// The last of some prefix sums that is no more than a rank.
#define DEFINE_FIND(type) \
  static long vitro_find_##type(global const type* sums, long count, long rank) { \
    long low = 0; \
    for (; count > 1; count -= count / 2) low += sums[low + count / 2] <= rank ? count / 2 : 0; \
    return low; \
  }
DEFINE_FIND(int)
DEFINE_FIND(long)

// The position of the set bit that has `n` below it.
INLINE int vitro_nth_bit(ulong mask, int n) {
  for (; n > 0; n--) mask &= mask - 1;
  return popcount(~mask & (mask - 1));
}
