package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Reads;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.Shape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lowers the parts of a program into one graph, taking each field to stay within a given range. */
final class Lowering {
    /** No boundary lies deeper than this. */
    private static final int DEEPEST_BOUNDARY = 1 << 20;

    /** A bound on time that keeps its sum with coordinates from wrapping, and is the same for nearly every run. */
    private static final int USUAL_RUN = 1 << 30;

    /** Groups of rows overrun the ends of their axis, which wastes little of one this long. */
    private static final int THICK_AXIS = 32;

    private final Graph graph = new Graph(true);
    private final Setup setup;
    private final Program program;
    private final List<Field> fields;
    private final List<Range> ranges;
    private final GlobalSections globals;

    Lowering(Setup setup, List<Range> ranges) {
        this.setup = setup;
        this.ranges = ranges;
        program = setup.program();
        fields = Bin.allFields(program);
        globals = new GlobalSections(graph, setup, kind -> kind.isPresent() ? meeting(kind) : running());
    }

    /** Every field's first value, stored or not, as far as no init needs the whole grid. */
    Flow init(Preset preset) {
        List<Program.Init> inits = innerInits(preset).stream()
                .takeWhile(init -> !needsWholeGrid(init) && program.kinds().isEmpty())
                .toList();
        return init(preset, inits, preset.fields().keySet(), 0);
    }

    /**
     * Every field's value after some inits of the cells, and after those of the boundary.
     *
     * @param stored the fields that have values already
     * @param cutoff the slot that the first init needs, if it picks
     */
    private Flow init(Preset preset, List<Program.Init> ofCells, Set<Field> stored, int cutoff) {
        Start start = new Start();
        Statements statements = new Statements(graph, setup, start, false, Optional.empty());
        Node inside = graph.truth(true);
        for (int axis = 0; axis < program.rank(); axis++) {
            inside = graph.and(inside, graph.not(graph.or(start.isBeyond(axis, false), start.isBeyond(axis, true))));
        }
        List<Node> zeros = new ArrayList<>();
        for (int field = 0; field < fields.size(); field++) {
            zeros.add(graph.constant(stored(field), Value.zero(stored(field), 0)));
            start.values.add(stored.contains(fields.get(field)) ? load(field) : zeros.get(field));
        }
        for (Program.Init init : ofCells) {
            Map<Integer, Node> assigned =
                    statements.section(inside, () -> isChosen(init, cutoff, statements), init.body());
            assigned.keySet().removeIf(field -> preset.fields().containsKey(fields.get(field)));
            assigned.forEach(start.values::set);
        }
        List<Program.Init> inits = new ArrayList<>(program.inits());
        inits.sort(Comparator.comparingInt(init -> init.edges().size()));
        List<Node> interior = start.values;
        start.values = zeros;
        start.beyond = true;
        for (Program.Init init : inits) {
            Node covered = graph.and(graph.truth(!init.edges().isEmpty()), start.isBeforeMirrors());
            for (Program.Edge edge : init.edges()) {
                covered = graph.and(covered, start.isBeyond(edge.axis(), edge.upper()));
            }
            if (!covered.is(0)) {
                for (Map.Entry<Integer, Node> each :
                        statements.section(covered, init.body()).entrySet()) {
                    start.values.set(
                            each.getKey(), graph.select(covered, each.getValue(), start.values.get(each.getKey())));
                }
            }
        }
        List<Node> results = new ArrayList<>();
        for (int field = 0; field < fields.size(); field++) {
            results.add(graph.select(inside, interior.get(field), start.values.get(field)));
        }
        return statements.state.flow(results);
    }

    Set<Long> limits() {
        return graph.limits();
    }

