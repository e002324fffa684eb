package dev.vitro.runtime.plot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StudyPlotTest {
    @Test
    void aPointIsTheMeanOverSeedsOfTheLastRowOrOfTheLaterRows(@TempDir Path folder) throws IOException {
        Path table = Files.writeString(folder.resolve("t.csv"), """
                kind,heat,seed,timestep,size,name
                a,2.5,0,0,100,x
                a,2.5,0,1,1,x
                a,2.5,0,2,3,x
                a,2.5,1,2,5,x
                a,0.5,0,2,7,x
                b,0.5,0,2,9,x
                """);

        assertThat(points(table, Optional.empty()))
                .containsExactly("size, kind=a 0.5 7.0", "size, kind=a 2.5 4.0", "size, kind=b 0.5 9.0");
        assertThat(points(table, Optional.of(1L))).contains("size, kind=a 2.5 3.5");
    }

    private static List<String> points(Path table, Optional<Long> from) {
        return StudyPlot.drawing(table, List.of(), from).charts().stream()
                .flatMap(chart -> chart.lines().stream())
                .flatMap(line -> line.points().stream()
                        .map(point -> line.name() + " " + point.time() + " "
                                + point.values().least()))
                .toList();
    }
}
