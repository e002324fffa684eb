package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.caos.Box;

/**
 * The buffer in which {@code claim any} finds a block's empty cells. Each row is cut into segments. The buffer holds an int for
 * each, the empty cells before it, and one for their total; then a long for each, with a bit for each empty cell.
 */
public record Vacancies(Box block) {
    public static final int SEGMENT = Long.SIZE;

    public int segmentsOfRow() {
        return (block.extent(0) - 1) / SEGMENT + 1;
    }

    public long rows() {
        return block.cells() / block.extent(0);
    }

    public long segments() {
        return rows() * segmentsOfRow();
    }

    public long bytes() {
        return (segments() / 2 + 1 + segments()) * Long.BYTES;
    }
}
