package dev.vitro.runtime.gamma.device;

import static dev.vitro.kernels.gamma.Parameters.FIRST;
import static dev.vitro.kernels.gamma.Parameters.RECORDS;
import static dev.vitro.kernels.gamma.Parameters.SHIFT;
import static dev.vitro.kernels.gamma.Parameters.STRIDE;

import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.EntryPoint;
import dev.vitro.runtime.gamma.device.policy.Choice;
import dev.vitro.runtime.gamma.device.policy.ChoiceResult;
import dev.vitro.runtime.opencl.KernelArguments;
import java.util.Optional;

/** Tries an exchange rule on every pair of rows that are a stride apart, in two sets of disjoint pairs. */
record StridedPass(DeviceRun run, Choice.Strided choice) implements Strategy {
    @Override
    public Optional<ChoiceResult> advance(long mostReactions) {
        run.count(Event.STRIDED_PASS);
        run.maintenance.complete();
        int table = run.plan.exchanges().get(choice.exchange()).table();
        int stride = choice.stride();
        int most = run.log.mostRecords();
        for (int shift : new int[] {0, stride}) {
            int pairs = (int) ((run.store.get(table, Field.ROWS) - shift + stride - 1L) / (2L * stride) * stride);
            for (int first = 0; first < pairs; first += most) {
                launch(table, shift, first, Math.min(most, pairs - first));
            }
        }
        return Optional.of(new ChoiceResult.Strided(choice.exchange()));
    }

    private void launch(int table, int shift, int first, int pairs) {
        Store store = run.store;
        KernelArguments arguments = new KernelArguments()
                .set(RECORDS, run.log.records(run.log.recordsFor(pairs)))
                .set(STRIDE, choice.stride())
                .set(SHIFT, shift)
                .set(FIRST, first);
        store.send();
        run.launchShares(EntryPoint.STRIDED, arguments, pairs, run.share(pairs), choice.exchange());
        store.receive();
        if (run.log.count(store::fired) > 0) {
            run.log.trace(0, pairs, false);
            store.set(table, Field.SUMMARISED, 0);
            store.extendBacklog(table, 0);
        }
    }
}
