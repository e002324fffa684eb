package dev.vitro.runtime.checkpoint;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.Packer;
import dev.vitro.runtime.format.Unpacker;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;

/** How far a run's growing files had got at a checkpoint. */
public record SavedOutput(Path folder, List<Mark> marks) {
    private static final int CHECKED_BYTES = 1 << 16;

    /** An array's header changes as the array grows. None is longer than this. */
    private static final int ARRAY_HEADER = 512;

    /** {@code checksum} is of the last bytes before {@code length}, which tell this run's file from another's. */
    public record Mark(String name, long length, int checksum) {}

    /** Syncs some files of a folder, which have been written up to the checkpoint and no further. */
    public static SavedOutput of(Path folder, List<Path> files) {
        Path whole = folder.toAbsolutePath().normalize();
        List<Mark> marks = new ArrayList<>();
        for (Path file : new LinkedHashSet<>(files)) {
            try (FileChannel channel = FileChannel.open(file)) {
                channel.force(true);
                String name =
                        whole.relativize(file.toAbsolutePath().normalize()).toString();
                marks.add(new Mark(name, channel.size(), checksum(file, channel.size())));
            } catch (IOException e) {
                throw FileErrors.writing(file, e);
            }
        }
        return new SavedOutput(whole, marks);
    }

    public static SavedOutput readFrom(Unpacker in) {
        return new SavedOutput(
                Path.of(in.text()), in.list(each -> new Mark(each.text(), each.number(), (int) each.number())));
    }

    public void writeTo(Packer out) {
        out.text(folder.toString())
                .list(marks, mark -> out.text(mark.name).number(mark.length).number(mark.checksum));
    }

    /**
     * Makes the files in a folder what they were at the checkpoint. A file that it lacks is copied from the run's first
     * folder. Nothing is changed unless every file is this run's.
     *
     * @return false if none of the files is in either folder
     */
    public boolean restoreIn(Path target) {
        List<Path> sources = marks.stream()
                .map(mark -> (Files.exists(target.resolve(mark.name)) ? target : folder).resolve(mark.name))
                .toList();
        if (sources.stream().noneMatch(Files::exists)) {
            return false;
        }
        for (int i = 0; i < marks.size(); i++) {
            verify(sources.get(i), marks.get(i));
        }
        for (int i = 0; i < marks.size(); i++) {
            Path file = target.resolve(marks.get(i).name);
            FileErrors.requireWritable(file);
            try {
                if (!Files.exists(file)) {
                    Path copy = file.resolveSibling(file.getFileName() + ".part");
                    Files.copy(sources.get(i), copy, StandardCopyOption.REPLACE_EXISTING);
                    Files.move(copy, file);
                }
                try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
                    channel.truncate(marks.get(i).length);
                }
            } catch (IOException e) {
                throw FileErrors.creating(file, e);
            }
        }
        return true;
    }

    private static void verify(Path file, Mark mark) {
        try {
            if (!Files.exists(file) || Files.size(file) < mark.length || checksum(file, mark.length) != mark.checksum) {
                throw VitroException.refused(
                        Diagnostic.error(file + " no longer holds what the run had written by its checkpoint")
                                .withHelp("put the file back, or move all the run's output away to go on without it"));
            }
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }

    private static int checksum(Path file, long length) throws IOException {
        long first =
                Math.max(length - CHECKED_BYTES, file.toString().endsWith(".npy") ? Math.min(length, ARRAY_HEADER) : 0);
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(first);
            return Piece.checksumOf(ByteBuffer.wrap(in.readNBytes((int) (length - first))));
        }
    }
}
