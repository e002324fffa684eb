// Keeps a CPU's threads in step within one launch. For each band there are two counters, on cache lines of their own:
// the phases that have been claimed and those that are done. A thread waits only for bands that a running thread has
// claimed, so the launch ends however few of its work items the driver runs at once.
#define CLAIMED(counters, band) ((counters) + 64 * (band))
#define DONE(counters, band) ((counters) + 64 * (band) + 32)
#define ARRIVED(counters) ((counters) + 16)

#ifdef __ATOMIC_ACQUIRE
#define ACQUIRE(counter) __atomic_load_n(counter, __ATOMIC_ACQUIRE)
#define RELEASE(counter, value) __atomic_store_n(counter, value, __ATOMIC_RELEASE)
#define ARRIVE(counter) __atomic_fetch_add(counter, 1, __ATOMIC_ACQ_REL)
#else
#define ACQUIRE(counter) atomic_or(counter, 0)
#define RELEASE(counter, value) (mem_fence(CLK_GLOBAL_MEM_FENCE), atomic_xchg(counter, value))
#define ARRIVE(counter) (mem_fence(CLK_GLOBAL_MEM_FENCE), atomic_inc(counter))
#endif

INLINE bool vitro_claim(global int* counters, int band, int phase) {
  return ACQUIRE(CLAIMED(counters, band)) == phase && atomic_cmpxchg(CLAIMED(counters, band), phase, phase + 1) == phase;
}

// Whether every other band has ended its work in this phase.
INLINE bool vitro_arrives_last(global int* counters, int bands) { return ARRIVE(ARRIVED(counters)) % bands == bands - 1; }

INLINE void vitro_done(global int* counters, int band, int phase) { RELEASE(DONE(counters, band), phase + 1); }

INLINE void vitro_await(global int* counters, int bands, int phase) {
  for (int band = 0; band < bands; band++) {
    while (ACQUIRE(DONE(counters, band)) <= phase) {}
  }
}
