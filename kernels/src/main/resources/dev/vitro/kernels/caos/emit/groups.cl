// The hash tables of an observer by group. The memory starts with a header: the slots in a table, which are a power of
// two, and a flag for a key that found none. A slot is `width` words: the key, and then its totals.
#define NO_KEY LONG_MIN

INLINE global long* vitro_group_table(global long* header, int width, long number) {
  return header + GROUPS_HEADER + number * header[0] * width;
}

INLINE void vitro_clear_groups(global long* table, uint mask, int width) {
  for (uint slot = 0; slot <= mask; slot++) table[slot * width] = NO_KEY;
}

// The slot that has the key, or a free one. Consecutive keys never collide.
INLINE global long* vitro_probe_groups(global long* header, global long* table, uint mask, int width, int key) {
  const uint stride = (uint)key * 0x9E3779B1u >> 12 | 1;
  uint at = key;
  for (int tries = 0; tries < 32; tries++, at += stride) {
    global long* slot = table + (at & mask) * width;
    if (*slot == key || *slot == NO_KEY) return slot;
  }
  atomic_or((global int*)(header + 1), 1);
  return table;
}
