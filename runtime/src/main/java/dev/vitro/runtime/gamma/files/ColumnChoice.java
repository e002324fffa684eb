package dev.vitro.runtime.gamma.files;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * One of the columns in {@code road[from:name, 3]=FILE}.
 *
 * @param text a number from 1 or a header's cell, as it was typed
 * @param type absent if the cells are to tell
 */
record ColumnChoice(String text, Optional<Type> type) {
    /** Text between quotes, as in a program. */
    static final String QUOTED = "\"(?:[^\"\\\\]|\\\\[\"\\\\n])*+\"";

    /** What the cells of a column become. */
    enum Type {
        NAME,
        NUMBER,
        ANY;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** From what stands between the brackets. */
    static List<ColumnChoice> parse(String list) {
        Matcher choice = Pattern.compile(
                        "\\G\\s*+(" + QUOTED + "|(?!0+\\s*[:,])[^\",:]+?)\\s*+(?::\\s*+(name|number|any)\\s*+)?,")
                .matcher(list + ",");
        List<ColumnChoice> choices = new ArrayList<>();
        do {
            if (!choice.find()) {
                throw VitroException.refused(Diagnostic.error("--infile cannot take the columns `[" + list + "]`")
                        .withHelp("give each by its header or its number from 1, and any type as :name, :number or"
                                + " :any; a header with `,` or `:` goes between `\"` marks"));
            }
            choices.add(new ColumnChoice(
                    choice.group(1),
                    Optional.ofNullable(choice.group(2)).map(type -> Type.valueOf(type.toUpperCase(Locale.ROOT)))));
        } while (choice.end() <= list.length());
        return choices;
    }

    /** The first so many columns. */
    static List<ColumnChoice> first(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(number -> new ColumnChoice(Integer.toString(number), Optional.empty()))
                .toList();
    }

    /** Absent if the column is chosen by its number. */
    Optional<String> header() {
        return text.matches("\\d{1,9}")
                ? Optional.empty()
                : Optional.of(
                        text.startsWith("\"") ? Constant.Name.unquote(text).text() : text);
    }

    /** From 0, given the cells of the header. */
    int position(List<String> header) {
        return header().map(header::indexOf).orElseGet(() -> Integer.parseInt(text) - 1);
    }

    @Override
    public String toString() {
        return text + type.map(given -> ":" + given).orElse("");
    }
}
