package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.BEGIN;
import static dev.vitro.kernels.caos.emit.Variables.CENSUS;
import static dev.vitro.kernels.caos.emit.Variables.COUNT;
import static dev.vitro.kernels.caos.emit.Variables.DRAWER;
import static dev.vitro.kernels.caos.emit.Variables.END;
import static dev.vitro.kernels.caos.emit.Variables.ITEM;
import static dev.vitro.kernels.caos.emit.Variables.ITEMS;
import static dev.vitro.kernels.caos.emit.Variables.SCRATCH;
import static dev.vitro.kernels.caos.emit.Variables.SPARE;
import static dev.vitro.kernels.caos.emit.Variables.STEPS;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.UINT;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.graph.Action;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Slot;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Giving;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Writes the kernels of a section's {@link Giving}. They find the list of gifts in {@code spare}, and its room in {@code steps}. */
public final class GiftKernels {
    /** A gift for another block is its number, the slot's, the cell's, the receiver's identity, the amount and the giver. */
    public static final int RECORD_WORDS = 6;

    /** A receiver is the number of its slot above a cell's index or a row. */
    private static final int PLACE_BITS = 40;

    private static final CExpr NOBODY = C.of(-1L);

    /** The list's columns, each of as many longs as it has room. Entry 0 stands for no gift. */
    public enum Column {
        RECEIVERS,
        AMOUNTS,
        /** The records for other blocks. */
        FOREIGN,
        GIVERS,
        /** Real numbers are linked in the buckets of a hash table of their receivers, which is all zero between sections. */
        LINKS,
        BUCKETS;

        private CExpr start() {
            return SPARE.to(LONG.global()).plus(STEPS.times(C.of((long) ordinal())));
        }
    }

    /** The kernels, in the order of their launches. */
    public enum Kernel {
        TALLY,
        LIST,
        COMMIT,
        RECEIVE,
        ADD,
        ADD_IN_ORDER;

        public String of(AgentPass pass) {
            return pass.kernel() + "_gifts_" + name().toLowerCase(Locale.ROOT);
        }
    }

    private final AgentFrame frame;
    private final Block code;
    private final AgentPass pass;
    private final Giving giving;
    private final Symbol.Kind actor;
    private final boolean isCut;
    private final boolean scans;

    /** The entry that a work item fills next, and the end of those that it has. */
    private final Variable entry = new Variable("entry", LONG);

    private final Variable lastEntry = new Variable("last_entry", LONG);

    GiftKernels(AgentFrame frame, AgentPass pass, Giving giving) {
        this.frame = frame;
        this.pass = pass;
        this.giving = giving;
        code = frame.code;
        actor = pass.actor().orElseThrow();
        isCut = frame.plan.partition().count() > 1;
        scans = frame.plan.schedule().threading().scansTallies()
                && giving.each().isEmpty();
    }

    void write() {
        if (giving.each().isEmpty()) {
            kernel("Counts a behaviour's gifts.", Kernel.TALLY, () -> frame.eachItem(this::tally));
        }
        kernel("Lists a behaviour's gifts, if there is room.", Kernel.LIST, () -> {
            code.when(total().ge(STEPS), code::returns);
            frame.eachItem(this::list);
        });
        frame.singleKernel("Notes how many gifts there are.", Kernel.COMMIT.of(pass), this::commit);
        if (isCut) {
            kernel("Lists the gifts from other blocks in `scratch`.", Kernel.RECEIVE, () -> eachEntry(this::receive));
        }
        kernel("Adds the integers among the gifts, and links the others.", Kernel.ADD, () -> eachEntry(this::add));
        if (giving.hasReals()) {
            kernel(
                    "The first gift in each bucket adds them all.",
                    Kernel.ADD_IN_ORDER,
                    () -> eachEntry(this::addInOrder));
        }
    }

    private void kernel(String comment, Kernel kernel, Runnable body) {
        frame.kernel(comment, kernel.of(pass), pass.number(), body);
    }

    private void eachEntry(Runnable body) {
        frame.eachItem(() -> code.count(entry, BEGIN.plus(1), END.plus(1), body));
    }

    private void eachGift(BiConsumer<LaneValues, Action.Give> statements) {
        LaneValues values = new LaneValues(new Body(frame.library, frame), 1, 0);
        new ActionWriter(List.of(values), (same, spawn) -> {}, statements)
                .perform(pass.section().flow().actions());
        frame.eachAgent(actor, () -> code.add(values.body.code));
    }

    private void tally() {
        Variable gifts = code.let("gifts", C.of(0L));
        eachGift((values, gift) -> values.body.code.update(gifts, Operator.ADD, values.scalar(gift.condition())));
        code.store(SCRATCH.at(ITEM), C.min(gifts, C.of(Integer.MAX_VALUE)));
        if (scans) {
            code.call("vitro_bound_tally", CENSUS.plus(Census.GIFTS_BOUND), gifts);
        }
    }

