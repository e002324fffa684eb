package dev.vitro.runtime;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.UUID;

/** Where programs keep what they can make again. */
public final class UserCaches {
    /** Stands for a {@code POCL_CACHE_DIR} that this process has set, which Java's copy of the environment lacks. */
    public static final String POCL_PROPERTY = "vitro.poclCache";

    private UserCaches() {}

    /** Where PoCL keeps its kernels. */
    public static Path pocl() {
        return Path.of(System.getProperty(
                POCL_PROPERTY, System.getenv().getOrDefault("POCL_CACHE_DIR", folder() + "/pocl/kcache")));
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
