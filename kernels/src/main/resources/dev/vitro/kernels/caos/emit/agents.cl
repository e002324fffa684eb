// On PoCL, the compiler's own built-ins take the place of calls into the OpenCL library.
#if POCL_CPU
#define PREFETCH_NEAR(element) __builtin_prefetch((const void*)(size_t)&(element))
#define EXCHANGE(place, value) __atomic_exchange_n(place, (int)(value), __ATOMIC_RELAXED)
#define INCREMENT(place) __atomic_fetch_add(place, 1, __ATOMIC_RELAXED)
#define ADD_TO(place, value) __atomic_fetch_add(place, value, __ATOMIC_RELAXED)
#define SET_BITS(place, bits) __atomic_fetch_or(place, bits, __ATOMIC_RELAXED)
#else
#define PREFETCH_NEAR(element)
#define EXCHANGE(place, value) atomic_xchg(place, (int)(value))
#define INCREMENT(place) atomic_inc(place)
#define ADD_TO atomic_add
#define SET_BITS atomic_or
#endif

INLINE int vitro_counted(global const long* census, int counted) { return census[CENSUS_FULL] ? 0 : census[counted]; }

// Changes one bit of a plane, whose word other work items may be changing too.
INLINE void vitro_set_bit(global uint* plane, long cell, uint value) {
  if (vitro_bit(plane, cell) == value) return;
  if (value) SET_BITS(plane + (cell >> 5), 1u << (cell & 31));
  else atomic_and(plane + (cell >> 5), ~(1u << (cell & 31)));
}

// A GPU has a work item for each agent, so their tallies are scanned between launches. A CPU's few add them up.
#if SCANS_TALLIES
#define TALLIES_BEFORE(tallies, item) (long)((uint)(tallies)[item] - (uint)(tallies)[0])
#define OWN_TALLY(tallies, item) TALLIES_BEFORE((tallies) + (item), 1)

// Adds up the work items' tallies in units of 64, and flags a sum that no table could hold. Below that, the prefix sums
// of 2^24 items are exact.
INLINE void vitro_bound_tally(global long* bound, long tally) {
  const uint units = MIN(tally >> 6, 1 << 24);
  if (units > 0 && atomic_add((global uint*)bound, units) + units >= 1 << 24) atomic_or((global uint*)bound + 1, 1);
}

INLINE long vitro_bounded_sum(global const long* bound, long sum) { return ((global const uint*)bound)[1] ? INT_MAX : sum; }
#else
INLINE long vitro_tallies_before(global const int* tallies, long item) {
  long sum = 0;
  while (item > 0) sum += tallies[--item];
  return sum;
}
#define TALLIES_BEFORE vitro_tallies_before
#define OWN_TALLY(tallies, item) (tallies)[item]
#endif

INLINE int vitro_swap(global int* place, int value) {
  const int old = *place;
  *place = value;
  return old;
}

INLINE int vitro_select(int truth, int then, int otherwise) { return otherwise ^ ((then ^ otherwise) & -truth); }

INLINE int vitro_wrapped(int position, int extent) {
  return (uint)position < (uint)extent ? position : (position % extent + extent) % extent;
}

INLINE int vitro_order(long a, long b) { return (a > b) - (a < b); }

// The agents on a cell are linked twice, by rows, and 0 ends a list: in order of identity, and back to the first that
// arrived.
#define NEXT(links, row) (links)[2 * (long)(row)]
#define EARLIER(links, row) (links)[2 * (long)(row) + 1]

// Puts a row into the ring of the one that it links to, or else into a ring of its own.
INLINE void vitro_join_ring(global int* links, int row) {
  const int other = NEXT(links, row);
  if (other == 0) {
    NEXT(links, row) = row;
  } else {
    NEXT(links, row) = NEXT(links, other);
    NEXT(links, other) = row;
  }
}

INLINE int vitro_head_row(int stored, int epoch) { return (stored - epoch) & ~((stored - epoch) >> 31); }

INLINE int vitro_length(global const int* links, int row) {
  int length = 0;
  for (; row != 0; row = NEXT(links, row)) length++;
  return length;
}

INLINE int vitro_nth(global const int* links, int row, int n) {
  for (; row != 0 && n > 0; n--) row = NEXT(links, row);
  return row;
}

// Links in order the two or more agents that arrived up to `last`, and gives the first. It merges neighbouring
// ascending runs until one is left, which needs no storage. Gifts are sorted alike, and those of one giver by their rows.
#define PRECEDES(a, b) ((identities[a] < identities[b]) | ((identities[a] == identities[b]) & (a < b)))
static int vitro_sorted(global int* links, global const long* identities, int last) {
  int head = EARLIER(links, last);
  if (EARLIER(links, head) == 0) {
    const int elder = vitro_select(PRECEDES(head, last), head, last);
    NEXT(links, elder) = head ^ last ^ elder;
    return elder;
  }
  head = 0;
  for (int row = last; row != 0; row = EARLIER(links, row)) {
    NEXT(links, row) = head;
    head = row;
  }
  for (int merges = 2; merges > 1;) {
    int rest = head, tail = 0;
    for (merges = 0; rest != 0; merges++) {
      int runs[2];
      for (int i = 0; i < 2; i++) {
        int end = runs[i] = rest;
        if (end == 0) break;
        while ((rest = NEXT(links, end)) != 0 && PRECEDES(end, rest)) end = rest;
        NEXT(links, end) = 0;
      }
      if (runs[0] == head && runs[1] == 0) return head;
      int a = runs[0], b = runs[1];
      while ((a | b) != 0) {
        const bool takes_a = b == 0 || (a != 0 && PRECEDES(a, b));
        const int taken = takes_a ? a : b;
        if (takes_a) a = NEXT(links, a);
        else b = NEXT(links, b);
        if (tail == 0) head = taken;
        else NEXT(links, tail) = taken;
        tail = taken;
      }
    }
  }
  return head;
}
