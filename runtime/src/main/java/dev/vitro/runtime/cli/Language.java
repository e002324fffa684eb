package dev.vitro.runtime.cli;

import dev.vitro.runtime.api.Model;
import dev.vitro.runtime.api.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A language's options on the command line. */
sealed interface Language permits CaosLanguage, GammaLanguage {
    static List<Language> all() {
        return List.of(new CaosLanguage(), new GammaLanguage());
    }

    /** By the ending of a program's file. */
    static Optional<Language> of(String file) {
        return all().stream()
                .filter(language -> file.toLowerCase(Locale.ROOT).endsWith(language.ending()))
                .findFirst();
    }

    /** In lower case and with the dot. */
    String ending();

    /** Its own options of {@code run}, beside the common ones. */
    List<Option<?>> options();

    /** Those of its options that {@code check} takes too. */
    List<Option<?>> checkOptions();

    /** Checks a program, or throws a {@code VitroException} with its errors. */
    Model compile(Path file, Arguments arguments);

    /** Passes its options on, apart from {@code --out}. */
    void configure(Settings settings, Arguments arguments);
}
