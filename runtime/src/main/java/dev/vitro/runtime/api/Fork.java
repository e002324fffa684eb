package dev.vitro.runtime.api;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.caos.output.OutputFolder;
import dev.vitro.runtime.caos.saved.SavedRun;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.format.FileErrors;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The start of a new CAOS run from another's checkpoint, which stays as it is, and so does its output. */
final class Fork {
    private final CaosProgram program;
    private final Checkpoint checkpoint;
    private final SavedRun saved;

    /** The settings name a fork. A study's runs share its checkpoint, so that none reads a later one. */
    Fork(CaosProgram program, Settings settings) {
        Path folder = settings.caos.fork.orElseThrow();
        if (settings.resume.isPresent() || !settings.infiles.isEmpty()) {
            throw VitroException.refused(Diagnostic.error("--fork gives the run its whole state, so it cannot go with "
                            + (settings.resume.isPresent() ? "--resume" : "--infile"))
                    .withHelp("leave one of them out"));
        }
        this.program = program;
        checkpoint = settings.resumed.orElseGet(() -> Checkpoint.open(folder, program.name(), program.fingerprint()));
        if (!checkpoint.hasState()) {
            throw VitroException.refused(Diagnostic.error("the run of " + folder + " has not saved its cells yet")
                    .withHelp("wait for its first checkpoint or, if it was killed, go on with --resume " + folder));
        }
        saved = SavedRun.in(checkpoint);
    }

    /** Fills in what the settings leave to the checkpoint. A study's runs each settle their own parameters and length. */
    void settle(Settings settings) {
        settings.out.ifPresent(this::refuseOutput);
        settings.resumed = Optional.of(checkpoint);
        settings.seed(settings.seed.orElse(checkpoint.identity().seed()));
        if (settings.asksForStudy()) {
            return;
        }
        Settings original = settings.copyOfOneRun();
        original.parameters.clear();
        original.parameters.putAll(checkpoint.identity().parameters());
        original.parameters.forEach(settings.parameters::putIfAbsent);
        Setup forked = PreparedGrid.setup(program, settings, Optional.of(saved.extents()));
        if (!settings.parameters.equals(original.parameters)) {
            requireSameGrid(original, settings, forked);
        }
        settings.timesteps(forked.timesteps());
        settings.caos = settings.caos.resuming(saved);
    }

    /** The files that the checkpoint's own run wrote. */
    List<Path> output() {
        return outputFolder()
                .map(folder -> OutputFolder.filesIn(folder, program.program(saved.precision())))
                .orElse(List.of());
    }

    private Optional<Path> outputFolder() {
        return saved.output().map(output -> output.folderFor(checkpoint.folder()));
    }

    private void refuseOutput(Path out) {
        if (outputFolder().map(FileErrors::canonical).equals(Optional.of(FileErrors.canonical(out)))) {
            throw VitroException.refused(Diagnostic.error(out + " holds the output of the run that is forked")
                    .withHelp("name another folder with --out, or add to this one with --resume"));
        }
    }

    /** The saved extents override the program's, so only without them does a parameter show what it would change. */
    private void requireSameGrid(Settings original, Settings settings, Setup forked) {
        List<Integer> before =
                PreparedGrid.setup(program, original, Optional.empty()).extents();
        List<Integer> after =
                PreparedGrid.setup(program, settings, Optional.empty()).extents();
        List<Integer> firsts = PreparedGrid.setup(program, original, Optional.of(saved.extents()))
                .firstCoordinates();
        for (int axis = 0; axis < before.size(); axis++) {
            int extent = after.get(axis);
            if (extent != before.get(axis) && extent != saved.extents().get(axis)
                    || !firsts.get(axis).equals(forked.firstCoordinates().get(axis))) {
                throw VitroException.refused(Diagnostic.error("these parameters change the axis `"
                                + forked.program().axes().get(axis).name() + "` of the grid in " + checkpoint.folder())
                        .withHelp("a fork keeps its grid, so leave out those that set it"));
            }
        }
    }
}
