package dev.vitro.runtime;

import java.nio.file.Path;

/** Where programs keep what they can make again. */
public final class UserCaches {
    private UserCaches() {}

    public static Path folder() {
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        return Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", home + "/.cache"));
    }
}
