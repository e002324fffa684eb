package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.syntax.Declarator;
import dev.vitro.frontend.caos.syntax.Item;
import dev.vitro.frontend.caos.syntax.Word;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What can be told from a program's items before they are checked: their order, their names and the rank. */
final class Outline {
    private static final String ORDER =
            "the order is declarations, `grid`, `cell`, `agent`s, `init`s, `behaviour`s, observers";

    private enum Stage {
        DECLARATIONS,
        GRID,
        CELL,
        AGENTS,
        INITS,
        BEHAVIOURS,
        OBSERVERS
    }

    private Outline() {}

    /** Refuses a program whose sections are missing, doubled or out of order, since all else depends on them. */
    static void checkOrder(Source source, List<Item> items, Report report) {
        Map<Stage, Word> seen = new TreeMap<>();
        for (Item item : items) {
            Word keyword = item.keyword();
            Optional<Stage> stage = stage(item);
            if (item instanceof Item.Let && !seen.containsKey(Stage.CELL)) {
                report.error(keyword.span(), "a `let` must come after `cell`");
            }
            if (stage.isEmpty()) {
                continue;
            }
            for (Map.Entry<Stage, Word> earlier : seen.entrySet()) {
                Span place = earlier.getValue().span();
                if (earlier.getKey() == stage.get() && (item instanceof Item.Grid || item instanceof Item.Cell)) {
                    report.error(keyword.span(), "there is already a " + keyword + ", on line " + place.line());
                    break;
                }
                if (earlier.getKey().compareTo(stage.get()) > 0) {
                    report.error(
                            keyword.span(),
                            keyword + " must come before the " + earlier.getValue() + " on line " + place.line(),
                            ORDER);
                    break;
                }
            }
            seen.putIfAbsent(stage.get(), keyword);
        }
        if (!seen.containsKey(Stage.GRID)) {
            report.error(
                    due(source, seen, Stage.GRID),
                    "the program has no `grid`",
                    "add one such as `grid X:100:left<.>right:cyclic;`");
        }
        if (!seen.containsKey(Stage.CELL)) {
            report.error(
                    due(source, seen, Stage.CELL),
                    "the program has no `cell`",
                    "add one such as `cell { int state; }` after the grid");
        }
        for (Item item : items) {
            if (item instanceof Item.Grid grid && grid.axes().size() > Limits.RANK) {
                report.error(grid.axes().get(Limits.RANK).span(), "a grid may have at most " + Limits.RANK + " axes");
            }
        }
        report.refuseIfWrong();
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
            List<Declarator> declarators = List.of();
            if (item instanceof Item.Enumeration enumeration) {
                names.add(enumeration.name());
                names.addAll(enumeration.values());
            } else if (item instanceof Item.Parameter parameter) {
                names.add(parameter.name());
            } else if (item instanceof Item.Extern extern) {
                names.add(extern.name());
            } else if (item instanceof Item.Routine routine) {
                names.add(routine.name());
            } else if (item instanceof Item.Let let) {
                names.add(let.name());
            } else if (item instanceof Item.Agent agent) {
                names.add(agent.name());
            } else if (item instanceof Item.Grid grid) {
                for (Item.Axis axis : grid.axes()) {
                    names.addAll(List.of(axis.name(), axis.lower(), axis.upper()));
                }
            } else if (item instanceof Item.Constants constants) {
                declarators = constants.declarators();
            } else if (item instanceof Item.Cell cell) {
                declarators = cell.attributes();
            }
            for (Declarator declarator : declarators) {
                names.add(declarator.name());
            }
        }
        return names;
    }

    /** Where a missing section should have been. */
    private static Span due(Source source, Map<Stage, Word> seen, Stage missing) {
        for (Map.Entry<Stage, Word> entry : seen.entrySet()) {
            if (entry.getKey().compareTo(missing) > 0) {
                return entry.getValue().span();
            }
        }
        int end = source.text().stripTrailing().length();
        return new Span(source, end, end);
    }

    /** Constants, functions and {@code let}s have no stage: they go anywhere before their use. */
    private static Optional<Stage> stage(Item item) {
        if (item instanceof Item.Enumeration || item instanceof Item.Parameter || item instanceof Item.Length) {
            return Optional.of(Stage.DECLARATIONS);
        } else if (item instanceof Item.Grid) {
            return Optional.of(Stage.GRID);
        } else if (item instanceof Item.Cell) {
            return Optional.of(Stage.CELL);
        } else if (item instanceof Item.Agent) {
            return Optional.of(Stage.AGENTS);
        } else if (item instanceof Item.Init) {
            return Optional.of(Stage.INITS);
        } else if (item instanceof Item.Behaviour) {
            return Optional.of(Stage.BEHAVIOURS);
        }
        return item instanceof Item.Observe || item instanceof Item.Until
                ? Optional.of(Stage.OBSERVERS)
                : Optional.empty();
    }
}
