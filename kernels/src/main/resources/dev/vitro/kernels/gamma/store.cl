// A table is a set of arrays with one entry a row. Rows are added at the end, and a dead one stays until a rebuild.
// Every match that is possible holds a driver: a term that is QUEUED in the ring or WAITING in the backlog.

// ControlBlock.java explains the fields.
typedef struct {
  global uchar* memory;
  long pitch;
  int capacity, capacity_bits, rows, live, indexed, front, queued, due, backlog_start, backlog_end;
  int summarised, levels, widened, wasted_probes, bulk_state, delegated_roles, prefetched;
} Table;

// One work item's view of the tables, and its own counters.
typedef struct {
  Table table[TABLES];
  int fired[REACTIONS], probes[REACTIONS];
  int probes_left, probe_floor;  // a search that has begun goes on below 0, down to the floor
  int reactions_left, reactions_left_before_drive;
  int drives, queue_turns, status, detail, stopped_row, driver_state;
  bool writing;  // in the second pass over the matches of a @once rule
  ulong random;
  global long* record;
} Store;

#if MAKES_CALLS
#define CALLABLE static __attribute__((noinline))
#else
#define CALLABLE INLINE
#endif

#define ARRAY(type, t, place) ((global type*)((t)->memory + (place) * (t)->pitch))
#define STATE(t) ARRAY(uchar, t, STATE_PLACE)
#define RING(t) ARRAY(int, t, RING_PLACE)
#define CLAIMS(t) ARRAY(uint, t, CLAIMS_PLACE)
#define UNCLAIMED 0xFFFFFFFFu
#define GOLDEN 0x9E3779B97F4A7C15ul

INLINE int summary_levels(int rows) {
  int levels = 0;
  while (rows > (levels == 0 ? 0 : (long)TILE << FAN_BITS * (levels - 1))) levels++;
  return levels;
}

INLINE Table empty_table(global uchar* memory, int capacity_bits) {
  Table t = {memory, (1L << capacity_bits) + PADDING, 1 << capacity_bits, capacity_bits};
  return t;
}

#define FIELDS_OF(control, table) ((control) + TABLE_FIELDS + (table) * FIELDS)

CALLABLE Table load_table(global uchar* buffer, global const int* control, int table) {
  global const int* f = FIELDS_OF(control, table);
  Table t = empty_table(buffer + (long)f[F_OFFSET] * PADDING, f[F_CAPACITY_BITS]);
  t.rows = f[F_ROWS], t.live = f[F_LIVE], t.indexed = f[F_INDEXED], t.front = f[F_FRONT], t.queued = f[F_QUEUED];
  t.backlog_start = f[F_BACKLOG_START], t.backlog_end = f[F_BACKLOG_END], t.due = MIN(f[F_DUE], t.queued);
  t.summarised = f[F_SUMMARISED], t.widened = f[F_WIDENED], t.levels = summary_levels(t.summarised);
  t.wasted_probes = f[F_WASTED_PROBES], t.bulk_state = f[F_BULK_STATE], t.delegated_roles = f[F_DELEGATED_ROLES];
  return t;
}

CALLABLE void save_table(const Table* t, global int* control, int table) {
  global int* f = FIELDS_OF(control, table);
  f[F_ROWS] = f[F_INDEXED] = t->rows, f[F_LIVE] = t->live, f[F_FRONT] = t->front, f[F_QUEUED] = t->queued;
  f[F_BACKLOG_END] = MIN(t->backlog_end, t->rows), f[F_BACKLOG_START] = MIN(t->backlog_start, f[F_BACKLOG_END]);
  f[F_SUMMARISED] = t->summarised, f[F_WIDENED] = t->widened, f[F_WASTED_PROBES] = t->wasted_probes;
  f[F_DUE] = t->due;
}

// Completes a row that was written after the last. The host counts such rows, and has them indexed.
INLINE void add_in_bulk(Table* t) { STATE(t)[t->rows++] = t->bulk_state; }

// ---- Random numbers

INLINE ulong scramble(ulong x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9ul;
  x = (x ^ x >> 27) * 0x94D049BB133111EBul;
  return x ^ x >> 31;
}

INLINE int random_below(Store* s, int sides) {
  s->random = s->random * 6364136223846793005ul + 1442695040888963407ul;
  return (s->random >> 32) * sides >> 32;
}

// ---- Drivers

INLINE void enqueue(Table* t, int row) {
  RING(t)[(t->front + t->queued++) & (t->capacity - 1)] = row;
  STATE(t)[row] = ALIVE | QUEUED;
}

// `skipping` is 0 unless the row has just been improved. Then it has the states, IMPROVED among them, in which the row
// had no need to try the roles that an improved row skips.
INLINE int requeued(int state, int skipping) {
  return ALIVE | QUEUED | (state == ALIVE || state & skipping ? skipping & IMPROVED : 0);
}

