package dev.vitro.runtime.caos.generated;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a whole random program, ending with observers of every field and of every kind of reduction. */
final class ProgramWriter {
    private static final int MOST_CELLS = 2500;

    /** Around the widths of vectors and of bit planes' words. */
    private static final List<Integer> WIDTHS = List.of(1, 2, 3, 7, 15, 17, 31, 33, 63, 64, 65, 70, 129, 131, 257, 515);

    private static final List<Integer> HEIGHTS = List.of(1, 2, 3, 4, 5, 9, 17, 35, 67);
    private static final Set<ExpressionWriter.Capability> AT_CELL =
            Set.of(ExpressionWriter.Capability.POSITION_AND_TIME, ExpressionWriter.Capability.NEIGHBOURS);

    private final SeededRandom random;
    private final Shape shape;
    private final StringBuilder text = new StringBuilder();
    private final List<Name> globals = new ArrayList<>();
    private final List<Name> variables = new ArrayList<>();
    private final List<Name> attributes = new ArrayList<>();
    private final List<Name> lets = new ArrayList<>();
    private final List<Integer> staticAxes = new ArrayList<>();
    private final boolean draws;
    private final boolean longLoops;
    private final boolean hasGlobals;
    private final Optional<AgentWriter> agents;

    ProgramWriter(Family family, SeededRandom random) {
        this.random = random;
        longLoops = family == Family.LOOPS;
        hasGlobals = family == Family.GLOBALS;
        boolean hasAgents = family == Family.AGENTS
                || family == Family.SEQUENTIAL && !random.oneIn(4)
                || (longLoops || family == Family.SINGLE || family == Family.GLOBALS) && random.oneIn(4);
        shape = new Shape(
                family,
                family == Family.FINITE || longLoops && !hasAgents && random.oneIn(4),
                random.pick(List.of(1, 2, 2, 2, 2, 3, 3, 4)),
                random.between(2, 5));
        draws = random.oneIn(2) || hasAgents;
        agents = hasAgents ? Optional.of(new AgentWriter(shape, random)) : Optional.empty();
    }

    String program() {
        declarations();
        if (hasGlobals) {
            repeat(1, 3, this::variable);
        }
        grid();
        repeat(0, 2, this::table);
        repeat(0, 2, this::function);
        cell();
        agents.ifPresent(this::declareAgents);
        globals.addAll(variables);
        repeat(hasGlobals ? 1 : 0, 2, this::let);
        init("", attributes);
        if (hasGlobals) {
            repeat(0, 1, () -> globalSection("init"));
            repeat(0, 1, this::pick);
        }
        if (attributes.size() > 1 && random.oneIn(3)) {
            init("", attributes.subList(0, 1));
        }
        if (!staticAxes.isEmpty()) {
            // Boundary cells never change, so they may not read what does.
            globals.removeAll(variables);
            repeat(0, 3, () -> init(edges(), List.of(random.pick(attributes))));
            globals.addAll(variables);
        }
        agents.ifPresent(this::agentSections);
        if (shape.family() == Family.SEQUENTIAL) {
            repeat(1, 2, this::sequential);
        }
        if (hasGlobals) {
            repeat(1, 2, () -> globalSection("behaviour"));
        }
        repeat(1, longLoops || random.oneIn(2) ? 1 : 3, this::behaviour);
        if (hasGlobals) {
            repeat(0, 1, () -> globalSection("behaviour"));
        }
        observers();
        agents.ifPresent(this::agentObservers);
        return text.toString();
    }

    private void declarations() {
        line(IntStream.range(0, shape.phases())
                .mapToObj(i -> "p" + i)
                .collect(Collectors.joining(", ", "enum phase { ", " };")));
        line("timesteps " + random.between(3, longLoops ? 4 : agents.isPresent() ? 8 : 20) + ";");
        line("param int small = " + random.between(1, 3) + ";");
        line("param double rate = 0." + random.between(1, 9) + ";");
        line("extern int abs(int); extern double sqrt(double);");
        line(
                "extern double fabs(double); extern float fabs(float); extern double floor(double); extern float floor(float);");
        globals.add(new Name("small", ValueType.INT, 0, Name.Role.CONSTANT));
    }

