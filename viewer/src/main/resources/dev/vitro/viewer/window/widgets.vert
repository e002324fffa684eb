#version 330 core
uniform vec2 window;
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 texel;
layout(location = 2) in vec4 colour;
out vec2 at;
out vec4 tint;

void main() {
  at = texel;
  tint = colour;
  gl_Position = vec4((position / window * 2 - 1) * vec2(1, -1), 0, 1);
}
