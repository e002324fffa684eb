// RandomStream.floatNormal. Only the compiler divides, since devices may round a float's division differently.
static float$N vitro_normalf$N(uint$N first, uint$N second) {
  const float of_logarithm[16] = {1.0f / 16, 1.0f / 15, 1.0f / 14, 1.0f / 13, 1.0f / 12, 1.0f / 11, 1.0f / 10, 1.0f / 9,
                                  1.0f / 8, 1.0f / 7, 1.0f / 6, 1.0f / 5, 1.0f / 4, 1.0f / 3, 1.0f / 2, 1.0f};
  const float of_sine[5] = {1.0f / 110, 1.0f / 72, 1.0f / 42, 1.0f / 20, 1.0f / 6};
  const int$N bits = as_int$N((CONVERT$N(float$N, as_int$N(first >> 1)) + 0.5f) * 0x1p-31f);
  const int$N exponent = (bits - 0x3F3504F3) >> 23;
  const float$N t = as_float$N(as_uint$N(bits) - (as_uint$N(exponent) << 23)) - 1.0f;
  float$N series = 0.0f;
#pragma unroll
  for (int k = 0; k < 16; k++) series = of_logarithm[k] - t * series;
  const float$N square = -2.0f * (t * series + CONVERT$N(float$N, exponent) * 0x1.62e43p-1f);
  float$N inverse_root = as_float$N(0x5F3759DFu - (as_uint$N(square) >> 1));
#pragma unroll
  for (int k = 0; k < 3; k++) inverse_root = inverse_root * (1.5f - 0.5f * square * inverse_root * inverse_root);
  const float$N angle = (CONVERT$N(float$N, as_int$N(second >> 8) - 0x800000) + 0.5f) * 0x1.921fb6p-23f;
  float$N sine = 1.0f;
#pragma unroll
  for (int k = 0; k < 5; k++) sine = 1.0f - sine * (angle * angle) * of_sine[k];
  return square * inverse_root * (angle * sine);
}
