package dev.vitro.runtime.format.gis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * A coordinate system as GeoTIFF states it. It is carried from input to output, and hardly interpreted.
 *
 * @param keys the key directory: a header and then each key, as four numbers that end in its value
 * @param numbers those that keys point to
 * @param text likewise, each piece ended by a bar
 */
public record CoordinateSystem(List<Integer> keys, List<Double> numbers, String text) {
    static final CoordinateSystem UNKNOWN = new CoordinateSystem(List.of(), List.of(), "");

    private static final int MODEL_TYPE = 1024;
    private static final int RASTER_TYPE = 1025;
    private static final int GEOGRAPHIC_CODE = 2048;
    private static final int PROJECTED_CODE = 3072;
    private static final int PROJECTED_CITATION = 3073;
    private static final int PIXEL_IS_AREA = 1;
    private static final int PIXEL_IS_POINT = 2;
    private static final int USER_DEFINED = 32767;

    /** With this citation, ArcGIS and GDAL keep the well-known text of a {@code .prj} file in a GeoTIFF. */
    private static final String ESRI = "ESRI PE String = ";

    static CoordinateSystem ofWellKnownText(String definition) {
        String text = ESRI + definition + "|";
        List<Integer> keys = new ArrayList<>(List.of(1, 1, 0, 3));
        keys.addAll(List.of(MODEL_TYPE, 0, 1, USER_DEFINED));
        keys.addAll(List.of(RASTER_TYPE, 0, 1, PIXEL_IS_AREA));
        keys.addAll(List.of(PROJECTED_CITATION, TiffTags.GEO_ASCII, text.length(), 0));
        return new CoordinateSystem(keys, List.of(), text);
    }

    public boolean isKnown() {
        return !keys.isEmpty();
    }

    public Optional<String> wellKnownText() {
        int start = text.indexOf(ESRI);
        return start < 0
                ? Optional.empty()
                : Optional.of(text.substring(start + ESRI.length()).split("\\|", 2)[0]);
    }

    /** The EPSG code, or 0. */
    int code() {
        int code = value(value(MODEL_TYPE) == 2 ? GEOGRAPHIC_CODE : PROJECTED_CODE);
        return code == USER_DEFINED ? 0 : code;
    }

    /** Whether a file's coordinates are those of its cells' centres. */
    boolean isOfCentres() {
        return value(RASTER_TYPE) == PIXEL_IS_POINT;
    }

    CoordinateSystem ofCorners() {
        List<Integer> changed = new ArrayList<>(keys);
        placeOf(RASTER_TYPE).ifPresent(place -> changed.set(place, PIXEL_IS_AREA));
        return new CoordinateSystem(changed, numbers, text);
    }

    private int value(int key) {
        return placeOf(key).stream().map(keys::get).findFirst().orElse(0);
    }

    private OptionalInt placeOf(int key) {
        return IntStream.range(1, keys.size() / 4)
                .filter(i -> keys.get(4 * i) == key && keys.get(4 * i + 1) == 0)
                .map(i -> 4 * i + 3)
                .findFirst();
    }
}
