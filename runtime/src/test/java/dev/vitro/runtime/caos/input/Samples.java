package dev.vitro.runtime.caos.input;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.zip.GZIPOutputStream;
import javax.imageio.ImageIO;

/** The bytes of small input files. */
final class Samples {
    private Samples() {}

    /** An array as {@code numpy.save} lays it out, with its data in hexadecimal. */
    static byte[] npy(int version, String type, boolean fortran, String shape, String data) {
        byte[] header = ("{'descr': " + type + ", 'fortran_order': " + (fortran ? "True" : "False") + ", 'shape': "
                        + shape + ", }   \n")
                .getBytes(StandardCharsets.US_ASCII);
        byte[] elements = HexFormat.of().parseHex(data.replace(" ", ""));
        ByteBuffer file = ByteBuffer.allocate((version == 1 ? 10 : 12) + header.length + elements.length)
                .order(ByteOrder.LITTLE_ENDIAN);
        file.put("\u0093NUMPY".getBytes(StandardCharsets.ISO_8859_1))
                .putShort((short) version)
                .putShort((short) header.length);
        return file.position(version == 1 ? 10 : 12).put(header).put(elements).array();
    }

    static byte[] mutated(byte[] sample, SplittableRandom random) {
        byte[] bytes = sample.clone();
        for (int edits = 1 + random.nextInt(3); edits > 0 && bytes.length > 0; edits--) {
            int at = random.nextInt(bytes.length);
            int other = random.nextInt(bytes.length);
            switch (random.nextInt(4)) {
                case 0 -> bytes[at] = (byte) random.nextInt(256);
                case 1 -> bytes[at] = bytes[other];
                case 2 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
                // Repeats or drops the stretch between the two places.
                default ->
                    bytes = ByteBuffer.allocate(at + bytes.length - other)
                            .put(bytes, 0, at)
                            .put(bytes, other, bytes.length - other)
                            .array();
            }
        }
        return bytes;
    }

    static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            out.write(plain);
        }
        return bytes.toByteArray();
    }

    /** One row of pixels, given by their samples. */
    static byte[] png(int imageType, int width, int... samples) throws IOException {
        BufferedImage image = new BufferedImage(width, 1, imageType);
        image.getRaster().setPixels(0, 0, width, 1, samples);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ImageIO.write(image, "png", bytes);
        return bytes.toByteArray();
    }
}
