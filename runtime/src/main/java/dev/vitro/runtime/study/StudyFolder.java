package dev.vitro.runtime.study;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.AtomicFile;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.TableWriter;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A study's files. Each run has a folder under {@code runs/} and, once it is finished, a record of its settings beside
 * that. Only runs whose record and files agree count, so a study may be killed at any moment.
 */
record StudyFolder(Path path, StudyPlan plan, Study.Layout layout, StudyIdentity identity) {
    private static final String RECORDS = "*seed=*.json";

    /** Whether a folder is a study's, or a finished run's within one. */
    static boolean isPartOfStudy(Path folder) {
        Path whole = FileErrors.canonical(folder);
        if (whole.toString().contains("seed=")
                && RunRecord.read(Path.of(whole + ".json")).isPresent()) {
            return true;
        }
        return Files.isDirectory(folder.resolve("runs"))
                && recordsIn(folder).stream()
                        .anyMatch(file -> RunRecord.read(file).isPresent());
    }

    Path outputOf(StudyPlan.Run run) {
        return folderOf(run).resolve(layout.out());
    }

    /**
     * Refuses a folder that has runs of another study.
     *
     * @return the numbers of the runs whose results are all there; the others lose any record
     */
    BitSet open() {
        FileErrors.requireWritable(recordOf(plan.run(0)));
        for (Path file : recordsIn(path)) {
            RunRecord.read(file)
                    .map(RunRecord::settings)
                    .flatMap(identity::difference)
                    .ifPresent(difference -> {
                        throw VitroException.refused(
                                Diagnostic.error(path + " holds a study with another " + difference)
                                        .withHelp("name another folder with --out, or remove this one"));
                    });
        }
        BitSet finished = new BitSet();
        for (int number = 0; number < plan.size(); number++) {
            StudyPlan.Run run = plan.run(number);
            finished.set(
                    number,
                    RunRecord.read(recordOf(run))
                            .filter(read -> read.vouchesFor(filesOf(run)))
                            .isPresent());
            try {
                if (!finished.get(number)) {
                    Files.deleteIfExists(recordOf(run));
                }
            } catch (IOException e) {
                throw FileErrors.writing(recordOf(run), e);
            }
        }
        return finished;
    }

    boolean hasRecord(StudyPlan.Run run) {
        return Files.exists(recordOf(run));
    }

    void finish(StudyPlan.Run run, String device) {
        RunRecord.of(identity.values(), filesOf(run)).write(recordOf(run), run.name(), device);
    }

    /** Writes each combined table anew, from these runs. */
    void combine(BitSet runs) {
        for (Path table : runs.isEmpty() ? List.<Path>of() : layout.tables()) {
            AtomicFile.write(path.resolve(table), out -> {
                for (int number : runs.stream().toArray()) {
                    copy(plan.run(number), table, number == runs.nextSetBit(0), out);
                }
            });
        }
    }

    /** An observer's row is always one line, as no name holds a control character. */
    private void copy(StudyPlan.Run run, Path table, boolean withHeader, OutputStream out) throws IOException {
        List<String> values = new ArrayList<>(run.parameters().values());
        values.add(Long.toString(run.seed()));
        String prefix = TableWriter.spell(values) + ",";
        try (BufferedReader rows = Files.newBufferedReader(outputOf(run).resolve(table))) {
            String header = Objects.requireNonNullElse(rows.readLine(), "");
            if (withHeader) {
                out.write((columnsBefore(header) + header + "\n").getBytes(StandardCharsets.UTF_8));
            }
            for (String row = rows.readLine(); row != null; row = rows.readLine()) {
                out.write((prefix + row + "\n").getBytes(StandardCharsets.UTF_8));
            }
        }
    }

    /** A name that is taken gains a {@code _} at its end; the seed has its pick before the parameters. */
    private String columnsBefore(String header) {
        Set<String> taken = new HashSet<>(List.of(header.replace("\"", "").split(",")));
        String seed = unused("seed", taken);
        return plan.parameters().stream().map(name -> unused(name, taken) + ",").collect(Collectors.joining()) + seed
                + ",";
    }

    private static String unused(String name, Set<String> taken) {
        return taken.add(name) ? name : unused(name + "_", taken);
    }

    private static List<Path> recordsIn(Path study) {
        List<Path> files = new ArrayList<>();
        try (DirectoryStream<Path> records = Files.newDirectoryStream(study.resolve("runs"), RECORDS)) {
            records.forEach(files::add);
        } catch (IOException e) {
            throw FileErrors.reading(study.resolve("runs"), e);
        }
        return files;
    }

    private List<Path> filesOf(StudyPlan.Run run) {
        return layout.files().stream().map(folderOf(run)::resolve).toList();
    }

    private Path folderOf(StudyPlan.Run run) {
        return path.resolve("runs").resolve(run.fileName());
    }

    private Path recordOf(StudyPlan.Run run) {
        return path.resolve("runs").resolve(run.fileName() + ".json");
    }
}
