package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.StoreCode.DELEGATED;
import static dev.vitro.kernels.gamma.StoreCode.IMPROVED;
import static dev.vitro.kernels.gamma.StoreCode.LEADS;
import static dev.vitro.kernels.gamma.StoreCode.STORE;
import static dev.vitro.kernels.gamma.StoreCode.ZERO;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.UINT;

import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.plan.Relaxation;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CFunction;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Writes the function in which a driver tries each of its table's roles, until one ends the drive. */
final class RoleDispatch {
    /** One drive in so many may start with any role, so that no rule starves. */
    private static final int DRIVES_A_FREE_START = 16;

    private RoleDispatch() {}

    /**
     * Writes the searches too. The function takes the driver's row and state, and then any candidate, from whose turn it
     * goes on.
     */
    static CFunction write(GammaUnit unit, TableCode table, Search.Use use) {
        Block out = unit.out;
        Variable row = new Variable("row", INT);
        Variable state = new Variable("state", INT);
        Optional<Variable> candidate = use.candidate();
        List<Role> roles = unit.rolesOf(table.number());
        List<CExpr> attempts = new ArrayList<>();
        for (Role role : roles) {
            CFunction search = Search.write(unit, role, "role_" + unit.number(role), use);
            CExpr call = candidate.isEmpty() ? search.call(STORE, row) : search.call(STORE, row, candidate.get());
            CExpr reaction = C.of(role.reaction().number());
            CExpr charged = C.call(CType.VOID, "begin_search", STORE, reaction)
                    .then(C.call(BOOL, "end_search", STORE, reaction, call));
            attempts.add(guarded(unit, role, state, candidate.isPresent(), charged));
        }
        List<Variable> parameters = candidate.isEmpty() ? List.of(row, state) : List.of(row, state, candidate.get());
        return unit.function(BOOL, table.functionName("drive"), parameters, () -> {
            CExpr firstRole = first(roles);
            if (firstRole.is(0) && candidate.isEmpty()) {
                out.returns(C.join(Operator.OR, attempts));
                return;
            }
            Variable first = out.let("first", firstRole);
            Optional<CExpr> saved = candidate.map(c -> c.member("turn", INT));
            out.count("turn", saved.orElse(ZERO), C.of(roles.size()), turn -> {
                saved.ifPresent(place -> out.store(place, turn));
                unit.select(
                        out.let("role", first.plus(turn).to(UINT).modulo(roles.size())),
                        roles,
                        roles::indexOf,
                        role -> out.when(attempts.get(roles.indexOf(role)), () -> out.returns(C.TRUE)));
            });
            out.returns(C.FALSE);
        });
    }

    /** The condition, unless the driver's state says that the role can hold no match without another driver. */
    static CExpr guarded(GammaUnit unit, Role role, CExpr state, boolean inRound, CExpr condition) {
        List<CExpr> guards = new ArrayList<>();
        if (!unit.local && !unit.schedule.leads(unit.plan, role)) {
            guards.add(state.bitAnd(LEADS).not());
        }
        if (Relaxation.of(unit.plan, role.table())
                .filter(way -> way.skips(role))
                .isPresent()) {
            guards.add(state.bitAnd(IMPROVED).not());
        }
        if (!unit.local && !inRound && unit.schedule.mayDelegate(unit.plan, role)) {
            int bit = 1 << unit.rolesOf(role.table()).indexOf(role);
            CExpr delegated =
                    unit.table(role.table()).get(Field.DELEGATED_ROLES).bitAnd(bit);
            guards.add(state.bitAnd(DELEGATED).and(delegated).not());
        }
        guards.add(condition);
        return C.join(Operator.AND, guards);
    }

    /** The roles that consume the driver come first, and compete evenly. */
    private static CExpr first(List<Role> roles) {
        long consuming = roles.stream().filter(role -> !role.driver().kept()).count();
        CExpr usual = consuming > 1 ? StoreCode.randomBelow(consuming) : ZERO;
        boolean oneRule =
                roles.stream().allMatch(role -> role.reaction() == roles.get(0).reaction());
        if (oneRule || consuming == roles.size()) {
            return usual;
        }
        CExpr any = StoreCode.randomBelow(roles.size());
        return consuming == 0 ? any : StoreCode.randomBelow(DRIVES_A_FREE_START).select(usual, any);
    }
}
