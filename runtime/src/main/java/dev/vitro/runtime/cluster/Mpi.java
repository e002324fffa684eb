package dev.vitro.runtime.cluster;

import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The MPI functions that Vitro calls, in either of the two binary interfaces. Open MPI's handles are the addresses of
 * symbols, and MPICH's are 32-bit numbers. Both travel here as a {@code long}, which on a little-endian 64-bit machine
 * takes the same register or stack slot.
 */
final class Mpi {
    private static final String OPEN_MPI_WORLD = "ompi_mpi_comm_world";
    private static final int THREAD_FUNNELED = 1;
    private static final int LONGEST_TEXT = 8192;
    private static final int MOST_CORES = 8192;

    final long world;
    final long self;
    final long bytes;
    final long longs;
    final long noInfo;
    final long ignoreStatus;
    final int anySource;
    final boolean isOpenMpi;
    private final NativeLibrary library;

    /** Initialises the library. */
    Mpi(NativeLibrary library) {
        this.library = library;
        isOpenMpi = has(library, OPEN_MPI_WORLD);
        world = handle(OPEN_MPI_WORLD, 0x44000000);
        self = handle("ompi_mpi_comm_self", 0x44000001);
        bytes = handle("ompi_mpi_byte", 0x4c00010d);
        longs = handle("ompi_mpi_int64_t", 0x4c00083a);
        noInfo = handle("ompi_mpi_info_null", 0x1c000000);
        ignoreStatus = isOpenMpi ? 0 : 1;
        anySource = isOpenMpi ? -1 : -2;
        Native.register(Mpi.class, library);
        check(mpiInitThread(0, 0, THREAD_FUNNELED, new int[1]));
        check(mpiCommSetErrhandler(world, handle("ompi_mpi_errors_return", 0x54000001)));
    }

    /**
     * The first of these that loads. A job's library must be global, as its plug-ins look its symbols up.
     *
     * @param reasons hears why each one before it was passed over
     */
    static Optional<NativeLibrary> find(List<String> names, boolean global, Consumer<String> reasons) {
        int lazy = 1;
        int scope = !global ? 0 : Platform.isMac() ? 0x8 : 0x100;
        FunctionMapper cName = (unused, method) -> "MPI_" + method.getName().charAt(3)
                + method.getName().substring(4).replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
        for (String name : names) {
            try {
                NativeLibrary library = NativeLibrary.getInstance(
                        name,
                        Map.of(
                                Library.OPTION_OPEN_FLAGS,
                                lazy | scope,
                                Library.OPTION_FUNCTION_MAPPER,
                                cName,
                                Library.OPTION_STRING_ENCODING,
                                "UTF-8"));
                if (has(library, "MPI_Iallreduce")) {
                    return Optional.of(library);
                }
                reasons.accept(name + ": not an MPI 3 library");
            } catch (UnsatisfiedLinkError missing) {
                // JNA's second line is the system loader's.
                reasons.accept(missing.getMessage().lines().skip(1).findFirst().orElse(missing.getMessage()));
            }
        }
        return Optional.empty();
    }

    static String version(NativeLibrary library) {
        try (Memory text = new Memory(LONGEST_TEXT)) {
            library.getFunction("MPI_Get_library_version").invokeInt(new Object[] {text, new int[1]});
            return text.getString(0).split("[,\n]")[0].replaceAll("\\s+(Version:\\s*)?", " ");
        }
    }

    /** Where what remains of a direct buffer starts. */
    static long address(ByteBuffer buffer) {
        return Pointer.nativeValue(Native.getDirectBufferPointer(buffer)) + buffer.position();
    }

    String name() {
        return version(library);
    }

    int rank(long comm) {
        int[] rank = new int[1];
        check(mpiCommRank(comm, rank));
        return rank[0];
    }

    int size(long comm) {
        int[] size = new int[1];
        check(mpiCommSize(comm, size));
        return size[0];
    }

    /** Collective: a communicator of the ranks that share this one's memory. */
    long machine() {
        long[] comm = new long[1];
        check(mpiCommSplitType(world, isOpenMpi ? 0 : 1, 0, noInfo, comm));
        return comm[0];
    }

    /** Collective: the union of the ranks' sets of cores. */
    BitSet union(long comm, BitSet own) {
        long[] all = new long[MOST_CORES / Long.SIZE];
        long or = handle("ompi_mpi_op_bor", 0x58000008);
        check(mpiAllreduce(Arrays.copyOf(own.toLongArray(), all.length), all, all.length, longs, or, comm));
        return BitSet.valueOf(all);
    }

    long operation(Communicator.Reduction reduction) {
        return switch (reduction) {
            case MAX -> handle("ompi_mpi_op_max", 0x58000001);
            case MIN -> handle("ompi_mpi_op_min", 0x58000002);
            case SUM -> handle("ompi_mpi_op_sum", 0x58000003);
        };
    }

    static void check(int result) {
        if (result != 0) {
            throw VitroException.failed(Diagnostic.error("MPI failed: " + explain(result)));
        }
    }

    /** The last line of the library's explanation, which is the most specific. */
    static String explain(int result) {
        byte[] text = new byte[LONGEST_TEXT];
        int[] length = new int[1];
        mpiErrorString(result, text, length);
        String lines = new String(text, 0, length[0], StandardCharsets.UTF_8).strip();
        return lines.substring(lines.lastIndexOf('\n') + 1).replaceFirst("^\\w+(\\(\\d+\\)\\.*)?: ", "");
    }

    private long handle(String inOpenMpi, int inMpich) {
        return isOpenMpi ? Pointer.nativeValue(library.getGlobalVariableAddress(inOpenMpi)) : inMpich;
    }

    private static boolean has(NativeLibrary library, String symbol) {
        try {
            return library.getGlobalVariableAddress(symbol) != null;
        } catch (UnsatisfiedLinkError missing) {
            return false;
        }
    }

    private static native int mpiInitThread(long argc, long argv, int required, int[] provided);

    private static native int mpiCommSetErrhandler(long comm, long handler);

    private static native int mpiCommRank(long comm, int[] rank);

    private static native int mpiCommSize(long comm, int[] size);

    private static native int mpiCommSplitType(long comm, int type, int key, long info, long[] part);

    private static native int mpiAllreduce(long[] own, long[] all, int count, long type, long op, long comm);

    private static native int mpiErrorString(int code, byte[] text, int[] length);

    static native int mpiFinalize();

    static native int mpiAbort(long comm, int code);

    static native int mpiIsend(long buffer, int count, long type, int to, int tag, long comm, long[] request);

    static native int mpiIrecv(long buffer, int count, long type, int from, int tag, long comm, long[] request);

    static native int mpiRecv(long buffer, int count, long type, int from, int tag, long comm, long status);

    static native int mpiIprobe(int from, int tag, long comm, int[] found, long status);

    static native int mpiTest(long[] request, int[] done, long status);

    static native int mpiIbcast(long buffer, int count, long type, int root, long comm, long[] request);

    static native int mpiIallreduce(long own, long all, int count, long type, long op, long comm, long[] request);

    static native int mpiIalltoall(
            long out, int outCount, long outType, long in, int inCount, long inType, long comm, long[] request);

    static native int mpiFileOpen(long comm, String name, int mode, long info, long[] file);

    static native int mpiFileReadAt(long file, long position, long buffer, int count, long type, long[] status);

    static native int mpiFileWriteAt(long file, long position, long buffer, int count, long type, long[] status);

    static native int mpiGetCount(long[] status, long type, int[] count);

    static native int mpiFileSync(long file);

    static native int mpiFileClose(long[] file);
}
