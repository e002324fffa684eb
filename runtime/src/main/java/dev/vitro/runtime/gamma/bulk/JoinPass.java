package dev.vitro.runtime.gamma.bulk;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.gamma.bulk.BulkSchedule;
import dev.vitro.kernels.gamma.bulk.Join;
import dev.vitro.kernels.gamma.bulk.JoinInputs;
import dev.vitro.kernels.gamma.bulk.JoinKernel;
import dev.vitro.kernels.gamma.bulk.JoinKernel.Field;
import dev.vitro.kernels.gamma.bulk.Keying;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.runtime.gamma.engine.Firings;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.KernelArguments;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Runs a join from some of its driver's rows. Each launch's reactions take place together, or not at all. */
final class JoinPass {
    /** Enough to return to a position in any loops, and get on. */
    private static final int LEAST_PROBES = 64;

    private final BulkDevice device;
    private final List<Relation> relations;
    private final JoinKernel kernel;
    private final Map<Integer, Keying> merges;
    private final Reaction reaction;
    private final Tasks tasks;
    private KernelArguments arguments;

    /** Whether so few products were new that it pays to look each up before it is written. */
    private boolean sifts;

    JoinPass(BulkDevice device, List<Relation> relations, JoinKernel kernel, Map<Integer, Keying> merges) {
        this.device = device;
        this.relations = relations;
        this.kernel = kernel;
        this.merges = merges;
        reaction = kernel.join.reaction();
        tasks = new Tasks(kernel);
    }

    /** Binds the indexes, which have all their tables' terms and room for more. They must then stay as they are. */
    static KernelArguments indexes(JoinInputs inputs, List<Relation> relations, int more) {
        KernelArguments arguments = new KernelArguments();
        inputs.indexes.forEach(
                (index, code) -> relations.get(index.table()).index(index, more).bind(code, arguments));
        return arguments;
    }

    /** Binds the rows and the hash tables, which may have moved. */
    static void bindTables(JoinInputs inputs, List<Relation> relations, KernelArguments arguments) {
        inputs.rows.forEach((table, parameters) -> {
            Batch rows = relations.get(table).rows();
            arguments.set(parameters.rows(), rows.buffer()).set(parameters.count(), rows.size());
        });
        inputs.hashTables.forEach(
                (table, code) -> relations.get(table).hashTable().bind(code, arguments));
    }

    Join join() {
        return kernel.join;
    }

    /** From this row of the driver to its last. Gives the number of its rows. */
    int start(int first) {
        int end = relations.get(join().driver()).rows().size();
        if (reaction.slots().stream()
                .allMatch(slot -> relations.get(slot.table()).terms() > 0)) {
            arguments = indexes(kernel.inputs, relations, 0).set(JoinKernel.SEED, device.random.nextInt());
            tasks.start(first, end, device.schedule.itemsFor(end - first));
        }
        return end;
    }

    boolean isDone() {
        return tasks.size() == 0;
    }

