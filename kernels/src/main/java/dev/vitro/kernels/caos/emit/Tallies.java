package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.CENSUS;
import static dev.vitro.kernels.caos.emit.Variables.ITEM;
import static dev.vitro.kernels.caos.emit.Variables.ITEMS;
import static dev.vitro.kernels.caos.emit.Variables.MOST_ITEMS;
import static dev.vitro.kernels.caos.emit.Variables.SCRATCH;
import static dev.vitro.kernels.ir.Scalar.LONG;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The births and survivors that a section's work items count in the scratch buffer, and what they make of the {@link Census}. */
final class Tallies {
    /** A work item's survivors, with their children if they are staged. */
    final Variable survivors = new Variable("survivors", LONG);

    private final AgentFrame frame;
    private final Block code;
    private final AgentPass pass;

    /** A work item's births of each kind, and then any survivors. */
    private final List<Variable> own = new ArrayList<>();

    private final Map<Symbol.Kind, Outcome> outcomes = new HashMap<>();

    /** The agents of a kind after the section, how many of them are its children, and the identity of the first of those. */
    record Outcome(Variable count, Variable born, Variable firstChild) {}

    Tallies(AgentFrame frame, AgentPass pass) {
        this.frame = frame;
        this.pass = pass;
        code = frame.code;
        pass.born().forEach(kind -> own.add(Variable.named("born_" + kind.name(), LONG)));
        if (pass.tallies() > own.size()) {
            own.add(survivors);
        }
        for (Symbol.Kind kind : pass.resized()) {
            outcomes.put(
                    kind,
                    new Outcome(
                            Variable.named("all_" + kind.name(), LONG),
                            Variable.named("all_born_" + kind.name(), LONG),
                            Variable.named("first_born_" + kind.name(), LONG)));
        }
    }

    Variable births(Symbol.Kind kind) {
        return own.get(pass.born().indexOf(kind));
    }

    Outcome outcome(Symbol.Kind kind) {
        return outcomes.get(kind);
    }

    /** Declares a work item's tallies, from zero or from the sums of the earlier items'. */
    void declare(boolean fromZero) {
        for (int i = 0; i < own.size(); i++) {
            code.let(own.get(i), fromZero ? C.of(0) : read("TALLIES_BEFORE", i, ITEM));
        }
    }

    void store() {
        for (int i = 0; i < own.size(); i++) {
            code.store(SCRATCH.at(MOST_ITEMS.times(i).plus(ITEM)), C.min(own.get(i), C.of(Integer.MAX_VALUE)));
        }
        for (Symbol.Kind kind : mayOverflow() ? pass.born() : List.<Symbol.Kind>of()) {
            code.call("vitro_bound_tally", Census.BIRTHS_BOUND.at(kind).address(), births(kind));
        }
    }

    /** What a work item has stored. */
    CExpr stored(Variable tally) {
        return read("OWN_TALLY", own.indexOf(tally), ITEM);
    }

    /** An int of the scratch buffer, counted from the end of the tallies. */
    CExpr after(CExpr index) {
        return SCRATCH.at(MOST_ITEMS.times(own.size()).plus(1).plus(index));
    }

    /** Declares the outcomes, and gives whether there is room for them. */
    CExpr declareOutcomes() {
        List<CExpr> fit = new ArrayList<>();
        CExpr identity = CENSUS.at(Census.NEXT_IDENTITY);
        for (Symbol.Kind kind : pass.resized()) {
            Outcome outcome = outcomes.get(kind);
            CExpr born = pass.born().contains(kind) ? total(births(kind)) : C.of(0);
            code.let(
                    outcome.born,
                    mayOverflow()
                            ? C.call(
                                    LONG,
                                    "vitro_bounded_sum",
                                    Census.BIRTHS_BOUND.at(kind).address(),
                                    born)
                            : born);
            boolean isTallied = pass.actor().equals(Optional.of(kind)) && own.contains(survivors);
            CExpr kept = isTallied ? total(survivors) : Census.COUNT.at(kind);
            code.let(outcome.count, pass.isStaged() ? kept : kept.plus(outcome.born));
            identity = code.let(outcome.firstChild, identity).plus(outcome.born);
            fit.add(outcome.count.le(Variables.table(kind).capacity));
        }
        return C.join(Operator.AND, fit);
    }

    /** The statements of one work item that end the section. */
    void commit() {
        code.when(CENSUS.at(Census.FULL), code::returns);
        CExpr fits = declareOutcomes();
        pass.resized().forEach(kind -> code.store(Census.WANTED.at(kind), outcomes.get(kind).count));
        code.when(fits.not(), () -> {
            code.store(CENSUS.at(Census.FULL), C.of(1));
            code.returns();
        });
        for (Symbol.Kind kind : pass.resized()) {
            Outcome outcome = outcomes.get(kind);
            code.store(Census.COUNT.at(kind), outcome.count);
            code.store(Census.BORN.at(kind), outcome.born);
            code.store(Census.FIRST_CHILD.at(kind), outcome.firstChild);
            if (mayOverflow()) {
                code.store(Census.BIRTHS_BOUND.at(kind), C.of(0));
            }
            if (frame.plan.partition().count() == 1) {
                code.store(CENSUS.at(Census.NEXT_IDENTITY), outcome.firstChild.plus(outcome.born));
            }
        }
    }

    private boolean mayOverflow() {
        return frame.plan.schedule().threading().scansTallies() && !pass.isStaged();
    }

    private CExpr total(Variable tally) {
        return read("TALLIES_BEFORE", own.indexOf(tally), ITEMS);
    }

    private CExpr read(String function, int number, CExpr item) {
        return C.call(LONG, function, SCRATCH.plus(MOST_ITEMS.times(number)), item);
    }
}