INLINE void requeue(Table* t, int row, int skipping) {
  const int state = STATE(t)[row];
  if (!(state & QUEUED)) enqueue(t, row);
  STATE(t)[row] = requeued(state, skipping);
}

// The same, but a row in the backlog keeps its turn.
INLINE void requeue_unless_waiting(Table* t, int row, int skipping) {
  if (STATE(t)[row] & WAITING) STATE(t)[row] &= ALIVE | WAITING | skipping;
  else requeue(t, row, skipping);
}

INLINE bool is_driver(const Table* t, long row) { return STATE(t)[row] & ALIVE && STATE(t)[row] != ALIVE; }
INLINE bool has_backlog(const Table* t) { return t->backlog_start < t->backlog_end; }

// The row that comes so many places after the next driver.
INLINE int driver_at(const Table* t, int index, bool from_backlog) {
  return from_backlog ? t->backlog_start + index : RING(t)[(t->front + index) & (t->capacity - 1)];
}

// Queued drivers go first. Once they have had `most_turns` in a row, the backlog gets every other turn.
INLINE bool is_backlogs_turn(Store* s, bool any_queued, int most_turns) {
  s->queue_turns = any_queued ? s->queue_turns + 1 : 0;
  return !any_queued || s->queue_turns > most_turns && s->queue_turns % 2;
}

// Moves the driver at this place in the ring to the end of those that are due, if it is good enough.
INLINE void make_due(Table* t, int index, bool good) {
  if (!good) return;
  global int* from = RING(t) + ((t->front + index) & (t->capacity - 1));
  global int* to = RING(t) + ((t->front + t->due++) & (t->capacity - 1));
  const int row = *from;
  *from = *to, *to = row, t->prefetched = 0;
}

// Passes over a few rows of the backlog that are not waiting, and says whether it now starts with one that is.
INLINE bool finds_waiting(Table* t) {
  for (int tries = 0; tries < 32 && has_backlog(t); tries++, t->backlog_start++) {
    if (STATE(t)[t->backlog_start] & WAITING) return true;
  }
  return false;
}

// For when the ring is about to be emptied into the backlog. Says whether the row is a driver.
INLINE bool unqueue(const Table* t, int row) {
  if (STATE(t)[row] & QUEUED) STATE(t)[row] = STATE(t)[row] & ALIVE ? ALIVE | WAITING : 0;
  return is_driver(t, row);
}

// Takes a driver and gives its state, which is 0 if there is none this time.
CALLABLE int next_driver(Table* t, bool from_backlog, int* row) {
  int state = 0;
  if (from_backlog && has_backlog(t)) {
    const int end = MIN(t->backlog_end, (t->backlog_start | 31) + 1);
    do state = STATE(t)[*row = t->backlog_start++]; while (!(state & WAITING) && t->backlog_start < end);
    if (!(state & WAITING)) return 0;
  } else if (t->queued > 0) {
    // Rows that died in the ring are passed over quickly, or it could fill faster than it empties.
    const int least = MAX(0, t->queued - 64);
    do {
      state = STATE(t)[*row = RING(t)[t->front]];
      STATE(t)[*row] = 0;
      t->front = (t->front + 1) & (t->capacity - 1), t->due -= t->due > 0;
    } while (--t->queued > least && !(state & ALIVE));
    // An empty ring starts again at its beginning, to stay in the cache.
    if (t->queued == 0) t->front = 0;
  } else {
    return 0;
  }
  STATE(t)[*row] = state & ALIVE;
  return state & ALIVE ? state : 0;
}

INLINE void begin_drive(Store* s, int state) {
  s->drives++, s->reactions_left_before_drive = s->reactions_left, s->driver_state = state;
}

// These two go around a search, and charge its probes to its reaction.
INLINE void begin_search(Store* s, int reaction) { s->probes[reaction] += s->probes_left; }
INLINE bool end_search(Store* s, int reaction, bool found) {
  s->probes[reaction] -= s->probes_left;
  return found;
}

// Ends a slice in the middle of a drive. A search that was too long for it goes first in the next round.
CALLABLE bool stop(Store* s, Table* t, int row, int status, int detail) {
  s->status = status == PAUSED && s->reactions_left == s->reactions_left_before_drive ? TOO_LONG : status;
  s->detail = detail, s->stopped_row = row;
  if (s->status == TOO_LONG) {
    t->front = (t->front - 1) & (t->capacity - 1), t->queued++;
    RING(t)[t->front] = row;
    STATE(t)[row] = ALIVE | QUEUED;
  } else {
    requeue(t, row, 0);
  }
  return true;
}

