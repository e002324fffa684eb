package dev.vitro.runtime.cluster;

import dev.vitro.runtime.format.FileErrors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A shared file that has only one writer. */
final class PlainFile implements SharedFile {
    private final Path file;
    private final FileChannel channel;

    PlainFile(Path file) {
        this.file = file;
        try {
            channel = FileChannel.open(file, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }

    @Override
    public void write(long position, ByteBuffer bytes) {
        try {
            for (ByteBuffer rest = bytes.slice(); rest.hasRemaining(); ) {
                channel.write(rest, position + rest.position());
            }
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }

    @Override
    public void sync() {
        try {
            channel.force(true);
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }
}
