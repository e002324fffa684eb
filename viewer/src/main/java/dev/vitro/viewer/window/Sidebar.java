package dev.vitro.viewer.window;

import dev.vitro.runtime.caos.picture.Axes;
import dev.vitro.runtime.caos.picture.Legend;
import dev.vitro.runtime.caos.picture.Palette;
import dev.vitro.runtime.caos.picture.Swatch;
import dev.vitro.runtime.plot.Area;
import dev.vitro.runtime.plot.Chart;
import dev.vitro.runtime.plot.Colours;
import dev.vitro.runtime.plot.Numbers;
import dev.vitro.runtime.plot.Surface;
import dev.vitro.viewer.play.LiveRun;
import dev.vitro.viewer.play.Player;
import dev.vitro.viewer.play.Scene;
import dev.vitro.viewer.play.Status;
import java.util.List;
import java.util.Optional;

/** The panel beside the grid or the charts. It scrolls when it holds more than fits. */
final class Sidebar {
    private static final float MARGIN = 14;
    private static final float SCROLL_PER_TURN = 48;
    private static final float CHART_HEIGHT = 124;
    private static final int MOST_STATES = 64;
    private static final int MOST_GLOBALS = 24;
    private static final int FRAME = Colours.between(Colours.RULE, Colours.FAINT, 0.4);

    private final Widgets widgets;
    private final Player player;
    private float scroll;
    private float length;
    private String hint = "";

    Sidebar(Widgets widgets, Player player) {
        this.widgets = widgets;
        this.player = player;
    }

    /** The help text for the control under the pointer. */
    String hint() {
        return hint;
    }

    void draw(Area area, Status status, Optional<GridView> view) {
        hint = "";
        widgets.fill(area, Colours.PANEL);
        scroll = Math.round(
                Math.max(0, Math.min(scroll - widgets.scrolled(area) * SCROLL_PER_TURN, length - area.height())));
        PanelLayout layout = new PanelLayout(widgets, area.inset(MARGIN, MARGIN - scroll, MARGIN, 0));
        widgets.within(area, () -> {
            view.ifPresent(shown -> attributes(layout, shown));
            view.ifPresent(shown -> agents(layout, shown.scene()));
            view.filter(GridView::canPaint).ifPresent(shown -> brush(layout, shown));
            parameters(layout, status.settings());
            globals(layout, status.globals());
            if (status.scene() instanceof Scene.Grid grid) {
                observers(layout, grid.observations(), area);
            } else {
                sample(layout, (Scene.Solution) status.scene());
            }
        });
        length = layout.used() + 2 * MARGIN;
        if (length > area.height()) {
            float scale = area.height() / length;
            widgets.fill(
                    new Area(area.right() - 5, area.y() + scroll * scale, 3, area.height() * scale), Colours.FAINT);
        }
    }

    private void attributes(PanelLayout layout, GridView view) {
        Scene.Grid scene = view.scene();
        List<String> names = scene.outline().names();
        layout.heading(names.size() > 1 ? "Attributes" : scene.fieldName());
        if (names.size() > 1) {
            float widest =
                    (float) names.stream().mapToDouble(widgets::widthOf).max().orElseThrow();
            int across = Math.min(names.size(), Math.max(2, Math.min(5, (int) (280 / (widest + 24)))));
            List<Area> places = layout.grid(names.size(), across, PanelLayout.ROW);
            for (int field = 0; field < names.size(); field++) {
                if (widgets.button(places.get(field), names.get(field), field == scene.field())) {
                    view.showField(field);
                }
            }
        }
        if (scene.palette().scale() == Palette.Scale.NUMBERS) {
            colourMap(layout, scene.palette());
        } else {
            legend(layout, view);
        }
        for (int number = 2; number < scene.outline().axes().rank(); number++) {
            Axes.Axis axis = scene.outline().axes().get(number);
            int depth = view.depth(number);
            Area place = layout.labelled("Slice " + axis.name() + " = " + ((long) axis.first() + depth));
            view.setDepth(number, widgets.slider(place, depth, axis.extent() - 1));
        }
    }

    private void colourMap(PanelLayout layout, Palette palette) {
        Area bar = layout.next(Legend.MAP);
        Legend.colourMap(widgets, bar, palette);
        hintOver(bar, "Click to fit the colours to what is in view");
        if (widgets.isClicked(bar)) {
            Shortcut.REFIT.perform(player, Optional.empty());
        }
    }

