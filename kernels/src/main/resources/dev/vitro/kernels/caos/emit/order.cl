// Finds the turns that may be taken now. Each actor has a lot, and may go once none with a lower one is still waiting
// whose footprint meets its own (Lubachevsky 1987; Blelloch, Fineman, Gibbons and Shun 2012).

// An actor is an agent's row less one or, if the stride is 0, a cell's index.
typedef struct {
  global const uchar* records;
  global const int* starts;
  global uchar* waits;
  int stride;
  ulong key;
  uint timestep;
} vitro_actors;

#define FOOTPRINT(i) ((global const int*)(window + 1) + (i) * (RANK + 1))

INLINE int vitro_first_actor(vitro_actors actors, int cell) { return actors.stride == 0 ? cell : actors.starts[cell]; }

INLINE int vitro_home(vitro_actors actors, int actor) {
  if (actors.stride == 0) return actor;
  const int cell = RECORD_AT(actors.records, actors.stride, actor + 1)->cell;
  return cell ^ cell >> 31;
}

INLINE ulong vitro_lot(const vitro_region* w, vitro_actors actors, int actor) {
  const ulong drawer = actors.stride == 0 ? vitro_number_of(w, vitro_point_of(w, actor))
                                          : RECORD_AT(actors.records, actors.stride, actor + 1)->identity;
  return vitro_bits(actors.key, drawer, actors.timestep, 0);
}

// The index of the cell at an offset, or -1 if it lies outside a box.
INLINE int vitro_beside(const vitro_region* w, const vitro_box* box, vitro_point point, global const int* offset) {
  uint cell = 0;
  EACH_AXIS {
    point.along[axis] = vitro_periodic(point.along[axis] + offset[axis], w->period[axis]);
    cell += (uint)point.along[axis] * w->pitch[axis];
  }
  return vitro_holds(box, point) ? cell : -1;
}

// No boundary cell waits for a turn.
kernel void vitro_excuse_boundary(global const vitro_region* window, int items, global uchar* waits) {
  const vitro_region w = *window;
  OWN_SHARE(w.cells);
  for (int cell = begin; cell < end; cell++) waits[cell] = vitro_is_in_grid(&w, vitro_point_of(&w, cell));
}

#if TURNS_BY_TILES

// A core takes a tile and goes through its actors in the order of their lots. One that might meet an actor of another
// tile waits for a later phase, and so does any whose footprint meets that of an earlier one that waits. The second
// phase has its tiles shifted by half, and the last has one tile.

// Gives the tile with a number, and the part of it in which actors need fear none outside. Says whether there is one.
INLINE bool vitro_tile(const vitro_region* w, int phase, int number, vitro_box* tile, vitro_box* free) {
  EACH_AXIS {
    const int length = w->length[axis], side = phase == LAST_PHASE ? length : w->tile[axis];
    const int shift = side < length ? phase * (side / 2) : 0, count = (length + shift - 1) / side + 1;
    const int from = number % count * side - shift, rim = side < length ? 2 * w->reach[axis] : 0;
    const bool wraps = w->period[axis] != 0;
    tile->from[axis] = MAX(from, 0);
    tile->to[axis] = from + MIN(side, length - from);
    free->from[axis] = MAX(w->free.from[axis], tile->from[axis] + (wraps || from > 0 ? rim : 0));
    free->to[axis] = MIN(w->free.to[axis], tile->to[axis] - (wraps || tile->to[axis] < length ? rim : 0));
    number /= count;
  }
  return number == 0;
}

// Lists a tile's waiting actors, and clears its marks. Gives their number, or 0 if there is no room for them.
INLINE int vitro_waiting(const vitro_region* w, const vitro_box* tile, vitro_actors actors, global uchar* marks,
                         global int* list, int room) {
  int rows = 1, count = 0;
  EACH_AXIS rows *= axis == 0 ? 1 : tile->to[axis] - tile->from[axis];
  for (int row = 0; row < rows; row++) {
    int cell = tile->from[0], rest = row;
    EACH_AXIS if (axis > 0) {
      cell += (tile->from[axis] + rest % (tile->to[axis] - tile->from[axis])) * w->pitch[axis];
      rest /= tile->to[axis] - tile->from[axis];
    }
    const int length = tile->to[0] - tile->from[0], end = vitro_first_actor(actors, cell + length);
    int actor = vitro_first_actor(actors, cell), cleared = 0;
    if (end - actor > room - count) return 0;
    while (actor < end) {
      const int stop = MIN(actor + 8, end);
      if (stop - actor == 8 && AT(global, ulong, actors.waits[actor]) == 0) actor = stop;
      for (; actor < stop; actor++) {
        list[count] = actor;
        count += actors.waits[actor];
      }
    }
    for (; cleared + 16 <= length; cleared += 16) AT(global, uchar16, marks[cell + cleared]) = (uchar16)0;
    for (; cleared < length; cleared++) marks[cell + cleared] = 0;
  }
  return count;
}

