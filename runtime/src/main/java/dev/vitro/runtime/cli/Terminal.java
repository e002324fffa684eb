package dev.vitro.runtime.cli;

import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/**
 * What a command has of the process that it runs in.
 *
 * @param out for results only; not buffered
 * @param interactive whether {@code err} is a terminal
 * @param ranks the job that the process is part of; the streams of all its ranks but the first lead nowhere
 */
public record Terminal(
        InputStream in,
        OutputStream out,
        PrintStream err,
        boolean interactive,
        Interrupt interrupt,
        Communicator ranks) {
    /** Of a process that is not one of several ranks. */
    public Terminal(InputStream in, OutputStream out, PrintStream err, boolean interactive, Interrupt interrupt) {
        this(in, out, err, interactive, interrupt, Communicator.ALONE);
    }

    /** Writes a result. */
    public void print(String text) {
        try {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw FileErrors.writing("standard output", e);
        }
    }
}
