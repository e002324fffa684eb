// Sorts some rows of a table by their identities, and children by those of their parents, whose complements they hold. It is
// a radix sort in `work`: two halves, each of `room` rows and then as many keys. The census has their number at `counted`.

INLINE ulong vitro_key(long identity) { return identity ^ identity >> 63; }

// Unless the rows are listed, which `first` then says by being 0, they are the children at the end of the table.
INLINE ulong vitro_first_key(global const long* identities, global const long* census, int counted, int first, global int* work, long i) {
  if (first != 0) work[i] = first + census[counted - CENSUS_BORN + CENSUS_COUNT] - census[counted] + i;
  return vitro_key(identities[work[i]]);
}

INLINE long vitro_first_child(global const long* census, int counted) { return census[counted - CENSUS_BORN + CENSUS_FIRST_CHILD]; }

kernel void vitro_identity_keys(global const long* identities, global const long* census, int counted, global int* work, long room,
                                int first, int shift) {
  const int count = vitro_counted(census, counted);
  for (long i = get_global_id(0); i < count; i += get_global_size(0)) {
    work[room + i] = vitro_first_key(identities, census, counted, first, work, i) >> shift;
  }
}

// The two launches of a pass, which reads the first half for an even digit.
kernel void vitro_count_keys(global const long* census, int counted, global int* work, long room, int items, int digit,
                             global int* digits) {
  const int count = vitro_counted(census, counted);
  if (get_global_id(0) >= items) return;
  global uint* const from = (global uint*)work + digit % 2 * 2 * room;
  count_digits_of(get_global_id(0), from + room, count, count / items + 1, items, digit % 4 * 8, digits);
}

kernel void vitro_move_keys(global const long* census, int counted, global int* work, long room, int items, int digit,
                            global int* digits) {
  const int count = vitro_counted(census, counted);
  if (get_global_id(0) >= items) return;
  global int *const from = work + digit % 2 * 2 * room, *const to = work + (1 - digit % 2) * 2 * room;
  move_digits_of(get_global_id(0), (global uint*)from + room, from, count, count / items + 1, items, digit % 4 * 8, digits,
                 (global uint*)to + room, to);
}

// Gives the sorted children their identities.
kernel void vitro_number(global long* identities, global const long* census, int counted, global const int* work) {
  const int count = vitro_counted(census, counted);
  for (long i = get_global_id(0); i < count; i += get_global_size(0)) identities[work[i]] = vitro_first_child(census, counted) + i;
}

// All of that in one work item, for few rows. It only sorts them unless it `numbers` them.
kernel void vitro_sort_alone(global long* identities, global const long* census, int counted, global int* work, long room,
                             int first, global int* digits, int numbers) {
  const int count = vitro_counted(census, counted);
  global int *from = work, *to = work + 2 * room;
  ulong all = 0;
  for (int i = 0; i < count; i++) {
    const ulong key = vitro_first_key(identities, census, counted, first, work, i);
    all |= key;
    work[room + i] = key;
  }
  for (int shift = 0; count > 1 && shift < 64 && all >> shift != 0; shift += 8) {
    global uint* const keys = (global uint*)from + room;
    if (shift == 32) for (int i = 0; i < count; i++) keys[i] = vitro_key(identities[from[i]]) >> shift;
    count_digits_of(0, keys, count, count, 1, shift % 32, digits);
    scan_from(0, digits, 0, 256);
    move_digits_of(0, keys, from, count, count, 1, shift % 32, digits, (global uint*)to + room, to);
    global int* const sorted = to;
    to = from;
    from = sorted;
  }
  if (numbers) {
    const long identity = vitro_first_child(census, counted);
    for (int i = 0; i < count; i++) identities[from[i]] = identity + i;
  } else {
    for (int i = 0; i < count; i++) work[i] = from[i];
  }
}

// Among several blocks, the host takes the sorted keys, and gives children their identities.
kernel void vitro_copy_identities(global long* identities, global const int* work, int count, global long* copies, int gives) {
  for (long i = get_global_id(0); i < count; i += get_global_size(0)) {
    if (gives) identities[work[i]] = copies[i];
    else copies[i] = vitro_key(identities[work[i]]);
  }
}
