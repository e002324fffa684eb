package dev.vitro.runtime.golly;

import java.util.List;

/** Lays out pieces of CAOS. */
final class CaosText {
    private static final int WIDTH = 116;

    private CaosText() {}

    /** A comment of one line, whatever the text holds. */
    static String comment(String text) {
        return "// " + text.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", " ") + "\n";
    }

    /** A constant table. Its lines hold whole rows of {@code rowLength} elements, where a row fits one. */
    static String table(String type, String name, List<?> elements, int rowLength) {
        return "const " + type + " " + name + "[" + elements.size() + "] = [" + list(elements, rowLength) + "];\n";
    }

    /** Items with commas between them: in line if they are few, and otherwise on indented lines of their own. */
    static String list(List<?> items, int rowLength) {
        List<String> words = items.stream().map(Object::toString).toList();
        String inLine = String.join(", ", words);
        if (inLine.length() <= WIDTH * 3 / 4) {
            return inLine;
        }
        int fitting = WIDTH / (words.stream().mapToInt(String::length).max().orElseThrow() + 2);
        int perLine = fitting >= rowLength ? fitting / rowLength * rowLength : fitting;
        int period = Math.max(perLine, rowLength);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < words.size(); i++) {
            text.append(i == 0 ? "" : ",")
                    .append(i % period % perLine == 0 ? "\n  " : " ")
                    .append(words.get(i));
        }
        return text + "\n";
    }
}
