// What each work item does in the parallel maintenance of a large table. Offsets are in bytes.

#define INTS(offset) ((global int*)(buffer + (offset)))

// Links new rows, which are sorted by bucket and then by row, as if they had been linked one at a time.
INLINE void chain_rows_item(int i, global uchar* buffer, long heads, long next, global const uint* buckets,
                            global const int* rows, int count) {
  if (i >= count) return;
  const bool follows = i > 0 && buckets[i - 1] == buckets[i];
  INTS(next)[rows[i]] = follows ? rows[i - 1] : INTS(heads)[buckets[i]];
}

INLINE void head_chains_item(int i, global uchar* buffer, long heads, global const uint* buckets,
                             global const int* rows, int count) {
  if (i < count && (i == count - 1 || buckets[i + 1] != buckets[i])) INTS(heads)[buckets[i]] = rows[i];
}

// Copies the ring in order, with each row's new place, which is -1 if the row has gone.
INLINE void renumber_ring_item(int i, global uchar* buffer, long ring, int front, int count, int capacity,
                               global const int* places, global int* rows, global uchar* stays) {
  if (i >= count) return;
  rows[i] = places[INTS(ring)[(front + i) & (capacity - 1)]];
  stays[i] = rows[i] >= 0;
}

INLINE void wake_rows_item(int row, global uchar* buffer, long states, int count) {
  if (row < count && (buffer[states + row] & (ALIVE | QUEUED)) == ALIVE) buffer[states + row] = ALIVE | WAITING;
}
