package dev.vitro.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code make dist} and {@code make install}, used away from the checkout and in folders with spaces. */
class PackageTest {
    private static final String CHECKOUT = Vitro.EXAMPLES.getParent().toString();

    @TempDir
    private Path folder;

    private Vitro make;

    @BeforeEach
    void findMake() {
        make = new Vitro(folder).at(Path.of("make"));
    }

    @Test
    void theArchiveRunsFromAnywhereServesAsALibraryAndHoldsItsLicences() throws Exception {
        String name = new Vitro(folder).expect(0, "--version").out().strip().replace(' ', '-');
        make.expect(0, "-C", CHECKOUT, "dist");
        Path home = Files.createDirectory(folder.resolve("my tools"));
        make.at(Path.of("tar"))
                .expect(
                        0,
                        "-xzf",
                        CHECKOUT + "/target/" + name + ".tar.gz",
                        "-C",
                        home.toString(),
                        "--strip-components=1");

        Vitro unpacked =
                make.at(home.resolve("bin/vitro")).under("env", "XDG_CACHE_HOME=" + folder.resolve("my cache"));
        assertThat(primesBy(unpacked, home)).isEqualTo("2 3 5 7");
        assertThat(unpacked.under(
                                "env",
                                "XDG_CACHE_HOME=" + folder.resolve("my cache"),
                                "VITRO_JAVA_OPTIONS=-Xshare:on -Xlog:class+load")
                        .expect(0, "--help")
                        .out())
                .contains("dev.vitro.runtime.cli.Main source: shared objects file", "  view ");
        assertThat(home.resolve("bin/vitro.cmd")).isRegularFile();

        Vitro java = new Vitro(home.resolve("examples/java-api"))
                .at(Path.of(System.getProperty("java.home"), "bin", "java"));
        assertThat(java.expect(0, "-Xss16m", "-cp", home + "/lib/*", "src/main/java/example/Tour.java")
                        .out())
                .contains("step 12: 5 alive", "[2, 3, 5, 7,");

        String page = Files.readString(home.resolve("docs/licences.md"));
        List<String> linked = Pattern.compile("(?<=\\.\\./licences/)[^)]+")
                .matcher(page)
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
        assertThat(namesUnder(home.resolve("licences"))).containsExactlyInAnyOrderElementsOf(linked);
        assertThat(namesUnder(home.resolve("lib")))
                .filteredOn(file -> file.endsWith(".jar") && !file.startsWith("vitro-"))
                .isNotEmpty()
                .allSatisfy(jar -> assertThat(page).contains("`" + jar.replaceFirst("-\\d.*", "") + "`"));
    }

    @Test
    void anInstallationIsReplacedWholeAndRunsWithNoCache() throws Exception {
        Path prefix = folder.resolve("my prefix");
        make.expect(0, "-C", CHECKOUT, "install", "PREFIX=" + prefix);
        Path leftover = Files.createFile(prefix.resolve("lib/vitro/lib/earlier.jar"));
        make.expect(0, "-C", CHECKOUT, "install", "PREFIX=" + prefix);

        assertThat(leftover).doesNotExist();
        assertThat(prefix.resolve("share/bash-completion/completions/vitro")).isNotEmptyFile();
        Vitro installed =
                make.at(prefix.resolve("bin/vitro")).under("env", "XDG_CACHE_HOME=/dev/null/cache", "TMPDIR=" + folder);
        assertThat(primesBy(installed, prefix.resolve("lib/vitro"))).isEqualTo("2 3 5 7");
    }

    @Test
    void anotherProgramOfTheSameNameIsNotReplaced() throws Exception {
        Path other =
                Files.writeString(Files.createDirectory(folder.resolve("bin")).resolve("vitro"), "mine");

        assertThat(make.expect(2, "-C", CHECKOUT, "install", "PREFIX=" + folder).err())
                .contains("did not put there");
        assertThat(other).hasContent("mine");
    }

    private static String primesBy(Vitro vitro, Path home) throws Exception {
        return vitro.expect(0, "run", home + "/examples/gamma/primes.gamma", "--n=10", "--device=reference")
                .out()
                .strip()
                .replace('\n', ' ');
    }

    private static List<String> namesUnder(Path tree) throws IOException {
        try (Stream<Path> files = Files.walk(tree)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> file.getFileName().toString())
                    .toList();
        }
    }
}
