#define CELL float
#define FIELDS 9
#define CYCLIC 1
#define TERM(v) ((v) * (v))
#define WEIGHT(k) (k == 0 ? 0.44444445f : k < 5 ? 0.11111111f : 0.027777778f)
#define DX(k) ((k == 1 || k == 5 || k == 8) - (k == 3 || k == 6 || k == 7))
#define DY(k) ((k == 2 || k == 5 || k == 6) - (k == 4 || k == 7 || k == 8))
#define EACH _Pragma("GCC unroll 9") for (int k = 0; k < 9; k++)
#define START for (int k = 0; k < 9; k++) OUT(k) = WEIGHT(k) * (1.0f + h / 327680.0f)
#define RULE float g[9]; EACH g[k] = AT(k, -DX(k), -DY(k)); \
  float rho = g[0] + g[1] + g[2] + g[3] + g[4] + g[5] + g[6] + g[7] + g[8], per = 1.0f / rho; \
  float ux = (g[1] - g[3] + g[5] - g[6] - g[7] + g[8]) * per, uy = (g[2] - g[4] + g[5] + g[6] - g[7] - g[8]) * per; \
  float rest = 1.0f - 1.5f * (ux * ux + uy * uy); \
  EACH { float along = DX(k) * ux + DY(k) * uy; OUT(k) = g[k] + 1.2f * (WEIGHT(k) * rho * (rest + along * (3.0f + 4.5f * along)) - g[k]); }
#include "stencil.h"
