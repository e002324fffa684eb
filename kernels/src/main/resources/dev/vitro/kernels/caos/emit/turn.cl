// What a turn does to the agents of a kind in a window. The flags are constants, so what is not needed folds away.
typedef struct {
  global uchar* records;
  // For each cell its first row and its number of agents.
  global int* lists;
  global vitro_node* nodes;
  // The number of empty cells, and then that in each stretch of the window.
  global int* vacancies;
  int stride;
  // Whether lists are kept, whether their lengths are, whether vacancies are, and whether no list ever changes.
  bool is_linked, is_counted, has_vacancies, is_fixed;
} vitro_agents;

#define RECORD(agents, row) RECORD_AT((agents).records, (agents).stride, row)
#define NODE(agents, row) (agents).nodes[row]
#define HEAD(agents, cell) (agents).lists[2 * (long)(cell)]
#define CROWD(agents, cell) (agents).lists[2 * (long)(cell) + 1]

INLINE global uchar* vitro_values(vitro_agents agents, int row) { return (global uchar*)RECORD(agents, row); }

// Children come last, by kind, parent and birth. `kinds` is the order of the two kinds.
INLINE int vitro_seniority(vitro_agents first, int a, vitro_agents second, int b, int kinds) {
  const ulong x = RECORD(first, a)->identity, y = RECORD(second, b)->identity;
  if (kinds != 0 && (x & y) >= CHILD) return kinds;
  return x != y ? (x > y) - (x < y) : (a > b) - (a < b);
}

// A turn may have removed the agents that followed the one that it is visiting.
INLINE int vitro_next_living(vitro_agents agents, int row) {
  do row = RECORD(agents, row)->next;
  while (!agents.is_fixed && RECORD(agents, row)->cell < 0);
  return row;
}

// A crowd's list has a search tree beside it, which finds an agent by its rank or its seniority in logarithmic time. A subtree
// that has grown lopsided is built again (Galperin and Rivest 1993).

// Makes a balanced tree of so many agents of a list, and gives its root.
static int vitro_balanced(vitro_agents agents, int row, int size) {
  int sizes[32], parents[32];
  for (int depth = 0;; row = RECORD(agents, row)->next) {
    for (; size > 0; size /= 2) sizes[depth] = size, parents[depth++] = 0;
    int made = 0;
    for (; depth > 0 && parents[depth - 1] != 0; made = parents[--depth]) NODE(agents, parents[depth - 1]).right = made;
    if (depth == 0) return made;
    NODE(agents, row).left = made;
    NODE(agents, row).before = sizes[depth - 1] / 2;
    parents[depth - 1] = row;
    size = (sizes[depth - 1] - 1) / 2;
  }
}

// Where a crowd's root is kept.
INLINE global int* vitro_root(vitro_agents agents, int cell) {
  global int* const root = &NODE(agents, HEAD(agents, cell)).root;
  if (*root == 0) *root = vitro_balanced(agents, HEAD(agents, cell), CROWD(agents, cell));
  return root;
}

INLINE global int* vitro_link_after(vitro_agents agents, int cell, int row) {
  return row != 0 ? &RECORD(agents, row)->next : &HEAD(agents, cell);
}

static int vitro_nth_in_crowd(vitro_agents agents, int cell, int skipped) {
  if (skipped >= CROWD(agents, cell)) return 0;
  int row = *vitro_root(agents, cell);
  for (vitro_node node = NODE(agents, row); skipped != node.before; node = NODE(agents, row)) {
    row = vitro_select(skipped < node.before, node.left, node.right);
    skipped -= vitro_select(skipped < node.before, 0, node.before + 1);
  }
  return row;
}

static void vitro_leave_crowd(vitro_agents agents, int row, int cell) {
  global int *const root = vitro_root(agents, cell), *link = root;
  int elder = 0;
  while (*link != row) {
    const int other = *link, is_before = vitro_seniority(agents, row, agents, other, 0) < 0;
    NODE(agents, other).before -= is_before;
    elder = vitro_select(is_before, elder, other);
    link = &NODE(agents, other).right - is_before;
  }
  if (NODE(agents, row).left == 0) {
    *link = NODE(agents, row).right;
  } else {
    // Its predecessor takes its place.
    global int* last = &NODE(agents, row).left;
    while (NODE(agents, *last).right != 0) last = &NODE(agents, *last).right;
    elder = *last;
    *last = NODE(agents, elder).left;
    NODE(agents, elder).left = NODE(agents, row).left;
    NODE(agents, elder).right = NODE(agents, row).right;
    NODE(agents, elder).before = NODE(agents, row).before - 1;
    *link = elder;
  }
  *vitro_link_after(agents, cell, elder) = RECORD(agents, row)->next;
  NODE(agents, HEAD(agents, cell)).root = *root;
}

static void vitro_enter_crowd(vitro_agents agents, int row, int cell) {
  global int *const root = vitro_root(agents, cell), *link = root;
  int elder = 0;
  for (int size = CROWD(agents, cell); size > 0;) {
    const int other = *link, before = NODE(agents, other).before;
    const int is_before = vitro_seniority(agents, row, agents, other, 0) < 0;
    const int side = vitro_select(is_before, before, size - before - 1);
    if (side > size - size / 8 + 8) {
      *link = vitro_balanced(agents, *vitro_link_after(agents, cell, elder), size);
      continue;
    }
    NODE(agents, other).before = before + is_before;
    elder = vitro_select(is_before, elder, other);
    link = &NODE(agents, other).right - is_before;
    size = side;
  }
  NODE(agents, row).left = NODE(agents, row).right = NODE(agents, row).before = 0;
  *link = row;
  link = vitro_link_after(agents, cell, elder);
  RECORD(agents, row)->next = *link;
  *link = row;
  NODE(agents, HEAD(agents, cell)).root = *root;
}

