package dev.vitro.runtime.caos.picture;

import dev.vitro.kernels.caos.Box;

/**
 * A rectangle of the first two axes, at one position of the others, seen with 2^{@code shift} cells along each side of
 * a pixel. It lies within the grid and starts at a whole pixel. A grid of one axis has one row.
 */
public record Region(Box box, int shift) {
    /** The region around a box, with no more pixels along a side than this. */
    public static Region covering(Box box, int mostPixels) {
        int shift = 0;
        while (Math.max(box.extent(0), box.extent(1)) > (long) mostPixels << shift) {
            shift++;
        }
        return around(box, shift);
    }

    /** Moves the box's start back to a whole pixel. */
    public static Region around(Box box, int shift) {
        Box aligned = box;
        for (int axis = 0; axis < 2; axis++) {
            int start = box.start(axis) >> shift << shift;
            aligned = aligned.along(axis, start, box.end(axis) - start);
        }
        return new Region(aligned, shift);
    }

    public int width() {
        return pixels(0);
    }

    public int height() {
        return pixels(1);
    }

    /** The cells along an axis that a pixel covers, which are fewer for the last. */
    int cellsOf(int axis, int pixel) {
        return Math.min(1 << shift, box.extent(axis) - (pixel << shift));
    }

    private int pixels(int axis) {
        return (box.extent(axis) - 1 >> shift) + 1;
    }
}
