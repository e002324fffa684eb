#define CELL uint8_t
#define FIELDS 1
#define CYCLIC 1
#define REACH 5
#define ACROSS(d) _Pragma("GCC unroll 11") for (int d = -5; d <= 5; d++)
#define START OUT(0) = h % 100 < 40
#define RULE uint8_t k = 0; ACROSS(dy) ACROSS(dx) k += AT(0, dx, dy); OUT(0) = (k >= 34) & (k <= (AT(0, 0, 0) ? 58 : 45))
#include "stencil.h"
