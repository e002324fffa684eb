package dev.vitro.runtime.format.gis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** The programs of Debian's {@code gdal-bin} package, which {@code make test} installs. */
public final class Gdal {
    private Gdal() {}

    /** What a command prints, whose words are separated by spaces. It must succeed. */
    public static String run(Path folder, String command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command.split(" "))
                .directory(folder.toFile())
                .redirectErrorStream(true);
        builder.environment().put("GDAL_PAM_ENABLED", "NO");
        Process process = builder.start();
        String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(said).isZero();
        return said;
    }
}
