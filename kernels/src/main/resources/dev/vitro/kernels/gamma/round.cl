// A round fires many reactions at once. Each of a batch of drivers finds one match, and claims the terms it would
// consume by writing its priority on them with atomic_min. It wins if it holds them all, and no better priority has
// claimed a term it keeps. The winners could then have fired one at a time, in the order of their priorities.

// A product that adds to or improves a declared relation claims the bucket of its key instead of a row.
// The counters stay on the device. The work item that closes a round opens the next, so the host can queue many.

enum { NO_MATCH = -1, UNDECIDED = -2, NO_DRIVER = -3, DEFERRED = -4 };

// Distinct for distinct candidates, as each step can be undone.
INLINE uint priority_of(uint candidate, long seed) {
  uint x = (candidate + (uint)seed) * 0x9E3779B1u;
  x = (x ^ x >> 15) * 0x85EBCA6Bu;
  return x ^ x >> 13;
}

INLINE void open_candidate(const Table* t, global Candidate* c, int index, bool from_backlog) {
  const int row = driver_at(t, index, from_backlog);
  const int state = STATE(t)[row];
  c->role = !(state & (from_backlog ? WAITING : QUEUED)) ? NO_DRIVER : state & ALIVE ? UNDECIDED : NO_MATCH;
  c->turn = 0;
  c->rows[0] = row;
  for (int step = 1; step < SLOTS; step++) c->rows[step] = -1;
}

// A driver retires unless it found a match and outlives it.
INLINE void close_candidate(const Table* t, global Candidate* c, bool won, bool keeps_driver) {
  c->won = won;
  c->drives_again = c->role == DEFERRED || c->role >= 0 && (!won || keeps_driver);
  if (c->role == NO_DRIVER) return;
  global uchar* state = STATE(t) + c->rows[0];
  *state = c->drives_again ? *state & IMPROVED | ALIVE | QUEUED : *state & ALIVE;
}

INLINE bool is_matched(global const int* control) { return control[C_PHASE] == OPEN && control[C_SUSPENDED] == 0; }

// The winners are gone through twice: to count what each work item adds to each output (see ControlBlock.java), and,
// after a prefix sum of those counts, to write it. So timing cannot change the result.
typedef struct {
  int places[OUTPUTS];
  bool writing;
} Outputs;

// Once the counts are summed, what the first so many work items add to an output.
INLINE int added_by(global const int* counts, int items, int output, int first_items) {
  return counts[(long)output * items + first_items] - counts[(long)output * items];
}

#define TOTAL(output) added_by(counts, items, output, items)

INLINE bool has_room(const Store* s, global const int* counts, int items) {
  bool room = true;
  for (int t = 0; t < TABLES; t++) room &= TOTAL(ROW_OUTPUTS + t) <= s->table[t].capacity - s->table[t].rows;
  return room;
}

INLINE void open_outputs(Outputs* outputs, global const int* counts, int items, int item, bool writing) {
  outputs->writing = writing;
  for (int o = 0; o < OUTPUTS; o++) outputs->places[o] = writing ? added_by(counts, items, o, item) : 0;
}

INLINE void save_counts(const Outputs* outputs, global int* counts, int items, int item) {
  for (int o = 0; o < OUTPUTS; o++) counts[(long)o * items + item] = outputs->places[o];
}

INLINE int next_place(Outputs* outputs, int output) { return outputs->places[output]++; }

INLINE void output_driver(Outputs* outputs, const Table* t, int table, int row) {
  const int place = next_place(outputs, DRIVER_OUTPUTS + table);
  if (outputs->writing) RING(t)[(t->front + t->queued + place) & (t->capacity - 1)] = row;
}

// Counts what an open round has done. Says whether it was completed, and served its drivers well enough for another.
INLINE bool complete_round(Store* s, global int* control, global const int* counts, int items) {
  if (control[C_PHASE] != OPEN) return false;
  control[C_PHASE] = control[C_SUSPENDED] ? SEARCHING : has_room(s, counts, items) ? CLOSED : NO_ROOM;
  for (int table = 0; table < TABLES; table++) FIELDS_OF(control, table)[F_WANTED_ROWS] = TOTAL(ROW_OUTPUTS + table);
  if (control[C_PHASE] != CLOSED) return false;
  const int size = control[C_ROUND_SIZE];
  int fired = 0;
  for (int reaction = 0; reaction < ROW_OUTPUTS; reaction++) {
    control[FIRINGS + reaction] += TOTAL(reaction), fired += TOTAL(reaction);
  }
  bool tidy = true;
  for (int table = 0; table < TABLES; table++) {
    Table* t = s->table + table;
    global int* f = FIELDS_OF(control, table);
    const int taken = table == control[C_ROUND_TABLE] ? size : 0;
    if (control[C_FROM_BACKLOG]) f[F_BACKLOG_START] += taken;
    else t->front = (t->front + taken) & (t->capacity - 1), t->queued -= taken;
    t->rows += TOTAL(ROW_OUTPUTS + table), t->queued += TOTAL(DRIVER_OUTPUTS + table);
    t->live += TOTAL(ROW_OUTPUTS + table) - TOTAL(REMOVAL_OUTPUTS + table);
    f[F_ROWS] = t->rows, f[F_LIVE] = t->live, f[F_FRONT] = t->front, f[F_QUEUED] = t->queued;
    tidy &= TOTAL(REMOVAL_OUTPUTS + table) == 0 || dead_rows(t) <= t->live + MOST_DEAD_ROWS;
  }
  const int matches = MAX(fired, MIN(size, TOTAL(DRIVER_OUTPUTS + control[C_ROUND_TABLE])));
  control[C_ROUNDS]++, control[C_DRIVES] += size, control[C_MATCHES] += matches;
  return tidy && matches / FEWEST_DRIVERS <= fired && control[C_FIRST_FAULT] == INT_MAX;
}

// Opens a round on the longest queue, unless the host has cause to choose anew.
INLINE bool open_round(const Store* s, global int* control, int most_drivers, int allowed) {
  int longest = 0, queued = 0;
  for (int table = 0; table < TABLES; table++) {
    if (s->table[table].queued > queued) longest = table, queued = s->table[table].queued;
  }
  for (int reaction = 0; reaction < ROW_OUTPUTS; reaction++) allowed -= control[FIRINGS + reaction];
  if (queued <= FEWEST_DRIVERS / 4 || queued / 2 >= most_drivers || allowed <= 0) return false;
  if (control[C_PROBES] > LAUNCH_PROBES / 2) return false;
  control[C_PHASE] = OPEN, control[C_ROUND_TABLE] = longest, control[C_ROUND_SIZE] = MIN(queued, most_drivers);
  control[C_FROM_BACKLOG] = 0, control[C_BAR_LOW] = -1, control[C_BAR_HIGH] = INT_MAX;
  return true;
}

INLINE long bar_of(global const int* control) { return (ulong)control[C_BAR_HIGH] << 32 | (uint)control[C_BAR_LOW]; }

// Lets about so many of the open round's drivers search: the best, going by a sample of their ranks.
INLINE void set_bar(global int* control, const long* ranks, int samples, int drivers) {
  long bar = LONG_MAX;
  for (int i = 0; i < samples; i++) {
    long no_worse = 0;
    for (int j = 0; j < samples; j++) no_worse += ranks[j] <= ranks[i];
    if (no_worse * control[C_ROUND_SIZE] >= (long)drivers * samples) bar = MIN(bar, ranks[i]);
  }
  control[C_BAR_LOW] = bar, control[C_BAR_HIGH] = bar >> 32;
}