    private void grid() {
        List<String> axes = new ArrayList<>();
        int room = shape.family() == Family.SEQUENTIAL && random.oneIn(2)
                ? 3 * MOST_CELLS
                : longLoops ? MOST_CELLS / 32 : agents.isPresent() ? MOST_CELLS / 8 : MOST_CELLS;
        for (int axis = 0; axis < shape.rank(); axis++) {
            int most = Math.max(1, room >> (shape.rank() - 1 - axis));
            int extent = random.pick((axis == 0 ? WIDTHS : HEIGHTS)
                    .stream().filter(size -> size <= most).toList());
            room /= extent;
            int first = random.between(-3, 3);
            boolean cyclic = random.oneIn(2);
            boolean mirror = hasGlobals && random.oneIn(2);
            if (!cyclic && !mirror) {
                staticAxes.add(axis);
            }
            axes.add(shape.axes().get(axis) + ":" + (random.oneIn(4) ? first + ".." + (first + extent - 1) : extent)
                    + ":"
                    + shape.directions().get(2 * axis) + "<.>"
                    + shape.directions().get(2 * axis + 1) + (mirror ? ":mirror" : cyclic ? ":cyclic" : ":static"));
        }
        line("grid " + String.join(", ", axes) + ";");
    }

    private void variable() {
        Name global = new Name(
                random.fresh("g"), random.pick(shape.storedKinds()), random.oneIn(4) ? 2 : 0, Name.Role.GLOBAL);
        boolean isGiven = global.length() == 0 && random.oneIn(2);
        line("global " + global.declaration()
                + (isGiven ? " = " + writer(List.of(), Set.of()).literal(global.kind()) : "") + ";");
        variables.add(global);
    }

    /** Its reductions come first, as they may read no global that it has assigned. */
    private void globalSection(String when) {
        Optional<AgentWriter.AgentKind> kind = agents.filter(any -> when.equals("behaviour") && random.oneIn(2))
                .map(all -> random.pick(all.kinds()));
        List<Name> read = new ArrayList<>(when.equals("init") ? attributes : cellNames());
        kind.ifPresent(own -> read.addAll(own.attributes()));
        ExpressionWriter terms = writer(read, when.equals("init") ? Set.of() : AT_CELL);
        BodyWriter body = new BodyWriter(shape, random, variables);
        List<Name> totals = new ArrayList<>();
        repeat(0, 3, () -> {
            String reduction = random.word("avg min max sum all any cnt");
            Name total = new Name(random.fresh("total"), ValueType.DOUBLE, 0, Name.Role.LOCAL);
            ValueType operand = reduction.matches("all|any|cnt")
                    ? ValueType.BOOL
                    : random.pick(attributes).kind();
            body.line(total.declaration() + " = " + reduction + "(" + terms.of(operand, 1) + ");");
            totals.add(total);
        });
        ExpressionWriter writer = writer(totals, draws ? Set.of(ExpressionWriter.Capability.DRAWS) : Set.of());
        storeLocals(body, body.statements(writer, random.between(0, 2), 2), List.of(random.pick(variables)));
        section(when + " global" + kind.map(own -> " " + own.name()).orElse(""), body);
    }

    /** It never asks for more cells than there are. */
    private void pick() {
        Name attribute = random.pick(attributes);
        BodyWriter body = new BodyWriter(shape, random, List.of(attribute));
        body.store(attribute.elements().get(0), attribute.kind(), "X + 5");
        section(random.oneIn(2) ? "init pick ((size(X) + 1) / 2)" : "init pick (1 | X % 2 == 0 || size(X) == 1)", body);
    }

