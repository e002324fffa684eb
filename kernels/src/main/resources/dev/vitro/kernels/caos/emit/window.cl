// A sequential section runs in a window: a copy of a block and of a margin around it, with the agents in records that
// are sorted by cell and then by identity. These kernels fill and empty it. Window.java describes its shape.

#define EACH_AXIS _Pragma("unroll") for (int axis = 0; axis < RANK; axis++)
// The part of so many things that a work item takes, of `items` that share them.
#define OWN_SHARE(count)                                  \
  const uint share = ((uint)(count) + items - 1) / items; \
  const int begin = MIN((long)get_global_id(0) * share, (long)(count)), end = MIN((long)begin + share, (long)(count))

// More agents than this on a cell are a crowd, which turn.cl keeps in a tree.
#define FEW 64

#if POCL_CPU
#define FETCH_ADD(place, value) __atomic_fetch_add(place, value, __ATOMIC_RELAXED)
#else
#define FETCH_ADD atomic_add
#endif

typedef struct {
  int from[RANK], to[RANK];
} vitro_box;

typedef struct {
  // Of the grid; the period is 0 along an axis that is not cyclic.
  int extent[RANK], period[RANK];
  // Where the window starts in the grid. All that follows is counted from there.
  int origin[RANK], length[RANK], pitch[RANK];
  // How far a footprint reaches, and the size of a CPU's tiles.
  int reach[RANK], tile[RANK];
  // The block; the part of it that no other window has; all that can affect it; all that may take its turn here.
  vitro_box own, inner, near, free;
  // After this struct come the footprint's offsets, each followed by its distance in cells.
  int cells, footprint;
} vitro_region;

typedef struct {
  int along[RANK];
} vitro_point;

// What a record starts with. A child has CHILD and its parent's identity. A removed agent has its cell's complement.
typedef struct {
  ulong identity;
  int next, cell;
} vitro_record;

#define CHILD 0x8000000000000000ul
#define RECORD_AT(records, stride, row) ((global vitro_record*)((records) + (long)(row) * (stride)))

// An agent in the tree of a crowd: the rows of its subtrees, and the size of the first. The first agent on the cell also has the
// root, or 0 until the tree is needed.
typedef struct {
  int left, right, before, root;
} vitro_node;

// A column of a kind's table, and where its value lies in a record; nowhere if that is negative.
typedef struct {
  int offset, bytes, place;
} vitro_column;

// After this struct come the columns other than these.
typedef struct {
  int stride, number, census, columns, identity;
  vitro_column position[RANK];
} vitro_kind;

INLINE int vitro_periodic(int position, int period) {
  return position + (position < 0 ? period : 0) - (position >= period ? period : 0);
}

INLINE vitro_point vitro_point_of(const vitro_region* w, int cell) {
  vitro_point point;
  uint rest = cell;
  EACH_AXIS {
    const uint further = axis + 1 < RANK ? rest / w->length[axis] : 0;
    point.along[axis] = rest - further * w->length[axis];
    rest = further;
  }
  return point;
}

INLINE int vitro_position(const vitro_region* w, vitro_point point, int axis) {
  return vitro_periodic(w->origin[axis] + point.along[axis], w->period[axis]);
}

INLINE bool vitro_holds(const vitro_box* box, vitro_point point) {
  bool holds = true;
  EACH_AXIS holds &= (point.along[axis] >= box->from[axis]) & (point.along[axis] < box->to[axis]);
  return holds;
}

// Whether it is no boundary cell.
INLINE bool vitro_is_in_grid(const vitro_region* w, vitro_point point) {
  bool is_inside = true;
  EACH_AXIS is_inside &= (uint)vitro_position(w, point, axis) < (uint)w->extent[axis];
  return is_inside;
}

// A cell's number in the whole grid.
INLINE long vitro_number_of(const vitro_region* w, vitro_point point) {
  long number = 0, weight = 1;
  EACH_AXIS {
    number += vitro_position(w, point, axis) * weight;
    weight *= w->extent[axis];
  }
  return number;
}

