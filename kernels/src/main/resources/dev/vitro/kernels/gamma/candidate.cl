// A driver and its match. While a long search is suspended, the arrays say where its loops stand.
typedef struct {
  int role, turn, overflowed, won, drives_again;
  int rows[SLOTS], starts[SLOTS], cells[SLOTS];
#if KEYED_PRODUCTS
  int targets[KEYED_PRODUCTS], buckets[KEYED_PRODUCTS];
#endif
} Candidate;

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
