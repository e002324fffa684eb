package dev.vitro.frontend.caos.model;

import java.util.Locale;

/** A colour as 0xRRGGBB. */
public record Colour(int rgb) {
    /** As a program writes it. */
    @Override
    public String toString() {
        return String.format(Locale.ROOT, "#%06x", rgb);
    }
}
