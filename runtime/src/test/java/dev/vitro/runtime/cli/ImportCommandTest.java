package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportCommandTest {
    @TempDir
    private Path folder;

    @Test
    void aGliderStopsTheRunWhenItReachesTheEdge() throws IOException {
        Files.writeString(folder.resolve("p.caos"), imported("B3/S23"));
        Files.writeString(folder.resolve("g.rle"), "x = 3, y = 3\nbo$2bo$3o!");
        String run = "run @/p.caos --infile=@/g.rle --width=9 --height=9 --every=8 --device=reference --out=@/out";
        CommandLines.expect(ExitCode.DONE, run + " --timesteps=9", folder);
        assertThat(CommandLines.expect(ExitCode.STOPPED, run, folder).err()).contains("has reached the edge");
        assertThat(folder.resolve("out/population.csv")).hasContent("timestep,cells\n0,5\n8,5\n9,5");
        assertThat(folder.resolve("out/final/state.npy")).exists();
    }

    @Test
    void aRuleStringIsNotTakenForAPath() {
        assertThat(imported("23//3")).startsWith("// Golly's rule 23//3\n").contains("dying2");
    }

    @Test
    void aNamedRuleIsFoundInTheFolderThatIsGiven() throws IOException {
        Files.writeString(
                folder.resolve("Mine.rule"),
                "@RULE Mine\n@TABLE\nn_states:2\nneighborhood:oneDimensional\nsymmetries:reflect\n0101\n");
        assertThat(CommandLines.expect(ExitCode.REFUSED, "import Mine", folder).err())
                .contains("--rules");
        assertThat(imported("Mine:T8,1 --rules=@")).contains("X:8:left<.>right:cyclic");
    }

    private String imported(String words) {
        return CommandLines.expect(ExitCode.DONE, "import " + words, folder).out();
    }
}
