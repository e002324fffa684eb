package dev.vitro.viewer.window;

/** Something that the user did. Places are in the window's own units, and codes are GLFW's. */
sealed interface InputEvent {
    record Move(double x, double y) implements InputEvent {}

    record Leave() implements InputEvent {}

    record Button(int button, boolean down) implements InputEvent {}

    record Wheel(double turns) implements InputEvent {}

    record Key(int key, boolean down, boolean control) implements InputEvent {}

    record Typed(int character) implements InputEvent {}
}
