// Box and Muller's transform, with series in place of the library's functions so that every device agrees.
static double$N vitro_normal$N(uint$N first, uint$N second) {
  const long$N bits = as_long$N((CONVERT$N(double$N, first) + 0.5) * 0x1p-32);
  const long$N exponent = (bits - 0x3FE6A09E667F3BCDL) >> 52;
  const double$N mantissa = as_double$N(as_ulong$N(bits) - (as_ulong$N(exponent) << 52));
  const double$N s = (mantissa - 1.0) / (mantissa + 1.0);
  double$N series = 0.0;
#pragma unroll
  for (int k = 15; k > 0; k -= 2) series = series * (s * s) + 1.0 / k;
  const double$N logarithm = 2.0 * s * series + CONVERT$N(double$N, exponent) * 0x1.62e42fefa39efp-1;
  const double$N angle = ((CONVERT$N(double$N, second) + 0.5) * 0x1p-32 - 0.5) * 0x1.921fb54442d18p1;
  double$N sine = 1.0;
#pragma unroll
  for (int k = 16; k > 0; k -= 2) sine = 1.0 - sine * (angle * angle) * (1.0 / (k * (k + 1)));
  return sqrt(-2.0 * logarithm) * (angle * sine);
}
