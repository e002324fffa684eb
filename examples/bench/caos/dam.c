#include <math.h>
#define CELL double
#define FIELDS 3
#define CYCLIC 1
#define TERM(v) ((v) * (v))
#define START OUT(0) = ((x - n / 2) * (x - n / 2) + (r - n / 2) * (r - n / 2) < n * n / 16 ? 2.0 : 1.0) + h / 1048576.0
#define SPEED(h, p, q) (fmax(fabs((p) / (h)), fabs((q) / (h))) + sqrt(9.81 * (h)))
#define PEAK SPEED(AT(0, 0, 0), AT(1, 0, 0), AT(2, 0, 0))
/* The flux of depth, normal momentum N and tangential momentum T between two cells. */
#define FLUX(f, N, T, x0, y0, x1, y1) double f[3]; { \
  double h0 = AT(0, x0, y0), n0 = AT(N, x0, y0), t0 = AT(T, x0, y0), u0 = n0 / h0; \
  double h1 = AT(0, x1, y1), n1 = AT(N, x1, y1), t1 = AT(T, x1, y1), u1 = n1 / h1; \
  double a = fmax(SPEED(h0, AT(1, x0, y0), AT(2, x0, y0)), SPEED(h1, AT(1, x1, y1), AT(2, x1, y1))); \
  f[0] = n0 + n1 - a * (h1 - h0); \
  f[N] = (n0 * u0 + 0.5 * 9.81 * h0 * h0) + (n1 * u1 + 0.5 * 9.81 * h1 * h1) - a * (n1 - n0); \
  f[T] = t0 * u0 + t1 * u1 - a * (t1 - t0); }
#define RULE FLUX(east, 1, 2, 0, 0, 1, 0) FLUX(west, 1, 2, -1, 0, 0, 0) FLUX(south, 2, 1, 0, 0, 0, 1) FLUX(north, 2, 1, 0, -1, 0, 0) \
  for (int f = 0; f < 3; f++) OUT(f) = AT(f, 0, 0) - 0.5 * (0.4 / peak) * (east[f] - west[f] + south[f] - north[f])
#include "stencil.h"
