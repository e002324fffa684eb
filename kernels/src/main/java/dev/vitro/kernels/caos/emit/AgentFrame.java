package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.BEGIN;
import static dev.vitro.kernels.caos.emit.Variables.CELL;
import static dev.vitro.kernels.caos.emit.Variables.CENSUS;
import static dev.vitro.kernels.caos.emit.Variables.COUNT;
import static dev.vitro.kernels.caos.emit.Variables.COUNTED;
import static dev.vitro.kernels.caos.emit.Variables.DRAWER;
import static dev.vitro.kernels.caos.emit.Variables.END;
import static dev.vitro.kernels.caos.emit.Variables.FIRST;
import static dev.vitro.kernels.caos.emit.Variables.GIVEN;
import static dev.vitro.kernels.caos.emit.Variables.ITEM;
import static dev.vitro.kernels.caos.emit.Variables.ITEMS;
import static dev.vitro.kernels.caos.emit.Variables.MOST_ITEMS;
import static dev.vitro.kernels.caos.emit.Variables.SCRATCH;
import static dev.vitro.kernels.caos.emit.Variables.SELF;
import static dev.vitro.kernels.caos.emit.Variables.SHARE;
import static dev.vitro.kernels.caos.emit.Variables.SHARES;
import static dev.vitro.kernels.caos.emit.Variables.X;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.AgentStream;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Threading;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Signature;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What every kernel that meets agents begins with: its pointers to their columns, and its loop over agents or cells. */
final class AgentFrame implements CellAccess {
    private static final int MOST_PREFETCHES = 8;

    final GridFrame grid;
    final Library library;
    final Plan plan;
    final Program program;
    final Block code;
    final Signature signature;

    AgentFrame(GridFrame grid) {
        this.grid = grid;
        library = grid.library;
        plan = grid.plan;
        code = grid.code;
        program = plan.dataflow().setup().program();
        List<Variable> parameters =
                new ArrayList<>(List.of(SCRATCH, CENSUS, FIRST, GIVEN, COUNTED, SHARES, MOST_ITEMS));
        program.kinds().forEach(kind -> parameters.addAll(Variables.table(kind).parameters()));
        signature = grid.signature.extended("vitro_agent", parameters);
    }

    AgentLayout layout(Symbol.Kind kind) {
        return plan.agents().layout(kind);
    }

    /** A column's value for the agent whose code this is. */
    CExpr own(AgentLayout.Column column) {
        return library.column(column).at(SELF);
    }

    /** For the section with this number, or with -1 for anything else. */
    void kernel(String comment, String name, int section, Runnable body) {
        grid.kernel(comment, name, signature, Math.max(0, section), () -> {
            for (Symbol.Kind kind : program.kinds()) {
                Variables.Table table = Variables.table(kind);
                for (AgentLayout.Column column : layout(kind).columns()) {
                    CExpr offset = C.of((long) column.offset());
                    code.let(
                            library.column(column),
                            table.source
                                    .plus(table.room.times(offset))
                                    .to(column.element().global()));
                    code.let(
                            library.targetColumn(column),
                            table.target
                                    .plus(table.targetRoom.times(offset))
                                    .to(column.element().global()));
                }
            }
            grid.declareOneStep(section);
            divideWork();
            body.run();
        });
    }

    /** A kernel for one work item, which may change the census. */
    void singleKernel(String comment, String name, Runnable body) {
        grid.kernel(
                comment,
                name,
                signature,
                0,
                () -> code.when(C.GLOBAL_ID.eq(0), () -> {
                    divideWork();
                    body.run();
                }));
    }

    private void divideWork() {
        Threading threading = plan.schedule().threading();
        code.let(COUNT, CENSUS.at(Census.FULL).ne(0).select(C.of(0L), GIVEN.plus(CENSUS.at(COUNTED))));
        CExpr shares = threading == Threading.CPU ? SHARES : C.of(Threading.MOST_GPU_ITEMS);
        // A work item stores whole vectors of agents.
        int lanes = threading.grain(Layout.LANES, 1);
        Variable even = code.let(
                "even",
                COUNT.plus(shares).minus(1).dividedBy(shares).plus(lanes - 1).bitAnd(-lanes));
        code.let(
                SHARE,
                C.min(C.of(Threading.MOST_SHARE), C.max(C.of(plan.agents().leastShare()), even))
                        .to(INT));
        code.let(ITEMS, COUNT.plus(SHARE).minus(1).dividedBy(SHARE));
    }

