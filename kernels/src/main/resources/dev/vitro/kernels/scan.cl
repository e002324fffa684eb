// Exclusive prefix sums of ints, in place. Each work item takes `share` consecutive values, so there are no barriers.

kernel void sum_shares(global const int* values, int count, int share, global int* sums) {
  const long item = get_global_id(0), first = item * share;
  if (first >= count) return;
  int sum = 0;
  for (long i = first; i < first + share && i < count; i++) sum += values[i];
  sums[item] = sum;
}

static void scan_from(int sum, global int* values, long first, long end) {
  for (long i = first; i < end; i++) {
    const int value = values[i];
    values[i] = sum;
    sum += value;
  }
}

// `sums` holds the prefix sums of the shares, and is not read if there is only one.
kernel void scan_shares(global int* values, int count, int share, global const int* sums) {
  const long item = get_global_id(0), first = item * share;
  if (first < count) scan_from(item == 0 ? 0 : sums[item], values, first, first + share < count ? first + share : count);
}
