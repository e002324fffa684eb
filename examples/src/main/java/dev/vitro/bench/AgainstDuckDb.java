package dev.vitro.bench;

import static dev.vitro.bench.Workbench.command;
import static dev.vitro.bench.Workbench.figure;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Gamma program beside the same query in DuckDB, which has all the cores and is timed inside this process. Both make
 * their own input. A statement after the comment {@code -- N times} is repeated.
 */
record AgainstDuckDb(String name, int size) implements Contest {
    static final List<String> COLUMNS = List.of("program", "n", "Vitro, s", "DuckDB, s", "lead");

    private static final String VERSION = "1.5.6.0";
    private static final Pattern REPEATED = Pattern.compile("-- (\\d+) times");
    private static final int IDLE_SIZE = 10;
    private static final int TRIES = 3;

    @Override
    public List<String> run(Workbench bench) {
        IntFunction<List<String>> vitro = n -> bench.vitro("gamma/" + name + ".gamma", "--n=" + n, "--only=answer");
        String ours = bench.output(vitro.apply(size));
        double theirs = Double.POSITIVE_INFINITY;
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {jar(bench).toUri().toURL()})) {
            Driver driver = ServiceLoader.load(Driver.class, loader).findFirst().orElseThrow();
            String script =
                    Files.readString(bench.program("gamma/" + name + ".sql")).replace("$n", "" + size);
            for (int attempt = 0; attempt < TRIES; attempt++) {
                try (Connection database = driver.connect("jdbc:duckdb:", new Properties())) {
                    long started = System.nanoTime();
                    long answer = answer(database, script);
                    theirs = Math.min(theirs, (System.nanoTime() - started) / 1e9);
                    Workbench.require(ours.equals("answer[" + answer + "]"), "the answers differ");
                }
            }
        } catch (IOException | SQLException e) {
            throw new Workbench.Failure("DuckDB failed: " + e.getMessage());
        }
        double seconds = bench.seconds(new Workbench.Job(vitro.apply(IDLE_SIZE), vitro.apply(size)))[0];
        return List.of(name, "" + size, figure(seconds), figure(theirs), figure(theirs / seconds) + "×");
    }

    /** Fetched from Maven Central on first use. */
    private static Path jar(Workbench bench) {
        Path jar = bench.file("duckdb_jdbc-" + VERSION + ".jar");
        if (!Files.exists(jar)) {
            bench.output(command(
                    "mvn",
                    "-q",
                    "-B",
                    "dependency:copy",
                    "-Dartifact=org.duckdb:duckdb_jdbc:" + VERSION,
                    "-DoutputDirectory=" + jar.getParent()));
        }
        return jar;
    }

    private static long answer(Connection database, String script) throws SQLException {
        try (Statement statement = database.createStatement()) {
            for (String part : script.split(";")) {
                Matcher repeated = REPEATED.matcher(part);
                for (int left = repeated.find() ? Integer.parseInt(repeated.group(1)) : 1; left > 0; left--) {
                    statement.execute(part);
                }
            }
            ResultSet rows = statement.getResultSet();
            rows.next();
            return rows.getLong(1);
        }
    }
}
