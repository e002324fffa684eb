package dev.vitro.runtime.format.gis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.runtime.format.AtomicFile;
import dev.vitro.runtime.format.NpyType;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RasterWritersTest {
    private static final Georeference PLACE = new Georeference(100, 50, 2, 4, CoordinateSystem.UNKNOWN);

    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource({"UINT8, 200, 1, false", "INT32, -70000, 2, true", "FLOAT32, 0.5, 2, false", "FLOAT64, -0.25, 1, true"})
    void gdalReadsATiffOfEachType(NpyType type, String value, int height, boolean isBig) throws Exception {
        RasterBand band = new RasterBand(
                2,
                height,
                type,
                Optional.of(PLACE),
                (row, y) -> row[1] = y == height - 1 ? Double.parseDouble(value) : 1);
        AtomicFile.write(folder.resolve("v.tif"), new GeoTiffWriter(band, isBig ? 0 : Long.MAX_VALUE)::write);
        assertThat(Gdal.run(folder, "gdallocationinfo -valonly -geoloc v.tif 103 " + (52 - 4 * height)))
                .isEqualTo(value + "\n");
    }

    @Test
    void noDataInAnAsciiGridDiffersFromEveryValue() throws Exception {
        RasterBand band = new RasterBand(
                1, 2, NpyType.FLOAT32, Optional.of(PLACE), (row, y) -> row[0] = y == 0 ? Double.NaN : -9999);
        AsciiGridWriter.write(folder.resolve("v.asc"), band, notice -> {});
        assertThat(Gdal.run(folder, "gdalinfo -stats v.asc"))
                .contains("Origin = (100.0", ",50.0", "Pixel Size = (2.0", ",-4.0", "MEAN=-9999", "VALID_PERCENT=50");
    }
}
