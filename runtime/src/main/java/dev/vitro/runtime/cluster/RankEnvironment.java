package dev.vitro.runtime.cluster;

import static dev.vitro.runtime.opencl.NativeEnvironment.call;
import static dev.vitro.runtime.opencl.NativeEnvironment.setDefault;

import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import dev.vitro.runtime.opencl.UserCaches;

/** What native libraries must find when they are loaded into a rank. */
final class RankEnvironment {
    private static final int STANDARD_ERROR = 2;
    private static final int WRITE_ONLY = 1;
    private static final int SIGWINCH = 28;

    private RankEnvironment() {}

    static void prepare(int rank) {
        protectSignals();
        if (!Platform.isWindows()) {
            silenceSignalWarning();
        }
        // Open MPI would try out a lock file beside every file that it opens, which a killed job leaves there.
        setDefault("OMPI_MCA_sharedfp", "^lockedfile");
        if (rank > 0) {
            // Ranks would race for one kernel cache.
            UserCaches.separatePocl("rank-" + rank);
        }
    }

    /** Keeps the interconnects' libraries off the signals that the JVM uses, and off standard output. */
    static void protectSignals() {
        setDefault("UCX_ERROR_SIGNALS", "");
        setDefault("UCX_DEBUG_SIGNO", "0");
        setDefault("UCX_LOG_LEVEL", "error");
        setDefault("HFI_NO_BACKTRACE", "1");
        setDefault("IPATH_NO_BACKTRACE", "1");
    }

    /**
     * MPICH calls {@code signal}, which Java's signal-chaining library answers once with a warning that it is deprecated.
     * This triggers that warning while standard error leads nowhere, so that MPI's own messages need not be hidden.
     */
    private static void silenceSignalWarning() {
        int saved = call("dup", STANDARD_ERROR);
        int nowhere = call("open", "/dev/null", WRITE_ONLY);
        call("dup2", nowhere, STANDARD_ERROR);
        call("signal", SIGWINCH, Pointer.NULL);
        call("dup2", saved, STANDARD_ERROR);
        call("close", nowhere);
        call("close", saved);
    }
}
