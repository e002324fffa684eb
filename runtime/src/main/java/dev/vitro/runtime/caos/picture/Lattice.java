package dev.vitro.runtime.caos.picture;

/**
 * Where the cells of a rectangle lie in a picture, whose unit is the distance between neighbours in a row. Regular
 * hexagons stand on a corner, each row half a cell to the left of the one above, so that they form a parallelogram.
 * Columns and rows are continuous here: the first cell's centre is at (0.5, 0.5).
 */
public record Lattice(boolean hexagonal, int columns, int rows) {
    private static final double HEXAGON_ROW = Math.sqrt(3) / 2;

    /** A cell's positions along the first two axes. It may lie outside the grid. */
    public record Spot(int x, int y) {}

    /** How far a row lies to the left of the one above. */
    public double shear() {
        return hexagonal ? 0.5 : 0;
    }

    public double rowHeight() {
        return hexagonal ? HEXAGON_ROW : 1;
    }

    public double width() {
        return columns + (rows - 1) * shear();
    }

    public double height() {
        return rows * rowHeight() + 2 * overhang();
    }

    public double side() {
        return Math.max(width(), height());
    }

    public double x(double column, double row) {
        return column + (rows - 0.5 - row) * shear();
    }

    public double y(double row) {
        return row * rowHeight() + overhang();
    }

    /** The cell whose centre is nearest to a point. */
    public Spot spotAt(double x, double y) {
        if (!hexagonal) {
            return new Spot((int) Math.floor(x), (int) Math.floor(y));
        }
        int row = (int) Math.floor((y - overhang()) / HEXAGON_ROW - 0.5);
        Spot above = new Spot((int) Math.floor(x - x(0, row + 0.5)), row);
        Spot below = new Spot((int) Math.floor(x - x(0, row + 1.5)), row + 1);
        return squaredDistance(above, x, y) <= squaredDistance(below, x, y) ? above : below;
    }

    boolean has(Spot spot) {
        return spot.x >= 0 && spot.x < columns && spot.y >= 0 && spot.y < rows;
    }

    double squaredDistance(Spot spot, double x, double y) {
        double across = x - x(spot.x + 0.5, spot.y + 0.5);
        double down = y - y(spot.y + 0.5);
        return across * across + down * down;
    }

    /** How far a hexagon's corner reaches past its row. */
    private double overhang() {
        return hexagonal ? HEXAGON_ROW / 6 : 0;
    }
}