    private void table() {
        ValueType kind = random.oneIn(3) ? ValueType.DIR : random.pick(shape.storedKinds());
        Name table = new Name(
                random.fresh("table"),
                kind,
                longLoops ? LongLoopWriter.arrayLength(random) : random.between(1, 4),
                Name.Role.CONSTANT);
        ExpressionWriter writer = writer(List.of(), Set.of());
        line("const " + table.declaration() + " = ["
                + random.several(table.length(), table.length(), ", ", () -> writer.literal(kind)) + "];");
        globals.add(table);
    }

    private void function() {
        ValueType kind = random.pick(shape.storedKinds());
        List<Name> arguments = new ArrayList<>();
        repeat(
                1,
                2,
                () -> arguments.add(
                        new Name(random.fresh("arg"), random.pick(shape.storedKinds()), 0, Name.Role.LOCAL)));
        BodyWriter body = new BodyWriter(shape, random, List.of());
        ExpressionWriter writer = body.statements(writer(arguments, Set.of()), random.between(0, 1), 1);
        if (random.oneIn(2)) {
            body.line((random.oneIn(3)
                            ? "foreach (int turn in 0..2 | turn == " + writer.of(ValueType.INT, 0)
                            : "if (" + writer.of(ValueType.BOOL, 1))
                    + ") return " + writer.of(kind, 1) + ";");
        }
        body.line("return " + writer.of(kind, 2) + ";");
        Name function = new Name(
                random.fresh("fn"),
                kind,
                0,
                Name.Role.FUNCTION,
                arguments.stream().map(Name::kind).toList());
        section(
                function.declaration()
                        + arguments.stream().map(Name::declaration).collect(Collectors.joining(", ", "(", ")")),
                body);
        globals.add(function);
    }

    private void cell() {
        repeat(
                1,
                3,
                () -> attributes.add(new Name(
                        random.fresh("a"),
                        random.pick(shape.storedKinds()),
                        longLoops && random.oneIn(4)
                                ? LongLoopWriter.arrayLength(random)
                                : random.oneIn(6) ? random.between(1, 3) : 0,
                        Name.Role.ATTRIBUTE)));
        line(attributes.stream().map(Name::declaration).collect(Collectors.joining("; ", "cell { ", "; }")));
    }

    private void let() {
        Name let = new Name(random.fresh("derived"), random.pick(shape.storedKinds()), 0, Name.Role.LET);
        line("let " + let.declaration() + " = " + writer(attributes, AT_CELL).of(let.kind(), hasGlobals ? 3 : 2) + ";");
        lets.add(let);
    }

    private String edges() {
        List<Integer> axes = new ArrayList<>(staticAxes);
        return random.several(
                1,
                Math.min(2, axes.size()),
                "^",
                () -> shape.directions()
                        .get(2 * axes.remove(random.between(0, axes.size() - 1)) + random.between(0, 1)));
    }

    private void init(String edges, List<Name> assigned) {
        BodyWriter body = new BodyWriter(shape, random, assigned);
        body.line("int noise = " + random.between(1, 999) + ";");
        for (String axis : shape.axes()) {
            body.line("noise = (noise + " + axis + ") * 374761393; noise ^= noise >> 13;");
        }
        for (Name attribute : assigned) {
            if (attribute.isLong()) {
                body.line("foreach (int slot in 0.." + (attribute.length() - 1) + ")");
                body.store(attribute.text() + "[slot]", attribute.kind(), "noise * (slot + 1) >> 9 & 1023");
                continue;
            }
            for (String element : attribute.elements()) {
                body.store(element, attribute.kind(), "noise >> " + random.between(4, 20) + " & 1023");
            }
        }
        List<Name> readable = new ArrayList<>(attributes);
        readable.removeAll(assigned);
        body.line("if ((noise & 3) == 0) {");
        ExpressionWriter writer = writer(readable, capabilities(Set.of(ExpressionWriter.Capability.POSITION_AND_TIME)));
        if (longLoops && random.oneIn(8)) {
            writer = new LongLoopWriter(shape, random, body, assigned).write(writer);
        }
        body.statements(writer, random.between(0, 2), 1);
        body.line("}");
        section(edges.isEmpty() ? "init" : "init[" + edges + "]", body);
    }

