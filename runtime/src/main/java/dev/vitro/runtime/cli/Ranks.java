package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.cluster.Launcher;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Makes one command of the processes that an MPI launcher has started. */
final class Ranks {
    /** A launcher kills every rank once one has failed, so the others wait for a machine's first rank to print. */
    private static final int SECONDS_FOR_MESSAGE = 3;

    private Ranks() {}

    /** Only {@code run} is shared among the ranks; rank 0 carries out any other command alone. */
    static ExitCode execute(Launcher launcher, List<String> words, Terminal terminal) {
        if (words.isEmpty() || !words.get(0).equals("run")) {
            return launcher.rank() == 0 ? Main.execute(words, terminal) : ExitCode.DONE;
        }
        Communicator ranks;
        try {
            ranks = launcher.join();
        } catch (VitroException e) {
            if (launcher.localRank() == 0) {
                terminal.err().println(e.getMessage());
            } else {
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(SECONDS_FOR_MESSAGE));
            }
            return ExitCode.REFUSED;
        }
        try {
            ExitCode code = Main.execute(words, terminalOf(ranks, terminal));
            ranks.leave();
            return code;
        } catch (RuntimeException | Error defect) {
            defect.printStackTrace(terminal.err());
            ranks.abort();
            throw defect;
        }
    }

    private static Terminal terminalOf(Communicator ranks, Terminal own) {
        OutputStream nowhere = OutputStream.nullOutputStream();
        return ranks.isFirst()
                ? new Terminal(own.in(), own.out(), own.err(), own.interactive(), own.interrupt(), ranks)
                : new Terminal(
                        InputStream.nullInputStream(),
                        nowhere,
                        new PrintStream(nowhere),
                        false,
                        own.interrupt(),
                        ranks);
    }
}
