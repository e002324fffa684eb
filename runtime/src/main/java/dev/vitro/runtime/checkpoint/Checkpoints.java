package dev.vitro.runtime.checkpoint;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.AtomicFile;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.Packer;
import dev.vitro.runtime.format.Unpacker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where and how often a run is saved. A folder holds one checkpoint. Each rank writes and syncs a new data file, and
 * then rank 0 renames a new index into place, so that at every moment the folder has a whole checkpoint.
 */
public final class Checkpoints {
    private final Path folder;
    private final OptionalLong every;
    private final Identity identity;
    private final Communicator ranks;
    private long generation;

    /**
     * Collective. Refuses to replace the saved state of another run. The caller must own the folder.
     *
     * @param own the folder of a checkpoint that this run has gone on from, or has saved
     */
    public Checkpoints(Path folder, OptionalLong every, Identity identity, Optional<Path> own, Communicator ranks) {
        this.folder = folder;
        this.every = every;
        this.identity = identity;
        this.ranks = ranks;
        generation = ranks.max(ranks.isFirst() ? lastGeneration(own) : 0);
    }

    /** Refuses an output that is, or would be taken for, a file of a checkpoint. */
    public static void refuseToOverwrite(Path output) {
        if (Manifest.isPart(FileErrors.followLinks(output))) {
            throw VitroException.refused(
                    Diagnostic.error(output + " is a checkpoint's file").withHelp("write the output somewhere else"));
        }
    }

    public Path folder() {
        return folder;
    }

    /** The first step or round after this one at which a checkpoint is due; {@code Long.MAX_VALUE} if none is. */
    public long dueAfter(long step) {
        return every.isPresent() ? (step / every.getAsLong() + 1) * every.getAsLong() : Long.MAX_VALUE;
    }

    /** Collective: saves how the run starts, so that it can be resumed even if it is killed before its first state. */
    public void saveStart(Consumer<CheckpointWriter> contents) {
        save(false, contents);
    }

    /** Collective. */
    public void save(Consumer<CheckpointWriter> contents) {
        save(true, contents);
    }

    private long lastGeneration(Optional<Path> own) {
        FileErrors.requireWritable(Manifest.fileIn(folder));
        if (!Files.exists(Manifest.fileIn(folder))) {
            return 0;
        }
        Manifest earlier = Manifest.read(folder);
        try {
            if (earlier.hasState()
                    && !(own.isPresent() && Files.exists(own.get()) && Files.isSameFile(own.get(), folder))) {
                throw VitroException.refused(Diagnostic.error(folder + " already holds a checkpoint, of "
                                + earlier.identity().program())
                        .withHelp("go on from it with --resume " + folder
                                + "; to start again, remove it or name another folder"));
            }
        } catch (IOException e) {
            throw FileErrors.reading(folder, e);
        }
        return earlier.generation();
    }

    private void save(boolean hasState, Consumer<CheckpointWriter> contents) {
        generation++;
        Path file = Manifest.dataIn(folder, generation, ranks.rank());
        Packer own = new Packer();
        try (FileChannel channel = FileChannel.open(
                file, StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
            CheckpointWriter writer = new CheckpointWriter(file, channel, ranks.rank());
            contents.accept(writer);
            channel.force(true);
            own.list(writer.pieces(), piece -> piece.writeTo(own));
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
        List<Piece> pieces = new ArrayList<>();
        ranks.gather(own.bytes()).forEach(each -> pieces.addAll(new Unpacker(each).list(Piece::readFrom)));
        if (ranks.isFirst()) {
            commit(new Manifest(identity, generation, hasState, pieces));
        }
        // The next generation's files must not appear while the others are being removed.
        ranks.barrier();
    }

    private void commit(Manifest index) {
        ByteBuffer bytes = index.bytes();
        AtomicFile.write(Manifest.fileIn(folder), out -> out.write(bytes.array(), 0, bytes.limit()));
        try {
            // The old data goes only once the new index is on the disk.
            AtomicFile.sync(Manifest.fileIn(folder));
            AtomicFile.syncFolder(folder);
            Set<Path> present = IntStream.range(0, ranks.size())
                    .mapToObj(rank -> Manifest.dataIn(folder, generation, rank))
                    .collect(Collectors.toSet());
            try (Stream<Path> files = Files.list(folder)) {
                for (Path old : files.filter(file -> Manifest.isData(file) && !present.contains(file))
                        .toList()) {
                    Files.delete(old);
                }
            }
        } catch (IOException e) {
            throw FileErrors.writing(Manifest.fileIn(folder), e);
        }
    }
}
