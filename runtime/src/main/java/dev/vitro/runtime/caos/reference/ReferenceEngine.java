package dev.vitro.runtime.caos.reference;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Reads;
import dev.vitro.frontend.caos.model.Reduction;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.caos.Stripes;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.caos.engine.Encoding;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.engine.Population;
import dev.vitro.runtime.caos.picture.AgentMarks;
import dev.vitro.runtime.caos.picture.LiveCells;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a program by interpreting its model, one cell after another. It shares nothing with the kernels but the random
 * stream, so it is their oracle in tests; it is also what runs where there is no OpenCL driver.
 */
public final class ReferenceEngine implements Engine {
    private static final int MOST_CELLS = Integer.MAX_VALUE - 16;
    private static final double HEAP_SHARE = 0.8;

    private final GridShape grid;
    private final Box whole;
    private final int cells;
    private final BoundaryCells boundary;
    private final AgentStore agents;
    private final List<Value> globals;
    private Setup setup;
    private int timestep;

    /** By field and then by cell: the present state, and the one that a section is making. */
    private double[][] state;

    private double[][] next;

    public ReferenceEngine(Setup setup, InitialState initial) {
        this.setup = setup;
        grid = new GridShape(setup);
        if (!setup.program().linked().isEmpty()) {
            throw CellInterpreter.cannotRun(setup.program().linked().get(0));
        }
        refuseOversizeGrid();
        whole = Box.whole(setup.extents());
        cells = (int) whole.cells();
        agents = new AgentStore(setup.program(), grid, initial.population());
        globals = new ArrayList<>(initial.firstGlobals(setup));
        boundary = new BoundaryCells(setup, grid, agents, globals);
        state = new double[grid.fields()][cells];
        next = new double[grid.fields()][cells];
        load(initial);
        for (Program.Init init : setup.program().inits()) {
            if (init.body() instanceof Stmt.OfGlobals section) {
                initGlobals(section, initial.globals());
            } else if (initial.plainInits() && init.isPlain()) {
                section(
                        init.body(),
                        init.pick().map(this::picked).orElse(cell -> true),
                        new RandomDraws(
                                setup.seed(), 0, !setup.program().kinds().isEmpty()),
                        initial.fields().keySet());
            }
        }
        timestep = initial.timestep();
    }

    @Override
    public int timestep() {
        return timestep;
    }

    @Override
    public int stride() {
        return 1;
    }

    @Override
    public void advance(int target, List<Probe> probes, BiConsumer<Probe, List<Value>> answers) {
        for (Probe probe : probes) {
            stepUntil(probe.timestep());
            Stream<Value> totals =
                    probe.observer().reductions().stream().map(reduction -> total(probe.observer(), reduction));
            answers.accept(probe, Stream.concat(totals, globals.stream()).toList());
        }
        stepUntil(target);
    }

    @Override
    public List<Value> globals() {
        return List.copyOf(globals);
    }

    @Override
    public void endHere() {
        setup = setup.withTimesteps(timestep);
    }

    @Override
    public void read(Observer.Entry entry, Box box, ByteBuffer into) {
        double[] values =
                values(entry.value(), box).mapToDouble(Value::asDouble).toArray();
        Encoding.put(entry.value().type(), values, values.length, into.order(ByteOrder.LITTLE_ENDIAN));
    }

    @Override
    public LiveCells cells(int field) {
        return new HeapCells(Field.of(setup.program()).get(field).type(), grid, whole.rank(), state[field]);
    }

    @Override
    public AgentRecords list(Observer.Roster roster) {
        CellInterpreter interpreter = interpreter();
        List<Expr> entries =
                roster.entries().stream().map(Observer.Entry::value).toList();
        return agents.records(
                roster.kind(),
                entries.stream().map(Expr::type).toList(),
                (agent, i) ->
                        interpreter.as(new AgentDecision(roster.kind(), agent)).value(entries.get(i)));
    }

    @Override
    public AgentMarks marks() {
        return setup.program().kinds().isEmpty() ? AgentMarks.NONE : agents::marks;
    }