    private void legend(PanelLayout layout, GridView view) {
        Scene.Grid scene = view.scene();
        List<Swatch> states = scene.palette().states();
        List<Area> places = swatches(layout, Math.min(states.size(), MOST_STATES));
        for (int state = 0; state < places.size(); state++) {
            Area place = places.get(state);
            String name = states.get(state).name();
            boolean chosen = view.brush().isOn() && view.brush().value(scene).equals(name);
            Legend.swatch(widgets, place, states.get(state), chosen ? Colours.TEXT : FRAME);
            if (view.canPaint()) {
                hintOver(place, "Click to paint with " + name);
                if (widgets.isClicked(place)) {
                    view.brush().paintWith(scene, name);
                }
            }
        }
        if (states.size() > MOST_STATES) {
            widgets.label(layout.next(Surface.LINE), "and " + (states.size() - MOST_STATES) + " more", Colours.FAINT);
        }
    }

    private void agents(PanelLayout layout, Scene.Grid scene) {
        List<Swatch> kinds = scene.outline().kinds();
        if (!kinds.isEmpty()) {
            layout.heading(scene.showsAgents() ? "Agents" : "Agents (hidden)");
        }
        List<Area> places = swatches(layout, kinds.size());
        for (int kind = 0; kind < kinds.size(); kind++) {
            Legend.swatch(widgets, places.get(kind), kinds.get(kind), FRAME);
            hintOver(places.get(kind), "Click to " + (scene.showsAgents() ? "hide" : "show") + " the agents");
            if (widgets.isClicked(places.get(kind))) {
                Shortcut.AGENTS.perform(player, Optional.empty());
            }
        }
    }

    private static List<Area> swatches(PanelLayout layout, int count) {
        return layout.grid(count, count == 3 || count > 12 ? 3 : 2, Legend.ROW);
    }

    private void brush(PanelLayout layout, GridView view) {
        Brush brush = view.brush();
        layout.heading("Brush");
        Area row = layout.next(PanelLayout.ROW);
        float split = Math.round(row.width() * 0.42f);
        if (widgets.button(row.inset(0, 0, row.width() - split + PanelLayout.GAP, 0), "Paint", brush.isOn())) {
            brush.turn(!brush.isOn());
        }
        widgets.entry(row.inset(split, 0, 0, 0), "the brush", brush.value(view.scene()))
                .ifPresent(value -> brush.paintWith(view.scene(), value));
        hintOver(row, "Paint with the left button, and pan with the right");
        Area size = layout.labelled(brush.width() + (brush.width() == 1 ? " cell" : " cells") + " wide");
        brush.resize(widgets.slider(size, brush.notch(), Brush.WIDTHS.size() - 1));
    }

    private void parameters(PanelLayout layout, List<LiveRun.Setting> settings) {
        if (!settings.isEmpty()) {
            layout.heading("Parameters");
        }
        for (LiveRun.Setting setting : settings) {
            Area place = layout.labelled(setting.name());
            widgets.entry(place, setting.name(), setting.value())
                    .ifPresent(value -> player.setParameter(setting.name(), value));
            hintOver(place.inset(-place.width() * 0.72f, 0, 0, 0), setting.description());
        }
    }

    private void globals(PanelLayout layout, List<Status.Global> globals) {
        if (!globals.isEmpty()) {
            layout.heading("Globals");
        }
        globals.stream()
                .limit(MOST_GLOBALS)
                .forEach(global -> widgets.label(layout.labelled(global.name()), global.value(), Colours.TEXT));
        if (globals.size() > MOST_GLOBALS) {
            widgets.label(layout.next(Surface.LINE), "and " + (globals.size() - MOST_GLOBALS) + " more", Colours.FAINT);
        }
    }

    private void observers(PanelLayout layout, List<Chart> charts, Area panel) {
        if (!charts.isEmpty()) {
            layout.heading("Observers");
        }
        for (Chart chart : charts) {
            Area place = layout.next(CHART_HEIGHT + PanelLayout.GAP).inset(0, 0, 0, PanelLayout.GAP);
            if (place.bottom() > panel.y() && place.y() < panel.bottom()) {
                chart.draw(widgets, place);
            }
        }
    }

    private void sample(PanelLayout layout, Scene.Solution solution) {
        int shown = solution.sample().size();
        layout.heading((shown < solution.size() ? shown + " of " : "")
                + Numbers.brief(solution.size())
                + (solution.size() == 1 ? " term" : " terms"));
        widgets.inFace(Fonts.Face.CODE, () -> {
            float widest = (float) solution.sample().stream()
                    .mapToDouble(widgets::widthOf)
                    .max()
                    .orElse(0);
            List<Area> places = layout.grid(shown, Math.max(1, (int) (290 / (widest + 14))), Surface.LINE - 2);
            for (int term = 0; term < shown; term++) {
                widgets.label(places.get(term), solution.sample().get(term), Colours.TEXT);
            }
        });
    }

    private void hintOver(Area area, String text) {
        hint = widgets.isUnderPointer(area) ? text : hint;
    }
}
