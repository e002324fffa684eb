package dev.vitro.frontend.caos.model;

import java.util.Optional;

/** How a program asks to be drawn. The colours of enums and of kinds stand with those. */
public record Appearance(boolean hexagonal, Optional<Show> show) {
    /**
     * What is shown first.
     *
     * @param colour whether the entry is an {@code int} that holds a {@link Colour}
     */
    public record Show(Observer.Entry entry, boolean colour) {}
}
