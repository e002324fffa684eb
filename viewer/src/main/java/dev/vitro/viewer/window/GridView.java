package dev.vitro.viewer.window;

import dev.vitro.runtime.caos.picture.Lattice;
import dev.vitro.runtime.plot.Area;
import dev.vitro.runtime.plot.Colours;
import dev.vitro.viewer.play.Camera;
import dev.vitro.viewer.play.CaosRun;
import dev.vitro.viewer.play.Look;
import dev.vitro.viewer.play.Player;
import dev.vitro.viewer.play.Projection;
import dev.vitro.viewer.play.Scene;
import dev.vitro.viewer.play.Stroke;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.lwjgl.glfw.GLFW;

/** The part of the window that shows a grid: what is in view, and what the pointer does there. */
final class GridView {
    private static final double ZOOM_PER_TURN = 1.25;

    /** The width from which a cell is seen on its own. */
    private static final double CLEAR_CELL = 6;

    private enum Drag {
        NONE,
        PAN,
        PAINT
    }

    private final Player player;
    private final CellLayer cells = new CellLayer();
    private final Brush brush = new Brush();
    private final Map<Integer, Integer> depths;
    private String field;
    private Camera camera = Camera.WHOLE;
    private Scene.Grid scene;
    private Area area;
    private double x = -1;
    private double y = -1;
    private Drag drag = Drag.NONE;

    GridView(Player player, Look first) {
        this.player = player;
        field = first.field();
        depths = new HashMap<>(first.depths());
    }

    /** Starts a frame. */
    void set(Scene.Grid shown, Area place) {
        scene = shown;
        area = place;
    }

    Scene.Grid scene() {
        return scene;
    }

    Brush brush() {
        return brush;
    }

    boolean canPaint() {
        return player.plays(CaosRun.class);
    }

    Look look(float density) {
        return new Look(field, Map.copyOf(depths), camera, area, density, pointer());
    }

    /** Shows the attribute with this number, which wraps round. */
    void showField(int number) {
        List<String> names = scene.outline().names();
        field = names.get(Math.floorMod(number, names.size()));
    }

    int depth(int axis) {
        return Math.min(
                depths.getOrDefault(axis, scene.slice().start(axis)),
                scene.outline().axes().get(axis).extent() - 1);
    }

    void setDepth(int axis, int depth) {
        depths.put(axis, Math.max(0, depth));
    }

    void fit() {
        camera = Camera.WHOLE;
    }

    /** At the pointer, if that is over the grid. */
    void zoom(double turns) {
        boolean pointed = area.contains(x, y);
        camera = camera.zoomed(
                Math.pow(ZOOM_PER_TURN, turns),
                pointed ? x : area.x() + area.width() / 2,
                pointed ? y : area.y() + area.height() / 2,
                area,
                tiling());
    }

    void pan(double right, double down) {
        camera = camera.moved(right, down, area, tiling());
    }

    void handle(InputEvent event) {
        if (event instanceof InputEvent.Move move) {
            Lattice.Spot from = projection().spotAt(x, y);
            if (drag == Drag.PAN) {
                pan(move.x() - x, move.y() - y);
            }
            x = move.x();
            y = move.y();
            if (drag == Drag.PAINT
                    && pointer().filter(spot -> !spot.equals(from)).isPresent()) {
                paint(from);
            }
        } else if (event instanceof InputEvent.Leave && drag == Drag.NONE) {
            x = -1;
        } else if (event instanceof InputEvent.Wheel wheel && area.contains(x, y)) {
            zoom(wheel.turns());
        } else if (event instanceof InputEvent.Button click) {
            boolean paints = click.button() == GLFW.GLFW_MOUSE_BUTTON_LEFT && brush.isOn() && canPaint();
            drag = !click.down() || !area.contains(x, y) ? Drag.NONE : paints ? Drag.PAINT : Drag.PAN;
            if (drag == Drag.PAINT) {
                paint(projection().spotAt(x, y));
            }
        }
    }

    /** Draws the cells, which lie under the widgets. */
    void drawCells(Screen screen) {
        scene.raster().ifPresent(raster -> cells.draw(raster, scene.palette(), projection(), area, screen));
    }

    /** Draws the grid's border and the outline of the brush or of the cell under the pointer. */
    void drawOverlay(Widgets widgets) {
        Projection projection = projection();
        Lattice tiling = tiling();
        widgets.within(area, () -> {
            // A straight border would cut the corners of hexagons.
            if (!tiling.hexagonal() || projection.scale() < CLEAR_CELL) {
                widgets.polygon(corners(projection, 0, 0, tiling.columns(), tiling.rows()), Colours.RULE);
            }
            int width = brush.isOn() && canPaint() ? brush.width() : projection.scale() >= CLEAR_CELL ? 1 : 0;
            if (width > 0 && !scene.pointed().isEmpty()) {
                pointer()
                        .ifPresent(spot -> widgets.polygon(
                                around(projection, spot, width), brush.isOn() ? Colours.distinct(1) : Colours.FAINT));
            }
        });
    }

    private static float[] corners(Projection on, double left, double top, double right, double bottom) {
        return new float[] {
            on.x(left, top), on.y(top), on.x(right, top), on.y(top),
            on.x(right, bottom), on.y(bottom), on.x(left, bottom), on.y(bottom)
        };
    }

    /** The corners of a cell that is magnified to a width. */
    private static float[] around(Projection on, Lattice.Spot spot, int width) {
        double column = spot.x() + 0.5;
        double row = spot.y() + 0.5;
        if (!on.tiling().hexagonal()) {
            return corners(on, column - width / 2.0, row - width / 2.0, column + width / 2.0, row + width / 2.0);
        }
        double radius = width * on.scale() / Math.sqrt(3);
        float[] points = new float[12];
        for (int i = 0; i < points.length; i += 2) {
            points[i] = (float) (on.x(column, row) + radius * Math.sin(i * Math.PI / 6));
            points[i + 1] = (float) (on.y(row) + radius * Math.cos(i * Math.PI / 6));
        }
        return points;
    }

    private Lattice tiling() {
        return scene.outline().axes().tiling();
    }

    private void paint(Lattice.Spot from) {
        Stroke stroke = new Stroke(
                scene.fieldName(), scene.slice(), from, projection().spotAt(x, y), brush.width(), brush.value(scene));
        player.with(CaosRun.class, run -> run.paint(stroke));
    }

    private Optional<Lattice.Spot> pointer() {
        return area.contains(x, y) ? Optional.of(projection().spotAt(x, y)) : Optional.empty();
    }

    private Projection projection() {
        return camera.on(area, tiling());
    }
}
