// A table is a set of arrays with one entry a row. Rows are added at the end, and a dead one stays until a tidy.
// Every match that is possible holds a driver: a term that is QUEUED in the ring or WAITING in the backlog.

typedef struct {
  global uchar* memory;
  long pitch;
  int capacity, capacity_bits, count, live, linked, front, queued, cursor, fence, covered, levels, widened, waste, mark;
  int excused, scouted;
} Table;

typedef struct {
  Table table[TABLES];
  int fired[REACTIONS];
  int fuel;     // probes left; a search that has begun may overdraw it, down to `overdraft`
  int overdraft;
  int allowed;  // reactions left
  int allowed_before_drive;
  int status, detail, stopped_row, driver_state;
  ulong dice;
  global long* record;
} Store;

#define ARRAY(type, t, place) ((global type*)((t)->memory + (place) * (t)->pitch))
#define STATE(t) ARRAY(uchar, t, STATE_PLACE)
#define RING(t) ARRAY(int, t, RING_PLACE)
#define CLAIMS(t) ARRAY(uint, t, CLAIMS_PLACE)
#define UNCLAIMED 0xFFFFFFFFu
#define GOLDEN 0x9E3779B97F4A7C15ul

INLINE int summary_levels(int covered) {
  int levels = 0;
  while (covered > (levels == 0 ? 0 : (long)TILE << FAN_BITS * (levels - 1))) levels++;
  return levels;
}

INLINE Table empty_table(global uchar* memory, int capacity_bits) {
  Table t = {memory, (1L << capacity_bits) + PADDING, 1 << capacity_bits, capacity_bits};
  return t;
}

INLINE Table load_table(global uchar* bank, global const int* ledger, int table) {
  global const int* f = ledger + TABLE_FIELDS + table * FIELDS;
  Table t = empty_table(bank + (long)f[F_OFFSET] * PADDING, f[F_CAPACITY_BITS]);
  t.count = f[F_COUNT], t.live = f[F_LIVE], t.linked = f[F_LINKED], t.front = f[F_FRONT], t.queued = f[F_QUEUED];
  t.cursor = f[F_CURSOR], t.fence = f[F_FENCE], t.covered = f[F_COVERED], t.widened = f[F_WIDENED];
  t.waste = f[F_WASTE], t.mark = f[F_MARK], t.excused = f[F_EXCUSED], t.levels = summary_levels(t.covered);
  return t;
}

INLINE void save_table(const Table* t, global int* ledger, int table) {
  global int* f = ledger + TABLE_FIELDS + table * FIELDS;
  f[F_COUNT] = f[F_LINKED] = t->count, f[F_LIVE] = t->live, f[F_FRONT] = t->front, f[F_QUEUED] = t->queued;
  f[F_FENCE] = LEAST(t->fence, t->count), f[F_CURSOR] = LEAST(t->cursor, f[F_FENCE]);
  f[F_COVERED] = t->covered, f[F_WIDENED] = t->widened, f[F_WASTE] = t->waste;
}

// ---- Chance

INLINE ulong scramble(ulong x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9ul;
  x = (x ^ x >> 27) * 0x94D049BB133111EBul;
  return x ^ x >> 31;
}

INLINE int roll(Store* s, int sides) {
  s->dice = s->dice * 6364136223846793005ul + 1442695040888963407ul;
  return (s->dice >> 32) * sides >> 32;
}

// ---- Drivers

INLINE void enqueue(Table* t, int row) {
  RING(t)[(t->front + t->queued++) & (t->capacity - 1)] = row;
  STATE(t)[row] = ALIVE | QUEUED;
}

// `mild` is 0 unless the row has just been improved. Then it has the states, RELAXED among them, in which the row
// had no need to try the roles that an improved row is excused from.
INLINE void requeue(Table* t, int row, int mild) {
  const int state = STATE(t)[row];
  if (!(state & QUEUED)) enqueue(t, row);
  STATE(t)[row] = ALIVE | QUEUED | (state == ALIVE || state & mild ? mild & RELAXED : 0);
}