INLINE int vitro_nth_living(vitro_agents agents, int cell, int skipped) {
  int row = HEAD(agents, cell);
  if (agents.is_fixed) return skipped < CROWD(agents, cell) ? row + skipped : 0;
  if (CROWD(agents, cell) > FEW && skipped > 0) return vitro_nth_in_crowd(agents, cell, skipped);
  for (; skipped > 0; skipped--) row = RECORD(agents, row)->next;
  return row;
}

INLINE void vitro_recount(vitro_agents agents, int cell, int change) {
  if (!agents.is_counted) return;
  const int before = CROWD(agents, cell);
  CROWD(agents, cell) = before + change;
  if (agents.has_vacancies && (before == 0 || before + change == 0)) {
    agents.vacancies[0] -= change;
    agents.vacancies[1 + cell / VACANCY_STRETCH] -= change;
  }
}

INLINE void vitro_leave(vitro_agents agents, int row, int cell) {
  if (agents.is_linked && CROWD(agents, cell) > FEW) {
    vitro_leave_crowd(agents, row, cell);
  } else if (agents.is_linked) {
    global int* link = &HEAD(agents, cell);
    while (*link != row) link = &RECORD(agents, *link)->next;
    *link = RECORD(agents, row)->next;
  }
  vitro_recount(agents, cell, -1);
}

INLINE void vitro_enter(vitro_agents agents, int row, int cell) {
  RECORD(agents, row)->cell = cell;
  if (agents.is_linked && CROWD(agents, cell) > FEW) {
    vitro_enter_crowd(agents, row, cell);
  } else if (agents.is_linked) {
    global int* link = &HEAD(agents, cell);
    while (*link != 0 && vitro_seniority(agents, *link, agents, row, 0) < 0) link = &RECORD(agents, *link)->next;
    RECORD(agents, row)->next = *link;
    *link = row;
    if (CROWD(agents, cell) == FEW) NODE(agents, HEAD(agents, cell)).root = 0;
  }
  vitro_recount(agents, cell, 1);
}

INLINE void vitro_remove(vitro_agents agents, int row) {
  const int cell = RECORD(agents, row)->cell;
  if (cell < 0) return;
  vitro_leave(agents, row, cell);
  RECORD(agents, row)->cell = ~cell;
}

INLINE void vitro_move(vitro_agents agents, int row, int target, bool claims) {
  const int cell = RECORD(agents, row)->cell;
  if (cell < 0 || cell == target || (claims && CROWD(agents, target) > 0)) return;
  vitro_leave(agents, row, cell);
  vitro_enter(agents, row, target);
}

// The row of a new child, which links to its elder sibling; or 0 if there is no room, and the section must start again.
INLINE int vitro_bear(vitro_agents agents, global int* counters, int kind, int rows, ulong parent, int sibling) {
  const int row = FETCH_ADD(counters + COUNTER_END + kind, 1);
  if (row >= rows) {
    FETCH_ADD(counters + COUNTER_END + kind, -1);
    EXCHANGE(counters + COUNTER_FULL, 1);
    return 0;
  }
  RECORD(agents, row)->identity = CHILD | parent;
  RECORD(agents, row)->next = sibling;
  return row;
}

#if POCL_CPU
#define IS_FULL(counters) __atomic_load_n((counters) + COUNTER_FULL, __ATOMIC_RELAXED)
#else
#define IS_FULL(counters) atomic_or((counters) + COUNTER_FULL, 0)
#endif

// Puts a turn's children on its cell.
INLINE void vitro_admit(vitro_agents agents, int youngest, int cell) {
  while (youngest != 0) {
    const int sibling = RECORD(agents, youngest)->next;
    vitro_enter(agents, youngest, cell);
    youngest = sibling;
  }
}

INLINE bool vitro_is_vacant(const vitro_region* w, global const int* lists, int cell) {
  return lists[2 * (long)cell + 1] == 0 && vitro_is_in_grid(w, vitro_point_of(w, cell));
}

kernel void vitro_count_vacancies(global const vitro_region* window, global const int* lists, global int* vacancies) {
  const vitro_region w = *window;
  const int begin = get_global_id(0) * VACANCY_STRETCH, end = MIN(begin + VACANCY_STRETCH, w.cells);
  int empty = 0;
  for (int cell = begin; cell < end; cell++) empty += vitro_is_vacant(&w, lists, cell);
  if (empty == 0) return;
  vacancies[1 + get_global_id(0)] = empty;
  FETCH_ADD(vacancies, empty);
}

// `claim any`, as SequentialSection.java defines it. The window is the whole grid.
INLINE int vitro_any_vacancy(const vitro_region* w, vitro_agents agents, int home, ulong key, ulong drawer, uint timestep) {
  const uint empty = agents.vacancies[0];
  if (empty == 0) return home;
  uint cells = 1;
  EACH_AXIS cells *= w->extent[axis];
  for (int round = 1;; round++) {
    const ulong bits = vitro_bits(key, drawer, timestep, round) & ~1ul;
    const uint among = round <= CLAIM_TRIES ? cells : empty;
    int drawn = ((bits >> 32) * among + ((bits & 0xFFFFFFFFul) * among >> 32)) >> 32;
    if (round <= CLAIM_TRIES) {
      const int cell = vitro_cell_numbered(w, drawn);
      if (CROWD(agents, cell) == 0) return cell;
      continue;
    }
    int stretch = 0;
    while (drawn >= agents.vacancies[1 + stretch]) drawn -= agents.vacancies[1 + stretch++];
    int cell = stretch * VACANCY_STRETCH;
    while (!vitro_is_vacant(w, agents.lists, cell) || drawn-- > 0) cell++;
    return cell;
  }
}
