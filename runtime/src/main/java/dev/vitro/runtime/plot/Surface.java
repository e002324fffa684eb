package dev.vitro.runtime.plot;

/** Something to draw on: the window, or an image. */
public interface Surface {
    /** The height of a line of text. */
    float LINE = 16;

    void fill(Area area, int colour);

    /** Joins points, whose two coordinates alternate. */
    void stroke(float[] points, int colour);

    /** One line of text, from its top left corner. */
    void text(float x, float y, String text, int colour);

    float widthOf(String text);

    /** The text, with its end cut off if it is wider than this. */
    default String shortened(String text, float width) {
        if (widthOf(text) <= width) {
            return text;
        }
        int length = (int) Math.min(text.length(), Math.max(0, width / 3));
        while (length > 0 && widthOf(text.substring(0, length) + "…") > width) {
            length--;
        }
        return text.substring(0, length) + "…";
    }
}
