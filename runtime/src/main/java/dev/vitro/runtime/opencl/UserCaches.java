package dev.vitro.runtime.opencl;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.UUID;

/** Where programs keep what they can make again. */
public final class UserCaches {
    /** Kept here, as Java's copy of the environment does not follow changes. Null if it is not set. */
    private static volatile String pocl = System.getenv("POCL_CACHE_DIR");

    private UserCaches() {}

    /** Where PoCL keeps its kernels. */
    public static Path pocl() {
        return pocl == null ? folder().resolve("pocl/kcache") : Path.of(pocl);
    }

    /** Moves PoCL's cache into a folder of its own. It must come before the drivers are loaded. */
    public static void separatePocl(String name) {
        pocl = (pocl == null ? folder() + "/pocl" : pocl) + "/" + name;
        NativeEnvironment.set("POCL_CACHE_DIR", pocl);
    }

    /** The file for a key, in one of Vitro's own caches. */
    public static Path entry(String cache, String key) {
        String name =
                UUID.nameUUIDFromBytes(key.getBytes(StandardCharsets.UTF_8)).toString();
        return folder().resolve("vitro").resolve(cache).resolve(name);
    }

    public static Path folder() {
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        return Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", home + "/.cache"));
    }
}
