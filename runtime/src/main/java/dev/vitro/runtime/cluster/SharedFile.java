package dev.vitro.runtime.cluster;

import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.FileErrors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** A file of which several ranks read or write different bytes. Buffers keep their positions. */
public interface SharedFile extends AutoCloseable {
    enum Use {
        READ,
        WRITE;

        VitroException failure(Path file, IOException cause) {
            return this == READ ? FileErrors.reading(file, cause) : FileErrors.writing(file, cause);
        }
    }

    /** Fills what remains of a buffer, and says whether the file was long enough for that. */
    boolean read(long position, ByteBuffer into);

    /** Writes what remains of a direct buffer. */
    void write(long position, ByteBuffer bytes);

    /** Waits until this rank's bytes are on the disk. */
    void sync();

    @Override
    void close();
}
