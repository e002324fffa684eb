#define CELL double
#define FIELDS 2
#define CYCLIC 1
#define REACH 2
#define TERM(v) ((v) * (v))
#define START OUT(0) = OUT(1) = h
#define RULE double u = AT(0, 0, 0), near = AT(0, -1, 0) + AT(0, 1, 0) + AT(0, 0, -1) + AT(0, 0, 1); \
  double far = AT(0, -2, 0) + AT(0, 2, 0) + AT(0, 0, -2) + AT(0, 0, 2); \
  OUT(0) = 2.0 * u - AT(1, 0, 0) + 0.01 * (16.0 * near - far - 60.0 * u); OUT(1) = u
#include "stencil.h"
