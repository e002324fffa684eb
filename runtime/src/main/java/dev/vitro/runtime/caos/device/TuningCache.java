package dev.vitro.runtime.caos.device;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A few measured numbers in the user's cache folder. They only save measuring again, so no failure here matters.
 *
 * @param file named on demand, as most runs never look
 */
record TuningCache(Supplier<Path> file) {
    /** Absent unless the file is whole, with so many positive numbers. */
    Optional<double[]> read(int count) {
        try {
            String text = Files.readString(file.get());
            double[] numbers = Arrays.stream(text.split(" "))
                    .mapToDouble(Double::parseDouble)
                    .toArray();
            return Optional.of(numbers)
                    .filter(all -> text.endsWith("\n")
                            && all.length == count
                            && Arrays.stream(all).allMatch(number -> number > 0 && Double.isFinite(number)));
        } catch (IOException | NumberFormatException missingOrDamaged) {
            return Optional.empty();
        }
    }

    void write(double... numbers) {
        Path path = file.get();
        try {
            Files.createDirectories(path.getParent());
            Files.writeString(
                    path, Arrays.stream(numbers).mapToObj(Double::toString).collect(Collectors.joining(" ", "", "\n")));
        } catch (IOException unwritable) {
            // The next long run measures again.
        }
    }
}
