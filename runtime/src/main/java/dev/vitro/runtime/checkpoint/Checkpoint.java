package dev.vitro.runtime.checkpoint;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.cluster.SharedFile;
import dev.vitro.runtime.format.Unpacker;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A saved run. Any rank may read any piece, whichever rank saved it. */
public final class Checkpoint {
    private final Path folder;
    private final Manifest index;

    private Checkpoint(Path folder, Manifest index) {
        this.folder = folder;
        this.index = index;
    }

    /** Refuses a checkpoint that is missing, is damaged or is of another program. */
    public static Checkpoint open(Path folder, String program, String fingerprint) {
        Checkpoint checkpoint = new Checkpoint(folder, Manifest.read(folder));
        checkpoint.requireProgram(program, fingerprint);
        return checkpoint;
    }

    public void requireProgram(String program, String fingerprint) {
        String saved = identity().program();
        if (!identity().fingerprint().equals(fingerprint)) {
            throw VitroException.refused(Diagnostic.error("the checkpoint in " + folder + " is from another program: "
                            + (saved.equals(program)
                                    ? program + ", or a file that it links, has changed since"
                                    : saved))
                    .withHelp("a run goes on only with the text that it started with"));
        }
    }

    /** Refuses to resume with a setting that was given, and is not the saved one. */
    public static void requireSame(String setting, Optional<?> given, Object saved) {
        if (given.isPresent() && !given.get().equals(saved)) {
            throw VitroException.refused(
                    Diagnostic.error(setting + " is " + given.get() + ", but the checkpoint has " + saved)
                            .withHelp("leave it out: the run takes it from the checkpoint"));
        }
    }

    public Path folder() {
        return folder;
    }

    public Identity identity() {
        return index.identity();
    }

    /** Whether a folder has a checkpoint, whole or not. */
    public static boolean isIn(Path folder) {
        return Files.exists(Manifest.fileIn(folder));
    }

    /** Tells this saved state from any other, as the index has each piece's checksum. */
    public String fingerprint() {
        return Identity.fingerprintOf(index.bytes());
    }

    /** If not, the run was ended before it saved any, and starts again from its inputs. */
    public boolean hasState() {
        return index.hasState();
    }

    /** By rank, and then in the order of saving. */
    public List<Piece> pieces(String part) {
        return index.pieces().stream()
                .filter(piece -> piece.part().equals(part))
                .toList();
    }

    /** A part that was saved with {@link CheckpointWriter#note}. */
    public Unpacker note(String part) {
        return new Unpacker(read(pieces(part).stream()
                .findFirst()
                .orElseThrow(() -> Manifest.damaged(Manifest.fileIn(folder), "it lacks the part `" + part + "`"))));
    }

    /** A piece's bytes, little-endian, if they are the ones that were saved. */
    public ByteBuffer read(Piece piece) {
        return read(piece, Communicator.ALONE);
    }

    /** The same through a job's MPI-IO. */
    public ByteBuffer read(Piece piece, Communicator ranks) {
        Path file = Manifest.dataIn(folder, index.generation(), piece.rank());
        ByteBuffer bytes = ByteBuffer.allocate(piece.length()).order(ByteOrder.LITTLE_ENDIAN);
        if (!Files.exists(file)) {
            throw Manifest.damaged(file, "this file is missing");
        }
        try (SharedFile data = ranks.open(file, SharedFile.Use.READ)) {
            if (!data.read(piece.offset(), bytes)) {
                throw Manifest.damaged(file, "this file is cut short");
            }
        }
        if (Piece.checksumOf(bytes) != piece.checksum()) {
            throw Manifest.damaged(file, "the checksum of `" + piece.part() + "` is wrong");
        }
        return bytes;
    }
}