    private void behaviour() {
        List<Name> assigned = random.oneIn(2) ? attributes : List.of(random.pick(attributes));
        BodyWriter body = new BodyWriter(shape, random, assigned);
        ExpressionWriter writer = body.count(writer(cellNames(), capabilities(AT_CELL)), random.pick(attributes));
        if (hasGlobals) {
            writer = body.count(writer, random.pick(lets));
        }
        writer = body.statements(writer, random.between(0, 2), 2);
        if (longLoops) {
            writer = new LongLoopWriter(shape, random, body, assigned).write(writer);
        }
        storeLocals(body, writer, assigned);
        if (random.oneIn(40)) {
            String risk =
                    random.pick(List.of("7 / (X + timestep - 9)", "(phase) (timestep / 3)", "probe[timestep / 2]"));
            body.line("int probe[3];");
            body.line("if (" + writer.of(ValueType.BOOL, 1) + ") {");
            body.store(assigned.get(0).elements().get(0), assigned.get(0).kind(), risk);
            body.line("}");
        }
        body.statements(writer, random.between(0, 2), 2);
        section("behaviour", body);
    }

    /** Every local feeds the attributes, so that little of the code before is dead. */
    private void storeLocals(BodyWriter body, ExpressionWriter writer, List<Name> assigned) {
        String sum = writer.names().stream()
                .filter(name -> name.role() == Name.Role.LOCAL)
                .flatMap(name -> name.elements().stream()
                        .map(element -> name.kind() == ValueType.DIR ? "offset(" + element + ", X)" : element))
                .collect(Collectors.joining(" + "));
        for (Name attribute : assigned) {
            body.store(
                    writer.element(attribute),
                    attribute.kind(),
                    (sum.isEmpty() ? "" : sum + " + ") + writer.of(random.pick(shape.storedKinds()), 2));
        }
    }

    private void declareAgents(AgentWriter writer) {
        writer.kinds().forEach(kind -> line(kind.declaration()));
        for (Name count : writer.counts()) {
            Name let = new Name(random.fresh("derived"), count.kind(), 0, Name.Role.LET);
            line("let " + let.declaration() + " = " + count.text() + ";");
            lets.add(let);
        }
    }

    private void agentSections(AgentWriter kinds) {
        BodyWriter init = new BodyWriter(shape, random, attributes.subList(0, 1));
        ExpressionWriter ofInit = writer(
                attributes.subList(1, attributes.size()),
                capabilities(Set.of(ExpressionWriter.Capability.POSITION_AND_TIME)));
        kinds.populate(init, init.statements(ofInit, random.between(0, 1), 0));
        section("init", init);
        int fewer = shape.family() == Family.SEQUENTIAL ? 3 : 0;
        repeat(Math.max(0, 2 - fewer), 4 - fewer, () -> {
            boolean isAgent = !random.oneIn(4);
            AgentWriter.AgentKind kind = random.pick(kinds.kinds());
            List<Name> own = isAgent ? kind.attributes() : List.of();
            BodyWriter body = new BodyWriter(shape, random, isAgent ? List.of() : attributes);
            ExpressionWriter writer = body.statements(
                    writer(Stream.concat(cellNames().stream(), own.stream()).toList(), capabilities(AT_CELL)),
                    random.between(0, 2),
                    1);
            if (longLoops && random.oneIn(3)) {
                writer = new LongLoopWriter(shape, random, body, isAgent ? List.of() : attributes).write(writer);
                storeLocals(body, writer, isAgent ? own : attributes);
            }
            if (!random.oneIn(3)) {
                writer = kinds.visit(body, writer, isAgent, 2);
                Name target = random.pick(isAgent ? own : attributes);
                body.store(
                        writer.element(target), target.kind(), writer.newest().text());
            }
            for (int left = random.between(isAgent ? 1 : 0, 3); left > 0; left--) {
                kinds.act(body, writer, isAgent);
            }
            section(isAgent ? "behaviour " + kind.name() : "behaviour", body);
        });
    }

