#define CELL float
#define FIELDS 16
#define CYCLIC 1
#define TERM(v) ((v) * (v))
#define START for (int k = 0; k < 16; k++) OUT(k) = (h * (k + 1) & 255) / 256.0f
/* The weights of first[48][128], then those of second[128][16]. The inner loops run along them, so that they vectorise. */
#define WEIGHTS (48 * 128 + 128 * 16)
#define RULE float seen[48], hidden[128] = {0}, change[16] = {0}; \
  for (int k = 0; k < 16; k++) { \
    seen[k] = AT(k, 0, 0); \
    seen[16 + k] = AT(k, 1, -1) - AT(k, -1, -1) + 2 * (AT(k, 1, 0) - AT(k, -1, 0)) + AT(k, 1, 1) - AT(k, -1, 1); \
    seen[32 + k] = AT(k, -1, 1) - AT(k, -1, -1) + 2 * (AT(k, 0, 1) - AT(k, 0, -1)) + AT(k, 1, 1) - AT(k, 1, -1); \
  } \
  for (int k = 0; k < 48; k++) for (int j = 0; j < 128; j++) hidden[j] += weights[k * 128 + j] * seen[k]; \
  for (int j = 0; j < 128; j++) for (int k = 0; k < 16; k++) change[k] += weights[48 * 128 + j * 16 + k] * fmaxf(hidden[j], 0); \
  for (int k = 0; k < 16; k++) OUT(k) = 0.9f * AT(k, 0, 0) + 0.05f + change[k]
#include "stencil.h"