    /** A kernel in which nothing lasts from one agent to the next. */
    void agentKernel(String comment, String name, Symbol.Kind kind, Runnable perAgent) {
        kernel(comment, name, -1, () -> eachItem(() -> eachAgent(kind, perAgent)));
    }

    void eachItem(Runnable body) {
        code.count(ITEM, C.GLOBAL_ID, ITEMS, C.GLOBAL_SIZE, () -> {
            code.let(BEGIN, ITEM.times(SHARE));
            code.let(END, C.min(BEGIN.plus(SHARE), COUNT));
            body.run();
        });
    }

    /** Loops over the rows of an item's agents. */
    void eachRow(Runnable body) {
        code.count(SELF, FIRST.plus(BEGIN), FIRST.plus(END), body);
    }

    /** The same, but a CPU passes over a vector of rows, from {@code self} on, in which the test finds none. */
    void eachRowAmong(Supplier<CExpr> test, Runnable body) {
        if (!plan.schedule().threading().batchesAgents()) {
            eachRow(body);
            return;
        }
        Variable batch = new Variable("batch", LONG);
        code.count(batch, FIRST.plus(BEGIN), FIRST.plus(END), C.of(Layout.LANES), () -> {
            code.scope(() -> {
                code.let(SELF, batch);
                Variable found = code.let("found", test.get().bitsAs(ULONG.of(2)));
                code.when(found.lane(0).bitOr(found.lane(1)).eq(0), code::continueLoop);
            });
            code.count(SELF, batch, code.let("stop", C.min(batch.plus(Layout.LANES), FIRST.plus(END))), body);
        });
    }

    void eachAgent(Symbol.Kind kind, Runnable body) {
        eachRow(() -> {
            identify(code, kind, cell());
            body.run();
        });
    }

    /** The index of the cell at the present position. */
    CExpr cell() {
        return grid.cell(GridFrame.position(here()));
    }

    /** The offset of the present cell. */
    List<Integer> here() {
        return Collections.nCopies(grid.rank, 0);
    }

    /** Whether the present position lies outside the launch's box. */
    CExpr isOutside() {
        return isOutside(GridFrame.position(here()));
    }

    CExpr isOutside(List<CExpr> position) {
        List<CExpr> tests = new ArrayList<>();
        for (Variables.Axis axis : grid.axes(0)) {
            CExpr along = position.get(tests.size());
            tests.add(along.lt(axis.start).bitOr(along.ge(axis.end)));
        }
        return C.join(Operator.BIT_OR, tests);
    }

    /** The number of a cell in the grid, with the first axis fastest. */
    CExpr number(List<CExpr> position) {
        return folded(position, axis -> C.of(plan.shape().extent(axis)));
    }

    /** The position of the cell with such a number. */
    List<CExpr> positionOf(CExpr number) {
        List<CExpr> position = new ArrayList<>();
        CExpr rest = number;
        for (int extent : plan.shape().extents()) {
            position.add(rest.modulo(extent).to(INT));
            rest = rest.dividedBy(extent);
        }
        return position;
    }

    /** The number of the block that holds a position of the grid, as {@code Partition.holder} finds it. */
    CExpr holder(List<CExpr> position) {
        CExpr block = C.of(0L);
        for (int axis = grid.rank - 1; axis >= 0; axis--) {
            int parts = plan.partition().parts().get(axis);
            CExpr part = position.get(axis).to(LONG).plus(1).times(parts).minus(1);
            block = parts == 1
                    ? block
                    : block.times(parts).plus(part.dividedBy(plan.shape().extent(axis)));
        }
        return block;
    }

