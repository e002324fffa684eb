// Moves rows of `width` words, whatever they hold.

// `segments` has, for each segment and one more, its first row in the source and in the target.
kernel void join_segments(global const int* source, global const int* segments, int count, int width,
                          global int* target, int first) {
  const int segment = get_global_id(0);
  if (segment >= count) return;
  global const int* own = segments + 2 * segment;
  global const int* from = source + (long)own[0] * width;
  global int* to = target + (long)(first + own[1]) * width;
  for (long word = 0, words = (long)(own[3] - own[1]) * width; word < words; word++) to[word] = from[word];
}

kernel void clear_listed(global const int* rows, int count, global uchar* flags) {
  if (get_global_id(0) < count) flags[rows[get_global_id(0)]] = 0;
}

kernel void gather_rows(global const int* source, global const int* rows, int first, int count, int width,
                        global int* target) {
  const long i = get_global_id(0);
  if (i >= count) return;
  for (int word = 0; word < width; word++) target[i * width + word] = source[(long)rows[first + i] * width + word];
}
