package dev.vitro.runtime.format.gis;

import com.twelvemonkeys.imageio.metadata.CompoundDirectory;
import com.twelvemonkeys.imageio.metadata.Directory;
import com.twelvemonkeys.imageio.metadata.Entry;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFReader;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.FileErrors;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import javax.imageio.stream.ImageInputStream;

/** The tags of a TIFF's first image, and the georeference that they give. */
final class TiffTags {
    static final int PIXEL_SCALE = 33550;
    static final int TIE_POINTS = 33922;
    static final int TRANSFORMATION = 34264;
    static final int GEO_KEYS = 34735;
    static final int GEO_DOUBLES = 34736;
    static final int GEO_ASCII = 34737;
    static final int NO_DATA = 42113;

    private final Path file;
    private final Directory directory;

    /** Leaves the stream in the file's byte order. */
    TiffTags(Path file, ImageInputStream input) {
        this.file = file;
        try {
            directory = ((CompoundDirectory) new TIFFReader().read(input)).getDirectory(0);
        } catch (IOException | RuntimeException e) {
            throw FileErrors.malformed(file, "this is not a TIFF, or its directory of tags is damaged or cut short");
        }
    }

    boolean has(int tag) {
        return directory.getEntryById(tag) != null;
    }

    /** None if the tag is absent. */
    double[] numbers(int tag) {
        Object value = has(tag) ? directory.getEntryById(tag).getValue() : new int[0];
        boolean isArray = value != null && value.getClass().isArray();
        double[] numbers = new double[isArray ? Array.getLength(value) : 1];
        for (int i = 0; i < numbers.length; i++) {
            if (!((isArray ? Array.get(value, i) : value) instanceof Number number)) {
                throw damaged(tag);
            }
            numbers[i] = number.doubleValue();
        }
        return numbers;
    }

    /** The first number, which for a tag of samples is the first band's. */
    long whole(int tag, long otherwise) {
        return (long) Arrays.stream(numbers(tag)).findFirst().orElse(otherwise);
    }

    String text(int tag) {
        Entry entry = directory.getEntryById(tag);
        if (entry != null && !(entry.getValue() instanceof String)) {
            throw damaged(tag);
        }
        return entry == null ? "" : (String) entry.getValue();
    }

    VitroException damaged(int tag) {
        String name = has(tag) ? directory.getEntryById(tag).getFieldName() : null;
        return FileErrors.malformed(
                file, "the TIFF's tag " + tag + (name == null ? "" : " (" + name + ")") + " is missing or damaged");
    }

    /** NaN if there is none. */
    double noData() {
        String text = text(NO_DATA).strip();
        try {
            return text.matches("(?i)(-?nan)?") ? Double.NaN : Double.parseDouble(text.replace("inf", "Infinity"));
        } catch (NumberFormatException e) {
            throw damaged(NO_DATA);
        }
    }

    Optional<Georeference> georeference() {
        double[] scale = numbers(PIXEL_SCALE);
        double[] tie = numbers(TIE_POINTS);
        double[] matrix = numbers(TRANSFORMATION);
        if (scale.length >= 2 && tie.length >= 6) {
            return Optional.of(northUp(tie[3] - tie[0] * scale[0], tie[4] + tie[1] * scale[1], scale[0], scale[1]));
        }
        if (matrix.length == 16 && matrix[1] == 0 && matrix[4] == 0) {
            return Optional.of(northUp(matrix[3], matrix[7], matrix[0], -matrix[5]));
        }
        if (matrix.length > 0 || tie.length > 0) {
            throw notNorthUp();
        }
        return Optional.empty();
    }

    private Georeference northUp(double x, double y, double width, double height) {
        CoordinateSystem system = new CoordinateSystem(
                Arrays.stream(numbers(GEO_KEYS)).mapToObj(key -> (int) key).toList(),
                Arrays.stream(numbers(GEO_DOUBLES)).boxed().toList(),
                text(GEO_ASCII));
        if (!system.numbers().stream().allMatch(Double::isFinite)) {
            throw damaged(GEO_DOUBLES);
        }
        double inset = system.isOfCentres() ? 0.5 : 0;
        Georeference place = new Georeference(x - inset * width, y + inset * height, width, height, system.ofCorners());
        if (!place.isValid()) {
            throw notNorthUp();
        }
        return place;
    }

    private VitroException notNorthUp() {
        return FileErrors.malformed(
                file, "the raster is rotated, flipped or placed by control points; turn it north up with gdalwarp");
    }
}
