#define CELL uint8_t
#define FIELDS 1
#define CYCLIC 1
#define START OUT(0) = h % 14
#define RULE uint8_t s = AT(0, 0, 0), k = s == 13 ? 0 : s + 1; \
  OUT(0) = (AT(0, -1, 0) == k) | (AT(0, 1, 0) == k) | (AT(0, 0, -1) == k) | (AT(0, 0, 1) == k) ? k : s
#include "stencil.h"