// The index of the cell at a position in the grid, or -1 if the window lacks it.
INLINE int vitro_cell_at(const vitro_region* w, vitro_point position) {
  uint cell = 0;
  bool is_inside = true;
  EACH_AXIS {
    const uint along = vitro_periodic(position.along[axis] - w->origin[axis], w->period[axis]);
    is_inside &= along < (uint)w->length[axis];
    cell += along * w->pitch[axis];
  }
  return is_inside ? cell : -1;
}

INLINE int vitro_cell_numbered(const vitro_region* w, ulong number) {
  vitro_point position;
  EACH_AXIS {
    position.along[axis] = number % w->extent[axis];
    number /= w->extent[axis];
  }
  return vitro_cell_at(w, position);
}

// Rows of `bytes` each, of which a work item copies a piece.
kernel void vitro_copy_rows(global const uchar* from, long from_start, long from_row, long from_slice, global uchar* to,
                            long to_start, long to_row, long to_slice, long bytes, int rows, int slices, int piece) {
  const long pieces = (bytes + piece - 1) / piece, item = get_global_id(0);
  const long done = item % pieces * piece, row = item / pieces % rows, slice = item / pieces / rows;
  if (slice >= slices) return;
  to += to_start + row * to_row + slice * to_slice + done;
  from += from_start + row * from_row + slice * from_slice + done;
  vitro_copy(to, from, MIN(bytes - done, (long)piece));
}

// The agents that enter a window are the `count` in its block's table, and then the guests from other blocks. A guest
// is a record that has its cell's number in the grid in place of `next` and `cell`.
#define ARRIVALS                                                                                                    \
  global const vitro_region *window, global const vitro_kind *layout, global const uchar *table, long room, int first, \
      global const long *census, global const uchar *guests, int guest_count, int items
#define READ_LAYOUTS              \
  const vitro_region w = *window; \
  const vitro_kind kind = *layout
#define READ_ARRIVALS \
  READ_LAYOUTS;       \
  const int count = vitro_counted(census, kind.census + CENSUS_COUNT), all = count + guest_count
#define TABLE_COLUMN(type, offset) ((global type*)(table + room * (offset)))
#define COLUMNS ((global const vitro_column*)(layout + 1))
#define GUEST(i) ((global const ulong*)(guests + (long)((i) - count) * kind.stride))
#define CELL_OF(i) \
  ((i) < count ? vitro_cell_of_row(&w, &kind, table, room, first + (i)) : vitro_cell_numbered(&w, GUEST(i)[1]))
#define IDENTITY_OF(i) ((i) < count ? TABLE_COLUMN(const ulong, kind.identity)[first + (i)] : GUEST(i)[0])

INLINE int vitro_cell_of_row(const vitro_region* w, const vitro_kind* kind, global const uchar* table, long room, int row) {
  vitro_point position;
  EACH_AXIS {
    const vitro_column column = kind->position[axis];
    position.along[axis] = column.bytes == 2   ? TABLE_COLUMN(const short, column.offset)[row]
                           : column.bytes == 4 ? TABLE_COLUMN(const int, column.offset)[row]
                                               : 0;
  }
  return vitro_cell_at(w, position);
}

INLINE void vitro_copy_value(global void* to, global const void* from, int bytes) {
  if (bytes == 4) *(global int*)to = *(global const int*)from;
  else if (bytes == 8) *(global long*)to = *(global const long*)from;
  else if (bytes == 1) *(global char*)to = *(global const char*)from;
  else *(global short*)to = *(global const short*)from;
}

INLINE void vitro_read_row(global vitro_record* record, global const vitro_kind* layout, const vitro_kind* kind,
                           global const uchar* table, long room, long row) {
  record->identity = TABLE_COLUMN(const ulong, kind->identity)[row];
  for (int i = 0; i < kind->columns; i++) {
    const vitro_column column = COLUMNS[i];
    if (column.place < 0) continue;
    vitro_copy_value((global uchar*)record + column.place, TABLE_COLUMN(const uchar, column.offset) + row * column.bytes, column.bytes);
  }
}

// Counts the agents that other windows need, and makes guests of as many as there is room for.
kernel void vitro_export(ARRIVALS, global uchar* exported, int most, global int* counters) {
  READ_ARRIVALS;
  OWN_SHARE(count);
  for (int i = begin; i < end; i++) {
    const vitro_point point = vitro_point_of(&w, CELL_OF(i));
    if (vitro_holds(&w.inner, point)) continue;
    const int number = FETCH_ADD(counters + COUNTER_READY, 1);
    if (number >= most) continue;
    global vitro_record* const guest = RECORD_AT(exported, kind.stride, number);
    vitro_read_row(guest, layout, &kind, table, room, first + i);
    ((global ulong*)guest)[1] = vitro_number_of(&w, point);
  }
}