    private CExpr total() {
        CExpr sum = before(ITEMS, COUNT);
        return scans ? C.call(LONG, "vitro_bounded_sum", CENSUS.plus(Census.GIFTS_BOUND), sum) : sum;
    }

    /** The entries of so many work items, which have so many agents. */
    private CExpr before(CExpr items, CExpr agents) {
        return giving.each().isPresent()
                ? agents.times(giving.each().getAsInt())
                : C.call(LONG, "TALLIES_BEFORE", SCRATCH, items);
    }

    private void commit() {
        code.when(CENSUS.at(Census.FULL), code::returns);
        Variable total = code.let("total", total());
        code.store(CENSUS.at(Census.GIFTS), total);
        code.store(CENSUS.at(Census.GIFTS_BOUND), C.of(0));
        code.when(total.ge(STEPS), () -> code.store(CENSUS.at(Census.FULL), C.of(1)));
    }

    /** After a fault, loops may give up and make other gifts than were tallied. */
    private void list() {
        code.let(entry, before(ITEM, BEGIN).plus(1));
        code.let(lastEntry, before(ITEM.plus(1), END));
        eachGift((outer, gift) -> outer.body.code.when(
                outer.scalar(gift.condition()).and(entry.le(lastEntry)),
                outer.body.scoped(() -> list(outer.nested(), gift))));
        code.whileTrue(entry.le(lastEntry), () -> code.store(at(Column.RECEIVERS, entry.incremented()), NOBODY));
    }

    private void list(LaneValues values, Action.Give gift) {
        Block into = values.body.code;
        CExpr number = C.of((long) giving.slots().indexOf(gift.slot()));
        Scalar type = typeOf(gift.slot());
        CExpr amount = into.let("amount", values.scalar(gift.amount()).to(type).bitsAs(type.unsigned()));
        List<CExpr> receiver = gift.receiver().stream().map(values::scalar).toList();
        List<CExpr> position = new ArrayList<>();
        CExpr place;
        CExpr identity = C.of(0);
        CExpr isForeign;
        if (gift.slot() instanceof Slot.OfAgent slot) {
            place = receiver.get(0);
            frame.position(slot.kind(), place).forEach(along -> position.add(wrapped(into, position.size(), along)));
            identity =
                    frame.library.column(frame.layout(slot.kind()).identity()).at(place);
            isForeign = place.lt(Variables.table(slot.kind()).first);
        } else {
            for (int axis = 0; axis < frame.grid.rank; axis++) {
                CExpr offset = axis < receiver.size() ? receiver.get(axis) : C.of(0);
                CExpr own = Variables.axis(axis).position;
                position.add(offset.is(0) ? own : wrapped(into, axis, own.plus(offset)));
            }
            place = frame.grid.cell(position);
            isForeign = frame.isOutside(position);
        }
        Runnable local = () -> store(into, entry.incremented(), number, place, amount, DRAWER);
        if (isCut) {
            List<CExpr> words =
                    List.of(frame.holder(position), number, frame.number(position), identity, amount, DRAWER);
            into.branch(isForeign, () -> send(into, words), local);
        } else {
            local.run();
        }
    }

    private CExpr wrapped(Block into, int axis, CExpr position) {
        int extent = frame.plan.shape().extent(axis);
        return frame.plan.shape().isCyclic(axis)
                ? into.let("wrapped", C.call(INT, "vitro_wrapped", position, C.of(extent)))
                : position;
    }

    private void store(Block into, CExpr index, CExpr slot, CExpr place, CExpr amount, CExpr giver) {
        Variable own = into.let("own", index);
        into.store(at(Column.RECEIVERS, own), slot.shiftLeft(PLACE_BITS).plus(place));
        into.store(at(Column.AMOUNTS, own), amount);
        if (giving.hasReals()) {
            into.store(at(Column.GIVERS, own), giver);
        }
    }

    private void send(Block into, List<CExpr> words) {
        CExpr counter = CENSUS.plus(Census.FOREIGN_GIFTS).to(INT.global());
        Variable first = into.let("word", C.call(INT, "INCREMENT", counter).times(C.of((long) RECORD_WORDS)));
        into.when(first.plus(RECORD_WORDS).le(STEPS), () -> {
            for (int word = 0; word < RECORD_WORDS; word++) {
                into.store(at(Column.FOREIGN, first.plus(word)), words.get(word));
            }
        });
    }

