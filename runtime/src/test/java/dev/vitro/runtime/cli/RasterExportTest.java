package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.runtime.api.CaosProgram;
import dev.vitro.runtime.api.Settings;
import dev.vitro.runtime.api.Simulation;
import dev.vitro.runtime.format.gis.Gdal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A georeference goes from an input, through snapshots, to what GDAL finds in an export. */
class RasterExportTest {
    private static final String MODEL = """
            grid X:2:left<.>right:cyclic, Y:2:up<.>down:cyclic;
            cell { float z; int use; }
            init { with (0.5) use = 100 + X; else use = 200 + Y; }
            observeall ("s", true) { float "z" = z; int "use" = use; }
            """;
    private static final String[] PLACE = {"Origin = (500000.0", ",4100060.0", "Pixel Size = (30.0", ",-30.0"};

    @TempDir
    private Path folder;

    @BeforeEach
    void writeInputs() throws IOException {
        Files.writeString(folder.resolve("p.caos"), MODEL);
        writeGrid("dem.asc", "1 -9 3\n4 5 6");
    }

    @Test
    void aGeoTiffKeepsItsPlaceThroughTwoRuns() throws Exception {
        Gdal.run(folder, "gdal_translate -a_srs EPSG:32633 -mo AREA_OR_POINT=Point dem.asc dem.tif");
        run("--infile=z=@/dem.asc --infile=use=@/dem.tif --out=@/first");
        run("--infile=@/first/s --out=@/second");
        vitro("export @/second/s @/z.tif --field=z");
        assertThat(Gdal.run(folder, "gdalinfo -stats z.tif"))
                .contains(PLACE)
                .contains("ID[\"EPSG\",32633]", "Type=Float32", "NoData Value=nan", "MEAN=3.8");
        assertThat(vitro("export @/second/s @/z.asc --field=z")).contains("not its coordinate system");
        assertThat(Gdal.run(folder, "gdalinfo -stats z.asc")).contains(PLACE).contains("MEAN=3.8");
    }

    @Test
    void checkpointsAndTheApiKeepThePlace() throws Exception {
        Gdal.run(folder, "gdal_translate -a_srs EPSG:32633 dem.asc dem.tif");
        run("--infile=z=@/dem.tif --out=@/first --checkpoint=@/saved");
        Files.delete(folder.resolve("dem.tif"));
        run("--fork=@/saved --out=@/forked");
        run("--resume=@/saved --out=@/resumed");
        Settings settings = new Settings().device("reference").resume(folder.resolve("saved"));
        try (Simulation simulation =
                CaosProgram.compile(folder.resolve("p.caos")).open(settings)) {
            simulation.write("z", new double[6]);
            simulation.saveSnapshot(folder.resolve("api/s"));
            simulation.checkpoint(folder.resolve("again"));
        }
        run("--fork=@/again --out=@/twice");
        for (String out : new String[] {"forked", "resumed", "api", "twice"}) {
            vitro("export @/" + out + "/s @/z.tif --field=z");
            assertThat(Gdal.run(folder, "gdalinfo z.tif"))
                    .as(out)
                    .contains(PLACE)
                    .contains("ID[\"EPSG\",32633]");
        }
    }

    @Test
    void aProjectionFileReachesBothFormats() throws Exception {
        Gdal.run(folder, "gdal_translate -of AAIGrid -a_srs EPSG:32633 dem.asc zone.asc");
        run("--infile=z=@/zone.asc --out=@/out");
        for (String name : new String[] {"z.asc", "z.tif"}) {
            vitro("export @/out/s @/" + name);
            assertThat(Gdal.run(folder, "gdalinfo " + name)).contains(PLACE).contains("UTM zone 33N");
        }
    }

    @Test
    void cellsWithNoDataAreAsInARunWithNoFile() throws Exception {
        writeGrid("empty.asc", "-9 -9 -9\n-9 -9 -9");
        assertThat(run("--infile=use=@/empty.asc --out=@/filled")).contains("has no data for 6 cells");
        run("--dimsizes=3x2 --out=@/plain");
        assertThat(folder.resolve("filled/s/use.npy")).hasSameBinaryContentAs(folder.resolve("plain/s/use.npy"));
    }

    private void writeGrid(String name, String cells) throws IOException {
        Files.writeString(
                folder.resolve(name),
                "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4100000\ncellsize 30\nNODATA_value -9\n" + cells + "\n");
    }

    private String run(String options) {
        return vitro("run @/p.caos --timesteps=0 --seed=3 --device=reference " + options);
    }

    private String vitro(String line) {
        return CommandLines.expect(ExitCode.DONE, line, folder).err();
    }
}