    List<Section> behaviours() {
        List<Section> sections = new ArrayList<>();
        for (Stmt body : program.behaviours()) {
            if (body instanceof Stmt.OfGlobals global) {
                globals.lower(global, sections.size(), Set.of(), meeting(Optional.empty()))
                        .ifPresent(sections::add);
            } else if (body instanceof Stmt.OfAgents own) {
                ofAgents(own).ifPresent(sections::add);
            } else if (body instanceof Stmt.Sequential turns) {
                sequential(turns).ifPresent(sections::add);
            } else {
                boolean meetsAgents = body.contains(Stmt.WithAgents.class);
                Statements statements = meetsAgents ? meeting(Optional.empty()) : running();
                ofCells(statements, statements.section(graph.truth(true), body), Set.of())
                        .ifPresent(sections::add);
            }
        }
        return sections;
    }

    /** What follows {@link #init}. With agents, each init is a section, as it may meet those that earlier ones spawned. */
    List<Section> laterInits(Preset preset) {
        List<Section> sections = new ArrayList<>();
        Deque<Program.Init> rest = new ArrayDeque<>(innerInits(preset));
        if (program.kinds().isEmpty()) {
            takeLocal(rest, new ArrayList<>());
        }
        while (!rest.isEmpty()) {
            Program.Init first = rest.pop();
            Optional<GlobalUpdate.Cutoff> search = first.pick().map(globals::cutoff);
            search.ifPresent(own -> sections.add(new Section(new Flow(List.of()), own)));
            int cutoff = search.map(GlobalUpdate.Cutoff::slot).orElse(0);
            if (first.body() instanceof Stmt.OfGlobals global) {
                globals.lower(global, -1, preset.globals(), meeting(Optional.empty()))
                        .ifPresent(sections::add);
                if (boundaryReadsGlobals()) {
                    sections.add(inPlace(preset, List.of(), 0));
                }
            } else if (program.kinds().isEmpty()) {
                sections.add(inPlace(preset, takeLocal(rest, new ArrayList<>(List.of(first))), cutoff));
            } else {
                Statements statements = meeting(Optional.empty());
                ofCells(
                                statements,
                                statements.section(
                                        graph.truth(true), () -> isChosen(first, cutoff, statements), first.body()),
                                preset.fields().keySet())
                        .ifPresent(sections::add);
            }
        }
        return sections;
    }

    /** Those of this run that are not the boundary's. */
    private List<Program.Init> innerInits(Preset preset) {
        return program.inits().stream()
                .filter(init -> init.edges().isEmpty() && (preset.plainInits() || !init.isPlain()))
                .toList();
    }

    private static boolean needsWholeGrid(Program.Init init) {
        return init.pick().isPresent() || !init.isPlain();
    }

    /** Moves over the leading inits that can join a kernel. */
    private static List<Program.Init> takeLocal(Deque<Program.Init> from, List<Program.Init> into) {
        while (!from.isEmpty() && !needsWholeGrid(from.peek())) {
            into.add(from.pop());
        }
        return into;
    }

    private boolean boundaryReadsGlobals() {
        return program.inits().stream()
                .anyMatch(init -> !init.edges().isEmpty()
                        && !new Reads()
                                .add(init.body())
                                .all(Expr.GlobalValue.class)
                                .isEmpty());
    }

    private Node isChosen(Program.Init init, int cutoff, Statements cell) {
        return init.pick().map(pick -> globals.isPicked(pick, cutoff, cell)).orElse(graph.truth(true));
    }

    private Section inPlace(Preset preset, List<Program.Init> inits, int cutoff) {
        List<Field> declared = Field.of(program);
        Flow flow = init(preset, inits, Set.copyOf(declared), cutoff);
        return new Section(
                IntStream.range(0, declared.size()).boxed().toList(),
                flow.withResults(flow.results().subList(0, declared.size())));
    }

    /** Absent if it does nothing. What it assigns to the kept fields is ignored. */
    private Optional<Section> ofCells(Statements statements, SortedMap<Integer, Node> assigned, Set<Field> kept) {
        assigned.keySet().removeIf(field -> !kept.isEmpty() && kept.contains(fields.get(field)));
        Flow flow = statements.state.flow(List.copyOf(assigned.values()));
        return flow.roots().isEmpty()
                ? Optional.empty()
                : Optional.of(new Section(
                        List.copyOf(assigned.keySet()), flow, statements.state.meetsAgents(), Optional.empty()));
    }

