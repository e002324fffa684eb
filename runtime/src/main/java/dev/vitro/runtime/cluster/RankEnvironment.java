package dev.vitro.runtime.cluster;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import dev.vitro.runtime.UserCaches;

/** Variables that native libraries must find when they are loaded into a rank. The user's own values stand. */
final class RankEnvironment {
    /** Linux's {@code _SC_NPROCESSORS_ONLN}. */
    private static final int PROCESSORS_ONLINE = 84;

    private static final int STANDARD_ERROR = 2;
    private static final int WRITE_ONLY = 1;
    private static final int SIGWINCH = 28;

    private RankEnvironment() {}

    /** Keeps the interconnects' libraries off the signals that the JVM uses, and off standard output. */
    static void protectSignals() {
        set("UCX_ERROR_SIGNALS", "", false);
        set("UCX_DEBUG_SIGNO", "0", false);
        set("UCX_LOG_LEVEL", "error", false);
        set("HFI_NO_BACKTRACE", "1", false);
        set("IPATH_NO_BACKTRACE", "1", false);
    }

    /** PoCL would start a thread for each core in every rank, and its ranks would race for one kernel cache. */
    static void shareMachine(Launcher launcher) {
        int usable = Runtime.getRuntime().availableProcessors();
        long cores = Platform.isLinux() ? call("sysconf", PROCESSORS_ONLINE) : usable;
        if (System.getenv("POCL_MAX_PTHREAD_COUNT") == null && System.getenv("POCL_CPU_MAX_CU_COUNT") == null) {
            String threads = Long.toString(Math.max(1, Math.min(usable, cores / launcher.localSize())));
            set("POCL_MAX_PTHREAD_COUNT", threads, true);
            set("POCL_CPU_MAX_CU_COUNT", threads, true);
        }

        // Open MPI would try out a lock file beside every file that it opens, which a killed job leaves there.
        set("OMPI_MCA_sharedfp", "^lockedfile", false);
        if (launcher.rank() > 0) {
            String cache = System.getenv().getOrDefault("POCL_CACHE_DIR", UserCaches.folder() + "/pocl") + "/rank-"
                    + launcher.rank();
            set("POCL_CACHE_DIR", cache, true);
            System.setProperty(UserCaches.POCL_PROPERTY, cache);
        }
    }

    /**
     * MPICH calls {@code signal}, which Java's signal-chaining library answers once with a warning that it is deprecated.
     * This draws that warning out while standard error leads nowhere, so that MPI's own messages need not be hidden.
     */
    static void spendSignalWarning() {
        int saved = call("dup", STANDARD_ERROR);
        int nowhere = call("open", "/dev/null", WRITE_ONLY);
        call("dup2", nowhere, STANDARD_ERROR);
        call("signal", SIGWINCH, Pointer.NULL);
        call("dup2", saved, STANDARD_ERROR);
        call("close", nowhere);
        call("close", saved);
    }

    private static void set(String name, String value, boolean replace) {
        call("setenv", name, value, replace ? 1 : 0);
    }

    private static int call(String function, Object... arguments) {
        return NativeLibrary.getProcess().getFunction(function).invokeInt(arguments);
    }
}
