package dev.vitro.runtime.selfcheck;

import dev.vitro.runtime.Placement.Technique;
import dev.vitro.runtime.opencl.Device;
import dev.vitro.runtime.opencl.UserCaches;
import java.io.File;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What the self-check found for one technique on one device, driver version and version of Vitro. Processes that start
 * together need no lock: each checks for itself, and a failure outweighs a pass.
 */
final class VerdictCache {
    /** Its name holds Vitro's version, and its folder tells installations apart. */
    private static final String JAR = URLDecoder.decode(
            VerdictCache.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .getPath(),
            StandardCharsets.UTF_8);

    private final Path passed;
    private final Path failed;

    VerdictCache(Device device, Technique technique) {
        String key = String.join(
                "\n", device.identity(), JAR, technique.name(), device.info().hasDouble() ? "double" : "");
        passed = UserCaches.entry("checks", key);
        failed = Path.of(passed + ".failed");
    }

    boolean hasPassed() {
        return Files.exists(passed);
    }

    /** A fault from before Vitro was last built may have been Vitro's own, and does not count. */
    Optional<String> fault() {
        try {
            return failed.toFile().lastModified() > new File(JAR).lastModified()
                    ? Optional.of(Files.readString(failed))
                    : Optional.empty();
        } catch (IOException unreadable) {
            return Optional.of("see " + failed);
        }
    }

    void remember(Optional<String> fault) {
        try {
            Files.createDirectories(passed.getParent());
            Files.writeString(fault.isPresent() ? failed : passed, fault.orElse(""));
        } catch (IOException unwritable) {
            // The next process checks again.
        }
    }

    void clear() {
        passed.toFile().delete();
        failed.toFile().delete();
    }
}
