package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.DRAWER;
import static dev.vitro.kernels.caos.emit.Variables.SEED;
import static dev.vitro.kernels.caos.emit.Variables.SELF;
import static dev.vitro.kernels.caos.emit.Variables.STREAM_OFFSET;
import static dev.vitro.kernels.caos.emit.Variables.T;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.UCHAR;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.AgentStream;
import dev.vitro.kernels.caos.graph.Action;
import dev.vitro.kernels.caos.graph.AgentOp;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Slot;
import dev.vitro.kernels.caos.graph.Turn;
import dev.vitro.kernels.caos.graph.TurnOp;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.TurnPlan;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Signature;
import dev.vitro.kernels.ir.TranslationUnit;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes the kernel that takes the turns of a sequential section, and names its parameters for the host. {@code
 * order.cl} finds the turns that may be taken, and {@code window.cl} fills and empties the storage that they work on.
 */
public final class TurnKernels {
    /** The phase in which one work item takes all the turns that are left. */
    public static final int LAST_PHASE = 2;

    /** The ints of scratch memory that finding the order takes for each actor. */
    public static final int LIST_INTS = 5;

    /** The cells whose empty ones {@code claim any} counts together. */
    public static final int VACANCY_STRETCH = 512;

    /** The window's description, its cells' planes with the room in each, and its {@link Counter}s. */
    public static final Variable WINDOW = new Variable("window", new CType.Named("vitro_region").global());

    public static final Variable FIELDS = new Variable("fields", UCHAR.global());
    public static final Variable CELL_ROOM = new Variable("cell_room", LONG);
    public static final Variable COUNTERS = new Variable("counters", INT.global());
    public static final Variable VACANCIES = new Variable("vacancies", INT.global());

    /** For each cell its first actor and a mark, and for each actor whether it waits. */
    public static final Variable STARTS = new Variable("starts", INT.global());

    public static final Variable MARKS = new Variable("marks", UCHAR.global());
    public static final Variable WAITS = new Variable("waits", UCHAR.global());

    /** On a CPU, each work item lists here up to {@link #MOST} turns of a tile of this {@link #PHASE}. */
    public static final Variable LIST = new Variable("list", INT.global());

    public static final Variable PHASE = new Variable("phase", INT);
    public static final Variable MOST = new Variable("most", INT);

    /** On a GPU, so many work items take the listed turns from {@link #FROM} up to {@link #MOST}. */
    public static final Variable WORKERS = new Variable("workers", INT);

    public static final Variable FROM = new Variable("from", INT);

    /** The turns between two stages of prefetching, and the largest footprint whose cells are all fetched. */
    private static final int AHEAD = 8;

    private static final int MOST_PREFETCHED = 9;

    private static final List<KindParameters> KINDS =
            IntStream.range(0, Limits.KINDS).mapToObj(KindParameters::of).toList();

    /** The ints through which a window's kernels tell each other and the host how far they have got. */
    public enum Counter {
        /** The actors that the block still waits for. */
        WAITING,
        /** The turns that were listed last, and those before them. */
        READY,
        DONE,
        /** Whether a child found no room. */
        FULL,
        /** By kind: the row after the last record, the agents that end up in the block, and the children among them. */
        END,
        KEPT,
        CHILDREN;

        /** Their room, in whole cache lines. As much again follows for each core, where writes that are not made go. */
        public static final int ALL = (int) Layout.roundUp(CHILDREN.index() + Limits.KINDS, 32);

        public int index() {
            return ordinal() + Math.max(0, ordinal() - END.ordinal()) * (Limits.KINDS - 1);
        }
    }

    /** The kernels that fill and empty a window. */
    public enum Helper {
        COPY_ROWS,
        EXCUSE_BOUNDARY,
        COUNT_VACANCIES,
        COUNT_ARRIVALS,
        COUNT_ARRIVALS_BY_CELLS,
        PLACE_ARRIVALS,
        SORT_ARRIVALS,
        RECORD_ARRIVALS,
        EXPORT,
        COUNT_DEPARTURES,
        STORE_DEPARTURES;

        public String kernel() {
            return "vitro_" + name().toLowerCase(Locale.ROOT);
        }
    }

    /** A kind's records, how many there is room for, its cells' lists, and the nodes of its crowds' trees. */
    public record KindParameters(Variable records, Variable rows, Variable lists, Variable nodes) {
        private static KindParameters of(int kind) {
            return new KindParameters(
                    new Variable("k" + kind + "_records", UCHAR.global()),
                    new Variable("k" + kind + "_rows", INT),
                    new Variable("k" + kind + "_lists", INT.global()),
                    new Variable("k" + kind + "_nodes", new CType.Named("vitro_node").global()));
        }
    }

    private final GridFrame grid;
    private final Block code;
    private final TurnPlan plan;
    private final Turn turn;
    private final TurnFrame frame;

    /** By kind, the turn's latest child. */
    private final Map<Symbol.Kind, Variable> youngest = new LinkedHashMap<>();

