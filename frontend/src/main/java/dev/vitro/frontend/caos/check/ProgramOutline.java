package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.syntax.Item;
import dev.vitro.frontend.caos.syntax.Item.Stage;
import dev.vitro.frontend.caos.syntax.Word;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What can be told from a program's items before they are checked: their order, their names and the rank. */
final class ProgramOutline {
    private static final String ORDER =
            "the order is declarations, `grid`, `cell`, `agent`s, `init`s, `behaviour`s, observers";

    private ProgramOutline() {}

    /** Refuses a program whose sections are missing, doubled or out of order, since all else depends on them. */
    static void checkOrder(Source source, List<Item> items, Diagnostics diagnostics) {
        Map<Stage, Word> seen = new TreeMap<>();
        for (Item item : items) {
            Word keyword = item.keyword();
            Stage stage = item.stage();
            if (item instanceof Item.Let && !seen.containsKey(Stage.CELL)) {
                diagnostics.error(keyword.span(), "a `let` must come after `cell`");
            }
            if (stage == Stage.ANYWHERE) {
                continue;
            }
            for (Map.Entry<Stage, Word> earlier : seen.entrySet()) {
                Span span = earlier.getValue().span();
                if (earlier.getKey() == stage && (item instanceof Item.Grid || item instanceof Item.Cell)) {
                    diagnostics.error(keyword.span(), "there is already a " + keyword + ", on line " + span.line());
                    break;
                }
                if (earlier.getKey().compareTo(stage) > 0) {
                    diagnostics.error(
                            keyword.span(),
                            keyword + " must come before the " + earlier.getValue() + " on line " + span.line(),
                            ORDER);
                    break;
                }
            }
            seen.putIfAbsent(stage, keyword);
        }
        if (!seen.containsKey(Stage.GRID)) {
            diagnostics.error(
                    expectedAt(source, seen, Stage.GRID),
                    "the program has no `grid`",
                    "add one such as `grid X:100:left<.>right:cyclic;`");
        }
        if (!seen.containsKey(Stage.CELL)) {
            diagnostics.error(
                    expectedAt(source, seen, Stage.CELL),
                    "the program has no `cell`",
                    "add one such as `cell { int state; }` after the grid");
        }
        for (Item item : items) {
            if (item instanceof Item.Grid grid && grid.axes().size() > Limits.RANK) {
                diagnostics.error(
                        grid.axes().get(Limits.RANK).span(), "a grid may have at most " + Limits.RANK + " axes");
            }
        }
        diagnostics.throwIfErrors();
    }

    static int rank(List<Item> items) {
        for (Item item : items) {
            if (item instanceof Item.Grid grid) {
                return grid.axes().size();
            }
        }
        throw new IllegalArgumentException("the order has not been checked");
    }

    static List<Word> globalNames(List<Item> items) {
        List<Word> names = new ArrayList<>();
        for (Item item : items) {
            names.addAll(item.names());
        }
        return names;
    }

    /** Where a missing section should have been. */
    private static Span expectedAt(Source source, Map<Stage, Word> seen, Stage missing) {
        for (Map.Entry<Stage, Word> entry : seen.entrySet()) {
            if (entry.getKey().compareTo(missing) > 0) {
                return entry.getValue().span();
            }
        }
        int end = source.text().stripTrailing().length();
        return new Span(source, end, end);
    }
}
