// Draws for the cells from x on, one in each lane. RandomStream.java defines them.
INLINE short$N vitro_digits(vitro_draw draw, int x, uint block, short$N earlier) {
  const vitro_block words = vitro_philox(draw, x >> 5, block);
#pragma unroll
  for (int i = 0; i < 4; i++) earlier = earlier + earlier - vitro_spread(words.word[i] >> (x & 31));
  return earlier;
}

// A sliced draw's first 8 digits, which settle nearly every use of it.
INLINE short$N vitro_head(vitro_draw draw, int x) {
  return vitro_digits(draw, x, 1, vitro_digits(draw, x, 0, (short$N)(0)));
}

// All 30 digits.
static int$N vitro_sliced(vitro_draw draw, int x, short$N head) {
  uint$N digits = CONVERT$N(uint$N, head);
  for (uint block = 2; block < 8; block++) digits = digits << 4 | CONVERT$N(uint$N, vitro_digits(draw, x, block, (short$N)(0)));
  return as_int$N(digits >> 2);
}

INLINE short$N vitro_chance(vitro_draw draw, int x, short$N head, int$N threshold) {
  const short$N top = CONVERT$N(short$N, threshold >> 22);
  if (vitro_any((head == top) & CONVERT$N(short$N, (threshold & 0x3FFFFF) != 0))) {
    return CONVERT$N(short$N, vitro_sliced(draw, x, head) < threshold);
  }
  return head < top;
}

INLINE int$N vitro_pick(vitro_draw draw, int x, short$N head, int count) {
  const short$N scaled = head * (short)(count & 127);
  if (count > 127 || vitro_any((scaled & (short)255) > (short)(256 - count))) {
    return CONVERT$N(int$N, CONVERT$N(long$N, vitro_sliced(draw, x, head)) * count >> 30);
  }
  return CONVERT$N(int$N, scaled >> (short)8);
}

INLINE uint$N vitro_word(vitro_draw draw, int x) {
#if LANES == 16
  const vitro_block4 words = vitro_philox4(draw, (uint4)((x >> 4) * 4) + (uint4)(0, 1, 2, 3), 0);
  return (uint16)(words.word[0], words.word[1], words.word[2], words.word[3]);
#else
  const vitro_block words = vitro_philox(draw, (x >> 4) * 4 + (x & 3), 0);
  return x & 8 ? (x & 4 ? words.word[3] : words.word[2]) : (x & 4 ? words.word[1] : words.word[0]);
#endif
}