// Sorts entries, which are the upper half of an actor's lot and then the actor. So many leading bits are the same in
// all. The others lie evenly, so buckets leave little for insertion to do.
INLINE void vitro_sort_entries(const vitro_region* w, vitro_actors actors, global const ulong* entries, int count,
                               int known, global int* buckets, global ulong* sorted) {
  for (int i = 0; i < count; i++) buckets[i] = 0;
  for (int i = 0; i < count; i++) buckets[(entries[i] << known >> 32) * count >> 32]++;
  scan_from(0, buckets, 0, count);
  for (int i = 0; i < count; i++) sorted[buckets[(entries[i] << known >> 32) * count >> 32]++] = entries[i];
  for (int i = 1; i < count; i++) {
    const ulong entry = sorted[i];
    int j = i;
    for (; j > 0 && sorted[j - 1] >> 32 >= entry >> 32; j--) {
      const bool ties = (sorted[j - 1] ^ entry) >> 32 == 0;
      if (ties && vitro_lot(w, actors, (int)sorted[j - 1]) < vitro_lot(w, actors, (int)entry)) break;
      sorted[j] = sorted[j - 1];
    }
    sorted[j] = entry;
  }
}

// Sorts the listed actors, and overwrites their list. Too many for the cache are first split by their lots' first byte.
INLINE void vitro_sort_by_lot(const vitro_region* w, vitro_actors actors, global int* list, int count,
                              global ulong* spare, global ulong* sorted) {
  const int known = count > 1 << 16 ? 8 : 0;
  global ulong* const entries = known > 0 ? sorted : spare;
  for (int i = 0; i < count; i++) {
    if (actors.stride != 0 && i + 48 < count) PREFETCH_NEAR(*RECORD_AT(actors.records, actors.stride, list[i + 48] + 1));
    entries[i] = vitro_lot(w, actors, list[i]) >> 32 << 32 | list[i];
  }
  int ends[256];
  if (known > 0) {
    for (int part = 0; part < 256; part++) ends[part] = 0;
    for (int i = 0; i < count; i++) ends[entries[i] >> 56]++;
    for (int part = 0, start = 0; part < 256; part++) start += ends[part], ends[part] = start - ends[part];
    for (int i = 0; i < count; i++) spare[ends[entries[i] >> 56]++] = entries[i];
  } else {
    ends[0] = count;
  }
  for (int part = 0, start = 0; part < 1 << known; start = ends[part++]) {
    vitro_sort_entries(w, actors, spare + start, ends[part] - start, known, list, sorted + start);
  }
}

// Lists at the start of `scratch`, which has five ints for each of an even number of actors, the turns that a tile can
// take now. Gives their number, or -1 if there is no such tile.
INLINE int vitro_turns_of_tile(global const vitro_region* window, vitro_actors actors, int phase, int number,
                               global uchar* marks, global int* scratch, int room, global int* counters) {
  const vitro_region w = *window;
  vitro_box tile, free, deep;
  if (!vitro_tile(&w, phase, number, &tile, &free)) return -1;
  global ulong *const sorted = (global ulong*)(scratch + room), *const spare = sorted + room;
  const int count = vitro_waiting(&w, &tile, actors, marks, scratch, room);
  vitro_sort_by_lot(&w, actors, scratch, count, spare, sorted);
  bool has_rim = false;
  EACH_AXIS {
    has_rim |= free.from[axis] > tile.from[axis] || free.to[axis] < tile.to[axis];
    deep.from[axis] = MAX(free.from[axis], tile.from[axis] + w.reach[axis]);
    deep.to[axis] = MIN(free.to[axis], tile.to[axis] - w.reach[axis]);
  }
  int ready = 0, missed = 0;
  if (!has_rim) for (; ready < count; ready++) scratch[ready] = sorted[ready];
  if (!has_rim && phase != LAST_PHASE) for (int i = 0; i < count; i++) actors.waits[scratch[i]] = 0;
  for (int i = ready; i < count; i++) {
    if (actors.stride != 0 && i + 8 < count) PREFETCH_NEAR(*RECORD_AT(actors.records, actors.stride, (int)sorted[i + 8] + 1));
    const int actor = sorted[i], cell = vitro_home(actors, actor);
    const vitro_point point = vitro_point_of(&w, cell);
    uchar waits = 0;
    if (vitro_holds(&deep, point)) {
      for (int k = 0; k < w.footprint; k++) waits |= marks[cell + FOOTPRINT(k)[RANK]];
      if (waits) for (int k = 0; k < w.footprint; k++) marks[cell + FOOTPRINT(k)[RANK]] = 1;
    } else {
      waits = !vitro_holds(&free, point);
      for (int k = 0; k < w.footprint && !waits; k++) {
        const int beside = vitro_beside(&w, &tile, point, FOOTPRINT(k));
        waits = beside >= 0 && marks[beside];
      }
      for (int k = 0; k < w.footprint && waits; k++) {
        const int beside = vitro_beside(&w, &tile, point, FOOTPRINT(k));
        if (beside >= 0) marks[beside] = 1;
      }
    }
    actors.waits[actor] = waits;
    scratch[ready] = actor;
    ready += !waits;
    if (phase == LAST_PHASE) missed += waits && vitro_holds(&w.near, point);
  }
  if (phase == LAST_PHASE) {
    counters[COUNTER_WAITING] = missed;
    counters[COUNTER_READY] = ready;
  }
  return ready;
}

