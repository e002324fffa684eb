package dev.vitro.runtime.api;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.runtime.gamma.files.Heading;
import dev.vitro.runtime.gamma.files.Infile;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The part of {@link Settings} that only a Gamma program has. */
final class GammaSettings {
    final List<String> only = new ArrayList<>();
    Optional<Boolean> header = Optional.empty();
    Optional<Integer> headerRows = Optional.empty();
    Optional<Long> maxReactions = Optional.empty();
    Optional<Path> trace = Optional.empty();
    InputStream standardInput = System.in;
    OutputStream standardOutput = System.out;

    GammaSettings copy() {
        GammaSettings copy = new GammaSettings();
        copy.only.addAll(only);
        copy.header = header;
        copy.headerRows = headerRows;
        copy.maxReactions = maxReactions;
        copy.trace = trace;
        copy.standardInput = standardInput;
        copy.standardOutput = standardOutput;
        return copy;
    }

    boolean isDefault() {
        return affectingResults().isEmpty() && trace.isEmpty();
    }

    /** The values of each option that was given, and that changes results. */
    Map<String, List<?>> affectingResults() {
        Map<String, List<?>> options = new LinkedHashMap<>();
        header.ifPresent(present -> options.put(present ? "--header" : "--no-header", List.of(true)));
        headerRows.ifPresent(count -> options.put("--header-rows", List.of(count)));
        maxReactions.ifPresent(total -> options.put("--max-reactions", List.of(total)));
        if (!only.isEmpty()) {
            options.put("--only", only);
        }
        return options;
    }

    Heading heading() {
        if (header.isEmpty() && headerRows.isEmpty()) {
            return new Heading.Judged();
        }
        return header.orElse(false) ? new Heading.Header() : new Heading.Rows(headerRows.orElse(0));
    }

    /** Those that the result keeps; with none, it keeps all. */
    List<Constant> relations() {
        return only.stream().map(Infile::relation).distinct().toList();
    }

    long mostReactions() {
        return maxReactions.orElse(Long.MAX_VALUE);
    }
}
