package dev.vitro.runtime.opencl;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.List;

/** The cores that a CPU driver may use. PoCL reads neither affinity nor a CPU quota, and would start a thread for every core. */
public final class GrantedCores {
    /** PoCL's setting before version 4, and since. */
    private static final List<String> THREAD_COUNTS = List.of("POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT");

    private static volatile int share = Integer.MAX_VALUE;

    private GrantedCores() {}

    /** The cores that this process may be scheduled on. */
    public static BitSet affinity() {
        String label = "Cpus_allowed_list:";
        BitSet cores = new BitSet();
        read("/proc/self/status")
                .lines()
                .filter(line -> line.startsWith(label))
                .forEach(line -> cores.or(parse(line.substring(label.length()))));
        if (cores.isEmpty()) {
            cores.set(0, granted());
        }
        return cores;
    }

    /**
     * Leaves this process its part of what the ranks of a machine were granted. It must come before the drivers are loaded.
     *
     * @param together how many cores the ranks' affinities cover
     */
    public static void shareAmong(int ranks, int together) {
        share = share(granted(), affinity().cardinality(), ranks, together);
    }

    /** A grant below the process's affinity is a quota or a Slurm allocation, which the ranks have in common. */
    static int share(int granted, int affinity, int ranks, int together) {
        return Math.max(1, Math.min(granted, (granted < affinity ? granted : together) / ranks));
    }

    /** Tells PoCL how many threads to start, unless the user has, and returns the most cores that a CPU device may count. */
    static int limitDrivers(List<String> failures) {
        if (System.getenv(THREAD_COUNTS.get(0)) != null || System.getenv(THREAD_COUNTS.get(1)) != null) {
            return Integer.MAX_VALUE;
        }
        int cores = Math.min(share, granted());
        // Loading JNA slows the start, and PoCL does see a container's cpuset.
        String visible = read("/sys/fs/cgroup/cpuset.cpus.effective");
        if (cores < granted()
                || cores
                        < parse(visible.isBlank() ? read("/sys/devices/system/cpu/online") : visible)
                                .cardinality()) {
            try {
                THREAD_COUNTS.forEach(name -> NativeEnvironment.set(name, Integer.toString(cores)));
            } catch (LinkageError e) {
                failures.add("the CPU driver could not be held to " + cores + " threads: " + e.getMessage());
            }
        }
        return cores;
    }

    /** Java counts affinity and a container's quota. Slurm may allocate cores without enforcing either. */
    private static int granted() {
        int cores = Runtime.getRuntime().availableProcessors();
        String allocated = System.getenv("SLURM_CPUS_ON_NODE");
        return allocated != null && allocated.matches("[1-9]\\d{0,8}")
                ? Math.min(cores, Integer.parseInt(allocated))
                : cores;
    }

    /** Reads one of Linux's lists, such as {@code 0-3,8}. */
    static BitSet parse(String list) {
        BitSet cores = new BitSet();
        for (String range : list.isBlank() ? new String[0] : list.strip().split(",")) {
            String[] ends = range.split("-");
            cores.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
        }
        return cores;
    }

    /** Empty on a system that has no such file. */
    private static String read(String file) {
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException missing) {
            return "";
        }
    }
}
