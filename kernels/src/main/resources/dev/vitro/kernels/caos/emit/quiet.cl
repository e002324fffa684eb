// A block's map of tiles holds:
//   at its start  the counters of a launch in lockstep, or the result of a sample
//   FIRST_TALLY   for three time steps in turn and for each band, the tiles that are awake and the rows that were swept
//   FIRST_ROWS    for even and odd time steps and for each tile, a bit for each awake position along the row axis
//   FIRST_LIST    for even and odd time steps and for each band, its awake tiles, as far as there is room
// and last, for each patch, the time step after it last stirred, and then its kept totals for even and odd time steps.
// A box is where it starts along each axis, and then where it ends.

// Lockstep orders what cores write, so they need not wait for their stores here.
#if defined(__ATOMIC_RELAXED) && (defined(__aarch64__) || defined(__x86_64__))
#define FETCH(operation, place, value) __atomic_fetch_##operation(place, value, __ATOMIC_RELAXED)
#else
#define FETCH(operation, place, value) atomic_##operation(place, value)
#endif

INLINE global uint* vitro_tally(global int* map, uint t, int band) {
  return (global uint*)map + FIRST_TALLY + (t % TURNS * BANDS + band) * TALLY;
}

INLINE global uint* vitro_rows(global int* map, uint t, uint tile) { return (global uint*)map + FIRST_ROWS + t % 2 * TILES + tile; }

INLINE global uint* vitro_list(global int* map, uint t, int band) {
  return (global uint*)map + FIRST_LIST + (t % 2 * BANDS + band) * CAPACITY;
}

// A band has stripes of whole lines of tiles, so its cells stay in one core's cache, and it alone writes their halos.
INLINE int vitro_band(uint tile) { return tile / STRIPE % BANDS; }

// The tiles that a band must look at: those in its list, or all if that has overflowed.
INLINE uint vitro_candidates(global int* map, uint t, int band) {
  const uint listed = *vitro_tally(map, t, band);
  return listed > CAPACITY ? TILES : listed;
}

INLINE uint vitro_candidate(global int* map, uint t, int band, uint number) {
  return *vitro_tally(map, t, band) > CAPACITY ? number : vitro_list(map, t, band)[number];
}

INLINE uint vitro_awake_rows(global int* map, uint t, int band, uint tile) {
  return vitro_band(tile) == band ? *vitro_rows(map, t, tile) : 0;
}

// Wakes, for a time step, the cells of the block that are within reach of a box.
static void vitro_wake(global int* map, uint t, const int* box, const int* block) {
  const int wraps[] = WRAPS, side[] = TILE_SIDES, count[] = TILE_COUNTS, reach[] = REACHES;
  long from[RANK], to[RANK], at[RANK];
#pragma unroll
  for (int axis = 0; axis < RANK; axis++) {
    const long first = (long)box[axis] - reach[axis], end = (long)box[RANK + axis] + reach[axis], extent = block[RANK + axis];
    from[axis] = at[axis] = wraps[axis] ? (first < -extent ? 0 : first < 0 ? first + extent : first) : MAX(first, block[axis]);
    to[axis] = wraps[axis] ? from[axis] + MIN(end - first, extent) : MIN(end, extent);
    if (from[axis] >= to[axis]) return;
  }
  for (bool isDone = false; !isDone;) {
    int length[RANK];
    uint tile = 0, rows = 0;
#pragma unroll
    for (int axis = RANK - 1; axis >= 0; axis--) {
      const int extent = block[RANK + axis], position = at[axis] < extent ? at[axis] : at[axis] - extent;
      const uint offset = position - (axis == 0 ? block[0] & -TILE_ALIGNMENT : block[axis]), within = offset % side[axis];
      length[axis] = MIN(MIN(side[axis] - (int)within, extent - position), to[axis] - at[axis]);
      tile = tile * count[axis] + offset / side[axis];
      if (axis == ROW_AXIS) rows = ~0u >> (32 - length[axis]) << within;
    }
    if (FETCH(or, vitro_rows(map, t, tile), rows) == 0) {
      const uint entry = FETCH(add, vitro_tally(map, t, vitro_band(tile)), 1u);
      if (entry < CAPACITY) vitro_list(map, t, vitro_band(tile))[entry] = tile;
    }
    isDone = true;
#pragma unroll
    for (int axis = 0; axis < RANK; axis++) {
      if (isDone && (isDone = (at[axis] += length[axis]) == to[axis])) at[axis] = from[axis];
    }
  }
}