// Counts the arrivals on each cell, and gives each a place among them. A crowd takes one atomic operation.
kernel void vitro_count_arrivals(ARRIVALS, global int* starts, global int* scratch) {
  READ_ARRIVALS;
  OWN_SHARE(all);
  int next = begin < end ? CELL_OF(begin) : 0;
  for (int i = begin; i < end;) {
    const int cell = next;
    int after = i + 1;
    while (after < end && (next = CELL_OF(after)) == cell) after++;
    int place = cell < 0 ? 0 : FETCH_ADD(starts + cell, after - i);
    do scratch[all + i] = place++;
    while (++i < after);
  }
}

// The same without atomic operations, for few cores: each reads every position, and counts for its share of the cells.
kernel void vitro_count_arrivals_by_cells(ARRIVALS, global int* starts, global int* scratch) {
  READ_ARRIVALS;
  OWN_SHARE(w.cells);
  for (int i = 0; i < all; i++) {
    const int cell = CELL_OF(i);
    if (cell >= begin && cell < end) scratch[all + i] = starts[cell]++;
  }
}

// Lists the arrivals by cell, once the counts have been scanned.
kernel void vitro_place_arrivals(ARRIVALS, global const int* starts, global int* scratch) {
  READ_ARRIVALS;
  OWN_SHARE(all);
  for (int i = begin; i < end; i++) {
    const int cell = CELL_OF(i);
    if (cell >= 0) scratch[starts[cell] + scratch[all + i]] = i;
  }
}

// Sorts each cell's arrivals by identity, and starts its list: its first row, and its length.
kernel void vitro_sort_arrivals(ARRIVALS, global const int* starts, global int* scratch, global int2* lists) {
  READ_ARRIVALS;
  OWN_SHARE(w.cells);
  for (int cell = begin; cell < end; cell++) {
    const int start = starts[cell], length = starts[cell + 1] - start;
    lists[cell] = (int2)(length > 0 ? start + 1 : 0, length);
    if (length < 2) continue;
    global int *from = scratch + start, *to = from + all;
    if (length <= 16) {
      for (int i = 1; i < length; i++) {
        const int arrival = from[i];
        const ulong identity = IDENTITY_OF(arrival);
        int j = i;
        for (; j > 0 && IDENTITY_OF(from[j - 1]) > identity; j--) from[j] = from[j - 1];
        from[j] = arrival;
      }
      continue;
    }
    // A crowd is mostly in order from the last time, so ascending runs are merged. The first, which is the longest, joins in last.
    int rest = 1;
    while (rest < length && IDENTITY_OF(from[rest - 1]) < IDENTITY_OF(from[rest])) rest++;
    for (int low = rest; low < length; low = low < length ? low : rest) {
      int middle = low + 1;
      while (middle < length && IDENTITY_OF(from[middle - 1]) < IDENTITY_OF(from[middle])) middle++;
      if (low == rest && middle == length) middle = rest, low = 0, rest = length;
      int high = MIN(middle + 1, length);
      while (high < length && IDENTITY_OF(from[high - 1]) < IDENTITY_OF(from[high])) high++;
      for (int a = low, b = middle, i = low; i < high; i++) {
        to[i] = b == high || (a < middle && IDENTITY_OF(from[a]) < IDENTITY_OF(from[b])) ? from[a++] : from[b++];
      }
      for (; low < high; low++) from[low] = to[low];
    }
  }
}

