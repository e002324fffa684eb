package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.BEGIN;
import static dev.vitro.kernels.caos.emit.Variables.CELL;
import static dev.vitro.kernels.caos.emit.Variables.COUNT;
import static dev.vitro.kernels.caos.emit.Variables.CROWDED;
import static dev.vitro.kernels.caos.emit.Variables.END;
import static dev.vitro.kernels.caos.emit.Variables.FIRST;
import static dev.vitro.kernels.caos.emit.Variables.SCRATCH;
import static dev.vitro.kernels.caos.emit.Variables.SELF;
import static dev.vitro.kernels.caos.emit.Variables.STEPS;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.UINT;

import dev.vitro.kernels.caos.Shape;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.Binning;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Writes the kernels that keep a {@link Bin}. While agents are few, {@code scratch} remembers the cells that they were
 * counted on, so that only those need emptying; {@code steps} says whether it does.
 *
 * <p>A grid in one block gets its cyclic halos here too. Among several blocks, ghost agents fill the halos.
 */
record BinKernels(AgentFrame frame, Bin bin, Block code) {
    private static final int WIPED_BYTES = 16;

    /** A work item's number among so many, and the positions along the last axis that it serves. */
    private static final Variable SLICE = new Variable("slice", LONG);

    private static final Variable SLICES = new Variable("slices", LONG);
    private static final Variable LOW = new Variable("low", INT);
    private static final Variable HIGH = new Variable("high", INT);

    void write() {
        frame.kernel(
                "Empties all of " + subject() + ", 16 bytes at a time.",
                AgentKernels.BinKernel.WIPE.of(bin),
                -1,
                () -> frame.eachItem(() -> wipe(BEGIN, END)));
        if (bin.lists()) {
            writeForLists();
        } else {
            frame.kernel(
                    "Empties " + subject() + " where it was last filled.",
                    AgentKernels.BinKernel.CLEAR.of(bin),
                    -1,
                    () -> frame.eachItem(() -> code.count("i", BEGIN, END, this::clear)));
            fill(List.of(bin), Optional.empty(), this::count);
        }
    }

    private void wipe(CExpr begin, CExpr end) {
        CType.Pointer chunks = UINT.of(4).global();
        code.count(
                "i",
                begin,
                end,
                i -> code.store(frame.grid.now(plane()).to(chunks).at(i), C.of(0)));
        if (isSplit()) {
            code.when(
                    CROWDED,
                    () -> code.count(
                            "i",
                            begin.times(4),
                            end.times(4),
                            i -> code.store(rest().to(chunks).at(i), C.of(0))));
        }
    }

    private void wipeSlice() {
        int last = frame.grid.rank - 1;
        Layout layout = frame.plan.layout();
        UnaryOperator<CExpr> chunk = position -> position.minus(Variables.axis(last).origin)
                .times(C.of(layout.cellPitch(last)))
                .dividedBy(WIPED_BYTES);
        code.when(
                STEPS.eq(AgentKernels.WIPES),
                () -> wipe(
                        code.let("begin", SLICE.eq(0).select(C.of(0L), chunk.apply(LOW))),
                        code.let(
                                "end",
                                SLICE.plus(1)
                                        .eq(SLICES)
                                        .select(C.of(layout.cellPitch(last + 1) / WIPED_BYTES), chunk.apply(HIGH)))));
    }

    private void clear(Variable i) {
        Layout layout = frame.plan.layout();
        code.let(CELL, SCRATCH.at(i));
        for (int axis = 0; axis < frame.grid.rank; axis++) {
            code.let(
                    Variables.axis(axis).position,
                    Variables.axis(axis)
                            .origin
                            .plus(CELL.modulo(layout.cellPitch(axis + 1)).dividedBy(layout.cellPitch(axis))));
        }
        set(C.of(0));
        if (isSplit()) {
            code.when(CROWDED, () -> eachImage(cell -> code.store(rest().at(cell), C.of(0))));
        }
    }

    private void count() {
        if (frame.plan.dataflow().ranges().get(field()).equals(Range.TRUTH)) {
            mark();
            return;
        }
        remember();
        eachImage(cell -> {
            if (isSplit()) {
                // The low byte alone says whether the cell is empty.
                code.when(element(cell).incremented().eq(255), () -> {
                    code.store(element(cell), C.of(1));
                    code.update(rest().at(cell), Operator.ADD, C.of(255));
                    code.store(GridFrame.crowdedFlag(), C.of(1));
                });
            } else {
                code.call("INCREMENT", element(cell).address());
            }
        });
    }

