// Of the `tied` cells, whose draws have the threshold's `first` digits, those whose draws are below it.
static uint$N vitro_settle(vitro_draw draw, uint$N group, uint$N tied, int first, const uint$N* threshold) {
  uint$N below = 0;
#if WORDS > 1
  // They are often all in one word, for which a scalar draw is quicker.
  const int lane = vitro_first_bit(tied) >> 5;
  if (lane == vitro_last_bit(tied) >> 5) {
    uint rest = ((const uint*)&tied)[lane], under = 0;
    for (int digit = first; digit < 30 && rest != 0; digit += 4) {
      const vitro_block drawn = vitro_philox(draw, ((const uint*)&group)[lane], digit / 4);
#pragma unroll
      for (int i = 0; i < 4; i++) {
        const uint limit = digit + i < 30 ? ((const uint*)&threshold[digit + i - first])[lane] : 0;
        under |= rest & ~drawn.word[i] & limit;
        rest &= ~(drawn.word[i] ^ limit);
      }
    }
    return tied != 0 ? (uint$N)(under) : below;
  }
#endif
  for (int digit = first; digit < 30 && vitro_any_bit(tied); digit += 4) {
    const vitro_block$N drawn = vitro_philox$N(draw, group, digit / 4);
    for (int i = 0; i < 4 && digit + i < 30; i++) {
      const uint$N limit = threshold[digit + i - first];
      below |= tied & ~drawn.word[i] & limit;
      tied &= ~(drawn.word[i] ^ limit);
    }
  }
  return below;
}