    private Optional<Section> ofAgents(Stmt.OfAgents behaviour) {
        Statements statements = meeting(Optional.of(behaviour.kind()));
        AgentUpdate agentUpdate = statements.agents.update(
                statements.section(graph.truth(true), behaviour),
                statements.state.place(behaviour.site()).known());
        return Optional.of(
                new Section(List.of(), statements.state.flow(agentUpdate.roots()), true, Optional.of(agentUpdate)));
    }

    private Optional<Section> sequential(Stmt.Sequential behaviour) {
        Statements statements = new Statements(graph, setup, present(), behaviour.kind());
        statements.section(graph.truth(true), behaviour);
        Turn.Ending ending = statements.agents.ending();
        Flow flow = statements.state.flow(ending.roots());
        long place = statements.state.place(behaviour.site()).known();
        Turn turn = new Turn(program, behaviour.kind(), flow, ending, place, behaviour.span());
        return Optional.of(new Section(flow, turn));
    }

    /** The whole program, given sections from this lowering that keep within its ranges. */
    Dataflow complete(Preset preset, List<Section> laterInits, List<Section> behaviours) {
        Flow first = init(preset);
        List<Integer> storedFields = new ArrayList<>();
        List<Node> values = new ArrayList<>();
        SortedMap<Integer, Section> loaders = new TreeMap<>();
        for (int field = 0; field < fields.size(); field++) {
            if (!ranges.get(field).isExact()) {
                storedFields.add(field);
                values.add(first.results().get(field));
                if (preset.fields().containsKey(fields.get(field))) {
                    loaders.put(field, loader(field));
                }
            }
        }
        int rowAxis = rowAxis(behaviours);
        List<Measure> measures = new ArrayList<>();
        List<Dataflow.Entry> entries = new ArrayList<>();
        List<Dataflow.Listing> listings = new ArrayList<>();
        List<Observer> observers = new ArrayList<>(program.observers());
        for (Observer observer : program.observers()) {
            if (observer instanceof Observer.Series series) {
                series.grouping().ifPresent(groups -> observers.add(groups.members()));
            }
        }
        for (Observer observer : observers) {
            if (observer instanceof Observer.Reducing reducing) {
                Measure measure =
                        Measure.of(reducing, -1, reducing.kind().isPresent() ? meeting(reducing.kind()) : running());
                measures.add(measure.withFlow(RowSums.regroup(graph, measure.flow(), rowAxis)));
            } else if (observer instanceof Observer.Roster roster) {
                Statements statements = meeting(Optional.of(roster.kind()));
                listings.add(new Dataflow.Listing(
                        roster,
                        statements.state.flow(roster.entries().stream()
                                .map(entry -> graph.stored(statements.expressions.scalar(entry.value())))
                                .toList())));
            } else {
                ((Observer.Snapshot) observer).entries().forEach(entry -> entries.add(entry(entry)));
            }
        }
        program.appearance().show().ifPresent(show -> entries.add(entry(show.entry())));
        Stream.concat(laterInits.stream(), behaviours.stream())
                .flatMap(section -> section.global().stream())
                .forEach(update -> update.reductions().forEach(reduced -> measures.add(reduced.measure())));
        List<Section> regrouped = new ArrayList<>();
        for (Section section : behaviours) {
            regrouped.add(
                    section.isScheduled()
                            ? section.withFlow(RowSums.regroup(graph, section.flow(), rowAxis))
                            : section);
        }
        Section init = new Section(storedFields, first.withResults(values));
        return new Dataflow(
                setup,
                Shape.of(setup),
                rowAxis,
                fields,
                ranges,
                globals.slots(),
                init,
                loaders,
                regrouped,
                measures,
                entries,
                laterInits,
                listings);
    }

    /**
     * Rows side by side share their loads. That saves most along the last axis that is read, as a sweep still has its
     * neighbours along the earlier ones in the nearest cache.
     */
    private int rowAxis(List<Section> behaviours) {
        Shape shape = Shape.of(setup);
        return IntStream.range(2, shape.rank())
                .filter(axis -> shape.extent(axis) >= Math.min(shape.extent(1), THICK_AXIS))
                .filter(axis ->
                        behaviours.stream().anyMatch(section -> section.flow().reach(axis) > 0))
                .max()
                .orElse(1);
    }

