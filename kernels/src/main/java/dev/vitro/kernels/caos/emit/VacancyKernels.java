package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.BEGIN;
import static dev.vitro.kernels.caos.emit.Variables.CELL;
import static dev.vitro.kernels.caos.emit.Variables.CENSUS;
import static dev.vitro.kernels.caos.emit.Variables.COUNT;
import static dev.vitro.kernels.caos.emit.Variables.END;
import static dev.vitro.kernels.caos.emit.Variables.SCRATCH;
import static dev.vitro.kernels.caos.emit.Variables.SEED;
import static dev.vitro.kernels.caos.emit.Variables.SELF;
import static dev.vitro.kernels.caos.emit.Variables.SPARE;
import static dev.vitro.kernels.caos.emit.Variables.STREAM_OFFSET;
import static dev.vitro.kernels.caos.emit.Variables.T;
import static dev.vitro.kernels.caos.emit.Variables.X;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.graph.AgentUpdate;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Vacancies;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.List;
import java.util.Locale;

/**
 * Writes the kernels of {@code claim any}. The claimants are ranked by identity and the empty cells by position, and a random
 * permutation matches the ranks. An agent's {@link AgentLayout#vacancy} is 1 while it claims, and then 1 more than the rank of
 * its cell: among those of the grid or, if that has several blocks, among those of one block's row, to which it first migrates.
 */
public final class VacancyKernels {
    /** The kernels, in the order of their launches. */
    public enum Kernel {
        SURVEY,
        LIST,
        DRAW,
        PLACE;

        public String of(AgentPass pass) {
            return pass.kernel() + "_vacancies_" + name().toLowerCase(Locale.ROOT);
        }
    }

    private static final Variable BEFORE = new Variable("empty_before", INT.global());
    private static final Variable MASKS = new Variable("empty", ULONG.global());
    private static final Variable SEGMENTS = new Variable("segments", LONG);
    private static final Variable ACROSS = new Variable("segments_of_row", INT);

    private final AgentFrame frame;
    private final Block code;
    private final AgentPass pass;
    private final AgentUpdate update;
    private final Symbol.Kind kind;
    private final AgentLayout layout;
    private final boolean isCut;

    VacancyKernels(AgentFrame frame, AgentPass pass, AgentUpdate update) {
        this.frame = frame;
        this.pass = pass;
        this.update = update;
        code = frame.code;
        kind = update.kind();
        layout = frame.layout(kind);
        isCut = frame.plan.partition().count() > 1;
    }

    void write() {
        frame.library.include("vacancies", 1);
        kernel("Finds the cells that were empty and that nobody has claimed.", Kernel.SURVEY, () -> {
            code.when(C.GLOBAL_ID.eq(0), () -> code.store(CENSUS.at(Census.CLAIMANTS), C.of(0)));
            frame.eachItem(() -> code.count("segment", BEGIN, END, this::survey));
        });
        kernel("Lists the claimants' rows in `scratch`.", Kernel.LIST, () -> frame.eachItem(this::list));
        kernel(
                "Draws for the claimants, whose rows are in order in `scratch`.",
                Kernel.DRAW,
                () -> frame.eachItem(() -> code.count("i", BEGIN, END, isCut ? this::drawRow : this::draw)));
        kernel(
                "Moves the claimants to their cells.",
                Kernel.PLACE,
                () -> frame.eachItem(() -> frame.eachAgent(kind, () -> code.when(vacancy(), this::place))));
    }

    /** With the {@link Vacancies} in {@code spare}. */
    private void kernel(String comment, Kernel kernel, Runnable body) {
        frame.kernel(comment, kernel.of(pass), pass.number(), () -> {
            CExpr segments = code.let(
                            ACROSS,
                            Variables.axis(0)
                                    .length()
                                    .minus(1)
                                    .dividedBy(Vacancies.SEGMENT)
                                    .plus(1))
                    .to(LONG);
            for (Variables.Axis axis : frame.grid.axes(1)) {
                segments = segments.times(axis.length());
            }
            code.let(SEGMENTS, segments);
            code.let(BEFORE, SPARE.to(INT.global()));
            code.let(MASKS, SPARE.to(ULONG.global()).plus(SEGMENTS.dividedBy(2).plus(1)));
            body.run();
        });
    }

    private CExpr vacancy() {
        return frame.own(layout.vacancy());
    }

