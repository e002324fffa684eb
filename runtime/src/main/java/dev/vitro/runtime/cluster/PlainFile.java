package dev.vitro.runtime.cluster;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A shared file that only one process uses. */
final class PlainFile implements SharedFile {
    private final Path file;
    private final Use use;
    private final FileChannel channel;

    PlainFile(Path file, Use use) {
        this.use = use;
        this.file = file;
        try {
            channel = FileChannel.open(file, use == Use.READ ? StandardOpenOption.READ : StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw use.failure(file, e);
        }
    }

    @Override
    public boolean read(long position, ByteBuffer into) {
        try {
            ByteBuffer rest = into.slice();
            while (rest.hasRemaining()) {
                if (channel.read(rest, position + rest.position()) < 0) {
                    return false;
                }
            }
            return true;
        } catch (IOException e) {
            throw use.failure(file, e);
        }
    }

    @Override
    public void write(long position, ByteBuffer bytes) {
        try {
            for (ByteBuffer rest = bytes.slice(); rest.hasRemaining(); ) {
                channel.write(rest, position + rest.position());
            }
        } catch (IOException e) {
            throw use.failure(file, e);
        }
    }

    @Override
    public void sync() {
        try {
            channel.force(true);
        } catch (IOException e) {
            throw use.failure(file, e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw use.failure(file, e);
        }
    }
}
