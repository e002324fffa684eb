// Selects rows by a byte each, and moves columns into the order of a list of rows.

// There is one flag more than there are rows, so that their scan ends with the total.
kernel void flag_rows(global const uchar* memory, long offset, int mask, int count, global int* flags) {
  const int row = get_global_id(0);
  if (row <= count) flags[row] = row < count && (memory[offset + row] & mask) != 0;
}

kernel void list_flagged(global const int* scanned, int count, global int* rows) {
  const int row = get_global_id(0);
  if (row < count && scanned[row + 1] > scanned[row]) rows[scanned[row]] = row;
}

kernel void gather(global const uchar* memory, long offset, int width, global const int* rows, int count,
                   global uchar* gathered) {
  const int i = get_global_id(0);
  if (i >= count) return;
  global const uchar* column = memory + offset;
  if (width == 1) gathered[i] = column[rows[i]];
  else if (width == 4) ((global int*)gathered)[i] = ((global const int*)column)[rows[i]];
  else ((global long*)gathered)[i] = ((global const long*)column)[rows[i]];
}

kernel void invert(global const int* rows, int count, global int* places) {
  const int i = get_global_id(0);
  if (i < count) places[rows[i]] = i;
}
