package dev.vitro.runtime.format;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Opens an input, which is gzipped if its name ends in {@code .gz}. */
public final class InputFile {
    private static final int BLOCK = 1 << 16;
    private static final byte[] MAGIC = {0x1f, (byte) 0x8b};

    private InputFile() {}

    public static boolean isGzipped(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    }

    /** The ending that names the format, in lower case: {@code rle} for {@code a.RLE.gz}. */
    public static String ending(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        return name.substring(name.lastIndexOf('.') + 1);
    }

    public static InputStream stream(Path file) throws IOException {
        if (!isGzipped(file)) {
            return Files.newInputStream(file);
        }
        PushbackInputStream stored = new PushbackInputStream(Files.newInputStream(file), MAGIC.length);
        try {
            // Browsers unpack downloads and keep their names.
            byte[] start = stored.readNBytes(MAGIC.length);
            stored.unread(start);
            return Arrays.equals(start, MAGIC) ? new Unpacked(stored) : stored;
        } catch (IOException e) {
            stored.close();
            throw e;
        }
    }

    /** A new, empty file in the folder for scratch files. */
    public static Path temporary(String ending) throws IOException {
        // Java pays no heed to TMPDIR, with which a cluster names its scratch space.
        Path folder = Path.of(System.getenv().getOrDefault("TMPDIR", System.getProperty("java.io.tmpdir")));
        Path file = Files.createTempFile(folder, "vitro", ending);
        file.toFile().deleteOnExit();
        return file;
    }

    /**
     * Opens a file that is not read in order. A gzipped one is unpacked into a copy that is gone when it is closed.
     *
     * @param firstBytes those with which the format may start; of anything else only the start is unpacked
     */
    public static RandomAccessFile seekable(Path file, String firstBytes) throws IOException {
        try (InputStream in = stream(file)) {
            if (!isGzipped(file)) {
                return new RandomAccessFile(file.toFile(), "r");
            }
            Path path = temporary(".unpacked");
            long room = path.toFile().getUsableSpace() / 2;
            RandomAccessFile copy = new RandomAccessFile(path.toFile(), "rw");
            try {
                Files.delete(path);
                unpack(in, copy, firstBytes, room);
                return copy;
            } catch (IOException e) {
                copy.close();
                throw e;
            }
        }
    }

    private static void unpack(InputStream in, RandomAccessFile copy, String firstBytes, long room) throws IOException {
        byte[] block = new byte[BLOCK];
        int count = in.readNBytes(block, 0, BLOCK);
        boolean isFormat = firstBytes.indexOf(block[0] & 0xff) >= 0;
        for (long total = count; count > 0; total += count) {
            if (total > room) {
                throw new IOException("unpacked, it would take more than half the free space of TMPDIR");
            }
            copy.write(block, 0, count);
            count = isFormat ? in.readNBytes(block, 0, BLOCK) : 0;
        }
        copy.seek(0);
    }

    private static final class Unpacked extends GZIPInputStream {
        Unpacked(InputStream stored) throws IOException {
            super(stored, BLOCK);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            try {
                return super.read(into, offset, length);
            } catch (ZipException e) {
                throw new IOException("its gzip data is damaged", e);
            }
        }
    }
}
