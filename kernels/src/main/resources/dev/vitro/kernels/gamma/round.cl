// A round fires many reactions at once. Each of a batch of drivers finds one match, and claims the terms it would
// consume by writing its priority on them with atomic_min. It wins if it holds them all, and no better priority has
// claimed a term it keeps. The winners could then have fired one at a time, in the order of their priorities.

enum { NO_MATCH = -1, UNDECIDED = -2, NO_DRIVER = -3 };

// A driver and its match. While a long search is put off, `rows` and `starts` say where its loops stand.
typedef struct {
  int role, turn, overflowed, won, drives_again;
  int rows[SLOTS], starts[SLOTS];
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


INLINE void open_candidate(const Table* t, global Candidate* c, int index, bool from_backlog) {
  const int row = from_backlog ? t->cursor + index : RING(t)[(t->front + index) & (t->capacity - 1)];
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

// The winners are gone through twice: to count what each work item adds to each stream, and, after a prefix sum of
// those counts, to write it. So the result does not depend on how the work items are timed.
typedef struct {
  global int* counts;
  global const int* starts;
  int items;
  bool writing;
} Tally;

INLINE int take(const Tally* tally, int stream) {
  const int place = tally->counts[(long)stream * tally->items]++;
  return tally->writing ? place - tally->starts[stream] : place;
}

INLINE void tally_driver(const Tally* tally, const Table* t, int table, int row) {
  const int place = take(tally, DRIVER_STREAMS + table);
  if (tally->writing) RING(t)[(t->front + t->queued + place) & (t->capacity - 1)] = row;
}

kernel void stream_starts(global const int* counts, int items, int streams, global int* starts) {
  const int stream = get_global_id(0);
  if (stream <= streams) starts[stream] = counts[(long)stream * items];
}