// For a turn that is soon to come, ask the cache for an agent, for a cell's list, and later for its first agent.
INLINE void vitro_prefetch_record(vitro_agents agents, int row) {
  PREFETCH_NEAR(*RECORD(agents, row));
  if (64 % agents.stride != 0) PREFETCH_NEAR(vitro_values(agents, row)[agents.stride - 1]);
}

INLINE void vitro_prefetch_list(vitro_agents agents, int cell) {
  if (agents.is_counted) PREFETCH_NEAR(HEAD(agents, cell));
}

INLINE void vitro_prefetch_head(vitro_agents agents, uint cell, uint cells) {
  if (agents.is_linked) vitro_prefetch_record(agents, HEAD(agents, MIN(cell, cells - 1)));
}

#else

// A work item takes an actor. In each round the waiting ones reserve their footprints, and those that hold all of theirs go.

#define ROUND                                                                                                       \
  global const vitro_region *window, global const uchar *records, global const int *starts, global uchar *waits, \
      int stride, ulong key, uint timestep, global int *counters
#define OWN_ACTOR                                                                \
  const vitro_region w = *window;                                                \
  const vitro_actors actors = {records, starts, waits, stride, key, timestep};   \
  const int actor = get_global_id(0);                                            \
  if (actor >= vitro_first_actor(actors, w.cells) || !waits[actor]) return;      \
  const vitro_point point = vitro_point_of(&w, vitro_home(actors, actor));       \
  vitro_box whole;                                                               \
  EACH_AXIS whole.from[axis] = 0, whole.to[axis] = w.length[axis]

// A cell's holder is an actor plus one. One that no longer waits holds nothing.
kernel void vitro_reserve(ROUND, global int* holders) {
  if (get_global_id(0) == 0) {
    counters[COUNTER_DONE] += counters[COUNTER_READY];
    counters[COUNTER_READY] = counters[COUNTER_WAITING] = 0;
  }
  OWN_ACTOR;
  const ulong lot = vitro_lot(&w, actors, actor);
  for (int k = 0; k < w.footprint; k++) {
    const int cell = vitro_beside(&w, &whole, point, FOOTPRINT(k));
    for (int holder = 0; cell >= 0;) {
      const int seen = atomic_cmpxchg(holders + cell, holder, actor + 1);
      if (seen == holder || (waits[seen - 1] && vitro_lot(&w, actors, seen - 1) <= lot)) break;
      holder = seen;
    }
  }
}

// Lists the actors that hold their footprints and, if asked, counts those that the block still waits for.
kernel void vitro_list_holders(ROUND, global const int* holders, global int* list, int counts) {
  OWN_ACTOR;
  bool goes = vitro_holds(&w.free, point);
  for (int k = 0; k < w.footprint && goes; k++) {
    const int cell = vitro_beside(&w, &whole, point, FOOTPRINT(k));
    goes = cell < 0 || holders[cell] == actor + 1;
  }
  if (goes) {
    waits[actor] = 0;
    list[atomic_inc(counters + COUNTER_READY)] = actor;
  } else if (counts && vitro_holds(&w.near, point)) {
    atomic_inc(counters + COUNTER_WAITING);
  }
}

// Lists all that wait, for one work item to run. From a byte on, the list's buffer gets their lots as signed numbers.
kernel void vitro_list_waiting(ROUND, global int* list, long lots) {
  OWN_ACTOR;
  list[atomic_inc(counters + COUNTER_READY)] = actor;
  ((global ulong*)((global uchar*)list + lots))[actor] = vitro_lot(&w, actors, actor) ^ 1ul << 63;
}

#endif
