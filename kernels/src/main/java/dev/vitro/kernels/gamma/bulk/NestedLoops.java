package dev.vitro.kernels.gamma.bulk;

import static dev.vitro.kernels.gamma.Expressions.FAULT;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.UINT;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.kernels.gamma.Expressions;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes the loops of a join, one for each step. */
final class NestedLoops {
    /** A loop counts {@code cursor} up to {@code end}. */
    record Loop(Variable cursor, Variable end) {}

    /** What a kernel adds to the loops. */
    interface Use {
        /** May change the rows that a loop is about to go through. */
        void enter(int level, Variable begin, Variable end);

        /** Comes before each look at a row, inside these loops. */
        void probe(List<Loop> loops);

        /** A test or a product failed. It must leave the loops. */
        void fault(Expressions variables);

        /** @param products the words of each */
        void matched(List<List<CExpr>> products, CExpr driver);
    }

    static final Variable SEED = new Variable("seed", UINT);

    private final JoinInputs inputs;
    private final Block out;
    private final Join join;
    private final Use use;
    private final Expressions variables;
    private final List<Join.Step> steps = new ArrayList<>();
    private final List<Loop> loops = new ArrayList<>();
    private final Map<Integer, List<CExpr>> rows = new TreeMap<>();
    private final List<CExpr> overflows = new ArrayList<>();
    private final Variable nextDriver = new Variable("next_driver", CType.VOID);

    private NestedLoops(JoinInputs inputs, Join join, Use use) {
        this.inputs = inputs;
        this.join = join;
        this.use = use;
        out = inputs.code.body();
        variables = new Expressions(
                inputs.schema.plan().names(),
                (presence, outer) ->
                        inputs.presence(presence.pattern(), join.presences().get(presence.pattern()), outer));
    }

    static void write(JoinInputs inputs, Join join, Use use) {
        Rule rule = join.reaction().source();
        inputs.code.body().comment("Line " + rule.span().line() + ": " + rule);
        new NestedLoops(inputs, join, use).writeLevel(join.orders());
    }

    private Reaction.Slot slot(int level) {
        return join.reaction().slots().get(steps.get(level).slot());
    }

    /** @param orders those that start with the steps so far */
    private void writeLevel(List<List<Join.Step>> orders) {
        int level = steps.size();
        if (level == orders.get(0).size()) {
            writeMatch();
            return;
        }
        Map<Boolean, List<List<Join.Step>>> agreeing = orders.stream()
                .collect(Collectors.partitioningBy(order ->
                        order.get(level).slot() == orders.get(0).get(level).slot()));
        Candidates planned = find(orders.get(0).get(level));
        if (agreeing.get(false).isEmpty()) {
            writeLoop(orders, planned);
        } else {
            Candidates rival = find(agreeing.get(false).get(0).get(level));
            out.branch(
                    rival.count().lt(planned.count().shiftRight(1)),
                    () -> writeLoop(agreeing.get(false), rival),
                    () -> writeLoop(agreeing.get(true), planned));
        }
    }

    private Candidates find(Join.Step step) {
        return inputs.find(
                step.access(), join.reaction().slots().get(step.slot()).parts(), variables);
    }

    private void writeLoop(List<List<Join.Step>> orders, Candidates candidates) {
        int level = steps.size();
        Join.Step step = orders.get(0).get(level);
        Set<Expr.Variable> bound = Set.copyOf(variables.variables().keySet());
        int outerOverflows = overflows.size();
        Variable begin = out.let("from", candidates.begin());
        Loop loop = new Loop(new Variable("row", INT), out.let("to", candidates.end()));
        use.enter(level, begin, loop.end);
        steps.add(step);
        loops.add(loop);
        out.count(loop.cursor, begin, loop.end, () -> {
            use.probe(loops);
            if (!(step.access() instanceof Join.Member)) {
                writeRow(level, candidates);
            }
            step.tests()
                    .forEach(test ->
                            variables.require(out, test, out::continueLoop).ifPresent(overflows::add));
            writeLevel(orders);
            if (step.once()) {
                out.breakLoop();
            } else if (level == 0 && join.consumes()) {
                out.label(nextDriver);
            }
        });
        steps.remove(level);
        loops.remove(level);
        rows.remove(level);
        overflows.subList(outerOverflows, overflows.size()).clear();
        variables.variables().keySet().retainAll(bound);
    }

    private void writeRow(int level, Candidates candidates) {
        int table = slot(level).table();
        RowFormat format = inputs.schema.format(table);
        CExpr row = isChoice(level) ? out.let("chosen", rotated(level, candidates)) : loops.get(level).cursor;
        List<CExpr> words = format.load(out, candidates.rows(), row);
        if (!isChoice(level)) {
            out.when(candidates.isPast().apply(words), out::breakLoop);
        }
        inputs.match(table, slot(level).parts(), words, variables, out::continueLoop);
        List<CExpr> copies = new ArrayList<>();
        rows.forEach((earlier, its) -> {
            if (slot(earlier).table() == table
                    && inputs.schema.declared(table).isEmpty()
                    && slot(earlier).pattern().overlaps(slot(level).pattern())) {
                copies.add(RowFormat.equal(its, words).to(INT));
            }
        });
        rows.put(level, words);
        if (!copies.isEmpty()) {
            // Copies cannot be told apart, so those that earlier slots hold are taken to be the first ones.
            Variable taken = out.let("taken", C.join(Operator.ADD, copies));
            Variable other = new Variable("other", INT);
            out.when(taken, () -> {
                out.loop(
                        other,
                        row.minus(1),
                        taken.gt(0).and(other.ge(candidates.begin())),
                        other.decremented(),
                        () -> out.update(
                                taken, Operator.SUBTRACT, RowFormat.equal(format.at(candidates.rows(), other), words)));
                out.when(taken, out::continueLoop);
            });
        }
    }

    /** Whether a driver that is consumed takes one of several partners here. */
    private boolean isChoice(int level) {
        Join.Step step = steps.get(level);
        return level > 0
                && join.consumes()
                && !step.once()
                && !(step.access() instanceof Join.Lookup lookup
                        && !lookup.sortKey().isEmpty());
    }

    /** Each driver starts at a random candidate. */
    private CExpr rotated(int level, Candidates candidates) {
        CExpr count = candidates.count().to(UINT);
        CExpr random = C.call(
                ULONG,
                "hash_with",
                SEED.to(ULONG).plus(level),
                loops.get(0).cursor.to(ULONG).shiftLeft(32));
        CExpr steps =
                random.shiftRight(33).to(UINT).plus(loops.get(level).cursor.minus(candidates.begin()));
        return candidates.begin().plus(steps.modulo(count).to(INT));
    }

    private void writeMatch() {
        out.store(FAULT, C.join(Operator.BIT_OR, overflows));
        List<List<CExpr>> products = new ArrayList<>();
        for (Plan.Atom product : join.reaction().products()) {
            RowFormat format = inputs.schema.format(product.table());
            products.add(RowFormat.declare(out, format.encode(variables.compute(out, product))));
        }
        out.when(FAULT, () -> use.fault(variables));
        use.matched(products, loops.get(0).cursor);
        if (join.consumes()) {
            out.goTo(nextDriver);
        }
    }
}
