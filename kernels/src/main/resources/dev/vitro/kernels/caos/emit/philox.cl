// Philox4x32-7 (Salmon, Moraes, Dror and Shaw, 2011), for a counter in each lane.
typedef struct {
  uint$N word[4];
} vitro_block$N;

INLINE vitro_block$N vitro_philox$N(vitro_spot spot, uint$N group, uint block) {
  uint$N a = group, b = spot.y, c = spot.timestep, d = spot.deep << 3 | block;
#pragma unroll
  for (uint round = 0; round < 7; round++) {
    const uint$N high_a = $CONVERT(uint$N, $CONVERT(ulong$N, a) * 0xD2511F53ul >> 32), low_a = a * 0xD2511F53u;
    const uint$N high_c = $CONVERT(uint$N, $CONVERT(ulong$N, c) * 0xCD9E8D57ul >> 32), low_c = c * 0xCD9E8D57u;
    a = high_c ^ (b ^ ((uint)spot.key + round * 0x9E3779B9u));
    c = high_a ^ (d ^ ((uint)(spot.key >> 32) + round * 0xBB67AE85u));
    b = low_c;
    d = low_a;
  }
  const vitro_block$N result = {{a, b, c, d}};
  return result;
}
