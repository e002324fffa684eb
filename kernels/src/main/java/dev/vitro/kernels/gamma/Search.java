package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.Expressions.FAULT;
import static dev.vitro.kernels.gamma.StoreCode.ALIVE;
import static dev.vitro.kernels.gamma.StoreCode.PROBES_LEFT;
import static dev.vitro.kernels.gamma.StoreCode.PROBE_FLOOR;
import static dev.vitro.kernels.gamma.StoreCode.STORE;
import static dev.vitro.kernels.gamma.StoreCode.ZERO;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.INT;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.plan.Ranking;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CFunction;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Writes the nested loops in which a driver looks for partners, as a function that returns false if it finds none. */
final class Search {
    /** What a kernel does in the course of a search. */
    interface Use {
        /** @param overflowed not zero if a test reached an overflow */
        void matched(Search search, CExpr overflowed);

        /** Leaves the function, as the probes have run out in the loop of this step. */
        default void exhausted(Search search, int step) {
            search.suspend(step);
        }

        /** Whether the outermost loop goes on after the driver has been overwritten, and so reads it anew each time. */
        default boolean rereadsDriver(Role role) {
            return false;
        }

        /** Whether no other work item reads the tables meanwhile. */
        default boolean isAlone() {
            return false;
        }

        /** The Candidate of candidate.cl that says where the loops stood, if they can be suspended. */
        default Optional<Variable> candidate() {
            return Optional.empty();
        }
    }

    private static final CExpr PAST_ALL_CELLS = C.of(Short.MAX_VALUE);

    final Role role;
    final Expressions variables;

    /** By step. */
    final List<Variable> rows;

    /** By step, the row at which its loop began. */
    final Map<Integer, Variable> starts = new HashMap<>();

    /** By step, where its loop over cells stands, if it has one. */
    final Map<Integer, Variable> cursors = new HashMap<>();

    private final GammaUnit unit;
    private final Block out;
    private final Use use;
    private final Map<Integer, Variable> labels = new HashMap<>();
    private final List<CExpr> overflows = new ArrayList<>();

    private Search(GammaUnit unit, Role role, Use use) {
        this.unit = unit;
        this.role = role;
        this.use = use;
        out = unit.out;
        variables = unit.expressions();
        rows = unit.rows(role);
    }

    /** The function takes the rows that the role is given, and then any candidate. */
    static CFunction write(GammaUnit unit, Role role, String name, Use use) {
        Search search = new Search(unit, role, use);
        List<Variable> parameters = new ArrayList<>();
        while (parameters.size() < search.rows.size()
                && role.steps().get(parameters.size()).access() instanceof Role.Given) {
            parameters.add(search.rows.get(parameters.size()));
        }
        use.candidate().ifPresent(parameters::add);
        Rule rule = role.reaction().source();
        unit.code.comment("Line " + rule.span().line() + ", from " + role.driver() + ": " + rule);
        return unit.function(BOOL, name, parameters, search::writeBody);
    }

    /** Gives up the term of a step for the next one. */
    void continueAt(int step) {
        out.goTo(labels.computeIfAbsent(
                step, unused -> new Variable("next_" + unit.table(role, step).relation(), CType.VOID)));
    }

    /** Notes in the candidate where the loops stand, down to that of this step, and leaves the function. */
    void suspend(int step) {
        Variable candidate = use.candidate().orElseThrow();
        for (int loop = 1; loop <= step; loop++) {
            out.store(candidate.member("rows", INT.global()).at(loop), rows.get(loop));
            out.store(candidate.member("starts", INT.global()).at(loop), starts.get(loop));
            if (cursors.containsKey(loop)) {
                out.store(candidate.member("cells", INT.global()).at(loop), cursors.get(loop));
            }
        }
        out.returns(C.TRUE);
    }

    private void writeBody() {
        out.let(FAULT, ZERO);
        if (rows.size() > 2) {
            Map<Integer, Integer> needed = new TreeMap<>();
            role.reaction().slots().stream()
                    .sorted(Comparator.comparing(slot -> !slot.kept()))
                    .forEach(slot -> needed.merge(slot.table(), 1, isShareable(slot) ? Math::max : Integer::sum));
            needed.forEach((table, terms) ->
                    out.when(unit.table(table).get(Field.LIVE).lt(terms), () -> out.returns(C.FALSE)));
        }
        writeStep(0);
        out.returns(C.FALSE);
    }

