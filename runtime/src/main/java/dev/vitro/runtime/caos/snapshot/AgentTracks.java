package dev.vitro.runtime.caos.snapshot;

import dev.vitro.runtime.caos.picture.AgentMarks;
import dev.vitro.runtime.caos.picture.Axes;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.TableReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Where agents were in a snapshot's frames, from the tables that the same run wrote of them. */
final class AgentTracks {
    private final int rank;

    /** For each table, by frame, the agents' positions one after another. */
    private final List<Map<Integer, int[]>> tables = new ArrayList<>();

    /** A table that is gone shows nothing. */
    AgentTracks(List<Path> files, Axes axes, long[] timesteps) {
        rank = axes.rank();
        for (Path file : files) {
            tables.add(Files.isRegularFile(file) ? read(file, axes, timesteps) : Map.of());
        }
    }

    /** With one axis, the rows are that frame and the ones after it. */
    AgentMarks at(int frame) {
        return region -> {
            byte[] marks = new byte[region.width() * region.height()];
            for (int kind = 0; kind < tables.size(); kind++) {
                for (int later = 0; later < (rank == 1 ? region.box().end(1) : 1); later++) {
                    int[] positions = tables.get(kind).getOrDefault(frame + later, new int[0]);
                    int row = later;
                    for (int i = 0; i < positions.length; i += rank) {
                        int first = i;
                        AgentMarks.put(marks, region, axis -> axis < rank ? positions[first + axis] : row, kind);
                    }
                }
            }
            return marks;
        };
    }

    private static Map<Integer, int[]> read(Path file, Axes axes, long[] timesteps) {
        Map<Integer, IntStream.Builder> frames = new HashMap<>();
        try (TableReader table = TableReader.open(file)) {
            List<String> header = table.next().map(TableReader.Row::cells).orElse(List.of());
            for (Optional<TableReader.Row> row = table.next(); row.isPresent(); row = table.next()) {
                int frame = Arrays.binarySearch(timesteps, whole(file, row.get(), header, "timestep"));
                for (int axis = 0; frame >= 0 && axis < axes.rank(); axis++) {
                    long position =
                            whole(file, row.get(), header, axes.get(axis).name())
                                    - axes.get(axis).first();
                    frames.computeIfAbsent(frame, any -> IntStream.builder()).add((int) position);
                }
            }
        }
        return frames.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, each -> each.getValue().build().toArray()));
    }

    private static long whole(Path file, TableReader.Row row, List<String> header, String name) {
        int column = header.indexOf(name);
        return TableReader.integer(
                        column < 0 || column >= row.cells().size()
                                ? ""
                                : row.cells().get(column))
                .orElseThrow(() -> FileErrors.malformed(
                        file, row.line(), "an agent's `" + name + "` is missing, or is no whole number"));
    }
}
