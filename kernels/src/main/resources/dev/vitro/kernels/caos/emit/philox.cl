// Philox4x32-7 (Salmon, Moraes, Dror and Shaw, 2011), for a counter in each lane.
typedef struct {
  uint$N word[4];
} vitro_block$N;

INLINE vitro_block$N vitro_counter$N(vitro_draw draw, uint$N group, uint block) {
  const vitro_block$N counter = {{group, (uint$N)(draw.y), (uint$N)(draw.timestep), (uint$N)(draw.deep << 3 | block)}};
  return counter;
}

typedef struct {
  uint$N high, low;
} vitro_product$N;

INLINE vitro_product$N vitro_multiply$N(uint$N a, uint b) {
  vitro_product$N product;
#if defined(__aarch64__) && $N + 0 == 4
  // LLVM multiplies again for the low halves, though the long products hold them.
  uint4 first, second;
  __asm__("umull %0.2d, %1.2s, %2.2s" : "=w"(first) : "w"(a), "w"((uint4)(b)));
  __asm__("umull2 %0.2d, %1.4s, %2.4s" : "=w"(second) : "w"(a), "w"((uint4)(b)));
  product.high = (uint4)(first.odd, second.odd);
  product.low = (uint4)(first.even, second.even);
#else
  product.high = CONVERT$N(uint$N, CONVERT$N(ulong$N, a) * b >> 32);
  product.low = a * b;
#endif
  return product;
}

// Mesa's rusticl miscompiles this function if it is forced inline.
static inline vitro_block$N vitro_round$N(vitro_block$N in, ulong key, uint round) {
  const vitro_product$N first = vitro_multiply$N(in.word[0], 0xD2511F53u), second = vitro_multiply$N(in.word[2], 0xCD9E8D57u);
  const vitro_block$N out = {{second.high ^ (in.word[1] ^ ((uint)key + round * 0x9E3779B9u)), second.low,
                              first.high ^ (in.word[3] ^ ((uint)(key >> 32) + round * 0xBB67AE85u)), first.low}};
  return out;
}

INLINE vitro_block$N vitro_philox$N(vitro_draw draw, uint$N group, uint block) {
  vitro_block$N words = vitro_counter$N(draw, group, block);
#pragma unroll
  for (uint round = 0; round < 7; round++) words = vitro_round$N(words, draw.key, round);
  return words;
}

typedef struct {
  vitro_block$N block[3];
} vitro_leading$N;

#define DIGIT(leading, digit) (leading).block[(digit) / 4].word[(digit) % 4]

// The first three blocks, with their rounds side by side: one block alone leaves a CPU waiting for its multiplications.
INLINE vitro_leading$N vitro_lead$N(vitro_draw draw, uint$N group) {
  vitro_leading$N all = {{vitro_counter$N(draw, group, 0), vitro_counter$N(draw, group, 1), vitro_counter$N(draw, group, 2)}};
#pragma unroll
  for (uint round = 0; round < 7; round++) {
#pragma unroll
    for (int block = 0; block < 3; block++) all.block[block] = vitro_round$N(all.block[block], draw.key, round);
  }
  return all;
}
