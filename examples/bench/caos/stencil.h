/* The program that a careful C programmer writes: padded rows, restrict, and one OpenMP loop a step. Compiled by nvcc,
   it is the plain CUDA program: a thread for each cell. Define CELL, FIELDS, CYCLIC, START and RULE, then include this.
   Optional: REACH; TERM, whose sum over field 0 is printed; DEPTH, which makes the grid a static cube; PEAK, whose
   maximum over the cells RULE reads as peak (not in CUDA); WEIGHTS, the length of an array weights, which is read from a text file.
   Usage: program SIZE STEPS [WEIGHTS]. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef REACH
#define REACH 1
#endif
#ifndef TERM
#define TERM(v) (v)
#endif
#define AT3(f, dx, dy, dz) in[(f) * volume + i + ((dz) * pitch + (dy)) * pitch + (dx)]
#define AT(f, dx, dy) AT3(f, dx, dy, 0)
#define LAYER(f, dz) AT3(f, 0, 0, dz)
#define OUT(f) out[(f) * volume + i]
#define MOORE(t) ((t AT(0, -1, -1)) + (t AT(0, 0, -1)) + (t AT(0, 1, -1)) + (t AT(0, -1, 0)) + (t AT(0, 1, 0)) \
                  + (t AT(0, -1, 1)) + (t AT(0, 0, 1)) + (t AT(0, 1, 1)))
#ifdef DEPTH
#define ROWS (n * n)
#define ROW(r) ((((r) / n + REACH) * pitch + (r) % n + REACH) * pitch + REACH)
#define VOLUME (pitch * pitch * pitch)
#else
#define ROWS n
#define ROW(r) (((r) + REACH) * pitch + REACH)
#define VOLUME (pitch * pitch)
#endif
#ifndef __CUDACC__
#define __device__
#define __managed__
#endif
#ifdef WEIGHTS
__managed__ float weights[WEIGHTS];
#endif

static int noise(int x, int y) {
  int h = x * 374761393 + y * 668265263;
  return ((h ^ (h >> 13)) * 1274126177 >> 16) & 32767;
}

/* A hash of cell and step: the cheapest generator that vectorises. */
__device__ static inline uint32_t draw(uint32_t i, uint32_t step) {
  uint32_t z = i * 0x9E3779B9u + step * 0x632BE5ABu;
  z = (z ^ z >> 16) * 0x7FEB352Du;
  z = (z ^ z >> 15) * 0x846CA68Bu;
  return z ^ z >> 16;
}

#ifdef __CUDACC__
__global__ void sweep(const CELL *__restrict__ in, CELL *__restrict__ out, long n, long pitch, long volume, int step) {
  long row = blockIdx.x, column = blockIdx.y * blockDim.x + threadIdx.x, i = ROW(row) + column;
  if (column < n) { RULE; }
}

static CELL *allocate(long cells) {
  CELL *memory;
  if (cudaMallocManaged(&memory, cells * sizeof(CELL)) != cudaSuccess) exit(1);
  return (CELL *)memset(memory, 0, cells * sizeof(CELL));
}

static void copy(CELL *to, const CELL *from, long length, long rows, long pitch) {
  cudaMemcpy2DAsync(to, pitch * sizeof(CELL), from, pitch * sizeof(CELL), length * sizeof(CELL), rows, cudaMemcpyDeviceToDevice);
}

static void advance(const CELL *in, CELL *out, long n, long pitch, long volume, int step) {
  sweep<<<dim3(ROWS, (n + 255) / 256), 256>>>(in, out, n, pitch, volume, step);
}

static void finish(void) {
  if (cudaDeviceSynchronize() != cudaSuccess) exit(1);
}
#else
static void sweep(const CELL *restrict in, CELL *restrict out, long row, long n, long pitch, long volume, int step, CELL peak) {
  long first = ROW(row);
#pragma GCC ivdep
  for (long i = first; i < first + n; i++) { int column = i - first; RULE; }
}

static CELL *allocate(long cells) { return calloc(cells, sizeof(CELL)); }

static inline void copy(CELL *to, const CELL *from, long length, long rows, long pitch) {
  for (long r = 0; r < rows; r++) memcpy(to + r * pitch, from + r * pitch, length * sizeof(CELL));
}

static void advance(const CELL *in, CELL *out, long n, long pitch, long volume, int step) {
  CELL peak = 0;
#ifdef PEAK
#pragma omp parallel for reduction(max : peak)
  for (long r = 0; r < ROWS; r++) for (long i = ROW(r); i < ROW(r) + n; i++) peak = fmax(peak, PEAK);
#endif
#pragma omp parallel for
  for (long r = 0; r < ROWS; r++) sweep(in, out, r, n, pitch, volume, step, peak);
}

static void finish(void) {}
#endif

int main(int argc, char **argv) {
  long n = atol(argv[1]), pitch = n + 2 * REACH, volume = VOLUME;
  int steps = atoi(argv[2]);
#ifdef WEIGHTS
  FILE *file = fopen(argv[3], "r");
  for (int k = 0; k < WEIGHTS; k++) if (!file || fscanf(file, "%f", &weights[k]) != 1) return 1;
#endif
  CELL *now = allocate(FIELDS * volume), *next = allocate(FIELDS * volume);
  for (long r = 0; r < ROWS; r++)
    for (long x = 0; x < n; x++) { CELL *out = now; long i = ROW(r) + x; int h = noise(x, r); START; }
  for (int step = 0; step < steps; step++) {
    for (int f = 0; CYCLIC && f < FIELDS; f++) {
      CELL *p = now + f * volume, *rows = p + REACH * pitch;
      copy(rows, rows + n, REACH, n, pitch);
      copy(rows + REACH + n, rows + REACH, REACH, n, pitch);
      copy(p, p + n * pitch, pitch, REACH, pitch);
      copy(rows + n * pitch, rows, pitch, REACH, pitch);
    }
    advance(now, next, n, pitch, volume, step);
    CELL *swap = now; now = next; next = swap;
  }
  finish();
  double sum = 0;
  for (long r = 0; r < ROWS; r++) for (long x = 0; x < n; x++) sum += TERM(now[ROW(r) + x]);
  printf("%.17g\n", sum);
}
