package dev.vitro.viewer.window;

import dev.vitro.runtime.plot.Area;
import dev.vitro.runtime.plot.Colours;
import dev.vitro.runtime.plot.Surface;
import dev.vitro.viewer.play.Notice;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The cards that lie over the main area: notices, and the list of keys. */
record Overlays(Widgets widgets) {
    private static final float PADDING = 14;
    private static final float LINE_HEIGHT = Surface.LINE + 4;

    /** An error keeps its columns, so that the caret stays under its cause. */
    void notice(Area area, Notice notice) {
        boolean error = notice.kind() == Notice.Kind.ERROR;
        widgets.inFace(error ? Fonts.Face.CODE : Fonts.Face.PLAIN, () -> {
            float room = area.width() - 4 * PADDING;
            int columns = Math.max(1, (int) (room / widgets.widthOf(error ? "0" : "n")) - 1);
            List<String> lines = notice.text()
                    .replace('\t', ' ')
                    .lines()
                    .flatMap(line -> Stream.of(line.split("(?<=\\G.{" + columns + "})")))
                    .limit((long) Math.max(1, area.height() / 2 / LINE_HEIGHT))
                    .toList();
            float width =
                    (float) lines.stream().mapToDouble(widgets::widthOf).max().orElse(0) + 2 * PADDING + 2;
            float height = lines.size() * LINE_HEIGHT + PADDING;
            Area card = card(
                    new Area(
                            area.x() + (area.width() - width) / 2, area.bottom() - height - 2 * PADDING, width, height),
                    error ? Theme.ERROR : Colours.ACCENT);
            for (int i = 0; i < lines.size(); i++) {
                boolean cause = error && lines.get(i).contains("error: ");
                widgets.label(line(card, i), lines.get(i), cause ? Theme.ERROR : Colours.TEXT);
            }
        });
    }

    void keys(Area area, boolean withGrid) {
        Map<String, String> keys = new LinkedHashMap<>();
        Arrays.stream(Shortcut.values())
                .filter(shortcut -> withGrid || !shortcut.needsGrid())
                .forEach(shortcut -> keys.put(shortcut.key(), shortcut.meaning()));
        if (withGrid) {
            keys.put("← ↑ → ↓", "Pan, as dragging does");
            keys.put("Page Up, Down", "Move the slice");
        }
        keys.put("H, Esc", "Close this list");
        keys.put("Ctrl+Q", "Quit");
        float width = 450;
        float height = keys.size() * LINE_HEIGHT + PADDING;
        Area card = card(
                new Area(
                        area.x() + (area.width() - width) / 2,
                        area.y() + Math.max(0, area.height() - height) / 2,
                        width,
                        height),
                Colours.ACCENT);
        int row = 0;
        for (Map.Entry<String, String> key : keys.entrySet()) {
            Area line = line(card, row++);
            widgets.label(line, key.getKey(), Colours.ACCENT);
            widgets.label(line.inset(112, 0, 0, 0), key.getValue(), Colours.TEXT);
        }
    }

    private Area card(Area bounds, int edge) {
        widgets.fill(bounds, Colours.PANEL);
        widgets.outline(bounds, edge);
        return bounds;
    }

    private static Area line(Area card, int nth) {
        return new Area(
                card.x() + PADDING,
                card.y() + PADDING / 2 + nth * LINE_HEIGHT,
                card.width() - 2 * PADDING,
                LINE_HEIGHT);
    }
}
