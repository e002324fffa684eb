#define CELL int8_t
#define FIELDS 1
#define CYCLIC 1
#define START OUT(0) = h % 10 == 0 ? -1 : 1
#define RULE int8_t s = AT(0, 0, 0), around = AT(0, -1, 0) + AT(0, 1, 0) + AT(0, 0, -1) + AT(0, 0, 1), half = s * around; \
  uint32_t r = draw(i, step); int8_t likely = r < 581260615u, rare = r < 78665070u; \
  int8_t flips = ((half <= 0) | ((half == 2) & likely) | rare) & ~(column + (int) row + step) & 1; OUT(0) = s - 2 * flips * s
#include "stencil.h"
