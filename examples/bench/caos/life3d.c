#define CELL uint8_t
#define FIELDS 1
#define CYCLIC 0
#define DEPTH
#define LINE(dy, dz) (AT3(0, -1, dy, dz) + AT3(0, 0, dy, dz) + AT3(0, 1, dy, dz))
#define SQUARE(dz) (LINE(-1, dz) + LINE(0, dz) + LINE(1, dz))
#define START OUT(0) = h % 5 == 0
#define RULE uint8_t s = AT(0, 0, 0), k = SQUARE(-1) + SQUARE(0) + SQUARE(1) - s; OUT(0) = (k == 5) | (s & ((uint8_t) (k - 4) <= 3))
#include "stencil.h"
