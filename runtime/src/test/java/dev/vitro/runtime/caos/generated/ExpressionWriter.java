package dev.vitro.runtime.caos.generated;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes random expressions of a given type, for one part of a program. */
final class ExpressionWriter {
    enum Power {
        /** Coordinates and time. */
        PLACE,
        NEIGHBOURS,
        DRAWS
    }

    private final Shape shape;
    private final Dice dice;
    private final List<Name> names;
    private final Set<Power> powers;

    ExpressionWriter(Shape shape, Dice dice, List<Name> names, Set<Power> powers) {
        this.shape = shape;
        this.dice = dice;
        this.names = List.copyOf(names);
        this.powers = powers;
    }

    ExpressionWriter with(Name name) {
        return new ExpressionWriter(
                shape, dice, Stream.concat(names.stream(), Stream.of(name)).toList(), powers);
    }

    /** Kernels cannot carry a direction through a long loop, so in one those locals are only read. */
    ExpressionWriter inLongLoop() {
        return new ExpressionWriter(
                shape,
                dice,
                names.stream()
                        .map(name -> name.kind() == Kind.DIR && name.role() == Name.Role.LOCAL
                                ? new Name(name.text(), Kind.DIR, name.length(), Name.Role.CONSTANT)
                                : name)
                        .toList(),
                powers);
    }

    List<Name> names() {
        return names;
    }

    Name newest() {
        return names.get(names.size() - 1);
    }

    boolean can(Power power) {
        return powers.contains(power);
    }

    String of(Kind kind, int depth) {
        if (depth <= 0 || dice.oneIn(8)) {
            return leaf(kind);
        }
        int below = depth - 1;
        if (dice.oneIn(7)) {
            return "(" + of(Kind.BOOL, below) + " ? " + of(kind, below) + " : " + of(kind, below) + ")";
        }
        if (can(Power.DRAWS) && dice.oneIn(20)) {
            return "choose (" + kind + " chosen in " + set(kind) + ")";
        }
        List<Name> functions = names.stream()
                .filter(name -> name.role() == Name.Role.FUNCTION && name.kind() == kind)
                .toList();
        if (!functions.isEmpty() && dice.oneIn(4)) {
            Name function = dice.pick(functions);
            return function.arguments().stream()
                    .map(argument -> of(argument, below))
                    .collect(Collectors.joining(", ", function.text() + "(", ")"));
        }
        return switch (kind) {
            case BOOL -> truth(below);
            case INT -> whole(below);
            case ENUM -> dice.oneIn(2) ? leaf(kind) : "(phase) " + below(shape.phases(), below);
            case FLOAT, DOUBLE -> real(kind, below);
            case DIR -> dice.oneIn(2) ? "(-" + leaf(kind) + ")" : "(" + leaf(kind) + "^" + literal(kind) + ")";
        };
    }

    String set(Kind kind) {
        if (kind == Kind.DIR && dice.oneIn(2)) {
            boolean square = shape.rank() <= 2 && dice.oneIn(2);
            return square ? "moore(1)" : shape.rank() <= 2 && dice.oneIn(4) ? "neumann(2)" : "neumann(1)";
        }
        if (kind == Kind.INT && dice.oneIn(2)) {
            return dice.between(-1, 1) + ".." + dice.word("1 2 3 small");
        }
        return "[" + dice.several(1, 4, ", ", () -> dice.oneIn(3) ? leaf(kind) : literal(kind)) + "]";
    }

    String probability() {
        if (dice.oneIn(4)) {
            return of(Kind.INT, 1) + " * 0.125";
        }
        return dice.oneIn(4)
                ? of(Kind.BOOL, 1) + " ? 0.9 : 0.2f"
                : dice.word("0.5 0.25 0.3 0.7f 0.01 0.99 0.0 1.0 rate");
    }

    String literal(Kind kind) {
        return switch (kind) {
            case BOOL -> dice.word("true false");
            case INT ->
                !shape.finite() && dice.oneIn(4)
                        ? dice.word("127 128 255 256 32767 65536 (-129) (-1) 374761393 2147483647 (-2147483648)")
                        : Integer.toString(dice.between(0, 5));
            case ENUM -> "p" + dice.between(0, shape.phases() - 1);
            case FLOAT -> dice.word("0.1f 0.5f 2.0f 0.0f (-0.3f)");
            case DOUBLE -> dice.word("0.1 0.25 3.0 1e-3 (-0.7) rate");
            case DIR ->
                dice.oneIn(8)
                        ? "."
                        : dice.oneIn(3)
                                ? "(" + dice.pick(shape.directions()) + "^" + dice.pick(shape.directions()) + ")"
                                : dice.pick(shape.directions());
        };
    }

