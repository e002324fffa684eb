package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.caos.snapshot.SnapshotIndex;
import dev.vitro.runtime.format.gis.Georeference;
import dev.vitro.runtime.format.gis.RasterFile;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where a run's inputs lie: its rasters, and those from which a snapshot's run started. */
public final class RasterPlaces {
    private final Map<Path, Georeference> places = new LinkedHashMap<>();

    /** Reads the headers of such of {@link InputFiles#files} as may have a georeference. */
    public RasterPlaces(List<Path> files) {
        files.forEach(file -> georeferenceOf(file).ifPresent(place -> places.put(file, place)));
    }

    public Optional<Georeference> georeference() {
        return places.values().stream().reduce(Georeference::orBetter);
    }

    void requireLinedUp(List<Integer> extents) {
        int height = extents.size() > 1 ? extents.get(1) : 1;
        places.forEach((file, place) -> places.forEach((other, itsPlace) -> {
            if (!place.linesUpWith(itsPlace, extents.get(0), height)) {
                throw VitroException.refused(Diagnostic.error("the rasters do not line up: " + file + " has " + place
                                + ", but " + other + " has " + itsPlace)
                        .withHelp("resample one onto the other's grid, as gdalwarp does"));
            }
        }));
    }

    private static Optional<Georeference> georeferenceOf(Path file) {
        if (RasterFile.isNamedBy(file)) {
            try (RasterFile raster = RasterFile.open(file)) {
                return raster.georeference();
            }
        }
        Path folder = file.resolveSibling("");
        return file.equals(SnapshotIndex.fileIn(folder))
                ? SnapshotIndex.read(folder).georeference()
                : Optional.empty();
    }
}
