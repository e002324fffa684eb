package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.Expressions.FAULT;
import static dev.vitro.kernels.gamma.StoreCode.ALIVE;
import static dev.vitro.kernels.gamma.StoreCode.WAITING;
import static dev.vitro.kernels.gamma.StoreCode.ZERO;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.UCHAR;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CFunction;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Variable;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Writes code that brings into a CPU's cache the rows that the next drivers will look up (group prefetching). A search
 * through large tables is a chain of misses, each waiting for the last; going one link deeper for a whole group of
 * drivers at a time lets their misses overlap. It changes nothing, so it cannot affect the result.
 */
final class Prefetch {
    private static final int MOST_LOOKUPS = 3;
    private static final Variable FROM_BACKLOG = new Variable("from_backlog", INT);

    private final GammaUnit unit;
    private final Block out;
    private final Role role;
    private final Expressions variables;

    private Prefetch(GammaUnit unit, Role role) {
        this.unit = unit;
        this.role = role;
        out = unit.out;
        variables = unit.expressions();
    }

    /** A function that takes whether the next drivers come from the backlog; none if they look nothing up. */
    static Optional<CFunction> write(GammaUnit unit, TableCode table) {
        Block out = unit.out;
        List<Role> roles = unit.rolesOf(table.number());
        int longest =
                roles.stream().mapToInt(role -> lookups(role).size()).max().orElse(0);
        if (longest == 0 || unit.local || !unit.schedule.isCpu()) {
            return Optional.empty();
        }
        return Optional.of(unit.function(CType.VOID, table.functionName("prefetch"), List.of(FROM_BACKLOG), () -> {
            Variable group = out.let("group", C.call(INT, "prefetch_group", table.self, FROM_BACKLOG));
            out.when(group.le(ZERO), out::returns);
            // The driver's row, a head and a row for each lookup, and one more row of a chain.
            out.count(
                    "depth",
                    ZERO,
                    C.of(2 + 2 * longest),
                    depth -> out.count("i", ZERO, group, i -> {
                        Variable row = out.let("row", C.call(INT, "driver_at", table.self, i, FROM_BACKLOG));
                        out.when(depth.eq(0), () -> {
                            fetchRow(out, table, row);
                            out.continueLoop();
                        });
                        Variable state = out.let(new Variable("state", INT), table.state(row));
                        out.let(FAULT, ZERO);
                        CExpr drives = state.bitAnd(FROM_BACKLOG.select(WAITING, ALIVE));
                        for (Role role : roles) {
                            out.when(
                                    RoleDispatch.guarded(unit, role, state, false, drives),
                                    () -> new Prefetch(unit, role).writeStep(0, row, depth, lookups(role)));
                        }
                    }));
        }));
    }

    /** The steps that follow one another from the driver by keys that vary. */
    private static List<Integer> lookups(Role role) {
        return IntStream.range(1, role.steps().size())
                .filter(step ->
                        !role.slot(role.steps().get(step)).pattern().variables().isEmpty())
                .takeWhile(step -> role.steps().get(step).access() instanceof Role.Lookup lookup && lookup.cells() == 1)
                .limit(MOST_LOOKUPS)
                .boxed()
                .toList();
    }

    private static void fetchRow(Block out, TableCode table, CExpr row) {
        for (Layout.Array array : table.layout.rows()) {
            out.call(
                    "PREFETCH",
                    TableCode.array(UCHAR, table.self, array.place())
                            .plus(row.to(LONG).times(array.width())));
        }
    }

    /** The row of this step is in the cache, and {@code depth} more links may be followed. */
    private void writeStep(int step, CExpr cached, CExpr depth, List<Integer> lookups) {
        if (lookups.isEmpty()) {
            return;
        }
        List<Expr> parts = role.slot(role.steps().get(step)).parts();
        for (int column = 0; column < parts.size(); column++) {
            if (parts.get(column) instanceof Expr.Variable variable) {
                variables
                        .variables()
                        .putIfAbsent(variable, unit.table(role, step).read(column, cached));
            }
        }
        int following = lookups.get(0);
        Role.Lookup lookup = (Role.Lookup) role.steps().get(following).access();
        TableCode table = unit.table(role, following);
        Variable head = out.let("head", table.heads(lookup.index()).plus(table.bucket(lookup.key(), variables)));
        Variable row = Variable.named(table.relation() + "_row", INT);
        CExpr next = table.next(lookup.index()).at(row);
        out.branch(depth.eq(1), () -> out.call("PREFETCH", head), () -> {
            Variable left = out.let("depth", depth.minus(2));
            out.loop(row, head.dereferenced(), row.ge(0), row.assign(next).then(left.decremented()), () -> {
                out.when(left.eq(0), () -> {
                    fetchRow(out, table, row);
                    out.call("PREFETCH", next.address());
                    out.breakLoop();
                });
                writeStep(following, row, left, lookups.subList(1, lookups.size()));
            });
        });
    }
}
