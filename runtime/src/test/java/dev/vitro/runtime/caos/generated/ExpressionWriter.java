package dev.vitro.runtime.caos.generated;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes random expressions of a given type, for one part of a program. */
final class ExpressionWriter {
    enum Capability {
        /** Coordinates and time. */
        POSITION_AND_TIME,
        NEIGHBOURS,
        DRAWS
    }

    private final Shape shape;
    private final SeededRandom random;
    private final List<Name> names;
    private final Set<Capability> capabilities;

    ExpressionWriter(Shape shape, SeededRandom random, List<Name> names, Set<Capability> capabilities) {
        this.shape = shape;
        this.random = random;
        this.names = List.copyOf(names);
        this.capabilities = capabilities;
    }

    ExpressionWriter with(Name name) {
        return new ExpressionWriter(
                shape, random, Stream.concat(names.stream(), Stream.of(name)).toList(), capabilities);
    }

    /** Kernels cannot carry a direction through a long loop, so in one those locals are only read. */
    ExpressionWriter inLongLoop() {
        return new ExpressionWriter(
                shape,
                random,
                names.stream()
                        .map(name -> name.kind() == ValueType.DIR && name.role() == Name.Role.LOCAL
                                ? new Name(name.text(), ValueType.DIR, name.length(), Name.Role.CONSTANT)
                                : name)
                        .toList(),
                capabilities);
    }

    List<Name> names() {
        return names;
    }

    Name newest() {
        return names.get(names.size() - 1);
    }

    boolean can(Capability capability) {
        return capabilities.contains(capability);
    }

    String of(ValueType kind, int depth) {
        if (depth <= 0 || random.oneIn(8)) {
            return leaf(kind);
        }
        int below = depth - 1;
        if (random.oneIn(7)) {
            return "(" + of(ValueType.BOOL, below) + " ? " + of(kind, below) + " : " + of(kind, below) + ")";
        }
        if (can(Capability.DRAWS) && random.oneIn(20)) {
            return "choose (" + kind + " chosen in " + set(kind) + ")";
        }
        List<Name> functions = names.stream()
                .filter(name -> name.role() == Name.Role.FUNCTION && name.kind() == kind)
                .toList();
        if (!functions.isEmpty() && random.oneIn(4)) {
            Name function = random.pick(functions);
            return function.arguments().stream()
                    .map(argument -> of(argument, below))
                    .collect(Collectors.joining(", ", function.text() + "(", ")"));
        }
        return switch (kind) {
            case BOOL -> truth(below);
            case INT -> whole(below);
            case ENUM -> random.oneIn(2) ? leaf(kind) : "(phase) " + below(shape.phases(), below);
            case FLOAT, DOUBLE -> real(kind, below);
            case DIR -> random.oneIn(2) ? "(-" + leaf(kind) + ")" : "(" + leaf(kind) + "^" + literal(kind) + ")";
        };
    }

    String set(ValueType kind) {
        if (kind == ValueType.DIR && random.oneIn(2)) {
            boolean square = shape.rank() <= 2 && random.oneIn(2);
            return square ? "moore(1)" : shape.rank() <= 2 && random.oneIn(4) ? "neumann(2)" : "neumann(1)";
        }
        if (kind == ValueType.INT && random.oneIn(2)) {
            return random.between(-1, 1) + ".." + random.word("1 2 3 small");
        }
        return "[" + random.several(1, 4, ", ", () -> random.oneIn(3) ? leaf(kind) : literal(kind)) + "]";
    }

    String probability() {
        if (random.oneIn(4)) {
            return of(ValueType.INT, 1) + " * 0.125";
        }
        return random.oneIn(4)
                ? of(ValueType.BOOL, 1) + " ? 0.9 : 0.2f"
                : random.word("0.5 0.25 0.3 0.7f 0.01 0.99 0.0 1.0 rate");
    }

    String literal(ValueType kind) {
        return switch (kind) {
            case BOOL -> random.word("true false");
            case INT ->
                !shape.finite() && random.oneIn(4)
                        ? random.word("127 128 255 256 32767 65536 (-129) (-1) 374761393 2147483647 (-2147483648)")
                        : Integer.toString(random.between(0, 5));
            case ENUM -> "p" + random.between(0, shape.phases() - 1);
            case FLOAT -> random.word("0.1f 0.5f 2.0f 0.0f (-0.3f)");
            case DOUBLE -> random.word("0.1 0.25 3.0 1e-3 (-0.7) rate");
            case DIR ->
                random.oneIn(8)
                        ? "."
                        : random.oneIn(3)
                                ? "(" + random.pick(shape.directions()) + "^" + random.pick(shape.directions()) + ")"
                                : random.pick(shape.directions());
        };
    }

