#version 330 core
// A strip of four corners over `place`, in clip coordinates. `extent` is how many texels that covers.
uniform vec4 place;
uniform vec2 extent;
out vec2 at;

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  at = corner * extent;
  gl_Position = vec4(mix(place.xy, place.zw, corner), 0, 1);
}