    private void sequential() {
        Optional<AgentWriter.AgentKind> kind =
                agents.filter(any -> !random.oneIn(4)).map(all -> random.pick(all.kinds()));
        List<Name> own = kind.map(AgentWriter.AgentKind::attributes).orElse(List.of());
        BodyWriter body = new BodyWriter(shape, random, attributes);
        ExpressionWriter writer =
                writer(Stream.concat(cellNames().stream(), own.stream()).toList(), capabilities(AT_CELL));
        new TurnWriter(shape, random, body, attributes, agents, kind).write(writer);
        section("behaviour " + kind.map(each -> each.name() + " ").orElse("") + "sequential", body);
    }

    private void agentObservers(AgentWriter kinds) {
        AgentWriter.AgentKind kind = random.pick(kinds.kinds());
        ExpressionWriter writer = writer(
                Stream.concat(cellNames().stream(), kind.attributes().stream()).toList(), AT_CELL);
        ValueType extra = random.pick(shape.storedKinds());
        line("observeall " + kind.name() + " (\"roster\", true) {");
        entry(extra, "extra", writer.of(extra, 1));
        line("}");
        line("observe " + kind.name() + " (\"census\", true) {");
        repeat(1, 3, () -> reduction(writer));
        line("}");
    }

    private void observers() {
        ExpressionWriter writer = writer(cellNames(), AT_CELL);
        line("observeall (\"cells\", true) {");
        for (Name attribute : attributes) {
            attribute.elements().forEach(element -> entry(attribute.kind(), element, element));
        }
        ValueType extra = random.pick(shape.storedKinds());
        entry(extra, "extra", writer.of(extra, 1));
        line("}");
        line("observe (\"totals\", true) {");
        repeat(1, 4, () -> reduction(writer));
        variables.forEach(global -> global.elements().forEach(element -> entry(global.kind(), element, element)));
        line("}");
    }

    /** Sums of reals have no cancellation, so that their order barely matters. */
    private void reduction(ExpressionWriter writer) {
        String reduction = random.word("avg min max sum sum prod all any cnt cnt");
        Name attribute = random.pick(attributes);
        String value = random.oneIn(2) ? writer.element(attribute) : writer.of(attribute.kind(), 1);
        String test = writer.of(ValueType.BOOL, 1);
        String operand =
                switch (reduction) {
                    case "all", "any", "cnt" -> test;
                    case "prod" ->
                        test
                                + (attribute.kind().isReal()
                                        ? " ? 1.001 : 0.999"
                                        : " ? (X == 1 && timestep == 2 ? 0 : -1) : 1");
                    case "sum", "avg" -> attribute.kind().isReal() ? "fabs(" + value + ")" : value;
                    default -> value;
                };
        entry(ValueType.DOUBLE, random.fresh(reduction), reduction + "(" + operand + ")");
    }

    private void entry(ValueType kind, String name, String value) {
        line("  " + kind + " \"" + name + "\" = " + value + ";");
    }

    private List<Name> cellNames() {
        return Stream.of(attributes, attributes, lets).flatMap(List::stream).toList();
    }

    private Set<ExpressionWriter.Capability> capabilities(Set<ExpressionWriter.Capability> certain) {
        Set<ExpressionWriter.Capability> capabilities = EnumSet.copyOf(certain);
        if (draws) {
            capabilities.add(ExpressionWriter.Capability.DRAWS);
        }
        return capabilities;
    }

    private ExpressionWriter writer(List<Name> own, Set<ExpressionWriter.Capability> capabilities) {
        return new ExpressionWriter(
                shape, random, Stream.concat(globals.stream(), own.stream()).toList(), capabilities);
    }

    private void repeat(int least, int most, Runnable part) {
        for (int times = random.between(least, most); times > 0; times--) {
            part.run();
        }
    }

    private void section(String head, BodyWriter body) {
        line(head + " {\n" + body.text() + "}");
    }

    private void line(String line) {
        text.append(line).append('\n');
    }
}
