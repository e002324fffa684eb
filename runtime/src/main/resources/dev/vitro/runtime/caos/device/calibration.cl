// Sixteen instructions a turn, in eight chains that do not wait for each other.
kernel void compute(global uint$N* out, int turns) {
  const uint$N key = (uint$N)(turns), own = (uint$N)((uint)get_global_id(0));
  uint$N a = own, b = own + 1, c = own + 2, d = own + 3, e = own + 4, f = own + 5, g = own + 6, h = own + 7;
  for (int turn = 0; turn < turns; turn++) {
    a = (a ^ key) + own, b = (b ^ key) + own, c = (c ^ key) + own, d = (d ^ key) + own;
    e = (e ^ key) + own, f = (f ^ key) + own, g = (g ^ key) + own, h = (h ^ key) + own;
  }
  out[get_global_id(0)] = a ^ b ^ c ^ d ^ e ^ f ^ g ^ h;
}

// Each group takes consecutive vectors, `each` for every work item. Changing them keeps the loop from becoming a call.
kernel void copy(global const uint$N* from, global uint$N* to, int each) {
  const size_t size = get_local_size(0), first = get_group_id(0) * size * each + get_local_id(0);
  for (int i = 0; i < each; i++) to[first + i * size] = ~from[first + i * size];
}
