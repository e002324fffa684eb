// The map of tiles holds:
//   BOXES_LISTED  the boxes that the next launch covers, or -1 for the whole grid
//   LISTED_WORK   their cost, out of ALL_WORK
//   STIRRED       the tiles in which the last survey found cells that stir, and then the count of one in progress
//   EDGES         for each axis, whether a box has cells that a halo along it copies
//   FIRST_LINE    for each line of tiles, whether any is awake
//   FIRST_TILE    for each tile and each axis but the first, a bit for each of its groups of rows that is awake
//   FIRST_BOX     for each box, where it starts along each axis and then where it ends
// and last, for each patch, the time step at which a survey last found cells that stir, and then the kept totals.

INLINE void vitro_count_stirred(global int* map, int tiles) { atomic_add(map + STIRRED + 1, tiles); }

// Wakes all that a launch could change because of the cells from `least` to `most`, a tile at a time.
static void vitro_wake(global int* map, const int* least, const int* most) {
  const int extent[] = MAP_EXTENTS, wraps[] = MAP_WRAPS, tile[] = MAP_TILE, grain[] = MAP_GRAIN, spread[] = MAP_SPREAD;
  long from[RANK], to[RANK], at[RANK];
  for (int axis = 0; axis < RANK; axis++) {
    const long first = (long)least[axis] - spread[axis], end = (long)most[axis] + spread[axis] + 1;
    from[axis] = at[axis] = wraps[axis] ? (first % extent[axis] + extent[axis]) % extent[axis] : MAX(first, 0);
    to[axis] = wraps[axis] ? from[axis] + MIN(end - first, extent[axis]) : MIN(end, extent[axis]);
  }
  for (int carry = 0; carry < RANK;) {
    int length[RANK], rows[RANK], column = 0;
    long line = 0;
    for (int axis = RANK - 1; axis >= 0; axis--) {
      const int position = at[axis] < extent[axis] ? at[axis] : at[axis] - extent[axis];
      const int number = position / tile[axis], within = position % tile[axis];
      length[axis] = MIN(MIN(tile[axis] - within, extent[axis] - position), to[axis] - at[axis]);
      if (axis == 0) {
        column = number;
      } else {
        rows[axis] = (~0u << within / grain[axis]) & (~0u >> (31 - (within + length[axis] - 1) / grain[axis]));
        line = line * ((extent[axis] - 1) / tile[axis] + 1) + number;
      }
    }
    global int* const entry = map + FIRST_TILE + (line * MAP_COLUMNS + column) * (RANK - 1);
    for (int axis = 1; axis < RANK; axis++) {
      if (atomic_or(entry + axis - 1, rows[axis]) == 0) atomic_or(map + FIRST_LINE + line, 1);
    }
    for (carry = 0; carry < RANK && (at[carry] += length[carry]) == to[carry]; carry++) at[carry] = from[carry];
  }
}

// As cells of a dense sweep. Fused steps also compute a margin, which shrinks to nothing.
INLINE float vitro_box_cost(const int* box) {
  const int spread[] = MAP_SPREAD;
  float cost = (float)(box[RANK] - box[0]) + spread[0] + ROW_START;
  for (int axis = 1; axis < RANK; axis++) cost *= (float)(box[RANK + axis] - box[axis]) + spread[axis];
  return cost;
}

// Gives its cost.
INLINE float vitro_list_box(global int* map, long number, const int* box) {
  const int extent[] = MAP_EXTENTS, halo[] = MAP_HALO;
  for (int axis = 0; axis < RANK; axis++) {
    map[EDGES + axis] |= box[axis] < halo[axis] || box[RANK + axis] > extent[axis] - halo[axis];
  }
  for (int i = 0; i < 2 * RANK && number < MOST_BOXES; i++) map[FIRST_BOX + number * 2 * RANK + i] = box[i];
  return vitro_box_cost(box);
}

// Takes a tile's awake rows out of the map, as a box.
INLINE void vitro_take_tile(global int* entry, long line, int column, int* box) {
  const int extent[] = MAP_EXTENTS, tile[] = MAP_TILE, grain[] = MAP_GRAIN;
  box[0] = column * tile[0];
  box[RANK] = box[0] + MIN(tile[0], extent[0] - box[0]);
  for (int axis = 1; axis < RANK; axis++) {
    const uint rows = entry[axis - 1];
    const int tiles = (extent[axis] - 1) / tile[axis] + 1, start = line % tiles * tile[axis];
    const int first = 31 - clz(rows & -rows), end = 32 - clz(rows);
    box[axis] = start + first * grain[axis];
    box[RANK + axis] = start + MIN(end * grain[axis], extent[axis] - start);
    entry[axis - 1] = 0;
    line /= tiles;
  }
}

// One work item empties the map into the list. Along a line, a tile joins the box before it if that costs less.
kernel void vitro_list(global int* map) {
  const int extent[] = MAP_EXTENTS;
  long boxes = 0;
  float cost = 0;
  for (int axis = 0; axis < RANK; axis++) map[EDGES + axis] = 0;
  for (long line = 0; line < MAP_LINES; line++) {
    if (!map[FIRST_LINE + line]) continue;
    map[FIRST_LINE + line] = 0;
    int box[2 * RANK] = {0};
    for (int column = 0; column < MAP_COLUMNS; column++) {
      global int* const entry = map + FIRST_TILE + (line * MAP_COLUMNS + column) * (RANK - 1);
      if (!*entry) continue;
      int own[2 * RANK], both[2 * RANK];
      vitro_take_tile(entry, line, column, own);
      for (int i = 0; i < 2 * RANK; i++) both[i] = i < RANK ? MIN(box[i], own[i]) : MAX(box[i], own[i]);
      const bool isOpen = box[RANK] > 0;
      const bool joins = isOpen && both[RANK] - both[0] <= WIDEST_BOX &&
                         vitro_box_cost(both) <= vitro_box_cost(box) + vitro_box_cost(own);
      if (isOpen && !joins) cost += vitro_list_box(map, boxes++, box);
      for (int i = 0; i < 2 * RANK; i++) box[i] = joins ? both[i] : own[i];
    }
    cost += vitro_list_box(map, boxes++, box);
  }
  for (int axis = 0; axis < RANK; axis++) {
    cost /= extent[axis];
    map[EDGES + axis] |= boxes > MOST_BOXES;
  }
  map[BOXES_LISTED] = boxes > MOST_BOXES ? -1 : boxes;
  map[LISTED_WORK] = boxes > MOST_BOXES ? ALL_WORK : (int)(MIN(cost, 1.0f) * ALL_WORK);
  map[STIRRED] = map[STIRRED + 1];
  map[STIRRED + 1] = 0;
}
