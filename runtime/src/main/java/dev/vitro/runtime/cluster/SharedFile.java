package dev.vitro.runtime.cluster;

import java.nio.ByteBuffer;

/** A file of which several ranks write different bytes. */
public interface SharedFile extends AutoCloseable {
    /** Writes what remains of a direct buffer, whose position stays. */
    void write(long position, ByteBuffer bytes);

    /** Waits until this rank's bytes are on the disk. */
    void sync();

    @Override
    void close();
}
