#version 330 core
uniform sampler2D cells;
// The screen's pixels in a texel, and how strong the lines between cells are.
uniform float magnification, lines;
in vec2 at;
out vec4 colour;

void main() {
  // Blending only within a pixel of a seam keeps cells sharp and of even size at any magnification.
  vec2 seam = round(at), away = (at - seam) * max(1, magnification);
  vec3 cell = texture(cells, (seam + clamp(away, -0.5, 0.5)) / textureSize(cells, 0)).rgb;
  float onLine = clamp(1 - min(abs(away.x), abs(away.y)), 0, 1);
  colour = vec4(mix(cell, vec3(0.2, 0.23, 0.3), lines * onLine), 1);
}