    /** The name with an index that is always inside it. */
    String element(Name name) {
        if (name.length() == 0) {
            return name.text();
        }
        return name.text() + "["
                + (dice.oneIn(name.isLong() ? 1 : 3) ? below(name.length(), 0) : dice.between(0, name.length() - 1))
                + "]";
    }

    /** A read of an attribute or a {@code let}, mostly at a neighbour. */
    String read(Name name) {
        boolean ofCell = name.role() == Name.Role.ATTRIBUTE || name.role() == Name.Role.LET;
        return element(name)
                + (ofCell && can(Power.NEIGHBOURS) && !dice.oneIn(3)
                        ? "[" + of(Kind.DIR, dice.oneIn(8) ? 1 : 0) + "]"
                        : "");
    }

    private String below(int limit, int depth) {
        return "((" + of(Kind.INT, depth) + " & " + (limit > 8 ? 255 : 7) + ") % " + limit + ")";
    }

    private String leaf(Kind kind) {
        List<Name> fitting = names.stream()
                .filter(name -> name.kind() == kind && name.role() != Name.Role.FUNCTION)
                .filter(name -> name.role() != Name.Role.CONSTANT || dice.oneIn(2))
                .toList();
        if (kind == Kind.INT && can(Power.PLACE) && dice.oneIn(shape.finite() ? 25 : 8)) {
            return dice.oneIn(2) ? dice.pick(shape.axes()) : dice.word("timestep timestep timesteps size(X)");
        }
        return fitting.isEmpty() || dice.oneIn(kind == Kind.DIR ? 3 : 6) ? literal(kind) : read(dice.pick(fitting));
    }

    private String truth(int depth) {
        return switch (dice.between(0, 7)) {
            case 0 -> "!" + of(Kind.BOOL, depth);
            case 1, 2 -> infix(Kind.BOOL, "&& || && || & | ^ == !=", depth);
            case 3 -> infix(dice.oneIn(3) ? Kind.DIR : Kind.ENUM, "== !=", depth);
            case 4 -> can(Power.DRAWS) && dice.oneIn(3) ? "(random() < 0.4)" : "(bool) " + of(Kind.INT, depth);
            default -> infix(dice.pick(shape.storedKinds()), "< <= > >= == !=", depth);
        };
    }

    private String whole(int depth) {
        boolean general = !shape.finite();
        return switch (dice.between(0, 9)) {
            case 0 -> "(" + dice.word("- ~ +") + of(Kind.INT, depth) + ")";
            case 1, 2 -> "(int) " + of(dice.pick(shape.storedKinds()), depth);
            case 3 ->
                "(" + of(Kind.INT, depth) + dice.pick(List.of(" / ", " % "))
                        + (dice.oneIn(3) ? "(" + of(Kind.INT, depth) + " | 1)" : dice.word("2 3 4 7 -3")) + ")";
            case 4 ->
                "(" + of(Kind.INT, depth) + dice.pick(List.of(" << ", " >> "))
                        + (general ? of(Kind.INT, depth) : dice.word("1 2")) + ")";
            case 5 ->
                dice.oneIn(2)
                        ? "abs(" + of(Kind.INT, depth) + ")"
                        : "offset(" + of(Kind.DIR, depth) + ", " + dice.pick(shape.axes()) + ")";
            default -> infix(Kind.INT, "+ + + - - * & | ^", depth);
        };
    }

    /** OpenCL need not round a float's division or root correctly, so those are left to doubles. */
    private String real(Kind kind, int depth) {
        boolean single = kind == Kind.FLOAT || shape.family() == Family.SINGLE;
        return switch (dice.between(0, 8)) {
            case 0 -> "(-" + of(kind, depth) + ")";
            case 1 -> "(" + kind + ") " + of(dice.pick(shape.storedKinds()), depth);
            case 2 -> dice.word("fabs floor") + "(" + of(kind, depth) + ")";
            case 3 -> single ? "(" + of(kind, depth) + " * (1.0 / 3.0))" : "sqrt(fabs(" + of(kind, depth) + "))";
            case 4 -> can(Power.DRAWS) ? "(" + kind + ") " + dice.word("random() normal()") : leaf(kind);
            default -> infix(kind, single ? "+ - *" : "+ + - - * * /", depth);
        };
    }

    private String infix(Kind operands, String operators, int depth) {
        return "(" + of(operands, depth) + " " + dice.word(operators) + " " + of(operands, depth) + ")";
    }
}
