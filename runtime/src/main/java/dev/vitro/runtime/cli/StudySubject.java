package dev.vitro.runtime.cli;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.caos.OutputFolder;
import java.nio.file.Path;
import java.util.List;

/** What a study needs to know of a program's language. */
sealed interface StudySubject {
    static StudySubject of(Language.Model model) {
        return model instanceof CaosModel caos ? new OfCaos(caos) : new OfGamma((GammaModel) model);
    }

    /** Refuses parameters that the program cannot take, and other settings that do not suit a study. */
    void check(Request request);

    /** The options, other than parameters and input files, that change a run's results. */
    List<Option<?>> settings();

    /** The {@code --out} of a run that has this folder. */
    Path output(Path folder);

    /** The tables to combine, relative to a run's folder. */
    List<Path> tables();

    /** Whether a run has gone as far as it was asked to. */
    boolean isComplete(Outcome outcome, Request request);

    record OfCaos(CaosModel model) implements StudySubject {
        @Override
        public void check(Request request) {
            if (!OutputFolder.isNeededBy(model.program())) {
                throw VitroException.refused(
                        Diagnostic.error("the program has no observer, so a study of it shows nothing")
                                .withHelp("add an `observe`"));
            }
            model.compiled().check(CaosModel.settings(request));
        }

        @Override
        public List<Option<?>> settings() {
            return List.of(CaosLanguage.TIMESTEPS, CaosLanguage.DIMSIZES, CaosLanguage.FAST_MATH);
        }

        @Override
        public Path output(Path folder) {
            return folder;
        }

        @Override
        public List<Path> tables() {
            return model.program().observers().stream()
                    .filter(Observer.Series.class::isInstance)
                    .map(series -> OutputFolder.tableOf(Path.of(""), ((Observer.Series) series).name()))
                    .toList();
        }

        @Override
        public boolean isComplete(Outcome outcome, Request request) {
            return outcome.stopped().isEmpty();
        }
    }

    record OfGamma(GammaModel model) implements StudySubject {
        @Override
        public void check(Request request) {
            request.arguments().refuse(List.of(GammaLanguage.TRACE.name()), "a study");
            model.program().bind(request.parameters());
        }

        @Override
        public List<Option<?>> settings() {
            return List.of(
                    GammaLanguage.HEADER,
                    GammaLanguage.NO_HEADER,
                    GammaLanguage.HEADER_ROWS,
                    GammaLanguage.ONLY,
                    GammaLanguage.MAX_REACTIONS);
        }

        @Override
        public Path output(Path folder) {
            return folder.resolve("memory.txt");
        }

        @Override
        public List<Path> tables() {
            return List.of();
        }

        @Override
        public boolean isComplete(Outcome outcome, Request request) {
            return outcome.stopped().isEmpty() || outcome.work() >= GammaModel.mostReactions(request);
        }
    }
}
