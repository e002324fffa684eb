#include "herd.h"

typedef struct { int x, y, smelt, fresh; } walker;

int main(int argc, char **argv) {
  long n = atol(argv[1]), cells = n * n, count = 0;
  int steps = atoi(argv[2]);
  uint8_t *restrict trail = calloc(cells, 1), *restrict marked = calloc(cells, 1);
  walker *restrict all = malloc(cells * sizeof(walker));
  for (long i = 0; i < cells; i++) if (draw(i, -1) < CHANCE(0.6)) all[count++] = (walker){i % n, i / n, 0, 0};
  for (int step = 0; step < steps; step++) {
#pragma omp parallel for
    for (long i = 0; i < count; i++) {
      walker w = all[i];
      int here = trail[w.y * n + w.x], way = draw(i, step) >> 30;
      w = (walker){stepped(w.x, way, 0, n), stepped(w.y, way, 1, n), w.smelt + here, w.fresh + (here == 0)};
      marked[w.y * n + w.x] = 1;
      all[i] = w;
    }
#pragma omp parallel for simd
    for (long i = 0; i < cells; i++) {
      trail[i] = marked[i] ? 15 : trail[i] / 2;
      marked[i] = 0;
    }
  }
  long total = 0;
  for (long i = 0; i < cells; i++) total += trail[i];
  printf("%ld\n", total);
}
