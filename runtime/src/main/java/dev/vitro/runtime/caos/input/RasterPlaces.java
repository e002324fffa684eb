package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.gis.Georeference;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where a run's inputs lie: its rasters, and those from which a snapshot's run started. */
final class RasterPlaces {
    private final Map<Path, Georeference> places = new LinkedHashMap<>();

    void add(Path file, Optional<Georeference> place) {
        place.ifPresent(known -> places.put(file, known));
    }

    Optional<Georeference> georeference() {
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
}
