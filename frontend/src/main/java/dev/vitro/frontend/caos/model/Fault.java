package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An operation that can stop a run. */
public record Fault(Kind kind, Span span) {
    public enum Kind {
        DIVISION_BY_ZERO("integer division by zero"),
        NO_SUCH_ENUM_VALUE("the enum has no such value"),
        INDEX_OUTSIDE_ARRAY("the index is outside the array"),
        ENDLESS_LOOP("this loop has not ended after " + Limits.TURNS + " turns"),
        BEYOND_REACH("this direction reaches further than " + Limits.REACH + " cells"),
        TOTAL_TOO_LARGE("this total does not fit the 32 bits of an int"),
        PRODUCT_TOO_LARGE("this product does not fit 64 bits");

        private final String message;

        Kind(String message) {
            this.message = message;
        }
    }

    /** The failure at a cell, whose position is counted from 0 along each axis. */
    public VitroException at(Setup setup, List<Integer> cell, int timestep) {
        String place = IntStream.range(0, cell.size())
                .mapToObj(axis -> setup.program().axes().get(axis).name() + " = "
                        + (cell.get(axis) + setup.firstCoordinates().get(axis)))
                .collect(Collectors.joining(", "));
        return VitroException.failed(describe(" in the cell at " + place + ", at time step " + timestep));
    }

    /** The failure of an observer, at no one cell. */
    public VitroException at(int timestep) {
        return VitroException.failed(describe(" at time step " + timestep));
    }

    Diagnostic describe(String circumstances) {
        return Diagnostic.error(span, kind.message + circumstances);
    }
}