    private void writeForLists() {
        Binning binning = frame.plan.binning();
        Optional<BinKernels> counts = Optional.of(new BinKernels(frame, new Bin(bin.kind(), false), code))
                .filter(any -> binning.countsByLists(bin.kind()));
        if (binning.hasRings(bin.kind()) && counts.isPresent()) {
            RingLinker rings = new RingLinker(frame, bin.kind());
            fill(List.of(counts.get().bin), Optional.of(rings), () -> {
                rings.arrive(counts.get().isOccupied());
                counts.get().count();
            });
        } else {
            fill(
                    counts.isPresent() ? List.of(bin, counts.get().bin) : List.of(bin),
                    Optional.empty(),
                    () -> link(counts));
        }
        if (binning.sorts(bin.kind())) {
            frame.agentKernel(
                    "The second to arrive on a cell sorts its list.",
                    AgentKernels.BinKernel.SORT.of(bin),
                    bin.kind(),
                    () -> sort(counts.filter(any -> !isSliced())));
        }
        if (binning.isMirrored(bin)) {
            frame.agentKernel(
                    "Shows the lists near an edge beyond the opposite one.",
                    AgentKernels.BinKernel.MIRROR.of(bin),
                    bin.kind(),
                    () -> eachImage(cell -> code.when(cell.ne(CELL), () -> code.store(element(cell), element(CELL)))));
        }
        if (frame.plan.dataflow().claims(bin.kind())) {
            frame.agentKernel(
                    "Lists the claimants on the cells that they claim.",
                    AgentKernels.BinKernel.CLAIM.of(bin),
                    bin.kind(),
                    () -> code.when(isClaimant(), () -> push(table().earlier(SELF), false)));
        }
    }

    private void link(Optional<BinKernels> counts) {
        Binning binning = frame.plan.binning();
        if (binning.sorts(bin.kind())) {
            code.store(table().next(SELF), C.of(0));
        }
        push(binning.sorts(bin.kind()) ? table().earlier(SELF) : table().next(SELF), isSliced());
        if (binning.hasRings(bin.kind())) {
            code.call("vitro_join_ring", table().links, SELF);
        }
        counts.ifPresent(isSliced() ? BinKernels::count : BinKernels::mark);
    }

    private void sort(Optional<BinKernels> counts) {
        Variable earlier = code.let("earlier", table().earlier(SELF));
        code.when(earlier.ne(0).and(table().earlier(earlier).eq(0)), () -> {
            CExpr identities = frame.library.column(frame.layout(bin.kind()).identity());
            Variable head = code.let(
                    "head", C.call(INT, "vitro_sorted", table().links, identities, table().head(element(CELL))));
            code.store(element(CELL), table().epoch.plus(head));
            counts.ifPresent(own -> own.set(code.let("length", C.call(INT, "vitro_length", table().links, head))));
        });
    }

    /** Notes that the agent's cell is not empty. */
    void mark() {
        remember();
        set(C.of(1));
    }

    CExpr element(CExpr cell) {
        return AgentFrame.element(frame.grid.now(plane()), plane(), cell);
    }

    /** Whether a count says that the present cell has an agent. */
    CExpr isOccupied() {
        if (plane().representation() == Representation.PLANES) {
            return C.call(UINT, "vitro_bit", frame.grid.now(plane()), CELL).ne(0);
        }
        return element(CELL).ne(0);
    }

    CExpr isClaimant() {
        AgentLayout layout = frame.layout(bin.kind());
        return C.join(
                Operator.BIT_OR,
                IntStream.range(0, layout.rank())
                        .mapToObj(axis -> frame.own(layout.back(axis)))
                        .toList());
    }

    private void fill(List<Bin> touched, Optional<RingLinker> rings, Runnable perAgent) {
        List<Op.Load> loads = touched.stream()
                .map(each -> new Op.Load(each.field(frame.program), Collections.nCopies(frame.grid.rank, 0)))
                .toList();
        Runnable body = () -> {
            frame.prefetch(bin.kind(), loads);
            perAgent.run();
        };
        frame.kernel("Fills " + subject() + ".", AgentKernels.BinKernel.FILL.of(bin), -1, () -> {
            noteRemembered();
            if (isSliced()) {
                fillSlice(touched, rings, body);
            } else {
                frame.eachItem(() -> frame.eachAgent(bin.kind(), body));
            }
        });
    }