// Gives the group's first work item the box around all its items' boxes. They have read the tile's rows by then.
INLINE void vitro_join_boxes(int* box, local int* shared) {
#if GROUP > 1
  const int id = get_local_id(0);
  for (int i = 0; i < 2 * RANK && id == 0; i++) shared[i] = box[i];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (int axis = 0; axis < RANK && box[RANK] > 0; axis++) {
    atomic_min(shared + axis, box[axis]);
    atomic_max(shared + RANK + axis, box[RANK + axis]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < 2 * RANK && id == 0; i++) box[i] = shared[i];
#endif
}

// What another block writes may stir at any time, so the cells within reach of it stay awake.
INLINE void vitro_wake_rim(global int* map, uint t, const int* tile, const int* block) {
  const int cut[] = CUTS, cyclic[] = CYCLIC, extent[] = EXTENTS;
  for (int i = 0; i < 2 * RANK; i++) {
    const int axis = i % RANK, face = block[i];
    if (cut[axis] && tile[i] == face && (cyclic[axis] || face % extent[axis] != 0)) {
      int halo[2 * RANK];
      for (int j = 0; j < 2 * RANK; j++) halo[j] = tile[j];
      halo[axis] = i < RANK ? face - 1 : face;
      halo[RANK + axis] = halo[axis] + 1;
      vitro_wake(map, t, halo, block);
    }
  }
}

// Whether a halo of the one block has images of a box's cells.
INLINE bool vitro_has_images(const int* box) {
  const int cyclic[] = CYCLIC, extent[] = EXTENTS, halo[] = HALOS;
  bool has = false;
  for (int axis = 0; axis < RANK; axis++) has |= cyclic[axis] && (box[axis] < halo[axis] || box[RANK + axis] > extent[axis] - halo[axis]);
  return has;
}

// Copies a box's cells, of so many bits each, to those images. `corner` is the index that the position 0 would have.
static void vitro_copy_images(global void* plane, long corner, int bits, const int* box) {
  const int cyclic[] = CYCLIC, extent[] = EXTENTS, halo[] = HALOS;
  const long pitch[] = CELL_PITCHES;
  int images = 1;
  for (int axis = 0; axis < RANK; axis++) images *= 3;
  for (int image = 1; image < images; image++) {
    long first = corner, distance = 0, length[RANK], cells = 1;
    for (int axis = 0, rest = image; axis < RANK; axis++, rest /= 3) {
      const int side = rest % 3 == 2 ? -1 : rest % 3, depth = cyclic[axis] ? halo[axis] : 0;
      const int from = side < 0 ? MAX(box[axis], extent[axis] - depth) : box[axis];
      cells *= length[axis] = MAX(0, (side > 0 ? MIN(box[RANK + axis], depth) : box[RANK + axis]) - from);
      first += from * pitch[axis];
      distance += side * extent[axis] * pitch[axis];
    }
    for (long slice = 0; slice * length[0] * length[1] < cells; slice++) {
      long from = first, rest = slice;
      for (int axis = 2; axis < RANK; rest /= length[axis++]) from += rest % length[axis] * pitch[axis];
      vitro_copy_runs(plane, plane, from * bits, pitch[1] * bits, (from + distance) * bits, pitch[1] * bits, length[0] * bits, 0, length[1]);
    }
  }
}

#if LANES == 16
// The first and the last of the lanes that are true, of which there must be some.
INLINE int vitro_first_lane(char16 truths) { return vitro_lowest(vitro_gather(CONVERT16(short16, truths))); }

INLINE int vitro_last_lane(char16 truths) { return vitro_highest(vitro_gather(CONVERT16(short16, truths))); }

INLINE bool vitro_any_lane(char16 truths) { return (as_ulong2(truths).x | as_ulong2(truths).y) != 0; }
#else
INLINE int vitro_first_lane(char truth) { return 0; }

INLINE int vitro_last_lane(char truth) { return 0; }

INLINE bool vitro_any_lane(char truth) { return truth != 0; }
#endif