    private TurnKernels(GridFrame grid, TurnPlan plan) {
        this.grid = grid;
        this.plan = plan;
        code = grid.code;
        turn = plan.turn();
        frame = new TurnFrame(plan);
        plan.born().forEach(kind -> youngest.put(kind, Variable.named("youngest_" + kind.name(), INT)));
    }

    public static KindParameters parameters(Symbol.Kind kind) {
        return KINDS.get(kind.number());
    }

    /** The parameters of a section's kernel, given those of the kernels that meet no agents. */
    public static Signature signature(Signature cells, TurnPlan plan) {
        List<Variable> more = new ArrayList<>(List.of(
                WINDOW, FIELDS, CELL_ROOM, COUNTERS, VACANCIES, STARTS, MARKS, WAITS, LIST, PHASE, MOST, WORKERS,
                FROM));
        plan.used().stream()
                .map(TurnKernels::parameters)
                .forEach(kind -> more.addAll(List.of(kind.records, kind.rows, kind.lists, kind.nodes)));
        return cells.extended(plan.kernel(), more);
    }

    /** The kernels that a CPU's sequential sections may launch. */
    static List<String> chained(Plan plan) {
        List<String> names = new ArrayList<>();
        TurnPlan.of(plan).forEach(turns -> names.add(turns.kernel()));
        if (!names.isEmpty()) {
            names.addAll(List.of("sum_shares", "scan_shares"));
            Stream.of(Helper.values()).forEach(helper -> names.add(helper.kernel()));
        }
        return names;
    }

    /** Writes those of all the sequential sections, after the code that agents' kernels share. */
    static void write(GridFrame grid) {
        List<TurnPlan> plans = TurnPlan.of(grid.plan);
        if (plans.isEmpty()) {
            return;
        }
        TranslationUnit unit = grid.library.unit();
        unit.define("TURNS_BY_TILES", plans.get(0).sweepsTiles());
        unit.define("LAST_PHASE", LAST_PHASE);
        unit.define("VACANCY_STRETCH", VACANCY_STRETCH);
        unit.define("CLAIM_TRIES", AgentStream.CLAIM_TRIES);
        for (Counter counter : Counter.values()) {
            unit.define("COUNTER_" + counter, counter.index());
        }
        List.of("window", "turn", "order").forEach(file -> grid.library.include(file, 1));
        plans.forEach(plan -> new TurnKernels(grid, plan).write());
    }

    private void write() {
        grid.kernel(
                "The turns of each " + turn.actor().map(Symbol.Kind::name).orElse("cell") + ", one at a time.",
                plan.kernel(),
                signature(grid.signature, plan),
                plan.number(),
                () -> {
                    grid.declareOneStep(plan.number());
                    frame.declare(code);
                    if (plan.sweepsTiles()) {
                        eachTile();
                    } else {
                        eachListed();
                    }
                });
    }

    private void eachTile() {
        Variable actors = code.let(
                "actors",
                C.compound(
                        new CType.Named("vitro_actors"),
                        List.of(
                                turn.actor()
                                        .map(kind -> parameters(kind).records)
                                        .orElse(FIELDS),
                                STARTS,
                                WAITS,
                                C.of(turn.actor()
                                        .map(kind -> plan.record(kind).stride())
                                        .orElse(0)),
                                key(),
                                T.plus(STREAM_OFFSET))));
        Variable own = code.let("own", LIST.plus(C.GLOBAL_ID.times(MOST).times(LIST_INTS)));
        code.let(TurnFrame.SINK, COUNTERS.plus(C.GLOBAL_ID.plus(1).times(Counter.ALL)));
        Variable tile = new Variable("tile", INT);
        code.loop(tile, C.GLOBAL_ID, C.TRUE, tile.assign(tile.plus(C.GLOBAL_SIZE)), () -> {
            Variable ready = code.let(
                    "ready",
                    C.call(INT, "vitro_turns_of_tile", WINDOW, actors, PHASE, tile, MARKS, own, MOST, COUNTERS));
            code.when(ready.lt(0), code::breakLoop);
            code.count("i", C.of(0), ready, i -> {
                code.when(i.plus(3 * AHEAD).lt(ready), () -> prefetch(ahead -> own.at(i.plus(ahead * AHEAD))));
                take(own.at(i));
            });
        });
    }

    /** Follows the pointers of later turns, a step further for each stage that they have come nearer. */
    private void prefetch(IntFunction<CExpr> actor) {
        turn.actor()
                .ifPresent(kind -> code.call(
                        "vitro_prefetch_record",
                        frame.agents(kind),
                        actor.apply(3).plus(1)));
        Variable later = code.let("later", frame.homeOf(actor.apply(2)));
        Variable sooner = code.let("sooner", frame.homeOf(actor.apply(1)));
        List<List<Integer>> near = plan.footprint()
                .filter(cells -> cells.size() <= MOST_PREFETCHED)
                .orElse(List.of(Collections.nCopies(grid.rank, 0)));
        for (Symbol.Kind kind : plan.used()) {
            for (List<Integer> offset : near) {
                if (offset.get(0) == 0) {
                    code.call("vitro_prefetch_list", frame.agents(kind), frame.beside(later, offset));
                }
                code.call(
                        "vitro_prefetch_head",
                        frame.agents(kind),
                        frame.beside(sooner, offset),
                        TurnFrame.SHAPE.member("cells", INT));
            }
        }
        code.scope(() -> prefetchPicks(actor.apply(1)));
    }

