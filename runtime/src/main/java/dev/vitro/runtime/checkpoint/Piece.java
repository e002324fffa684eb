package dev.vitro.runtime.checkpoint;

import dev.vitro.runtime.format.Packer;
import dev.vitro.runtime.format.Unpacker;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Some bytes of one of a checkpoint's named parts, in the file of the rank that saved them.
 *
 * @param label says what the bytes are, in the terms of whoever saved them
 */
public record Piece(String part, List<Long> label, int rank, long offset, int length, int checksum) {
    /** Of what remains of a buffer, whose position stays. */
    public static int checksumOf(ByteBuffer bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.duplicate());
        return (int) checksum.getValue();
    }

    void writeTo(Packer out) {
        out.text(part).numbers(label).number(rank).number(offset).number(length).number(checksum);
    }

    static Piece readFrom(Unpacker in) {
        return new Piece(in.text(), in.numbers(), (int) in.number(), in.number(), (int) in.number(), (int) in.number());
    }
}
