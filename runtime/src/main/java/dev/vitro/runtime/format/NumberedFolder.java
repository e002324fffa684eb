package dev.vitro.runtime.format;

import dev.vitro.frontend.source.VitroException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The folder of a run that names none. */
public final class NumberedFolder {
    private static final Path RUNS = Path.of("runs");

    private NumberedFolder() {}

    /** Makes {@code runs/NAME-001} or, if there are earlier runs, the folder that follows the last of them. */
    public static Path create(String name) {
        try {
            FileErrors.createFolder(RUNS);
            long last;
            try (Stream<Path> earlier = Files.list(RUNS)) {
                last = earlier.map(run -> run.getFileName().toString())
                        .filter(run -> run.startsWith(name + "-"))
                        .mapToLong(run -> TableReader.integer(run.substring(name.length() + 1))
                                .orElse(0))
                        .reduce(0, Math::max);
            }
            while (true) {
                String number = Long.toString(++last);
                try {
                    return Files.createDirectory(RUNS.resolve(
                            name + "-" + "0".repeat(Math.max(0, 3 - number.length())) + number));
                } catch (FileAlreadyExistsException takenByAnotherRun) {
                    continue;
                }
            }
        } catch (IOException e) {
            throw VitroException.refused(
                    FileErrors.creating(RUNS, e).diagnostics().get(0).withHelp("name another folder with --out"));
        }
    }
}
