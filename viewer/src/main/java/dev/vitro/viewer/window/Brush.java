package dev.vitro.viewer.window;

import dev.vitro.runtime.caos.picture.Swatch;
import dev.vitro.viewer.play.Scene;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the left button paints, when it is on. Each field keeps a value of its own. */
final class Brush {
    /** Odd, so that the pointer's cell is the centre. */
    static final List<Integer> WIDTHS = List.of(1, 3, 5, 9, 15, 25, 41, 65, 129, 257, 513);

    private final Map<String, String> values = new HashMap<>();
    private boolean on;
    private int notch;

    boolean isOn() {
        return on;
    }

    void turn(boolean state) {
        on = state;
    }

    int notch() {
        return notch;
    }

    int width() {
        return WIDTHS.get(notch);
    }

    void resize(int wanted) {
        notch = Math.max(0, Math.min(WIDTHS.size() - 1, wanted));
    }

    /** What it paints in the field that is shown: the second state, or 1, until the user picks a value. */
    String value(Scene.Grid scene) {
        List<Swatch> states = scene.palette().states();
        return values.getOrDefault(
                scene.fieldName(),
                states.isEmpty()
                        ? "1"
                        : states.get(Math.min(1, states.size() - 1)).name());
    }

    void paintWith(Scene.Grid scene, String value) {
        values.put(scene.fieldName(), value);
        on = true;
    }
}
