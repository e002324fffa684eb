package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.Expressions.FAULT;
import static dev.vitro.kernels.gamma.Parameters.AFRESH;
import static dev.vitro.kernels.gamma.Parameters.ALLOWED;
import static dev.vitro.kernels.gamma.Parameters.CANDIDATES;
import static dev.vitro.kernels.gamma.Parameters.CONTROL;
import static dev.vitro.kernels.gamma.Parameters.COUNT;
import static dev.vitro.kernels.gamma.Parameters.COUNTS;
import static dev.vitro.kernels.gamma.Parameters.ITEMS;
import static dev.vitro.kernels.gamma.Parameters.PROBES;
import static dev.vitro.kernels.gamma.Parameters.RECORDS;
import static dev.vitro.kernels.gamma.Parameters.SEED;
import static dev.vitro.kernels.gamma.Parameters.SHARE;
import static dev.vitro.kernels.gamma.Parameters.WRITING;
import static dev.vitro.kernels.gamma.StoreCode.ALIVE;
import static dev.vitro.kernels.gamma.StoreCode.PROBED;
import static dev.vitro.kernels.gamma.StoreCode.PROBES_LEFT;
import static dev.vitro.kernels.gamma.StoreCode.QUEUED;
import static dev.vitro.kernels.gamma.StoreCode.RANDOM;
import static dev.vitro.kernels.gamma.StoreCode.RECORD;
import static dev.vitro.kernels.gamma.StoreCode.RECORD_LENGTH;
import static dev.vitro.kernels.gamma.StoreCode.STORE;
import static dev.vitro.kernels.gamma.StoreCode.TABLE_TYPE;
import static dev.vitro.kernels.gamma.StoreCode.ZERO;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.UINT;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.kernels.gamma.ControlBlock.Entry;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CFunction;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Writes the kernels of a round, which match, decide, react and close it; round.cl explains them. */
final class RoundKernels implements Search.Use {
    private static final Variable CANDIDATE = new Variable("c", CANDIDATES.type());
    private static final Variable DRIVERS = new Variable("drivers", TABLE_TYPE);
    private static final Variable OUTPUTS = new Variable("outputs", new CType.Named("Outputs"));
    private static final CExpr ROLE = CANDIDATE.member("role", INT);
    private static final CExpr WON = CANDIDATE.member("won", INT);
    private static final CExpr OVERFLOWED = CANDIDATE.member("overflowed", INT);
    private static final CExpr MATCHED_ROWS = CANDIDATE.member("rows", INT.global());
    private static final CExpr TARGETS = CANDIDATE.member("targets", INT.global());
    private static final CExpr BUCKETS = CANDIDATE.member("buckets", INT.global());
    private static final CExpr UNDECIDED = C.named(INT, "UNDECIDED");

    private static final CExpr TABLE = StoreCode.entry(CONTROL, Entry.ROUND_TABLE);
    private static final CExpr IS_MATCHED = C.call(BOOL, "is_matched", CONTROL);
    private static final CExpr ITEM = C.GLOBAL_ID.to(INT);
    /** It differs from one queued round to the next. */
    private static final CExpr ROUND_SEED =
            SEED.plus(StoreCode.entry(CONTROL, Entry.ROUNDS).times(C.named(ULONG, "GOLDEN")));

    private final GammaUnit unit;
    private final Block out;
    private final ControlBlock control;
    private final Map<TableCode, CFunction> drives = new LinkedHashMap<>();
    private final Map<TableCode, CFunction> ranks = new LinkedHashMap<>();

    private RoundKernels(GammaUnit unit) {
        this.unit = unit;
        out = unit.out;
        control = new ControlBlock(unit.plan);
    }

