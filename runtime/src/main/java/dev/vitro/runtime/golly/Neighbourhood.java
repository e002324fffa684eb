package dev.vitro.runtime.golly;

import java.util.List;
import java.util.stream.Stream;

/** Golly's neighbourhoods of range 1. */
enum Neighbourhood {
    MOORE("Moore", Compass.N, Compass.NE, Compass.E, Compass.SE, Compass.S, Compass.SW, Compass.W, Compass.NW),
    VON_NEUMANN("vonNeumann", Compass.N, Compass.E, Compass.S, Compass.W),
    /** A hexagonal grid, sheared on to a square one. */
    HEXAGONAL("hexagonal", Compass.N, Compass.E, Compass.SE, Compass.S, Compass.W, Compass.NW),
    ONE_DIMENSIONAL("oneDimensional", Compass.W, Compass.E);

    private final String keyword;
    private final List<Compass> ring;

    Neighbourhood(String keyword, Compass... ring) {
        this.keyword = keyword;
        this.ring = List.of(ring);
    }

    /** Its name in a rule table. */
    String keyword() {
        return keyword;
    }

    /** The neighbours clockwise, as a rule table lists them. */
    List<Compass> ring() {
        return ring;
    }

    /** The neighbours and the centre in reading order, as a MAP rule lists them. */
    List<Compass> cells() {
        return Stream.concat(ring.stream(), Stream.of(Compass.C)).sorted().toList();
    }

    /** The neighbours as a CAOS set. */
    String set() {
        return switch (this) {
            case MOORE -> "moore(1)";
            case VON_NEUMANN -> "neumann(1)";
            case HEXAGONAL -> "hex(1)";
            default -> Compass.set(ring);
        };
    }
}
