package dev.vitro.kernels.gamma.bulk;

import static dev.vitro.kernels.gamma.Expressions.FAULT;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;

import dev.vitro.kernels.gamma.Expressions;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Range;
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
import java.util.OptionalInt;

/**
 * Runs a join in parallel, and changes no table. Each work item has a task, a position in the nested loops, and writes
 * products to its own segment of each output. When that is full or its probes are spent, it saves its position.
 */
public final class JoinKernel {
    /** The ints of a task. After these come the rows of each output, and then each loop's cursor and end. */
    public enum Field {
        /** How many loops it is inside; 0 when it is done, and -1 after a fault. */
        DEPTH,
        PROBES,
        MATCHES
    }

    public static final Variable TASKS = new Variable("tasks", INT.global());
    public static final Variable ITEMS = new Variable("items", INT);

    /** The rows of a segment. */
    public static final Variable ROOM = new Variable("room", INT);

    /** For each work item. They must be more than the loops. */
    public static final Variable PROBES = new Variable("most_probes", INT);

    /** Whether to drop the products that would change no declared relation. */
    public static final Variable SIFT = new Variable("sift", INT);

    public static final Variable SEED = NestedLoops.SEED;

    /** By item and variable, the kind and the bits of a match that failed. */
    public static final Variable FAILURES = new Variable("failures", LONG.global());

    /**
     * @param table that of its products, or none for the numbers of the consumed rows
     * @param perMatch how many rows a match gives it
     */
    public record Output(OptionalInt table, RowFormat format, int perMatch, Variable rows) {}

    public final Join join;
    public final JoinInputs inputs;
    public final List<Output> outputs = new ArrayList<>();
    public final KernelSource source;

    private final Block out;
    private final Map<Integer, Keying> merges;
    private final int recentBits;

    /** @param merges by table, how the stage merges its terms */
    public JoinKernel(Schema schema, BulkSchedule schedule, Join join, Map<Integer, Keying> merges) {
        this.join = join;
        this.merges = merges;
        recentBits = schedule.recentBits();
        inputs = new JoinInputs(schema, List.of(join));
        out = inputs.code.body();
        for (int table : targets(join.reaction())) {
            long products = join.reaction().products().stream()
                    .filter(product -> product.table() == table)
                    .count();
            outputs.add(new Output(
                    OptionalInt.of(table),
                    schema.format(table),
                    (int) products,
                    new Variable("products", INT.global())));
        }
        if (join.consumes()) {
            RowFormat numbers = new RowFormat(List.of(Domain.of(Range.NARROW)));
            outputs.add(new Output(OptionalInt.empty(), numbers, 1, new Variable("consumed", INT.global())));
        }
        List<Variable> parameters = new ArrayList<>(List.of(TASKS, ITEMS, ROOM, PROBES, SIFT, SEED, FAILURES));
        parameters.addAll(inputs.parameters());
        outputs.forEach(output -> parameters.add(output.rows));
        source = KernelSource.of(inputs.code, "join", parameters, () -> new Body().write());
    }

    /** The tables of its products, each once. */
    static List<Integer> targets(Reaction reaction) {
        return reaction.products().stream().map(Plan.Atom::table).distinct().toList();
    }

    /** The place in a task of an output's rows. */
    public int made(int output) {
        return Field.values().length + output;
    }

    /** The place in a task of a loop's cursor, which its end follows. */
    public int cursor(int level) {
        return made(outputs.size()) + 2 * level;
    }

    public int taskLength() {
        return cursor(join.reaction().slots().size());
    }

    private final class Body implements NestedLoops.Use {
        private final Variable item = new Variable("item", INT);
        private final Variable task = new Variable("task", INT.global());

        /** How many loops have a saved position that they have yet to return to. */
        private final Variable resumed = new Variable("resumed", INT);

        private final Variable probes = new Variable("probes", INT);
        private final Variable matches = new Variable("matches", INT);
        private final Variable stop = new Variable("stop", CType.VOID);
        private final List<Segment> segments = new ArrayList<>();

        void write() {
            out.let(item, C.GLOBAL_ID.to(INT));
            out.when(item.ge(ITEMS), out::returns);
            out.let(task, TASKS.plus(item.times(taskLength())));
            out.let(resumed, field(Field.DEPTH));
            out.store(field(Field.DEPTH), C.of(0));
            List.of(FAULT, probes, matches).forEach(counter -> out.let(counter, C.of(0)));
            outputs.forEach(output -> segments.add(new Segment(inputs, output, merges, item, recentBits)));
            out.scope(() -> NestedLoops.write(inputs, join, this));
            out.label(stop);
            segments.forEach(Segment::flush);
            out.store(field(Field.PROBES), probes);
            out.store(field(Field.MATCHES), matches);
            segments.forEach(segment -> out.store(task.at(made(segments.indexOf(segment))), segment.made));
        }

        private CExpr field(Field field) {
            return task.at(field.ordinal());
        }

        @Override
        public void enter(int level, Variable begin, Variable end) {
            out.when(level == 0 ? C.TRUE : resumed.gt(level), () -> {
                out.store(begin, task.at(cursor(level)));
                out.store(end, task.at(cursor(level) + 1));
                out.store(resumed, resumed.gt(level + 1).select(resumed, C.of(0)));
            });
        }

        @Override
        public void probe(List<NestedLoops.Loop> loops) {
            out.when(probes.ge(PROBES), () -> {
                for (int level = 0; level < loops.size(); level++) {
                    out.store(task.at(cursor(level)), loops.get(level).cursor());
                    out.store(task.at(cursor(level) + 1), loops.get(level).end());
                }
                out.store(field(Field.DEPTH), C.of(loops.size()));
                out.goTo(stop);
            });
            out.evaluate(probes.incremented());
        }

        @Override
        public void fault(Expressions variables) {
            CExpr first = item.times(join.reaction().source().variables());
            variables.variables().forEach((variable, value) -> {
                CExpr place = first.plus(variable.index()).times(2);
                out.store(FAILURES.at(place), value.kind());
                out.store(FAILURES.at(place.plus(1)), value.bits());
            });
            out.store(field(Field.DEPTH), C.of(-1));
            out.goTo(stop);
        }

        @Override
        public void matched(List<List<CExpr>> products, CExpr driver) {
            List<Integer> targets = targets(join.reaction());
            for (int product = 0; product < products.size(); product++) {
                segments.get(targets.indexOf(
                                join.reaction().products().get(product).table()))
                        .add(products.get(product));
            }
            if (join.consumes()) {
                segments.get(targets.size()).add(List.of(driver));
            }
            out.evaluate(matches.incremented());
            List<CExpr> full = segments.stream().map(Segment::isFull).toList();
            out.when(C.join(Operator.OR, full), () -> out.store(PROBES, C.of(0)));
        }
    }
}