    private void writeStep(int step) {
        if (step == rows.size()) {
            use.matched(this, C.join(Operator.BIT_OR, overflows));
            return;
        }
        Role.Access access = role.steps().get(step).access();
        if (access instanceof Role.Lookup lookup) {
            writeLookup(step, unit.table(role, step), lookup);
        } else if (access instanceof Role.Scan scan) {
            writeScan(step, unit.table(role, step), scan);
        } else {
            writeChecks(step, () -> out.returns(C.FALSE));
            writeStep(step + 1);
        }
    }

    private void writeLookup(int step, TableCode table, Role.Lookup lookup) {
        List<CExpr> key = TableCode.keyBits(lookup.key(), variables);
        int cells = lookup.cells();
        if (cells == 1) {
            writeChain(step, table, lookup, key);
            return;
        }
        // The cursor counts the cells that are done, from the first cell's number times their count.
        CExpr fresh = role.steps().get(step).randomStart()
                ? StoreCode.randomBelow(cells).times(cells)
                : ZERO;
        Variable first = out.let(
                "first_cell",
                use.candidate()
                        .map(candidate -> C.call(INT, "resumed_cell", candidate, C.of(step), fresh))
                        .orElse(fresh));
        Variable end = out.let("end_cell", first.minus(first.modulo(cells)).plus(cells));
        Variable cursor = new Variable("cursor", INT);
        cursors.put(step, cursor);
        out.count(cursor, first, end, () -> {
            CExpr cell = out.let("cell", cursor.plus(cursor.dividedBy(cells)));
            List<CExpr> moved = new ArrayList<>();
            for (int span : lookup.spans()) {
                CExpr part = key.get(moved.size());
                moved.add(span == 1 ? part : part.plus(cell.modulo(span).to(part.type())));
                cell = span == 1 ? cell : cell.dividedBy(span);
            }
            writeChain(step, table, lookup, moved);
        });
    }

    private void writeChain(int step, TableCode table, Role.Lookup lookup, List<CExpr> key) {
        Variable row = rows.get(step);
        Variable head = out.let("head", table.heads(lookup.index()).plus(table.bucket(key)));
        CExpr next = table.next(lookup.index());
        // One work item that spreads a value reaches every partner, in any order.
        boolean spreads = use.candidate().isEmpty()
                && unit.schedule.isCpu()
                && role.driver().kept()
                && role.slot(role.steps().get(step)).kept()
                && Ranking.of(unit.plan, role.table())
                        .filter(ranking -> ranking.isSpreadBy(role.reaction()))
                        .isPresent();
        boolean random = role.steps().get(step).randomStart() && !spreads;
        // In a round, terms of one chain pair off best by each starting from itself.
        CExpr start = !random
                ? head.dereferenced()
                : use.candidate().isPresent() && isDriversOwnChain(table, lookup)
                        ? rows.get(0)
                        : C.call(INT, "random_in_chain", STORE, next, head.dereferenced());
        CExpr first = writeStart(step, start);
        CExpr following = random ? C.call(INT, "next_around_chain", head, next, row, starts.get(step)) : next.at(row);
        out.loop(
                row,
                first,
                row.ge(0),
                row.assign(following),
                () -> writeLoopBody(step, table, () -> {
                    if (use.isAlone()) {
                        out.call("unlink_dead_after", table.self, next, row);
                    }
                    if (lookup.cells() > 1 && role.reaction().source().once()) {
                        out.when(isInOtherCell(table, lookup, key, row), out::continueLoop);
                    }
                }));
    }

    /** Two cells may share a bucket, whose rows would then be found twice. */
    private CExpr isInOtherCell(TableCode table, Role.Lookup lookup, List<CExpr> key, Variable row) {
        List<CExpr> own = TableCode.keyBits(table.table.indexes().get(lookup.index()), unit.columns(table, row));
        return C.join(
                Operator.OR,
                IntStream.range(0, key.size())
                        .filter(part -> lookup.spans().get(part) > 1)
                        .mapToObj(part -> own.get(part).ne(key.get(part)))
                        .toList());
    }

    private boolean isDriversOwnChain(TableCode table, Role.Lookup lookup) {
        return role.table() == table.number()
                && lookup.cells() == 1
                && table.table.indexes().get(lookup.index()).stream()
                        .map(part -> part.replace(leaf -> leaf instanceof Expr.Variable column
                                ? role.driver().parts().get(column.index())
                                : leaf))
                        .toList()
                        .equals(lookup.key());
    }

