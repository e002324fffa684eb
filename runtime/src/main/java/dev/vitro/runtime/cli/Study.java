package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.ContextPool;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A parameter study. Each run is whole on one device: the ranks take the runs in turn, and share no state. */
final class Study {
    private final Language.Model model;
    private final Request request;
    private final StudyPlan plan;
    private final StudySubject subject;

    Study(Language.Model model, Request request) {
        this.model = model;
        this.request = request;
        plan = StudyOptions.plan(model.parameters(), request);
        subject = StudySubject.of(model);
    }

    /** Collective: makes the runs that the folder lacks, and combines the tables of all that are finished. */
    Outcome run(Monitor monitor) {
        Communicator ranks = request.ranks();
        checkValues();
        List<String> devices = devices();
        StudyFolder folder = openFolder();
        BitSet earlier = BitSet.valueOf(ranks.broadcast(
                ByteBuffer.wrap(ranks.isFirst() ? folder.finished().toByteArray() : new byte[0])));
        int[] missing =
                IntStream.range(0, plan.size()).filter(run -> !earlier.get(run)).toArray();
        List<StudyPlan.Run> own = IntStream.range(0, missing.length)
                .filter(i -> i % ranks.size() == ranks.rank())
                .mapToObj(i -> plan.run(missing[i]))
                .toList();
        monitor.enter(Monitor.Phase.RUN);
        StudyRunner runner = new StudyRunner(model, request, folder, own, monitor);
        ContextPool.during(() -> runner.runOn(devices));
        int made = (int) ranks.sum(runner.made());
        int failed = (int) ranks.sum(runner.failed());
        String failures = ranks.gather(StandardCharsets.UTF_8.encode(runner.messages())).stream()
                .map(StandardCharsets.UTF_8::decode)
                .collect(Collectors.joining());
        monitor.enter(Monitor.Phase.WRITE);
        if (ranks.isFirst()) {
            request.terminal().err().print(failures);
            BitSet finished = folder.finished();
            folder.combine(finished);
            if (failed > 0) {
                throw VitroException.failed(Diagnostic.error(failed + " of " + plan.size() + " runs failed")
                        .withHelp(folder.path() + " has the results of " + finished.cardinality()));
            }
            if (finished.cardinality() < earlier.cardinality() + made) {
                throw VitroException.failed(Diagnostic.error("some finished runs are not in " + folder.path())
                        .withHelp("every rank must see the same folder"));
            }
        }
        ranks.barrier();
        return outcome(folder.path(), runner.devices(), devices.size() * ranks.size(), earlier.cardinality(), made);
    }

    private Outcome outcome(Path folder, String devices, int parts, int earlier, int made) {
        int finished = earlier + made;
        return new Outcome(
                devices,
                "",
                parts,
                made + (made == 1 ? " run" : " runs") + (earlier > 0 ? ", beside " + earlier + " from before," : ""),
                made,
                "runs",
                Optional.of(folder),
                finished == plan.size()
                        ? Optional.empty()
                        : Optional.of("interrupted after " + finished + " of " + plan.size()
                                + " runs; the same command with --out " + folder + " goes on"),
                List.of(new Outcome.Count("runs", made), new Outcome.Count("earlier_runs", earlier)));
    }

    /** Tries every value once, so that a mistyped one is refused now and not hours later. */
    private void checkValues() {
        Request first = request.with(plan.run(0).parameters());
        subject.check(first);
        for (StudyPlan.Axis axis : plan.axes()) {
            axis.values().stream().skip(1).forEach(value -> subject.check(first.with(axis.parameter(), value)));
        }
    }

    /** The {@code --device} of each run that this process makes at once. */
    private List<String> devices() {
        String choice = request.arguments().get(Options.DEVICE).orElse("auto");
        return request.placement(device -> Optional.empty()) instanceof Placement.Devices placed
                        && (placed.devices().size() > 1 || request.ranks().size() > 1)
                ? placed.devices().stream()
                        .map(device -> Integer.toString(device.index()))
                        .toList()
                : List.of(choice);
    }

    private StudyFolder openFolder() {
        StudySettings settings = StudySettings.of(plan, subject.settings(), request);
        settings.inputs().forEach(request::protect);
        Path path = request.arguments().get(CaosLanguage.OUT).orElseGet(() -> CaosModel.newFolder(request));
        StudyFolder folder = new StudyFolder(path, plan, subject, settings);
        if (request.ranks().isFirst()) {
            folder.prepare();
        }
        return folder;
    }
}
