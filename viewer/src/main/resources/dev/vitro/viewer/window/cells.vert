#version 330 core
// A strip of four corners over `extent` texels, from `origin` in clip coordinates.
// `down` leads from a row to the next, in texels' widths, and `scale` turns those into clip coordinates.
uniform vec2 origin, extent, down, scale;
uniform bool hexagons;
out vec2 at;

void main() {
  // Hexagons reach past their columns and rows.
  float margin = hexagons ? 0.5 : 0;
  at = vec2(gl_VertexID & 1, gl_VertexID >> 1) * (extent + 2 * margin) - margin;
  gl_Position = vec4(origin + scale * (vec2(at.x, 0) + at.y * down), 0, 1);
}