// Makes the records. Row 0 stands for nobody.
kernel void vitro_record_arrivals(ARRIVALS, global const int* starts, global const int* scratch, global uchar* records,
                                  global vitro_node* nodes, int has_trees, global int* counters) {
  READ_ARRIVALS;
  const int arrived = starts[w.cells];
  OWN_SHARE(arrived);
  if (get_global_id(0) == 0) {
    counters[COUNTER_END + kind.number] = arrived + 1;
    for (int word = 0; word < kind.stride / 8; word++) ((global ulong*)records)[word] = 0;
  }
  for (int place = begin; place < end; place++) {
    const int i = scratch[place], cell = CELL_OF(i);
    global vitro_record* const record = RECORD_AT(records, kind.stride, place + 1);
    if (i < count) vitro_read_row(record, layout, &kind, table, room, first + i);
    else for (int word = 0; word < kind.stride / 8; word++) ((global ulong*)record)[word] = GUEST(i)[word];
    record->next = place + 1 < starts[cell + 1] ? place + 2 : 0;
    record->cell = cell;
    if (has_trees && starts[cell + 1] - place > FEW) nodes[place + 1].root = 0;
  }
}

#define DEPARTURES                                                                                        \
  global const vitro_region *window, global const vitro_kind *layout, global const uchar *records, int rows, \
      int items, global int *counters, global int *tallies
#define OWN_RECORDS \
  READ_LAYOUTS;     \
  vitro_point point; \
  OWN_SHARE(counters[COUNTER_END + kind.number])
#define EACH_STAYING_RECORD                                                 \
  for (int row = MAX(begin, 1); row < end; row++)                           \
    if (RECORD_AT(records, kind.stride, row)->cell >= 0 &&                  \
        vitro_holds(&w.own, point = vitro_point_of(&w, RECORD_AT(records, kind.stride, row)->cell)))

// Counts, for each work item and in all, the living agents that end up in the block.
kernel void vitro_count_departures(DEPARTURES) {
  OWN_RECORDS;
  int kept = 0, children = 0;
  EACH_STAYING_RECORD {
    kept++;
    children += RECORD_AT(records, kind.stride, row)->identity >= CHILD;
  }
  if (get_global_id(0) < items) tallies[get_global_id(0)] = kept;
  if (kept > 0) FETCH_ADD(counters + COUNTER_KEPT + kind.number, kept);
  if (children > 0) FETCH_ADD(counters + COUNTER_CHILDREN + kind.number, children);
}

// Enters a kind's new number in the census or, if children found no room, voids the section.
INLINE void vitro_recount_kind(const vitro_kind* kind, int rows, global const int* counters, global long* census) {
  global long* const own = census + kind->census;
  if (counters[COUNTER_FULL]) {
    census[CENSUS_FULL] = 1;
    if (counters[COUNTER_END + kind->number] == rows) own[CENSUS_WANTED] = rows;
  } else if (!census[CENSUS_FULL]) {
    own[CENSUS_COUNT] = counters[COUNTER_KEPT + kind->number];
    own[CENSUS_BORN] = counters[COUNTER_CHILDREN + kind->number];
    own[CENSUS_FIRST_CHILD] = census[CENSUS_NEXT_IDENTITY];
    census[CENSUS_NEXT_IDENTITY] += own[CENSUS_BORN];
  }
}

// Stores them in the table, once the tallies have been scanned, unless all stay. The children come last, with their
// parents' complements.
kernel void vitro_store_departures(DEPARTURES, global uchar* table, long room, int first, global long* census, int all_stay) {
  OWN_RECORDS;
  if (begin == end) return;
  if (begin == 0 && !all_stay) vitro_recount_kind(&kind, rows, counters, census);
  long target = first + (all_stay ? MAX(begin - 1, 0) : tallies[get_global_id(0)]);
  EACH_STAYING_RECORD {
    global const vitro_record* const record = RECORD_AT(records, kind.stride, row);
    TABLE_COLUMN(ulong, kind.identity)[target] = record->identity >= CHILD ? ~(record->identity - CHILD) : record->identity;
    EACH_AXIS {
      const vitro_column column = kind.position[axis];
      if (column.bytes == 2) TABLE_COLUMN(short, column.offset)[target] = vitro_position(&w, point, axis);
      else if (column.bytes == 4) TABLE_COLUMN(int, column.offset)[target] = vitro_position(&w, point, axis);
    }
    for (int i = 0; i < kind.columns; i++) {
      const vitro_column column = COLUMNS[i];
      global const uchar* const value = column.place < 0 ? records : (global const uchar*)record + column.place;
      vitro_copy_value(TABLE_COLUMN(uchar, column.offset) + target * column.bytes, value, column.bytes);
    }
    target++;
  }
}
