// Parallel upkeep of a large table. Offsets are in bytes.

// Links new rows, which are sorted by bucket and then by row, as if they had been linked one at a time.
kernel void chain_rows(global uchar* bank, long heads, long next, global const uint* buckets, global const int* rows,
                       int count) {
  const int i = get_global_id(0);
  if (i >= count) return;
  const bool follows = i > 0 && buckets[i - 1] == buckets[i];
  ((global int*)(bank + next))[rows[i]] = follows ? rows[i - 1] : ((global int*)(bank + heads))[buckets[i]];
}

kernel void head_chains(global uchar* bank, long heads, global const uint* buckets, global const int* rows, int count) {
  const int i = get_global_id(0);
  if (i < count && (i == count - 1 || buckets[i + 1] != buckets[i])) ((global int*)(bank + heads))[buckets[i]] = rows[i];
}

// Copies the ring in order, with each row's new place, which is -1 if the row has gone.
kernel void renumber_ring(global uchar* bank, long ring, int front, int queued, int capacity, global const int* places,
                          global int* entries, global uchar* stays) {
  const int i = get_global_id(0);
  if (i >= queued) return;
  entries[i] = places[((global int*)(bank + ring))[(front + i) & (capacity - 1)]];
  stays[i] = entries[i] >= 0;
}

kernel void wake_rows(global uchar* bank, long states, int count) {
  const int row = get_global_id(0);
  if (row < count && (bank[states + row] & (ALIVE | QUEUED)) == ALIVE) bank[states + row] = ALIVE | WAITING;
}
