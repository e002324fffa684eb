package dev.vitro.runtime.gamma.bulk;

import dev.vitro.kernels.gamma.bulk.GeneratorKernel;
import dev.vitro.kernels.gamma.bulk.RowFormat;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.runtime.gamma.engine.InitRange;
import dev.vitro.runtime.gamma.engine.Inits;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.KernelArguments;
import dev.vitro.runtime.opencl.Primitives;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Makes the terms of the large {@code @init}s, a batch at a time. */
final class Generation {
    private final BulkDevice device;
    private final List<Relation> relations;
    private final Deque<InitRange> unmade;
    private final Map<Integer, GeneratorKernel> kernels = new HashMap<>();

    Generation(BulkDevice device, List<Relation> relations, List<InitRange> unmade) {
        this.device = device;
        this.relations = relations;
        this.unmade = new ArrayDeque<>(unmade);
    }

    boolean isDone() {
        return unmade.isEmpty();
    }

    List<InitRange> unmade() {
        return List.copyOf(unmade);
    }

    void advance() {
        InitRange range = unmade.element();
        Plan.Generator generator = device.schema.plan().generators().get(range.generator());
        GeneratorKernel kernel =
                kernels.computeIfAbsent(range.generator(), key -> new GeneratorKernel(device.schema, generator));
        Map<Integer, Integer> terms = generator.termsByTable();
        long left = range.end() - range.first();
        int places = (int) terms.keySet().stream()
                .mapToLong(
                        table -> Math.max(1, device.schedule.batchRows(device.schema.format(table)) / terms.get(table)))
                .reduce(left, Math::min);
        Buffer failed = device.write(BulkDevice.Scratch.FAILURES, new int[] {places});
        KernelArguments arguments = new KernelArguments()
                .set(GeneratorKernel.FIRST, range.first())
                .set(GeneratorKernel.COUNT, places)
                .set(GeneratorKernel.FAILED, failed);
        Map<Integer, Batch> made = new TreeMap<>();
        terms.forEach((table, each) -> {
            RowFormat format = device.schema.format(table);
            // A declared relation may turn out to have far fewer.
            relations
                    .get(table)
                    .reserve((device.schema.declared(table).isPresent() ? places : left) * each, Optional.empty());
            Buffer rows = device.scratch(BulkDevice.Scratch.PRODUCTS, made.size(), format.bytes((long) places * each));
            made.put(table, new Batch(format, rows, 0, places * each));
            arguments.set(kernel.outputs.get(table), rows);
        });
        device.launch(kernel.source, arguments, places, device.schedule.group());
        int failure = Primitives.intAt(failed, 0);
        if (failure < places) {
            throw Inits.failure(generator, range.first() + failure);
        }
        made.forEach((table, batch) -> relations.get(table).add(batch, Optional.empty()));
        unmade.remove();
        if (places < left) {
            unmade.addFirst(new InitRange(range.generator(), range.first() + places, range.end()));
        }
    }
}
