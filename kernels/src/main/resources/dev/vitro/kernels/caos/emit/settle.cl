// Of the `tied` cells, whose draws have the threshold's `first` digits, those whose draws are below it.
static uint$N vitro_settle(vitro_draw draw, uint$N group, uint$N tied, int first, const uint$N* threshold) {
  uint$N below = 0;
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

// The same for a threshold that all of them share, whose remaining digits start at the top of `threshold`.
static uint$N vitro_settle_alike(vitro_draw draw, uint$N group, uint$N tied, int first, uint threshold) {
  uint$N below = 0;
  // Few words have tied cells, so scalar draws are quicker.
  for (uint busy = vitro_busy_words(tied); busy != 0; busy &= busy - 1) {
    const int lane = vitro_lowest(busy);
    uint rest = ((const uint*)&tied)[lane], under = 0, block = first / 4;
    for (uint digits = threshold; digits != 0 && rest != 0; block++) {
      const vitro_block drawn = vitro_philox(draw, ((const uint*)&group)[lane], block);
#pragma unroll
      for (int i = 0; i < 4; i++, digits <<= 1) {
        const uint limit = (int)digits >> 31;
        under |= rest & ~drawn.word[i] & limit;
        rest &= ~(drawn.word[i] ^ limit);
      }
    }
    below |= group == ((const uint*)&group)[lane] ? (uint$N)(under) & tied : (uint$N)(0);
  }
  return below;
}
