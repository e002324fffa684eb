// Fills halos, and packs and unpacks messages. Each job copies a run of bits in every row:
// {first source bit, source pitch, first target bit, target pitch, length}. A work item does all the jobs for one piece
// of one row, because the runs of a row may share a word.
kernel void vitro_exchange(global const uint* source, global uint* target, global const long* jobs, int count,
                           long rows, long pieces, long piece_bits) {
  const long row = get_global_id(0) / pieces, skipped = get_global_id(0) % pieces * piece_bits;
  for (int job = 0; job < count && row < rows; job++) {
    global const long* const own = jobs + 5 * job;
    long from = own[0] + row * own[1] + skipped, to = own[2] + row * own[3] + skipped;
    long left = MIN(own[4] - skipped, piece_bits);
#if GROUP == 1
    if (((from | to) & 7) == 0 && left > 0) {
      vitro_copy((global uchar*)target + (to >> 3), (global const uchar*)source + (from >> 3), left >> 3);
      from += left & ~7L;
      to += left & ~7L;
      left &= 7;
    }
#endif
    while (left > 0) {
      const int bits = MIN(left, MIN(32 - (to & 31), 32 - (from & 31)));
      const uint moved = source[from >> 5] >> (from & 31) << (to & 31), mask = ~0u >> (32 - bits) << (to & 31);
      target[to >> 5] = bits == 32 ? moved : (target[to >> 5] & ~mask) | (moved & mask);
      from += bits;
      to += bits;
      left -= bits;
    }
  }
}
