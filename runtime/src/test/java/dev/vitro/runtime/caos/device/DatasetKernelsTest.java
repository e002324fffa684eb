package dev.vitro.runtime.caos.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.frontend.caos.Caos;
import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.source.Source;
import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.runtime.caos.generated.EngineComparison;
import dev.vitro.runtime.caos.input.DatasetFile;
import java.io.IOException;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables from files are read as documented, and give the reference engine's results. */
class DatasetKernelsTest {
    private static final String GRID = "grid X:21:left<.>right:cyclic, Y:5:up<.>down:static;";

    @TempDir
    Path folder;

    /** Each table's name is followed by its file's text. */
    private Setup setup(String text, String... tables) throws IOException {
        Program program = Caos.check(new Source("p.caos", text), List.of()).program();
        List<String> arguments = new ArrayList<>();
        for (int i = 0; i < tables.length; i += 2) {
            arguments.add(tables[i] + "="
                    + Files.writeString(folder.resolve(tables[i] + ".csv"), tables[i + 1].replace('/', '\n')));
        }
        return Setup.of(program, Overrides.NONE, DatasetFile.readAll(program, arguments));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "day;rain/Mon;0,5/Tue;2",
                "0.5/2",
                "0.5,2",
                "mm/0.5/2",
                "# wind rain/7 0.5/8 2",
                "# rain in mm/0.5/2"
            })
    void aListIsItsColumnOrTheOnlyOne(String text) throws IOException {
        Setup setup = setup("param double rain[];" + GRID + "cell { }", "rain", text);

        assertThat(setup.datasets().values().iterator().next().numbers())
                .isEqualTo(DoubleBuffer.wrap(new double[] {0.5, 2}));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int t[2][3] | 1,2/3,4/5,6 | has the shape (3, 2), but the program declares `t[2][3]`
            int t[] | a,b/1,2/3,4 | none is named `t`
            int t[] | a,t/1,2/3,4.5 | t.csv:3: error: `4.5` in column 2 does not fit
            int t[] | a,t/1,/3,4 | the empty cell
            int t[][2] | 1,2/3 | this row has 1 cells
            int t[] | t | no values
            int t[]; param int other[] | 1 | --infile other=FILE
            """)
    void aWrongFileIsExplained(String declaration, String text, String message) {
        assertThatThrownBy(() -> setup("param " + declaration + ";" + GRID + "cell { }", "t", text))
                .hasMessageContaining(message);
    }

    @Test
    void cellsAndAgentsIndexByTimeTurnAndCellUntilAnIndexIsOutside() throws IOException {
        Setup setup = setup(
                "param float rain[]; param int step[][2]; param bool born[9]; timesteps size(rain) + 1;" + GRID + """
                cell { float h; bool v; } agent ant { int load; }
                init { v = born[(X * Y) % 9]; with (0.2) spawn ant; }
                behaviour { int n; foreach (dir d in moore(1)) n += v[d]; v = born[n]; }
                behaviour { foreach (int i in 0..2999) h += rain[i % size(rain)] * step[(X + i) % 3][v]; h += rain[timestep]; }
                behaviour ant { load = (load + step[load % 3][1]) & 255; move dir(step[X % 3][0], 0); }
                observeall ("s", true) { float "h" = h; bool "v" = v; }
                observeall ant ("ants", true) { int "load" = load; }
                """,
                "rain",
                "0.1/2/0.7",
                "step",
                "1,2/-3,4/0,1",
                "born",
                "0,1,0,1,0,0,1,0,0");
        EngineComparison comparison = new EngineComparison(setup);

        comparison.assertAgrees("cpu", own -> Engines.open(own, "cpu,rows=1"));
        comparison.assertAgrees("gpu", own -> Engines.open(own, "gpu"));
    }

    @Test
    void otherValuesGetTheSameKernels() throws IOException {
        String text = "param double rain[];" + GRID + "cell { double h; } behaviour { h += rain[0]; }";
        List<String> sources = new ArrayList<>();
        for (String values : List.of("1/2", "0/7.5")) {
            sources.add(CaosKernels.of(
                            Engines.plan(
                                    setup(text, "rain", values),
                                    "cpu",
                                    Engines.cpu().info()),
                            false)
                    .source());
        }

        assertThat(sources.get(0)).isEqualTo(sources.get(1));
    }
}