    private void survey(Variable segment) {
        Variable from = declareStart(segment);
        Variable mask = code.let("mask", C.literal(ULONG, 0));
        BinKernels lists = new BinKernels(frame, new Bin(kind, true), code);
        code.count(X, from, C.min(from.plus(Vacancies.SEGMENT), Variables.axis(0).end), () -> {
            code.let(CELL, frame.cell());
            CExpr isEmpty = new BinKernels(frame, new Bin(kind, false), code)
                    .isOccupied()
                    .not();
            CExpr isFree = update.mayClaim()
                    ? isEmpty.and(
                            Variables.table(kind).head(lists.element(CELL)).eq(0))
                    : isEmpty;
            code.update(mask, Operator.BIT_OR, isFree.to(ULONG).shiftLeft(X.minus(from)));
        });
        code.store(MASKS.at(segment), mask);
        code.store(BEFORE.at(segment), C.call(ULONG, "popcount", mask));
    }

    /** Declares a segment's position along the later axes, and gives its start along the first. */
    private Variable declareStart(CExpr segment) {
        CExpr rest = segment.dividedBy(ACROSS);
        for (Variables.Axis axis : frame.grid.axes(1)) {
            code.let(axis.position, axis.start.plus(rest.modulo(axis.length())));
            rest = rest.dividedBy(axis.length());
        }
        Variables.Axis x = Variables.axis(0);
        return code.let(x.named("from"), x.start.plus(segment.modulo(ACROSS).times(Vacancies.SEGMENT)));
    }

    private void list() {
        Variable own = code.let("own", C.of(0));
        frame.eachRow(() -> code.update(own, Operator.ADD, vacancy()));
        code.when(own.gt(0), () -> {
            Variable entry = code.let(
                    "entry", C.call(INT, "ADD_TO", CENSUS.plus(Census.CLAIMANTS).to(INT.global()), own));
            frame.eachRow(() -> code.when(vacancy(), () -> code.store(SCRATCH.at(entry.incremented()), SELF)));
        });
    }

    private void draw(Variable i) {
        code.let(SELF, SCRATCH.at(i));
        Variable rank = drawn(i, COUNT, BEFORE.at(SEGMENTS));
        code.store(vacancy(), rank.lt(BEFORE.at(SEGMENTS)).select(rank.plus(1), C.of(0)));
    }

    /** Here {@code spare} holds longs: all ranks' claimants, the empty cells before each block's part of each row, and the claimants' ranks. */
    private void drawRow(Variable i) {
        List<Integer> extents = frame.plan.shape().extents();
        int parts = frame.plan.partition().parts().get(0);
        long pieces = extents.stream().skip(1).mapToLong(Integer::longValue).reduce(parts, Math::multiplyExact);
        CExpr given = SPARE.to(LONG.global());
        CExpr before = given.plus(1);
        code.let(SELF, SCRATCH.at(i));
        Variable rank = drawn(before.at(i.plus(pieces + 1)), given.at(0), before.at(pieces));
        code.store(vacancy(), C.of(0));
        code.when(rank.lt(before.at(pieces)), () -> {
            Variable piece = code.let("piece", C.call(LONG, "vitro_find_long", before, C.of(pieces), rank));
            code.store(vacancy(), rank.minus(before.at(piece)).plus(1));
            code.store(
                    frame.own(layout.position(0)),
                    piece.modulo(parts).times(extents.get(0)).dividedBy(parts));
            List<CExpr> position = frame.positionOf(piece.dividedBy(parts).times(extents.get(0)));
            for (int axis = 1; axis < layout.rank(); axis++) {
                code.store(frame.own(layout.position(axis)), position.get(axis));
            }
        });
    }

    private Variable drawn(CExpr claimant, CExpr claimants, CExpr cells) {
        CExpr key = SEED.bitXor(C.literal(ULONG, update.place()));
        return code.let(
                "rank", C.call(LONG, "vitro_shuffled", claimant, C.max(claimants, cells), key, T.plus(STREAM_OFFSET)));
    }

    private void place() {
        CExpr row = C.of(0L);
        for (int axis = frame.grid.rank - 1; axis > 0; axis--) {
            Variables.Axis own = Variables.axis(axis);
            row = row.times(own.length()).plus(own.position.minus(own.start));
        }
        Variable rank = code.let("rank", vacancy().minus(1).plus(isCut ? BEFORE.at(row.times(ACROSS)) : C.of(0)));
        Variable segment = code.let("segment", C.call(LONG, "vitro_find_int", BEFORE, SEGMENTS, rank));
        code.store(vacancy(), C.of(0));
        code.scope(() -> {
            CExpr bit = C.call(INT, "vitro_nth_bit", MASKS.at(segment), rank.minus(BEFORE.at(segment)));
            code.store(frame.own(layout.position(0)), declareStart(segment).plus(bit));
            for (int axis = 1; axis < layout.rank(); axis++) {
                code.store(frame.own(layout.position(axis)), Variables.axis(axis).position);
            }
        });
    }
}
