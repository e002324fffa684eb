package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.syntax.Word;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the functions that an OpenCL file defines, without running its preprocessor. */
final class LinkedFile {
    /** A comment, a directive or a string, which is skipped; or else, in group 1, a word or a mark. */
    private static final Pattern TOKEN = Pattern.compile(
            "/\\*(?s:.*?)(?:\\*/|\\z)|(?://|#)(?:[^\\n\\\\]++|\\\\\\r?\\n?)*+|\"(?:[^\"\\n\\\\]++|\\\\.)*+\"?|'\\\\?.'|(\\w+|\\S)");

    private static final Set<String> QUALIFIERS =
            Set.of("static", "inline", "__inline", "extern", "const", "private", "__private");

    /** The types are the result's and then the arguments'. */
    record Definition(String name, List<String> types, Span span) {
        String signature() {
            return types.get(0) + " " + name + "(" + String.join(", ", types.subList(1, types.size())) + ")";
        }
    }

    private LinkedFile() {}

    /** The file with {@code float} for every {@code double}, in its types, its literals and OpenCL's constants. */
    static Source inSinglePrecision(Source file) {
        return new Source(
                file.name(),
                file.text()
                        .replaceAll("\\b(convert_)?double(?=(2|3|4|8|16)?(_rt[ezpn])?\\b)", "$1float")
                        .replaceAll(
                                "(?i)(?<![\\w.])((\\d+\\.\\d*|\\.\\d+)(e[+-]?\\d+)?|\\d+e[+-]?\\d+|0x[\\da-f.]+p[+-]?\\d+)(?![\\w.])",
                                "$1f")
                        .replaceAll(
                                "\\bM_(E|LOG2E|LOG10E|LN2|LN10|PI|PI_2|PI_4|1_PI|2_PI|2_SQRTPI|SQRT2|SQRT1_2)\\b",
                                "$0_F")
                        .replaceAll("\\bDBL_(?=(MAX|MIN|EPSILON)\\b)", "FLT_")
                        .replaceAll("\\bHUGE_VAL\\b", "HUGE_VALF"));
    }

    static List<Definition> definitions(Source file) {
        List<Definition> definitions = new ArrayList<>();
        List<Word> head = new ArrayList<>();
        int depth = 0;
        Matcher token = TOKEN.matcher(file.text());
        while (token.find()) {
            String text = token.group(1);
            if ("{".equals(text)) {
                if (depth++ == 0) {
                    definition(withoutAttributes(head)).ifPresent(definitions::add);
                }
                head.clear();
            } else if ("}".equals(text)) {
                depth--;
            } else if (";".equals(text)) {
                head.clear();
            } else if (text != null && depth == 0 && !QUALIFIERS.contains(text)) {
                head.add(new Word(text, new Span(file, token.start(), token.end())));
            }
        }
        return definitions;
    }

    private static List<Word> withoutAttributes(List<Word> head) {
        List<Word> kept = new ArrayList<>();
        int depth = 0;
        boolean skipping = false;
        for (Word word : head) {
            if (word.text().equals("__attribute__")) {
                skipping = true;
            } else if (skipping) {
                depth += word.text().equals("(") ? 1 : word.text().equals(")") ? -1 : 0;
                skipping = depth > 0;
            } else {
                kept.add(word);
            }
        }
        return kept;
    }

    private static Optional<Definition> definition(List<Word> head) {
        List<String> words = head.stream().map(Word::text).toList();
        int open = words.indexOf("(");
        if (open < 2 || !words.get(words.size() - 1).equals(")")) {
            return Optional.empty();
        }
        List<String> types = new ArrayList<>();
        types.add(String.join(" ", words.subList(0, open - 1)));
        int start = open + 1;
        for (int end = start; end < words.size(); end++) {
            if (end == words.size() - 1 || words.get(end).equals(",")) {
                if (end - start > 1) {
                    types.add(String.join(" ", words.subList(start, end - 1)));
                }
                start = end + 1;
            }
        }
        return Optional.of(
                new Definition(words.get(open - 1), types, head.get(open - 1).span()));
    }
}