    /** Each work item looks at all the agents, and serves those in its own slice of the block. No two items then touch one cell. */
    private void fillSlice(List<Bin> touched, Optional<RingLinker> rings, Runnable perAgent) {
        Variables.Axis axis = Variables.axis(frame.program.rank() - 1);
        UnaryOperator<CExpr> start =
                slice -> axis.start.plus(axis.length().times(slice).dividedBy(SLICES));
        code.let(BEGIN, C.of(0));
        code.let(END, COUNT);
        code.let(SLICE, C.GLOBAL_ID);
        code.let(SLICES, C.GLOBAL_SIZE);
        code.let(LOW, SLICE.eq(0).select(C.of(Integer.MIN_VALUE), start.apply(SLICE)));
        code.let(HIGH, SLICE.plus(1).eq(SLICES).select(C.of(Integer.MAX_VALUE), start.apply(SLICE.plus(1))));
        touched.stream()
                .filter(frame.plan.binning()::wipesItself)
                .forEach(each -> new BinKernels(frame, each, code).wipeSlice());
        rings.ifPresent(own -> own.declare(frame.grid.now(plane()), SLICE, SLICES));
        AgentLayout.Column column = frame.layout(bin.kind()).position(frame.program.rank() - 1);
        Scalar type = column.element();
        long most = (1L << Byte.SIZE * type.bytes() - 1) - 1;
        CExpr least = code.let("least", C.max(LOW, C.of((int) (-most - 1))).to(type));
        CExpr greatest =
                code.let("greatest", C.min(HIGH.minus(1), C.of((int) most)).to(type));
        frame.eachRowAmong(
                () -> {
                    CExpr positions = frame.own(column).vector(Layout.LANES);
                    return positions.ge(least).bitAnd(positions.le(greatest)).lanesTo(Scalar.CHAR);
                },
                () -> {
                    frame.identify(code, bin.kind(), frame.cell());
                    code.when(axis.position.ge(LOW).and(axis.position.lt(HIGH)), perAgent);
                });
        rings.ifPresent(RingLinker::join);
    }

    /** A bit plane is only ever emptied whole, so that takes a whole word. */
    private void set(CExpr value) {
        eachImage(cell -> {
            if (plane().representation() == Representation.PLANES && !value.is(0)) {
                code.call("vitro_set_bit", frame.grid.now(plane()), cell, value);
            } else {
                code.store(element(cell), value);
            }
        });
    }

    private void remember() {
        code.when(STEPS.eq(AgentKernels.REMEMBERS), () -> code.store(SCRATCH.at(SELF.minus(FIRST)), CELL));
    }

    /** Notes how many cells the kernel remembers, if it does. */
    void noteRemembered() {
        code.when(
                STEPS.eq(AgentKernels.REMEMBERS).and(C.GLOBAL_ID.eq(0)),
                () -> code.store(Census.REMEMBERED.at(bin.kind()), COUNT));
    }

    /** Puts the agent at the head of its cell's list, with one of its links to the old head. */
    private void push(CExpr link, boolean isAlone) {
        code.store(
                link,
                table().head(C.call(
                        INT,
                        isAlone ? "vitro_swap" : "EXCHANGE",
                        element(CELL).address(),
                        table().epoch.plus(SELF))));
    }

    /** Writes a statement for the cell's index, and for those of its images in the halos. */
    private void eachImage(Consumer<CExpr> statement) {
        if (!frame.plan.binning().isMirrored(bin)) {
            statement.accept(CELL);
            return;
        }
        Shape shape = frame.plan.shape();
        IntUnaryOperator reach =
                axis -> shape.isCyclic(axis) ? frame.plan.dataflow().reach(bin, axis) : 0;
        List<CExpr> near = new ArrayList<>();
        List<Variable> image = new ArrayList<>();
        for (int axis = 0; axis < shape.rank(); axis++) {
            Variable position = Variables.axis(axis).position;
            near.addAll(List.of(
                    position.lt(reach.applyAsInt(axis)), position.ge(shape.extent(axis) - reach.applyAsInt(axis))));
            image.add(Variables.axis(axis).named("image"));
        }
        BiConsumer<Integer, Runnable> loop = (axis, inner) -> {
            int depth = reach.applyAsInt(axis);
            CExpr first = Variables.axis(axis)
                    .position
                    .plus(depth)
                    .modulo(shape.extent(axis))
                    .minus(depth);
            code.count(image.get(axis), first, C.of(shape.extent(axis) + depth), C.of(shape.extent(axis)), inner);
        };
        code.branch(
                C.join(Operator.BIT_OR, near),
                () -> GridFrame.nest(
                        shape.rank() - 1, 0, loop, () -> statement.accept(frame.grid.cell(List.copyOf(image)))),
                () -> statement.accept(CELL));
    }

    private Plane plane() {
        return frame.plan.layout().busiestPlaneOf(field());
    }

    /** Of a split count, all but the lowest byte. */
    private Variable rest() {
        return frame.grid.now(frame.plan.layout().planesOf(field()).get(0));
    }

    private boolean isSplit() {
        return frame.plan.binning().splitFields().contains(field());
    }

    private boolean isSliced() {
        return frame.plan.binning().isSliced(bin);
    }

    private Variables.Table table() {
        return Variables.table(bin.kind());
    }

    private String subject() {
        return frame.plan.dataflow().fields().get(field()).toString();
    }

    private int field() {
        return bin.field(frame.program);
    }
}
