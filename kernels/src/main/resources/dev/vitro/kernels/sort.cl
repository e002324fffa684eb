// One pass of a stable radix sort of keys and their values, by the 8 bits at `shift`. Each of `items` work items
// takes `share` consecutive keys. `counts` goes by digit, then by item, and is scanned between the two kernels.

static void count_digits_of(long item, global const uint* keys, int count, int share, int items, int shift, global int* counts) {
  const long first = item * share;
  for (int digit = 0; digit < 256; digit++) counts[digit * items + item] = 0;
  for (long i = first; i < first + share && i < count; i++) counts[(keys[i] >> shift & 255) * items + item]++;
}

static void move_digits_of(long item, global const uint* keys, global const int* values, int count, int share, int items,
                           int shift, global int* counts, global uint* moved_keys, global int* moved_values) {
  const long first = item * share;
  for (long i = first; i < first + share && i < count; i++) {
    const int to = counts[(keys[i] >> shift & 255) * items + item]++;
    moved_keys[to] = keys[i];
    moved_values[to] = values[i];
  }
}

kernel void count_digits(global const uint* keys, int count, int share, int items, int shift, global int* counts) {
  if (get_global_id(0) < items) count_digits_of(get_global_id(0), keys, count, share, items, shift, counts);
}

kernel void move_by_digit(global const uint* keys, global const int* values, int count, int share, int items, int shift,
                          global int* counts, global uint* moved_keys, global int* moved_values) {
  const long item = get_global_id(0);
  if (item < items) move_digits_of(item, keys, values, count, share, items, shift, counts, moved_keys, moved_values);
}

kernel void count_from(int first, int count, global int* values) {
  const int i = get_global_id(0);
  if (i < count) values[i] = first + i;
}

// The low or high word of a key that sorts as the column's ints, longs or doubles do, in the order of `rows`.
kernel void column_keys(global const uchar* memory, long offset, int width, int is_double, int high,
                        global const int* rows, int count, global uint* keys) {
  const int i = get_global_id(0);
  if (i >= count) return;
  if (width == 4) {
    keys[i] = ((global const uint*)(memory + offset))[rows[i]] ^ 0x80000000u;
  } else {
    const long bits = ((global const long*)(memory + offset))[rows[i]];
    const ulong key = is_double && bits < 0 ? ~bits : bits ^ LONG_MIN;
    keys[i] = high ? key >> 32 : key;
  }
}
