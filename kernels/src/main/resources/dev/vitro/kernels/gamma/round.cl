// A round fires many reactions at once. Each of a batch of drivers finds one match, and claims the terms it would
// consume by writing its priority on them with atomic_min. It wins if it holds them all, and no better priority has
// claimed a term it keeps. The winners could then have fired one at a time, in the order of their priorities.

enum { NO_MATCH = -1, UNDECIDED = -2, NO_DRIVER = -3 };

// A driver and its match. While a long search is suspended, the arrays say where its loops stand.
typedef struct {
  int role, turn, overflowed, won, drives_again;
  int rows[SLOTS], starts[SLOTS], cells[SLOTS];
} Candidate;

// Distinct for distinct candidates, as each step can be undone.
INLINE uint priority_of(uint candidate, long seed) {
  uint x = (candidate + (uint)seed) * 0x9E3779B1u;
  x = (x ^ x >> 15) * 0x85EBCA6Bu;
  return x ^ x >> 13;
}

// Where a loop stood, or -1 if it starts afresh.
INLINE int resumed(global Candidate* c, int step) {
  const int row = c->rows[step];
  c->rows[step] = -1;
  return row;
}

// The same for the loop over cells around that loop, which asks first.
INLINE int resumed_cell(global const Candidate* c, int step, int fresh) {
  return c->rows[step] >= 0 ? c->cells[step] : fresh;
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
  c->drives_again = c->role >= 0 && (!won || keeps_driver);
  if (c->role != NO_DRIVER) STATE(t)[c->rows[0]] = STATE(t)[c->rows[0]] & ALIVE | (c->drives_again ? QUEUED : 0);
}

// The winners are gone through twice: to count what each work item adds to each output (a reaction's firings, a table's
// rows or its ring), and, after a prefix sum of those counts, to write it. So timing cannot change the result.
typedef struct {
  global int* counts;
  global const int* starts;
  int items;
  bool writing;
} Outputs;

INLINE int next_place(const Outputs* outputs, int output) {
  const int place = outputs->counts[(long)output * outputs->items]++;
  return outputs->writing ? place - outputs->starts[output] : place;
}

INLINE void output_driver(const Outputs* outputs, const Table* t, int table, int row) {
  const int place = next_place(outputs, DRIVER_OUTPUTS + table);
  if (outputs->writing) RING(t)[(t->front + t->queued + place) & (t->capacity - 1)] = row;
}

INLINE void output_starts_item(int output, global const int* counts, int items, int count, global int* starts) {
  if (output < count) starts[output] = counts[(long)output * items];
}