    private void writeScan(int step, TableCode table, Role.Scan scan) {
        Variable cursor = new Variable("scan", new CType.Named("Scan"));
        Optional<ScanPruning> pruning =
                unit.local ? Optional.empty() : Optional.of(ScanPruning.prepare(unit, table, scan, variables, cursor));
        // Among identical terms one work item takes the newest, which leaves no dead row.
        boolean identical = use.candidate().isEmpty()
                && scan.columns().entrySet().stream()
                        .allMatch(column -> column.getKey().index() < 0
                                && table.domain(column.getValue()).width() == 0);
        CExpr start = !role.steps().get(step).randomStart()
                ? ZERO
                : identical
                        ? C.max(ZERO, table.get(Field.ROWS).minus(1))
                        : C.call(INT, "random_row", STORE, table.self);
        CExpr first = writeStart(step, start);
        CExpr row = cursor.member("row", INT);
        out.loop(
                cursor,
                C.call(cursor.type(), "scan_at", table.self, first, starts.get(step)),
                C.call(BOOL, "scanning", cursor.address()),
                row.incremented(),
                () -> {
                    out.let(rows.get(step), row);
                    writeLoopBody(step, table, () -> pruning.ifPresent(ScanPruning::writeSkip));
                });
    }

    /** Declares where the loop starts, and gives the row that it looks at first. */
    private CExpr writeStart(int step, CExpr start) {
        if (use.candidate().isEmpty()) {
            starts.put(step, out.let("start", start));
            return starts.get(step);
        }
        Variable candidate = use.candidate().get();
        Variable resumed = out.let("suspended_at", C.call(INT, "resumed", candidate, C.of(step)));
        starts.put(
                step,
                out.let(
                        "start",
                        resumed.ge(0)
                                .select(candidate.member("starts", INT.global()).at(step), start)));
        return resumed.ge(0).select(resumed, starts.get(step));
    }

    private void writeLoopBody(int step, TableCode table, Runnable skip) {
        out.evaluate(PROBES_LEFT.decremented());
        out.when(PROBES_LEFT.lt(PROBE_FLOOR), () -> use.exhausted(this, step));
        skip.run();
        List<CExpr> unusable = new ArrayList<>();
        for (int earlier = 0; earlier < step; earlier++) {
            boolean shared = isShareable(role.slot(role.steps().get(step)))
                    && isShareable(role.slot(role.steps().get(earlier)));
            if (unit.table(role, earlier) == table && !shared) {
                unusable.add(rows.get(step).eq(rows.get(earlier)));
            }
        }
        unusable.add(table.state(rows.get(step)).bitAnd(ALIVE).not());
        out.when(C.join(Operator.OR, unusable), out::continueLoop);
        if (step == 1 && use.rereadsDriver(role)) {
            variables.variables().clear();
            writeChecks(0, () -> out.returns(C.TRUE));
        }
        writeChecks(step, out::continueLoop);
        writeStep(step + 1);
        if (role.steps().get(step).once()) {
            if (cursors.containsKey(step)) {
                out.store(cursors.get(step), PAST_ALL_CELLS);
            }
            out.breakLoop();
        }
        if (labels.containsKey(step)) {
            out.label(labels.get(step));
        }
    }

    /** Whether its term may fill other such slots too. */
    private boolean isShareable(Reaction.Slot slot) {
        return slot.kept() && unit.plan.catalog().declaration(slot.table()).isPresent();
    }

    private void writeChecks(int step, Runnable reject) {
        List<Expr> parts = role.slot(role.steps().get(step)).parts();
        for (int column = 0; column < parts.size(); column++) {
            Operand cell = unit.table(role, step).read(column, rows.get(step));
            if (parts.get(column) instanceof Expr.Variable variable
                    && !variables.variables().containsKey(variable)) {
                variables.declare(out, variable, cell);
            } else if (!cell.equals(variables.value(parts.get(column)))) {
                out.when(cell.differsFrom(variables.value(parts.get(column))), reject);
            }
        }
        for (Expr test : role.steps().get(step).tests()) {
            // An overflow counts only if the match is completed.
            variables.require(out, test, reject).ifPresent(overflows::add);
        }
    }
}