    /** The name with an index that is always inside it. */
    String element(Name name) {
        if (name.length() == 0) {
            return name.text();
        }
        return name.text() + "["
                + (random.oneIn(name.isLong() ? 1 : 3) ? below(name.length(), 0) : random.between(0, name.length() - 1))
                + "]";
    }

    /** A read of an attribute or a {@code let}, mostly at a neighbour. */
    String read(Name name) {
        boolean ofCell = name.role() == Name.Role.ATTRIBUTE || name.role() == Name.Role.LET;
        return element(name)
                + (ofCell && can(Capability.NEIGHBOURS) && !random.oneIn(3)
                        ? "[" + of(ValueType.DIR, random.oneIn(8) ? 1 : 0) + "]"
                        : "");
    }

    private String below(int limit, int depth) {
        return "((" + of(ValueType.INT, depth) + " & " + (limit > 8 ? 255 : 7) + ") % " + limit + ")";
    }

    private String leaf(ValueType kind) {
        List<Name> fitting = names.stream()
                .filter(name -> name.kind() == kind && name.role() != Name.Role.FUNCTION)
                .filter(name -> name.role() != Name.Role.CONSTANT || random.oneIn(2))
                .toList();
        if (kind == ValueType.INT && can(Capability.POSITION_AND_TIME) && random.oneIn(shape.finite() ? 25 : 8)) {
            return random.oneIn(2) ? random.pick(shape.axes()) : random.word("timestep timestep timesteps size(X)");
        }
        return fitting.isEmpty() || random.oneIn(kind == ValueType.DIR ? 3 : 6)
                ? literal(kind)
                : read(random.pick(fitting));
    }

    private String truth(int depth) {
        return switch (random.between(0, 7)) {
            case 0 -> "!" + of(ValueType.BOOL, depth);
            case 1, 2 -> infix(ValueType.BOOL, "&& || && || & | ^ == !=", depth);
            case 3 -> infix(random.oneIn(3) ? ValueType.DIR : ValueType.ENUM, "== !=", depth);
            case 4 ->
                can(Capability.DRAWS) && random.oneIn(3) ? "(random() < 0.4)" : "(bool) " + of(ValueType.INT, depth);
            default -> infix(random.pick(shape.storedKinds()), "< <= > >= == !=", depth);
        };
    }

    private String whole(int depth) {
        boolean general = !shape.finite();
        return switch (random.between(0, 9)) {
            case 0 -> "(" + random.word("- ~ +") + of(ValueType.INT, depth) + ")";
            case 1, 2 -> "(int) " + of(random.pick(shape.storedKinds()), depth);
            case 3 ->
                "(" + of(ValueType.INT, depth) + random.pick(List.of(" / ", " % "))
                        + (random.oneIn(3) ? "(" + of(ValueType.INT, depth) + " | 1)" : random.word("2 3 4 7 -3"))
                        + ")";
            case 4 ->
                "(" + of(ValueType.INT, depth) + random.pick(List.of(" << ", " >> "))
                        + (general ? of(ValueType.INT, depth) : random.word("1 2")) + ")";
            case 5 ->
                random.oneIn(2)
                        ? "abs(" + of(ValueType.INT, depth) + ")"
                        : "offset(" + of(ValueType.DIR, depth) + ", " + random.pick(shape.axes()) + ")";
            default -> infix(ValueType.INT, "+ + + - - * & | ^", depth);
        };
    }

    /** OpenCL need not round a float's division or root correctly, so those are left to doubles. */
    private String real(ValueType kind, int depth) {
        boolean single = kind == ValueType.FLOAT || shape.family() == Family.SINGLE;
        return switch (random.between(0, 8)) {
            case 0 -> "(-" + of(kind, depth) + ")";
            case 1 -> "(" + kind + ") " + of(random.pick(shape.storedKinds()), depth);
            case 5 ->
                shape.family() == Family.GLOBALS
                        ? random.word("min max") + "(" + of(kind, depth) + ", " + of(kind, depth) + ")"
                        : arithmetic(kind, single, depth);
            case 2 -> random.word("fabs floor") + "(" + of(kind, depth) + ")";
            case 3 -> single ? "(" + of(kind, depth) + " * (1.0 / 3.0))" : "sqrt(fabs(" + of(kind, depth) + "))";
            case 4 -> can(Capability.DRAWS) ? "(" + kind + ") " + random.word("random() normal()") : leaf(kind);
            default -> arithmetic(kind, single, depth);
        };
    }

    private String arithmetic(ValueType kind, boolean single, int depth) {
        return infix(kind, single ? "+ - *" : "+ + - - * * /", depth);
    }

    private String infix(ValueType operands, String operators, int depth) {
        return "(" + of(operands, depth) + " " + random.word(operators) + " " + of(operands, depth) + ")";
    }
}
