package dev.vitro.kernels.gamma.bulk;

import static dev.vitro.kernels.gamma.Expressions.FAULT;
import static dev.vitro.kernels.ir.Scalar.INT;

import dev.vitro.kernels.gamma.Expressions;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs many rounds of a recursion on one work item, which inserts each product at once. It stops when the new terms
 * are many, or it lacks probes or room, or something fails. A driver that it stopped at can simply be run again, since
 * a product that is made twice changes nothing.
 */
public final class SerialKernel {
    /** For each join its next driver, its reactions and its probes; then the terms of each of {@link #targets}. */
    public static final Variable STATE = new Variable("state", INT.global());

    public static final int JOIN_FIELDS = 3;
    public static final Variable PROBES = JoinKernel.PROBES;

    /** How many terms the tables may gain between them. */
    public static final Variable ROOM = JoinKernel.ROOM;

    public final JoinInputs inputs;

    /** The tables that it adds to. */
    public final List<Integer> targets;

    public final KernelSource source;

    private final Block out;
    private final Variable stop = new Variable("stop", CType.VOID);
    private final Map<Integer, Variable> sizes = new HashMap<>();
    private final Map<Index, Variable> indexed = new LinkedHashMap<>();

    /** @param joins each driven by a set that they add to */
    public SerialKernel(Schema schema, BulkSchedule schedule, List<Join> joins) {
        inputs = new JoinInputs(schema, joins);
        out = inputs.code.body();
        targets = joins.stream()
                .flatMap(join -> JoinKernel.targets(join.reaction()).stream())
                .distinct()
                .toList();
        targets.stream().filter(schema::isSet).forEach(inputs::addRows);
        List<Variable> parameters = new ArrayList<>(List.of(STATE, PROBES, ROOM));
        parameters.addAll(inputs.parameters());
        source = KernelSource.of(inputs.code, "recurse", parameters, () -> write(joins, schedule.serialRows()));
    }

    private void write(List<Join> joins, int mostDrivers) {
        out.let(FAULT, C.of(0));
        List<Variable> state = new ArrayList<>();
        List<Driver> drivers = new ArrayList<>();
        for (Join join : joins) {
            for (String field : List.of("next", "reactions", "probes")) {
                state.add(out.let(field, STATE.at(state.size())));
            }
            int last = state.size() - 1;
            drivers.add(new Driver(join, state.get(last - 2), state.get(last - 1), state.get(last)));
        }
        for (int table : targets) {
            sizes.put(
                    table,
                    inputs.schema.isSet(table)
                            ? inputs.rows.get(table).count()
                            : out.let("size", STATE.at(state.size())));
            state.add(sizes.get(table));
        }
        inputs.indexes.keySet().stream()
                .filter(Index::growing)
                .forEach(index -> indexed.put(index, out.let("indexed", sizes.get(index.table()))));
        Variable waiting = out.let("waiting", C.of(1));
        out.whileTrue(waiting.gt(0).and(waiting.le(C.of(2 * mostDrivers))), () -> {
            drivers.forEach(Driver::write);
            out.store(
                    waiting,
                    C.join(Operator.ADD, drivers.stream().map(Driver::waiting).toList()));
        });
        out.label(stop);
        writeIndexing();
        for (int field = 0; field < state.size(); field++) {
            out.store(STATE.at(field), state.get(field));
        }
    }

    /** Only between passes, as it may move a bucket that a loop is in. */
    private void writeIndexing() {
        indexed.forEach((index, rows) -> out.whileTrue(rows.lt(sizes.get(index.table())), () -> {
            RowFormat format = inputs.schema.format(index.table());
            inputs.indexes
                    .get(index)
                    .append(out, format.load(out, inputs.rows.get(index.table()).rows(), rows));
            out.evaluate(rows.incremented());
        }));
    }

    private final class Driver implements NestedLoops.Use {
        private final Join join;
        private final Variable next;
        private final Variable reactions;
        private final Variable probes;
        private final Variable last = new Variable("last", INT);

        Driver(Join join, Variable next, Variable reactions, Variable probes) {
            this.join = join;
            this.next = next;
            this.reactions = reactions;
            this.probes = probes;
        }

        CExpr waiting() {
            return sizes.get(join.driver()).minus(next);
        }

        void write() {
            out.when(waiting().gt(0), () -> {
                out.let(last, sizes.get(join.driver()));
                NestedLoops.write(inputs, join, this);
                out.store(next, last);
                writeIndexing();
            });
        }

        @Override
        public void enter(int level, Variable begin, Variable end) {
            if (level == 0) {
                out.store(begin, next);
            }
        }

        @Override
        public void probe(List<NestedLoops.Loop> loops) {
            if (loops.size() == 1) {
                out.store(next, loops.get(0).cursor());
            }
            out.when(PROBES.decremented().le(C.of(0)), () -> out.goTo(stop));
            out.evaluate(probes.incremented());
        }

        @Override
        public void fault(Expressions variables) {
            out.goTo(stop);
        }

        @Override
        public void matched(List<List<CExpr>> products, CExpr driver) {
            out.when(ROOM.lt(products.size()), () -> out.goTo(stop));
            Variable changed = out.let("changed", C.of(0));
            Runnable change = () -> out.store(changed, C.of(1));
            for (int product = 0; product < products.size(); product++) {
                int table = join.reaction().products().get(product).table();
                List<CExpr> words = products.get(product);
                Runnable add = () -> {
                    if (inputs.schema.isSet(table)) {
                        inputs.schema
                                .format(table)
                                .store(out, inputs.rows.get(table).rows(), sizes.get(table), words);
                    }
                    out.evaluate(sizes.get(table).incremented());
                    out.evaluate(ROOM.decremented());
                    change.run();
                };
                inputs.hashTables.get(table).insert(out, words, add, change, slot -> out.goTo(stop));
            }
            out.update(reactions, Operator.ADD, changed);
        }
    }
}
