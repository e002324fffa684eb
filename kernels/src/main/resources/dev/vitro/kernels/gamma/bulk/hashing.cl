// Only the high bits of these hashes are used.

#define GOLDEN 0x9E3779B97F4A7C15ul

// For open addressing, which needs keys of any pattern to land as if at random.
INLINE ulong hash_with(ulong hash, ulong bits) {
  const ulong x = (hash ^ hash >> 29 ^ bits) * GOLDEN;
  return (x ^ x >> 32) * 0xBF58476D1CE4E5B9ul;
}

INLINE long long_of(int low, int high) { return (ulong)(uint)high << 32 | (uint)low; }
INLINE bool has_bit(global const uint* words, long bit) { return words[bit >> 5] >> (bit & 31) & 1; }
INLINE void set_bit(global uint* words, long bit) { words[bit >> 5] |= 1u << (bit & 31); }

#ifdef POCL_DEVICE_ADDRESS_BITS
#define FETCH_AHEAD(address) __builtin_prefetch((const void*)(size_t)(address))
#else
#define FETCH_AHEAD(address)
#endif