    /** Makes one launch. False if no reaction was allowed, and one could fire. */
    boolean advance(long mostReactions) {
        BulkSchedule schedule = device.schedule;
        int items = tasks.size();
        long probes = Math.min(schedule.itemProbes(), schedule.launchProbes() / items);
        probes = mostReactions == 0 ? probes : Math.min(probes, mostReactions / items);
        int room = kernel.outputs.stream()
                .mapToInt(output -> schedule.batchRows(output.format()) / schedule.items())
                .min()
                .orElse(0);
        room = Math.max(room, 1 + reaction.products().size());
        List<Buffer> outputs = new ArrayList<>();
        for (JoinKernel.Output output : kernel.outputs) {
            outputs.add(device.scratch(
                    BulkDevice.Scratch.PRODUCTS, outputs.size(), output.format().bytes((long) items * room)));
            arguments.set(output.rows(), outputs.get(outputs.size() - 1));
        }
        bindTables(kernel.inputs, relations, arguments);
        Buffer saved = device.write(BulkDevice.Scratch.TASKS, tasks.flat());
        Buffer failures = device.scratch(
                BulkDevice.Scratch.FAILURES,
                2L * Long.BYTES * items * reaction.source().variables());
        arguments
                .set(JoinKernel.TASKS, saved)
                .set(JoinKernel.ITEMS, items)
                .set(JoinKernel.ROOM, room)
                .set(JoinKernel.PROBES, Math.max(LEAST_PROBES, probes))
                .set(JoinKernel.SIFT, sifts || mostReactions == 0 ? 1 : 0)
                .set(JoinKernel.FAILURES, failures);
        device.launch(kernel.source, arguments, items, schedule.shareGroup());
        int[] results = device.read(saved, 0, items * kernel.taskLength());
        device.probes[reaction.number()] += total(results, Field.PROBES);
        int[] firsts = new int[items];
        for (int item = 0; item < items; item++) {
            firsts[item] = item * room;
            if (results[item * kernel.taskLength() + Field.DEPTH.ordinal()] < 0) {
                if (mostReactions == 0) {
                    return false;
                }
                throw failure(failures, item);
            }
        }
        List<Batch> made = IntStream.range(0, outputs.size())
                .mapToObj(output -> new Batch(
                        kernel.outputs.get(output).format(),
                        outputs.get(output),
                        firsts,
                        column(results, kernel.made(output))))
                .toList();
        long matches = total(results, Field.MATCHES);
        if (mostReactions == 0
                && (firesOnEachMatch() ? matches > 0 : made.stream().anyMatch(batch -> batch.size() > 0))) {
            return false;
        }
        commit(made, matches);
        tasks.resume(results, schedule.items());
        return true;
    }

    private boolean firesOnEachMatch() {
        return reaction.source().once() || join().consumes();
    }

    private void commit(List<Batch> made, long matches) {
        for (int output = 0; output < made.size(); output++) {
            int rows = made.get(output).size();
            kernel.outputs
                    .get(output)
                    .table()
                    .ifPresent(table -> relations.get(table).reserve(rows, merge(table)));
        }
        long offered = 0;
        long changes = 0;
        for (int number = 0; number < made.size(); number++) {
            JoinKernel.Output output = kernel.outputs.get(number);
            Batch batch = made.get(number);
            if (output.table().isEmpty()) {
                relations.get(join().driver()).consume(batch);
                continue;
            }
            int table = output.table().getAsInt();
            offered += matches * output.perMatch();
            changes += relations.get(table).add(batch, merge(table));
            if (merge(table).map(Keying::conflict).orElse(null) instanceof Keying.Merge merge) {
                device.fired[merge.reaction().number()] += matches * output.perMatch() - batch.size();
            }
        }
        sifts = matches == 0 ? sifts : changes < offered / 4;
        device.fired[reaction.number()] += firesOnEachMatch() ? matches : Math.min(matches, changes);
    }

    private Optional<Keying> merge(int table) {
        return Optional.ofNullable(merges.get(table));
    }

    private int[] column(int[] results, int place) {
        int[] column = new int[results.length / kernel.taskLength()];
        Arrays.setAll(column, item -> results[item * kernel.taskLength() + place]);
        return column;
    }

    private long total(int[] results, Field field) {
        return Arrays.stream(column(results, field.ordinal())).asLongStream().sum();
    }

    private VitroException failure(Buffer failures, int item) {
        Constant[] variables = new Constant[reaction.source().variables()];
        ByteBuffer record = Buffer.onHost(2 * Long.BYTES * variables.length);
        failures.read((long) item * record.capacity(), record);
        for (Reaction.Slot slot : reaction.slots()) {
            for (Expr.Variable variable : slot.pattern().variables()) {
                int at = 2 * Long.BYTES * variable.index();
                variables[variable.index()] = device.schema
                        .plan()
                        .names()
                        .constant(Kind.ofTag((int) record.getLong(at)), record.getLong(at + Long.BYTES));
            }
        }
        return Firings.explained(reaction.source(), variables);
    }
}
