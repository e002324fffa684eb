// Numbers the children of a section in the order of their parents, whose complements they hold as identities. Their rows
// are sorted by radix in `work`: two halves, each of `room` rows and then as many keys. `counts` is the part of the
// census for their kind, and starts with the number of its agents.

INLINE int vitro_born(global const long* census, int counts) { return census[CENSUS_FULL] ? 0 : census[counts + CENSUS_BORN]; }

// Unless their rows are listed, which `first` then says by being 0, the children are the last in their table.
INLINE ulong vitro_parent(global const long* identities, global const long* census, int counts, int first, global int* work, long i) {
  if (first != 0) work[i] = first + census[counts] - census[counts + CENSUS_BORN] + i;
  return ~identities[work[i]];
}

kernel void vitro_parent_keys(global const long* identities, global const long* census, int counts, global int* work, long room,
                              int first, int shift) {
  const int born = vitro_born(census, counts);
  for (long i = get_global_id(0); i < born; i += get_global_size(0)) {
    work[room + i] = vitro_parent(identities, census, counts, first, work, i) >> shift;
  }
}

// The two launches of a pass, which reads the first half for an even digit.
kernel void vitro_count_children(global const long* census, int counts, global int* work, long room, int items, int digit,
                                 global int* digits) {
  const int born = vitro_born(census, counts);
  if (get_global_id(0) >= items) return;
  global uint* const from = (global uint*)work + digit % 2 * 2 * room;
  count_digits_of(get_global_id(0), from + room, born, born / items + 1, items, digit % 4 * 8, digits);
}

kernel void vitro_move_children(global const long* census, int counts, global int* work, long room, int items, int digit,
                                global int* digits) {
  const int born = vitro_born(census, counts);
  if (get_global_id(0) >= items) return;
  global int *const from = work + digit % 2 * 2 * room, *const to = work + (1 - digit % 2) * 2 * room;
  move_digits_of(get_global_id(0), (global uint*)from + room, from, born, born / items + 1, items, digit % 4 * 8, digits,
                 (global uint*)to + room, to);
}

kernel void vitro_number(global long* identities, global const long* census, int counts, global const int* work) {
  const int born = vitro_born(census, counts);
  for (long i = get_global_id(0); i < born; i += get_global_size(0)) identities[work[i]] = census[counts + CENSUS_FIRST_CHILD] + i;
}

// All of that in one work item, for few children. It only sorts them unless it `numbers` them.
kernel void vitro_number_alone(global long* identities, global const long* census, int counts, global int* work, long room,
                               int first, global int* digits, int numbers) {
  const int born = vitro_born(census, counts);
  global int *from = work, *to = work + 2 * room;
  ulong parents = 0;
  for (int i = 0; i < born; i++) {
    const ulong parent = vitro_parent(identities, census, counts, first, work, i);
    parents |= parent;
    work[room + i] = parent;
  }
  for (int shift = 0; born > 1 && shift < 64 && parents >> shift != 0; shift += 8) {
    global uint* const keys = (global uint*)from + room;
    if (shift == 32) for (int i = 0; i < born; i++) keys[i] = ~identities[from[i]] >> shift;
    count_digits_of(0, keys, born, born, 1, shift % 32, digits);
    scan_from(0, digits, 0, 256);
    move_digits_of(0, keys, from, born, born, 1, shift % 32, digits, (global uint*)to + room, to);
    global int* const sorted = to;
    to = from;
    from = sorted;
  }
  const long identity = census[counts + CENSUS_FIRST_CHILD];
  if (numbers) for (int i = 0; i < born; i++) identities[from[i]] = identity + i;
  else for (int i = 0; i < born; i++) work[i] = from[i];
}

// Among several blocks, the host takes the sorted children's parents and gives back their identities.
kernel void vitro_copy_identities(global long* identities, global const int* work, int born, global long* copies, int gives) {
  for (long i = get_global_id(0); i < born; i += get_global_size(0)) {
    if (gives) identities[work[i]] = copies[i];
    else copies[i] = ~identities[work[i]];
  }
}
