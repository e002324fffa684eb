package dev.vitro.runtime.format;

/**
 * What must be known of a pattern before its cells are placed.
 *
 * @param greatest the greatest state, which first occurs on {@code line}
 */
public record PatternOutline(Side across, Side down, int greatest, long line) {
    /**
     * The pattern along one axis.
     *
     * @param first the scanner's coordinate at which the pattern starts
     * @param size as the file gives it
     * @param reach from the start to the end of the live cells, which may pass that size
     * @param bound the size of the bounded grid that the file names, or 0
     * @param position Golly's coordinate of the start, in such a grid
     */
    public record Side(long first, long size, long reach, long bound, long position) {
        /** Where the pattern starts: as in Golly if the grid is the file's own, and otherwise so that it is centred. */
        public long startIn(long extent) {
            return extent == bound ? position + bound / 2 : Math.floorDiv(extent - size, 2);
        }

        public boolean fits(long extent) {
            return reach == 0 && extent == bound || startIn(extent) >= 0 && startIn(extent) + reach <= extent;
        }
    }
}
