package dev.vitro.runtime.golly;

import java.util.List;
import java.util.stream.Collectors;

/** The cells of a 3 by 3 square, in reading order. */
enum Compass {
    NW("up^left"),
    N("up"),
    NE("up^right"),
    W("left"),
    C("."),
    E("right"),
    SW("down^left"),
    S("down"),
    SE("down^right");

    private final String direction;

    Compass(String direction) {
        this.direction = direction;
    }

    /** The cell's state, in CAOS. */
    String state() {
        return this == C ? "state" : "state[" + direction + "]";
    }

    /** A CAOS set of directions. */
    static String set(List<Compass> cells) {
        return cells.stream().map(cell -> cell.direction).collect(Collectors.joining(", ", "[", "]"));
    }
}
