// Runs a list of launches in one. ChainedKernels.java gives its layout, and lockstep.cl the barrier between commands.
#define STRUCT(type, word) (*(const type __attribute__((may_alias))*)&(word))

static void vitro_call(const long* command, global void* const* buffers, ulong item);

// A band takes consecutive work items, so that it mostly meets the same cells and agents in every command.
static void vitro_run_band(const long* command, global void* const* buffers, long band, long bands) {
  const long items = command[CHAIN_ITEMS], share = (items + bands - 1) / bands;
  for (long item = band * share; item < MIN(items, (band + 1) * share); item++) {
    if (command[CHAIN_NUMBER] != CHAIN_FILL) {
      vitro_call(command, buffers, item);
    } else {
      const long* const fill = command + CHAIN_HEADER;
      global int* const ints = (global int*)buffers[fill[0]] + fill[1];
      const int value = fill[3];
      long i = fill[2] * item / items;
      const long end = fill[2] * (item + 1) / items;
      for (; i + 16 <= end; i += 16) AT(global, int16, ints[i]) = (int16)value;
      for (; i < end; i++) ints[i] = value;
    }
  }
}

// The commands have `length` longs. As many follow, which each round adds to them.
static void vitro_run_chain(global long* list, int length, int rounds, global void* const* buffers, int own, int bands) {
  global int* const counters = (global int*)list;
  global const long *const first = list + bands * CHAIN_COUNTERS, *const change = first + length;
  long command[256];
  int phase = 0;
  for (long round = 0; round < rounds; round++) {
    for (int start = 0, end = 0; start < length; start = end) {
      for (bool joins = true; joins; end += first[end + CHAIN_LENGTH]) joins = first[end + CHAIN_JOINS];
      for (int turn = 0, band = own; turn < bands; turn++, band = band + 1 < bands ? band + 1 : 0) {
        if (!vitro_claim(counters, band, phase)) continue;
        for (int at = start; at < end; at += first[at + CHAIN_LENGTH]) {
          for (int i = 0; i < first[at + CHAIN_LENGTH]; i++) command[i] = first[at + i] + (round > 0 ? round * change[at + i] : 0);
          vitro_run_band(command, buffers, band, bands);
        }
        vitro_done(counters, band, phase);
      }
      vitro_await(counters, bands, phase++);
    }
  }
}