INLINE void save_slice(const Store* s, global int* control, int probes) {
  control[C_STATUS] = s->status, control[C_DETAIL] = s->detail, control[C_QUEUE_TURNS] = s->queue_turns;
  control[C_PROBES] = probes - s->probes_left, control[C_DRIVES] = s->drives;
  control[C_LAST_DRIVE_REACTIONS] = s->reactions_left_before_drive - s->reactions_left;
  control[C_STOPPED_ROW] = s->stopped_row, control[C_STOPPED_STATE] = s->driver_state;
}

// For how many of the next drivers to prefetch now. It is asked before each driver is taken.
INLINE int prefetch_group(Table* t, bool from_backlog) {
  if (from_backlog) {
    return t->backlog_start % 32 == 0 ? MIN(32, MIN(t->backlog_end, t->rows) - t->backlog_start) : 0;
  }
  if (--t->prefetched > 0 || t->queued < 3) return 0;
  return t->prefetched = MIN(32, t->due > 0 ? MIN(t->due, t->queued) : t->queued);
}

// A load that nothing waits for. It measured quicker than a true prefetch.
#define PREFETCH(address) (void)*(global const volatile uchar*)(address)

// ---- A rebuild drops dead rows and tightens the summaries. It is done once wasted probes have cost as much.

// Drops the last row, which is dead, and a few more dead ones before it.
INLINE void trim(Table* t) {
  const int least = MAX(0, t->rows - 8);
  do t->rows--; while (t->rows > least && !STATE(t)[t->rows - 1]);
}

INLINE int dead_rows(const Table* t) { return t->rows - t->live; }
INLINE bool needs_rebuild(const Table* t) { return t->wasted_probes / 4 > t->rows + 16; }

// Estimates how many of a drive's probes a rebuild would have saved. A short drive is not worth the arithmetic.
INLINE void count_waste(Store* s, Table* t, int probes, bool summarised) {
  if (probes <= 8) return;
  long waste = t->wasted_probes + (long)probes * dead_rows(t) / (t->rows + 1);
  if (summarised && t->rows >= 8 * TILE) waste += MIN(probes, (t->rows - t->summarised) / 4 + t->widened);
  t->wasted_probes = MIN(waste, INT_MAX);
  if (needs_rebuild(t) && s->status == BUSY) s->status = NEEDS_REBUILD;
}

// Why a table has no room.
INLINE int why_no_room(Table* t) {
  if (dead_rows(t) < t->capacity / 2) return FULL;
  t->wasted_probes = INT_MAX;
  return NEEDS_REBUILD;
}

// The live rows so far, and those of them that lie before the two ends of the backlog.
typedef struct { int kept, before_start, before_end; } Compaction;

// Whether the row is live. If so, its state has moved to the row `kept`, and its values must follow.
INLINE bool survives(const Table* t, int row, Compaction* c) {
  const int state = STATE(t)[row];
  // The claims are borrowed, to renumber the ring.
  if (state & QUEUED) CLAIMS(t)[row] = state & ALIVE ? c->kept : UNCLAIMED;
  if (!(state & ALIVE)) return false;
  STATE(t)[c->kept] = state;
  c->before_start += row < t->backlog_start, c->before_end += row < t->backlog_end;
  return true;
}

CALLABLE void end_compaction(Table* t, const Compaction* c) {
  int queued = 0;
  for (int i = 0; i < t->queued; i++) {
    const int row = driver_at(t, i, false);
    if (CLAIMS(t)[row] != UNCLAIMED) RING(t)[(t->front + queued++) & (t->capacity - 1)] = CLAIMS(t)[row];
    CLAIMS(t)[row] = UNCLAIMED;
  }
  t->rows = c->kept, t->backlog_start = c->before_start, t->backlog_end = c->before_end, t->queued = queued;
}

// ---- Hash indexes. A chain runs from the newest row to the oldest.

// Consecutive keys get consecutive buckets.
INLINE int bucket(const Table* t, ulong key) {
  return (key + ((key >> t->capacity_bits) * GOLDEN >> (64 - t->capacity_bits))) & (t->capacity - 1);
}

// What a product of a declared relation does, unless it takes the place of a row.
enum { ADDS = -1, IS_HELD = -2 };

INLINE void link_row(global int* head, global int* next, int row) {
  next[row] = *head;
  *head = row;
}

INLINE void unlink_if_first(const Table* t, global int* head, global const int* next, int row) {
  if (*head != row) return;
  do row = next[row]; while (row >= 0 && !(STATE(t)[row] & ALIVE));
  *head = row;
}

// If the row is dead, so that the dead rows of a busy key are passed only once.
INLINE void unlink_dead_after(const Table* t, global int* next, int row) {
  if (STATE(t)[row] & ALIVE) return;
  while (next[row] >= 0 && !(STATE(t)[next[row]] & ALIVE)) next[row] = next[next[row]];
}

