package dev.vitro.runtime.checkpoint;

import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.Packer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Takes one rank's pieces of a checkpoint that is being saved. */
public final class CheckpointWriter {
    private final Path file;
    private final FileChannel channel;
    private final int rank;
    private final List<Piece> pieces = new ArrayList<>();

    CheckpointWriter(Path file, FileChannel channel, int rank) {
        this.file = file;
        this.channel = channel;
        this.rank = rank;
    }

    /** Saves what remains of a buffer, whose position stays. A piece is read whole, so a few megabytes is a good size. */
    public void add(String part, List<Long> label, ByteBuffer bytes) {
        try {
            pieces.add(new Piece(part, label, rank, channel.position(), bytes.remaining(), Piece.checksumOf(bytes)));
            for (ByteBuffer rest = bytes.duplicate(); rest.hasRemaining(); ) {
                channel.write(rest);
            }
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }

    /** Saves a small part that is about the whole run. Only rank 0 works it out. */
    public void note(String part, Consumer<Packer> contents) {
        if (rank == 0) {
            Packer out = new Packer();
            contents.accept(out);
            add(part, List.of(), out.bytes());
        }
    }

    List<Piece> pieces() {
        return pieces;
    }
}
