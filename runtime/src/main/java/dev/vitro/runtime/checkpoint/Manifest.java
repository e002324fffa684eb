package dev.vitro.runtime.checkpoint;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.Packer;
import dev.vitro.runtime.format.Unpacker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The file that makes a checkpoint: replacing it is what replaces the checkpoint. It is a signature, the format's
 * version, the contents, and a checksum of all that.
 *
 * @param generation tells this checkpoint's data files from those of earlier and unfinished ones
 * @param hasState false for the checkpoint from before the first step, which only says how the run starts
 */
record Manifest(Identity identity, long generation, boolean hasState, List<Piece> pieces) {
    private static final String SIGNATURE = "Vitro checkpoint";
    private static final int VERSION = 2;

    static Path fileIn(Path folder) {
        return folder.resolve("checkpoint.index");
    }

    static Path dataIn(Path folder, long generation, int rank) {
        return folder.resolve("checkpoint-" + generation + ".rank-" + rank);
    }

    static boolean isPart(Path file) {
        return file.endsWith(fileIn(Path.of(""))) || isData(file);
    }

    static boolean isData(Path file) {
        return file.getFileName().toString().matches("checkpoint-\\d+\\.rank-\\d+");
    }

    static VitroException damaged(Path file, String how) {
        return FileErrors.malformed(file, "the checkpoint is damaged: " + how);
    }

    static Manifest read(Path folder) {
        Path file = fileIn(folder);
        ByteBuffer bytes;
        try {
            bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        } catch (NoSuchFileException e) {
            throw VitroException.refused(Diagnostic.error("there is no checkpoint in " + folder)
                    .withHelp("name the folder that an earlier run had as its --checkpoint"));
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
        ByteBuffer signature = new Packer().text(SIGNATURE).bytes();
        int end = bytes.limit() - Long.BYTES;
        if (end < signature.limit() + Long.BYTES
                || !bytes.slice(0, signature.limit()).equals(signature)) {
            throw damaged(file, "it does not start as an index does");
        }
        if (bytes.getLong(end) != Piece.checksumOf(bytes.slice(0, end))) {
            throw damaged(file, "its checksum is wrong");
        }
        Unpacker in = new Unpacker(bytes.position(signature.limit()));
        long version = in.number();
        if (version < 1 || version > VERSION) {
            throw FileErrors.malformed(
                    file, "the checkpoint has format version " + version + ", but this Vitro reads up to " + VERSION);
        }
        Map<String, String> parameters = new LinkedHashMap<>();
        in.list(each -> Map.entry(each.text(), each.text()))
                .forEach(each -> parameters.put(each.getKey(), each.getValue()));
        return new Manifest(
                new Identity(in.text(), in.text(), in.number(), parameters),
                in.number(),
                in.truth(),
                in.list(Piece::readFrom));
    }

    ByteBuffer bytes() {
        Packer out = new Packer().text(SIGNATURE).number(VERSION);
        out.list(
                identity.parameters().entrySet(),
                each -> out.text(each.getKey()).text(each.getValue()));
        out.text(identity.program()).text(identity.fingerprint()).number(identity.seed());
        out.number(generation).truth(hasState).list(pieces, piece -> piece.writeTo(out));
        return out.number(Piece.checksumOf(out.bytes())).bytes();
    }
}