    private Section loader(int field) {
        Node owned = graph.opaque(Op.Given.OWNED, Type.Basic.BOOL, List.of(), Range.TRUTH);
        Node staged = graph.opaque(Op.Given.STAGED, stored(field), List.of(), Range.ANY);
        Node value = graph.select(owned, staged, load(field));
        return new Section(List.of(field), new Flow(List.of(value)));
    }

    private Dataflow.Entry entry(Observer.Entry entry) {
        Statements statements = running();
        Node value = statements.expressions.scalar(entry.value());
        return new Dataflow.Entry(entry, statements.state.flow(List.of(graph.stored(value))));
    }

    private Type.Basic stored(int field) {
        return Graph.stored(fields.get(field).type());
    }

    private Node load(int field) {
        return read(field, DirectionTable.of(graph, Value.Direction.here(program.rank())));
    }

    private Node read(int field, DirectionTable offset) {
        List<Op.Load> loads = new ArrayList<>();
        offset.options().forEach(option -> loads.add(new Op.Load(field, Shape.padded(option.offsets(), 0))));
        return offset.index().isConstant()
                ? graph.opaque(
                        loads.get(Choices.first(offset.index(), loads.size())),
                        stored(field),
                        List.of(),
                        ranges.get(field))
                : graph.opaque(new Op.Gather(loads), stored(field), List.of(offset.index()), ranges.get(field));
    }

    private Node position(int axis, boolean beyond) {
        boolean hasBoundary = beyond && !program.axes().get(axis).cyclic();
        long margin = hasBoundary ? DEEPEST_BOUNDARY : 0;
        return graph.opaque(
                new Op.Position(axis, hasBoundary),
                Type.Basic.INT,
                List.of(),
                Range.between(-margin, setup.extents().get(axis) - 1 + margin));
    }

    private Statements running() {
        return new Statements(graph, setup, present(), false, Optional.empty());
    }

    private Statements meeting(Optional<Symbol.Kind> self) {
        return new Statements(graph, setup, present(), true, self);
    }

    private CellInputs present() {
        return new CellInputs() {
            @Override
            public Node read(int field, DirectionTable offset) {
                return Lowering.this.read(field, offset);
            }

            @Override
            public Node position(int axis) {
                return Lowering.this.position(axis, false);
            }

            @Override
            public Node timestep() {
                return graph.opaque(
                        Op.Given.TIMESTEP,
                        Type.Basic.INT,
                        List.of(),
                        Range.between(0, setup.timesteps() <= USUAL_RUN ? USUAL_RUN : Integer.MAX_VALUE));
            }
        };
    }

    /** A cell during the inits, each of which sees what the earlier ones left in it. */
    private final class Start implements CellInputs {
        private List<Node> values = new ArrayList<>();
        private boolean beyond;

        /** Nothing reads the cells beyond a mirror, so no init runs there. */
        Node isBeforeMirrors() {
            Node before = graph.truth(true);
            for (int axis = 0; axis < program.rank(); axis++) {
                if (program.axes().get(axis).boundary() == Program.Boundary.MIRROR) {
                    before = graph.and(before, graph.not(graph.or(isBeyond(axis, false), isBeyond(axis, true))));
                }
            }
            return before;
        }

        Node isBeyond(int axis, boolean upper) {
            Node position = Lowering.this.position(axis, true);
            return upper
                    ? graph.not(
                            graph.less(position, graph.integer(setup.extents().get(axis))))
                    : graph.less(position, graph.integer(0));
        }

        @Override
        public Node read(int field, DirectionTable offset) {
            return values.get(field);
        }

        @Override
        public Node position(int axis) {
            return Lowering.this.position(axis, beyond);
        }

        @Override
        public Node timestep() {
            return graph.integer(0);
        }
    }
}
