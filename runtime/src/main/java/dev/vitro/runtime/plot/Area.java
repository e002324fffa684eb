package dev.vitro.runtime.plot;

/** A rectangle on a surface, whose second coordinate grows downwards. */
public record Area(float x, float y, float width, float height) {
    public float right() {
        return x + width;
    }

    public float bottom() {
        return y + height;
    }

    public boolean contains(double pointX, double pointY) {
        return pointX >= x && pointX < right() && pointY >= y && pointY < bottom();
    }

    public Area inset(float left, float top, float right, float bottom) {
        return new Area(x + left, y + top, Math.max(1, width - left - right), Math.max(1, height - top - bottom));
    }
}