    @Override
    public Population population() {
        return agents.population();
    }

    @Override
    public Description description() {
        return new Description("reference engine", "reference", 1);
    }

    @Override
    public void close() {
        // The grid is on the heap.
    }

    private void stepUntil(int target) {
        for (; timestep < target; timestep++) {
            for (Stmt behaviour : setup.program().behaviours()) {
                if (behaviour instanceof Stmt.OfAgents own) {
                    section(own);
                } else if (behaviour instanceof Stmt.Sequential turns) {
                    RandomDraws draws = draws(true);
                    CellInterpreter interpreter =
                            new CellInterpreter(setup, grid, new GridStorage(state), agents, globals, timestep, draws);
                    new SequentialSection(turns, grid, agents, draws, interpreter).run();
                } else if (behaviour instanceof Stmt.OfGlobals own) {
                    section(own, draws(true));
                } else {
                    section(behaviour, cell -> true, draws(behaviour.contains(Stmt.WithAgents.class)), Set.of());
                }
            }
        }
    }

    private void section(Stmt.OfAgents behaviour) {
        RandomDraws draws = draws(true);
        CellInterpreter interpreter = interpreter(draws);
        List<AgentDecision> decisions = new ArrayList<>();
        for (AgentState agent : agents.of(behaviour.kind())) {
            AgentDecision decision = new AgentDecision(behaviour.kind(), agent);
            behaviour.accept(interpreter.as(decision));
            decisions.add(decision);
        }
        agents.apply(behaviour.kind(), decisions, (drawer, round) -> draws.lot(behaviour.site(), drawer, round));
        interpreter.gifts().forEach(this::deliver);
        agents.addSpawned();
    }

    /** A gift to an agent that has died is lost. */
    private void deliver(CellInterpreter.Gift gift) {
        if (gift.kind().isPresent()) {
            agents.find(gift.kind().get(), gift.owner())
                    .map(AgentState::values)
                    .ifPresent(values -> values[gift.number()] = gift.addedTo(values[gift.number()]));
        } else {
            double[] values = state[gift.number()];
            int cell = (int) gift.owner();
            values[cell] = gift.addedTo(CellInterpreter.typed(gift.type(), values[cell]))
                    .asDouble();
        }
    }

    private void section(Stmt.OfGlobals section, RandomDraws draws) {
        List<Value> totals = section.feedback().reductions().stream()
                .map(reduction -> Reductions.fedBack(
                        reduction, operands(section.feedback(), reduction).toList(), setup, timestep))
                .toList();
        section.accept(
                new CellInterpreter(setup, grid, new GridStorage(next), agents, globals, totals, timestep, draws));
    }

    private void initGlobals(Stmt.OfGlobals section, Map<Symbol.Global, List<Value>> kept) {
        List<Symbol.Global> assigned = new Reads().add(section.body()).assignedGlobals();
        if (assigned.isEmpty() || !kept.keySet().containsAll(assigned)) {
            section(section, new RandomDraws(setup.seed(), 0, true));
            kept.forEach((global, values) ->
                    Collections.copy(globals.subList(setup.program().positionOf(global), globals.size()), values));
            boundary.forget();
        }
    }

    /** By the cells' numbers. */
    private IntPredicate picked(Program.Pick pick) {
        CellInterpreter cell = interpreter();
        RandomDraws draws = new RandomDraws(setup.seed(), 0, true);
        List<Integer> eligible = IntStream.range(0, cells)
                .filter(number -> cell.at(GridShape.position(whole, number)).holds(pick.guard()))
                .boxed()
                .sorted(Comparator.comparingLong(number -> draws.lot(pick.site(), GridShape.position(whole, number))))
                .toList();
        return Set.copyOf(eligible.subList(0, (int) pick.among(eligible.size(), setup)))::contains;
    }

