package dev.vitro.viewer.window;

/** Something that the user did. Places are in the window's own units, and codes are GLFW's. */
sealed interface Event {
    record Move(double x, double y) implements Event {}

    record Leave() implements Event {}

    record Button(int button, boolean down) implements Event {}

    record Wheel(double turns) implements Event {}

    record Key(int key, boolean down, boolean control) implements Event {}

    record Typed(int character) implements Event {}
}
