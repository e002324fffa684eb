// Copies a run of bits in each of the rows from `first` up to `end`. Pitches are whole words.
INLINE void vitro_copy_runs(global const void* source, global void* target, long from, long from_pitch, long to,
                            long to_pitch, long length, long first, long end) {
#if GROUP == 1
  if (((from | to | length) & 7) == 0) {
    for (long row = first; row < end; row++) {
      vitro_copy((global uchar*)target + (to >> 3) + row * (to_pitch >> 3),
                 (global const uchar*)source + (from >> 3) + row * (from_pitch >> 3), length >> 3);
    }
    return;
  }
#endif
  while (length > 0) {
    const int bits = MIN(length, MIN(32 - (to & 31), 32 - (from & 31)));
    const uint mask = ~0u >> (32 - bits) << (to & 31);
    for (long row = first; row < end; row++) {
      global uint* const word = (global uint*)target + (to >> 5) + row * (to_pitch >> 5);
      const uint moved = ((global const uint*)source)[(from >> 5) + row * (from_pitch >> 5)] >> (from & 31) << (to & 31);
      *word = bits == 32 ? moved : (*word & ~mask) | (moved & mask);
    }
    from += bits;
    to += bits;
    length -= bits;
  }
}

// Fills halos, and packs and unpacks messages. A job is {first source bit, source pitch, first target bit, target
// pitch, length}. A work item does all the jobs for one piece of its rows, because the runs of a row may share a word.
kernel void vitro_exchange(global const uint* source, global uint* target, global const long* jobs, int count,
                           long rows, int rows_each, long pieces, long piece_bits) {
  const long first = get_global_id(0) / pieces * rows_each, skipped = get_global_id(0) % pieces * piece_bits;
  for (int job = 0; job < count; job++) {
    global const long* const own = jobs + 5 * job;
    vitro_copy_runs(source, target, own[0] + skipped, own[1], own[2] + skipped, own[3],
                    MAX(0, MIN(own[4] - skipped, piece_bits)), first, MIN(first + rows_each, rows));
  }
}
