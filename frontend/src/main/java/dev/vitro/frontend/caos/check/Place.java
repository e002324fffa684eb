package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import java.util.List;

/** A part of a program, and what code there may do. */
enum Place {
    CONSTANT("a value that is fixed before the run", "constants and parameters"),
    BOUND("the bounds of a set", "constants and parameters"),
    FUNCTION("a function", "its arguments, constants and parameters", Power.LOCALS, Power.LINKED),
    TIME_CONDITION("a time condition", "`timestep`, `timesteps`, constants and parameters", Power.TIME),
    TOTALS(
            "an observer outside a reduction",
            "reductions such as `sum(...)`, the time, constants and parameters",
            Power.TIME,
            Power.REDUCE),
    OBSERVED("an observer", "the cells as they are", Power.TIME, Power.CELL, Power.NEIGHBOURS, Power.LINKED),
    LET("a `let`", "the cells as they are", Power.TIME, Power.CELL, Power.NEIGHBOURS, Power.LINKED),
    INIT("an `init`", "its own cell only", Power.TIME, Power.CELL, Power.LOCALS, Power.LINKED, Power.DRAW),
    BEHAVIOUR(
            "a behaviour",
            "its own cell and the neighbours",
            Power.TIME,
            Power.CELL,
            Power.NEIGHBOURS,
            Power.LOCALS,
            Power.LINKED,
            Power.DRAW);

    enum Power {
        TIME,
        CELL,
        NEIGHBOURS,
        LOCALS,
        LINKED,
        DRAW,
        REDUCE
    }

    private final String description;
    private final String inputs;
    private final List<Power> powers;

    Place(String description, String inputs, Power... powers) {
        this.description = description;
        this.inputs = inputs;
        this.powers = List.of(powers);
    }

    boolean allows(Power power) {
        return powers.contains(power);
    }

    Diagnostic forbids(Power power, String what, Span span) {
        String help =
                switch (power) {
                    case DRAW -> "draw in an `init` or a behaviour, and pass or store the result";
                    case REDUCE ->
                        "a reduction belongs in an `observe` entry or an `until`, outside any other reduction";
                    case LINKED -> "linked functions run on the device, for a cell";
                    default -> "code here may read " + inputs;
                };
        return Diagnostic.error(span, what + " cannot be used in " + description)
                .withHelp(help);
    }
}