    /** The receiver of a gift to a ghost is among the agents of its cell. */
    private void receive() {
        Variable record =
                code.let("record", SCRATCH.to(LONG.global()).plus(entry.minus(1).times(RECORD_WORDS)));
        Variable place = code.let("place", frame.grid.cell(frame.positionOf(record.at(2))));
        for (int i = 0; i < giving.slots().size(); i++) {
            if (giving.slots().get(i) instanceof Slot.OfAgent slot) {
                Variables.Table table = Variables.table(slot.kind());
                CExpr identities =
                        frame.library.column(frame.layout(slot.kind()).identity());
                CExpr head = table.head(new BinKernels(frame, new Bin(slot.kind(), true), code).element(place));
                code.when(record.at(1).eq(i), () -> {
                    code.store(place, head);
                    code.whileTrue(
                            place.ne(0).and(identities.at(place).ne(record.at(3))),
                            () -> code.store(place, table.next(place)));
                });
            }
        }
        store(code, CENSUS.at(Census.GIFTS).plus(entry), record.at(1), place, record.at(4), record.at(5));
    }

    private void add() {
        Variable receiver = code.let("receiver", at(Column.RECEIVERS, entry));
        eachSlot(receiver, type -> !type.isReal(), element -> {
            code.call(
                    "ADD_TO",
                    element.address(),
                    at(Column.AMOUNTS, entry).to(UINT).bitsAs(INT));
            code.continueLoop();
        });
        if (giving.hasReals()) {
            code.store(link("NEXT", entry), C.of(0));
            code.branch(
                    receiver.ne(NOBODY).and(isReal(receiver)),
                    () -> code.store(
                            link("EARLIER", entry),
                            C.call(INT, "EXCHANGE", bucket(receiver).address(), entry)),
                    () -> code.store(link("EARLIER", entry), C.of(-1)));
        }
    }

    private void addInOrder() {
        Variable first = code.let("receiver", at(Column.RECEIVERS, entry));
        code.when(
                first.eq(NOBODY)
                        .or(isReal(first).not())
                        .or(link("EARLIER", entry).ne(0)),
                code::continueLoop);
        Variable last = code.let("last", bucket(first));
        code.store(bucket(first), C.of(0));
        Variable gift = new Variable("gift", INT);
        CExpr sorted = C.call(INT, "vitro_sorted", links(), Column.GIVERS.start(), last);
        code.loop(gift, last.eq(entry).select(last, sorted), gift.ne(0), gift.assign(link("NEXT", gift)), () -> {
            eachSlot(code.let("receiver", at(Column.RECEIVERS, gift)), Scalar::isReal, element -> {
                Scalar type = element.type().scalar();
                code.update(
                        element,
                        Operator.ADD,
                        at(Column.AMOUNTS, gift).to(type.unsigned()).bitsAs(type));
            });
        });
    }

    private CExpr isReal(CExpr receiver) {
        List<CExpr> tests = new ArrayList<>();
        for (int i = 0; i < giving.slots().size(); i++) {
            if (typeOf(giving.slots().get(i)).isReal()) {
                tests.add(receiver.shiftRight(PLACE_BITS).eq(i));
            }
        }
        return C.join(Operator.OR, tests);
    }

    /** Writes a statement for the element that a receiver stands for. If the section kills, {@code scratch} has the new rows. */
    private void eachSlot(CExpr receiver, Predicate<Scalar> chosen, Consumer<CExpr> statement) {
        for (int i = 0; i < giving.slots().size(); i++) {
            Slot slot = giving.slots().get(i);
            if (chosen.test(typeOf(slot))) {
                code.when(receiver.shiftRight(PLACE_BITS).eq(i), () -> {
                    CExpr place = receiver.bitAnd(C.of((1L << PLACE_BITS) - 1));
                    boolean hasMoved = pass.forwardsRows() && slot instanceof Slot.OfAgent own && own.kind() == actor;
                    Variable index = code.let("index", hasMoved ? SCRATCH.at(place) : place);
                    code.when(
                            hasMoved ? index.ne(0) : C.TRUE,
                            () -> statement.accept(elements(slot).at(index)));
                });
            }
        }
    }

    private Variable elements(Slot slot) {
        return slot instanceof Slot.OfAgent agent
                ? frame.library.column(frame.layout(agent.kind()).value(agent.value()))
                : frame.grid.now(frame.plan.layout().busiestPlaneOf(((Slot.OfCell) slot).field()));
    }

    private Scalar typeOf(Slot slot) {
        return elements(slot).at(0).type().scalar();
    }

    private static CExpr at(Column column, CExpr index) {
        return column.start().at(index);
    }

    private static CExpr links() {
        return Column.LINKS.start().to(INT.global());
    }

    private static CExpr link(String name, CExpr gift) {
        return C.call(INT, name, links(), gift);
    }

    /** Neighbouring receivers have neighbouring buckets. */
    private static CExpr bucket(CExpr receiver) {
        CExpr mixed =
                receiver.plus(receiver.shiftRight(PLACE_BITS).times(0x3779B1)).to(UINT);
        return Column.BUCKETS.start().to(INT.global()).at(mixed.modulo(STEPS.to(UINT)));
    }
}
