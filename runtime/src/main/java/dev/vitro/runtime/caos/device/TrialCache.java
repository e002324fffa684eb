package dev.vitro.runtime.caos.device;

import dev.vitro.kernels.DeviceInfo;
import dev.vitro.runtime.UserCaches;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalInt;
import java.util.UUID;

/** Keeps a trial's winner in the user's cache folder. The cache only saves a trial, so no failure of it matters. */
record TrialCache(Path folder, DeviceInfo device, String source) implements Trial.Memory {
    static TrialCache of(DeviceInfo device, String source) {
        return new TrialCache(UserCaches.folder().resolve("vitro").resolve("trials"), device, source);
    }

    @Override
    public OptionalInt recall() {
        try {
            return OptionalInt.of(Integer.parseInt(Files.readString(file())));
        } catch (IOException | NumberFormatException missingOrDamaged) {
            return OptionalInt.empty();
        }
    }

    @Override
    public void remember(int steps) {
        try {
            Files.createDirectories(folder);
            Files.writeString(file(), Integer.toString(steps));
        } catch (IOException unwritable) {
            // The next long run makes the trial again.
        }
    }

    private Path file() {
        return folder.resolve(UUID.nameUUIDFromBytes((device + source).getBytes(StandardCharsets.UTF_8))
                .toString());
    }
}
