#define CELL float
#define FIELDS 1
#define CYCLIC 1
#define REACH 13
#define ACROSS(d) _Pragma("GCC unroll 27") for (int d = -13; d <= 13; d++)
#define WEIGHT(r) (float) (16.0 * (r) * (r) * (1.0 - (r)) * (1.0 - (r)) / 283.0)
#define START OUT(0) = h / 100000.0f
#define RULE float around = 0; \
  ACROSS(dy) ACROSS(dx) if (dx * dx + dy * dy < 169 && (dx || dy)) around += WEIGHT(sqrt((double) (dx * dx + dy * dy)) / 13.0) * AT(0, dx, dy); \
  float off = (around - 0.15f) * 22.0f, fall = 1.0f - off * off, near = (fall + fabsf(fall)) * 0.5f; \
  float grown = AT(0, 0, 0) + 0.1f * (2.0f * near * near - 1.0f); OUT(0) = fminf(fmaxf(grown, 0.0f), 1.0f)
#include "stencil.h"
