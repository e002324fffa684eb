#define CELL double
#define FIELDS 2
#define CYCLIC 0
#define TERM(v) ((v) * (v))
#define START OUT(0) = h / 16384.0 - 1.0
#define RULE double v = AT(0, 0, 0), w = AT(1, 0, 0); \
  OUT(0) = v + 0.2 * (AT(0, -1, 0) + AT(0, 1, 0) + AT(0, 0, -1) + AT(0, 0, 1) - 4.0 * v) + 0.1 * (v - v * v * v - w); \
  OUT(1) = w + 0.01 * (v + 0.1 - 0.5 * w)
#include "stencil.h"