    /** Makes a later turn's picks among lists that do not change, as the state is now. */
    private void prefetchPicks(CExpr actor) {
        List<Node> picks = turn.flow().actions().stream()
                .flatMap(action -> action instanceof Action.Evaluate read ? Stream.of(read.node()) : Stream.empty())
                .filter(node -> node.op() instanceof TurnOp.Nth nth && !turn.rearranges(nth.kind()))
                .filter(node -> Node.cone(node.operands()).stream().allMatch(TurnKernels::isForeseeable))
                .toList();
        if (!picks.isEmpty()) {
            code.when(frame.homeOf(actor).ge(0), () -> {
                frame.identify(code, actor);
                LaneValues values = new LaneValues(new Body(grid.library, frame), 1, 0);
                for (Node pick : picks) {
                    CExpr row = values.scalar(pick);
                    values.body.code.call("vitro_prefetch_record", frame.agents(((TurnOp.Nth) pick.op()).kind()), row);
                }
                code.add(values.body.code);
            });
        }
    }

    private static boolean isForeseeable(Node node) {
        Op op = node.op();
        return node.isConstant()
                || node.isPure()
                || op instanceof AgentOp.AgentDraw
                || op instanceof Op.Position
                || op instanceof TurnOp.Cell
                || op instanceof TurnOp.Read
                || op == Op.Given.SELF
                || op == Op.Given.TIMESTEP;
    }

    private void eachListed() {
        Variable end = code.let("end", C.min(MOST, COUNTERS.at(Counter.READY.index())));
        Variable i = new Variable("i", LONG);
        code.when(
                C.GLOBAL_ID.lt(WORKERS),
                () -> code.count(i, C.GLOBAL_ID.plus(FROM), end, WORKERS, () -> take(LIST.at(i))));
    }

    private CExpr key() {
        return SEED.bitXor(C.literal(ULONG, turn.place()));
    }

    private void take(CExpr actor) {
        if (!plan.born().isEmpty()) {
            // What follows a lost child could fail where the program does not.
            code.when(C.call(INT, "IS_FULL", COUNTERS), code::returns);
        }
        frame.identify(code, actor);
        youngest.values().forEach(child -> code.let(child, C.of(0)));
        LaneValues values = new LaneValues(new Body(grid.library, frame), 1, 0);
        new ActionWriter(List.of(values), this::spawn).perform(turn.flow().actions());
        turn.flow().checks().forEach(values::report);
        values.keep(turn.flow().results());
        youngest.forEach(
                (kind, child) -> values.body.code.call("vitro_admit", frame.agents(kind), child, TurnFrame.HOME));
        turn.actor().ifPresent(kind -> end(values, frame.agents(kind)));
        code.add(values.body.code);
    }

    private void spawn(LaneValues outer, Action.Spawn spawn) {
        Block into = outer.body.code;
        Symbol.Kind kind = spawn.kind();
        into.when(outer.scalar(spawn.condition()), outer.body.scoped(() -> {
            Variable row = into.let(
                    "row",
                    C.call(
                            INT,
                            "vitro_bear",
                            frame.agents(kind),
                            COUNTERS,
                            C.of(kind.number()),
                            parameters(kind).rows,
                            turn.actor().isPresent() ? DRAWER : frame.cellNumber(),
                            youngest.get(kind)));
            LaneValues values = outer.nested();
            into.when(row.ne(0), () -> {
                for (int value = 0; value < spawn.values().size(); value++) {
                    into.store(
                            frame.place(new Slot.OfAgent(kind, value), row),
                            values.scalar(spawn.values().get(value)));
                }
                into.store(youngest.get(kind), row);
            });
        }));
    }

    private void end(LaneValues values, CExpr agents) {
        Block into = values.body.code;
        Turn.Ending ending = turn.ending();
        if (!ending.dies().is(0)) {
            into.when(values.scalar(ending.dies()), () -> into.call("vitro_remove", agents, SELF));
        }
        if (ending.mayMove()) {
            CExpr target = frame.cellAt(values, ending.steps());
            if (!ending.claimsAny().is(0)) {
                CExpr any = C.call(
                        INT,
                        "vitro_any_vacancy",
                        TurnFrame.SHAPE.address(),
                        agents,
                        TurnFrame.HOME,
                        key(),
                        DRAWER,
                        T.plus(STREAM_OFFSET));
                target = values.scalar(ending.claimsAny()).select(any, target);
            }
            into.call("vitro_move", agents, SELF, target, values.scalar(ending.claims()));
        }
    }
}
