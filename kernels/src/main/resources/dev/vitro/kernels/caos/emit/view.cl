// Pools a field's cells into pixels of 2^shift cells a side, as the host's Pooling does.
// Rows are first gathered by whole vectors into 16 columns; only then are columns gathered into pixels.
// A field is an array of ELEMENT, or BITS planes whose code c stands for the value base + unit * c.

#define FLOATS(vector) CONVERT_LANES(float16, vector)
typedef VECTOR stored __attribute__((aligned(1), may_alias));
typedef float16 pixels16 __attribute__((aligned(4), may_alias));

typedef struct {
  float16 least, greatest, sum;
} columns;

typedef union {
  float16 all;
  float each[16];
} lanes;

#if BITS == 0
#define COLUMN 1

INLINE void gather(columns* out, global const uchar* row, long row_bytes, int rows) {
  float16 least = INFINITY, greatest = -INFINITY, sum = 0;
  for (int y = 0; y < rows; y++, row += row_bytes) {
    const float16 values = FLOATS(*(global const stored*)row);
    least = MIN(values, least);
    greatest = MAX(values, greatest);
    sum += values;
  }
  out->least = least;
  out->greatest = greatest;
  out->sum = sum;
}

#else
// A column is a byte of each plane, of which `chosen` says the cells that count.
#define COLUMN 8

INLINE uchar16 count(uchar16 bits) {
  bits -= bits >> (uchar)1 & (uchar)0x55;
  bits = (bits & (uchar)0x33) + (bits >> (uchar)2 & (uchar)0x33);
  return bits + (bits >> (uchar)4) & (uchar)0x0f;
}

// The greater of two bit-sliced codes, for every cell at once.
INLINE void raise(uchar16* greatest, const uchar16* code) {
  uchar16 greater = 0;
  for (int bit = 0; bit < BITS; bit++) greater = code[bit] & ~greatest[bit] | ~(code[bit] ^ greatest[bit]) & greater;
  for (int bit = 0; bit < BITS; bit++) greatest[bit] = code[bit] & greater | greatest[bit] & ~greater;
}

// The greatest code among the chosen cells of each byte.
INLINE float16 greatest_of(const uchar16* code, uchar16 chosen) {
  float16 value = 0;
  for (int bit = BITS - 1; bit >= 0; bit--) {
    const uchar16 any = as_uchar16((code[bit] & chosen) != (uchar)0);
    chosen &= code[bit] | ~any;
    value += value + FLOATS(any & (uchar)1);
  }
  return value;
}

INLINE void gather(columns* out, global const uchar* row, long row_bytes, int rows, long plane_bytes, uchar16 chosen, float base, float unit) {
  // The least code is found as the greatest of the complements.
  uchar16 greatest[BITS], complement[BITS];
  for (int bit = 0; bit < BITS; bit++) greatest[bit] = complement[bit] = 0;
  float16 sum = 0;
  // A byte can count the cells of 16 rows.
  for (int done = 0; done < rows; done += 16) {
    uchar16 counts[BITS];
    for (int bit = 0; bit < BITS; bit++) counts[bit] = 0;
    for (int y = MIN(16, rows - done); y > 0; y--, row += row_bytes) {
      uchar16 code[BITS], inverse[BITS];
      for (int bit = 0; bit < BITS; bit++) {
        code[bit] = *(global const stored*)(row + bit * plane_bytes);
        inverse[bit] = ~code[bit];
        counts[bit] += count(code[bit] & chosen);
      }
      raise(greatest, code);
      raise(complement, inverse);
    }
    for (int bit = 0; bit < BITS; bit++) sum += FLOATS(counts[bit]) * (float)(1L << bit);
  }
  out->least = base + unit * ((float)((1L << BITS) - 1) - greatest_of(complement, chosen));
  out->greatest = base + unit * greatest_of(greatest, chosen);
  out->sum = base * rows * FLOATS(count(chosen)) + unit * sum;
}
#endif

