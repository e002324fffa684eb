package dev.vitro.runtime.checkpoint;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.AtomicFile;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.NpyWriter;
import dev.vitro.runtime.format.Packer;
import dev.vitro.runtime.format.TableReader;
import dev.vitro.runtime.format.TransientFiles;
import dev.vitro.runtime.format.Unpacker;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;

/**
 * How far a run's growing files had got at a checkpoint. A hidden marker beside the first file holds the position of the
 * run's latest checkpoint, such as its time step, so that a backup cannot cut off what came after it.
 *
 * @param folder relative to the checkpoint, so that the two can be copied or moved together; format 1 made it absolute
 */
public record SavedOutput(Path folder, List<Mark> marks) {
    private static final int CHECKED_BYTES = 1 << 16;

    /** An array's header changes as the array grows. None is longer than this. */
    private static final int ARRAY_HEADER = 512;

    /** {@code checksum} is of the last bytes before {@code length}, which tell this run's file from another's. */
    public record Mark(String name, long length, int checksum) {}

    /** Syncs some files of a folder, which have been written up to the checkpoint and no further. */
    public static SavedOutput of(Path folder, List<Path> files, Path checkpoint) {
        List<Mark> marks = new ArrayList<>();
        try {
            for (Path file : new LinkedHashSet<>(files)) {
                if (Files.isRegularFile(file) && !FileErrors.isStream(file)) {
                    AtomicFile.sync(file);
                    Path name = folder.toAbsolutePath()
                            .normalize()
                            .relativize(file.toAbsolutePath().normalize());
                    marks.add(new Mark(name.toString(), Files.size(file), checksum(file, Files.size(file))));
                }
            }
            Path from = checkpoint.toRealPath();
            Path to = folder.toRealPath();
            return new SavedOutput(from.getRoot().equals(to.getRoot()) ? from.relativize(to) : to, marks);
        } catch (IOException e) {
            throw FileErrors.writing(folder, e);
        }
    }

    public static SavedOutput readFrom(Unpacker in) {
        return new SavedOutput(
                Path.of(in.text()), in.list(each -> new Mark(each.text(), each.number(), (int) each.number())));
    }

    /** Records that a checkpoint at this position now stands for the files that start with {@code first}. */
    public static void markSaved(Path first, long position) {
        AtomicFile.write(markerOf(first), out -> out.write((position + "\n").getBytes(StandardCharsets.US_ASCII)));
    }

    /** Records that the files are a new run's, for which no checkpoint stands yet. */
    public static void markUnsaved(Path first) {
        try {
            Files.deleteIfExists(markerOf(first));
        } catch (IOException e) {
            throw FileErrors.writing(first, e);
        }
    }

    /**
     * Refuses a checkpoint if a later one has been saved for the files.
     *
     * @return whether any checkpoint stands for them
     */
    public static boolean requireLatest(Path first, long position) {
        try {
            OptionalLong latest = Files.exists(markerOf(first))
                    ? TableReader.integer(Files.readString(markerOf(first), StandardCharsets.ISO_8859_1)
                            .strip())
                    : OptionalLong.empty();
            if (latest.orElse(0) > position) {
                throw outdated(first);
            }
            return latest.isPresent();
        } catch (IOException e) {
            throw FileErrors.reading(markerOf(first), e);
        }
    }

    public void writeTo(Packer out) {
        out.text(folder.toString())
                .list(marks, mark -> out.text(mark.name).number(mark.length).number(mark.checksum));
    }

    /** Whether the run kept a marker, as none did in format 1. */
    public boolean hasMarker() {
        return !folder.isAbsolute();
    }

    /** Where the files of the checkpoint in a folder are now. */
    public Path folderFor(Path checkpoint) {
        try {
            Path from = checkpoint.toRealPath();
            // An absolute path names the original, so a copy of the files near the checkpoint comes first.
            for (Path near = from; folder.isAbsolute() && !marks.isEmpty() && near != null; near = near.getParent()) {
                for (int skipped = 0; skipped <= folder.getNameCount(); skipped++) {
                    Path copy = skipped == folder.getNameCount()
                            ? near
                            : near.resolve(folder.subpath(skipped, folder.getNameCount()));
                    if (marks.stream().allMatch(mark -> holds(copy.resolve(mark.name), mark))) {
                        return copy;
                    }
                }
            }
            return from.resolve(folder).normalize();
        } catch (IOException e) {
            throw FileErrors.reading(checkpoint, e);
        }
    }

    /**
     * Makes the files in a folder what they were at the checkpoint. A file that it lacks is copied from the run's own
     * folder. Nothing is changed unless every file is this run's, and this is its latest checkpoint.
     *
     * @return false if none of the files is in either folder
     */
    public boolean restoreIn(Path target, Path checkpoint, long position) {
        Path own = folderFor(checkpoint);
        List<Path> sources = marks.stream()
                .map(mark -> (Files.exists(target.resolve(mark.name)) ? target : own).resolve(mark.name))
                .toList();
        if (sources.stream().noneMatch(Files::exists)) {
            return false;
        }
        Path first = target.resolve(marks.get(0).name);
        boolean mayCut = Files.exists(first) && requireLatest(first, position) || !hasMarker();
        for (int i = 0; i < marks.size(); i++) {
            if (!holds(sources.get(i), marks.get(i))) {
                throw VitroException.refused(
                        Diagnostic.error(sources.get(i) + " no longer holds what the run had written by its checkpoint")
                                .withHelp("put the file back, or move all the run's output away to go on without it"));
            }
            Path file = target.resolve(marks.get(i).name);
            FileErrors.requireWritable(file);
            if (!mayCut && file.toFile().length() > marks.get(i).length) {
                throw outdated(file);
            }
        }
        markSaved(first, position);
        for (int i = 0; i < marks.size(); i++) {
            restore(sources.get(i), target.resolve(marks.get(i).name), marks.get(i).length);
        }
        return true;
    }

    private static void restore(Path source, Path file, long length) {
        if (!Files.exists(file)) {
            AtomicFile.replace(file, copy -> {
                try {
                    Files.copy(source, copy, StandardCopyOption.REPLACE_EXISTING);
                    copy.toFile().setWritable(true);
                    truncate(copy, isArray(file), length);
                } catch (IOException e) {
                    throw FileErrors.writing(file, e);
                }
            });
        } else if (file.toFile().length() > length) {
            truncate(file, isArray(file), length);
        }
    }

    private static void truncate(Path file, boolean isArray, long length) {
        if (isArray) {
            NpyWriter.truncate(file, length);
            return;
        }
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.truncate(length);
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }

    private static VitroException outdated(Path file) {
        return VitroException.refused(Diagnostic.error(file + " holds results that are newer than this checkpoint")
                .withHelp("resume from the run's latest checkpoint, or keep them by naming a new folder with --out"
                        + " (for a trace, with --trace)"));
    }

    private static Path markerOf(Path first) {
        return TransientFiles.beside(first, "saved");
    }

    private static boolean isArray(Path file) {
        return file.toString().endsWith(".npy");
    }

    private static boolean holds(Path file, Mark mark) {
        try {
            return Files.isRegularFile(file)
                    && Files.size(file) >= mark.length
                    && checksum(file, mark.length) == mark.checksum;
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }

    private static int checksum(Path file, long length) throws IOException {
        long first = Math.max(length - CHECKED_BYTES, isArray(file) ? Math.min(length, ARRAY_HEADER) : 0);
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(first);
            return Piece.checksumOf(ByteBuffer.wrap(in.readNBytes((int) (length - first))));
        }
    }
}
