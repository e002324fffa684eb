package dev.vitro.runtime.opencl;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * Keeps PoCL from loading a damaged file of its kernel cache, on which it would abort the process. A manifest holds the
 * checksums of the files that a program's build has left there. If one has changed, the program is built with an option
 * that gives it a new entry. Nothing of PoCL's is removed, as other processes may be using it, and a file that is taken
 * for this program's by mistake costs one build at most.
 */
final class KernelCache {
    /** A file system's clock may lag by this much. */
    private static final long SLACK_MILLIS = 20;

    private final Path cache;
    private final Path manifest;
    private final long started = System.currentTimeMillis();
    private final Map<Path, Long> checksums = new LinkedHashMap<>();
    private long generation;

    /** @param program the device, the options and the source */
    KernelCache(String program) {
        cache = UserCaches.pocl().toAbsolutePath();
        manifest = UserCaches.entry("builds", cache + program);
        try {
            List<String> lines = Files.readAllLines(manifest);
            generation = Long.parseLong(lines.get(0));
            for (String line : lines.subList(1, lines.size())) {
                String[] fields = line.split(" ", 2);
                if (Files.exists(Path.of(fields[1]))) {
                    checksums.put(Path.of(fields[1]), Long.valueOf(fields[0]));
                }
            }
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException missingOrDamaged) {
            checksums.clear();
        }
        if (!isIntact()) {
            generation = started;
            checksums.clear();
        }
    }

    /** What to add to the build's options. */
    String option() {
        return generation == 0 ? "" : " -DVITRO_GENERATION=" + generation;
    }

    /** Notes the files that are new: PoCL writes the program when it is built, and a kernel when it is first launched. */
    void update() {
        int known = checksums.size();
        try {
            for (Path entry : known == 0 ? newEntries() : knownEntries()) {
                try (Stream<Path> files = Files.walk(entry)) {
                    for (Path file : files.filter(KernelCache::isLoaded).toList()) {
                        if (!checksums.containsKey(file)) {
                            checksums.put(file, checksum(file));
                        }
                    }
                }
            }
            if (checksums.size() > known) {
                save();
            }
        } catch (IOException | UncheckedIOException unavailable) {
            // The program runs all the same, and its next build tries again.
        }
    }

    private boolean isIntact() {
        try {
            for (Map.Entry<Path, Long> file : checksums.entrySet()) {
                if (checksum(file.getKey()) != file.getValue()) {
                    return false;
                }
            }
            return true;
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** An entry is a folder two levels down, named by a hash that PoCL does not tell. */
    private List<Path> newEntries() throws IOException {
        List<Path> entries = new ArrayList<>();
        for (Path parent : changedIn(cache)) {
            if (parent.getFileName().toString().length() == 2) {
                entries.addAll(changedIn(parent));
            }
        }
        return entries;
    }

    private List<Path> knownEntries() {
        return checksums.keySet().stream()
                .map(file -> cache.resolve(cache.relativize(file).subpath(0, 2)))
                .distinct()
                .toList();
    }

    private List<Path> changedIn(Path folder) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            return children.filter(child -> child.toFile().lastModified() >= started - SLACK_MILLIS)
                    .toList();
        }
    }

    private void save() throws IOException {
        List<String> lines = new ArrayList<>(List.of(Long.toString(generation)));
        checksums.forEach((file, checksum) -> lines.add(checksum + " " + file));
        Files.createDirectories(manifest.getParent());
        Files.write(manifest, lines);
    }

    private static boolean isLoaded(Path file) {
        return file.endsWith("program.bc") || file.toString().endsWith(".so");
    }

    private static long checksum(Path file) throws IOException {
        CRC32 sum = new CRC32();
        sum.update(Files.readAllBytes(file));
        return sum.getValue();
    }
}
