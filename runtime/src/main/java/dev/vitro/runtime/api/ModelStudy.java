package dev.vitro.runtime.api;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.caos.device.LastCompiled;
import dev.vitro.runtime.opencl.Device;
import dev.vitro.runtime.study.Study;
import dev.vitro.runtime.study.StudyIdentity;
import dev.vitro.runtime.study.StudyPlan;
import dev.vitro.runtime.study.SweepFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Makes a {@link Study} of a program, from resolved settings. */
record ModelStudy(Model model, Settings settings) implements Study.Subject {
    /** GPUs have few hardware queues, and more runs would only take turns in them. */
    private static final int MOST_ON_GPU = 16;

    /** One run computes while the host opens or closes another. */
    private static final int RUNS_PER_CORE = 2;

    /** Collective. */
    Outcome run(RunFiles files, Monitor monitor) {
        settings.series = Optional.of(new LastCompiled());
        StudyPlan plan = plan();
        List<String> devices =
                devices(model.isSmall(settingsOf(plan.run(0))) && model.isSmall(settingsOf(plan.run(plan.size() - 1))));
        Map<String, List<?>> options = new LinkedHashMap<>(settings.caos.affectingResults());
        options.putAll(settings.gamma.affectingResults());
        settings.resumed.ifPresent(forked -> options.put("--fork", List.of(forked.fingerprint())));
        StudyIdentity identity =
                StudyIdentity.of(model.fingerprint(), plan, settings.parameters, options, settings.infiles);
        settings.sweepFiles.forEach(files::reads);
        identity.inputs().forEach(files::reads);
        Path folder = settings.out.orElseGet(() -> model.newFolder(settings.ranks));
        files.ownFolder(folder);
        Study.Layout layout = model.studyLayout();
        layout.tables().forEach(table -> files.replaces("the study", folder.resolve(table)));
        Study.Tally tally =
                new Study(folder, plan, layout, identity, this).run(devices, settings.ranks, settings.notices, monitor);
        int finished = tally.earlier() + tally.made();
        return new Outcome(
                tally.devices(),
                "",
                Set.copyOf(devices).size() * settings.ranks.size(),
                tally.made()
                        + (tally.made() == 1 ? " run" : " runs")
                        + (tally.earlier() > 0 ? ", beside " + tally.earlier() + " from before," : ""),
                tally.made(),
                "runs",
                Optional.of(folder),
                finished == plan.size()
                        ? Optional.empty()
                        : Optional.of("interrupted after " + finished + " of " + plan.size()
                                + " runs; the same command with --out " + folder + " goes on"),
                List.of(new Outcome.Count("runs", tally.made()), new Outcome.Count("earlier_runs", tally.earlier())));
    }

    @Override
    public Study.Result make(StudyPlan.Run run, String device, Path out, Consumer<String> notices, Monitor monitor) {
        Outcome outcome = model.run(settingsOf(run).device(device).out(out).notices(notices), monitor)
                .outcome();
        // A run that has reached its limit has gone as far as it was asked to.
        return new Study.Result(
                outcome.device(), outcome.stopped().filter(reason -> outcome.work() < settings.gamma.mostReactions()));
    }

    /** Tries every point once, so that a mistyped value is refused now and not hours later. */
    private StudyPlan plan() {
        List<StudyPlan.Axis> axes = new ArrayList<>();
        settings.sweepFiles.forEach(file -> axes.add(new SweepFile(file, model.parameters())));
        axes.addAll(settings.sweeps);
        StudyPlan plan = new StudyPlan(axes, settings.seed(), settings.seeds.orElse(1));
        Set<String> set = new HashSet<>(settings.parameters.keySet());
        for (String parameter : plan.parameters()) {
            Model.positionOf("parameter", parameter, model.parameters());
            if (!set.add(parameter)) {
                throw VitroException.refused(Diagnostic.error("`" + parameter + "` is both swept and set")
                        .withHelp("give all its values in one --sweep or --sweep-file"));
            }
        }
        if (axes.isEmpty()) {
            model.checkForStudy(settingsOf(plan.run(0)));
        }
        for (StudyPlan.Axis axis : axes) {
            for (int point = 0; point < axis.size(); point++) {
                Settings tried = settingsOf(plan.run(0));
                tried.parameters.putAll(axis.point(point));
                try {
                    model.checkForStudy(tried);
                } catch (VitroException refusal) {
                    throw axis.explain(point, refusal);
                }
            }
        }
        return plan;
    }

    private Settings settingsOf(StudyPlan.Run run) {
        Settings own = settings.copyOfOneRun().seed(run.seed());
        own.parameters.putAll(run.parameters());
        own.parametersVary = !run.parameters().isEmpty();
        return own;
    }

    /** The device of each run that this process makes at once. Small runs share a device. */
    private List<String> devices(boolean areSmall) {
        if (!(settings.place(device -> Optional.empty()) instanceof Placement.Devices placed)) {
            return List.of(settings.device);
        }
        List<String> devices = new ArrayList<>();
        for (Device device : placed.devices()) {
            String choice = placed.devices().size() > 1 || settings.ranks.size() > 1
                    ? Integer.toString(device.index())
                    : settings.device;
            int cores = device.info().kind() == DeviceInfo.Kind.CPU
                    ? RUNS_PER_CORE * device.info().computeUnits()
                    : Math.min(MOST_ON_GPU, Runtime.getRuntime().availableProcessors());
            devices.addAll(Collections.nCopies(areSmall ? cores : 1, choice));
        }
        return devices;
    }
}
