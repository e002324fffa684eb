package dev.vitro.runtime.study;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.ContextPool;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A parameter study in its folder. Each run is whole on one device: the ranks take the runs in turn, and share no state. */
public final class Study {
    /** What a study runs. */
    public interface Subject {
        /** Makes one run in this process alone. Several threads may call it at once. */
        Result make(StudyPlan.Run run, String device, Path out, Consumer<String> notices, Monitor monitor);
    }

    /** @param stopped why the run did not go as far as it was asked to */
    public record Result(String device, Optional<String> stopped) {}

    /**
     * What a run writes, relative to its folder.
     *
     * @param out its {@code --out}
     * @param tables those of the files that are combined over all runs
     */
    public record Layout(Path out, List<Path> files, List<Path> tables) {}

    /** How many runs the folder had before, and how many were made now. */
    public record Tally(String devices, int earlier, int made) {}

    private final StudyFolder folder;
    private final StudyPlan plan;
    private final Subject subject;

    /** The caller must own the folder. */
    public Study(Path path, StudyPlan plan, Layout layout, StudyIdentity identity, Subject subject) {
        folder = new StudyFolder(path, plan, layout, identity);
        this.plan = plan;
        this.subject = subject;
    }

    /** Refuses a single run the folder of a study, or of one of its finished runs. */
    public static void refuseFolder(Path folder) {
        if (StudyFolder.isPartOfStudy(folder)) {
            throw VitroException.refused(
                    Diagnostic.error(folder.toAbsolutePath().normalize() + " holds the results of a study")
                            .withHelp(
                                    "name another folder with --out, or repeat the study's --sweep and --seeds to go on with it"));
        }
    }

    /**
     * Collective: makes the runs that the folder lacks, and combines the tables of all that are finished.
     *
     * @param devices the device of each run that this process makes at once
     */
    public Tally run(List<String> devices, Communicator ranks, Consumer<String> notices, Monitor monitor) {
        BitSet earlier = BitSet.valueOf(
                ranks.broadcast(ByteBuffer.wrap(ranks.isFirst() ? folder.open().toByteArray() : new byte[0])));
        int[] missing =
                IntStream.range(0, plan.size()).filter(run -> !earlier.get(run)).toArray();
        List<StudyPlan.Run> own = IntStream.range(0, missing.length)
                .filter(i -> i % ranks.size() == ranks.rank())
                .mapToObj(i -> plan.run(missing[i]))
                .toList();
        monitor.enter(Monitor.Phase.RUN);
        StudyRunner runner = new StudyRunner(subject, folder, own, notices, monitor);
        ContextPool.during(() -> runner.runOn(devices));
        int made = (int) ranks.sum(runner.made());
        int failed = (int) ranks.sum(runner.failed());
        String failures = ranks.gather(StandardCharsets.UTF_8.encode(runner.messages())).stream()
                .map(StandardCharsets.UTF_8::decode)
                .collect(Collectors.joining());
        monitor.enter(Monitor.Phase.WRITE);
        if (ranks.isFirst()) {
            failures.lines().forEach(notices);
            BitSet finished = (BitSet) earlier.clone();
            IntStream.of(missing).filter(run -> folder.hasRecord(plan.run(run))).forEach(finished::set);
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
        return new Tally(runner.devices(), earlier.cardinality(), made);
    }
}