    /** Declares where the agent is, and whose draws it makes. */
    void identify(Block into, Symbol.Kind kind, CExpr cell) {
        List<CExpr> position = position(kind, SELF);
        for (int axis = 0; axis < grid.rank; axis++) {
            into.let(Variables.axis(axis).position, position.get(axis));
        }
        into.let(CELL, cell);
        into.let(DRAWER, own(layout(kind).identity()));
    }

    List<CExpr> position(Symbol.Kind kind, CExpr row) {
        return IntStream.range(0, grid.rank)
                .mapToObj(axis -> axis < program.rank()
                        ? library.column(layout(kind).position(axis)).at(row)
                        : C.of(0))
                .toList();
    }

    /** Asks a CPU's cache for what an agent further down the table will need of some planes, which it cannot guess. */
    void prefetch(Symbol.Kind kind, List<Op.Load> loads) {
        if (plan.schedule().threading().prefetches()) {
            prefetch(code, code.let("ahead", grid.cell(position(kind, SELF.plus(AgentLayout.AHEAD)))), loads);
        }
    }

    /** The same, given the index of that agent's cell. */
    void prefetch(Block into, CExpr cell, List<Op.Load> loads) {
        loads.stream()
                .map(load -> {
                    Plane plane = plan.layout().busiestPlaneOf(load.field());
                    return element(
                            grid.now(plane),
                            plane,
                            cell.plus(plan.layout().distance(load.offset())
                                    - load.offset().get(0)));
                })
                .distinct()
                .limit(MOST_PREFETCHES)
                .forEach(element -> into.call("PREFETCH_NEAR", element));
    }

    /** The loads of a flow that reach memory, at a place that is known beforehand. */
    List<Op.Load> fetched(Flow flow) {
        List<Integer> rings = program.kinds().stream()
                .filter(plan.binning()::hasRings)
                .map(kind -> new Bin(kind, true).field(program))
                .toList();
        return flow.nodes().stream()
                .filter(node -> node.op() instanceof Op.Load)
                .flatMap(node -> node.loads().stream())
                .filter(load -> !rings.contains(load.field()))
                .toList();
    }

    /** Loops over an item's cells, a part of a row at a time. */
    void eachCell(Runnable body) {
        Variable done = code.let("done", BEGIN);
        code.whileTrue(done.lt(END), () -> {
            Variables.Axis x = Variables.axis(0);
            Variable from = code.let(x.named("from"), x.start.plus(done.modulo(x.length())));
            CExpr rest = done.dividedBy(x.length());
            for (Variables.Axis axis : grid.axes(1)) {
                code.let(axis.position, axis.start.plus(rest.modulo(axis.length())));
                rest = rest.dividedBy(axis.length());
            }
            Variable to = code.let(x.named("to"), from.plus(C.min(x.end.minus(from), END.minus(done))));
            code.update(done, Operator.ADD, to.minus(from));
            code.count(X, from, to, () -> {
                code.let(CELL, cell());
                code.let(
                        DRAWER,
                        folded(GridFrame.position(here()), axis -> C.literal(ULONG, AgentStream.AXIS_MULTIPLIER)));
                body.run();
            });
        });
    }

    /** A position as one number, with the first axis fastest and a radix for each. */
    private CExpr folded(List<CExpr> position, IntFunction<CExpr> radix) {
        CExpr number = position.get(grid.rank - 1).to(ULONG);
        for (int axis = grid.rank - 2; axis >= 0; axis--) {
            number = number.times(radix.apply(axis)).plus(position.get(axis));
        }
        return number;
    }

    /** The element of a plane's copy that holds the cell with an index. */
    static CExpr element(Variable copy, Plane plane, CExpr cell) {
        return copy.at(cell.shiftRight(plane.representation().shift()));
    }

    @Override
    public CExpr old(Plane plane, List<Integer> offset) {
        return element(grid.now(plane), plane, CELL.plus(plan.layout().distance(offset)));
    }

    @Override
    public void store(Body body, Plane plane, int row, CExpr value) {
        body.code.store(grid.next(plane).at(CELL), value);
    }

    @Override
    public boolean isScattered() {
        return true;
    }
}