    static void write(GammaUnit unit) {
        RoundKernels kernels = new RoundKernels(unit);
        unit.code.define("FEWEST_DRIVERS", unit.schedule.fewestDrivers());
        unit.code.define("LAUNCH_PROBES", unit.schedule.launchProbes());
        unit.code.define("MOST_DEAD_ROWS", unit.schedule.items());
        unit.code.include(RoundKernels.class, "candidate.cl");
        unit.code.include(RoundKernels.class, "round.cl");
        for (TableCode table : unit.tables) {
            if (table.drives()) {
                kernels.drives.put(table, RoleDispatch.write(unit, table, kernels));
                BestFirst.rank(unit, table).ifPresent(rank -> kernels.ranks.put(table, rank));
            }
        }
        unit.kernel(EntryPoint.MATCH, kernels::writeMatch);
        unit.kernel(EntryPoint.DECIDE, () -> {
            kernels.begin(IS_MATCHED);
            kernels.forCandidates(kernels::writeDecision);
        });
        unit.kernel(EntryPoint.REACT, kernels::writeReact);
        unit.kernel(EntryPoint.CLOSE_ROUND, kernels::writeClose);
    }

    @Override
    public Optional<Variable> candidate() {
        return Optional.of(CANDIDATE);
    }

    @Override
    public void matched(Search search, CExpr overflowed) {
        Firing firing = new Firing(unit, search.role, search.rows, search.variables, false);
        if (!firing.keyed.all.isEmpty()) {
            firing.compute(overflowed);
        }
        firing.whenAble(() -> {
            claimKeys(firing);
            claimRows(search, overflowed);
        });
    }

    private void claimKeys(Firing firing) {
        for (int place = 0; place < firing.keyed.all.size(); place++) {
            KeyedProducts.Product product = firing.keyed.all.get(place);
            TableCode table = product.table();
            CExpr bucket = BUCKETS.at(place);
            out.store(TARGETS.at(place), product.target());
            out.store(bucket, unit.lookups.bucket(table, KeyedProducts.key(table, firing.parts(product.number()))));
            out.when(
                    product.target().ne(KeyedProducts.IS_HELD),
                    () -> out.call(
                            "atomic_min",
                            claim(table, bucket).address(),
                            RECORD.at(1).to(UINT)));
        }
    }

    private void claimRows(Search search, CExpr overflowed) {
        Role role = search.role;

        out.store(ROLE, C.of(unit.number(role)));
        out.store(OVERFLOWED, overflowed);
        Firing.record(out, search);
        for (int step = 0; step < search.rows.size(); step++) {
            out.store(MATCHED_ROWS.at(step), search.rows.get(step));
            if (!isKept(role, step)) {
                out.call(
                        "atomic_min",
                        claim(unit.table(role, step), search.rows.get(step)).address(),
                        RECORD.at(1).to(UINT));
            }
        }
        out.returns(C.TRUE);
    }

    private void writeMatch() {
        begin(StoreCode.entry(CONTROL, Entry.PHASE).eq(StoreCode.constant(ControlBlock.Phase.OPEN)));
        Variable spent = out.let("spent", ZERO);
        Variable suspended = out.let("suspended", ZERO);
        forCandidates(i -> {
            CExpr fromBacklog = StoreCode.entry(CONTROL, Entry.FROM_BACKLOG);
            out.when(AFRESH, () -> out.call("open_candidate", DRIVERS.address(), CANDIDATE, i, fromBacklog));
            out.when(ROLE.ne(UNDECIDED), out::continueLoop);
            Variable row = out.let("row", MATCHED_ROWS.at(0));
            ranks.forEach((table, rank) -> out.when(
                    TABLE.eq(table.number()).and(rank.call(table.self, row).gt(C.call(LONG, "bar_of", CONTROL))),
                    () -> {
                        out.store(ROLE, C.named(INT, "DEFERRED"));
                        out.continueLoop();
                    }));
            Variable state = out.let(new Variable("state", INT), StoreCode.state(DRIVERS.address(), row));
            out.store(RANDOM, StoreCode.scrambled(ROUND_SEED.plus(i)));
            out.store(PROBES_LEFT, PROBES);
            out.store(RECORD.at(1), priority(i));
            unit.select(
                    TABLE,
                    List.copyOf(drives.keySet()),
                    TableCode::number,
                    table -> out.when(
                            drives.get(table).call(STORE, row, state, CANDIDATE).not(),
                            () -> out.store(ROLE, C.named(INT, "NO_MATCH"))));
            out.update(spent, Operator.ADD, PROBES.minus(PROBES_LEFT));
            out.update(suspended, Operator.ADD, ROLE.eq(UNDECIDED));
        });
        unit.report(StoreCode.entry(CONTROL, Entry.PROBES), spent);
        unit.report(StoreCode.entry(CONTROL, Entry.SUSPENDED), suspended);
        for (int reaction = 0; reaction < unit.plan.reactions().size(); reaction++) {
            unit.report(CONTROL.at(control.probes(reaction)), PROBED.at(reaction));
        }
    }

