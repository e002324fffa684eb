package dev.vitro.viewer.play;

import dev.vitro.runtime.caos.picture.Lattice;
import dev.vitro.runtime.plot.Area;

/**
 * What part of a grid is in view, whatever the sizes of the grid and the window.
 *
 * @param zoom 1 when all of it just fits
 * @param across the centre of the view, as a fraction of the grid's width
 */
public record Camera(double zoom, double across, double down) {
    public static final Camera WHOLE = new Camera(1, 0.5, 0.5);

    private static final double MARGIN = 0.97;
    private static final double LARGEST_CELL = 96;

    public Projection on(Area stage, Lattice grid) {
        double scale = zoom * fit(stage, grid);
        return new Projection(
                stage.x() + stage.width() / 2 - across * grid.width() * scale,
                stage.y() + stage.height() / 2 - down * grid.height() * scale,
                scale,
                grid);
    }

    /** Keeps the cell at a point where it is. */
    public Camera zoomed(double factor, double x, double y, Area stage, Lattice grid) {
        double next = Math.max(0.5, Math.min(zoom * factor, Math.max(1, LARGEST_CELL / fit(stage, grid))));
        double drift = 1 - next / zoom;
        return new Camera(next, across, down)
                .moved(
                        drift * (x - stage.x() - stage.width() / 2),
                        drift * (y - stage.y() - stage.height() / 2),
                        stage,
                        grid);
    }

    /** Moves the grid on the screen. The centre of the view stays on it, so that it cannot be lost. */
    public Camera moved(double right, double downwards, Area stage, Lattice grid) {
        double scale = zoom * fit(stage, grid);
        return new Camera(
                zoom,
                Math.max(0, Math.min(1, across - right / scale / grid.width())),
                Math.max(0, Math.min(1, down - downwards / scale / grid.height())));
    }

    private static double fit(Area stage, Lattice grid) {
        return MARGIN * Math.min(stage.width() / grid.width(), stage.height() / grid.height());
    }
}
