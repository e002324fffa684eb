package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import java.util.List;

/** A kind of code, such as a function or an init, and what it may do. */
enum CodeKind {
    CONSTANT("a value that is fixed before the run", "constants and parameters"),
    BOUND("the bounds of a set", "constants and parameters"),
    FUNCTION("a function", "its arguments, constants and parameters", Capability.LOCALS, Capability.LINKED),
    SAMPLER("a built-in draw", "its arguments", Capability.LOCALS, Capability.DRAW),
    TIME_CONDITION(
            "the condition of `observeall` or of an observer by group",
            "`timestep`, `timesteps`, constants and parameters",
            Capability.TIME),
    TOTALS(
            "an observer outside a reduction",
            "reductions such as `sum(...)`, globals, the time, constants and parameters",
            Capability.TIME,
            Capability.GLOBALS,
            Capability.REDUCE),
    GLOBAL(
            "a global section outside a reduction",
            "reductions such as `sum(...)`, globals, locals, the time, constants and parameters",
            Capability.TIME,
            Capability.GLOBALS,
            Capability.LOCALS,
            Capability.DRAW,
            Capability.REDUCE),
    GUARD(
            "the guard of a `pick`",
            "its own cell only",
            Capability.TIME,
            Capability.GLOBALS,
            Capability.CELL,
            Capability.LINKED),
    OBSERVED(
            "an observer",
            "the cells as they are",
            Capability.TIME,
            Capability.GLOBALS,
            Capability.CELL,
            Capability.NEIGHBOURS,
            Capability.LINKED),
    LET(
            "a `let`",
            "the cells as they are",
            Capability.TIME,
            Capability.GLOBALS,
            Capability.CELL,
            Capability.NEIGHBOURS,
            Capability.LINKED),
    INIT(
            "an `init`",
            "its own cell only",
            Capability.TIME,
            Capability.GLOBALS,
            Capability.CELL,
            Capability.LOCALS,
            Capability.LINKED,
            Capability.DRAW),
    BEHAVIOUR(
            "a behaviour",
            "its own cell and the neighbours",
            Capability.TIME,
            Capability.GLOBALS,
            Capability.CELL,
            Capability.NEIGHBOURS,
            Capability.LOCALS,
            Capability.LINKED,
            Capability.DRAW),
    SEQUENTIAL(
            "a sequential behaviour",
            "its own cell and the neighbours",
            Capability.TIME,
            Capability.GLOBALS,
            Capability.CELL,
            Capability.NEIGHBOURS,
            Capability.LOCALS,
            Capability.LINKED,
            Capability.DRAW);

    enum Capability {
        TIME,
        GLOBALS,
        CELL,
        NEIGHBOURS,
        LOCALS,
        LINKED,
        DRAW,
        REDUCE
    }

    private final String description;
    private final String inputs;
    private final List<Capability> capabilities;

    CodeKind(String description, String inputs, Capability... capabilities) {
        this.description = description;
        this.inputs = inputs;
        this.capabilities = List.of(capabilities);
    }

    boolean allows(Capability capability) {
        return capabilities.contains(capability);
    }

    Diagnostic forbids(Capability capability, String what, Span span) {
        String help =
                switch (capability) {
                    case DRAW -> "draw in an `init` or a behaviour, and pass or store the result";
                    case REDUCE ->
                        "a reduction belongs in an `observe` entry, an `until` or a global section, outside any other reduction";
                    case LINKED -> "linked functions run on the device, for a cell";
                    default -> "code here may read " + inputs;
                };
        return Diagnostic.error(span, what + " cannot be used in " + description)
                .withHelp(help);
    }
}
