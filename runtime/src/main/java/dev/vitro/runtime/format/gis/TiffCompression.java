package dev.vitro.runtime.format.gis;

import com.twelvemonkeys.io.enc.DecoderStream;
import com.twelvemonkeys.io.enc.PackBitsDecoder;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/** The ways in which a TIFF's strips and tiles may be packed. */
enum TiffCompression {
    NONE(1),
    PACK_BITS(64),
    LZW(2731),
    DEFLATE(1032);

    private static final int BUFFER = 1 << 13;

    /** The most bytes that one stored byte can stand for. */
    final int greatestRatio;

    TiffCompression(int greatestRatio) {
        this.greatestRatio = greatestRatio;
    }

    static Optional<TiffCompression> ofCode(int code) {
        return Optional.ofNullable(
                switch (code) {
                    case 1 -> NONE;
                    case 5 -> LZW;
                    case 8, 32946 -> DEFLATE;
                    case 32773 -> PACK_BITS;
                    default -> null;
                });
    }

    boolean takesPredictor() {
        return this == LZW || this == DEFLATE;
    }

    InputStream unpack(InputStream stored) {
        return switch (this) {
            case NONE -> new BufferedInputStream(stored, BUFFER);
            case PACK_BITS -> new DecoderStream(new BufferedInputStream(stored, BUFFER), new PackBitsDecoder());
            case LZW -> new LzwInputStream(stored);
            case DEFLATE ->
                new InflaterInputStream(stored, new Inflater(), BUFFER) {
                    @Override
                    public void close() throws IOException {
                        super.close();
                        inf.end();
                    }
                };
        };
    }
}
