package dev.vitro.runtime.caos.input;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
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

    /** One row of pixels, given by their samples. */
    static byte[] png(int imageType, int width, int... samples) throws IOException {
        BufferedImage image = new BufferedImage(width, 1, imageType);
        image.getRaster().setPixels(0, 0, width, 1, samples);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ImageIO.write(image, "png", bytes);
        return bytes.toByteArray();
    }
}
