package dev.vitro.runtime.caos.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.frontend.caos.Caos;
import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.cluster.Communicator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AgentFilesTest {
    private static final String PROGRAM =
            "enum mood { calm, wild }; grid X:-2..2:l<.>r:static, Y:3:u<.>d:cyclic; cell { int a; } agent ant { mood m; double w; }";

    @TempDir
    private Path folder;

    private final List<String> notes = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "X,Y,m,w\n-2,1,wild,0.5\n2,0,calm,3\n",
                "\uFEFFMy ants\r\n\r\nw; M ;y;x\r\n0,5;wild;1;-2\r\n;;;\r\n3;0;0;2,0\r\n",
                "# X Y m w\n-2  1 wild 5e-1\n# \"the others\n 2 0 calm 3 \n",
                "# X,Y,m,w\n-2,1,wild,0.5\n% 1,1,calm,1\n2,0,calm,3\n",
                "\"\",\"X\",\"Y\",\"m\",\"w\"\n\"1\",-2,1,\"wild\",0.5\n\"2\",2.0,0,\"calm\",3",
                "timestep\tid\tX\tY\tm\tw\n0\t0\t0\t0\tcalm\t1\n7\t1\t2\t0\tcalm\t3\n7\t0\t-2\t1\twild\t.5\n"
            })
    void readsATableHoweverItWasSaved(String table) throws IOException {
        assertThat(read(table)).containsExactly("0 at 0,1: 1 0.5", "1 at 4,0: 0 3.0");
        assertThat(notes).isEmpty();
    }

    @Test
    void notesWhatItLacksOrSkips() throws IOException {
        assertThat(read("id,X,Y,m,speed\n40,0,0,wild,9\n")).containsExactly("40 at 2,0: 1 0.0");
        assertThat(notes)
                .hasSize(2)
                .anyMatch(note -> note.endsWith("lacks them: w"))
                .anyMatch(note -> note.endsWith("not read: speed"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "X,m/0,calm|needs a header that names the columns X, Y",
                "X,Y/3,0|ants.csv:2: error: `X` is `3`, but must be a whole number from -2 to 2",
                "X,Y,m/0,0,calm/0,0,angry|ants.csv:3: error: `angry` does not fit",
                "X,Y,w (kg)/0,0,1|ants.csv:1: error: there is a column `w (kg)`, but no `w`",
                "Time step,X,Y/0,0,0/1,0,0|but no `timestep`",
                "X,Y,w/0,0,1/Total,,1|ants.csv:3: error: `X` is `Total`",
                "X,Y,w/0,0,NA|ants.csv:2: error: `NA` does not fit",
                "X,Y,w/0,0|the column `w` is empty",
                "X,Y,w/0,0,1,5|this row has 4 cells",
                "id,X,Y/4,0,0/4,1,1|two agents have the id 4"
            })
    void explainsAWrongTable(String table, String message) {
        assertThatThrownBy(() -> read(table.replace('/', '\n')))
                .isInstanceOf(VitroException.class)
                .hasMessageContaining(message);
    }

    private List<String> read(String table) throws IOException {
        Program program =
                Caos.check(new Source("test.caos", PROGRAM), List.of()).program();
        Symbol.Kind ant = program.kinds().get(0);
        AgentFiles files = new AgentFiles(notes::add, Communicator.ALONE);
        files.add(ant, Files.writeString(folder.resolve("ants.csv"), table));
        AgentRecords agents = files.read(Setup.of(program, Overrides.NONE), Optional.empty())
                .agents()
                .get(ant);
        return IntStream.range(0, agents.size())
                .mapToObj(i -> agents.identity(i) + " at " + agents.position(i, 0) + "," + agents.position(i, 1) + ": "
                        + agents.value(i, 0, Type.Basic.INT).asLong() + " "
                        + agents.value(i, 1, Type.Basic.DOUBLE).asDouble())
                .toList();
    }
}
