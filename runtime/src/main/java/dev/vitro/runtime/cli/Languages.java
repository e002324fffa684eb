package dev.vitro.runtime.cli;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** The languages, by the endings of their files. */
final class Languages {
    static final List<Language> ALL = List.of(new CaosLanguage(), new GammaLanguage());

    private Languages() {}

    static Optional<Language> of(String file) {
        return ALL.stream()
                .filter(language -> file.toLowerCase(Locale.ROOT).endsWith(language.ending()))
                .findFirst();
    }

    static String endings() {
        return ALL.stream().map(Language::ending).collect(Collectors.joining(" or "));
    }
}