    private void writeDecision(Variable i) {
        Variable priority = out.let("priority", priority(i));
        Variable holds = out.let("holds", C.FALSE);
        Variable keepsDriver = out.let("keeps_driver", C.FALSE);
        forRoles(role -> {
            List<CExpr> claims = new ArrayList<>();
            for (int step = 0; step < role.steps().size(); step++) {
                TableCode table = unit.table(role, step);
                CExpr row = MATCHED_ROWS.at(step);
                if (table.table.declaration().isEmpty() || !unit.plan.produces(table.number())) {
                    claims.add(
                            isKept(role, step)
                                    ? claim(table, row).ge(priority)
                                    : claim(table, row).eq(priority));
                } else if (table.table.keepsBest()) {
                    claims.add(claim(table, unit.lookups.bucket(table, KeyedProducts.key(table, table.readAll(row))))
                            .ge(priority));
                }
            }
            forKeyClaims(role, (made, claim) -> claims.add(made.not().or(claim.eq(priority))));

            out.store(holds, C.join(Operator.AND, claims));
            out.store(keepsDriver, role.driver().kept() ? C.TRUE : C.FALSE);
        });
        out.call("close_candidate", DRIVERS.address(), CANDIDATE, holds.and(ALLOWED), keepsDriver);
        out.when(WON.not(), () -> out.store(RECORD.at(0), C.of(-1)));
    }

    private void writeReact() {
        begin(IS_MATCHED);
        out.when(WRITING.and(C.call(BOOL, "has_room", STORE, COUNTS, ITEMS).not()), out::returns);
        out.declare(OUTPUTS);
        out.call("open_outputs", OUTPUTS.address(), COUNTS, ITEMS, ITEM, WRITING);
        forCandidates(i -> {
            out.when(CANDIDATE.member("drives_again", INT), () -> queue(DRIVERS.address(), TABLE, MATCHED_ROWS.at(0)));
            forRoles(role -> writeReaction(role, i));
        });
        out.when(WRITING.not(), () -> out.call("save_counts", OUTPUTS.address(), COUNTS, ITEMS, ITEM));
    }

    /** One work item does this. The next round takes at most COUNT drivers, so with 0 there is none. */
    private void writeClose() {
        unit.loadStore();
        List<CExpr> conditions =
                new ArrayList<>(List.of(C.call(BOOL, "complete_round", STORE, CONTROL, COUNTS, ITEMS)));
        for (TableCode table : unit.tables) {
            if (!table.table.indexes().isEmpty()) {
                conditions.add(
                        table.get(Field.ROWS).minus(table.get(Field.INDEXED)).le(C.of(unit.schedule.serialRows())));
            }
        }
        conditions.add(C.call(BOOL, "open_round", STORE, CONTROL, COUNT, ALLOWED));
        out.when(C.join(Operator.AND, conditions).not(), out::returns);
        unit.indexNewRows();
        for (TableCode table : unit.tables) {
            out.store(CONTROL.at(control.field(table.number(), Field.INDEXED)), table.get(Field.ROWS));
        }
        out.store(RANDOM, StoreCode.scrambled(ROUND_SEED));
        ranks.forEach((table, rank) -> out.when(TABLE.eq(table.number()), () -> BestFirst.writeBar(unit, table, rank)));
    }