    /** Runs the body for the chosen cells, ignoring what it assigns to the kept fields. */
    private void section(Stmt body, IntPredicate chosen, RandomDraws draws, Set<Field> kept) {
        for (int field = 0; field < state.length; field++) {
            System.arraycopy(state[field], 0, next[field], 0, cells);
        }
        CellInterpreter cell = interpreter(draws);
        for (int number = 0; number < cells; number++) {
            if (chosen.test(number)) {
                body.accept(cell.at(GridShape.position(whole, number)));
            }
        }
        for (Field each : kept) {
            int field = grid.field(each.attribute(), each.element());
            System.arraycopy(state[field], 0, next[field], 0, cells);
        }
        double[][] old = state;
        state = next;
        next = old;
        agents.addSpawned();
    }

    private RandomDraws draws(boolean involvesAgents) {
        return new RandomDraws(setup.seed(), timestep + setup.streamOffset(), involvesAgents);
    }

    /** For observers, which never draw. */
    private CellInterpreter interpreter() {
        return interpreter(draws(false));
    }

    private CellInterpreter interpreter(RandomDraws draws) {
        return new CellInterpreter(setup, grid, new GridStorage(next), agents, globals, timestep, draws);
    }

    private Value total(Observer.Reducing observer, Reduction reduction) {
        long members = observer.kind().map(kind -> agents.of(kind).size()).orElse(cells);
        return Reductions.of(reduction, operands(observer, reduction), members, timestep);
    }

    private Stream<Value> operands(Observer.Reducing observer, Reduction reduction) {
        if (observer.kind().isEmpty()) {
            return values(reduction.operand(), whole);
        }
        Symbol.Kind kind = observer.kind().get();
        CellInterpreter interpreter = interpreter();
        return agents.of(kind).stream()
                .map(agent -> interpreter.as(new AgentDecision(kind, agent)).value(reduction.operand()));
    }

    private Stream<Value> values(Expr expression, Box box) {
        CellInterpreter cell = interpreter();
        return IntStream.range(0, (int) box.cells())
                .mapToObj(nth -> cell.at(GridShape.position(box, nth)).value(expression));
    }

    private void load(InitialState initial) {
        initial.fields().forEach((field, source) -> {
            Type type = field.type();
            double[] values = state[grid.field(field.attribute(), field.element())];
            new Stripes(whole).read(source, type.bytes(), read -> {
                Box box = read.box();
                double[] numbers = new double[(int) box.cells()];
                Encoding.get(type, read.bytes().clear(), numbers, numbers.length);
                for (Box row : box.slabs(box.extent(0))) {
                    System.arraycopy(
                            numbers, (int) box.cellsBefore(row), values, (int) whole.cellsBefore(row), row.extent(0));
                }
            });
        });
    }

    private void refuseOversizeGrid() {
        double count = 1;
        for (int extent : setup.extents()) {
            count *= extent;
        }
        double needed = 2 * count * grid.fields() * Double.BYTES;
        double available = Runtime.getRuntime().maxMemory() * HEAP_SHARE;
        if (needed > available || count > MOST_CELLS) {
            throw VitroException.refused(Diagnostic.error(String.format(
                            Locale.ROOT,
                            "this grid of %,.0f cells needs %,.0f MB of memory; the reference engine has %,.0f MB, for at most %,d cells",
                            count,
                            needed / 1e6,
                            available / 1e6,
                            MOST_CELLS))
                    .withHelp("use a smaller grid, or an OpenCL device (see `vitro devices`)"));
        }
    }

    /** Reads the present state, and writes the next or, in a sequential section, the same. */
    private final class GridStorage implements CellInterpreter.Storage {
        private final double[][] target;

        GridStorage(double[][] target) {
            this.target = target;
        }

        @Override
        public double old(int field, int[] position) {
            int number = grid.number(position);
            return number < 0 ? boundary.value(field, position) : state[field][number];
        }

        @Override
        public double pending(int field, int[] position) {
            return target[field][grid.number(position)];
        }

        @Override
        public void assign(int field, int[] position, double value) {
            target[field][grid.number(position)] = value;
        }
    }
}
