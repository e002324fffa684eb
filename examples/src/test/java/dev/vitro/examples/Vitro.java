package dev.vitro.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The checkout's {@code vitro} command, started as a user would start it in a folder. */
record Vitro(Path folder, List<String> under, Path command) {
    static final Path EXAMPLES = Path.of("").toAbsolutePath();

    /** The device of the tests that any driver must pass. */
    static final String DEVICE = "--device=" + System.getProperty("vitro.device", "cpu");

    private static final int TIMEOUT_SECONDS = 300;

    record Result(int code, String out, String err) {}

    Vitro(Path folder) {
        this(folder, List.of(), EXAMPLES.resolveSibling("vitro"));
    }

    /** Another command in its place, such as an installed copy. */
    Vitro at(Path other) {
        return new Vitro(folder, under, other);
    }

    /** The command as the arguments of another, such as {@code env}. */
    Vitro under(String... prefix) {
        return new Vitro(folder, List.of(prefix), command);
    }

    /** With Oclgrind as the only driver, which writes each race and bad access that it finds to {@link #oclgrindLog}. */
    Vitro underOclgrind() {
        return under(
                "env",
                "OCL_ICD_VENDORS=" + System.getProperty("vitro.oclgrind", "/usr/lib/oclgrind/liboclgrind-rt-icd.so"),
                "VITRO_SELF_CHECK=off",
                "OCLGRIND_DATA_RACES=1",
                "OCLGRIND_GLOBAL_MEM_SIZE=1073741824",
                "OCLGRIND_LOG=" + oclgrindLog(),
                // It cannot interpret some of what the optimiser and the inliner make.
                "OCLGRIND_BUILD_OPTIONS=-cl-opt-disable -DINLINE=static");
    }

    Path oclgrindLog() {
        return folder.resolve("oclgrind.log");
    }

    /** Runs to the end, which must have this exit code and no stack trace. */
    Result expect(int code, String... words) throws IOException, InterruptedException {
        return await(code, start(words));
    }

    Process start(String... words) throws IOException {
        List<String> line = new ArrayList<>(under);
        line.add(command.toString());
        line.addAll(List.of(words));
        Process process = new ProcessBuilder(line)
                .directory(folder.toFile())
                .redirectOutput(folder.resolve("stdout.txt").toFile())
                .redirectError(folder.resolve("stderr.txt").toFile())
                .start();
        process.getOutputStream().close();
        return process;
    }

    Result await(int code, Process process) throws IOException, InterruptedException {
        try {
            assertThat(process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS))
                    .as("ends in time")
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        Result result = new Result(
                process.exitValue(),
                Files.readString(folder.resolve("stdout.txt")),
                Files.readString(folder.resolve("stderr.txt")));
        assertThat(result.code()).as(result.err()).isEqualTo(code);
        assertThat(result.err()).doesNotContain("\tat ");
        return result;
    }
}
