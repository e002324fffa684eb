#version 330 core
uniform sampler2D cells;
uniform vec2 extent, down;
uniform bool hexagons;
// A texel's alpha is 0, or the number from 1 of the kind of agent that is drawn inside its cell.
uniform int kinds[127];
// The screen's pixels in a texel, and how strong the lines between cells are.
uniform float magnification, lines;
in vec2 at;
out vec4 colour;

// `inside` is the pixels from here to the agent's edge.
vec3 withAgent(vec3 under, vec2 cell, float inside) {
  int mark = int(round(255 * texelFetch(cells, ivec2(cell), 0).a));
  if (mark == 0) return under;
  vec3 agent = vec3((ivec3(kinds[mark - 1]) >> ivec3(16, 8, 0)) & 255) / 255;
  return mix(under, agent, clamp(inside + 0.5, 0, 1));
}

// Each gives the colour here, and the pixels to the nearest seam. Blending only within a pixel of a seam keeps cells
// sharp and of even size at any magnification.

vec3 square(out float fromSeam) {
  vec2 seam = round(at), away = (at - seam) * max(1, magnification);
  fromSeam = min(abs(away.x), abs(away.y));
  vec3 cell = texture(cells, (seam + clamp(away, -0.5, 0.5)) / textureSize(cells, 0)).rgb;
  return withAgent(cell, min(floor(at), textureSize(cells, 0) - 1), fromSeam - magnification / 5);
}

vec3 hexagon(out float fromSeam) {
  // The two nearest centres are among the four around this point.
  vec2 nearest = vec2(0), second = vec2(0);
  float least = 9, next = 9;
  for (int i = 0; i < 4; i++) {
    vec2 cell = floor(at - 0.5) + vec2(i & 1, i >> 1), away = at - 0.5 - cell;
    away = vec2(away.x, 0) + away.y * down;
    float squared = dot(away, away);
    if (squared < least) {
      second = nearest;
      next = least;
      nearest = cell;
      least = squared;
    } else if (squared < next) {
      second = cell;
      next = squared;
    }
  }
  if (nearest != clamp(nearest, vec2(0), extent - 1)) discard;
  if (second != clamp(second, vec2(0), extent - 1)) second = nearest;
  fromSeam = (next - least) / 2 * magnification;
  vec3 own = texelFetch(cells, ivec2(nearest), 0).rgb, other = texelFetch(cells, ivec2(second), 0).rgb;
  return withAgent(mix(own, other, max(0, 0.5 - fromSeam)), nearest, (0.36 - sqrt(least)) * magnification);
}

void main() {
  float fromSeam;
  vec3 cell = hexagons ? hexagon(fromSeam) : square(fromSeam);
  colour = vec4(mix(cell, vec3(0.2, 0.23, 0.3), lines * clamp(1 - fromSeam, 0, 1)), 1);
}