// Takes a driver and gives its state, which is 0 if there is none this time.
INLINE int next_driver(Table* t, bool from_backlog, int* row) {
  int state = 0;
  if (from_backlog && t->cursor < t->fence) {
    const int end = LEAST(t->fence, (t->cursor | 31) + 1);
    do state = STATE(t)[*row = t->cursor++]; while (!(state & WAITING) && t->cursor < end);
    if (!(state & WAITING)) return 0;
  } else if (t->queued > 0) {
    // Rows that died in the ring are passed over quickly, or it could fill faster than it empties.
    const int least = MOST(0, t->queued - 64);
    do {
      state = STATE(t)[*row = RING(t)[t->front]];
      STATE(t)[*row] = 0;
      t->front = (t->front + 1) & (t->capacity - 1);
    } while (--t->queued > least && !(state & ALIVE));
    // An empty ring starts again at its beginning, to stay in the cache.
    if (t->queued == 0) t->front = 0;
  } else {
    return 0;
  }
  STATE(t)[*row] = state & ALIVE;
  return state & ALIVE ? state : 0;
}

// Ends a slice in the middle of a drive. A search that was too long for it goes first in the next round.
INLINE bool stop(Store* s, Table* t, int row, int status, int detail) {
  s->status = status == PAUSED && s->allowed == s->allowed_before_drive ? TOO_LONG : status;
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

// How many of the next drivers to scout now. It is asked before each driver is taken.
INLINE int scouting_group(Table* t, bool from_backlog) {
  if (from_backlog) return t->cursor % 32 == 0 ? LEAST(32, LEAST(t->fence, t->count) - t->cursor) : 0;
  if (--t->scouted > 0 || t->queued < 3) return 0;
  return t->scouted = LEAST(32, t->queued);
}

// A load that nothing waits for. It measured quicker than a true prefetch.
#define TOUCH(address) (void)*(global const volatile uchar*)(address)

// ---- Tidying pays for itself: it is done once the probes wasted on a table have cost as much as it does.

// Drops the last row, which is dead, and a few more dead ones before it.
INLINE void trim(Table* t) {
  const int least = MOST(0, t->count - 8);
  do t->count--; while (t->count > least && !STATE(t)[t->count - 1]);
}

INLINE int holes(const Table* t) { return t->count - t->live; }
INLINE bool is_untidy(const Table* t) { return t->waste / 4 > t->count + 16; }

INLINE void charge(Store* s, Table* t, int probes, bool summarised) {
  long waste = t->waste + (long)probes * holes(t) / (t->count + 1);
  if (summarised && t->count >= 8 * TILE) waste += LEAST(probes, (t->count - t->covered) / 4 + t->widened);
  t->waste = LEAST(waste, INT_MAX);
  if (is_untidy(t) && s->status == BUSY) s->status = UNTIDY;
}

// Why a table has no room.
INLINE int crowding(Table* t) {
  if (holes(t) < t->capacity / 2) return FULL;
  t->waste = INT_MAX;
  return UNTIDY;
}

// ---- Hash indexes. A chain runs from the newest row to the oldest.

// Consecutive keys get consecutive buckets.
INLINE int bucket(const Table* t, ulong key) {
  return (key + ((key >> t->capacity_bits) * GOLDEN >> (64 - t->capacity_bits))) & (t->capacity - 1);
}

INLINE void link_row(global int* head, global int* next, int row) {
  next[row] = *head;
  *head = row;
}

INLINE void unlink_if_first(const Table* t, global int* head, global const int* next, int row) {
  if (*head != row) return;
  do row = next[row]; while (row >= 0 && !(STATE(t)[row] & ALIVE));
  *head = row;
}

// A random row near the head of a chain.
INLINE int wander(Store* s, global const int* next, int row) {
  if (row < 0 || next[row] < 0 || next[next[row]] < 0) return row;
  int chosen = row;
  for (int seen = 2; seen <= WANDER && (row = next[row]) >= 0; seen++) chosen = roll(s, seen) == 0 ? row : chosen;
  return chosen;
}

// The row after `row` in a walk from `start` to the chain's end, and then from its head back to `start`.
INLINE int around(global const int* head, global const int* next, int row, int start) {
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
  Scan scan = {row, start, row >= start ? t->count : start};
  return scan;
}

INLINE bool scanning(Scan* scan) {
  if (scan->row < scan->end) return true;
  if (scan->end <= scan->start || scan->start == 0) return false;
  scan->row = 0, scan->end = scan->start;
  return true;
}

// A random row, and most likely a live one.
INLINE int pick(Store* s, const Table* t) {
  if (t->count <= 2) return 0;
  int row = roll(s, t->count);
  for (int tries = 0; tries < 3 && !(STATE(t)[row] & ALIVE); tries++) row = roll(s, t->count);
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
  if (row >= t->covered) return -1;
  int level = 0;
  while (level + 1 < t->levels && (row & (run_length(level + 1) - 1)) == 0) level++;
  return level;
}

#define SUMMARY_FUNCTIONS(Bound, lowest, highest, widen, summarise, Cell)                                  \
  INLINE bool widen(const Table* t, global Bound* summary, int row, Bound x) {                             \
    int level = 0;                                                                                         \
    for (; level < t->levels; level++) {                                                                   \
      global Bound* node = summary + summary_node(t, level, row);                                          \
      if (node[0] <= x && x <= node[1]) break;                                                             \
      node[0] = LEAST(node[0], x), node[1] = MOST(node[1], x);                                             \
    }                                                                                                      \
    return level > 0;                                                                                      \
  }                                                                                                        \
  INLINE void summarise(const Table* t, global Bound* summary, global const Cell* cells, int level, int first) { \
    Bound least = highest, most = lowest;                                                                  \
    const long end = LEAST(first + run_length(level), t->covered);                                         \
    for (long row = first; row < end; row += level == 0 ? 1 : run_length(level - 1)) {                     \
      if (level > 0) {                                                                                     \
        global const Bound* child = summary + summary_node(t, level - 1, row);                             \
        least = LEAST(least, child[0]), most = MOST(most, child[1]);                                       \
      } else if (STATE(t)[row] & ALIVE) {                                                                  \
        least = LEAST(least, cells[row]), most = MOST(most, cells[row]);                                   \
      }                                                                                                    \
    }                                                                                                      \
    global Bound* node = summary + summary_node(t, level, first);                                          \
    node[0] = least, node[1] = most;                                                                       \
  }
SUMMARY_FUNCTIONS(long, LONG_MIN, LONG_MAX, widen_int, summarise_int, int)
SUMMARY_FUNCTIONS(long, LONG_MIN, LONG_MAX, widen_long, summarise_long, long)
#if USES_DOUBLE
SUMMARY_FUNCTIONS(double, -DBL_MAX, DBL_MAX, widen_double, summarise_double, double)
#endif

// ---- Tiles in vectors. Some CPU drivers make a call of every built-in function, so these use none.

#if defined(POCL_DEVICE_ADDRESS_BITS)
#define LANES(type, x) __builtin_convertvector(x, type)
#else
#define LANES(type, x) convert_##type(x)
#endif

typedef int16 int_tile __attribute__((aligned(16)));
typedef long16 long_tile __attribute__((aligned(16)));
#if USES_DOUBLE
typedef double16 double_tile __attribute__((aligned(16)));
#endif

#define ANY_LANE(mask) any_of(((mask).lo | (mask).hi).lo | ((mask).lo | (mask).hi).hi)
INLINE bool any_of(int4 lanes) { return (as_long2(lanes).x | as_long2(lanes).y) != 0; }
