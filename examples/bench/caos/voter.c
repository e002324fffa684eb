#define CELL uint8_t
#define FIELDS 1
#define CYCLIC 1
#define START OUT(0) = h % 3
#define RULE uint32_t r = draw(i, step); uint8_t way = r & 3, a = AT(0, -1, 0), b = AT(0, 1, 0), c = AT(0, 0, -1), d = AT(0, 0, 1); \
  uint8_t taken = way & 2 ? (way & 1 ? a : b) : (way & 1 ? c : d); OUT(0) = r < (uint32_t) (0.1 * 4294967296.0) ? 1 : taken
#include "stencil.h"