    private void writeReaction(Role role, Variable i) {
        List<Variable> rows = unit.rows(role);
        for (int step = 0; step < rows.size(); step++) {
            CExpr claim = claim(unit.table(role, step), out.let(rows.get(step), MATCHED_ROWS.at(step)));
            if (!isKept(role, step)) {
                out.when(WRITING, () -> out.store(claim, C.named(UINT, "UNCLAIMED")));
            }
        }
        forKeyClaims(
                role, (made, claim) -> out.when(WRITING.and(made), () -> out.store(claim, C.named(UINT, "UNCLAIMED"))));
        out.when(WON.not(), out::continueLoop);
        out.evaluate(nextPlace(role.reaction().number()));
        Firing firing = new Firing(unit, role, rows, Firing.recall(unit, role), false);
        out.declare(FAULT);
        firing.compute(OVERFLOWED);
        for (int place = 0; place < firing.keyed.all.size(); place++) {
            out.let(firing.keyed.all.get(place).target(), TARGETS.at(place));
        }
        out.when(FAULT, () -> unit.reportFault(i));
        firing.forOverwritten((table, row, store) -> {
            if (table.drives()) {
                out.when(table.state(row).bitAnd(QUEUED).not(), () -> queue(table.self, C.of(table.number()), row));
            }
            writeRow(table, row, store, C.call(INT, "requeued", table.state(row), firing.skippingStates()));
        });
        firing.forAdded((table, row, store) -> {
            out.let(row, table.get(Field.ROWS).plus(nextPlace(control.rowOutput(table.number()))));
            if (table.drives()) {
                queue(table.self, C.of(table.number()), row);
            }
            writeRow(table, row, store, ALIVE.bitOr(QUEUED));
        });
        firing.forRemoved((table, row) -> {
            out.evaluate(nextPlace(control.removalOutput(table.number())));
            out.when(WRITING, () -> out.update(table.state(row), Operator.BIT_AND, QUEUED));
        });
    }

    private void writeRow(TableCode table, Variable row, Runnable store, CExpr asDriver) {
        out.when(WRITING, () -> {
            store.run();
            out.store(table.state(row), table.drives() ? asDriver : ALIVE);
        });
    }

    private void queue(CExpr table, CExpr number, CExpr row) {
        out.call("output_driver", OUTPUTS.address(), table, number, row);
    }

    /** Ends the work item unless the round is ready for its kernel. */
    private void begin(CExpr ready) {
        out.when(ITEM.ge(ITEMS).or(ready.not()), out::returns);
        unit.loadStore();
        out.let(DRIVERS, unit.table(0).self.dereferenced());
        drives.keySet()
                .forEach(table ->
                        out.when(TABLE.eq(table.number()), () -> out.store(DRIVERS, table.self.dereferenced())));
    }

    private void forCandidates(Consumer<Variable> body) {
        out.let(COUNT, StoreCode.entry(CONTROL, Entry.ROUND_SIZE));
        out.let(SHARE, COUNT.plus(ITEMS).minus(1).dividedBy(ITEMS));
        unit.forShare(out.let("from", ITEM.times(SHARE)), i -> {
            out.let(CANDIDATE, CANDIDATES.plus(i));
            out.store(RECORD, RECORDS.plus(i.to(LONG).times(RECORD_LENGTH)));
            body.accept(i);
        });
    }

    private void forRoles(Consumer<Role> body) {
        unit.select(out.let("role", ROLE), unit.roles, unit::number, body);
    }

    /** Gives the action whether each product of a declared relation made a claim, and the claim. */
    private void forKeyClaims(Role role, BiConsumer<CExpr, CExpr> action) {
        List<KeyedProducts.Product> products = new KeyedProducts(unit, role.reaction()).all;
        for (int place = 0; place < products.size(); place++) {
            action.accept(
                    TARGETS.at(place).ne(KeyedProducts.IS_HELD),
                    claim(products.get(place).table(), BUCKETS.at(place)));
        }
    }

    private static CExpr claim(TableCode table, CExpr place) {
        return C.call(UINT.global(), "CLAIMS", table.self).at(place);
    }

    private static boolean isKept(Role role, int step) {
        return role.slot(role.steps().get(step)).kept();
    }

    private static CExpr nextPlace(int output) {
        return C.call(INT, "next_place", OUTPUTS.address(), C.of(output));
    }

    private static CExpr priority(CExpr candidate) {
        return C.call(UINT, "priority_of", candidate, ROUND_SEED);
    }
}
