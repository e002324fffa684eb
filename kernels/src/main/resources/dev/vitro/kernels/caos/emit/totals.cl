// The program's totals: which fold each is, and what it starts from. The folds themselves are generated.
constant int vitro_folds[] = FOLDS;
constant ulong vitro_identities[] = IDENTITIES;
INLINE ulong vitro_fold(int fold, ulong a_bits, ulong b_bits);

// The lesser or greater in each lane of some reals, or NaN if either is. Arm has it as one instruction, which LLVM
// does not find in the plain form.
#ifdef __aarch64__
#define EXTREME(name, a, b)                                                            \
  ({                                                                                   \
    __typeof__(a) sofar_ = (a), next_ = (b);                                             \
    _Pragma("unroll") for (int part = 0; part < sizeof(a) / sizeof(uint4); part++) {   \
      uint4_unaligned* const into = (uint4_unaligned*)&sofar_ + part;                   \
      const uint4 other = ((uint4_unaligned*)&next_)[part];                             \
      if (sizeof(next_.s0) == 4) __asm__(name " %0.4s, %0.4s, %1.4s" : "+w"(*into) : "w"(other)); \
      else __asm__(name " %0.2d, %0.2d, %1.2d" : "+w"(*into) : "w"(other));            \
    }                                                                                  \
    sofar_;                                                                             \
  })
#define REAL_LEAST(a, b, plain) EXTREME("fmin", a, b)
#define REAL_GREATEST(a, b, plain) EXTREME("fmax", a, b)
#else
#define REAL_LEAST(a, b, plain) (plain)
#define REAL_GREATEST(a, b, plain) (plain)
#endif

// Folds a total over the group, and has its first work item store the result.
INLINE void vitro_publish(global ulong* result, int fold, ulong own, local ulong* shared) {
#if GROUP == 1
  *result = own;
#else
  const int id = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  shared[id] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < GROUP / 16) {
    for (int other = id + GROUP / 16; other < GROUP; other += GROUP / 16) own = vitro_fold(fold, own, shared[other]);
    shared[id] = own;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id == 0) {
    for (int other = 1; other < GROUP / 16; other++) own = vitro_fold(fold, own, shared[other]);
    *result = own;
  }
#endif
}

// Each group folds what all the groups of a launch found for one total at one step.
// The launch kept `count` totals, from number `first`. If it was not the first over its block, it `adds` to them.
kernel void vitro_finish(global const ulong* partials, int groups, int first, int count, global ulong* results,
                         int slot, int adds) {
  local ulong shared[GROUP];
  const int total = first + get_group_id(0) % count;
  ulong own = adds && get_local_id(0) == 0 ? results[slot + get_group_id(0)] : vitro_identities[total];
  for (int group = get_local_id(0); group < groups; group += GROUP) {
    own = vitro_fold(vitro_folds[total], own, partials[get_group_id(0) * groups + group]);
  }
  vitro_publish(results + slot + get_group_id(0), vitro_folds[total], own, shared);
}