#define CHUNK (16 * COLUMN)
#define POOL(least, greatest, sum, cells) \
  (result == GREATEST ? (greatest) : (least) * 0.25f + (greatest) * 0.25f + (sum) * (0.5f / (cells)))

// Covers the cells from lo up to hi. A work item takes `span` cells of one row of pixels.
// `corner` is the byte at which the slice's cell (0, 0) would lie.
kernel void vitro_view(global const uchar* grid, global float* pixels, long corner, long row_bytes, long plane_bytes,
                       int lo_x, int hi_x, int lo_y, int hi_y, int shift, int span, int base, long unit, int result) {
  const int side = 1 << shift, first_x = lo_x >> shift, width = (hi_x - 1 >> shift) - first_x + 1;
  const int spans = (hi_x - 1) / span - lo_x / span + 1, pixel_y = get_global_id(0) / spans;
  const long top = (long)((lo_y >> shift) + pixel_y) << shift;
  if (top >= hi_y) return;
  const int y = MAX(top, lo_y), rows = MIN(top + side, hi_y) - y;
  const long start = (long)(lo_x / span + (int)(get_global_id(0) % spans)) * span, end = MIN(start + span, hi_x);
  const long line = (long)pixel_y * width - first_x;
  const int part = MIN(side, COLUMN);
  float least = INFINITY, greatest = -INFINITY, sum = 0;

  for (long x = MAX(start, lo_x & -CHUNK); x < end; x += CHUNK) {
    global const uchar* const row = grid + corner + y * row_bytes + x / CHUNK * sizeof(stored);
    const bool inside = x >= lo_x && x + CHUNK <= hi_x;
    // A byte of a plane holds several pixels when they are narrow.
    for (int offset = 0; offset < COLUMN; offset += part) {
      columns gathered;
#if BITS == 0
      gather(&gathered, row, row_bytes, rows);
#else
      union { uchar16 all; uchar each[16]; } chosen = {(uchar16)((uchar)((1 << part) - 1 << offset))};
      for (int lane = 0; !inside && lane < 16; lane++) {
        const int before = MAX(0, MIN(8, lo_x - x - 8 * lane)), upto = MAX(0, MIN(8, hi_x - x - 8 * lane));
        chosen.each[lane] &= -(1 << before) & (1 << upto) - 1;
      }
      gather(&gathered, row, row_bytes, rows, plane_bytes, chosen.all, base, unit);
#endif
      if (inside && side <= COLUMN && result != PARTS) {
        const lanes pooled = {POOL(gathered.least, gathered.greatest, gathered.sum, rows * side)};
        global float* const to = pixels + line + (x + offset >> shift);
        if (side == COLUMN) {
          *(global pixels16*)to = pooled.all;
        } else {
          for (int lane = 0; lane < 16; lane++) to[lane * COLUMN >> shift] = pooled.each[lane];
        }
        continue;
      }
      const lanes leasts = {gathered.least}, greatests = {gathered.greatest}, sums = {gathered.sum};
      for (int lane = 0; lane < 16; lane++) {
        const long from = x + lane * COLUMN + offset, to = from + part;
        if (to <= lo_x || from >= hi_x) continue;
        least = MIN(leasts.each[lane], least);
        greatest = MAX(greatests.each[lane], greatest);
        sum += sums.each[lane];
        if ((to & side - 1) != 0 && to < hi_x) continue;
        const long pixel = line + (from >> shift);
        if (result == PARTS) {
          pixels[3 * pixel] = least;
          pixels[3 * pixel + 1] = greatest;
          pixels[3 * pixel + 2] = sum;
        } else {
          pixels[pixel] = POOL(least, greatest, sum, (float)rows * (int)(MIN(to, hi_x) - MAX(from & -side, lo_x)));
        }
        least = INFINITY, greatest = -INFINITY, sum = 0;
      }
    }
  }
}