// A random row near the head of a chain.
CALLABLE int random_in_chain(Store* s, global const int* next, int row) {
  if (row < 0 || next[row] < 0 || next[next[row]] < 0) return row;
  int chosen = row;
  for (int seen = 2; seen <= CHAIN_SAMPLE && (row = next[row]) >= 0; seen++) {
    chosen = random_below(s, seen) == 0 ? row : chosen;
  }
  return chosen;
}

// The row after `row` in a walk from `start` to the chain's end, and then from its head back to `start`.
INLINE int next_around_chain(global const int* head, global const int* next, int row, int start) {
  int after = next[row];
  if (row <= start) {
    if (after >= 0) return after;
    after = *head;
  }
  return after > start ? after : -1;
}

// ---- Scans go from `start` to the last row, and then from the first row back to `start`.

typedef struct { int row, start, end; } Scan;

INLINE Scan scan_at(const Table* t, int row, int start) {
  Scan scan = {row, start, row >= start ? t->rows : start};
  return scan;
}

INLINE bool scanning(Scan* scan) {
  if (scan->row < scan->end) return true;
  if (scan->end <= scan->start || scan->start == 0) return false;
  scan->row = 0, scan->end = scan->start;
  return true;
}

// A random row, and most likely a live one.
CALLABLE int random_row(Store* s, const Table* t) {
  if (t->rows <= 2) return 0;
  int row = random_below(s, t->rows);
  for (int tries = 0; tries < 3 && !(STATE(t)[row] & ALIVE); tries++) row = random_below(s, t->rows);
  return row;
}

INLINE bool is_dead_tile(const Table* t, int row) {
  global const ulong* states = (global const ulong*)(STATE(t) + row);
  return ((states[0] | states[1]) & ALIVE * 0x0101010101010101ul) == 0;
}

// ---- Summaries: a tree of the least and the greatest live value in runs of rows. A leaf is one tile.

INLINE long run_length(int level) { return (long)TILE << FAN_BITS * level; }

INLINE int summary_node(const Table* t, int level, int row) {
  return 2 * (t->capacity / 8 - (t->capacity / 8 >> level) + (row / TILE >> FAN_BITS * level));
}

// The highest level at which a run starts at this row; -1 if the row is in no run.
INLINE int top_level(const Table* t, int row) {
  if (row >= t->summarised) return -1;
  int level = 0;
  while (level + 1 < t->levels && (row & (run_length(level + 1) - 1)) == 0) level++;
  return level;
}

#define SUMMARY_FUNCTIONS(Bound, lowest, highest, widen, summarise, Cell)                                         \
  INLINE bool widen(const Table* t, global Bound* summary, int row, Bound x) {                                    \
    int level = 0;                                                                                                \
    for (; level < t->levels; level++) {                                                                          \
      global Bound* node = summary + summary_node(t, level, row);                                                 \
      if (node[0] <= x && x <= node[1]) break;                                                                    \
      node[0] = MIN(node[0], x), node[1] = MAX(node[1], x);                                                       \
    }                                                                                                             \
    return level > 0;                                                                                             \
  }                                                                                                               \
  INLINE void summarise(const Table* t, global Bound* summary, global const Cell* cells, int level, int first) {  \
    Bound least = highest, most = lowest;                                                                         \
    const long end = MIN(first + run_length(level), t->summarised);                                               \
    for (long row = first; row < end; row += level == 0 ? 1 : run_length(level - 1)) {                            \
      if (level > 0) {                                                                                            \
        global const Bound* child = summary + summary_node(t, level - 1, row);                                    \
        least = MIN(least, child[0]), most = MAX(most, child[1]);                                                 \
      } else if (STATE(t)[row] & ALIVE) {                                                                         \
        least = MIN(least, cells[row]), most = MAX(most, cells[row]);                                             \
      }                                                                                                           \
    }                                                                                                             \
    global Bound* node = summary + summary_node(t, level, first);                                                 \
    node[0] = least, node[1] = most;                                                                              \
  }
SUMMARY_FUNCTIONS(long, LONG_MIN, LONG_MAX, widen_int, summarise_int, int)
SUMMARY_FUNCTIONS(long, LONG_MIN, LONG_MAX, widen_long, summarise_long, long)
#if USES_DOUBLE
SUMMARY_FUNCTIONS(double, -DBL_MAX, DBL_MAX, widen_double, summarise_double, double)
#endif

// ---- Tiles in vectors. Some CPU drivers make a call of every built-in function, so this uses none.

#define ANY_LANE(mask) any_of(((mask).lo | (mask).hi).lo | ((mask).lo | (mask).hi).hi)
INLINE bool any_of(int4 lanes) { return (as_long2(lanes).x | as_long2(lanes).y) != 0; }
